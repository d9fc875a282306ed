"""Editing a custom game as grids, in a browser."""

import pytest

from tests.yomi.web.test_browser import both_widths, downloaded, press, settle, touch
from yomi import load_scenario

pytestmark = pytest.mark.slow

expect = pytest.importorskip("playwright.sync_api").expect
on_desktop = pytest.mark.parametrize("page", ["desktop"], indirect=True)
TABLE = "\tblock\tjump\nstrike\t-4\t10\nthrow\t6\t-4"


@pytest.fixture
def stored():
    return {"system": "custom", "draft.custom": load_scenario("wake-up").data()}


def value_of(scenario):
    fight = scenario.solve()
    return fight.value(fight.start)


def tap(page, name):
    touch(page, page.locator(f"#{name}"))


def paste(page):
    tap(page, "paste-table")
    page.fill("#field-text", TABLE)
    press(page, "Use this table")
    settle(page, "dialog, [aria-busy=true]")


def marked(page):
    settle(page)
    return page.locator("[aria-invalid]").evaluate_all("(all) => all.map((each) => each.id)")


@on_desktop
def test_renaming_changes_nothing_and_the_answer_follows_an_outcome(page):
    preview = page.locator(".preview .wide-only")
    page.fill("#grid-1-name", "mid. screen")
    page.fill("#counter-0", "EX")
    page.fill("[name='a.name']", "Ken")
    expect(page.get_by_label("Ken starts with")).to_be_visible()
    page.click("#grid-0-defender-2")
    page.fill("#grid-0-defender-2-name", "constructor")
    expect(preview).to_contain_text("Constructor")
    expect(page.locator("#grid-0-1-1")).to_have_text("→ mid. screen")
    assert value_of(downloaded(page)) == pytest.approx(value_of(load_scenario("wake-up")), abs=1e-9)

    page.click("#grid-0-1-0")
    page.fill("#field-grid-0-1-0-0-defender-0", "0")
    page.select_option("#field-grid-0-1-0-0-wins", "defender")
    expect(preview).to_contain_text("throw is never worth playing")
    edit = {"situations.knockdown.outcomes.throw.block.wins": "defender"}
    same = load_scenario("wake-up", settings=edit)
    assert value_of(downloaded(page)) == pytest.approx(value_of(same), abs=1e-9)


@both_widths
def test_a_removed_move_goes_and_nothing_else_does(page):
    for move in ("grid-0-attacker-0", "grid-0-defender-1"):
        tap(page, move)
        press(page, "Remove this move")
    expect(page.locator(".situation").first.locator("th")).to_have_text(
        ["block", "uppercut (1 meter)", "throw", "shimmy"]
    )
    wanted = load_scenario("wake-up").data()
    situation = wanted["situations"]["knockdown"]
    del situation["attacker"][0], situation["defender"][1], situation["outcomes"]["meaty"]
    del situation["outcomes"]["throw"]["tech"], situation["outcomes"]["shimmy"]["tech"]
    assert downloaded(page).data() == wanted


@both_widths
def test_typed_chances_and_names_are_not_changed_unasked(page):
    tap(page, "grid-0-1-0")
    press(page, "Add another way it can go")
    page.fill("#field-grid-0-1-0-0", "70%")
    page.fill("#field-grid-0-1-0-1", "30%")
    press(page, "Add another way it can go")
    expect(page.locator("#field-grid-0-1-0-2")).to_be_focused()

    tap(page, "grid-0-attacker-0")
    page.locator("#grid-0-attacker-0-name").select_text()
    page.keyboard.type("throw")
    expect(page.locator(".error")).to_have_text(
        "There is already a move called throw, so this one is still meaty."
    )
    page.locator("#counter-0").select_text()
    page.keyboard.type("HP")
    assert marked(page) == ["grid-0-attacker-0-name", "counter-0"]
    game = downloaded(page)
    situation = game.situations["knockdown"]
    assert [each.chance for each in situation.draw("throw", "block")] == [0.7, 0.3, 0]
    assert ([move.name for move in situation.attacker], [*game.counters]) == (
        ["meaty", "throw", "shimmy"],
        ["meter"],
    )


