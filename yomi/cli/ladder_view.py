"""How the ladder, the ratings and a replay look on a terminal."""

import sys
from collections.abc import Sequence

from rich.console import RenderableType

from trainer.analysis.replay import Frame
from trainer.history import History
from trainer.ladder.match import RivalMatch
from trainer.ladder.ratings import Rating
from trainer.ladder.rivals import RIVALS
from trainer.wording import mix_words
from yomi.app.ladder import HOW, standing
from yomi.cli.choosing import goes_on
from yomi.cli.keys import Keyboard, Pipe
from yomi.cli.practice_view import Screen, labelled
from yomi.cli.screen import grid

_STEPS = 5
_GRADES = {"read": "green", "missed": "red", "mistake": "red", "": ""}


def introduce(match: RivalMatch, history: History | None, screen: Screen) -> None:
    rival = match.rival
    rungs = [rung for rung in standing(history, match.setup.player).rungs if rung.state != "locked"]
    if any(rung.record for rung in rungs):
        screen.say(f"The ladder: {match.setup.player}", style="bold")
        screen.say(
            grid((str(each.rival.rung), each.rival.name, each.state, each.record) for each in rungs), ""
        )
    screen.say(f"Rung {rival.rung} of {len(RIVALS)}: {rival.name}", style="bold")
    screen.say(rival.about, f"“{rival.hello}”")
    screen.say(HOW if history else f"{HOW} This one is a friendly, and is not saved.", style="dim")
    screen.say("", match.series.billing(match.series.start))


def ratings_view(ratings: Sequence[Rating], rungs: int) -> RenderableType:
    ladder = [("Ladder", f"{rungs} of {len(RIVALS)} rungs passed")] if ratings[0].points else []
    return labelled([*((f"{each.name} rating", f"{each.now}{_course(each)}") for each in ratings), *ladder])


def show_replay(frames: Sequence[Frame], source: Keyboard | Pipe, screen: Screen) -> None:
    for frame in frames:
        screen.say()
        screen.say(frame.position, style="dim")
        screen.say(f"{frame.when}. {frame.tip}", style="bold")
        if frame.likely:
            _, labels, shares = zip(*frame.likely, strict=True)
            screen.say(f"Their mix: {mix_words(labels, shares)}.")
        screen.say(f"{frame.played} {frame.verdict}", style=_GRADES[frame.grade])
        if frame is not frames[-1] and sys.stdout.isatty() and not goes_on(source, screen, "the next"):
            return


def _course(rating: Rating) -> str:
    """A few of its earlier values, evenly spaced."""
    earlier = rating.points[:-1]
    shown = earlier[:: -(-len(earlier) // _STEPS) or 1]
    return f" (earlier: {', '.join(str(point.rating) for point in shown)})" if shown else ""
