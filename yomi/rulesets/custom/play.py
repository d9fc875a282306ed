"""One turn, with real or random dice."""

from trainer.game import Roll, Roller, Side, Step
from yomi.rulesets.custom import words
from yomi.rulesets.custom.keys.outcome import HP
from yomi.rulesets.custom.rules import Result, Rules, State


def draw(rules: Rules, state: State, picks: tuple[str, str], roll: Roller) -> Result:
    """One of a pair's results. Chances that fit a d6, a d20 or a d100 can be rolled by hand."""
    results = rules.results(state.stage, *picks)
    if len(results) == 1:
        return results[0]
    label = " against ".join(picks)
    for sides in (6, 20, 100):
        counts = [each.chance * sides for each in results]
        if all(abs(count - round(count)) < 1e-12 for count in counts):
            faces = [each for each, count in zip(results, counts, strict=True) for _ in range(round(count))]
            chances = dict.fromkeys(range(1, sides + 1), 1 / sides)
            return faces[roll(Roll(f"How {label} turns out", f"d{sides}", chances)) - 1]
    return results[roll(Roll(f"How {label} turns out", "", dict(enumerate(each.chance for each in results))))]


def carry_out(
    rules: Rules, state: State, picks: tuple[str, str], result: Result, roll: Roller
) -> Step[State]:
    after, changes = state, []
    for gauge, change in result.changes:
        chances = {abs(amount): chance for amount, chance in change.chances.items()}
        label = words.roll_label(rules, gauge, change.sign)
        owner = rules.gauges[gauge].side
        wanted = Roll(label, str(change.dice), chances, owner.other if change.sign < 0 else owner)
        amount = roll(wanted) if len(chances) > 1 else next(iter(chances))
        after = rules.shifted(after, gauge, change.sign * amount)
        if moved := abs(after.levels[gauge] - state.levels[gauge]):
            wounds = rules.has_hp and gauge < len(Side) and change.sign < 0
            changes.append((gauge, change.sign, amount if wounds else moved))
    ending = result.ending or rules.knockout(after.levels)
    if not ending and state.turns == 1:
        ending = "stopped"
    if not ending and (chance := rules.rulings.break_up):
        broken = chance == 1 or roll(Roll("A break-up", "", {0: 1 - chance, 1: chance}))
        ending = "stopped" if broken else ""
    after = State(result.stage, after.levels, max(state.turns - 1, 0), ending)
    # Healing stops at the most hit points, so its amount would tell a player how near that their foe is.
    unhealed = [(gauge, sign, n) for gauge, sign, n in changes if sign < 0 or rules.gauges[gauge].name != HP]
    happened = (
        words.result_words(rules, state.stage, result._replace(ending=ending), each)
        for each in (changes, unhealed)
    )
    story, seen = (words.story(rules, state, picks, each, after) for each in happened)
    return Step(after, story, seen=seen)
