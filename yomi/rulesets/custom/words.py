"""A game's states and outcomes in words."""

import re
from collections.abc import Iterable

from trainer.game import Side
from trainer.wording import capital, listed, percents
from yomi.core.scene import Scene, Standing
from yomi.rulesets.custom.rules import SCORES, Ending, Result, Rules, Stage, State
from yomi.rulesets.custom.scenario import HP

BETWEEN = {
    "draw": "a draw or no finish a half",
    "lead": "a draw is a half. An unfinished game goes to whoever has more hit points",
    "health": "an unfinished game falls between, by health",
}
"""For each `on_time`, the end of a sentence on what a score means."""
_CLEAR_LEAD = 0.15

Amount = tuple[int, int, object]
"""A gauge, a sign, and a number or dice."""


def stage_words(rules: Rules, stage: Stage) -> str:
    """Like "knockdown, with Rook attacking"; empty if the game is always the same."""
    situations = rules.scenario.situations
    if situations[stage.situation].even:
        return stage.situation if len(situations) > 1 else ""
    return f"{stage.situation}, with {rules.names[stage.attacker]} attacking"


def prompt(rules: Rules, stage: Stage) -> str:
    return capital(stage_words(rules, stage))


def counted(amount: object, counter: str) -> str:
    """Like "1 charge" from the counter `charges`; `focus` and `stress` stay whole."""
    return f"{amount} {re.sub(r'(?<=..[^sui])s$', '', counter) if str(amount) == '1' else counter}"


def _changes(rules: Rules, changes: Iterable[Amount]) -> list[str]:
    said: dict[Side, list[str]] = {}
    for gauge, sign, amount in changes:
        side, name, _ = rules.gauges[gauge]
        verb = ("takes", "heals")[sign > 0] if name == HP else ("loses", "gains")[sign > 0]
        said.setdefault(side, []).append(f"{verb} {amount if name == HP else counted(amount, name)}")
    return [f"{rules.names[side]} {listed(own)}" for side, own in said.items()]


def roll_label(rules: Rules, gauge: int, sign: int) -> str:
    side, name, _ = rules.gauges[gauge]
    if name == HP:
        return f"{'Healing for' if sign > 0 else 'Damage to'} {rules.names[side]}"
    return f"The {name} that {rules.names[side]} {'gains' if sign > 0 else 'loses'}"


def result_words(rules: Rules, stage: Stage, result: Result, changes: Iterable[Amount]) -> str:
    """What happens, up to but not including a win."""
    said, after = _changes(rules, changes), stage_words(rules, result.stage)
    if after != stage_words(rules, stage) and not result.ending:
        swapped = result.stage.situation == stage.situation
        said.append(f"{rules.names[result.stage.attacker]} now attacks" if swapped else f"on to {after}")
    return "; ".join(said)


def cell_words(rules: Rules, stage: Stage, results: tuple[Result, ...]) -> str:
    said = []
    for result, shown in zip(results, percents(each.chance for each in results), strict=True):
        changes = ((gauge, each.sign, each.dice) for gauge, each in result.changes)
        words = _verdict(rules, result.ending) or result_words(rules, stage, result, changes)
        chance = f" ({shown})" if len(results) > 1 else ""
        said.append((words or "nothing happens") + chance)
    return ", or ".join(said)


def story(rules: Rules, before: State, picks: tuple[str, str], happened: str, after: State) -> str:
    """Secret moves are named as they are revealed, so only an open one is named here."""
    choosers = [side for side in Side if len(rules.offered(before, side)) > 1]
    told = happened or ("" if after.ending else "nothing happens")
    if len(choosers) < len(Side):
        move = " ".join(f"{rules.names[side]} picks {picks[side]}" for side in choosers)
        told = ": ".join(filter(None, (move or picks[before.stage.attacker], told)))
    sentences = filter(None, (told, after.ending and ending_words(rules, after)))
    return " ".join(f"{each if each.startswith(rules.names) else capital(each)}." for each in sentences)


def ending_words(rules: Rules, state: State) -> str:
    if state.ending == "stopped":
        reason = "Time is up" if rules.rulings.turns and not state.turns else "The game is broken up"
        if rules.on_time == "health":
            return f"{reason}, so the score goes by health"
        ending = next(ending for ending, score in SCORES.items() if score == rules.score(state))
        ground = "" if ending == "draw" else " on hit points"
        return f"{reason}: {_verdict(rules, ending)}{ground}"
    if rules.knockout(state.levels) != state.ending:
        return "It is a draw" if state.ending == "draw" else _verdict(rules, state.ending)
    if state.ending == "draw":
        return "Both are knocked out"
    return f"{rules.names[Side.of(state.ending).other]} is knocked out"


def _verdict(rules: Rules, ending: Ending) -> str:
    return "a draw" if ending == "draw" else ending and f"{rules.names[Side.of(ending)]} wins"


def standing(rules: Rules, state: State, side: Side) -> Standing:
    own = [(g, level) for g, level in zip(rules.gauges, state.levels, strict=True) if g.side is side]
    said = [f"{level}/{g.most} hp" if g.name == HP else f"{g.name} {level}/{g.most}" for g, level in own]
    lost = state.ending == side.other.key
    health = rules.health(state, side) if rules.has_hp else float(not lost)
    return Standing(
        rules.names[side], health, "".join(said[:1]), tuple(said[1:]), tuple(said[rules.has_hp :])
    )


def scene(rules: Rules, state: State) -> Scene:
    notes = []
    if not state.ending:
        notes += [f"{words}." for words in [prompt(rules, state.stage)] if words]
        if state.turns:
            notes.append("Last turn." if state.turns == 1 else f"{state.turns} turns left.")
    fighters = standing(rules, state, Side.A), standing(rules, state, Side.B)
    return Scene(fighters, notes=tuple(notes), seen=tuple(notes))


def describe(rules: Rules, state: State) -> str:
    if state.ending:
        return ending_words(rules, state)
    fighters = (standing(rules, state, side) for side in Side)
    return "; ".join(", ".join((f"{each.name} {each.summary}".strip(), *each.notes)) for each in fighters)


def situation(rules: Rules, state: State, side: Side) -> tuple[str, ...]:
    """Words that follow "when you are". History stores them, so they hold no player's name."""
    name, situations = state.stage.situation, rules.scenario.situations
    role = "attacking" if side is state.stage.attacker else "defending"
    lead = rules.health(state, side) - rules.health(state, side.other)
    tags = {
        f"in {name}": situations[name].even and len(situations) > 1,
        f"{role} in {name}": not situations[name].even,
        "losing": lead <= -_CLEAR_LEAD,
        "ahead": lead >= _CLEAR_LEAD,
    }
    for counter in rules.scenario.counters:
        level = state.levels[gauge := rules.index[side, counter]]
        tags |= {f"out of {counter}": not level, f"at full {counter}": 0 < level == rules.gauges[gauge].most}
    return tuple(tag for tag, holds in tags.items() if holds)
