"""Set up, in Chromium: nothing that was typed is lost, changed or filed in the wrong place."""

import re

import pytest
from playwright.sync_api import expect

from tests.yomi.web.conftest import new_device, watched
from tests.yomi.web.drivers import until
from tests.yomi.web.test_browser import (
    PATIENCE,
    both_widths,
    downloaded,
    pick_fighter,
    press,
    settle,
    square,
    touch,
    use_fisticuffs,
    visit,
)
from yomi import load_scenario
from yomi.app.setup.drafts import snapshots
from yomi.scenario import library
from yomi.scenario.catalogue import template

pytestmark = pytest.mark.slow

first_visit = pytest.mark.parametrize("stored", [{}])
on_desktop = pytest.mark.parametrize("page", ["desktop"], indirect=True)
BERSERKER = """Berserker
Armor Class 13
Hit Points 9
STR 16 DEX 12 CON 17
Rage. While raging, it has resistance to bludgeoning damage."""
TEXT_SIZES = """(all) => all
    .filter((each) => each.textContent && !each.children.length && each.checkVisibility())
    .map((each) => parseFloat(getComputedStyle(each).fontSize))"""


def field(page, key):
    found = page.locator(f"[name='{key}']")
    found.evaluate("(field) => field.closest('details')?.setAttribute('open', '')")
    return found


def type_in(page, values):
    for key, value in values.items():
        field(page, key).fill(value)
    settle(page)


def pick(page, menu, words):
    page.locator(".stats").first.evaluate("(row) => row.toggleAttribute('data-left')")
    if menu in ("a", "b"):
        pick_fighter(page, menu, words)
    else:
        option = page.locator(f"#pick-{menu} option").filter(has_text=words).first
        page.locator(f"#pick-{menu}").select_option(option.get_attribute("value"))
    settle(page, "[data-left], [aria-busy=true]")


def save_as(page, name=None):
    press(page, "Save")
    if name:
        page.get_by_role("dialog").get_by_label("Name").fill(name)
    press(page, "Save")


def own_fights():
    return [name for name, path in library.entries("scenario").items() if not library.is_bundled(path)]


def test_a_terrain_or_a_fighter_takes_nothing_else_away(page):
    pick(page, "fight", "The idol")
    type_in(page, {"terrain.square": "5 ft", "terrain.landing": "d4", "terrain.slam": "d8"})
    pick(page, "ground", "Tavern")
    pick(page, "b", "Thug")
    expect(page.locator(".toast")).to_have_text("Kept from Cultist: “Prize held”.")
    scenario = downloaded(page)
    assert (scenario.b.name, scenario.b.item.name) == ("Thug", "idol")
    typed = {"square": 1.5, "landing": "d4", "slam": "d8"}
    assert scenario.terrain.data() == load_scenario("idol", terrain="tavern").terrain.data() | typed


@on_desktop
def test_moving_a_fighter_leaves_the_map_as_it_was(page):
    pick(page, "fight", "The idol")
    type_in(page, {"terrain.legend.s.name": "keg"})
    expect(square(page, 1, 2)).to_have_attribute("aria-label", "Row 1, column 2: keg")
    expect(page.get_by_role("button", name="Remove keg")).to_be_visible()
    page.get_by_role("radio", name="Move A").check()
    square(page, 2, 3).hover()
    page.mouse.down()
    for row, column in ((2, 1), (1, 2), (3, 3), (1, 6), (1, 5)):
        square(page, row, column).hover()
    page.mouse.up()
    touch(page, square(page, 1, 6))
    expect(page.locator(".toast")).to_contain_text("only start on bare floor")
    assert downloaded(page).terrain.rows == ("#s..Af", "#..B..", "~~~~~~")


def test_a_large_map_is_typed_and_keeps_its_scroll(page):
    field(page, "a.hp").fill("")  # Nothing need be solved.
    page.get_by_label("Rows", exact=True).fill("30")
    page.get_by_label("Columns", exact=True).fill("30")
    page.keyboard.press("Enter")
    expect(page.get_by_role("gridcell")).to_have_count(900)
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.locator(".window").evaluate("(frame) => frame.scrollTo(300, 200)")
    press(page, "+ Hazard")
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.locator(".window").evaluate("(frame) => [frame.scrollLeft, frame.scrollTop]") == [300, 200]


