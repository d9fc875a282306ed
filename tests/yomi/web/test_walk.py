"""Every control on every screen, found in the page and pressed.

The usual walk presses each on a phone, and then on a laptop those that only a laptop shows. With
YOMI_WALKS=N, N differently seeded walks at each width press them all. Those after the first are thorough,
and far slower.
"""

import json
import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

import pytest
from flask import request

from tests.yomi.web.conftest import SCREENS, new_device
from tests.yomi.web.test_accessibility import screens_missed
from tests.yomi.web.walking import WALKER, Saved, StuckError, Walk, files_in
from yomi import load_scenario, parse_scenario

BRAWL = """title = "Walked"
a = { name = "Ana", hp = 6, str = 14, dex = 12, con = 12, weapon = "club d4" }
b = { name = "Brute", hp = 6, str = 12, dex = 14, con = 12, may_resist = "rage" }
rules = { style = "lively" }
terrain = { map = ["kAB~"], legend.k = { kind = "prop", name = "keg", damage = "d4" } }
"""
ENCOUNTER = """system = "encounter"
title = "Walked"
party = [
    { name = "Ana", hp = 6, str = 14, dex = 12, con = 12 },
    { name = "Odo", hp = 4, str = 9, dex = 12, con = 12 },
]
foes = [{ name = "Brute", hp = 6, str = 12, dex = 14, con = 12 }]
terrain.map = ["AAB."]
"""
TAKEN = "Zoë n"
"""What the walk types as a name, so that it is asked about replacing."""
SLOW = (
    "check",
    "preview",
    "solve",
    "odds",
    "forecast",
    "card",
    "library",
    "prepare/matchups",
    "brawl/forecast",
)
LOBBIES = ("setup", "solve", "table")
SETTING_UP = ("setup", "encounter", "solve")
TRAINING = ("welcome", "train", "train/bouts", "train/drills", "train/progress", "train/ladder")
PLAYERS = ("Ana", "Ben")
WALKS = list(product(SCREENS, range(int(os.environ.get("YOMI_WALKS", "0")))))
pytestmark = pytest.mark.slow


@dataclass(frozen=True)
class Screen:
    place: str
    """Its address after the #."""
    under: str = ""
    """The path of its page, if that is not the game master's."""
    held: dict = field(default_factory=dict)
    """What the browser holds beside the drafts, as a released page left it."""
    file: str = BRAWL
    """To choose when a file is asked for."""
    onward: int = 0
    """How many moves to play on."""


@pytest.fixture
def drafts():
    """What Set up holds, by rule set."""
    return {
        "brawl": parse_scenario(BRAWL).data() | {"system": "brawl"},
        "fisticuffs": load_scenario("mook").data(),
        "custom": load_scenario("wake-up").changed({"a.hp": 10, "b.hp": 10}).data(),
    }