@both_widths
def test_a_typo_is_marked_on_its_own_field_in_the_pages_words(page):
    tap(page, "grid-0-attacker-1")
    page.fill("#grid-0-attacker-1-name", "cr.MK")
    tap(page, "grid-0-1-0")
    press(page, "Add another way it can go")
    page.fill("#field-grid-0-1-0-1-defender-0", "lots")
    assert marked(page) == ["grid-0-1-0", "field-grid-0-1-0-1-defender-0"]
    expect(page.locator(".error")).to_contain_text("Defender's hit points is 'lots'. Write a whole number")
    place = "“Defender's hit points” for cr.MK against block in knockdown"
    expect(page.locator(".preview .notice")).to_have_text(f"Check {place}.")

    tap(page, "grid-0-defender-2")
    page.fill("#field-grid-0-defender-2-needs-0", "one")
    page.fill("#field-counter-0-max", "x")
    page.fill("#field-counter-0-b", "y")
    elsewhere = ["field-counter-0-max", "field-counter-0-b"]
    assert marked(page) == ["grid-0-defender-2", "grid-0-1-0", "field-grid-0-defender-2-needs-0", *elsewhere]
    for name in ("field-grid-0-defender-2-needs-0", *elsewhere):
        page.fill(f"#{name}", "1")
    assert marked(page) == ["grid-0-1-0"]
    press(page, "Show me")
    expect(page.locator("#field-grid-0-1-0-1-defender-0")).to_be_focused()
    expect(page.locator("#field-grid-0-1-0-1-defender-0")).to_have_attribute("aria-invalid", "true")


@both_widths
def test_a_pasted_table_joins_a_game_and_replaces_only_the_sample(page):
    paste(page)
    game, before = downloaded(page).data(), load_scenario("wake-up").data()
    assert game["situations"].pop(game["start"])["outcomes"]["strike"]["jump"] == {"defender": {"hp": -10}}
    assert game | {"start": before["start"]} == before

    press(page, "New fight")
    page.fill("[name='a.name']", "Ken")
    page.fill("[name='a.hp']", "25")
    paste(page)
    expect(page.locator("#grid-0-0-1")).to_have_text("defender takes 10")
    game = downloaded(page)
    assert (game.a.name, game.a.hp, game.b.hp, len(game.situations)) == ("Ken", 25, 40, 1)


def test_the_example_of_a_habit_has_the_other_sides_moves(page):
    touch(page, page.get_by_role("link", name="Solve", exact=True))
    example = "block 60, tech 30, uppercut 10"
    expect(page.get_by_label("Juno's habit")).to_have_attribute("placeholder", example)
    page.locator("#field-side-b").check()
    expect(page.get_by_label("Vex's habit")).to_have_attribute("placeholder", "meaty 60, throw 30, shimmy 10")


def test_several_mistakes_leave_the_fields_in_sight_and_show_me_leads_to_the_words(page):
    tap(page, "grid-0-0-0")
    for _ in range(2):
        press(page, "Add another way it can go")
    page.keyboard.type("10%")
    for cell in ("1-1", "2-2"):
        tap(page, f"grid-0-{cell}")
        page.locator(f"[id^=field-grid-0-{cell}-0-defender]").first.fill("lots")
    settle(page)
    expect(page.locator(".preview .notice")).to_contain_text("more.")
    for cell in ("2-2", "1-1"):
        page.locator(f"[id^=field-grid-0-{cell}-0-defender]").first.fill("-1")
        tap(page, "grid-0-1-1")
    press(page, "Show me")
    words, answer = (page.locator(each).bounding_box() for each in (".error:has-text('110%')", ".preview"))
    assert 0 < words["y"] < answer["y"] - words["height"]
    expect(page.locator(":focus")).to_be_in_viewport()
