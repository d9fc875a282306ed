"""Habits that a player's moves prove, in plain words, with their evidence and cost.

One habit proves many patterns: whoever throws only rock also repeats, and after losing plays rock. So the
evidence only says what may be named. Which is named is settled by what explains the moves best.
"""

import math
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from trainer.analysis.evidence import THRESHOLD, Evidence, fair_chances
from trainer.analysis.habits import YOU, Mask, Past, Pattern, cues, ring, urges
from trainer.analysis.scoring import sound
from trainer.choice import Choice
from trainer.wording import Unit, capital, counted, odds_words

Indices = NDArray[np.intp]

ENOUGH = 200
"""With fewer exchanges than this, finding no tell says little."""
_KEPT = 3_000
"""How many of the latest exchanges are explained."""
_MOST = 3
_MOST_EXPLANATIONS = 6
"""Habits that are over must be explained too, or their shadows would be named."""
_TILTS = np.array([1.0, 1.35, 1.9, 3.0, 5.0, 9.0, 18.0, 40.0, 150.0, 1000.0])
"""How strong a habit can be: the factor on the odds of its actions."""
_CHANGE = 6.0
"""The log likelihood that it costs to suppose that a habit has grown stronger or weaker."""
_VISIBLE = 3.0
"""The log likelihood with which a habit must show since its last change. With less it is fading."""
_SETTLED = 8
"""The fewest occasions since a change by which a player is judged."""
_FADED = 100
"""After this many exchanges without it, a habit is no longer mentioned."""


@dataclass(frozen=True)
class Tell:
    """Its figures come from the occasions since the habit last grew stronger or weaker."""

    pattern: Pattern
    habit: str
    """The pattern in words."""
    times: int
    occasions: int
    changed: bool
    """Whether there were earlier occasions, on which its strength was different."""
    right_share: float
    """The most that best play would have followed the pattern on those occasions."""
    odds: float
    """The evidence against luck, after allowing for every other pattern that was tried."""
    cost: float
    """What an opponent who knew would gain on an average occasion."""
    punished_by: str
    """That opponent's usual reply; empty if it varies."""
    unit: Unit
    in_latest_bout: bool
    """Whether the latest bout followed it more often than best play would."""

    @property
    def share(self) -> float:
        return self.times / self.occasions

    @property
    def sentence(self) -> str:
        reply = f", with {self.punished_by}" if self.punished_by else ""
        latest = "the last " if self.changed else ""
        return (
            f"{capital(self.habit)} {self.share:.0%} of the time "
            f"({self.times} of {latest}{self.occasions}); the right share there was {self.right_share:.0%}. "
            f"Evidence against luck: {odds_words(self.odds)}. "
            f"An opponent who knows gains {self.unit.amount(self.cost)} each time{reply}."
        )

    @property
    def fading_sentence(self) -> str:
        return (
            f"Your old tell is fading: {self.habit} only {self.share:.0%} of the time now "
            f"({self.times} of the last {self.occasions}), where {self.right_share:.0%} is right."
        )

    def to_json(self) -> dict[str, Any]:
        names = ("sentence", "times", "occasions", "share", "right_share", "odds", "cost", "punished_by")
        return {"habit": self.habit, **{name: getattr(self, name) for name in names}}


@dataclass(frozen=True)
class Tells:
    found: tuple[Tell, ...]
    exchanges: int
    """How many exchanges tested the player's mixing: they had sound moves to mix, and used one."""
    fading: Tell | None = None
    """A proven habit that no longer shows."""

    @property
    def showing(self) -> tuple[Tell, ...]:
        """The tells that also show in the latest bout."""
        return tuple(tell for tell in self.found if tell.in_latest_bout)

    @property
    def sentences(self) -> list[str]:
        if self.found:
            return [tell.sentence for tell in self.found]
        if self.fading:
            return [self.fading.fading_sentence]
        watched = counted(self.exchanges, "exchange")
        if self.exchanges < ENOUGH:
            return [f"Too little evidence to name a tell: {watched} so far. A mild one takes about {ENOUGH}."]
        return [f"No tell shows in {watched}."]

    def to_json(self) -> dict[str, Any]:
        found = [tell.to_json() for tell in self.found]
        return {"exchanges": self.exchanges, "found": found, "sentences": self.sentences}


class _Occasion(NamedTuple):
    move: Choice
    bout: int
    cues: Sequence[int]
    """The cues that held, and the urges that could be followed, as the `Evidence` numbers them."""
    urges: Sequence[int]
    masks: Mask
    """Each urge's actions."""


