"""A Feng Shui scene on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.yomi.web.test_browser import press, touch, visit


def figure(page, name):
    return page.locator(".roster button", has=page.locator("b", has_text=name))


@pytest.mark.slow
def test_the_bundled_scene_to_its_end(page):
    visit(page, "Encounter", "#open-encounter")
    page.locator("#open-encounter").select_option(label="The bank job")
    expect(page.get_by_label("The party aims to")).to_have_value("rescue Clerk")
    for each in ("Start the encounter", "Type initiative"):
        press(page, each)
    page.get_by_role("textbox", name="Mei").fill("14")
    press(page, "Begin")
    expect(figure(page, "Kidnapper")).to_contain_text("holding Clerk")
    touch(page, figure(page, "Kidnapper"))
    shot = page.get_by_role("dialog").get_by_role("button", name="Shoot Kidnapper")
    expect(shot).to_contain_text(re.compile(r"hits Kidnapper \d+%, Clerk \d+%"))
    touch(page, shot)
    expect(page.locator(".story")).to_contain_text("Mei fires at Kidnapper past Clerk")
    expect(figure(page, "Mei")).to_contain_text("shot 11")
    press(page, "Undo")
    expect(figure(page, "Mei")).to_contain_text("shot 14")

    advised = 0
    for _ in range(400):
        if page.locator(".ending").count():
            break
        advised += page.locator(".advice").count()
        touch(page, page.locator(".dock [data-main]"))
    expect(page.locator(".ending")).to_contain_text(re.compile("beaten; Clerk is (not )?rescued"))
    assert advised


def test_a_scene_is_typed_in_a_sheets_own_words(page):
    visit(page, "Encounter", "#open-encounter")
    page.locator("#open-encounter").select_option(label="An empty Feng Shui scene")
    page.get_by_label("The foes aim to").wait_for()
    attributes = dict.fromkeys(("Strength", "Constitution", "Toughness", "Speed"), "6")
    for side, fields in (
        ("member", {"Name": "Mei", "Guns": "14", "Weapon's damage": "11"} | attributes),
        ("foe", {"Name": "Thug", "Martial Arts": "8", "How many": "2"}),
    ):
        touch(page, page.locator(f"#type-{side}"))
        for label, value in fields.items():
            page.get_by_role("dialog").get_by_label(label, exact=True).fill(value)
        if side == "foe":
            page.get_by_label("A mook").check()
        press(page, "Done")
    press(page, re.compile("^Mei"))
    expect(page.get_by_label("Weapon's damage")).to_have_value("11")
    press(page, "Done")
    page.get_by_label("The party aims to").select_option("capture")
    for each in ("Start the encounter", "Roll initiative"):
        press(page, each)
    expect(figure(page, "Thug 2")).to_contain_text("mook")
    expect(page.locator(".asking")).to_contain_text(re.compile(r"Shot \d+: "))
