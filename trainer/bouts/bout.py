"""One bout: a match between a player and an opponent, watched so that it can be reviewed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import Field

from solver.arrays import Floats
from trainer.analysis.postmortem import takeaways
from trainer.analysis.scoring import Split, costs, expected, score, split
from trainer.analysis.tells import TellFinder, Tells
from trainer.arena import Arena, Secret, Secretive, dealt, named
from trainer.bouts.opponents import Opponent, make_opponent
from trainer.bouts.review import Review, costliest
from trainer.bouts.setup import SavedSetup, Setup
from trainer.choice import Call, Choice
from trainer.errors import PlayError
from trainer.game import Decision, Roller, Side, draw, random_roller
from trainer.history import BoutInfo, History, remembering
from trainer.history.store import READER_MEMORY, Filer
from trainer.match.chance import Chance, Seal
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import Entry, Ledger
from trainer.wording import Unit, capital, how_much, mix_words

SURENESS = {"hunch": 0.5, "likely": 0.7, "sure": 0.9}
"""How sure a call can be, in one tap."""
_DICE, _DRAWS, _HABIT, _SALTS, _DEAL = range(5)


@dataclass(frozen=True)
class Scored:
    action: str
    label: str
    score: float
    """The player's expected final score against the recommended opposing mix."""
    share: float
    """Its share of the recommended mix."""
    cost: float
    """Zero unless it is a mistake."""

    @property
    def note(self) -> str:
        return f"{how_much(self.cost)} worse" if self.cost else "best"


@dataclass(frozen=True)
class Coaching:
    """A choice that waits for the player, with what best play makes of it. It gives no sealed move away."""

    number: int
    """How many choices the player has made so far."""
    exchange: int
    """How many secret decisions the bout has had, this one included."""
    decision: Decision
    side: Side
    unit: Unit
    seal: str | None
    """The hash of the opponent's move, if the decision is secret."""

    @property
    def options(self) -> list[Scored]:
        """From best to worst for a follow-up, and otherwise in the game's order."""
        decision, side = self.decision, self.side
        figures = (expected(decision, side), decision.plan(side).mix, costs(decision, side))
        rows = zip(
            decision.actions[side], decision.labelled(side), *(f.tolist() for f in figures), strict=True
        )
        found = [Scored(*row) for row in rows]
        return sorted(found, key=lambda option: (-option.share, option.cost)) if decision.follow_up else found

    @property
    def best(self) -> str | None:
        """The best action, if the decision is open."""
        return None if self.decision.secret else max(self.options, key=lambda option: option.share).action

    @property
    def hint(self) -> str:
        plan, options = self.decision.plan(self.side), self.options
        mix = mix_words(self.decision.labelled(self.side), plan.mix)
        words = f"Best play: {mix}."
        worst = max(options, key=lambda option: option.cost)
        if worst.cost:
            words += f" Worst is {worst.label}, which costs {self.unit.amount(worst.cost)}."
        return words

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "exchange": self.exchange,
            "secret": self.decision.secret,
            "follow_up": self.decision.follow_up,
            "question": self.decision.prompt,
            "options": [vars(option) for option in self.options],
            "best": self.best,
            "seal": self.seal,
            "hint": self.hint,
        }


@dataclass(frozen=True)
class Turn:
    """A decision that has been carried out, by the player, the opponent or both."""

    move: Choice
    exchange: int
    """How many secret decisions the bout had had, this one included."""
    story: str
    seal: Seal | None
    split: Split

    @property
    def reveal(self) -> str:
        """Both moves of a secret exchange, and how it went; empty for an open decision."""
        if not self.move.decision.secret:
            return ""
        verdict = {"won": "you win", "lost": "you lose", "tied": "a draw"}[self.move.outcome]
        return "Your {} meets their {}: {}. {}".format(*self.move.labels, verdict, self.called).strip()

    @property
    def called(self) -> str:
        """How the call went. Its score would give the opponent's mix away, so that waits for the review."""
        if (call := self.move.call) is None:
            return ""
        right = call.action == self.move.other_action
        return "You called it." if right else f"You had called {self.move.decision.label(call.action)}."

    def to_json(self) -> dict[str, Any]:
        move, seal = self.move, self.seal
        return {
            "exchange": self.exchange,
            "secret": move.decision.secret,
            "position": move.position,
            "player": move.action or None,
            "opponent": move.other_action or None,
            "outcome": move.outcome if move.decision.secret else None,
            "reveal": self.reveal,
            "call": move.call and move.call._asdict(),
            "story": self.story,
            "seal": seal and {"hash": seal.digest, "text": seal.text},
        }


