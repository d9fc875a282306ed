"""What happens in a matrix game if the players do not play perfectly."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from solver import NormalForm, Profile, best_response, exploitability, level_k, quantal_response
from solver.arrays import Floats
from solver.matrix.payoffs import Mix, float_matrix, write_fraction
from trainer.game import Side
from trainer.wording import counted
from yomi.advice.habits import HabitReplies, reply_to_mix
from yomi.core.text import listed
from yomi.matrix.report import by_player, mix_words, short, spoken

Habits = dict[Side, Mix]
"""The mixes that the user gave, for either side or both."""


@dataclass(frozen=True)
class MixRating:
    """How one player's mix fares against someone who knows it."""

    game: NormalForm
    side: Side
    mix: Mix
    exploitability: Fraction
    """How far it can be pushed below the score that this player can be sure of."""
    replies: tuple[str, ...]
    """The actions that pay the other player most against it."""
    reply_payoff: Fraction

    def summary(self) -> str:
        own, other = self.game.players[self.side], self.game.players[self.side.other]
        cost = f"{short(self.exploitability)} less than" if self.exploitability else "no less than"
        return (
            f"If {own} plays {mix_words(spoken(self.game, self.side), self.mix)}, the best reply for {other} "
            f"is {listed(self.replies, 'or')}, which scores {short(self.reply_payoff)}. "
            f"At worst {own} gets {cost} the safest mix is sure of."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "as": self.side.key,
            "mix": list(map(write_fraction, self.mix)),
            "exploitability": write_fraction(self.exploitability),
            "best_response": self.replies,
            "best_response_payoff": write_fraction(self.reply_payoff),
        }


@dataclass(frozen=True)
class Model:
    """How both players mix if they choose in some imperfect way."""

    heading: str
    setting: dict[str, float]
    profile: Profile

    def to_json(self) -> dict[str, Any]:
        return self.setting | by_player([self.profile.row.tolist(), self.profile.column.tolist()])


def rate_mix(game: NormalForm, side: Side, mix: Mix) -> MixRating:
    reply = best_response(game.scores(side.other), mix)
    names = tuple(game.actions[side.other][i] for i in reply.actions)
    return MixRating(game, side, mix, exploitability(game.scores(side), mix), names, reply.payoff)


def reply_in_game(game: NormalForm, side: Side, habit: Mix, risk: float) -> HabitReplies:
    """Risk is counted from what `side` can be sure of, which in a constant-sum game is the value."""
    return reply_to_mix(float_matrix(game.scores(side)), game.actions, side, floats(habit), risk)


def noisy_play(game: NormalForm, precision: float) -> Model:
    heading = f"If both lean towards better actions, with precision {precision:g} (quantal response)"
    return Model(heading, {"precision": precision}, quantal_response(game, None, precision))


def level_play(game: NormalForm, level: int, habits: Habits) -> Model:
    start = "the habits given" if habits else "random play"
    heading = f"If both think {counted(level, 'step')} ahead of {start} (level {level})"
    profile = level_k(game, None, level, row_habit=habits.get(Side.A), column_habit=habits.get(Side.B))
    return Model(heading, {"level": level}, profile)


def floats(mix: Mix) -> Floats:
    return np.array(mix, dtype=np.float64)
