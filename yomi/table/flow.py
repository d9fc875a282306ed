"""How a table's record moves on: what it asks for, and what each answer adds. Nothing here is saved."""

import hashlib
import json
from typing import Any

import numpy as np

from trainer.game import Decision, Side, Step, draw, random_roller
from trainer.moves import Move
from trainer.seal import Seal, seal
from yomi.advice.challenge import free_actions
from yomi.advice.character import Habit, Mind, is_follow_up
from yomi.advice.outside import check_hit
from yomi.advice.reasons import label
from yomi.brawl.fight import Brawl
from yomi.dice import Dice
from yomi.errors import InputError, TooLargeError
from yomi.practice import fight_arena
from yomi.table.deeds import attempt, between_exchanges, indices
from yomi.table.memory import Memory
from yomi.table.prompt import Choice, Prompt, read_roll
from yomi.table.record import Attack, Deed, Draw, Entry, Free, Play, Record, side_of

MAX_STEPS = 10_000

_SEALED, _OPEN, _DICE, _UNSEEN, _SALTS = range(5)


class OverError(InputError):
    """An answer came after the fight had ended."""


class Flow:
    """A working copy of a record. If a method raises, throw the copy away."""

    def __init__(self, record: Record, mind: Mind, memory: Memory | None) -> None:
        self.mind, self.fight, self.npc = mind, mind.fight, mind.side
        self.entries, self.draws, self.drawn = list(record.entries), dict(record.draws), record.drawn
        self.shown, self.real_dice = set(record.shown), record.real_dice
        self._seed, self._risk, self._memory = int(record.seed, 16), record.settings.risk, memory

    @property
    def last(self) -> Entry:
        return self.entries[-1]

    @property
    def state(self) -> Any:
        return self.fight.load(self.last.state)

    @property
    def moves(self) -> list[dict[str, Any]]:
        """The player's choices so far."""
        return [entry.move for entry in self.entries if entry.move]

    # What is asked

    def prompt(self) -> Prompt:
        """This seals the character's move if one is due and has not been drawn before."""
        state, pending = self.state, self.last.pending
        if isinstance(pending, Free) and pending.order is None:
            return self._free_prompt(state, side_of(pending.by))
        if pending:
            wanted = attempt(self.fight, state, pending, self._generator(_UNSEEN, len(self.entries))).wanted
            if wanted is None:
                raise InputError("a saved step has too many rolls")
            return Prompt("roll", f"{wanted.label} ({wanted.dice})", roll=wanted)
        if (decision := self.fight.decision(state)) is None:
            broken_up = isinstance(self.fight, Brawl) and state.ending.reason == "interrupted"
            return Prompt("over", f"{self.fight.describe(state)}.", carry_on=broken_up)
        return self._secret_prompt(state, decision) if decision.secret else self._open_prompt(state, decision)

    def _secret_prompt(self, state: Any, decision: Decision) -> Prompt:
        drawn, player, name = self._draw(state, decision), self.npc.other, self.mind.name
        seen = drawn.number in self.shown and not drawn.chosen
        return Prompt(
            "move",
            f"{decision.prompt}. " * bool(decision.prompt) + f"{self.mind.other}'s move",
            player,
            tuple(Choice(action, label(self.fight, state, action)) for action in decision.actions[player]),
            seal=self._seal(drawn).digest,
            note=f"{name} keeps the move that was shown before the undo." * seen,
        )

    def _open_prompt(self, state: Any, decision: Decision) -> Prompt:
        side = self.npc.other if len(decision.actions[self.npc.other]) > 1 else self.npc
        actions, follow_up = decision.actions[side], is_follow_up(self.fight, state)
        choices = [
            Choice(action, label(self.fight, state, action), score)
            for action, score in zip(actions, decision.scores(side)[:, 0].tolist(), strict=True)
        ]
        default = None
        if side is self.npc:
            default = actions[draw(self.mind.policy(state).mix, self._generator(_OPEN, self.last.played))]
        elif follow_up:
            default = actions[int(decision.plan(side).mix.argmax())]
        if follow_up:
            choices.sort(key=lambda choice: (choice.action != default, -round(choice.score or 0, 9)))
        return Prompt("choice", decision.prompt, side, tuple(choices), default)

    def _free_prompt(self, state: Any, by: Side) -> Prompt:
        found = free_actions(between_exchanges(self.fight, state), state.position, by)
        choices = tuple(
            Choice(each.order, each.order, 1 - each.score if by else each.score) for each in found
        )
        return Prompt("choice", f"{self.fight.names[by]} acts for free", by, choices, choices[0].action)

    # The sealed move

    def _draw(self, state: Any, decision: Decision) -> Draw:
        if self._moment() not in self.draws:
            self.draws[self._moment()] = self._new_draw(state, decision)
        drawn, actions = self.last.sealed or self.draws[self._moment()], decision.actions[self.npc]
        if drawn.action not in actions or len(drawn.mix) != len(actions):
            raise InputError("a saved move is impossible")
        return drawn

    def _new_draw(self, state: Any, decision: Decision) -> Draw:
        habit = None
        if self._memory and self._risk is not None:
            habit = Habit(self._memory.predict(self.moves, decision), self._risk)
        mix = self.mind.policy(state, habit).mix.clip(0, 1)
        self.drawn += 1
        action = decision.actions[self.npc][draw(mix, self._generator(_SEALED, self.drawn))]
        return Draw(action=action, mix=tuple(mix.tolist()), number=self.drawn)

    def _moment(self) -> str:
        """Names the present decision, in the same way however often it is come back to."""
        state = hashlib.sha256(json.dumps(self.last.state, sort_keys=True).encode()).hexdigest()
        return f"{self.last.played}:{state[:16]}"

    def _seal(self, drawn: Draw) -> Seal:
        return seal(drawn.action, int.from_bytes(self._generator(_SALTS, 0).bytes(32)), drawn.number)

    def _generator(self, stream: int, number: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(stream, number)))

    def force(self, answer: str) -> None:
        decision, state = self._sealed_decision(), self.state
        actions = decision.actions[self.npc]
        choices = tuple(Choice(action, label(self.fight, state, action)) for action in actions)
        action = Prompt("move", "", choices=choices).chosen(answer)
        self.drawn += 1
        mix = tuple(float(each == action) for each in actions)
        sealed = Draw(action=action, mix=mix, number=self.drawn, chosen=True)
        self.add(f"You choose {self.mind.name}'s move, and seal it.", sealed=sealed)

    def redraw(self) -> None:
        sealed = self._new_draw(self.state, self._sealed_decision())
        self.add(f"{self.mind.name}'s move is drawn and sealed afresh.", sealed=sealed)

    def _sealed_decision(self) -> Decision:
        decision = None if self.last.pending else self.fight.decision(self.state)
        if decision is None or not decision.secret:
            raise InputError(f"{self.mind.name} has no sealed move now. Go back to the choice to change it.")
        return decision

    # What happens

    def add(self, *story: str, **changes: Any) -> None:
        """One more step. Unless `changes` say otherwise, the state stays as it is."""
        if len(self.entries) >= MAX_STEPS:
            raise TooLargeError(f"A table holds {MAX_STEPS:,} steps. Start a new one from this position.")
        kept: dict[str, Any] = {"state": self.last.state, "played": self.last.played}
        self.entries.append(Entry(story=story, **kept | changes))

    def answer(self, answer: str, *, typed: bool = True) -> None:
        prompt, pending = self.prompt(), self.last.pending
        if prompt.kind == "over":
            raise OverError(f"{prompt.text} There is nothing left to answer.")
        if pending and prompt.roll:
            roll = random_roller(self._generator(_DICE, len(self.entries)))
            result = read_roll(answer, prompt.roll) if answer.strip() else roll(prompt.roll)
            self.begin(pending.model_copy(update={"rolls": (*pending.rolls, result)}), typed=typed)
        elif prompt.kind == "move":
            self._reveal(prompt.chosen(answer))
        else:
            self._choose(prompt, prompt.chosen(answer), typed)

    def _reveal(self, action: str) -> None:
        state = self.state
        drawn = self._draw(state, self._sealed_decision())
        self.shown.add(drawn.number)
        actions = (action, drawn.action) if self.npc else (drawn.action, action)
        picks = (f"{self.fight.names[side]}: {label(self.fight, state, actions[side])}." for side in Side)
        shown = f'{" ".join(picks)} (The seal was "{self._seal(drawn).text}".)'
        self.begin(Play(actions=actions, opposing=drawn.mix), shown)

    def _choose(self, prompt: Prompt, action: str, typed: bool) -> None:
        assert prompt.side is not None
        deed: Deed
        if isinstance(self.last.pending, Free):
            deed = self.last.pending.model_copy(update={"order": action})
        else:
            decision = self.fight.decision(self.state)
            assert decision is not None
            other = decision.actions[prompt.side.other][0]
            deed = Play(actions=(other, action) if prompt.side else (action, other))
        chosen = next(choice.label for choice in prompt.choices if choice.action == action)
        waiting = f"{self.fight.names[prompt.side]}: {chosen}." if self.real_dice and not typed else ""
        self.begin(deed, typed=typed, if_waiting=waiting)

    def begin(self, deed: Deed, *story: str, typed: bool = True, if_waiting: str = "") -> None:
        """Take `deed` as far as its rolls go, as one step."""
        state = self.state
        tried = attempt(self.fight, state, deed, self._generator(_UNSEEN, len(self.entries)))
        if tried.step is None:
            waiting = deed.model_copy(update={"rolls": tried.rolls})
            self.add(*filter(None, (*story, if_waiting)), pending=waiting, typed=typed)
            return
        self.add(
            *story,
            tried.step.story,
            state=self.fight.dump(tried.step.state),
            played=self.last.played + 1,
            move=self._move(state, deed, tried.step) if isinstance(deed, Play) else None,
            typed=typed,
        )

    def _move(self, state: Any, play: Play, step: Step[Any]) -> dict[str, Any] | None:
        decision, player = self.fight.decision(state), self.npc.other
        if decision is None or len(decision.actions[player]) < 2:
            return None
        picks = indices(self.fight, state, play)
        seen = self.fight.describe(state), fight_arena(self.fight).picture(state)
        opposing = None if play.opposing is None else np.array(play.opposing)
        return Move(decision, player, picks[player], picks[self.npc], step.winner, *seen, opposing).dump()

    def run_on(self) -> None:
        """Do all that needs nobody: the character's open choices, and dice unless they are real."""
        while True:
            prompt = self.prompt()
            characters = prompt.kind == "choice" and prompt.side is self.npc
            if not (characters or (prompt.kind == "roll" and not self.real_dice)):
                return
            self.answer("", typed=False)

    # What the game master does besides answering

    def attack(self, at: Side, damage: Dice, hit: float) -> None:
        check_hit(hit)
        between_exchanges(self.fight, self.settled_state())
        self.begin(Attack.model_validate({"at": at.key, "hit": hit, "damage": str(damage)}))

    def decline(self, side: Side) -> None:
        between_exchanges(self.fight, self.settled_state())
        free = Free.model_validate({"by": side.other.key})
        self.add(f"{self.fight.names[side]} declines, or is taken by surprise.", pending=free)

    def overrule(self, key: str, value: str) -> None:
        fight, state = self.fight, self.settled_state()
        changed, key = fight.overrule(state, key, value), key.strip().casefold()
        old, new = fight.facts(state)[key], fight.facts(changed)[key]
        if changed == state:
            raise InputError(f"is {old} already.", key=key)
        self.add(f"You change {key} from {old} to {new}.", state=fight.dump(changed))

    def carry_on(self) -> None:
        if not self.prompt().carry_on:
            raise InputError("The fight has not been broken up, so there is nothing to carry on from.")
        self.add(
            "The brawl goes on.", state=self.fight.dump(self.fight.overrule(self.state, "over", "false"))
        )

    def settled_state(self) -> Any:
        if self.last.pending:
            raise InputError(f"Something is under way: {self.prompt().text}. Answer that first, or undo it.")
        return self.state

    def take_back(self, *, whole: bool) -> None:
        """Drop the last step or, if `whole`, all since the last one that was typed, and that one."""
        typed = [i for i, entry in enumerate(self.entries) if i and (entry.typed or not whole)]
        if not typed:
            raise InputError("There is nothing to undo.")
        del self.entries[typed[-1] :]
