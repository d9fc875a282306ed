"""The page as people use it, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.yomi.web.conftest import PATIENCE, settle
from trainer.wording import percent
from yomi import load_scenario, report

pytestmark = pytest.mark.slow

both_widths = pytest.mark.parametrize("page", ["phone", "desktop"], indirect=True)

WORKSHOP = {"Set up": "setup", "Solve": "solve", "Play": "table"}
MARKUP = '<img src=x onerror="document.title=1"><b id="made">Ægir 龍</b>'


def touch(page, target):
    target.wait_for()
    settle(page, "[data-resting]")
    (target.tap if page.viewport_size["width"] < 500 else target.click)()
    settle(page)


def press(page, name):
    touch(page, page.get_by_role("button", name=name).last)


def pick_fighter(page, whose, name):
    touch(page, page.locator(f"#pick-{whose}"))
    page.get_by_label("Find one").fill(name)
    with page.expect_response("**/fighter"):
        touch(page, page.locator("dialog .choices button").first)
    settle(page, "dialog, [aria-busy=true]")


def visit(page, tab, expected):
    if tab in WORKSHOP and not page.locator(".workshop").count():
        visit(page, "Workshop", "main h1")
        if page.url.partition("#")[2] != WORKSHOP[tab]:
            visit(page, tab, expected)
        page.wait_for_selector(expected)
        return
    settle(page, "[data-resting]")
    page.locator("main > *").first.evaluate("(screen) => screen.toggleAttribute('data-left')")
    page.get_by_role("link", name=tab, exact=True).click()
    settle(page, "[data-left]")
    page.wait_for_selector(expected)
    settle(page)


def lobby(page, tab):
    if tab == "Train":
        visit(page, tab, "#profile")
    visit(page, "Bouts" if tab == "Train" else tab, "form")


def start(page, tab, label):
    lobby(page, tab)
    press(page, label)
    page.wait_for_selector(".dock")
    settle(page)


def use_fisticuffs(page):
    page.get_by_label("Fisticuffs", exact=True).check()
    page.wait_for_selector("[name='a.martial_arts']")
    settle(page)


def square(page, row, column):
    return page.get_by_role("gridcell", name=f"Row {row}, column {column}:")


def downloaded(page):
    with page.expect_download() as waiting:
        press(page, "Download")
    return load_scenario(waiting.value.path())


@both_widths
def test_paint_and_solve_a_map(page):
    before = page.locator(".preview").inner_text()
    page.get_by_role("radio", name="Floor").check()
    for column in range(1, 7):
        touch(page, square(page, 4, column))
    press(page, "+ Hazard")
    touch(page, square(page, 2, 3))
    page.get_by_role("radio", name="Move B").check()
    touch(page, square(page, 1, 6))
    assert page.locator(".preview").inner_text() != before

    page.reload()
    page.wait_for_selector(".preview[aria-busy=false]")
    scenario = downloaded(page)
    assert scenario.terrain.rows == (".....B", "..f.A.", "......", "......")
    visit(page, "Solve", ".mix")
    answer = report(scenario.solve())
    shares = [percent(share) for mix in answer.mix.values() for share in mix.values()]
    assert page.locator(".mix .move > b").all_inner_texts() == shares
    expect(page.locator(".matrix")).to_be_hidden()
    touch(page, page.get_by_text("What happens after each pair"))
    expect(page.locator(".matrix tbody td")).to_have_count(9)
    expect(page.locator(".card:has(.matrix)")).to_contain_text("not a chance of winning")
    expect(page.locator(".heat b")).to_have_text([re.compile(r"^0\.\d\d$")] * 24)


@pytest.mark.parametrize("page", ["desktop"], indirect=True)
def test_paint_by_keyboard_and_by_dragging(page):
    page.get_by_role("button", name="+ Exit").focus()
    for key in ("Tab", "ArrowUp", "Space", "ArrowLeft", "3", "Enter"):
        page.keyboard.press(key)
    expect(square(page, 2, 2)).to_be_focused()
    assert downloaded(page).terrain.rows[:2] == ("......", ".~#...")
    square(page, 1, 1).hover()
    page.mouse.down()
    for column in (2, 3):
        square(page, 1, column).hover()
    page.mouse.up()
    assert downloaded(page).terrain.rows[:2] == ("~~~...", ".~#...")
    press(page, "Undo")
    assert downloaded(page).terrain.rows[:2] == ("......", ".~#...")


def test_an_error_stands_beside_what_was_typed(page):
    field = page.locator("[name='b.hp']")
    field.fill("lots")
    for _ in range(2):
        expect(field).to_have_accessible_description(re.compile("Write a whole number"))
        expect(field).to_have_value("lots")
        page.reload()
    visit(page, "Solve", "text=Mend it in Set up")
    visit(page, "Set up", ".error")
    field.fill("8")
    expect(page.locator(".error")).to_have_count(0)


def test_the_preview_does_not_hide_an_error(page):
    field = page.locator("[name='b.hp']")
    field.evaluate("(field) => field.scrollIntoView({ block: 'end' })")
    field.fill("-3")
    settle(page)
    error = page.locator(".error").bounding_box()
    assert error["y"] + error["height"] <= page.locator(".preview").bounding_box()["y"]


def test_two_tabs_keep_each_others_edits(page):
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Title").fill("From the other tab")
    page.bring_to_front()
    expect(page.get_by_label("Title")).to_have_value("From the other tab")
    page.locator("[name='a.name']").fill("Zed")
    scenario = downloaded(page)
    assert (scenario.title, scenario.names[0]) == ("From the other tab", "Zed")


def test_a_long_name_leaves_room_for_the_rest(page):
    page.locator("[name='b.name']").fill("W" * 60)
    visit(page, "Play", "form")
    assert page.locator(".strip .who b").first.evaluate("(name) => name.scrollWidth <= name.clientWidth")
    press(page, "Start the fight")
    cards = page.locator(".reveal").bounding_box()
    assert cards["y"] + cards["height"] <= page.locator(".dock").bounding_box()["y"]


def test_paste_a_fighter_and_save_the_fight(page):
    press(page, "Paste stats")
    page.get_by_label("The text").fill("Wolf: HD 2 (9hp), Att 1 × bite (1d6)")
    press(page, "Read it")
    expect(page.get_by_role("dialog")).to_contain_text("scores of 10")
    press(page, "Use Wolf as B")
    press(page, "Save")
    page.get_by_role("dialog").get_by_label("Name").fill("Wolves")
    press(page, "Save")
    expect(page.locator(".toast")).to_have_text("Saved as wolves.")
    assert load_scenario("wolves").names == ("Mara", "Wolf")


def test_a_long_solve_shows_progress_and_gives_way(page, slow):
    page.get_by_label("Title").fill("Slow")
    expect(page.locator(".working")).to_contain_text("40%")
    press(page, "Cancel")
    assert slow.cancelled.acquire(timeout=PATIENCE)
    page.get_by_role("button", name="Solve again").tap()
    expect(page.locator(".working")).to_contain_text("40%")
    page.get_by_label("Title").fill("Quick")
    page.locator("[name='a.hp']").fill("09")
    assert slow.cancelled.acquire(timeout=PATIENCE)
    expect(page.locator(".glance")).to_contain_text("punch 94%")


def test_an_approximate_answer_says_so(page, monkeypatch):
    monkeypatch.setattr("yomi.rulesets.brawl.solving.solution.Solution.caveat", "This is approximate.")
    page.reload()
    expect(page.locator(".glance")).to_contain_text("Approximate")
    visit(page, "Solve", ".mix")
    expect(page.locator(".notice")).to_have_text("This is approximate.")
    start(page, "Play", "Start the fight")
    expect(page.locator(".scene")).to_contain_text("This is approximate.")


@both_widths
@pytest.mark.parametrize("system", ["brawl", "fisticuffs"])
def test_play_a_bout_to_its_review(page, running, system):
    if system == "fisticuffs":
        use_fisticuffs(page)
        visit(page, "Solve", ".columns > .scrolls > .listing")
    else:
        page.locator("[name='b.hp']").fill("4")
    start(page, "Train", "Start the bout")
    touch(page, page.locator(".dock [data-main]"))
    before = page.locator(".play").inner_text()
    running.stop()
    running.start()
    page.goto(running.link)
    expect(page.locator(".play")).to_have_text(before, use_inner_text=True)
    while page.locator(".dock").count():
        page.keyboard.press(page.locator(".dock [data-main]").get_attribute("data-key"))
        settle(page)
    expect(page.get_by_role("region", name="Review")).to_contain_text("Mistakes")
    visit(page, "Progress", ".charts circle")


@both_widths
def test_run_undo_and_reload_a_table_fight(page):
    start(page, "Play", "Start the fight")
    opening = page.locator(".scene").inner_text()
    press(page, "More")
    press(page, "Choose Bandit's move")
    press(page, "Grab")
    expect(page.locator(".reveal")).not_to_contain_text("Grab")
    press(page, "Punch")
    expect(page.locator(".face")).to_have_text(["Punch", "Grab"])
    after = page.locator(".scene").inner_text()
    assert after != opening
    page.reload()
    expect(page.locator(".scene")).to_have_text(after, use_inner_text=True)
    expect(page.locator(".verdict b")).to_have_text("Mara wins")
    press(page, "Undo")
    expect(page.locator(".scene")).to_have_text(opening, use_inner_text=True)

    press(page, "More")
    press(page, "Change the numbers")
    for name, row in (("Mara", 2), ("Bandit", 3)):
        touch(page, page.get_by_text(f"{name}'s square", exact=True))
        squares = page.get_by_role("radiogroup", name=f"Tap {name}'s square")
        touch(page, squares.get_by_role("radio", name=f"Row {row}, column 1,"))
    press(page, re.compile("^Change$"))
    expect(page.get_by_role("img", name="A at row 2, column 1; B at row 3, column 1")).to_be_visible()

    press(page, "More")
    press(page, "An attack from outside")
    page.get_by_label("Damage").fill("d66")
    press(page, "It hit")
    expect(page.get_by_label("Damage")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Damage").fill("3")
    press(page, "It hit")
    expect(page.locator(".scene")).to_contain_text("5/8 hp")
    press(page, "More")
    press(page, "A challenge")
    press(page, "Should they accept?")
    expect(page.get_by_role("dialog")).to_contain_text("Bandit should accept")
    press(page, "They decline")
    press(page, "over the edge")
    press(page, "Out of the fight")
    expect(page.get_by_role("link", name="Another fight")).to_be_visible()


def test_a_slow_catch_up_does_not_hide_a_later_move(page):
    start(page, "Play", "Start the fight")
    held = []
    page.route("**/page/tables/*", lambda route: held.append((route, route.fetch())))
    with page.expect_request("**/page/tables/*"):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    while not held:
        settle(page)
    press(page, "Punch")
    with page.expect_request_finished(lambda asked: asked == held[0][0].request):
        held[0][0].fulfill(response=held[0][1])
    press(page, "More")
    expect(page.get_by_role("dialog")).to_contain_text("The story so far")


def test_a_lost_reply_is_asked_for_again_and_each_quick_undo_counts(page):
    start(page, "Play", "Start the fight")
    lost = []

    def lose_the_first(route):
        reply = route.fetch()
        route.fulfill(response=reply) if lost else lost.append(route.abort())

    page.route("**/shoot", lose_the_first)
    for left in (6, 4):
        press(page, "More")
        press(page, "An attack from outside")
        page.get_by_label("Damage").fill("2")
        press(page, "It hit")
        expect(page.locator(".scene")).to_contain_text(f"{left}/8 hp")
    assert lost
    settle(page, "[data-resting]")
    page.get_by_role("button", name="Undo").evaluate("(undo) => [undo.click(), undo.click()]")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_duel_at_the_table_with_real_dice(page):
    use_fisticuffs(page)
    visit(page, "Play", "form")
    page.get_by_label("We roll our own dice").check()
    press(page, "Start the fight")
    press(page, "More")
    press(page, "Change the numbers")
    page.get_by_label("Sorcerer's wounds").fill("30")
    press(page, re.compile("^Change$"))
    expect(page.locator(".scene")).to_contain_text("30/35 wounds")
    expect(page.get_by_role("button", name="More")).to_be_focused()
    press(page, "Strike")
    page.get_by_label("Type the dice").fill("12")
    press(page, "Enter")
    expect(page.get_by_role("link", name="Another fight")).to_be_visible()


def test_a_double_tap_or_a_second_tab_plays_one_move(page):
    lobby(page, "Train")
    page.get_by_label("Rock, paper, scissors").check()
    press(page, "Start the bout")
    page.wait_for_selector(".dock")
    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector(".dock")
    settle(page, "[data-resting]")
    page.evaluate("() => { setTimeout = () => 0 }")  # Time stands still, so the second tap is always quick.
    page.get_by_role("button", name="Rock", exact=True).tap()
    expect(page.locator(".asking")).to_contain_text("Exchange 2")
    page.get_by_role("button", name="Rock", exact=True).tap()
    press(other, "Paper")
    expect(other.locator(".toast")).to_contain_text("was not played")
    expect(other.locator(".asking")).to_contain_text("Exchange 2")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".asking")).to_contain_text("Exchange 2")
    expect(other.locator(".face").first).to_have_text("Rock")


def test_answer_a_drill_by_keyboard(page):
    lobby(page, "Train")
    visit(page, "Drills", "text=Start the drill")
    press(page, "Start the drill")
    page.get_by_role("slider").first.press("End")
    page.get_by_role("button", name="That is my mix").press("Enter")
    expect(page.locator(".marked")).to_contain_text("The best mix is")
    settle(page)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Question 2 of 6")
    settle(page)
    page.keyboard.press("p")
    expect(page.locator(".marked")).to_be_visible()


def test_names_stay_text(page):
    def check():
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("#made, img[src=x]")).to_have_count(0)

    for name in ("title", "a.name"):
        page.locator(f"[name='{name}']").fill(MARKUP)
    settle(page)
    check()
    visit(page, "Solve", ".mix")
    check()
    for tab, label in (("Train", "Start the bout"), ("Play", "Start the fight")):
        start(page, tab, label)
        press(page, "Punch")
        check()
    visit(page, "Play", ".saved")
    check()


def test_a_fight_that_goes_unfinished_is_mended_with_one_tap(page):
    stalled = load_scenario("stalemate").data() | {"system": "brawl"}
    page.evaluate("draft => localStorage.setItem('yomi.1.draft.brawl', JSON.stringify(draft))", stalled)
    page.reload()
    visit(page, "Solve", ".headline")
    expect(page.locator(".headline")).to_contain_text("Mostly unfinished")
    page.get_by_role("button", name="Use lively rulings").click()
    lively = report(load_scenario("stalemate", settings={"rules.style": "lively"}).solve())
    expect(page.locator(".headline")).to_have_text(lively.answer().headline)
