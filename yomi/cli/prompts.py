"""Turn key presses or piped lines into a bout's moves and a drill's answers."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from trainer.arena import named
from trainer.bouts.bout import SURENESS, Coaching
from trainer.choice import Call
from trainer.drills.question import Question
from trainer.errors import PlayError, StaleError
from yomi.advice.habits import read_mix
from yomi.cli.keyboard import ENTER, Keyboard, Pipe, hotkeys
from yomi.cli.screen import mix_bars
from yomi.cli.training_view import Screen, figures, labelled, menu
from yomi.errors import InputError
from yomi.play.orders import Respond
from yomi.play.session import Session

QUIT, HINT, MORE, TYPE, CALL = "q", "?", "+", "/", "!"
_SHORT_LIST = 6


def keys_for(prompt: Coaching) -> dict[str, str]:
    """A secret move goes by its initial. Open choices are numbered, so that no move's key picks one."""
    return hotkeys([option.action for option in prompt.options], QUIT, numbered=not prompt.decision.secret)


def keyed(words: str, options: Sequence[str], keys: Mapping[str, str]) -> str:
    """The option whose key or number `words` is, unless they spell one out; and otherwise `words`."""
    if words.casefold() in (option.casefold() for option in options):
        return words
    numbered = {str(number): option for number, option in enumerate(keys.values(), 1)}
    return {**numbered, **keys}.get(words.lower(), words)


def _typed(words: str, prompt: Coaching) -> str:
    """The action that a line names: in full, by its key, or by its start."""
    decision, side = prompt.decision, prompt.side
    return named(
        keyed(words, decision.actions[side] + decision.labelled(side), keys_for(prompt)), decision, side
    )


def goes_on(source: Keyboard | Pipe, screen: Screen, what: str) -> bool:
    """Let a person read the screen before `what` pushes it away. False if they would rather stop."""
    if isinstance(source, Pipe):
        return True
    screen.say(f"Enter for {what}, {QUIT} to stop > ", style="dim", end="")
    while (key := source.key()) not in (ENTER, QUIT, QUIT.upper(), None):
        pass
    screen.say()
    return key == ENTER


def one_of(keyboard: Keyboard, screen: Screen, keys: Mapping[str, str]) -> str | None:
    """The words of the key pressed; None to quit. Enter does nothing, so one too many is harmless."""
    screen.say(f"{', '.join(f'[{key}] {words}' for key, words in keys.items())} > ", style="dim", end="")
    while (key := keyboard.key()) is not None and key.lower() not in keys:
        pass
    screen.say()
    return None if key is None or key.lower() == QUIT else keys[key.lower()]


def _piped_call(words: str, prompt: Coaching) -> Call:
    """From "punch", "punch sure" or "punch 80%"."""
    move, _, last = words.rpartition(" ")
    if move and re.fullmatch(r"\d{1,3}%?", last):
        if not 0 < (sure := int(last.rstrip("%")) / 100) <= 1:
            raise PlayError("Say how sure you are from 1% to 100%.")
    elif move and last.casefold() in SURENESS:
        sure = SURENESS[last.casefold()]
    else:
        move, sure = words, SURENESS["likely"]
    return Call(named(move, prompt.decision, prompt.side.other), sure)


