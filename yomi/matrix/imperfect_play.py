"""A matrix game with imperfect players: habits, noise, limited thinking, and learning as they go."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from solver import NormalForm, Profile, best_response, exploitability, level_k, quantal_response
from solver.arrays import Floats
from solver.matrix.payoffs import Mix, float_matrix, unit_cells, write_fraction
from trainer.game import Side
from trainer.wording import counted, listed
from yomi.advice.habits import HabitReplies, reply_to_mix
from yomi.matrix.report import by_player, mix_words, short, spoken
from yomi.storage.plots import caption, figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes


Habits = dict[Side, Mix]
"""The mixes that the user gave, for either side or both."""
Shares = list[Floats]
"""For each player, a row of shares for each moment."""
_ROUNDS = 500
_TIMES = np.linspace(0.0, 100.0, _ROUNDS + 1)
_STRAY = 0.01
"""The share of random play added to a habit, since imitation never finds an action that nobody uses."""
_MOST_LINES = 10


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
class ImperfectPlay:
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


def noisy_play(game: NormalForm, precision: float) -> ImperfectPlay:
    heading = f"If both lean towards better actions, with precision {precision:g} (quantal response)"
    return ImperfectPlay(heading, {"precision": precision}, quantal_response(game, None, precision))


def level_play(game: NormalForm, level: int, habits: Habits) -> ImperfectPlay:
    start = "the habits given" if habits else "random play"
    heading = f"If both think {counted(level, 'step')} ahead of {start} (level {level})"
    profile = level_k(game, None, level, row_habit=habits.get(Side.A), column_habit=habits.get(Side.B))
    return ImperfectPlay(heading, {"level": level}, profile)


def floats(mix: Mix) -> Floats:
    return np.array(mix, dtype=np.float64)


# Learning as they go


def learning_paths(game: NormalForm, habits: Habits) -> tuple[Shares, Shares]:
    """nashpy's replicator dynamics and fictitious play, from the habits or else from a slight bias."""
    import nashpy

    # Each player's payoffs run from 0 to 1, which sets the pace and keeps the shares adding up to 1.
    played = nashpy.Game(*(np.array(unit_cells(float_matrix(m).tolist())[0]) for m in game.payoff_matrices))
    starts = [_start(len(game.actions[side]), habits, side) for side in Side]
    replicator = played.asymmetric_replicator_dynamics(*starts, timepoints=_TIMES)
    state = np.random.get_state()  # nashpy breaks ties with the global generator.
    try:
        np.random.seed(0)
        counts = [np.array(own) for own in zip(*played.fictitious_play(_ROUNDS, starts), strict=True)]
    finally:
        np.random.set_state(state)
    return list(replicator), [own / own.sum(axis=1, keepdims=True) for own in counts]


def plot_learning(path: Path, game: NormalForm, habits: Habits) -> None:
    """A row of plots for each player, and a column for each way of learning."""
    with figure(path, (10.0, 6.0)) as drawn:
        replicator, fictitious = learning_paths(game, habits)
        drawn.suptitle(caption(game.title, 90))
        axes = drawn.subplots(2, 2, sharex="col", sharey=True)
        for side in Side:
            _draw(axes[side, 0], _TIMES, replicator[side], game.actions[side], legend=False)
            _draw(axes[side, 1], np.arange(_ROUNDS + 1.0), fictitious[side], game.actions[side], legend=True)
            axes[side, 0].set_ylabel(f"{caption(game.players[side])}: share of play")
        axes[0, 0].set_title("Copying what pays (replicator dynamics)", fontsize="medium")
        axes[0, 1].set_title("Answering the record so far (fictitious play)", fontsize="medium")
        axes[1, 0].set_xlabel("Time")
        axes[1, 1].set_xlabel("Rounds")


def _start(size: int, habits: Habits, side: Side) -> Floats:
    if side in habits:
        return floats(habits[side]) * (1 - _STRAY) + _STRAY / size
    weights = np.linspace(2.0, 1.0, size)  # Uniform play is often an equilibrium, where nothing would move.
    return np.asarray(weights / weights.sum(), dtype=np.float64)


def _draw(axes: "Axes", times: Floats, shares: Floats, actions: Sequence[str], *, legend: bool) -> None:
    """A line for each action. With more actions than colours, those played least are left out."""
    shown = sorted(np.argsort(-shares.mean(axis=0), kind="stable")[:_MOST_LINES])
    lines = axes.plot(times, shares[:, shown])
    axes.set_ylim(-0.02, 1.02)
    axes.grid(alpha=0.3)
    if legend or len(actions) > _MOST_LINES:
        labels = [caption(actions[i]) for i in shown]
        axes.legend(lines, labels, loc="center left", bbox_to_anchor=(1.0, 0.5), frameon=False)