class Memory:
    """The player's history up to `setup.memory`, and every exchange observed since."""

    def __init__(self, arena: Arena, setup: Setup, history: History | None) -> None:
        self._arena, self._setup, self._history = arena, setup, history
        past = history.past(setup.player, setup.memory, most=READER_MEMORY) if history else []
        self.exchanges = sum(len(bout.moves) for bout in past)
        self.reader = remembering(past, setup.seed, setup.risk, setup.side.other)
        """It watches every bout, to score how readable the player is, even when it is not the opponent."""
        self._unwatched: list[Choice | None] = []
        """What the search for tells has yet to see; None starts a bout."""

    def new_bout(self) -> None:
        self.reader.new_bout()
        self._unwatched.append(None)

    def observe(self, move: Choice) -> None:
        """Learn from one of the player's secret moves."""
        self.reader.observe(move.other, move.own, move.decision, move.winner)
        self._unwatched.append(move)
        self.exchanges += 1

    def tells(self) -> Tells:
        for move in self._unwatched:
            if move is None:
                self._finder.new_bout()
            else:
                self._finder.watch(move)
        self._unwatched = []
        return self._finder.tells()

    @cached_property
    def _finder(self) -> TellFinder:
        history, setup = self._history, self._setup
        past = history.past(setup.player, setup.memory, self._arena.kind) if history else []
        return TellFinder(self._arena.unit, (bout.moves for bout in past))


class SavedBout(SavedSetup):
    moves: tuple[str, ...]
    """The player's choices."""
    replies: tuple[str, ...]
    """The opponent's action at each decision, the sealed one included."""
    calls: dict[int, Call] = Field(default_factory=dict)
    """By their place in `moves`."""


class _BoutChance(Chance):
    """A saved bout holds no rolls or salts, so opening it draws them again from these same streams.

    `replies` are the opponent's saved moves, which are repeated and not drawn.
    """

    def __init__(self, setup: Setup, replies: Sequence[str]) -> None:
        self._setup, self._roll, self.replies = setup, random_roller(setup.generator(_DICE)), replies

    def secret_move(self, actions: Sequence[str], mix: Floats, drawn: int, played: int) -> tuple[str, int]:
        return self.open_move(actions, mix, played), played

    def open_move(self, actions: Sequence[str], mix: Floats, played: int) -> str:
        if played < len(self.replies) and self.replies[played] in actions:
            return self.replies[played]
        rng = self._setup.generator(_DRAWS)
        rng.bit_generator.advance(played)  # type: ignore[attr-defined]
        return actions[draw(mix, rng)]

    def roller(self, step: int, *, by_hand: bool) -> Roller:
        return self._roll

    def salts(self) -> np.random.Generator:
        return self._setup.generator(_SALTS)