@pytest.fixture
def screens(call, run, home, drafts):
    """By name, with something saved for each to show."""
    brawl, encounter = drafts["brawl"], tomllib.loads(ENCOUNTER)
    run("import", "--save", input="Grub: AC 7, HD 1 (3hp), Att 1 x club (1d4)")
    call("save", scenario=brawl, name=TAKEN, was={})
    call("prepare/party", name=TAKEN, party=encounter["party"])
    (home / "encounters").mkdir()
    (home / "encounters" / "a-small-one.toml").write_text(ENCOUNTER)

    def order(path, command, **fields):
        return call(f"{path}/{command}", revision=call(path)["stage"]["revision"], **fields)

    def table(system, changes=None, **given):
        fight = drafts[system] | (changes or {})
        return call("tables", scenario=fight, npc="b", temperament="master", **given)["id"]

    def begun(path, **given):
        return call(path, **{"player": "Ana", "side": "a"} | given)["id"]

    def seat(path):
        return call(f"seats/{path}", shows="numbers")["seats"][0]["link"].replace("http://localhost/", "")

    played, climbed = begun("bouts", game="rps", opponent="rookie"), begun("matches")
    for move in ("rock", "paper"):
        order(f"bouts/{played}", "answer", answer=move)
    order(f"bouts/{played}", "stop")
    while not order(f"bouts/{climbed}", "answer", answer="punch")["over"]:
        pass
    brawling, met = table("brawl"), call("encounters", encounter=encounter)["id"]
    seated = f"encounters/{call('encounters', encounter=encounter)['id']}"
    order(seated, "answer", answer="")
    while not call(seated)["stage"]["asking"]["text"].startswith("Ana"):
        order(seated, "next")
    match = call("versus", game="fight", scenario=brawl, **{"player-a": "Ana", "player-b": "Ben"})["id"]
    bouts = [begun("bouts", game="fight", scenario=brawl, opponent="rookie", player=each) for each in PLAYERS]
    drills = [begun("drills", game="rps", kind=kind) for kind in ("mix", "habit")]
    big_dice = {side: brawl[side] | dict.fromkeys(("punch", "trick", "wrench"), "d20") for side in "ab"}
    stalemate = {"draft.brawl": load_scenario("stalemate").data() | {"system": "brawl"}}
    return {
        **{f"{at} {system}": Screen(at, held={"system": system}) for at in LOBBIES for system in drafts},
        "encounter": Screen("encounter", file=ENCOUNTER),
        "brawl now": Screen("brawl", held={"brawl": {"hero": "Ana"}}),
        "solve stalemate": Screen("solve", held=stalemate),
        "live brawl": Screen(f"table/{brawling}", onward=12),
        "live brawl with dice": Screen(f"table/{table('brawl', big_dice, real=True)}", onward=4),
        "live duel": Screen(f"table/{table('fisticuffs', real=True)}", onward=4),
        "live custom": Screen(f"table/{table('custom')}"),
        "live encounter": Screen(f"table/{met}", onward=12),
        "match": Screen(f"table/versus/{match}", onward=12),
        "seat": Screen("", onward=12, under=seat(f"tables/{brawling}")),
        "seat in an encounter": Screen("", under=seat(seated)),
        **{at: Screen(at) for at in TRAINING},
        "replay": Screen(f"train/replay/{played}"),
        "bout": Screen(f"train/bout/{bouts[0]}"),
        "another's bout": Screen(f"train/bout/{bouts[1]}"),
        "a bout that is gone": Screen("train/bout/0"),
        "the end of a rung": Screen(f"train/bout/{climbed}"),
        "a newcomer's progress": Screen("train/progress", held={"training": {"player": "Cy"}}),
        "lesson": Screen(f"train/lesson/{begun('lessons', number=1)}", onward=16),
        "drill of mixes": Screen(f"train/drill/{drills[0]}"),
        "drill": Screen(f"train/drill/{drills[1]}", onward=14),
    }


@pytest.fixture(autouse=True)
def _short_matches(monkeypatch):
    monkeypatch.setattr("yomi.app.ladder.FIGHTS", ("honour",))
    monkeypatch.setattr("trainer.ladder.match.EXCHANGES", 8)


def answer_once(app, home):
    """Simulating and listing would take most of the time, and the same question has the same answer."""

    def remembering(view):
        answers = {}

        def answer():
            asked = (
                request.get_data(),
                *(each.read_bytes() + bytes(each) for each in sorted(home.glob("*/*.toml"))),
            )
            if asked not in answers:
                answers[asked] = view()
            return answers[asked]

        return answer

    for rule in app.url_map.iter_rules():
        if rule.rule.removeprefix("/page/") in SLOW:
            app.view_functions[rule.endpoint] = remembering(app.view_functions[rule.endpoint])


@pytest.mark.parametrize(("widths", "seed"), WALKS or [("phone desktop", 0)])
@pytest.mark.parametrize("half", ["set up", "play"])
def test_every_control_works_and_what_is_shown_is_saved(
    half, widths, seed, running, screens, drafts, home, monkeypatch
):
    assert screens_missed([screen.place for screen in screens.values()]) == []
    usual = {f"draft.{system}": fight for system, fight in drafts.items()}
    usual |= {"encounter": tomllib.loads(ENCOUNTER), "training": {"player": PLAYERS[0]}}
    first, *others = widths.split()
    with new_device(first) as device:
        device.add_init_script(path=WALKER)
        tab = device.new_page()
        tab.goto(running.server.link())
        walk = Walk(tab, running.server, home, f"{first} {seed}", monkeypatch, thorough=seed > 0)
        answer_once(walk.app, home)
        files, admitted = files_in(home), tab.evaluate("({ ...localStorage })")
        for width, (name, screen) in product([first, *others], screens.items()):
            if (screen.place in SETTING_UP) != (half == "set up"):
                continue
            tab.set_viewport_size(SCREENS[width]["viewport"])
            storage = {f"yomi.1.{key}": json.dumps(each) for key, each in (usual | screen.held).items()}
            start = Saved(screen.place, [admitted | storage, {}], files)
            with suppress(StuckError):
                link, onward = running.link + screen.under, screen.onward if width == first else 0
                walk.cover(f"{name} on a {width}", link, start, file=screen.file, onward=onward)
                if screen.place == "setup" and width == first:
                    walk.save_and_reopen()
    assert not walk.faults, "\n\n".join(f"{where}:\n{fault}" for fault, where in walk.faults.items())