class Chooser:
    """Asks for one move after another."""

    def __init__(self, source: Keyboard | Pipe, screen: Screen) -> None:
        self._source, self._screen = source, screen
        self._moves: set[str] = set()
        """The names and initials of the secret moves met so far."""
        self.call: Call | None = None
        """What the player said that the opponent would throw, before their latest choice."""
        self._sure = SURENESS["likely"]

    def choose(self, prompt: Coaching) -> str | None:
        """The player's action, or None if they stop."""
        self.call = None
        if prompt.decision.secret:
            self._moves |= {word.casefold() for pair in keys_for(prompt).items() for word in pair}
        if isinstance(self._source, Keyboard):
            return self._from_keys(self._source, prompt)
        action = self._from_pipe(self._source, prompt)
        if action is not None and not prompt.decision.secret:
            self._screen.say(f"> {prompt.decision.label(action)}", style="dim")
        return action

    def _from_keys(self, keyboard: Keyboard, prompt: Coaching) -> str | None:
        keys = keys_for(prompt)
        shown = self._offer(prompt, keys, _SHORT_LIST if prompt.decision.follow_up else len(keys))
        while (key := keyboard.key()) is not None and (key := key.lower()) != QUIT:
            if key == ENTER and prompt.decision.follow_up:
                key = next(iter(keys))
            if key in shown:
                self._screen.say(prompt.decision.label(keys[key]))
                return keys[key]
            if key == TYPE:
                self._screen.say("name: ", end="")
                try:
                    return _typed(keyboard.line(stderr=self._screen.stderr) or "", prompt)
                except PlayError as error:
                    self._screen.say(str(error))
            elif key == HINT:
                self._screen.say("hint")
                self._hint(prompt)
            elif key == CALL and prompt.decision.secret:
                self._take_call(keyboard, prompt)
            elif key == MORE and len(shown) < len(keys):
                self._screen.say("more")
            else:
                continue
            shown = self._offer(prompt, keys, len(keys) if key == MORE else len(shown), costs=key == HINT)
        self._screen.say("quit")
        return None

    def _take_call(self, keyboard: Keyboard, prompt: Coaching) -> None:
        """How sure they are stays as it was, so that most calls are two keys."""
        decision, side = prompt.decision, prompt.side.other
        levels = dict(zip("123", SURENESS.values(), strict=True))
        keys = hotkeys(decision.actions[side], QUIT + "".join(levels))
        self._screen.say("call", menu({key: decision.label(action) for key, action in keys.items()}))
        how = ", ".join(f"[{key}] {sure:.0%}" for key, sure in levels.items())
        self._screen.say(f"They will throw ({self._sure:.0%} sure; first {how}) > ", style="dim", end="")
        while (key := (keyboard.key() or "").lower()) in levels:
            self._sure = levels[key]
        self.call = Call(keys[key], self._sure) if key in keys else None
        self._screen.say(f"{decision.label(keys[key])}, {self._sure:.0%} sure" if self.call else "no call")

    def _offer(self, prompt: Coaching, keys: Mapping[str, str], most: int, costs: bool = False) -> set[str]:
        """List the first `most` options, and return their keys."""
        shown = {key: prompt.decision.label(action) for key, action in list(keys.items())[:most]}
        notes = {
            option.label: f" ({prompt.unit.show(-option.cost, '+') if costs else option.note})"
            for option in prompt.options
            if option.cost and (costs or prompt.decision.follow_up)
        }
        self._screen.say(menu(shown, notes))
        helps = ["Enter for the best"] if prompt.decision.follow_up else []
        if len(shown) < len(keys):
            helps.append(f"{MORE} for {len(keys) - len(shown)} more")
        if len(keys) < len(prompt.options):
            helps.append(f"{TYPE} to type any action's name")
        calling = [f"{CALL} call it"] if prompt.decision.secret else []
        usual = [*calling, f"{HINT} hint", f"{QUIT} quit"]
        self._screen.say(f"{', '.join(helps or usual)} > ", style="dim", end="")
        return set(shown)

    def _from_pipe(self, pipe: Pipe, prompt: Coaching) -> str | None:
        spelled = {name.casefold() for option in prompt.options for name in (option.action, option.label)}
        while (line := pipe.line()) is not None:
            word = line.casefold()
            if prompt.decision.follow_up and (self._is_move(line) or word.startswith("call ")):
                pipe.put_back(line)  # A script cannot know which exchanges it will win.
                return prompt.best
            if word not in spelled:
                if word in (QUIT, "quit"):
                    return None
                if word in (HINT, "hint"):
                    self._hint(prompt)
                    continue
                if (word == "best" and prompt.best) or (not word and prompt.decision.follow_up):
                    return prompt.best
                if not word:
                    continue
            try:
                if word not in spelled and word.startswith("call ") and prompt.decision.secret:
                    self.call = _piped_call(line[len("call ") :].strip(), prompt)
                    continue
                return _typed(line, prompt)
            except PlayError as error:
                if not (moves := self._several(line)):
                    raise pipe.error(error) from None
                pipe.put_back(*moves)
        return None

    def _is_move(self, line: str) -> bool:
        return (line.casefold() in self._moves and not line.isdigit()) or bool(self._several(line))

    def _several(self, line: str) -> list[str]:
        """The moves on a line such as "rock, paper" or "rpsr"; none if it holds anything else."""
        for words in (re.findall(r"[^\s,;]+", line), list(line.replace(" ", ""))):
            if words and words != [line] and all(word.casefold() in self._moves for word in words):
                return words
        return []

    def _hint(self, prompt: Coaching) -> None:
        self._screen.say(prompt.hint)
        if prompt.decision.secret:
            mix = prompt.decision.plan(prompt.side).mix
            self._screen.say(mix_bars(prompt.decision.labelled(prompt.side), mix))
            self._screen.say(
                "The last column is a d20 table. Roll on it and nobody can read you.", style="dim"
            )


_SHORT_NAME = 12


def ask(
    question: Question,
    session: Session[Any, Any],
    source: Keyboard | Pipe,
    screen: Screen,
) -> bool:
    """Ask until the answer can be read. False if the player stops."""
    _offer(question, screen)
    while (words := _read(question, source, screen)) is not None:
        if words.casefold() in (QUIT, "quit") and words not in question.options:
            break
        try:
            if words == HINT and question.stakes:
                screen.say(labelled(question.stakes), figures(question.table) if question.table else "")
                continue
            if question.wants_mix:
                answer = Respond(shares=tuple(read_mix(words, question.options, "Your mix")))
            else:
                answer = Respond(answer=keyed(words, question.options, _keys(question)))
            session.take(session.order(answer))
            return True
        except StaleError:
            raise
        except (PlayError, InputError) as error:
            if isinstance(source, Pipe):
                raise source.error(error) from None
            screen.say(str(error))
    return False


def show_mark(correct: bool, screen: Screen, *told: str) -> None:
    screen.say("Right." if correct else "Not quite.", style="green" if correct else "red")
    screen.say(*filter(None, told), "")


def _keys(question: Question) -> dict[str, str]:
    return hotkeys(question.options, QUIT, numbered=max(map(len, question.options)) > _SHORT_NAME)


def _offer(question: Question, screen: Screen) -> None:
    screen.say(question.text)
    if question.wants_mix:
        screen.say(f"Type a percentage for each, in this order: {', '.join(question.options)}.", style="dim")
    else:
        screen.say(menu(_keys(question)))
        if len(_keys(question)) < len(question.options):
            screen.say(f"Press {TYPE} to type any action's name.", style="dim")
    if question.stakes:
        screen.say(f"{HINT} shows the rules and the numbers.", style="dim")


def _read(question: Question, source: Keyboard | Pipe, screen: Screen) -> str | None:
    if isinstance(source, Pipe):
        while (line := source.line()) == "":
            pass
        if line:
            screen.say(f"> {line}")
        return line
    screen.say("> ", end="")
    keys = _keys(question)
    while not question.wants_mix and (key := source.key()) != TYPE:
        if key == HINT and question.stakes:
            screen.say(key)
            return key
        if key is None or key.lower() in (*keys, QUIT):
            words = keys.get((key or QUIT).lower())
            screen.say(words or "quit")
            return words
    return source.line(stderr=screen.stderr)
