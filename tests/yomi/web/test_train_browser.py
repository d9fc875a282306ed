"""Profiles, the first visit, lessons and drills, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.yomi.web.test_browser import lobby, press, settle, start, touch, visit
from yomi.play.arenas import open_history

pytestmark = pytest.mark.slow


def switch_to(page, name):
    press(page, "Switch player")
    page.get_by_label("A new player's name").fill(name)
    press(page, "Add")
    expect(page.locator("#profile")).to_have_text(name)
    settle(page)


def moves_of(name):
    return [move.action for bout in open_history().past(name) for move in bout.moves]


def test_each_player_gets_only_their_own_bouts_and_record(page):
    lobby(page, "Train")
    switch_to(page, "Ann")
    page.get_by_label("Rock, paper, scissors").check()
    press(page, "Start the bout")
    press(page, "Rock")
    anns = page.url
    switch_to(page, "Zed")
    visit(page, "Bouts", "form")
    expect(page.get_by_role("link", name="Carry on")).to_have_count(0)
    page.goto(anns)
    expect(page.locator("main")).to_contain_text("This is Ann's, and you are playing as Zed.")
    expect(page.locator(".dock")).to_have_count(0)
    start(page, "Train", "Start the bout")
    press(page, "Paper")
    press(page, "End and review")
    press(page, "Keep playing")
    expect(page.locator(".dock")).to_be_visible()
    press(page, "End and review")
    press(page, "End it")
    press(page, "Another bout")
    press(page, "Scissors")
    assert (moves_of("Ann"), moves_of("Zed")) == (["rock"], ["paper", "scissors"])

    lobby(page, "Train")
    expect(page.locator(".recent li")).to_contain_text(["Carry on", "Review"])
    touch(page, page.get_by_role("link", name="Review"))
    expect(page.get_by_role("region", name="Review")).to_be_visible()
    page.goto(anns)
    press(page, "Play as Ann")
    press(page, "Rock")
    expect(page.locator("#profile")).to_have_text("Ann")
    assert moves_of("Ann") == ["rock", "rock"]


def test_a_first_visit_is_playing_a_lesson_in_three_taps(page, running):
    page.evaluate("localStorage.clear()")
    page.goto(running.server.link())
    touch(page, page.get_by_role("link", name="How it works"))
    press(page, "Play a first fight")
    press(page, "Dodge")
    expect(page.locator(".marked")).to_contain_text("Right.")
    page.reload()
    press(page, "Next")
    expect(page.locator(".brief")).to_contain_text("going to grab")


def test_a_past_mistake_is_drawn_and_the_next_question_starts_at_the_top(page, run):
    for scenario in ("cliff", "packed-in"):
        run("train", scenario, "--as", "b" if scenario == "packed-in" else "a", input="dodge\n")
    page.set_viewport_size({"width": 360, "height": 480})
    lobby(page, "Train")
    visit(page, "Drills", "text=Start the drill")
    page.get_by_label("Retry a past mistake").check()
    press(page, "Start the drill")
    expect(page.locator(".map [data-kind=drop]").first).to_be_visible()
    expect(page.locator("pre")).to_have_count(0)
    press(page, "Dodge")
    expect(page.locator(".principle")).to_be_visible()
    expect(page.locator(".marked")).to_contain_text("You answered: dodge.")
    assert page.evaluate("scrollY") > 0
    press(page, "Next question")
    expect(page.locator("h1")).to_contain_text("Question 2")
    assert page.evaluate("scrollY") == 0


def test_a_tab_keeps_its_player_and_shows_no_replay_of_another(page, run):
    run("train", "rps", "--player", "Ann", "--rounds", 2, input="rp")
    lobby(page, "Train")
    switch_to(page, "Ann")
    visit(page, "Progress", "text=Replays")
    touch(page, page.get_by_role("link", name="Rock-paper-scissors"))
    page.wait_for_selector(".frame")

    second = page.context.new_page()
    second.goto(page.url)
    switch_to(second, "Zed")
    second.go_back()
    expect(second.locator("main")).to_contain_text("This is Ann's, and you are playing as Zed.")
    expect(second.locator(".frame")).to_have_count(0)
    second.close()

    page.reload()
    page.wait_for_selector(".frame")
    touch(page, page.get_by_role("link", name="Done"))
    expect(page.locator("#profile")).to_have_text("Ann")


def test_a_lesson_that_is_left_carries_on_and_shows_in_progress(page):
    visit(page, "Train", "#profile")
    press(page, "Lesson 1")
    press(page, "Grab")
    expect(page.locator(".marked")).to_contain_text("You answered: grab.")
    press(page, "Next")
    visit(page, "Train", "text=The course")
    visit(page, "Progress", "text=left halfway")
    visit(page, "Home", "text=The course")
    press(page, "Carry on with lesson 1")
    expect(page.locator(".playing")).to_contain_text("part 2 of 4")


def test_the_shares_of_a_mix_being_named_add_up_to_a_hundred(page, running, call):
    drill = call("drills", player="me", side="a", game="rps", kind="mix")["id"]
    page.goto(f"{running.link}#train/drill/{drill}")
    expect(page.locator(".sliders b")).to_have_text(["33%", "34%", "33%"])
    for number, share in enumerate(["5", "5", "30"]):
        page.fill(f"#share-{number}", share)
    expect(page.locator(".sliders b")).to_have_text(["13%", "12%", "75%"])


def test_every_unfinished_match_can_be_reached_and_a_long_name_fits_a_phone(page, call):
    for name in ["W" * 90, *"BCDEFG"]:
        call("versus", game="rps", **{"player-a": "Al", "player-b": name})
    lobby(page, "Play")
    touch(page, page.get_by_text("2 more"))
    expect(page.get_by_role("link", name="Al against")).to_have_count(7)
    touch(page, page.get_by_role("link", name="Al against WWW"))
    page.wait_for_selector("#tool-seal")
    settle(page)
