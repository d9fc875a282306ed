"""The story of an encounter as Markdown, in which whatever users typed stays plain text."""

import re
from collections.abc import Iterable

from yomi.app.encounter.referee import Situation
from yomi.app.encounter.world import Member
from yomi.app.table.view import OPENED_SEAL
from yomi.core.text import printable

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#$@!]|^[-+=]|:(?=//|\w+:)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)])")


def markdown(now: Situation) -> str:
    """Without the game master's asides, so that it can go to the players."""
    lines = [f"# {plain(now.record.title)}", "", *_table(now.worlds[0].members.values()), ""]
    for line in (line for entry in now.record.entries for line in entry.lines):
        if line.kind == "round":
            lines += [*[""] * bool(lines[-1]), f"## {line.text}", ""]
        elif line.kind == "story":
            lines.append(f"- {plain(OPENED_SEAL.sub('', line.text))}")
    ending = "At the end" if now.world.over else "So far"
    return "\n".join(
        (*lines, *[""] * bool(lines[-1]), f"## {ending}", "", *_table(now.world.members.values()), "")
    )


def plain(text: str) -> str:
    escaped = _SPECIAL.sub(lambda found: f"\\{found[0]}", printable(" ".join(text.split())))
    return _NUMBERED.sub(r"\1\\\2", escaped)


def _table(members: Iterable[Member]) -> list[str]:
    rows = (
        (plain(each.name), "foes" if each.foe else "party", f"{each.hp} of {each.most}", each.fate or "")
        for each in members
    )
    return [
        f"| {' | '.join(row)} |" for row in (("Fighter", "Side", "Hit points", "Out"), ("---",) * 4, *rows)
    ]
