"""Print a live fight as `--view player` has it: from the player's view, and from nothing else."""

from dataclasses import asdict, replace

from rich.console import RenderableType

from trainer.wording import listed
from yomi.cli.encounter import beside_crowd
from yomi.cli.screen import SIDE_STYLES, bar, beside_map, grid, lettered, print_json, say, text
from yomi.cli.table_loop import converse
from yomi.cli.table_view import NO_STORY, RECAP
from yomi.play.seats.player_view import PlayerView
from yomi.play.seats.shared_screen import Shared

_HELP = "Type a move, `look`, `log` or `quit`. The game master's lines work too, such as `undo`."


def run(shared: Shared, *, as_json: bool) -> None:
    shown: PlayerView | None = None

    def ask() -> None:
        nonlocal shown
        before, shown = shown, shared.look()
        _show(shown, before)

    def enter(line: str) -> None:
        if (answer := _looked_up(line, shown or shared.look())) is None:
            shared.enter(line)
        elif answer and not as_json:
            say(*answer)

    converse(None if as_json else ask, enter, lambda: (shown or shared.look()).question.kind == "over")
    if as_json:
        print_json(asdict(shared.look()))


def _looked_up(line: str, seen: PlayerView) -> tuple[RenderableType, ...] | None:
    match line.casefold():
        case "?" | "help":
            return (_HELP,)
        case "log":
            return seen.story or NO_STORY
        case "look":
            return (_scene(seen),)
    return None if line or not seen.question.buttons else ()


def _show(seen: PlayerView, before: PlayerView | None) -> None:
    story, asked = seen.story, seen.question
    if before is None:
        say(seen.title, style="bold")
        say("The player's view. ? for help.", style="dim")
        news = story[-RECAP:]
    elif story[: len(before.story)] == before.story:
        news = story[len(before.story) :]
    else:
        news = ("That was taken back.", *story[-1:])
    if news:
        say(*news)
    if before is None or _drawn(seen) != _drawn(before):
        say("", _scene(seen))
    whose = f"{seen.name}. " if sum(each.you for each in seen.figures) > 1 and seen.name else ""
    labels = [each.label for each in asked.buttons]
    if asked.listed:
        say(f"{whose}{asked.text} (type a number or a name):", style="bold")
        say(grid((f"{number:3}", label) for number, label in enumerate(labels, 1)))
    elif labels:
        say(
            (f"{seen.theirs}. " if seen.theirs else "") + f"{whose}{asked.text}: {listed(labels, 'or')}?",
            style="bold",
        )
    else:
        say(f"{asked.text} Enter {'leaves' if asked.kind == 'over' else 'goes on'}.", style="bold")


def _drawn(seen: PlayerView) -> object:
    """All that `_scene` shows. Whose turn it is, is not."""
    return [replace(each, acting=False, near=False) for each in seen.figures], seen.map, seen.notes


def _scene(seen: PlayerView) -> RenderableType:
    rows = []
    for each in seen.figures:
        style = SIDE_STYLES[each.side == "b"]
        health = "" if each.health is None else bar(each.health, 10, style)
        about = ", ".join(filter(None, (each.summary, *each.notes)))
        rows.append((text(lettered(each.mark, each.name), style), health, about))
    footnotes = filter(None, ("; ".join(seen.map.legend if seen.map else ()), *seen.notes))
    facts = grid([(grid(rows, gap=1),), *((text(line, "dim"),) for line in footnotes)])
    ground = seen.map.rows if seen.map else ()
    marks = {each.square: (each.mark, SIDE_STYLES[each.side == "b"]) for each in seen.figures if each.square}
    return beside_crowd(ground, marks, facts) if marks else beside_map(ground, facts)
