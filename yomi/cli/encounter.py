"""An encounter in a terminal: how a command line gives it, its match-ups, and how it stands in play."""

from collections.abc import Mapping, Sequence

from rich.console import RenderableType
from rich.text import Text

from trainer.wording import listed
from yomi.advice.character import Character
from yomi.cli.options import Request, refuse_options
from yomi.cli.screen import SIDE_STYLES, bar, bullets, console, grid, print_json, progress_bar, say, text
from yomi.cli.table_view import Scroll
from yomi.core.melee import Square
from yomi.core.text import printable
from yomi.errors import InputError
from yomi.play.encounter.matchups import Matchups, matchups, values_alone
from yomi.play.encounter.plan import EncounterPlan, load_plan
from yomi.play.encounter.record import in_pairs
from yomi.play.encounter.view import EncounterView, Figure
from yomi.scenario.inline import read_setting


def show_matchups(found: Matchups, *, brawls: bool) -> None:
    say(found.title, style="bold")
    say(*found.lines or (["Nobody should start a brawl."] if brawls else []), "")
    rows: dict[str, list[RenderableType]] = {}
    for each in found.matchups:
        if each.b in found.kinds:
            cell = text(", ".join((each.shown, *each.flags)), "red" if "deadly" in each.flags else "")
            rows.setdefault(each.a, [text(each.a, SIDE_STYLES[0])]).append(cell)
    say(grid(rows.values(), (found.noun.capitalize(), *found.kinds.values())))
    if found.notes:
        say("", bullets(found.notes))


class EncounterScreen(Scroll[EncounterView]):
    """Everybody is listed once a round, and in between only those who have changed."""

    def __init__(self, help_lines: Sequence[tuple[str, str]]) -> None:
        super().__init__(help_lines)
        self._round = -1
        self._drawn: dict[str, object] = {}
        self._places: object = None
        self._listed: object = None

    def open(self, view: EncounterView, resumed: bool) -> None:
        say(f"{view.title} (table {view.id}{', resumed' * resumed}). ? for help.", style="bold")

    def _draw_changes(self, view: EncounterView) -> None:
        if (view.prompt.side is None and not view.prompt.roll) or view.prompt.kind == "move":
            self._draw(view, everybody=max(view.round, 1) != self._round)

    def _draw_all(self, view: EncounterView) -> None:
        self._draw(view, everybody=True)

    def _draw(self, view: EncounterView, *, everybody: bool) -> None:
        looks = {
            each.name: (each.hp, each.fate, each.brawling, each.notes, each.conditions, each.square)
            for each in view.fighters
        }
        shown = [
            each for each in view.fighters if everybody or self._drawn.get(each.name) != looks[each.name]
        ]
        self._round, self._drawn = max(view.round, 1), dict(looks)
        if not shown:
            return
        rows = view.ground.rows
        roster = grid((_row(each)[not rows :] for each in shown), gap=1)
        places = rows, {each.name: each.square for each in view.fighters}
        if not rows or (places == self._places and not everybody):
            say("", roster)
            return
        self._places = places
        marks = {each.square: (each.mark, _style(each)) for each in view.fighters if each.square}
        say("", beside_crowd(rows, marks, roster))
        if everybody and view.round < 2 and view.ground.legend:
            say("; ".join(view.ground.legend), style="dim")

    def _question(self, view: EncounterView) -> None:
        if view.offers:
            self._list_offers(view)
        elif view.prompt.kind == "over":
            keep = "`save story` writes it down" if view.party else "`save party NAME` keeps the wounds"
            say(f"It is over. Enter leaves; {keep}.", style="bold")
        elif view.prompt.kind != "wait":
            for note in view.notes if view.prompt.kind != "choice" else ():
                say(note, style="dim")
            if view.advice and (view.round, view.advice) != self._listed:
                self._listed = view.round, view.advice
                say(view.advice, style=SIDE_STYLES[1])
            begun = any(each.against for each in view.fighters if each.name in view.asked)
            stake = "the brawl" if begun else "a brawl after that"
            several = any(len(each.brawling) > 1 for each in view.fighters if each.name in view.asked)
            self._ask_of_match(view, view.asked, f"{stake} (an estimate)" if several else stake)
        else:
            example = f"{view.fighters[0].name} 15"
            say(
                f"Initiative? Type any that are rolled, like `{example}`; Enter rolls the rest.", style="bold"
            )

    def _list_offers(self, view: EncounterView) -> None:
        prompt, shown = view.prompt, view.offers[: self._head(view, view.prompt.default)]
        listed_before, self._listed = self._listed, (view.round, prompt.text, view.advice, shown)
        if listed_before == self._listed:
            return
        if view.advice:
            say(view.advice, style=SIDE_STYLES[1])
        say(grid((f"{i:3}", each.label, text(each.note, "dim")) for i, each in enumerate(shown, 1)))
        if prompt.ranked and view.round == 1:
            say("     For an ordinary attack that hits: attack NAME DAMAGE", style="dim")


