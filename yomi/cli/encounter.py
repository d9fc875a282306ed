"""`yomi table` and `yomi solve`, when what they are given is an encounter."""

import os
from pathlib import Path

from yomi.advice.character import Character
from yomi.app.encounter.encounter import Encounter, unfinished
from yomi.app.encounter.lines import read_line
from yomi.app.encounter.matchups import matchups, values_alone
from yomi.app.encounter.plan import Plan, load_plan
from yomi.app.encounter.story import markdown
from yomi.app.seats.sharing import Shared
from yomi.cli import player_view
from yomi.cli.encounter_view import Screen, show_matchups
from yomi.cli.options import Request, refuse_options
from yomi.cli.screen import print_json, progress_bar, say, warn
from yomi.cli.table_loop import converse
from yomi.core.progress import Progress
from yomi.errors import InputError
from yomi.scenario.inline import read_setting
from yomi.storage.home import write_file

_FOR_TWO = "is for a fight of two, and this is an encounter. Leave it out."


def solve(request: Request, character: Character, as_json: bool) -> None:
    refuse_options(("temperament", "against", "side", "export"), _FOR_TWO)
    plan = plan_of(request, character)
    with progress_bar() as progress:
        found = matchups(plan, progress, exact=request.exact)
    if not as_json:
        show_matchups(found)
        return
    with progress_bar() as progress:
        alone = values_alone(plan, progress, exact=request.exact)
    answer = found.to_json()
    for each in answer["matchups"]:
        each["value"] = alone[each["a"], each["b"]]
    print_json(answer)


def plan_of(request: Request, character: Character) -> Plan:
    refuse_options(("a", "b", "unarmed", "npc", "motive", "weight", "player", "risk"), _FOR_TWO)
    changes = {key: value for keys in request.flags.values() for key, value in keys.items()}
    changes = ({"terrain": request.terrain} if request.terrain else {}) | changes
    changes |= dict(map(read_setting, request.settings))
    return load_plan(request.source or "", changes, character.temperament)


def begin(
    request: Request,
    character: Character,
    dice: str | None,
    view: str | None,
    seed: int | None,
    progress: Progress,
    *,
    new: bool,
    as_json: bool,
) -> None:
    plan = plan_of(request, character)
    if found := None if new else unfinished(plan, seed):
        resume(found, dice, view, progress, as_json=as_json)
        return
    encounter = Encounter.start(
        plan, real_dice=dice == "real", exact=request.exact, seed=seed, progress=progress
    )
    _run(encounter, view, resumed=False, as_json=as_json)


def resume(name: str, dice: str | None, view: str | None, progress: Progress, *, as_json: bool) -> None:
    encounter = Encounter.open(name, progress)
    if dice and encounter.view.real_dice != (dice == "real"):
        encounter.take(read_line(f"dice {dice}", encounter.view))
    _run(encounter, view, resumed=True, as_json=as_json)


def _run(encounter: Encounter, view: str | None, *, resumed: bool, as_json: bool) -> None:
    """With `as_json`, carry out piped lines quietly, and print the encounter as it then stands."""
    if view == "player":
        player_view.run(Shared.encounter(encounter), as_json=as_json)
        return
    screen = None if as_json else Screen(encounter.view, resumed)
    converse(
        (lambda: screen.ask(encounter.view)) if screen else None,
        lambda line: _obey(encounter, line, screen),
        lambda: encounter.view.prompt.kind == "over",
        encounter.look_ahead,
    )
    if screen:
        screen.close(encounter.view)
    else:
        print_json(encounter.view.to_json())


def _obey(encounter: Encounter, line: str, screen: Screen | None) -> None:
    view, words = encounter.view, line.split(maxsplit=2)
    if [word.casefold() for word in words[:2]] == ["save", "story"]:
        path = Path(words[2] if words[2:] else encounter.id).expanduser()
        path = path if path.suffix else Path(f"{path}.md")
        text = markdown(encounter.now)
        if os.path.lexists(path) and not _is_story(path, text):
            raise InputError("already exists, and was left as it is. Choose another name.", str(path))
        write_file(path, text)
        (say if screen else warn)(f"Wrote {path}.")
    elif not (screen and screen.looks_up(line, view)) and (
        line or view.prompt.default or not view.prompt.choices
    ):
        view = encounter.take(read_line(line, view), view.ticket)
        if screen:
            screen.tell(view)


def _is_story(path: Path, text: str) -> bool:
    """Whether the file is just this story as it stood earlier, so that nothing in it would be lost."""
    try:
        earlier, _, table = path.read_text(encoding="utf-8").rpartition("\n## ")
    except (OSError, ValueError):
        return False
    only_table = all(row.startswith("|") for row in table.splitlines()[2:])
    return bool(earlier) and only_table and text.startswith(earlier.rstrip())
