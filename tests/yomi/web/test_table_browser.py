"""What a game master does to a single table, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.yomi.web.test_browser import lobby, press, settle, start, touch
from tests.yomi.web.test_encounter_browser import improvise, more
from yomi.play.table.table import Table

pytestmark = pytest.mark.slow

CHANGE = re.compile("^Change$")


def open_table(page, name):
    page.evaluate(f"location.hash = 'table/{name}'")
    page.wait_for_selector(".dock")
    settle(page)


def test_a_correction_is_one_step_or_none(page, run):
    run("table", "hostage", input="")
    before = Table.open("hostage-1").view
    open_table(page, "hostage-1")
    more(page, "Change the numbers")
    shots = {"a.shot": "2", "b.shot": "3", "a.partner.shot": "4"}
    for key, value in (shots | {"b.wounds": "many"}).items():
        page.locator(f"[name='{key}']").fill(value)
    press(page, CHANGE)
    assert Table.open("hostage-1").view.revision == before.revision
    page.locator("[name='b.wounds']").fill(before.facts["b.wounds"])
    press(page, CHANGE)
    after = Table.open("hostage-1").view
    assert after.revision == before.revision + 1 and after.log[len(before.log)].count(" from ") == 3


def test_a_tap_is_not_played_in_another_fight_of_the_same_name(page, run):
    run("table", "cliff", input="")
    open_table(page, "cliff-1")
    run("table", "--delete", "cliff-1")
    run("table", "cliff", input="")
    press(page, "Punch")
    expect(page.locator(".toast")).to_contain_text("was deleted")
    assert Table.open("cliff-1").view.steps == 0


def test_a_chosen_move_stays_the_terminal_resumes_and_the_fallen_are_gone(page, run):
    start(page, "Play", "Start the fight")
    more(page, "Choose Bandit's move", re.compile("^Dodge$"))
    press(page, "Sealed")
    seal = page.locator("dialog code").inner_text()
    press(page, "Close")
    more(page, "Change the numbers")
    page.get_by_label("Mara's hit points").fill("5")
    press(page, CHANGE)
    said = run("table", "cliff", input="").stdout
    assert "resumed" in said and f"sealed {seal}" in said
    press(page, "Grab")
    press(page, "over the edge")
    press(page, "Out of the fight")
    expect(page.locator("#enlarge .token")).to_have_text(["A"])
    expect(page.locator("#enlarge [role=img]")).to_have_attribute("aria-label", "Map: A at row 3, column 3.")


def test_improvising_at_a_single_table(page, run):
    lobby(page, "Play")
    page.get_by_label("Temperament").select_option("brute")
    said = " ".join(run("solve", "cliff", "--temperament", "brute").stdout.split())
    expect(page.locator("#forecast")).to_contain_text("Bandit in character (brute)")
    assert page.locator("#forecast").inner_text() in said
    press(page, "Start the fight")
    more(page, "Change Mara")
    page.get_by_label("Weapon, like").fill("chair d6")
    press(page, re.compile("^Change$"))
    more(page, "Choose Bandit's move", re.compile("^Punch$"))
    press(page, "Dodge")
    improvise(page, "leaps clear", 2)
    touch(page, page.get_by_text("Somebody moves"))
    touch(page, page.get_by_role("radio", name="Row 1, column 1,"))
    press(page, "Do it")
    page.reload()
    expect(page.locator(".scene")).to_contain_text(re.compile("chair d6.*6/8 hp"))
    expect(page.get_by_role("img", name="B at row 1, column 1")).to_be_visible()
