"""A hidden fighter in words: what play has shown of them, and how they bluff."""

from collections import Counter
from collections.abc import Iterable

from solver import recommend
from trainer.arena import Secret
from trainer.game import Side
from trainer.wording import capital, listed, percent
from yomi.core.answer import in_ten
from yomi.rulesets.brawl.hidden.solution import HiddenSolution
from yomi.rulesets.brawl.moves import Action, Lore, Position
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
    """It holds only what both fighters have seen.

    A `solution` reads the moves by hit points and dice too. A seat may not know those, so it gets a count.
    """
    if rules.hidden is None or not rules.doubts:
        return ""
    lore, name = position.lore, rules.names[rules.hidden]
    said = [f"{clause}." for clause in shown_ties(rules, position)]
    if found := _suspected(solution, position) if solution else _favourite(rules, lore):
        said.append(_suspicion(name, lore, *found, odds=solution is not None))
    return " ".join(said) or f"{name}'s scores are hidden."


def _suspected(solution: HiddenSolution, position: Position) -> tuple[Action, float] | None:
    """The tie that the moves say most about, and its chance. One to beware of comes before one to use."""
    doubts, belief = solution.rules.doubts, solution.belief(position)
    chances = {each: float(belief @ solution.sheets.owning(each)) for each in doubts}
    news = [
        (action, chance)
        for action, chance in chances.items()
        if position.lore.shown[action] is None
        and max(chance, 1 - chance) >= _PROBABLY
        and abs(chance - doubts[action]) >= _NEWS
    ]
    return max(news, key=lambda each: (each[1] > 0.5, abs(each[1] - doubts[each[0]])), default=None)


def _favourite(rules: Rules, lore: Lore) -> tuple[Action, float] | None:
    """An unseen tie whose action has been played more than once, and more than the others together."""
    counts = Counter(each.own for each in lore.played if not lore.shown[each.own])
    for action, count in counts.most_common(1):
        if action in rules.doubts and lore.shown[action] is None and 2 * count > max(counts.total(), 2):
            return action, _PROBABLY
    return None


def _suspicion(name: str, lore: Lore, action: Action, chance: float, *, odds: bool) -> str:
    owns, count = chance > 0.5, sum(each.own is action for each in lore.played)
    verdict = f"probably {'owns' if owns else 'loses'}"
    end = " too" if owns in lore.shown else ""
    end += f" ({in_ten(min(max(chance, 1 - chance), 0.9))})." if odds else "."
    if owns and count:
        times = _TIMES[count - 1] if count <= len(_TIMES) else f"{count} times"
        return f"{name} has {_PAST[action]} {times}, so {verdict} that tie{end}"
    if not owns and not count:
        return f"{name} has not {_PAST[action]}, so {verdict} that tie{end}"
    return f"By the moves so far, {name} {verdict} the {action.word} tie{end}"


def secret(solution: HiddenSolution, position: Position) -> Secret:
    """Which of the ties that never came up are the hidden fighter's. The coins must have been tossed."""
    rules, sheets, lore = solution.rules, solution.sheets, position.lore
    name, left = rules.names[sheets.hidden], sheets.fitting(lore.shown)
    unseen = [action for action in rules.doubts if lore.shown[action] is None]
    (real,) = sheets.fitting(sheets.truth(lore))

    def owned(sheet: int, among: Iterable[Action]) -> list[str]:
        return [action.word for action in among if sheets.all[sheet][action]]

    if len(unseen) == 1:
        question, suspects = f"Did {name} own the {unseen[0].word} tie?", ["No", "Yes"]
    else:
        question = f"Which of the ties that never came up did {name} own?"
        suspects = [capital(listed(owned(each, unseen))) or "None" for each in left] if unseen else []
    ties = owned(real, rules.doubts)
    truth = f"the {listed(ties)} tie{'s' if len(ties) > 1 else ''}" if ties else "none of the hidden ties"
    likeliest = int(solution.belief(position)[list(left)].argmax())
    return Secret(question, tuple(suspects), left.index(real), likeliest, f"{name} owned {truth}.")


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
