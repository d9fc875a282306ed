"""The opponents of a single bout. Each names a mix from what has already happened; the bout draws from it."""

from collections import defaultdict

import numpy as np

from solver.arrays import Floats
from trainer.analysis.habits import ME, THEY, Cue, Past, Pattern, Urge, What, When
from trainer.analysis.scoring import costs
from trainer.choice import Choice
from trainer.errors import PlayError
from trainer.game import Decision, Side
from trainer.reader import Reader
from trainer.wording import counted

LADDER = {
    "rookie": "has a glaring hidden habit for you to find",
    "regular": "has a plain hidden habit for you to find",
    "veteran": "has a subtle hidden habit for you to find",
    "layer1": "counters your favourite move",
    "layer2": "knows that you know it counters your favourite move",
    "layer3": "knows that you know that it knows",
    "equilibrium": "mixes perfectly: it cannot be read, and does not read you",
    "reader": "learns your habits and punishes them",
}
"""Every opponent, from easy to merciless, with words that follow "it"."""

_HABIT_STRENGTHS = {"rookie": 0.9, "regular": 0.65, "veteran": 0.4}
_CONVICTION = 0.8
"""How often a layer acts on its guess."""
_FADING = 0.75
"""How much of a layer's impression of the player survives an exchange."""


class Opponent:
    """Equilibrium play, which the others depart from."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.tip = ""
        """What gave its latest mix away."""

    def mix(self, decision: Decision) -> Floats:
        """Asked once for each secret decision, before the player has chosen, and at its own open ones."""
        return decision.plan(self.side).mix

    def observe(self, move: Choice) -> None:
        """See the reveal of the last decision, as a move of its own."""

    def debrief(self) -> str:
        """What it was thinking, for after the bout."""
        return "I followed best play, whatever you did. Nothing beats that in the long run."


def possible_patterns(decision: Decision, side: Side) -> list[Pattern]:
    """The habits that a character could have in a game that starts with this secret decision."""
    own, theirs = decision.actions[side], decision.actions[side.other]
    shares = decision.plan(side).highest
    urges = [Urge(What.PLAY, action) for action, share in zip(own, shares, strict=True) if share < 0.7]
    if set(own) & set(theirs):
        urges += [Urge(What.COUNTER), Urge(What.COPY), Urge(What.CYCLE)]
    urges = urges or [Urge(What.PLAY, action) for action in own]
    found = [Pattern(Cue(when), urge) for when in (When.ALWAYS, When.WON, When.LOST) for urge in urges]
    return [*found, Pattern(Cue(When.WON), Urge(What.REPEAT)), Pattern(Cue(When.LOST), Urge(What.REPEAT))]


class HabitOpponent(Opponent):
    """Has one hidden habit. In open decisions, where there is nothing to hide, it sometimes slips."""

    def __init__(self, side: Side, strength: float, rng: np.random.Generator) -> None:
        super().__init__(side)
        self.habit: Pattern | None = None
        self._strength = strength
        self._rng = rng
        self._past = Past()
        self._occasions = self._followed = self._slips = 0

    def mix(self, decision: Decision) -> Floats:
        if not decision.secret:
            return self._with_slips(decision)
        if self.habit is None:
            patterns = possible_patterns(decision, self.side)
            # A fight can be over in a few exchanges, so favour the habits that show in all of them.
            weights = np.array([3.0 if pattern.cue.when is When.ALWAYS else 1.0 for pattern in patterns])
            drawn = self._rng.choice(len(patterns), p=weights / weights.sum())
            self.habit = patterns[drawn]
        applies = self.habit.actions(decision, self.side, self._past) is not None
        self.tip = f"their habit showed: {self.habit.words(THEY)}" if applies else ""
        return self.habit.mix(decision, self.side, self._past, self._strength)

    def observe(self, move: Choice) -> None:
        if self.habit is None or not move.decision.secret:
            self._slips += bool(costs(move.decision, self.side)[move.own])
            return
        urged = self.habit.actions(move.decision, self.side, self._past)
        if urged is not None:
            self._occasions += 1
            self._followed += bool(urged[move.own])
        self._past = self._past.after(move)

    def debrief(self) -> str:
        slips = f" I slipped in {counted(self._slips, 'open choice')}." if self._slips else ""
        if self.habit is None:
            return f"No choice was secret, so I had no habit to hide.{slips}"
        shown = f"I did so {self._followed} of {counted(self._occasions, 'time')}."
        return f"My habit: {self.habit.words(ME)}. {shown if self._occasions else 'It never came up.'}{slips}"

    def _with_slips(self, decision: Decision) -> Floats:
        mix, regrets = super().mix(decision), costs(decision, self.side)
        if not regrets.any():
            return mix
        slip = self._strength / 4
        mix = (1 - slip) * mix
        mix[np.where(regrets > 0, regrets, np.inf).argmin()] += slip
        return mix


class LayerOpponent(Opponent):
    """Layer 1 counters the player's favourite move. Each further layer counters the counter to the last."""

    def __init__(self, side: Side, depth: int) -> None:
        super().__init__(side)
        self._depth = depth
        self._lately: defaultdict[str, float] = defaultdict(float)
        self._chain: list[str] = []
        """The player's favourite, its counter, the counter to that, and so on to its own choice."""
        self._example = ""
        self._guesses = self._right = 0

    def mix(self, decision: Decision) -> Floats:
        best, theirs = super().mix(decision), decision.actions[self.side.other]
        weights = [self._lately[action] for action in theirs]
        if not decision.secret or not any(weights):
            return best
        side, action = self.side.other, int(np.argmax(weights))
        self._chain = [decision.label(theirs[action])]
        self.tip = f"they had seen you favour {self._chain[0]}"
        for _ in range(2 * self._depth - 1):
            side = side.other
            action = int(decision.scores(side)[:, action].argmax())
            self._chain.append(decision.labelled(side)[action])
        mix = (1 - _CONVICTION) * best
        mix[action] += _CONVICTION
        return mix

    def observe(self, move: Choice) -> None:
        if self._chain:
            self._guesses += 1
            self._right += move.labels[1] == self._chain[-2]
            if move.labels[0] == self._chain[-1]:
                self._example = self._thought()
            self._chain = []
        if move.decision.secret:
            for action in self._lately:
                self._lately[action] *= _FADING
            self._lately[move.other_action] += 1.0

    def debrief(self) -> str:
        if not self._guesses:
            return "I never saw enough secret moves to guess your favourite, so I played the best mix."
        return f"{self._example}I guessed right {self._right} of {counted(self._guesses, 'time')}."

    def _thought(self) -> str:
        favourite, *rest = self._chain
        answers = dict(zip(rest[::2], rest[1::2], strict=False))
        steps = "".join(
            f"You would expect {mine} and answer with {yours}. " for mine, yours in answers.items()
        )
        return f"Near the end I thought: you favour {favourite}. {steps}So I played {rest[-1]}. "


