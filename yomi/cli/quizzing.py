"""Put a question to the player, and read the answer."""

from typing import Any

from trainer.drills.question import Question
from trainer.errors import PlayError, StaleError
from yomi.advice.habits import read_mix
from yomi.cli.choosing import HINT, QUIT, TYPE, keyed
from yomi.cli.keys import Keyboard, Pipe, hotkeys
from yomi.cli.practice_view import Screen, figures, labelled, menu
from yomi.errors import InputError
from yomi.play.orders import Answer
from yomi.play.session import Session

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
                answer = Answer(shares=tuple(read_mix(words, question.options, "Your mix")))
            else:
                answer = Answer(answer=keyed(words, question.options, _keys(question)))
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
