"""How a match moves on: what it asks for, and what each answer adds. Nothing here is shown or saved."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from solver.arrays import Floats
from trainer.arena import Arena, prepare
from trainer.choice import Choice
from trainer.errors import OverError, PlayError
from trainer.game import IDLE, Decision, Side, Step, two_views
from trainer.match.chance import Chance
from trainer.match.ledger import Deed, Draw, Entry, Ledger, Play, UnfitError, attempt, story
from trainer.match.prompt import Prompt, open_prompt, unscored

Policy = Callable[[Any, Decision], Floats]
"""The mix to draw from at a state. It is asked once for each sealed move, before the other side chooses."""
Knowing = Callable[[Any, Side, Sequence[Choice]], Decision]
"""The decision at a state as a person could know it, after their choices so far."""
PERSON = None
"""A seat whose moves are submitted."""

_MOST_UNASKED = 5_000
_AGAIN = "The step that was under way cannot be picked up where it stopped, so it starts again."


class Match:
    """Call `run_on` to begin. Then make each change inside `take`, or play a seat's move with `play`.

    `watch` hears of each decision as it is carried out, before any policy is asked about the next.
    `ask` has a question to put where the game would end, which its owner answers with `begin`.
    `knowing` gives what people's choices are judged by, if they are shown less than the game allows them.
    """

    def __init__(
        self,
        arena: Arena,
        seats: tuple[Policy | None, Policy | None],
        chance: Chance,
        ledger: Ledger,
        watch: Callable[[Entry], None] = lambda entry: None,
        ask: Callable[[Any], Prompt | None] = lambda state: None,
        knowing: Knowing | None = None,
    ) -> None:
        self.arena, self.game, self.seats, self.chance = arena, arena.game, seats, chance
        self.ledger, self._watch, self._ask = ledger, watch, ask
        self._knowing = knowing
        self.people = tuple(side for side in Side if seats[side] is PERSON)
        self.side = (*self.people, Side.A)[0]
        """Whose view of each decision is kept: the first person's."""
        self._asked: tuple[Entry, Side | None, Prompt] | None = None

    @property
    def last(self) -> Entry:
        return self.ledger.entries[-1]

    @property
    def state(self) -> Any:
        return self.last.state

    @property
    def decision(self) -> Decision | None:
        """What is to be decided now. None at the end, and while something is under way."""
        return None if self.last.pending else self.game.decision(self.state)

    def choices(self, side: Side) -> list[Choice]:
        """The decisions so far at which `side` had a choice."""
        moves = (entry.move for entry in self.ledger.entries if entry.move)
        own = moves if side is self.side else (move.turned() for move in moves)
        return [move for move in own if len(move.actions) > 1]

    # Taking a step

    def take(self, change: Callable[[], str | None]) -> tuple[str, ...]:
        """Make a change and all that follows from it, and return what there is to tell.

        If it raises, nothing has changed. The old ledger is left whole.
        """
        before = self.ledger
        held, self.ledger = self.sealed(), before.copy()
        try:
            said = change()
            if self.ledger.since(before):
                self.run_on()
            resealed = self.prompt().seal and held and not held.by
        except BaseException:
            self.ledger = before
            raise
        prepare(self.game, self.state)
        added = self.ledger.since(before)
        news = (*filter(None, [said]), *story(added))
        if resealed and added and not any(e.sealed or (e.move and len(e.move.actions) > 1) for e in added):
            return (*news, f"{self.game.names[self.side.other]} seals a move for the new position.")
        return news

    def play(self, side: Side, action: str) -> tuple[str, ...]:
        """A seat's own move."""
        return self.take(lambda: self.submit(action, side))

    def run_on(self) -> None:
        """Do all that needs nobody: policies' choices, those of one option, and dice unless they are real."""
        for _ in range(_MOST_UNASKED):
            prompt = self.prompt()
            if prompt.roll and not self.ledger.real_dice:
                self._roll(prompt, None, typed=False)
            elif prompt.side is not None and (self.seats[prompt.side] or len(prompt.choices) == 1):
                self._submit(prompt, prompt.default or prompt.choices[0].action, typed=False)
            else:
                return
        raise PlayError(f"Nobody has been asked anything for {_MOST_UNASKED:,} steps, so this may never end.")

    # What is asked

    def prompt(self, side: Side | None = None) -> Prompt:
        """As the referee sees it. While two people have yet to move, `side` picks whose question it is."""
        if self._asked is None or self._asked[0] is not self.last or self._asked[1] is not side:
            prompt = self._new_prompt(side)
            self._asked = self.last, side, prompt
        return self._asked[2]

    def _new_prompt(self, side: Side | None) -> Prompt:
        if pending := self.last.pending:
            return pending.question(self.game, self.state) or self._roll_prompt(pending)
        if (decision := self.decision) is None:
            return self._ask(self.state) or Prompt("over", f"{self.game.describe(self.state)}.")
        if decision.secret:
            return self._secret_prompt(decision, side)
        own = decision.actions
        side = max(Side, key=lambda each: (len(own[each]), own[each] != IDLE, each is not self.side))
        return open_prompt(decision.seen_by(side), side, self._unsealed(decision, side))

    def sealed(self) -> Draw | None:
        """The move that waits face down. A policy's is drawn the first time that its moment is reached."""
        decision = self.decision
        if decision is None or not decision.secret:
            return None
        drawn, draws = self.last.sealed, self.ledger.draws
        if self.seats[self.side.other]:
            if (moment := self.chance.moment(self.state, self.last.played)) not in draws:
                draws[moment] = self._new_draw(decision)
            drawn = drawn or draws[moment]
        if drawn and not self._fits(drawn, decision):
            raise UnfitError("a saved move is impossible")
        return drawn

    def sealer(self, drawn: Draw) -> Side:
        return Side.of(drawn.by) if drawn.by else self.side.other

    def _fits(self, drawn: Draw, decision: Decision) -> bool:
        actions = decision.actions[self.sealer(drawn)]
        return drawn.action in actions and len(drawn.mix) == len(actions)

    def _secret_prompt(self, decision: Decision, side: Side | None) -> Prompt:
        drawn, names, seal, note = self.sealed(), self.game.names, None, ""
        side = self.sealer(drawn).other if drawn else self.side if side is None else side
        if drawn:
            seal = self.chance.seal(drawn.action, drawn.number).digest
            if not drawn.chosen and drawn.number in self.ledger.shown:
                note = f"{names[side.other]} keeps the move that was shown before the undo."
        whose = "The player" if decision.prompt and len(self.people) == 1 else names[side]
        text = ". ".join(filter(None, (decision.prompt, f"{whose}'s move")))
        choices, default = unscored(decision, side), self._unsealed(decision, side)
        return Prompt("move", text, side, choices, default, seal, note=note, seen=decision.seen)

    def _roll_prompt(self, pending: Deed) -> Prompt:
        """Another release may have worded a move, or rolled its dice, differently. It is then asked again."""
        with suppress(UnfitError):
            unseen = self.chance.roller(len(self.ledger.entries), by_hand=False)
            if wanted := attempt(self.game, self.state, pending, unseen).wanted:
                return Prompt("roll", f"{wanted.label} ({wanted.dice})", roll=wanted)
        self.ledger.entries[-1] = replace(
            self.last, pending=pending.afresh(), story=(*self.last.story, _AGAIN)
        )
        return self.prompt()

    def _mix(self, decision: Decision, side: Side) -> Floats | None:
        policy = self.seats[side]
        return policy(self.state, decision.seen_by(side)).clip(0, 1) if policy else None

    def _unsealed(self, decision: Decision, side: Side) -> str | None:
        """What the policy on `side` picks, where there is no person to hide it from."""
        mix = self._mix(decision, side)
        return None if mix is None else self.chance.open_move(decision.actions[side], mix, self.last.played)

    def _new_draw(self, decision: Decision) -> Draw:
        ledger, actions = self.ledger, decision.actions[self.side.other]
        mix = self._mix(decision, self.side.other)
        assert mix is not None
        ledger.drawn += 1
        action, number = self.chance.secret_move(actions, mix, ledger.drawn, self.last.played)
        return Draw(action=action, mix=tuple(mix.tolist()), number=number)

    def _chosen(self, decision: Decision, side: Side, action: str) -> Draw:
        self.ledger.drawn += 1
        mix = tuple(float(each == action) for each in decision.actions[side])
        drawn = Draw(action=action, mix=mix, number=self.ledger.drawn, chosen=True)
        return drawn if self.seats[side] else drawn.model_copy(update={"by": side.key})

    # Answers

    def submit(self, action: str, side: Side | None = None) -> None:
        """Answer the prompt with one of its actions. With a `side`, only if it is that seat's to answer."""
        prompt = self.prompt(side)
        if prompt.kind == "over":
            raise OverError(f"{prompt.text} There is nothing left to answer.")
        if side not in (None, prompt.side) or action not in (each.action for each in prompt.choices):
            raise PlayError(f"{action[:80]!r} cannot be played now.")
        self._submit(prompt, action, typed=True)

    def roll(self, result: int | None = None) -> None:
        """Give the result of the dice that are asked for, or have them rolled."""
        prompt = self.prompt()
        if prompt.roll is None or result not in (None, *prompt.roll.chances):
            raise PlayError("That cannot be rolled now.")
        self._roll(prompt, result, typed=True)

    def _roll(self, prompt: Prompt, result: int | None, typed: bool) -> None:
        pending = self.last.pending
        assert pending and prompt.roll
        if result is None:
            result = self.chance.roller(len(self.ledger.entries), by_hand=True)(prompt.roll)
        self._carry_on(pending.model_copy(update={"rolls": (*pending.rolls, result)}), typed=typed)

    def _submit(self, prompt: Prompt, action: str, typed: bool) -> None:
        side, pending, decision = prompt.side, self.last.pending, self.decision
        assert side is not None
        if decision and decision.secret:
            self._reveal(decision, side, action, typed)
            return
        label = next(each.label for each in prompt.choices if each.action == action)
        waiting = f"{self.game.names[side]}: {label}." if self.ledger.real_dice and not typed else ""
        deed = pending.answered(action) if pending else self._open_play(side, action)
        self._carry_on(deed, typed=typed, if_waiting=waiting)

    def _open_play(self, side: Side, action: str) -> Play:
        decision = self.decision
        assert decision is not None
        other = decision.actions[side.other][0]
        mix = None if side is self.side else self._mix(decision, side)
        opposing = None if mix is None else tuple(mix.tolist())
        return Play(actions=(other, action) if side else (action, other), opposing=opposing)

    def _reveal(self, decision: Decision, side: Side, action: str, typed: bool) -> None:
        names = self.game.names
        if (drawn := self.sealed()) is None:
            self._add(f"{names[side]}'s move is in.", sealed=self._chosen(decision, side, action))
            return
        if drawn.number not in self.ledger.shown[-1:]:
            self.ledger.shown += (drawn.number,)
        actions = (drawn.action, action) if side else (action, drawn.action)
        opened = self.chance.seal(drawn.action, drawn.number).text
        shown = f'{self._picks(decision, actions)} (The seal was "{opened}".)'
        self._carry_on(Play(actions=actions, opposing=None if drawn.by else drawn.mix), shown, typed=typed)

    def _picks(self, decision: Decision, actions: tuple[str, str]) -> str:
        names = self.game.names
        return " ".join(f"{names[each]}: {decision.label(actions[each])}." for each in Side if actions[each])

    def _carry_on(self, deed: Deed, *told: str, typed: bool = True, if_waiting: str = "") -> None:
        """Take `deed` as far as its rolls go, as one step."""
        unseen = self.chance.roller(len(self.ledger.entries), by_hand=False)
        tried = attempt(self.game, self.state, deed, unseen)
        decision, seen, picks = self.game.decision(self.state), told, ""
        if decision and isinstance(deed, Play):
            picks = self._picks(decision, deed.actions)
            seen = (picks,) if decision.secret and not self.last.pending else ()
            picks = "" if decision.secret else picks
        if (step := tried.step) is None:
            waiting = deed.model_copy(update={"rolls": tried.rolls})
            self._add(*filter(None, (*told, if_waiting)), pending=waiting, typed=typed, seen=seen)
            return
        move = self._choice(deed, step) if isinstance(deed, Play) else None
        seen, played = (*seen, *filter(None, [step.seen or picks])), self.last.played + 1
        self._add(*told, step.story, state=step.state, played=played, move=move, typed=typed, seen=seen)
        if move:
            self._watch(self.last)

    def _choice(self, play: Play, step: Step[Any]) -> Choice:
        game, state, side = self.game, self.state, self.side
        decision, picks = game.decision(state), play.indices(game, state)
        assert decision is not None
        asked = any(len(decision.actions[person]) > 1 for person in self.people)
        if self._knowing and asked:
            decision = two_views(*(self._known(decision, each) for each in Side))[side]
        seen = game.describe(state), self.arena.picture(state) if asked else ""
        opposing = None if play.opposing is None else decision.apparent(side.other, np.array(play.opposing))
        return Choice(
            decision.seen_by(side), side, picks[side], picks[side.other], step.winner, *seen, opposing
        )

    def _known(self, decision: Decision, side: Side) -> Decision:
        if self._knowing and side in self.people and len(decision.actions[side]) > 1:
            return self._knowing(self.state, side, self.choices(side))
        return decision.seen_by(side)

    def _add(self, *told: str, **changes: Any) -> None:
        """One more step. Unless `changes` say otherwise, the state stays as it is."""
        kept: dict[str, Any] = {"state": self.state, "played": self.last.played}
        self.ledger.entries.append(Entry(story=told, **kept | changes))

    # What the referee does besides answering

    def settled_state(self) -> Any:
        if self.last.pending:
            raise PlayError(f"Something is under way: {self.prompt().text}. Answer that first, or undo it.")
        return self.state

    def begin(self, deed: Deed, *told: str) -> None:
        """Something from outside the game's own decisions. Players hear `told` too."""
        if deed.question(self.game, self.settled_state()):
            self._add(*told, pending=deed, seen=told)
        else:
            self._carry_on(deed, *told)

    def amend(self, state: Any, *told: str) -> None:
        """Put the game in another state. A move that somebody chose stays sealed, if it is still on offer."""
        self.settled_state()
        held, decision = self.last.sealed, self.game.decision(state)
        stays = held and held.chosen and decision and decision.secret and self._fits(held, decision)
        self._add(*told, state=state, sealed=held if stays else None)

    def sealed_decision(self) -> Decision:
        """The decision at which a policy's move is sealed."""
        decision, side = self.decision, self.side.other
        if decision is None or not decision.secret or not self.seats[side]:
            name = self.game.names[side]
            raise PlayError(f"{name} has no sealed move now. Go back to the choice to change it.")
        return decision

    def force(self, action: str) -> None:
        """Seal a move of the referee's choosing for the policy."""
        chosen = self._chosen(self.sealed_decision(), self.side.other, action)
        self._add(f"You choose {self.game.names[self.side.other]}'s move, and seal it.", sealed=chosen)

    def redraw(self) -> None:
        drawn = self._new_draw(self.sealed_decision())
        self._add(f"{self.game.names[self.side.other]}'s move is drawn and sealed afresh.", sealed=drawn)

    def use_real_dice(self, real: bool) -> str:
        self.ledger.real_dice = real
        if not real:
            self.run_on()
        return "Dice will be asked for." if real else "Dice will be rolled for you."

    def undo(self) -> str:
        """Take back the last thing that was entered, and all that followed from it."""
        return self._take_back("Undone", lambda entry: entry.typed)

    def back(self) -> str:
        """Take back one step, even a die or a policy's choice, and ask for it instead."""
        return self._take_back("One step back", lambda entry: True)

    def _take_back(self, word: str, counts: Callable[[Entry], bool]) -> str:
        entries = self.ledger.entries
        step = next((step for step in range(len(entries) - 1, 0, -1) if counts(entries[step])), None)
        if step is None:
            raise PlayError("There is nothing to undo.")
        told = story(entries[step:])
        del entries[step:]
        return f"{word}: {told[-1]}" if told else f"{word}."
