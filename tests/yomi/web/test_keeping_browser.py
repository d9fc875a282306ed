import pytest
from playwright.sync_api import expect

from tests.yomi.web.conftest import settle
from tests.yomi.web.test_browser import press
from yomi.app import profiles

pytestmark = pytest.mark.slow


def test_back_up_rename_forget_and_restore(page, running, run, tmp_path):
    def open_players():
        settle(page)
        page.click("#profile")

    run("train", "rps", input="rock\npaper\n")
    page.goto(f"{running.link}#train")
    open_players()
    with page.expect_download() as made:
        press(page, "Back up all")
    made.value.save_as(tmp_path / "all.zip")

    press(page, "Rename me")
    page.fill("[name=to]", "Ægir")
    page.keyboard.press("Enter")
    expect(page.locator("#profile")).to_have_text("Ægir")
    assert profiles.players() == ["Ægir"]

    open_players()
    press(page, "Forget Ægir")
    press(page, "Forget")
    expect(page.locator("#profile")).to_have_text("me")
    assert profiles.players() == []

    open_players()
    page.set_input_files(
        "#backup-file", {"name": "notes.txt", "mimeType": "text/plain", "buffer": bytes(3_000_000)}
    )
    expect(page.get_by_role("dialog")).to_contain_text("is not a yomi backup")
    page.keyboard.press("Escape")
    open_players()
    page.set_input_files("#backup-file", tmp_path / "all.zip")
    expect(page.get_by_role("dialog")).to_contain_text("Restored 1 player and 2 recorded moves.")
    settle(page, "[data-resting]")
    page.locator("main > *").first.evaluate("(screen) => screen.toggleAttribute('data-left')")
    page.get_by_role("button", name="Carry on").click()
    settle(page, "[data-left], [aria-busy=true]")
    assert profiles.players() == ["me"]
