"""Print a live fight: what has just happened, how things stand, and the next thing to do."""

from collections.abc import Sequence
from datetime import datetime
from typing import Generic, TypeVar

from trainer.game import Roll
from trainer.wording import listed
from yomi.cli.screen import grid, say, scene_view, text, warn
from yomi.core.interventions import YES_OR_NO
from yomi.core.scene import Scene, cropped
from yomi.play.answers import how_to_roll
from yomi.play.encounter.view import EncounterView
from yomi.play.story import OPENED_SEAL
from yomi.play.table.record import FightListing
from yomi.play.table.view import TableView

RECAP = 4
"""Lines of the story that are repeated on coming back to it."""
NO_STORY = ("Nothing has happened yet.",)
_CHOICES_SHOWN = 5
_LOOK_UPS = (
    ("look, log, more", "show the fight, its story so far, or every choice"),
    ("quit, q", "leave; every step is already saved"),
)

V = TypeVar("V", TableView, EncounterView)


class Scroll(Generic[V]):
    """What a table and an encounter print alike. It scrolls, so the last few exchanges stay in sight."""

    def __init__(self, help_lines: Sequence[tuple[str, str]] = ()) -> None:
        self._help_lines = help_lines
        self._all_choices = False
        self._warned = ""
        self._revision: int | None = None

    def tell(self, view: V) -> None:
        self._all_choices, self._revision = False, view.revision
        _story(view.news)
        if view.news and (shown := view.exchange) and not shown.settled and shown.winner is not None:
            # The story names the winner only with the damage, which waits for the dice.
            say(f"{view.names[shown.winner]} wins the exchange with a {shown.labels[shown.winner]}.")

    def ask(self, view: V) -> None:
        """After any steps that were not told, such as another window's, the latest of the story."""
        if view.revision != self._revision:
            self._revision = view.revision
            _story(view.log[-RECAP:])
        if view.warning and view.warning != self._warned:
            warn(view.warning)
        self._warned = view.warning
        self._draw_changes(view)
        if view.prompt.note:
            say(f"{view.prompt.note} `redraw` changes it.", style="dim")
        self._question(view)

    def looks_up(self, line: str, view: V) -> bool:
        """Answer a line that only asks to see something. False if it is not one."""
        match line.casefold():
            case "?" | "help":
                say(grid((*self._help_lines, *_LOOK_UPS)))
            case "log":
                _story(view.log or NO_STORY)
            case "look":
                self._draw_all(view)
            case "more":
                self._all_choices = True
            case _:
                return False
        return True

    def close(self, view: V) -> None:
        over = view.prompt.kind == "over"
        say(
            f"Saved as {view.id}." if over else f"Saved. Go on with: yomi table --resume {view.id}",
            style="dim",
        )

    def open(self, view: V, resumed: bool) -> None:
        raise NotImplementedError

    def _draw_changes(self, view: V) -> None:
        raise NotImplementedError

    def _draw_all(self, view: V) -> None:
        raise NotImplementedError

    def _question(self, view: V) -> None:
        raise NotImplementedError

    def _ask_of_match(self, view: V, names: tuple[str, str], stake: str) -> None:
        """For a roll, a secret move or an open choice, whose chances are to win `stake`."""
        prompt = view.prompt
        if prompt.roll:
            say(_roll_question(prompt.roll), style="bold")
        elif prompt.kind == "move":
            if prompt.seal and prompt.side is not None:
                say(f"{names[prompt.side.other]} has sealed {prompt.seal}.", style="dim")
            say(f"{prompt.text}: {listed((each.label for each in prompt.choices), 'or')}?", style="bold")
        elif all(each.score is None for each in prompt.choices):
            self._head(view, None)
            say(grid((f"{number:3}", each.label) for number, each in enumerate(prompt.choices, 1)))
        else:
            actions, scale = [each.action for each in prompt.choices], view.scale
            shown = self._head(view, str(actions.index(prompt.default) + 1) if prompt.default else None)
            scores = [scale.show(each.score or 0, fine=True) for each in prompt.choices[:shown]]
            scores[0] = f"{scores[0]} to win {stake}" if scale.chance else f"{scores[0]} expected score"
            say(grid((f"{i + 1:3}", prompt.choices[i].label, score) for i, score in enumerate(scores)))
            if view.improviser is not None:
                say("     Or something else: else WORDS, DAMAGE", style="dim")

    def _head(self, view: V, default: str | None) -> int:
        """Print the line above a list of choices, and return how many of them to list."""
        count = len(view.prompt.choices)
        shown = count if self._all_choices or count <= _CHOICES_SHOWN + 1 else _CHOICES_SHOWN
        how = f"Enter for {default}" if default else "type a number or a name"
        if shown < count:
            how += f"; `more` lists {count - shown} others"
        say(f"{view.prompt.text} ({how})", style="bold")
        return shown


class TableScreen(Scroll[TableView]):
    """The scene is drawn only when it has changed."""

    _scene: Scene | None = None

    def open(self, view: TableView, resumed: bool) -> None:
        settings = view.settings
        record = f"moves are recorded for {settings.player}" if settings.player else "moves are not recorded"
        say(f"{view.title} (table {view.id}{', resumed' * resumed})", style="bold")
        say(f"{view.role}; {record}. ? for help.", style="dim")
        if not resumed:
            self.tell(view)

    def looks_up(self, line: str, view: TableView) -> bool:
        if line.casefold() != "set":
            return super().looks_up(line, view)
        say(grid((key, value, view.labels[key]) for key, value in view.facts.items()))
        if view.scores:
            say(f"Also a fighter's {listed(key[2:] for key in view.scores if key[0] == 'a')}.")
        return True

    def _draw_changes(self, view: TableView) -> None:
        if view.scene != self._scene and view.prompt.kind != "roll":
            self._scene = view.scene
            say("", scene_view(cropped(view.scene, "`look` shows the whole map.")))

    def _draw_all(self, view: TableView) -> None:
        say(scene_view(view.scene))

    def _question(self, view: TableView) -> None:
        if view.prompt.kind != "over":
            self._ask_of_match(view, view.names, "the fight")
        elif view.carry_on:
            say("Type `on` to carry on anyway, or Enter to end it here.", style="bold")
        else:
            say("The fight is over. Enter leaves; `undo` takes it back.", style="bold")


def _story(lines: Sequence[str]) -> None:
    for line in lines:
        told = text(line, "bold" if line.startswith("Round ") else "")
        told.highlight_regex(OPENED_SEAL, "dim")
        say(told)


def _roll_question(roll: Roll) -> str:
    if words := YES_OR_NO.get(roll.dice):
        return f"{roll.label}: {words[1]} or {words[0]}? Enter rolls it."
    how = f"{how_to_roll(roll)}. " if min(roll.chances) < 0 else ""
    return f"{roll.label} ({roll.dice})? {how}Enter rolls it."


def show_list(tables: Sequence[FightListing]) -> None:
    if not tables:
        say("There are no saved tables. Start one with a scenario, like `yomi table cliff`.")
        return
    rows = [
        (each.id, _when(each.updated), each.problem or f"{'Over' if each.over else 'Open'}: {each.position}")
        for each in tables
    ]
    say(grid(rows, ("table", "last step", "where it stands")))


def _when(stamp: str) -> str:
    try:
        return f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):
        return "-"