@first_visit
def test_a_first_duel_is_plain_and_what_is_folded_is_named(page):
    page.get_by_label("Fisticuffs", exact=True).check()
    expect(page.locator("[name='rules.sequences']")).to_have_value("enough")
    type_in(page, {"rules.sequences": "1"})
    expect(page.locator(".in-force")).to_have_count(0)
    type_in(page, {"a.partner.name": "Lin", "a.partner.av": "14", "a.partner.damage": "8"})
    type_in(page, {"a.partner.shots": "8, 5 and 2", "b.daze": "1"})
    expect(page.locator(".in-force")).to_have_text("Also in force. Wei: partner Lin. Ox: daze 1.")
    assert downloaded(page).a.partner.shots == (8, 5, 2)
    expect(page.locator("summary small:not(:empty)")).to_have_count(2)
    type_in(page, {"b.daze": ""})
    expect(page.locator("summary small:not(:empty)")).to_have_count(1)
    visit(page, "Solve", ".in-force")
    expect(page.locator(".in-force")).to_have_text("Also in force. Wei: partner Lin.")
    visit(page, "Set up", "#new")
    press(page, "New fight")
    expect(field(page, "a.partner.name")).to_have_value("")
    expect(page.locator(".preview")).to_contain_text("Fill in A's “Martial Arts” and 9 more.")


@first_visit
def test_a_new_fight_is_lively_and_takes_allies(page):
    press(page, "New fight")
    expect(page.get_by_label("Style")).to_have_value("lively")
    expect(page.get_by_label("Fights until")).to_have_value("half")
    pick(page, "a", "Mara")
    pick(page, "b", "Goblin")
    field(page, "rules.climber_wins_ties").uncheck()
    field(page, "a.ac")
    for number, name in enumerate(("Odo", "Pip"), 1):
        touch(page, page.locator("[id='add-a.allies']"))
        type_in(
            page,
            {
                f"a.allies.{number}.{key}": text
                for key, text in {"name": name, "damage": "d8", "attack": "+5"}.items()
            },
        )
    press(page, "Remove number 1 of Allies")
    type_in(page, {"b.ac": "15"})
    scenario = downloaded(page)
    assert scenario.rules.data() == {"style": "lively", "climber_wins_ties": False}
    assert scenario.a.data()["allies"] == [{"name": "Pip", "attack": 5, "damage": "d8"}]
    page.get_by_label("Style").select_option("classic")
    expect(page.get_by_label("Fights until")).to_have_value("knock-out")
    expect(field(page, "a.punch")).to_have_attribute("placeholder", "d3")


def test_a_draft_from_the_first_release_keeps_its_numbers(page):
    expect(page.get_by_label("Style")).to_have_value("classic")
    assert downloaded(page).data() == load_scenario("cliff").data() | {"system": "brawl"}


def test_a_saved_fight_is_saved_back_renamed_and_deleted(page):
    save_as(page, "week3")
    pick(page, "fight", "The idol")
    pick(page, "fight", "week3")
    type_in(page, {"b.hp": "5"})
    page.reload()
    save_as(page)
    expect(page.locator(".toast")).to_have_text("Saved as week3.")
    assert (own_fights(), load_scenario("week3").b.hp) == (["week3"], 5)

    page.locator("#pick-fight").select_option(label="Rename or delete…")
    press(page, "Rename week3")
    page.get_by_label("New name").fill("Week 4")
    press(page, "Rename it")
    press(page, "Close")
    save_as(page)
    assert own_fights() == ["week-4"]

    save_as(page, "idol")
    press(page, "Replace it")
    page.locator("#pick-fight").select_option(label="Rename or delete…")
    press(page, "Delete idol")
    press(page, "Delete it")
    expect(page.get_by_role("dialog")).to_contain_text("The bundled idol is back.")
    assert (own_fights(), load_scenario("idol").b.name) == (["week-4"], "Cultist")


