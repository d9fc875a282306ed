"""Encounters in Chromium, by taps on a phone."""

import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.yomi.web.test_browser import MARKUP, pick_fighter, press, settle, touch, visit
from yomi import load_scenario
from yomi.play.encounter.party import parties, read_party

pytestmark = pytest.mark.slow

TOUGH = """Tough
Armor Class 11
Hit Points 22 (4d8 + 4)
STR 15 (+2) DEX 11 (+0) CON 12 (+1)
Mace. Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) bludgeoning damage.
"""
CELLAR = """system = "encounter"
title = "The cellar"
party = [
  { name = "Brakka", hp = 35, str = 17, dex = 14, con = 16, ac = 15, attack = 5 },
  { name = "Odo", hp = 24, str = 16, dex = 10, con = 14, ac = 18, attack = 5, weapon = "hammer d8+3" },
  { name = "Pip", hp = 16, str = 9, dex = 16, con = 10, ac = 14, attack = 7, shot = "d8+3" },
]
foes = ["2 toughs"]
terrain.map = ["..k....", "A.AB...", "A....B."]
terrain.legend.k = { kind = "prop", name = "keg", damage = "2d6" }
"""


def figure(page, name):
    return page.locator(".roster button").filter(has=page.get_by_text(name, exact=True))


def on(page, name, *buttons):
    touch(page, figure(page, name))
    for each in buttons:
        press(page, each)


def hurt(page, name, amount):
    on(page, name)
    page.get_by_label("Hit points, like").fill(str(amount))
    press(page, "Hurt")


def more(page, *buttons):
    for each in (re.compile("^More$"), *buttons):
        press(page, each)


def improvise(page, words, damage):
    press(page, "Something else")
    page.get_by_label("Instead").fill(words)
    page.get_by_label("Damage, if any").fill(str(damage))


def shoot(page, result, damage):
    for each in ("Attack Tough 1 in the brawl", result, re.compile(f"^{damage}$")):
        press(page, each)


def prepare(page):
    visit(page, "Encounter", "#open-encounter")
    page.wait_for_selector("#open-encounter")
    settle(page)


def test_a_whole_evening(page, run, tmp_path):
    prepare(page)
    touch(page, page.locator("#paste-foe"))
    page.get_by_label("The text").fill(TOUGH)
    page.get_by_label("Keep the fighter").check()
    press(page, "Read it")
    press(page, "Use Tough as a foe")
    press(page, "One more Tough")
    expect(page.locator(".listed")).to_contain_text("2 × Tough")
    (tmp_path / "cellar.toml").write_text(CELLAR)
    page.locator("main [type=file]").set_input_files(tmp_path / "cellar.toml")
    expect(page.locator("main")).to_contain_text("That leaves Pip free to attack as usual")
    page.get_by_label("We roll our own dice").check()
    press(page, "Start the encounter")

    press(page, "Type initiative")
    for name, score in {"Brakka": 20, "Pip": 17, "Tough 1": 15, "Odo": 9, "Tough 2": 4}.items():
        page.get_by_role("textbox", name=name).fill(str(score))
    for each in ("Begin", "Challenge Tough 1", "Accept"):
        press(page, each)
    shoot(page, re.compile("^Hit$"), 4)
    more(page, "Choose the foe's move", re.compile("^Punch$"))
    press(page, "Dodge")
    improvise(page, "kicks a crate at him", 3)
    page.get_by_label("The loser drops").check()
    press(page, "Do it")
    on(page, "Brakka", "Weapon, rage")
    page.get_by_label("Weapon, like").fill("chair d6+3")
    page.get_by_label("Takes half damage").check()
    press(page, re.compile("^Change$"))
    press(page, "Next turn")

    page.reload()
    expect(page.locator(".advice")).to_contain_text("Tough 2 should")
    expect(page.locator(".dock [data-main]")).to_have_text("Ordinary attack…")
    on(page, "Odo", "Tough 2 challenges Odo")
    press(page, "Accept")
    more(page, "Somebody joins")
    pick_fighter(page, "foe", "Guard")
    expect(page.locator("dialog")).to_have_count(0)
    on(page, "Guard", "Leave the fight")
    hurt(page, "Odo", 55)
    press(page, "Undo")
    hurt(page, "Odo", 5)
    shoot(page, re.compile("^Miss$"), 6)
    more(page, "Choose the foe's move", re.compile("^Grab$"))
    press(page, "Punch")
    improvise(page, "breaks the chair on him", 9)
    press(page, "Do it")
    expect(page.locator(".asking")).to_contain_text("Tough 1 is down to 6/22 hp. Give up?")
    press(page, re.compile("^Give up$"))
    on(page, "Pip")
    page.get_by_label("Notes").fill("prone")
    press(page, re.compile("^Note$"))
    expect(figure(page, "Pip")).to_contain_text("prone")
    more(page, "Damage to several")
    page.get_by_label("Damage, like").fill("44")
    page.get_by_role("group", name="Tough 2").get_by_label("Half").check()
    press(page, "Hurt them")
    more(page, "Save the party")
    page.get_by_label("The party's name").fill("Regulars")
    press(page, "Save it")
    with page.expect_download() as waiting:
        press(page, "Save the story")
    story = Path(waiting.value.path()).read_text()
    assert "| Tough 1 | foes | 6/22 hp | gave up |" in story and "- The party wins." in story
    assert "The party wins" in run("table", "--resume", input="").stdout
    assert read_party("Regulars").about == "Brakka 32/35 hp, Odo 19/24 hp, Pip 16/16 hp"

    touch(page, page.get_by_role("link", name="Another encounter"))
    page.get_by_label("Use a saved party").select_option(index=1)
    press(page, re.compile("^Rest$"))
    expect(page.locator("main")).to_contain_text("Brakka 35/35 hp, Odo 24/24 hp")
    for each in ("Delete", "Delete it"):
        press(page, each)
    expect(page.locator(".listed b")).to_contain_text(["Brakka", "Odo", "Pip"])
    assert parties() == {}


