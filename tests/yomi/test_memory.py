"""A solve can take gigabytes and the collector may not run for hours, so none may wait for it."""

import gc
import weakref

import pytest

from tests.yomi.web.conftest import game_master
from yomi.rulesets.brawl.fight import Brawl
from yomi.scenario.load import load_scenario
from yomi.web.app import create_app
from yomi.web.guard import Access

FIGHTS = ["mook", "cliff", "covering-fire"]


@pytest.fixture(autouse=True, scope="module")
def _compiled():
    """Compiling strands whatever is on the stack, once in an installation."""
    for name in (*FIGHTS, "giant"):
        scenario = load_scenario(name)
        scenario.ruleset.report(scenario.solve())


@pytest.fixture(autouse=True)
def _no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.set_debug(0)
    gc.garbage.clear()
    gc.enable()


def fights():
    return sum(type(each) is Brawl for each in gc.get_objects())


def stranded():
    """The types of the rule sets' and the solver's objects that only the collector could free."""
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    ours = ("yomi.rulesets.", "solver.")
    return {type(each).__name__ for each in gc.garbage if str(type(each).__module__).startswith(ours)}


@pytest.mark.parametrize("name", FIGHTS)
def test_a_dropped_fight_is_freed_at_once(name):
    scenario = load_scenario(name)
    fight = scenario.solve()
    assert fight.decision(fight.start).best.value == pytest.approx(scenario.ruleset.report(fight).value)
    dropped = weakref.ref(fight)
    del fight
    assert dropped() is None
    assert not stranded()


@pytest.mark.parametrize(
    "command", ["sweep cliff --vary a.hp=3,4,0 --jobs 1", "sweep mook --vary a.shot=3,4", "review giant"]
)
def test_a_command_that_solves_many_fights_strands_none(run, command):
    run(*command.split())
    assert not stranded()


@pytest.mark.parametrize("route", ["preview", "solve"])
def test_the_page_keeps_no_fight_that_it_has_answered_for(route):
    client = game_master(create_app(Access()))
    fight = load_scenario("covering-fire")
    held = fights()
    assert client.post(f"/page/{route}", json={"scenario": fight.data()}).status_code == 200
    assert fights() == held