def test_unsaved_work_outlasts_another_fight(page):
    use_fisticuffs(page)
    type_in(page, {"title": "My duel"})
    page.get_by_label("Brawl", exact=True).check()
    pick(page, "fight", load_scenario("mook").heading)
    expect(page.locator(".toast")).to_contain_text("“My duel” was not saved")
    press(page, "Undo")
    use_fisticuffs(page)
    expect(page.get_by_label("Title")).to_have_value("My duel")
    press(page, "New fight")
    page.reload()
    pick(page, "fight", "My duel")
    press(page, "Undo")
    pick(page, "fight", "My duel")
    assert downloaded(page).data() == load_scenario("alive").data() | {"title": "My duel"}


def test_every_wrong_field_is_marked_and_can_be_reached(page):
    type_in(page, {"a.str": "x", "b.hp": "lots"})
    expect(page.locator("[aria-invalid]")).to_have_count(2)
    expect(page.locator(".preview")).to_contain_text("Check Mara's “Str” and Bandit's “Hit points”.")
    save_as(page)
    touch(page, page.get_by_role("link", name="Mend it"))
    expect(field(page, "a.str")).to_be_focused()


@on_desktop
def test_json_files_are_read_together_and_others_are_not(page, tmp_path):
    files = [tmp_path / name for name in ("Ada.json", "Odo.json", "Pip.csv")]
    for file in files:
        file.write_text(f'{{"name": "{file.stem}", "hp": 9, "str": 9, "dex": 9, "con": 9}}', "utf-8-sig")
    press(page, "Paste stats")
    page.locator("dialog [type=file]").set_input_files(files)
    expect(page.get_by_role("alert")).to_contain_text("Only JSON files")
    page.locator("dialog [type=file]").set_input_files(files[:2])
    expect(page.get_by_role("button", name=re.compile("^Use "))).to_have_count(2)


@on_desktop
def test_pasted_text_outlasts_its_dialog_and_a_file_is_read(page, tmp_path):
    press(page, "Paste stats")
    page.get_by_label("The text").fill("Wolf: HD 2")
    page.mouse.click(5, 5)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Paste stats")
    expect(page.get_by_label("The text")).to_have_value("Wolf: HD 2")

    rows = "".join(f"Rat {number},{number},8,12,10,13,+4\n" for number in range(1, 9))
    (roster := tmp_path / "rats.csv").write_text(f"name,hp,str,dex,con,ac,attack\n{rows}", encoding="utf-16")
    page.locator("dialog [type=file]").set_input_files(roster)
    page.get_by_label("Find one of the 8").fill("rat 7")
    expect(page.get_by_role("button", name=re.compile("^Use "))).to_have_count(1)
    press(page, "Use Rat 7 as B")
    rat = downloaded(page).b
    assert (rat.hp, rat.ac, rat.attack) == (7, 13, 4)
    expect(page.locator("[type=file][accept]")).to_have_count(0)

    press(page, "Paste stats")
    press(page, "Keep all 8")
    expect(page.locator(".toast")).to_contain_text("Kept 8 fighters")
    pick(page, "a", "rat 3")
    expect(field(page, "a.hp")).to_have_value("3")


def test_a_new_name_or_screen_does_not_start_a_solve_again(page, slow):
    page.get_by_label("Title").fill("Slow")
    assert slow.begun.acquire(timeout=PATIENCE)
    with page.expect_response("**/check"):
        field(page, "a.name").fill("Zed")
    with page.expect_response("**/check"):
        page.get_by_role("button", name="+ Hazard").click()
    page.get_by_role("link", name="Solve", exact=True).click()
    expect(page.locator(".working")).to_contain_text("40%")
    assert not slow.begun.acquire(blocking=False)
    slow.release.set()
    expect(page.locator("main .mix").first).to_contain_text("Zed")
    assert not slow.cancelled.acquire(blocking=False)
    visit(page, "Set up", ".glance")


@pytest.mark.parametrize("page", ["phone", "desktop"], indirect=True)
def test_progress_covers_no_way_out_of_a_slow_solve(page, slow):
    page.get_by_label("Title").fill("Slow")
    expect(page.locator(".working")).to_contain_text("40%")
    page.get_by_role("button", name="Undo").click(trial=True)
    for name in ("Brawl", "Encounter", "Train", "Workshop", "Set up", "Solve", "Play"):
        page.get_by_role("link", name=name, exact=True).click(trial=True)
    slow.release.set()
    expect(page.locator(".working")).to_have_count(0)


