"""A hidden fighter in words: what play has shown of them, and how they bluff."""

from solver import recommend
from trainer.arena import Secret
from trainer.game import Side
from trainer.wording import capital, listed, percent
from yomi.core.answer import in_ten
from yomi.rulesets.brawl.hidden.sheets import Sheets
from yomi.rulesets.brawl.hidden.solution import HiddenSolution
from yomi.rulesets.brawl.moves import Action, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.words import third_person

_PAST = {Action.PUNCH: "punched", Action.DODGE: "dodged", Action.GRAB: "grabbed"}
_TIMES = ("once", "twice", "three times", "four times", "five times")
_PROBABLY = 0.67
_NEWS = 0.1
"""A smaller change in a chance is not worth a sentence."""


def shown_ties(rules: Rules, position: Position, *, apart: bool = False) -> list[str]:
    """Clauses such as "Stranger won the dodge tie": one for each fighter or, if `apart`, for each tie."""
    found = []
    for side, name in zip(Side, rules.names, strict=True):
        won = [each.word for each in rules.doubts if position.lore.shown[each] is (side is rules.hidden)]
        groups = [[each] for each in won] if apart else filter(None, [won])
        found += [f"{name} won the {listed(ties)} tie{'s' if len(ties) > 1 else ''}" for ties in groups]
    return found


def learned(rules: Rules, position: Position, solution: HiddenSolution | None) -> str:
    """It holds only what both fighters have seen. Without a `solution`, nothing is read into the moves."""
    said = [f"{clause}." for clause in shown_ties(rules, position)]
    if solution:
        said += filter(None, [_suspicion(solution, position)])
        said = said or [f"{rules.names[solution.sheets.hidden]}'s scores are hidden."]
    return " ".join(said)


def _suspicion(solution: HiddenSolution, position: Position) -> str:
    """The tie that the moves say most about. One to beware of comes before one to make use of."""
    rules, lore, belief = solution.rules, position.lore, solution.belief(position)
    chances = {each: float(belief @ solution.sheets.owning(each)) for each in rules.doubts}
    news = {
        action: (chance > 0.5, abs(chance - rules.doubts[action]))
        for action, chance in chances.items()
        if lore.shown[action] is None
        and max(chance, 1 - chance) >= _PROBABLY
        and abs(chance - rules.doubts[action]) >= _NEWS
    }
    if not news:
        return ""
    action = max(news, key=news.__getitem__)
    name, owns, count = (
        rules.names[solution.sheets.hidden],
        chances[action] > 0.5,
        sum(each.own is action for each in lore.played),
    )
    odds = in_ten(min(max(chances[action], 1 - chances[action]), 0.9))
    verdict = f"probably {'owns' if owns else 'loses'}"
    too = " too" if owns in lore.shown else ""
    if owns and count:
        times = _TIMES[count - 1] if count <= len(_TIMES) else f"{count} times"
        return f"{name} has {_PAST[action]} {times}, so {verdict} that tie{too} ({odds})."
    if not owns and not count:
        return f"{name} has not {_PAST[action]}, so {verdict} that tie{too} ({odds})."
    return f"By the moves so far, {name} {verdict} the {action.word} tie{too} ({odds})."


def secrets(rules: Rules, position: Position) -> list[Secret]:
    """Who owns each hidden tie, as far as that is settled."""
    if not rules.doubts:
        return []
    sheets, lore = Sheets(rules), position.lore
    return [
        Secret(
            f"Who owns the {action.word} tie?",
            rules.names,
            int(sheets.hidden if owns else sheets.unaware),
            lore.shown[action] is not None,
        )
        for action, owns in zip(Action, sheets.truth(lore), strict=True)
        if owns is not None
    ]


def bluff(solution: HiddenSolution, position: Position) -> str:
    """How the hidden side's mix differs from what it would play with its sheet open. For its eyes only."""
    rules, sheets, real = solution.rules, solution.sheets, solution.real(position)
    truth, (name, other) = (
        sheets.truth(position.lore),
        (rules.names[sheets.hidden], rules.names[sheets.unaware]),
    )
    mix, openly = real @ solution.exchange(position).hidden, 0 * solution.exchange(position).hidden[0]
    for weight, payoffs in zip(real, solution.exchange(position, False).payoffs, strict=True):
        if weight:
            best = recommend(payoffs, solution.error)
            openly += weight * (best.column if sheets.hidden else best.row).mix
    actions = rules.actions(position.stance, sheets.hidden)
    # To feign a tie is to play it more than it deserves; to hide one, less.
    feints = {
        i: (openly[i] - mix[i]) if truth[action] else (mix[i] - openly[i])
        for i, action in enumerate(actions)
        if truth[action] is not None and position.lore.shown[action] is None
    }
    if all(tie is None for tie in truth) or all(
        position.lore.shown[each] is not None for each in rules.doubts
    ):
        return ""
    if not feints or feints[i := max(feints, key=feints.__getitem__)] < _NEWS / 2:
        return f"{name} has no need to bluff here, and simply plays to what {other} does not know."
    action, shares = actions[i], f"{percent(mix[i])} of the time, not {percent(openly[i])}"
    verb = third_person(action.word)
    if truth[action]:
        said = f"{name} owns the {action.word} tie but {verb} only {shares}, so as not to give that away"
    else:
        said = f"{name} loses the {action.word} tie but {verb} {shares}, so that {other} still fears it"
    return capital(f"the bluff: {said}.")
