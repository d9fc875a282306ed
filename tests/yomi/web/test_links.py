"""A fight shared as a link."""

import base64
import random
import re
import zlib

import pytest
from playwright.sync_api import expect

from tests.yomi.web.conftest import settle
from tests.yomi.web.test_browser import visit
from yomi.app.setup import links
from yomi.scenario import library

BRAWL = 'a = {name = "%s", hp = 9, str = 9, dex = 9, con = 9}\nb = {hp = 9, str = 9, dex = 9, con = 9}'


def holding(text):
    return "1." + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


@pytest.mark.parametrize("name", ["tavern", "alive", "wake-up", "toll-bridge"])
def test_a_link_holds_the_whole_fight(call, name):
    keys = call("link", link=name)["keys"]
    link = call("share", scenario=keys)["link"]
    assert call("link", link=link)["keys"] == keys
    assert len(link) < 1_000


def test_an_encounter_s_link_needs_nothing_that_the_sender_saved(call, monkeypatch, tmp_path):
    library.save("terrain", "yard", {"map": "A.B\n..."})
    call("prepare/party", name="Crew", party=["brakka", "ilse"])
    fight = {"system": "encounter", "party": "crew", "foes": ["thug"], "terrain": "yard"}
    link = call("share", scenario=fight)["link"]
    monkeypatch.setenv("YOMI_HOME", str(tmp_path / "another"))
    keys = call("link", link=link)["keys"]
    assert [(each["name"], "member" in each) for each in keys["party"]] == [
        ("Brakka", False),
        ("Ilse", False),
    ]
    assert "A.B" in keys["terrain"]["map"]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("", "there is none here"),
        ("../../etc/passwd", "there is none here"),
        ("1.", "damaged or cut short"),
        ("1.é!", "damaged or cut short"),
        (holding(BRAWL % "Ann")[:-3], "damaged or cut short"),
        (holding("#" * (links.MOST_BYTES + 1)), "more than a fight can"),
        ("1." + "A" * links.MOST_LETTERS, "more than a fight can"),
        (holding("a = ["), "This link"),
        (holding(BRAWL.replace("hp = 9", "hp = -1", 1)), "a.hp"),
    ],
    ids=range(9),
)
def test_a_bad_link_is_refused(call, link, words):
    assert words in call("link", 400, link=link)["message"]


def test_no_link_is_made_that_could_not_be_opened(call):
    draw = random.Random(1)
    foes = [{"name": draw.randbytes(20).hex(), "hp": 9, "str": 9, "dex": 9, "con": 9} for _ in range(50)]
    fight = {"system": "encounter", "party": ["brakka"], "foes": foes}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(links, "MOST_LETTERS", 1_000)
        assert "Download it" in call("share", 400, scenario=fight)["message"]


def test_the_page_shares_a_fight_and_opens_its_answer(page, running):
    name = "<img src=x>"
    page.fill("[name='a.name']", name)
    visit(page, "Solve", ".mix")
    page.click("#share")
    link = page.input_value("dialog [name=link]")
    page.goto(f"{running.link}#fight=ledge")
    expect(page.locator("h1")).to_have_text("On the ledge")
    expect(page.locator(".toast")).to_contain_text("was not saved")
    page.goto(link)
    expect(page.locator(".mix").first).to_contain_text(name)
    assert page.url.endswith("#solve")
    page.goto(f"{running.link}#fight=toll-bridge")
    page.wait_for_url("**/#encounter")
    expect(page.locator("[name=title]")).to_have_value(re.compile("toll", re.IGNORECASE))
    page.goto(link[:-9])
    expect(page.locator("main")).to_contain_text("cut short")
    page.click("text=Start afresh")
    settle(page)
    expect(page.locator("[name='a.name']")).to_have_value(name)
