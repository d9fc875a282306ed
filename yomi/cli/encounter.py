"""An encounter as a command line gives it, and `yomi solve` of one."""

from yomi.advice.character import Character
from yomi.app.encounter.matchups import matchups, values_alone
from yomi.app.encounter.plan import Plan, load_plan
from yomi.cli.encounter_view import show_matchups
from yomi.cli.options import Request, refuse_options
from yomi.cli.screen import print_json, progress_bar
from yomi.scenario.inline import read_setting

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
