"""Brawl now: its line-up as a scenario, and the screen on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.yomi.web.conftest import settle
from tests.yomi.web.test_browser import MARKUP, press, touch, visit
from yomi.play.encounter.party import read_party
from yomi.play.table.table import Table

ANA = {"name": "Ana", "hp": 44, "str": 16, "dex": 12, "con": 9, "weapon": {"name": "axe", "damage": "d8+3"}}
BESTIARY = """name,hp,str,dex,con,size,weapon
Troll,50,18,13,20,large,
Cave troll,40,20,10,20,large,
Élan,12,9,15,10,medium,knife d4
"""


@pytest.fixture
def saved(run, call):
    run("import", "--save", input=BESTIARY)
    call("prepare/party", name="The Regulars", party=[ANA, ANA | {"name": "Odo", "hp": 14}])


def started(call, **given):
    return Table.open(call("brawl", **{"hero": ANA} | given)["id"]).fight.scenario


def test_the_line_up_is_a_lively_brawl_on_open_ground(call, saved):
    scenario = started(call, foe="élan")
    assert (scenario.names, scenario.rules.style, scenario.terrain.rows) == (("Ana", "Élan"), "lively", ())
    assert [each.gives_up_at for each in scenario.fighters] == [22, 6]
    scenario = started(
        call, foe="élan", ground="cliff", unarmed=True, knockout=True, **{"a.hp": " 7", "b.hp": "15"}
    )
    assert [(f.hp, f.full_hp, f.weapon, f.gives_up_at) for f in scenario.fighters] == [
        (7, 44, None, 0),
        (15, 15, None, 0),
    ]
    assert scenario.terrain.has("drop") and not scenario.b.hidden
    assert started(call, foe="élan", hidden=True).b.hidden


@pytest.mark.parametrize(
    ("size", "better", "scores"),
    [
        ("medium", ("even", "even", "even"), (16, 12, 9)),
        ("medium", ("hero", "hero", "hero"), (11, 11, 8)),
        ("medium", ("foe", "foe", "foe"), (17, 13, 11)),
        ("huge", ("foe", "hero", "even"), (21, 11, 9)),
        ("huge", ("hero", "even", "foe"), (15, 12, 11)),
    ],
)
def test_a_foe_on_no_list_wins_the_ties_that_were_named(call, size, better, scores):
    ties = dict(zip(("stronger", "quicker", "tougher"), better, strict=True))
    foe = started(call, size=size, **ties, **{"b.name": "Mud thing", "b.hp": "9", "b.soak": "2"}).b
    assert (foe.name, foe.hp, foe.soak, foe.size, foe.stats) == ("Mud thing", 9, 2, size, scores)


@pytest.mark.parametrize(
    ("key", "typed"), [("a.hp", "lots"), ("b.hp", ""), ("b.hp", "0"), ("b.punch", "2x6")]
)
def test_a_mistake_names_its_own_field(call, key, typed):
    given = {"hero": ANA, "b.name": "Thing", "b.hp": "9", key: typed}
    assert call("brawl", 400, **given)["key"] == key


def test_samples_stand_in_for_a_party_and_a_broken_file_hides_no_foe(call, home):
    (home / "fighters").mkdir(parents=True)
    (home / "fighters" / "broken.toml").write_text("hp = ")
    choices = call("brawl")
    assert [(each["party"], len(each["members"])) for each in choices["heroes"]] == [("", 4)]
    assert {"ogre"} == {"ogre", "broken"} & {each["entry"] for each in choices["foes"]}


class Taps:
    """Counts every tap on the page."""

    def __init__(self, page):
        self.page = page
        page.evaluate("window.taps = 0; addEventListener('pointerdown', () => taps++, { capture: true })")

    def since(self):
        return self.page.evaluate("[taps, taps = 0][0]")


def arrive(page, running):
    page.evaluate("localStorage.clear()")
    page.goto(f"{running.link}static/icon.svg")
    page.goto(running.server.link())
    page.wait_for_selector(".chips")
    settle(page)


def name_foe(page, typed):
    touch(page, page.get_by_role("textbox", name="Foe", exact=True))
    page.keyboard.type(typed)


def test_three_taps_and_a_name_to_the_first_reveal_then_one_or_two_an_exchange(saved, page, running):
    arrive(page, running)
    taps = Taps(page)
    touch(page, page.get_by_role("radio", name="Ana"))
    name_foe(page, "troll")
    expect(page.get_by_role("button", name="Punch")).to_be_in_viewport()
    press(page, "Punch")
    expect(page.locator(".hand[data-side=a] .face")).to_contain_text("Punch")
    expect(page.locator(".hand[data-side=b]")).to_contain_text(re.compile("(Punch|Dodge|Grab).*Troll"))
    assert taps.since() == 3

    asking, exchanges = page.locator(".asking b"), 0
    for move in ("Dodge", "Grab", "Punch") * 10:
        chose = "Ana wins the exchange" in asking.inner_text()
        if chose:
            touch(page, page.locator(".choices button").first)
        assert taps.since() == bool(exchanges) + chose
        if asking.inner_text().endswith("Give up?"):
            break
        expect(asking).to_have_text("Ana's move")
        press(page, move)
        exchanges += 1
    assert exchanges
    press(page, "Give up")
    facts = Table.open("ana-against-troll-1").view.facts
    left = int(facts["a.hp"]), int(facts["b.hp"])
    expect(page.locator(".totals p")).to_have_text(
        [
            re.compile(f"Ana lost {44 - left[0] or 'nothing'}: now {left[0]}/44 hp"),
            re.compile(f"Troll lost {50 - left[1] or 'nothing'}: now {left[1]}/50 hp"),
        ]
    )
    assert [each.hp for each in read_party("The Regulars").members] == [44, 14]
    assert "seal" not in page.locator(".story").inner_text()


def test_a_quick_foe_damage_from_outside_and_a_fall(saved, page, running):
    arrive(page, running)
    touch(page, page.get_by_role("radio", name="Odo"))
    page.get_by_label("Odo's hit points").fill("11")
    name_foe(page, MARKUP[:40])
    expect(page.get_by_role("button", name="Grab")).to_be_disabled()
    page.locator("[name='b.hp']").fill("12")
    page.locator("#field-stronger-hero").check()
    page.get_by_role("radio", name="Cliff").check()
    expect(page.locator(".forecast")).to_contain_text("Odo wins")
    press(page, "No move yet")

    press(page, "Damage")
    page.get_by_label("Hit points", exact=True).fill("two")
    press(page, "To Odo")
    expect(page.locator("dialog .error")).to_contain_text("whole number")
    page.get_by_label("Hit points", exact=True).fill("2")
    press(page, "To Odo")
    expect(page.locator(".scene")).to_contain_text("9/14 hp")
    for each in ("More", "Choose", re.compile("^Dodge$"), "Grab", "over the edge", "Takes damage"):
        press(page, each)
    page.get_by_role("textbox", name="Damage").fill("5")
    press(page, "Out of this brawl")
    expect(page.locator(".totals p")).to_have_text(
        ["Odo lost 2: now 9/14 hp.", re.compile("lost 5: now 7/12 hp")]
    )
    assert page.locator("main img").count() == 0

    touch(page, page.get_by_role("link", name="Another fight"))
    expect(page.get_by_label("Odo's hit points")).to_have_value("14")
    expect(page.get_by_role("radio", name="Cliff")).to_be_checked()


def test_the_best_match_is_picked_whatever_its_accents_and_a_roster_becomes_the_party(run, page):
    run("import", "--save", input=BESTIARY)
    visit(page, "Brawl", ".chips")
    press(page, "Add a hero")
    press(page, "Paste stats")
    page.get_by_label("The text").fill("name,hp,str,dex,con\nWren,6,9,14,10\nBo,8,13,9,12")
    press(page, "Read it")
    press(page, "Add all 2")
    expect(page.get_by_label("Bo's hit points")).to_have_value("8")
    assert [each.name for each in read_party("The party").members] == ["Wren", "Bo"]
    for typed, name, hp in (("elan", "Élan", "12"), ("TROLL", "Troll", "50"), ("cave", "Cave troll", "40")):
        page.get_by_role("textbox", name="Foe", exact=True).fill(typed)
        expect(page.get_by_label(f"{name}'s hit points")).to_have_value(hp)