class TellFinder:
    """Watches one player through bouts of one kind of game. It may be asked after every move."""

    def __init__(self, unit: Unit = Unit.SHARE, bouts: Iterable[Iterable[Choice]] = ()) -> None:
        self._unit = unit
        self._evidence = Evidence()
        self._occasions: deque[_Occasion] = deque(maxlen=_KEPT)
        self._past = Past()
        self._bout = self._exchanges = 0
        for bout in bouts:
            self.new_bout()
            for move in bout:
                self.watch(move)

    def new_bout(self) -> None:
        self._past = Past()
        self._bout += 1

    def watch(self, move: Choice) -> None:
        decision, side = move.decision, move.side
        if not decision.secret:
            return
        usable = sound(decision, side)
        if usable.sum() > 1 and not move.excused:
            urged = urges(decision, side, self._past)
            rows, columns = self._evidence.numbered(cues(decision, side, self._past), list(urged))
            masks = np.array(list(urged.values()))
            chances = np.minimum(fair_chances(decision.plan(side), masks) + masks @ _slips(usable), 1.0)
            self._evidence.bet(rows, columns, chances, masks[:, move.own])
            self._occasions.append(_Occasion(move, self._bout, rows, columns, masks))
            self._exchanges += int(usable[move.own])
        self._past = self._past.after(move)

    def tells(self) -> Tells:
        """The proven patterns among those that best explain the moves, strongest first."""
        odds = self._evidence.proven()
        if not odds.any():
            return Tells((), self._exchanges)
        record = _Record(list(self._occasions), *odds.shape)
        found, fading = [], []
        for fit in record.explained(np.log(self._evidence.stakes)):
            if not odds[fit.cue, fit.urge]:
                continue
            lately = fit.lately
            tell = self._tell(record, fit, float(odds[fit.cue, fit.urge]))
            if record.gains(record.plain, lately, fit.urge).sum(axis=0).max() >= _VISIBLE:
                found.append(tell)
            elif tell.changed and len(record.occasions) - lately[0] < _FADED:
                fading.append(tell)
        return Tells(tuple(found[:_MOST]), self._exchanges, next(iter(fading), None))

    def _tell(self, record: "_Record", fit: "_Fit", odds: float) -> Tell:
        lately, pattern = fit.lately, self._evidence.pattern(fit.cue, fit.urge)
        occasions = [record.occasions[each] for each in lately]
        followed, fair = record.followed[lately, fit.urge], record.fair[lately, fit.urge]
        losses, replies = [], Counter[str]()
        for seen, mix in zip(occasions, record.mixes_following(lately, fit.urge), strict=True):
            decision, side = seen.move.decision, seen.move.side
            gains = mix[: len(seen.move.actions)] @ decision.scores(side)
            losses.append(max(decision.value(side) - float(gains.min()), 0.0))
            replies[decision.labelled(side.other)[gains.argmin()]] += 1
        ((reply, uses),) = replies.most_common(1)
        last, latest_bout = occasions[-1].move, np.array([seen.bout == self._bout for seen in occasions])
        return Tell(
            pattern,
            habit=pattern.words(YOU, ring(last.decision, last.side)),
            times=int(followed.sum()),
            occasions=len(lately),
            changed=len(lately) < len(fit.occasions),
            right_share=float(fair.mean()),
            odds=odds,
            cost=float(np.mean(losses)),
            punished_by=reply if uses >= 0.7 * len(lately) else "",
            unit=self._unit,
            in_latest_bout=bool(followed[latest_bout].sum() > fair[latest_bout].sum() + 1e-9),
        )


def find_tells(bouts: Iterable[Iterable[Choice]], unit: Unit = Unit.SHARE) -> Tells:
    """The tells in one player's bouts of one kind of game, oldest first."""
    return TellFinder(unit, bouts).tells()


class _Fit(NamedTuple):
    """A pattern, with its likeliest strength on each occasion when it was open."""

    cue: int
    urge: int
    occasions: Indices
    tilts: Floats
    gain: float
    """In log likelihood, less the cost of its changes."""

    @property
    def lately(self) -> Indices:
        """Its occasions since its strength last changed."""
        changes = np.flatnonzero(np.diff(self.tilts)) + 1
        return self.occasions[max(changes[changes <= len(self.tilts) - _SETTLED], default=0) :]


