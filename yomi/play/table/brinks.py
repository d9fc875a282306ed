"""Giving up and falling, as people are asked about them."""

from collections.abc import Mapping, Sequence

from trainer.match.prompt import Option, Prompt
from yomi.core.interventions import Brink
from yomi.errors import InputError
from yomi.play.answers import chosen, read_dice
from yomi.play.orders import Decide, Verdict
from yomi.play.table.deeds import Decided

NOT_ASKED = "Nobody is waiting for that answer now."
TAKES_DAMAGE: Verdict = "takes damage"
"""The one answer that needs a number with it."""

ANSWERS: Mapping[str, tuple[Verdict, ...]] = {
    "giving up": ("fight on", "give up"),
    "falling": ("caught hold", TAKES_DAMAGE, "out of the fight"),
}
"""The fight goes on after the first of each."""
_YES_OR_NO: Mapping[str, Verdict] = {"y": "give up", "yes": "give up", "n": "fight on", "no": "fight on"}


def question(brink: Brink, name: str, health: str) -> Prompt:
    """It has no default, since nothing is decided for people. A seat is not asked for a fall's damage."""
    choices = tuple(Option(answer, answer) for answer in ANSWERS[brink.kind])
    if brink.kind == "falling":
        text, seen = (
            f"{name} goes over the edge. What comes of it?",
            "You go over the edge. What comes of it?",
        )
    else:
        text, seen = f"{name} is down to {health}. Give up?", f"You are down to {health}. Give up?"
    return Prompt("choice", text, None, choices, seen=seen, withheld=frozenset([TAKES_DAMAGE]))


def asks(prompt: Prompt) -> bool:
    """Whether it is a `question`."""
    return bool(prompt.choices) and any(prompt.choices[0].action == each[0] for each in ANSWERS.values())


def read_answer(brink: Brink, answer: str, moves: Sequence[str]) -> Decide | None:
    """None for one of `moves`. They come first, so that nobody gives up by typing g for a grab."""
    word, answers = answer.strip().casefold(), ANSWERS[brink.kind]
    if word and any(move.startswith(word) for move in moves):
        return None
    if brink.kind == "giving up" and word in _YES_OR_NO:
        return Decide(answer=_YES_OR_NO[word])
    return Decide.model_validate({"answer": chosen(answer, [Option(each, each) for each in answers])})


def going_on(brink: Brink) -> Decide:
    return Decide(answer=ANSWERS[brink.kind][0])


def deed(brink: Brink, given: Decide) -> Decided:
    if given.answer not in ANSWERS[brink.kind]:
        raise InputError(NOT_ASKED)
    if given.answer != TAKES_DAMAGE:
        return Decided(goes_on=given.answer == going_on(brink).answer)
    if not given.damage.strip():
        raise InputError("needs dice or a number, like: fall 2d6", key="damage")
    return Decided(goes_on=False, damage=str(read_dice(given.damage, "damage")))
