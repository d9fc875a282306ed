"""The bouts and drills that one player can open again."""

from dataclasses import dataclass

from yomi.app.bouts import KeptBout
from yomi.app.drills import KeptDrill
from yomi.play.arenas import open_history, opponent_name
from yomi.scenario.load import parse_scenario


@dataclass(frozen=True)
class RecentBout:
    kind: str
    id: str
    title: str
    about: str
    over: bool
    when: str
    """Of its last step, in ISO 8601."""


def recent_bouts(player: str) -> list[RecentBout]:
    """The player's bouts and drills: the unfinished first, and then the latest."""
    filed = {bout.info.id: bout for bout in open_history().bouts(player)}
    found = []
    for name, file, when in KeptBout.files_of(player):
        bout = filed.get(name)
        over = file.stopped or (bout is not None and bout.result is not None)
        if bout or not over:
            title = bout.info.title if bout else _title(file.scenario)
            about = f"Against {opponent_name(file.record.opponent)}"
            found.append(RecentBout("bout", name, title, about, over, when.isoformat()))
    return sorted(found, key=lambda each: each.over)


def unfinished_drills(player: str) -> list[RecentBout]:
    found = []
    for name, file, when in KeptDrill.files_of(player):
        done, count = len(file.record.answers), file.record.count
        if done < count and not file.day:
            title = file.record.title or _title(file.scenario)
            found.append(
                RecentBout("drill", name, title, f"{done} of {count} answered", False, when.isoformat())
            )
    return found


def _title(scenario: str | None) -> str:
    return parse_scenario(scenario).heading if scenario else "Rock-paper-scissors"