class ReaderOpponent(Opponent):
    """Plays as the bout's Reader advises. The bout shows the Reader every exchange."""

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader.side)
        self._reader = reader
        self._exchanges = self._baited = 0
        self._surest: tuple[float, str] = (0.0, "")
        self._guess: Floats = np.zeros(0)

    def mix(self, decision: Decision) -> Floats:
        if not decision.secret:
            return super().mix(decision)
        self._baited += self._reader.baited
        self._guess = np.array(self._reader.predict(decision))
        overplayed = (self._guess - decision.plan(self.side.other).mix).argmax()
        self.tip = f"it thought that you were leaning to {decision.labelled(self.side.other)[overplayed]}"
        return np.array(self._reader.mix(decision))

    def observe(self, move: Choice) -> None:
        if not move.decision.secret:
            return
        self._exchanges += 1
        guess = int(self._guess.argmax())
        lead = float(self._guess[guess] - move.decision.plan(self.side.other).highest[guess])
        if lead > self._surest[0]:
            expected = move.decision.labelled(self.side.other)[guess]
            verdict = "and was right" if guess == move.other else f"but you played {move.labels[1]}"
            words = f"in exchange {self._exchanges}: I gave {expected} {self._guess[guess]:.0%}, {verdict}"
            self._surest = lead, f"My boldest read was {words}."

    def debrief(self) -> str:
        if not self._exchanges:
            return "No choice was secret, so there was nothing to read. I played the best each time."
        words = self._surest[1] or "I found nothing to read."
        if self._baited:
            words += f" I suspected a trap and played safe in {counted(self._baited, 'exchange')}."
        return words


def manner(name: str, secret: bool) -> str:
    """How the opponent with this name plays, in a game that has or lacks `secret` decisions."""
    if secret:
        return LADDER[name]
    plays = "slips now and then" if name in _HABIT_STRENGTHS else "always makes the best choice"
    return f"{plays}; nothing is secret in this fight"


def make_opponent(name: str, reader: Reader, rng: np.random.Generator) -> Opponent:
    """The opponent on the `LADDER` with this name, on the Reader's side."""
    if name not in LADDER:
        raise PlayError(f"{name[:80]!r} plays only matches on the ladder of rivals.")
    if name in _HABIT_STRENGTHS:
        return HabitOpponent(reader.side, _HABIT_STRENGTHS[name], rng)
    if name.startswith("layer"):
        return LayerOpponent(reader.side, int(name.removeprefix("layer")))
    return ReaderOpponent(reader) if name == "reader" else Opponent(reader.side)