class _Record:
    """A player's moves as arrays, with a row for each occasion. `beliefs` are how they mixed on each."""

    def __init__(self, occasions: Sequence[_Occasion], cue_count: int, urge_count: int) -> None:
        self.occasions = occasions
        count, width = len(occasions), max(len(seen.move.actions) for seen in occasions)
        self.holds = np.zeros((count, cue_count), np.bool_)
        self.masks = np.zeros((count, urge_count, width), np.bool_)
        mix, lowest, highest, slips, offered = np.zeros((5, count, width))
        for row, (move, _, held, urged, masks) in enumerate(occasions):
            plan, actions = move.decision.plan(move.side), np.s_[row, : len(move.actions)]
            self.holds[row, held] = True
            self.masks[row, urged, : len(move.actions)] = masks
            mix[actions], lowest[actions], highest[actions] = plan.mix, plan.lowest, plan.highest
            slips[actions], offered[actions] = _slips(sound(move.decision, move.side)), 1.0
        self.followed = self.masks[np.arange(count), :, [seen.move.own for seen in occasions]]
        self.fair = np.minimum(_shares(self.masks, highest), 1.0 - _shares(~self.masks, lowest))
        """The most that an optimal mix follows each."""
        self.allowed = np.minimum(self.fair + _shares(self.masks, slips), 1.0)
        self.open = self.masks.any(axis=2) & (self.allowed < 1.0 - 1e-9)
        """Whether each urge was there to be followed too often."""
        self.best = _normalised(mix + 1e-3 * offered)
        """The recommended mix, with a trace of every other action, so that any can be leant towards."""
        self.plain = _normalised(self.best + slips)
        """The beliefs about a player with no habit."""

    def explained(self, log_stakes: Floats) -> list[_Fit]:
        """The few patterns that together explain the moves. A pattern with a small stake must earn more."""
        chosen: list[_Fit] = []
        beliefs = self.plain
        for _ in range(_MOST_EXPLANATIONS):
            strengths = self._every_gain(beliefs) + log_stakes
            for fit in chosen:
                strengths[fit.cue, fit.urge] = -np.inf
            cue, urge = map(int, np.unravel_index(strengths.argmax(), strengths.shape))
            if chosen and strengths[cue, urge] < math.log(THRESHOLD):
                break
            chosen.append(self._fit(beliefs, cue, urge))
            chosen = self._needed(chosen, log_stakes)
            beliefs = self._refitted(chosen)[0]
        return [fit for fit in chosen if len(fit.occasions)]

    def gains(self, beliefs: Floats, rows: Indices | slice, urges: int | slice) -> Floats:
        """The log likelihood gained by supposing an urge at each tilt, beyond `beliefs` and best play."""
        at = rows, urges
        shares = np.maximum(_shares(self.masks[at], beliefs[rows]), self.allowed[at])[..., None]
        gained = self.followed[at][..., None] * np.log(_TILTS) - np.log1p(shares * (_TILTS - 1.0))
        return np.where(self.open[at][..., None], gained, 0.0)

    def mixes_following(self, rows: Indices, urge: int) -> Floats:
        """Best play, leaning towards the urge just enough to follow it as often as the player did."""
        masks, best, times = self.masks[rows, urge], self.best[rows], self.followed[rows, urge].sum()
        low, high = 1.0, 1e9
        for _ in range(30):
            tilt = math.sqrt(low * high)
            mixes = _normalised(np.where(masks, tilt, 1.0) * best)
            low, high = (tilt, high) if mixes[masks].sum() < times else (low, tilt)
        return mixes

    def _every_gain(self, beliefs: Floats) -> Floats:
        """What `_fit` would gain, for every cue and urge at once."""
        totals = np.zeros((self.holds.shape[1], len(_TILTS), self.masks.shape[1]))
        gains = self.gains(beliefs, np.s_[:], np.s_[:]).transpose(0, 2, 1)
        for held, gained in zip(self.holds, gains, strict=True):
            before = totals[held]
            totals[held] = np.maximum(before, before.max(axis=1, keepdims=True) - _CHANGE) + gained
        most: Floats = totals.max(axis=1)
        return most

    def _fit(self, beliefs: Floats, cue: int, urge: int) -> _Fit:
        """By Viterbi's algorithm."""
        rows = np.flatnonzero(self.holds[:, cue] & self.open[:, urge])
        totals = [np.zeros(len(_TILTS))]
        for gained in self.gains(beliefs, rows, urge):
            totals.append(np.maximum(totals[-1], totals[-1].max() - _CHANGE) + gained)
        level, path = totals[-1].argmax(), []
        for before in reversed(totals[:-1]):
            path.append(level)
            if before[level] < before.max() - _CHANGE:
                level = before.argmax()
        return _Fit(cue, urge, rows, _TILTS[path[::-1]], float(totals[-1].max()))

    def _refitted(self, fits: Iterable[_Fit]) -> tuple[Floats, list[_Fit]]:
        """The beliefs that these patterns lead to, and each one's fit on top of those before it."""
        beliefs, again = self.plain.copy(), []
        for cue, urge, *_ in fits:
            again.append(fit := self._fit(beliefs, cue, urge))
            leaning = np.where(self.masks[fit.occasions, urge], fit.tilts[:, None], 1.0)
            beliefs[fit.occasions] = _normalised(beliefs[fit.occasions] * leaning)
        return beliefs, again

    def _needed(self, chosen: list[_Fit], log_stakes: Floats) -> list[_Fit]:
        """Without a pattern that only blurred later ones together, as "avoid grab" does two other moves."""
        for place, fit in enumerate(chosen[:-1]):
            beliefs, others = self._refitted(chosen[:place] + chosen[place + 1 :])
            strength = self._fit(beliefs, fit.cue, fit.urge).gain + log_stakes[fit.cue, fit.urge]
            if strength < 0:
                return others
        return chosen


def _slips(usable: Mask) -> Floats:
    """A blind guess's share of each unsound action. Up to that it is a mistake, and beyond it a habit."""
    return ~usable / len(usable)


def _shares(masks: Mask, mixes: Floats) -> Floats:
    """How much of each row's mix falls on each of its masks."""
    shares: Floats = np.einsum("n...a,na->n...", masks, mixes)
    return shares


def _normalised(weights: Floats) -> Floats:
    mixes: Floats = weights / weights.sum(axis=1, keepdims=True)
    return mixes