def beside_crowd(
    rows: Sequence[str], marks: Mapping[Square, tuple[str, str]], facts: RenderableType
) -> RenderableType:
    """A map with two characters a square, for `marks` with their styles, and `facts` beside or under it."""
    drawn, width = Text(no_wrap=True, overflow="ellipsis"), max(map(len, rows))
    drawn.append("   " + "".join(f"{c % 10} " for c in range(1, width + 1)), "dim")
    for r, row in enumerate(rows):
        drawn.append(f"\n{r + 1:2} ", "dim")
        for c, ground in enumerate(row):
            if (r, c) in marks:
                drawn.append(marks[r, c][0], f"bold {marks[r, c][1]}")
            else:
                drawn.append(printable(ground).ljust(2, ground if ground in "#~" else " "), "dim")
    if 2 * width > console().width // 3:
        return grid([(drawn,), (facts,)])
    layout = grid([(drawn, facts)])
    layout.columns[0].no_wrap = True
    return layout


def _style(figure: Figure) -> str:
    return "dim" if figure.fate else SIDE_STYLES[figure.side == "b"]


def _row(figure: Figure) -> tuple[RenderableType, ...]:
    """It begins with their mark on the map."""
    style, against = _style(figure), ([f"v {listed(figure.brawling)}"] if figure.against else [])
    notes = [figure.fate] if figure.fate else (*figure.conditions, *against, *figure.notes)
    about = ", ".join((figure.summary, *notes))
    return text(figure.mark, style), text(figure.name, style), bar(figure.hp / figure.most, 6, style), about


_FOR_TWO = "is for a fight of two, and this is an encounter. Leave it out."


def solve(request: Request, character: Character, as_json: bool) -> None:
    refuse_options(("temperament", "against", "risk", "side", "export"), _FOR_TWO)
    plan = plan_of(request, character)
    with progress_bar() as progress:
        found = matchups(plan, progress, exact=request.exact)
    if not as_json:
        show_matchups(found, brawls=in_pairs(plan.system))
        return
    with progress_bar() as progress:
        alone = values_alone(plan, progress, exact=request.exact)
    answer = found.to_json()
    for each in answer["matchups"]:
        each["value"] = alone[each["a"], each["b"]]
    print_json(answer)


def plan_of(request: Request, character: Character) -> EncounterPlan:
    refuse_options(("a", "b", "npc", "motive", "weight", "player"), _FOR_TWO)
    flags = {flag: {"unarmed": True} if flag == "--unarmed" else keys for flag, keys in request.flags.items()}
    if hidden := flags.get("--hidden"):
        if "a.hidden" in hidden:
            raise InputError("hides the foes in an encounter, and they are b.", "--hidden")
        flags["--hidden"] = {"hidden": True}
    changes = {key: value for keys in flags.values() for key, value in keys.items()}
    changes = ({"terrain": request.terrain} if request.terrain else {}) | changes
    changes |= dict(map(read_setting, request.settings))
    return load_plan(request.source or "", changes, character.temperament)
