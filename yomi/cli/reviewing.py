"""What follows a bout on a terminal: naming the habit, the review, and the ledger or replay if asked for."""

from typing import Any

from trainer.analysis.replay import frames
from trainer.bouts.bout import Bout
from trainer.history import History
from trainer.ladder.match import RivalMatch
from yomi.app.ladder import named_habit, result_json, standing
from yomi.cli.choosing import QUIT, one_of
from yomi.cli.keys import Keyboard, Pipe
from yomi.cli.ladder_view import ratings_view, show_replay
from yomi.cli.practice_view import Screen, labelled, ledger_view, review_view


def look_back(
    bout: Bout, history: History | None, source: Keyboard | Pipe, screen: Screen, last: bool
) -> tuple[dict[str, Any], bool]:
    """The bout as JSON, and whether another is wanted."""
    review, match = bout.review(), bout if isinstance(bout, RivalMatch) else None
    report = {**bout.to_json(), "review": review.to_json()}
    if match and match.over:
        report["ladder"] = result_json(match, _name_habit(match, source, screen))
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
    """From a pipe, the answer is the next line, if that is already there and is one of the numbers."""
    keys = {str(number): words for number, words in enumerate(match.suspects, 1)}
    if not keys:
        return None
    screen.say()
    screen.say(f"What is {match.rival.name}'s habit?", style="bold")
    screen.say(labelled((f"[{key}]", words) for key, words in keys.items()))
    key = None
    if isinstance(source, Keyboard):
        screen.say("Its number, or s to skip > ", style="dim", end="")
        while (key := source.key()) not in (*keys, "s", QUIT, None):
            pass
        screen.say()
    elif source.waiting and (key := source.line()) is not None and key not in keys:
        source.put_back(key)
    if key not in keys:
        return None
    screen.say(named_habit(match, guess := list(keys).index(key)))
    return guess
