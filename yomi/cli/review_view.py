"""What follows a bout on a terminal: naming the habit, the review, the ladder and the replay."""

import sys
from collections.abc import Sequence
from typing import Any

from rich.console import RenderableType

from trainer.analysis.postmortem import Frame, frames
from trainer.bouts.bout import Bout
from trainer.history import History
from trainer.ladder.match import RivalMatch
from trainer.ladder.ratings import Rating
from trainer.ladder.rivals import RIVALS
from trainer.wording import mix_words
from yomi.app.ladder import HOW, named_habit, result_json, standing
from yomi.cli.keyboard import Keyboard, Pipe
from yomi.cli.prompts import QUIT, goes_on, one_of
from yomi.cli.screen import grid
from yomi.cli.training_view import Screen, labelled, ledger_view, review_view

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


def look_back(
    bout: Bout, history: History | None, source: Keyboard | Pipe, screen: Screen, last: bool
) -> tuple[dict[str, Any], bool]:
    """The bout as JSON, and whether another is wanted."""
    review, match = bout.review(), bout if isinstance(bout, RivalMatch) else None
    report = {**bout.to_json(), "review": review.to_json()}
    if match and match.over:
        report["ladder"] = result_json(match, _name_habit(match, source, screen))
    if bout.over and (secret := bout.secret):
        guess = _pick(secret.question, secret.suspects, source, screen)
        screen.say(secret.reply(guess))
        report["hidden"] = secret.to_json(guess)
    screen.say("", *review_view(review, match.marking if match else ""))
    if match and not match.over and history:
        screen.say("It will carry on from here when you come back.", style="dim")
    elif match and history:
        place = standing(history, bout.setup.player)
        screen.say("", ratings_view(place.ratings, place.passed))
    if isinstance(source, Pipe) or last or not bout.over:
        if review.scores.choices and not match and (bout.over or isinstance(source, Pipe)):
            screen.say("", *ledger_view(review))
        return report, bout.over and not last
    keys = {"a": "another", "l": "ledger", "v": "view the replay", QUIT: "quit"}
    screen.say()
    while (wanted := one_of(source, screen, keys)) not in (None, keys["a"]):
        if wanted == keys["l"]:
            screen.say(*ledger_view(review))
        else:
            show_replay(frames([turn.move for turn in bout.turns]), source, screen)
        screen.say()
    return report, wanted is not None


def _name_habit(match: RivalMatch, source: Keyboard | Pipe, screen: Screen) -> int | None:
    guess = _pick(f"What is {match.rival.name}'s habit?", match.suspects, source, screen)
    if guess is not None:
        screen.say(named_habit(match, guess))
    return guess


def _pick(question: str, suspects: Sequence[str], source: Keyboard | Pipe, screen: Screen) -> int | None:
    """From a pipe, the answer is the next line, if that is already there and is one of the numbers."""
    keys = {str(number): words for number, words in enumerate(suspects, 1)}
    if not keys:
        return None
    screen.say()
    screen.say(question, style="bold")
    screen.say(labelled((f"[{key}]", words) for key, words in keys.items()))
    key = None
    if isinstance(source, Keyboard):
        screen.say("Its number, or s to skip > ", style="dim", end="")
        while (key := source.key()) not in (*keys, "s", QUIT, None):
            pass
        screen.say()
    elif source.waiting and (key := source.line()) is not None and key not in keys:
        source.put_back(key)
    return list(keys).index(key) if key in keys else None
