"""Make a game with hit points from a payoff table of damage."""

import math

from solver import NormalForm
from yomi.core.section import Data
from yomi.errors import InputError
from yomi.rulesets.custom.keys.outcome import HP
from yomi.rulesets.custom.keys.scenario import CustomScenario

_HARDEST_HITS = 4
"""Each side gets the hit points to take this many of the table's hardest hits."""


def game_of(table: NormalForm) -> CustomScenario:
    """A payoff is the damage that its player deals, or below 0 takes. One number in a cell is the row's."""
    outcomes: Data = {move: {} for move in table.actions[0]}
    hardest = 0
    for move, own, others in zip(table.actions[0], table.a, table.b, strict=True):
        for reply, a, b in zip(table.actions[1], own, others, strict=True):
            if a.denominator > 1 or b.denominator > 1:
                raise InputError(
                    f"has a fraction for {move} against {reply}, and damage is a whole number. "
                    f"Multiply the table by {_whole_factor(table)}, or round it."
                )
            taken = {"attacker": max(int(b), -int(a), 0), "defender": max(int(a), -int(b), 0)}
            outcomes[move][reply] = {role: {HP: -damage} for role, damage in taken.items() if damage}
            hardest = max(hardest, *taken.values())
    if not hardest:
        raise InputError("has no damage in it. Give some pair of moves a payoff other than 0.")
    a_keys, b_keys = ({"name": name, HP: _HARDEST_HITS * hardest} for name in table.players)
    situation = {"attacker": list(table.actions[0]), "defender": list(table.actions[1]), "outcomes": outcomes}
    named = {"title": table.title} if table.title.strip() else {}
    return CustomScenario.read(
        {
            "system": CustomScenario.SYSTEM,
            **named,
            "a": a_keys,
            "b": b_keys,
            "situations": {"exchange": situation},
        }
    )


def _whole_factor(table: NormalForm) -> int:
    return math.lcm(*(cell.denominator for row in (*table.a, *table.b) for cell in row))
