"""How to answer an opponent who plays by habit instead of playing well."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from solver import safe_exploit, solve_zero_sum
from solver.arrays import Floats
from trainer.game import IDLE, Decision, Side
from trainer.wording import listed, percents, points
from yomi.core.d20 import FACES, face_counts, table_line
from yomi.core.mix_text import read_exact_mix
from yomi.core.scale import Scale
from yomi.errors import InputError

DEFAULT_RISK = 0.02

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class HabitReply:
    """One way to play against a habit. Scores are those of the side that replies."""

    actions: tuple[str, ...]
    mix: Floats
    score: float
    """What it scores if the habit holds."""
    gain: float
    """How far that is above what best play is sure of."""
    risk: float
    """How far below what best play is sure of it falls, if the other side sees it coming."""
    answers: tuple[str, ...]
    """The other side's actions that would cost it that much."""
    d20_risk: float
    """`risk` once the mix is rounded to the faces of a d20."""
    show: Callable[[float], str]
    """Writes a score of this game."""

    def to_json(self) -> dict[str, Any]:
        return {
            "mix": dict(zip(self.actions, self.mix.tolist(), strict=True)),
            "d20": table_line(self.actions, self.mix),
            "score": self.score,
            "gain": self.gain,
            "risk": self.risk,
            "d20_risk": self.d20_risk,
        }

    def summary(self, other: str) -> str:
        """Gain and risk in words; `other` is the name of the side with the habit."""
        gain = f"Gains {self.show(self.gain)} if the habit holds" if self.gain else "Gains nothing"
        if not self.risk:
            return f"{gain}, and risks nothing."
        answers = listed(self.answers, "or")
        return f"{gain}; loses {self.show(self.risk)} if {other} sees it coming and plays {answers}."


@dataclass(frozen=True, eq=False)
class HabitReplies:
    """The reply that gains most against a habit, and the one that gains most within a limit on risk."""

    side: Side
    """The side that replies."""
    habit: dict[str, float]
    """The other side's mix, as it was read."""
    value: float
    """The score that best play guarantees `side`."""
    risk_limit: float
    best: HabitReply
    safe: HabitReply
    chance: bool = False

    @property
    def best_is_safe(self) -> bool:
        """Whether the best reply keeps within the limit, so that the two are one."""
        return bool(np.allclose(self.best.mix, self.safe.mix, rtol=0, atol=1e-9))

    def summary(self, names: Sequence[str]) -> str:
        """What was read, and what gains and losses are counted from. `names` are A's and B's."""
        shares = zip(self.habit.items(), percents(self.habit.values()), strict=True)
        habit = listed(f"{action} {shown}" for (action, share), shown in shares if share)
        value = self.best.show(self.value)
        return (
            f"Suppose {names[self.side.other]} plays {habit}. Best play makes {names[self.side]} sure of "
            f"{value if self.chance else f'a score of {value}'}; gains and losses are counted from there."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "as": self.side.key,
            "habit": self.habit,
            "value": self.value,
            "risk_limit": self.risk_limit if math.isfinite(self.risk_limit) else None,
            "best": self.best.to_json(),
            "safe": self.safe.to_json(),
        }


def _fight_score(score: float) -> str:
    return points(score) if score else "0"


def _payoff(score: float) -> str:
    """A score of any size, to about three digits."""
    return f"{score:.0f}" if 1000 <= abs(score) < 1e9 else f"{score + 0.0:.3g}"


def read_mix(text: str, actions: Sequence[str], source: str = "--against") -> Floats:
    """The chance of each action in a mix such as "punch 60, dodge 30, grab 10"."""
    return np.array(read_exact_mix(text, actions, source), dtype=np.float64)


def reply_to_habit(
    decision: Decision, side: Side, habit_text: str, risk: float, *, chance: bool = False
) -> HabitReplies:
    """How `side` should play `decision` if the other side keeps to the mix in `habit_text`.

    `chance` says that its scores are chances of winning.
    """
    for chooser, lack in ((side, "nothing to reply with"), (side.other, "no habit to reply to")):
        if decision.actions[chooser] == IDLE:
            raise InputError(
                f"{chooser.name} has no choice to make at this point, so there is {lack}. "
                "Ask about an exchange in which both sides choose at once.",
                "--against",
            )
    actions = decision.actions[side.other]
    try:
        habit = read_mix(habit_text, actions)
    except InputError:
        if not decision.labels:
            raise
        habit = read_mix(habit_text, [decision.label(action) for action in actions])
    show = Scale(chance).gap if chance else _fight_score
    return replace(
        reply_to_mix(decision.scores(side), decision.actions, side, habit, risk, show), chance=chance
    )


def reply_to_mix(
    scores: Floats,
    actions: Sequence[Sequence[str]],
    side: Side,
    habit: Floats,
    risk: float,
    show: Callable[[float], str] = _payoff,
) -> HabitReplies:
    """As `reply_to_habit`, for any game. `scores` has a row for each action of `side`."""
    if not risk >= 0:
        raise InputError(f"cannot be {risk}. Give the most you would lose, such as 0.02.", "--risk")
    value = float(solve_zero_sum(scores).value)

    def reply(limit: float) -> HabitReply:
        mix = safe_exploit(scores, habit, limit)
        outcomes = mix @ scores
        noise = _ROUNDING * float((mix @ np.abs(scores)).max())
        score, worst = float(outcomes @ habit), float(outcomes.min())
        answers = tuple(actions[side.other][j] for j in np.flatnonzero(outcomes <= worst + noise).tolist())
        rolled = float((np.array(face_counts(mix)) / FACES @ scores).min())
        gain, loss, d20_loss = (
            x if x > noise else 0.0 for x in (score - value, value - worst, value - rolled)
        )
        return HabitReply(tuple(actions[side]), mix, score, gain, min(loss, limit), answers, d20_loss, show)

    shares = dict(zip(actions[side.other], habit.tolist(), strict=True))
    return HabitReplies(side, shares, value, risk, reply(math.inf), reply(risk))
