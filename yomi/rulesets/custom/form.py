"""How the page asks for a custom game."""

from collections.abc import Mapping, Sequence
from typing import Any

from yomi.core.form import Form, Group, Inner, Label
from yomi.rulesets.custom.scenario import HP, CustomScenario, Player

_ON_TIME = {"lead": "More hit points wins", "health": "Scored by health left", "draw": "A draw"}
_MIX_UP = {
    "attacker": ["strike", "throw", "wait"],
    "defender": ["block", "jump", "counter"],
    "outcomes": {
        "strike": {"jump": {"defender": {"hp": -12}}},
        "throw": {"block": {"defender": {"hp": -7}}},
        "wait": {"counter": {"defender": {"hp": -18}}},
        "*": {"counter": {"attacker": {"hp": -9}, "swap": True}, "*": {"swap": True}},
    },
}


def _settled(scenario: CustomScenario) -> CustomScenario:
    a, b = (each.defaulting({"max_hp": each.hp}) for each in scenario.fighters)
    rules = scenario.rules.defaulting({"on_time": scenario.rules.scoring})
    return scenario.model_copy(update={"a": a, "b": b, "rules": rules})


def _inner(draft: Mapping[str, Any], parts: Sequence[str]) -> Inner | None:
    """These are the labels that the page's grid-editor.js draws."""
    match parts:
        case ["a" | "b" as side, counter] if counter not in Player.model_fields:
            player = draft.get(side)
            name = player.get("name") if isinstance(player, dict) else None
            return Inner(f"{name or side.upper()} starts with", f"for {counter}")
        case ["counters", counter, "max"]:
            return Inner("At most", f"for {counter}")
        case ["situations", situation, "outcomes", move, reply, *inside]:
            return Inner(_outcome_label(inside), f"for {move} against {reply} in {situation}")
        case ["situations", situation, "attacker" | "defender" as role, number, "needs", counter]:
            return Inner(f"Needs {counter}", f"for the {role}'s move {number} in {situation}")
        case ["situations", situation, "attacker" | "defender" as role]:
            return Inner(f"The {role}", f"in {situation}")
    return None


def _outcome_label(parts: Sequence[str]) -> str:
    match parts:
        case [*_, "attacker" | "defender" as role, gauge]:
            return f"{role.capitalize()}'s {'hit points' if gauge == HP else gauge}"
        case [*_, "chance"]:
            return "Chance"
    return "This pair"


FORM = Form(
    fighter=(Group("", {"hp": "Hit points", "max_hp": "Full hit points"}),),
    fight=(
        Group(
            "",
            {
                "situations": Label("Situations", kind="grids"),
                "counters": Label("Counters", kind="in-grids"),
                "start": Label("It starts in", kind="in-grids"),
                "attacker": "The first attacker",
            },
        ),
        Group(
            "If nobody wins",
            {
                "rules.turns": "Turns",
                "rules.break_up": "Chance of a break-up each turn",
                "rules.on_time": Label("An unfinished game", options=_ON_TIME),
            },
        ),
    ),
    new={"start": "mix-up", "situations": {"mix-up": _MIX_UP}, "a": {"hp": 40}, "b": {"hp": 40}},
    sample={"a": {"name": "Kite"}, "b": {"name": "Boulder"}},
    settled=_settled,
    inner=_inner,
)
