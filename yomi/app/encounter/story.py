"""The story of an encounter."""

from collections.abc import Iterable

from yomi.app.encounter.referee import Situation
from yomi.app.encounter.world import Member
from yomi.play.story import bullets, markdown, table


def story_of(now: Situation) -> str:
    """Without the game master's asides, so that it can go to the players."""
    told: list[str] = []
    for line in (line for entry in now.record.entries for line in entry.lines):
        if line.kind == "round":
            told += ["", f"## {line.text}", ""]
        elif line.kind == "story":
            told += bullets([line.text])
    first, last = (_table(world.members.values()) for world in (now.worlds[0], now.world))
    return markdown(now.record.title, first, told, last, over=now.world.over)


def _table(members: Iterable[Member]) -> list[str]:
    rows = ((m.name, "foes" if m.foe else "party", f"{m.hp} of {m.most}", m.fate or "") for m in members)
    return table(("Fighter", "Side", "Hit points", "Out"), rows)
