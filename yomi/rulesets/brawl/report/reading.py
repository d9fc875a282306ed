"""What was read from a brawl's scenario, said back so that a slip can be caught."""

from collections.abc import Iterator

from trainer.game import Side
from trainer.wording import counted
from yomi.core.text import listed, percent
from yomi.rulesets.brawl.keys.scenario import Rulings
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.words import tie_owners


def fighter_line(rules: Rules, side: Side) -> str:
    reach = rules.reach[side]
    summary = rules.fighters[side].model_copy(update={"throw": None}).summary()
    return f"{summary}, throws {counted(reach, 'square')}" if reach else f"{summary}, cannot throw"


def ties_line(rules: Rules, height: int) -> str:
    """Who wins when both pick the same action."""
    if height and rules.rulings.climber_wins_ties and rules.climber is not None:
        return f"Ties: {rules.names[rules.climber]} wins them all while climbing."
    return f"Ties: {tie_owners(rules, height, grounds=True)}."


def ally_lines(rules: Rules) -> list[str]:
    found = []
    for side, name in zip(Side, rules.names, strict=True):
        own = [
            f"{shot.name} ({percent(shot.hit)} to hit, {shot.damage})"
            for shot in rules.shots
            if shot.side is side
        ]
        found += [f"Shooting for {name}: {listed(own)}."] * bool(own)
    return found


def unusual_rulings(rules: Rules) -> list[str]:
    """The style, and the settings that differ from its defaults, as `key = value`."""
    rulings = rules.rulings
    usual = Rulings(style=rulings.style, rounds=rulings.rounds).in_force
    usual = usual.model_copy(update={"break_up": usual.break_up_chance, "style": "classic", "rounds": None})
    given = rulings.model_copy(update={"break_up": rulings.break_up_chance})
    return rules.terrain.differences({"map", "legend"}) + given.differences(usual=usual)


def idle_keys(rules: Rules) -> Iterator[str]:
    """Keys that are allowed but do nothing in this scenario."""
    for side, fighter in zip(Side, rules.fighters, strict=True):
        if fighter.disarmed and not fighter.weapon:
            yield f"{side.key}.disarmed does nothing: {rules.names[side]} has no weapon."
    if rules.item and rules.rulings.to_a_finish and not rules.terrain.has("exit"):
        yield (
            f"The {rules.item.name} counts only if the brawl breaks up, and this one never does. "
            "Add an exit, or set rules.rounds."
        )
    for mark, feature in rules.terrain.legend.items():
        if feature.damage and feature.kind not in ("hazard", "prop"):
            yield f"The damage of {mark!r} does nothing: only a hazard or a prop deals its own."