@pytest.mark.slow
def test_two_heroes_climb_one_giant_to_the_end(page):
    prepare(page)
    file = b"""system = "encounter"
    party = ["Ann hp 9 str 10 dex 9 con 9 init 9 wrench 2", "Bo hp 9 str 10 dex 9 con 9 init 8 wrench 2"]
    foes = ["Ettin hp 12 str 18 dex 8 con 18 size huge init 1"]"""
    page.locator("main [type=file]").set_input_files({"name": "a.toml", "mimeType": "", "buffer": file})
    expect(page.locator(".listed")).to_have_count(3)
    for each in ("Start the encounter", "Roll initiative", *("Challenge Ettin", "Accept") * 2):
        press(page, each)
    expect(page.locator(".dock")).to_contain_text("an estimate")
    for height in (1, 2):
        more(page, "Choose the foe's move", re.compile("^Dodge$"))
        for each in ("Grab", "Grab", f"Climb to height {height}"):
            press(page, each)
        expect(figure(page, "Ann")).to_contain_text(f"v Ettin, at height {height}")
        press(page, f"Climb to height {height}" if height == 1 else re.compile("^Give up$"))
    expect(page.locator(".ending")).to_have_text("The party wins.")


@pytest.mark.parametrize("page", ["desktop"], indirect=True)
def test_a_typed_fighter_stays_text_and_a_lost_reply_wounds_once(page):
    prepare(page)
    pick_fighter(page, "member", "Mara")
    page.wait_for_selector(".listed")
    touch(page, page.locator("#type-foe"))
    for label, value in {"Name": MARKUP, "Hit points": "9", "Str": "9", "Dex": "9", "Con": "lots"}.items():
        page.get_by_label(label, exact=True).fill(value)
    press(page, "Done")
    expect(page.get_by_label("Con", exact=True)).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Con", exact=True).fill("9")
    for each in ("Done", "Start the encounter", "Roll initiative"):
        press(page, each)
    page.route("**/order", lambda route: (route.fetch(), route.abort()), times=1)
    hurt(page, MARKUP, 3)
    expect(figure(page, MARKUP)).to_contain_text("6/9")
    assert page.locator("#made").count() == 0
    visit(page, "Play", ".saved")
    touch(page, page.locator(".saved a").first)
    expect(figure(page, MARKUP)).to_contain_text("6/9")


def test_a_refusal_goes_once_mended_and_a_foe_picked_twice_is_one_row(page):
    prepare(page)
    press(page, "Start the encounter")
    expect(page.locator("main .error")).to_contain_text("Add somebody to each side")
    pick_fighter(page, "member", "Mara")
    expect(page.locator("main .error")).to_have_count(0)
    foes = page.locator(".listed").filter(has_text="Bear")
    for shown in ("Bear", "2 × Bear"):
        pick_fighter(page, "foe", "Bear")
        expect(foes.locator("b")).to_have_text([shown])
    for blows in ("2", "3"):
        touch(page, foes.locator("button").first)
        expect(page.get_by_label("Blows")).to_have_value(blows)
        expect(page.get_by_label("Fist, bite")).to_have_value("d8+4")
        page.get_by_label("Blows").fill("3")
        press(page, "Done")
        expect(page.locator("dialog")).to_have_count(0)
    for _ in range(3):
        press(page, "Undo")
    expect(foes.locator("b")).to_have_text(["Bear"])

    expect(page.get_by_label("Fights until")).to_have_value("half")
    page.get_by_label("Style").select_option("classic")
    expect(page.get_by_label("Fights until")).to_have_value("knock-out")
    page.get_by_label("Ground").select_option(label="The map drawn in the workshop")
    with page.expect_download() as waiting:
        press(page, "Download")
    file = tomllib.loads(Path(waiting.value.path()).read_text())
    assert (file["rules"], file["terrain"]) == ({"style": "classic"}, load_scenario("cliff").terrain.data())