def size_is(page, rows, columns):
    expect(page.get_by_role("gridcell")).to_have_count(rows * columns)


def retype(page, label, text):
    page.get_by_label(label, exact=True).select_text()
    page.keyboard.type(text)


@both_widths
def test_typing_a_size_loses_neither_the_text_nor_the_paint(page):
    before = downloaded(page).terrain.rows
    retype(page, "Rows", "300")
    page.keyboard.press("Tab")
    settle(page)
    expect(page.get_by_label("Rows", exact=True)).to_have_value("300")
    expect(page.locator(".error")).to_contain_text("squares a side. It is still 4 by 6.")
    retype(page, "Rows", "3")
    page.keyboard.press("Tab")
    size_is(page, 3, 6)
    page.reload()
    retype(page, "Rows", "5x7")
    size_is(page, 5, 7)
    touch(page, square(page, 1, 1))
    retype(page, "Columns", "6")
    touch(page, square(page, 1, 2))
    expect(page.get_by_label("Rows", exact=True)).to_have_value("5")
    assert downloaded(page).terrain.rows == ("##....", *before[1:], "......")


@on_desktop
def test_a_fast_drag_straight_after_typing_a_size_leaves_no_gap(page):
    page.get_by_role("radio", name="Wall").check()
    retype(page, "Columns", "9")
    square(page, 1, 1).hover()
    page.mouse.down()
    square(page, 1, 9).hover()
    page.mouse.up()
    assert downloaded(page).terrain.rows[:2] == ("#" * 9, "." * 9)


@both_widths
def test_an_encounter_and_the_workshop_each_keep_their_own(page):
    visit(page, "Encounter", "#open-encounter")
    page.locator("#open-encounter").select_option(label="Last call")
    expect(page.get_by_label("Title")).to_have_value("Last call")
    visit(page, "Solve", ".mix")
    expect(page.locator("h1")).to_have_text("On the cliff edge")
    page.reload()
    visit(page, "Encounter", "text=Every match-up")
    press(page, "Start the encounter")
    expect(page).to_have_url(re.compile(r"#table/last-call-e1$"))
    visit(page, "Encounter", "#open-encounter")
    touch(page, page.get_by_role("link", name="Carry on"))
    expect(page).to_have_url(re.compile(r"#table/last-call-e1$"))


def test_a_fight_does_not_hide_an_encounter_unasked(page):
    save_as(page, "Last call")
    expect(page.get_by_role("dialog")).to_contain_text("There is already an encounter called last-call")
    assert own_fights() == []
    press(page, "Save it anyway")
    assert own_fights() == ["last-call"]


@both_widths
def test_a_commented_file_is_saved_and_downloaded_with_only_its_changes(page, tmp_path):
    text = template("brawl").read_text("utf-8").replace("square = 1 ", 'square = "5 ft" ')
    (path := tmp_path / "mine.toml").write_text(text, "utf-8")
    page.locator("[type=file]").set_input_files(path)
    expect(field(page, "terrain.square")).to_have_value("5 ft")
    type_in(page, {"a.str": "18"})
    page.reload()
    with page.expect_download() as waiting:
        press(page, "Download")
    text = text.replace("str = 16", "str = 18")
    assert waiting.value.path().read_text("utf-8") == text

    save_as(page, "mine")
    press(page, "New fight")
    pick(page, "fight", "mine:")
    type_in(page, {"b.ac": "14"})
    save_as(page)
    assert library.find("scenario", "mine").read_text("utf-8") == text.replace("ac = 12", "ac = 14")


def kept_titles(count):
    """Of the unsaved fights in the data folder, once that many have one."""

    def titles():
        found = sorted(each["draft"]["title"] for each in snapshots() if "title" in each["draft"])
        return len(found) == count and found

    return until(titles, f"{count} kept fights")


def titled(name, title):
    """A draft as the second release left it, edited since it was opened."""
    was = load_scenario(name).data() | {"system": load_scenario(name).SYSTEM}
    return was | {"title": title, "$origin": {"id": 0.5, "name": "", "was": was}}