class Bout:
    """With a `history`, each move is saved before its outcome is returned.

    To play on after a bout in the same arena, pass its `memory`, which saves recalling the player again.
    """

    def __init__(
        self,
        arena: Arena,
        setup: Setup,
        history: History | None = None,
        memory: Memory | None = None,
        *,
        replies: Sequence[str] = (),
    ) -> None:
        """`replies` are what the opponent has already played, in a bout that is being resumed."""
        game, side = arena.game, setup.side
        setup = setup.fixed(history)
        self.arena, self.setup = arena, setup
        self.info = BoutInfo(setup.id, setup.player, side, game.title, setup.opponent, arena.kind, arena.unit)
        self.turns: list[Turn] = []
        self.answered = 0
        """How many moves the player has made."""
        self.memory = memory or Memory(arena, setup, history)
        self.memory.new_bout()
        self.remembered = self.memory.exchanges
        """How many of the player's earlier exchanges the Reader knows."""
        self._filer = history and Filer(history, self.info, fresh=True)
        self._opponent = self._make_opponent()
        self._call: Call | None = None
        first = game.decision(game.start)
        self._total = first.total if first else 1.0
        self._chance = _BoutChance(setup, replies)
        seats = (self._policy, PERSON) if side else (PERSON, self._policy)
        start = dealt(game, random_roller(setup.generator(_DEAL)))
        self.match = Match(arena, seats, self._chance, Ledger([Entry(start)]), self._watch)
        self.match.run_on()

    @classmethod
    def resume(cls, arena: Arena, record: SavedBout, history: History | None = None) -> Self:
        """The bout as it stood when `record()` was called, given the same game and history.

        The opponent repeats its recorded moves, even if another release would have it play otherwise.
        If a move of the player's is now worded differently, the bout goes on from that choice.
        """
        bout = cls(arena, record.setup, history, replies=record.replies)
        for number, action in enumerate(record.moves):
            if bout.prompt is None or action not in bout.prompt.decision.actions[bout.setup.side]:
                break
            bout.play(action, call=record.calls.get(number), save=False)
        bout._chance.replies = ()
        bout.save()
        return bout

    def record(self) -> SavedBout:
        replies, waiting = [turn.move.other_action for turn in self.turns], self.match.sealed()
        moves = [turn.move for turn in self.turns if len(turn.move.actions) > 1]
        return SavedBout.of(
            self.setup,
            moves=[move.action for move in moves],
            calls={number: move.call for number, move in enumerate(moves) if move.call},
            replies=[*replies, waiting.action] if waiting else replies,
        )

    @property
    def prompt(self) -> Coaching | None:
        """The choice that waits for the player; None once the bout is over."""
        if (decision := self.match.decision) is None:
            return None
        number, exchange = self.answered, self._exchanges + decision.secret
        side, seal = self.setup.side, self.match.prompt().seal
        return Coaching(number, exchange, decision.seen_by(side), side, self.arena.unit, seal)

    @property
    def over(self) -> bool:
        return self.match.decision is None

    @property
    def secret(self) -> Secret | None:
        """What the player could not see of the opponent. It holds the answer, so keep it until play stops."""
        game = self.arena.game
        return game.secret(self.match.state, self.setup.side) if isinstance(game, Secretive) else None

    @property
    def unsaved(self) -> str:
        """Why the latest moves are not in the history. Every later move tries to save them again."""
        return self._filer.problem if self._filer else ""

    def play(self, action: str, *, call: Call | None = None, save: bool = True) -> list[Turn]:
        """Answer the prompt, and return all that happens until the player is next asked.

        A caller with many moves at hand may put off the `save`, so long as it shows no outcome until then.
        """
        match, before = self.match, len(self.turns)
        decision = match.decision

        def submit() -> None:
            self._call = call and self._checked(call)
            match.submit(named(action, decision, match.side) if decision else action)

        match.take(submit)
        self.answered += 1
        if save:
            self.save()
        return self.turns[before:]

    def _checked(self, call: Call) -> Call:
        """`call` with its action spelled out, if it can be made now."""
        decision = self.match.decision
        if decision is None or not decision.secret:
            raise PlayError("No move is sealed now, so there is nothing to call.")
        if not 0 < call.sure <= 1:
            raise PlayError("Say how sure you are as a chance above 0%, and at most 100%.")
        return Call(named(call.action, decision, self.setup.side.other), call.sure)

    def save(self) -> None:
        """Write any moves that the history lacks. A failure is put in `unsaved`, and play can go on."""
        if self._filer and self.answered:
            self._filer.file([turn.move for turn in self.turns], self._score() if self.over else None)

    def review(self) -> Review:
        """The bout so far. It gives away the opponent's habit, so show it once play has stopped."""
        game, moves, tells = self.arena.game, [turn.move for turn in self.turns], self.memory.tells()
        scores, end = score(moves), capital(game.describe(self.match.state)).rstrip(".")
        if self.over and self.info.unit is Unit.POINTS:  # A fight's own words name its winner.
            results = {self.setup.side: "You win", self.setup.side.other: "You lose", None: "A draw"}
            end = f"{results[self.arena.winner(self.match.state)]}. {end}"
        return Review(
            self.info,
            finished=self.over,
            ending=f"{end}." if self.over else "You left early.",
            par=self.arena.score(game.start, self.setup.side, self._total),
            result=self._score(),
            split=sum((turn.split for turn in self.turns), Split()),
            scores=scores,
            moments=costliest(moves, self.info.unit),
            tells=tells,
            debrief=self._opponent.debrief() if scores.choices else "",
            lessons=takeaways(moves, tells, self.setup.opponent),
        )

    def to_json(self) -> dict[str, Any]:
        """All that the player may see now."""
        return {
            "title": self.info.title,
            "player": self.info.player,
            "side": self.info.side.key,
            "opponent": self.info.opponent,
            "position": self.arena.game.describe(self.match.state),
            "over": self.over,
            "prompt": self.prompt and self.prompt.to_json(),
            "turns": [turn.to_json() for turn in self.turns],
            "unsaved": self.unsaved or None,
        }

    @property
    def _exchanges(self) -> int:
        return self.turns[-1].exchange if self.turns else 0

    def _score(self) -> float:
        return self.arena.score(self.match.state, self.setup.side, self._total)

    def _make_opponent(self) -> Opponent:
        return make_opponent(self.setup.opponent, self.memory.reader, self.setup.generator(_HABIT))

    def _annotated(self, move: Choice) -> Choice:
        """A secret move, with what was thought of it before the reveal."""
        predicted = self.memory.reader.predict(move.decision)
        return replace(move, predicted=predicted, tip=self._opponent.tip, call=self._call)

    def _policy(self, state: Any, decision: Decision) -> Floats:
        return self._opponent.mix(decision)

    def _watch(self, entry: Entry) -> None:
        assert entry.move
        secret, seal = entry.move.decision.secret, None
        opposing = np.ones(1) if entry.move.opposing is None else entry.move.opposing
        move = replace(entry.move, opposing=opposing)
        if secret:
            move = self._annotated(move)
            seal = self._chance.seal(move.other_action, len(self.turns))
            self.memory.observe(move)
        self._opponent.observe(move.turned())
        causes = split(move, opposing, self._score())
        self.turns.append(Turn(move, self._exchanges + secret, entry.story[-1], seal, causes))
