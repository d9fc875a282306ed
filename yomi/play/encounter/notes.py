"""The game master's notes on a fighter, such as "prone", some of which end after so many rounds."""

import re

from trainer.wording import counted, listed
from yomi.core.fields import MAX_NAME
from yomi.errors import InputError
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.record import Member, Note, World

_MOST = 12
_TIMED = re.compile(r"(.*?\S) (?:for )?(\d{1,4})(?: rounds?)?", re.IGNORECASE)


def words_of(world: World, member: Member) -> list[str]:
    """As they can be typed again: "blessed for 2 rounds"."""
    return [_words(world, note) for note in member.notes]


def written(world: World, member: Member) -> str:
    return ", ".join(words_of(world, member))


def read(world: World, member: Member, typed: str) -> tuple[Note, ...]:
    """A list with commas, which replaces their notes, or after a + is added to them."""
    standing = {_words(world, note): note for note in member.notes}
    found = {note.text: note for note in member.notes} if typed.startswith("+") else {}
    for words in (" ".join(each.split()) for each in typed.removeprefix("+").split(",")):
        if words.casefold() not in ("", "none"):
            note = standing.get(words) or _new(world, words.encode(errors="replace").decode())
            found[note.text] = note
    if len(found) > _MOST or any(len(text) > MAX_NAME for text in found):
        raise InputError(f"takes up to {_MOST} notes of up to {MAX_NAME} letters. Shorten it.", key="note")
    return tuple(found.values())


def change_words(world: World, before: Member, after: Member) -> list[str]:
    gone = [note.text for note in before.notes if all(note.text != each.text for each in after.notes)]
    new = [_words(world, note) for note in after.notes if note not in before.notes]
    said = [f"{after.name}: {listed(new)}."] if new else []
    return [*said, _ended(after, gone)] if gone else said


def expire(moment: Moment) -> None:
    """As a turn begins."""
    for member in moment.world.members.values():
        if over := [note for note in member.notes if _left(moment.world, note) == 0]:
            moment.world = moment.world.having(
                member.but(notes=tuple(n for n in member.notes if n not in over))
            )
            if not member.fate:
                moment.tell(_ended(member, [n.text for n in over]), kind="aside" if member.foe else "story")


def _ended(member: Member, texts: list[str]) -> str:
    return f"{member.name}: no longer {listed(texts, 'or')}."


def _new(world: World, words: str) -> Note:
    """Its rounds count from the present turn."""
    timed = _TIMED.fullmatch(words)
    if not timed or not int(timed[2]):
        return Note(text=words)
    return Note(text=timed[1], round=max(world.round, 1) + int(timed[2]), turn=world.turn)


def _left(world: World, note: Note) -> int | None:
    """How many rounds, counting a part of one as whole. None if it does not end."""
    if note.round is None:
        return None
    to_come = note.turn not in (None, world.turn, *world.acted)
    return max(note.round - max(world.round, 1) + to_come, 0)


def _words(world: World, note: Note) -> str:
    left = _left(world, note)
    return note.text if left is None else f"{note.text} for {counted(left, 'round')}"