LEFT_IN_THE_BROWSER = {
    "system": "fisticuffs",
    "draft.brawl": titled("cliff", "My brawl"),
    "draft.fisticuffs": titled("alive", "My duel"),
    "aside": [titled("idol", "Set aside"), titled("wake-up", "Set aside earlier")],
    "encounter": {"title": "My night", "party": [], "foes": [load_scenario("cliff").b.data()]},
}


@pytest.mark.parametrize("stored", [LEFT_IN_THE_BROWSER])
def test_what_a_browser_held_moves_to_the_data_folder_and_outlasts_the_browser(page, running):
    expect(page.get_by_label("Title")).to_have_value("My duel")
    assert kept_titles(5) == ["My brawl", "My duel", "My night", "Set aside", "Set aside earlier"]
    type_in(page, {"a.name": "Newer"})
    until(lambda: snapshots()[0]["draft"]["a"]["name"] == "Newer", "the edit")
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    page.goto(f"{running.server.link()}#setup")
    expect(field(page, "a.name")).to_have_value("Newer")
    page.get_by_label("Brawl", exact=True).check()
    expect(page.get_by_label("Title")).to_have_value("My brawl")
    pick(page, "fight", "Set aside, ")
    assert downloaded(page).data() == load_scenario("idol").data() | {"system": "brawl", "title": "Set aside"}
    visit(page, "Encounter", "#open-encounter")
    expect(page.get_by_label("Title")).to_have_value("My night")


@pytest.mark.parametrize("stored", [{"draft.brawl": titled("cliff", "Shared")}])
def test_two_devices_that_edit_one_fight_both_keep_their_work(page, running):
    with new_device("desktop") as device, watched(device, running.link[:-1]) as laptop:
        laptop.goto(f"{running.server.link()}#setup")
        expect(laptop.get_by_label("Title")).to_have_value("Shared")
        for tab in (page, laptop):
            tab.route("**/drafts", lambda route: route.abort())
        for tab, title in ((page, "On the phone"), (laptop, "On the laptop")):
            type_in(tab, {"title": title})
        for tab, title in ((page, "On the phone"), (laptop, "On the laptop")):
            tab.unroute_all()
            tab.reload()
            expect(tab.get_by_label("Title")).to_have_value(title)
        assert kept_titles(2) == ["On the laptop", "On the phone"]
        pick(laptop, "fight", "On the phone")
        type_in(laptop, {"title": "On both"})
        until(lambda: kept_titles(2) == ["On both", "On the laptop"], "the edit")


@pytest.mark.parametrize("stored", [{"system": "fisticuffs", "draft.fisticuffs": titled("mook", "Wide")}])
def test_a_duels_wide_table_does_not_widen_a_phone(page):
    visit(page, "Solve", ".headline")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_rage_is_switched_on_in_a_brawl_and_in_an_encounter(page):
    press(page, "Paste stats")
    page.get_by_label("The text").fill(BERSERKER)
    press(page, "Read it")
    press(page, "Use Berserker")
    assert not downloaded(page).b.resists
    field(page, "b.resists").check()
    expect(page.locator(".in-force")).to_contain_text("Berserker: takes half damage")
    assert downloaded(page).b.resists

    visit(page, "Encounter", "#open-encounter")
    touch(page, page.locator("#paste-foe"))
    press(page, "Use Berserker")
    for wanted in (True, False):
        touch(page, page.locator(".listed button").first)
        expect(page.get_by_label("Takes half damage")).to_be_checked(checked=not wanted)
        page.get_by_label("Takes half damage").set_checked(wanted)
        press(page, "Done")
    touch(page, page.locator("#undo"))
    page.reload()
    settle(page, "body:not(:has(.listed)), [aria-busy=true]")
    (foe,) = snapshots()[0]["draft"]["foes"]
    assert (foe["resists"], foe["may_resist"]) == (True, "rage")


def test_the_letters_on_a_large_map_can_be_read_on_a_phone(page):
    pick(page, "ground", "Tavern")
    retype(page, "Rows", "12x24")
    for tab, landmark in (("Solve", ".mix"), ("Set up", ".canvas")):
        visit(page, tab, landmark)
        assert min(page.locator(".map *").evaluate_all(TEXT_SIZES)) >= 11, tab
