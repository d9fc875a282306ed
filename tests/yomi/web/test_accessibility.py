"""axe-core on every screen and the main sheets: on a phone in the dark, and on a laptop in the light."""

import re
from pathlib import Path

import pytest

from tests.yomi.web.conftest import SCREENS, missing
from tests.yomi.web.test_browser import press, settle, touch
from tests.yomi.web.test_seats_browser import seat_link, start_match

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
CHECK = """async (runOnly) => {
    const options = { resultTypes: ["violations"], preload: false, ...(runOnly && { runOnly }) };
    const { violations } = await axe.run(options);
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
}"""
BY_LOOK = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]
"""The rules that depend on the colours and the width."""
SMALL = b"""system = "encounter"
party = [{ name = "Hero", count = 2, hp = 6, str = 12, dex = 12, con = 12 }]
foes = [{ name = "Rat", hp = 4, str = 8, dex = 14, con = 9 }]
terrain = { map = "A.B\\nA.." }
"""


def screens_missed(places):
    """The patterns in main.js that none of these addresses fits."""
    listed = re.findall(r"^  \[/(.*)/, ", (ROOT / "yomi/web/static/js/main.js").read_text(), re.MULTILINE)
    assert len(listed) > 10
    return [each for each in listed if not any(re.match(each, place) for place in places)]


class Audit:
    def __init__(self, page, link):
        self.page, self.link, self.found, self.places = page, link, {}, set()

    def __call__(self, landmark):
        page = self.page
        page.wait_for_selector(landmark)
        settle(page)
        self.places.add(page.url.partition("#")[2])
        faults = page.evaluate(CHECK, None)
        self.look("desktop", "light")
        faults += page.evaluate(CHECK, BY_LOOK)
        self.look("phone", "dark")
        if faults:
            self.found[f"{page.url.removeprefix(self.link)} {landmark}"] = faults

    def look(self, screen, scheme):
        self.page.set_viewport_size(SCREENS[screen]["viewport"])
        self.page.emulate_media(color_scheme=scheme)

    def visit(self, place, landmark):
        self.page.locator("main > *").first.evaluate("(screen) => screen.toggleAttribute('data-left')")
        self.page.goto(f"{self.link}#{place}")
        settle(self.page, "[data-left]")
        self(landmark)

    def after(self, button, landmark):
        press(self.page, button)
        self(landmark)

    def sheet(self, button):
        self.after(button, "dialog")
        press(self.page, "Close")


@pytest.fixture
def audit(page, running):
    source = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not source.exists():
        missing("no axe-core to check accessibility with (npm install)")
    page.add_init_script(path=source)
    page.evaluate(source.read_text(encoding="utf-8") + "; 0")
    yield Audit(page, running.link)
    page.close()  # Its script and colours would reach the next test.


def test_every_screen(audit, page):
    audit(".preview[aria-busy=false]")
    audit.sheet("Paste stats")
    audit.sheet("Pick a fighter")
    audit.visit("brawl", ".chips")
    touch(page, page.get_by_role("radio", name="Pip"))
    for typed, landmark in (("ogre", ".forecast p"), ("Mud thing", ".contests")):
        page.get_by_role("textbox", name="Foe", exact=True).fill(typed)
        audit(landmark)
    audit.sheet("Add a hero")
    audit.visit("welcome", ".welcome")
    audit.after("Play a first fight", ".dock")
    audit.visit("solve", ".mix")

    audit.visit("train", "#profile")
    audit.sheet("Switch player")
    audit.visit("train/bouts", "form")
    press(page, "Start the bout")
    audit.after("Punch", ".face")
    audit.after("End and review", "dialog")
    audit.after("End it", ".review")
    touch(page, page.get_by_role("link", name="Replay"))
    audit(".frame")
    audit.visit("train/ladder", "text=Play Dob")
    audit.after("Play Dob", ".dock")
    audit.visit("train/drills", "text=Start the drill")
    audit.after("Start the drill", "text=Question 1")
    audit.visit("train/progress", "h1")

    audit.visit("table", "form")
    audit.after("Start the fight", ".dock")
    for name in ("Damage", "Sealed", "More", "Seats"):
        audit.sheet(name)
    start_match(page)
    audit(".dock")

    audit.visit("encounter", "#open-encounter")
    page.locator("main [type=file]").set_input_files(
        {"name": "a.toml", "mimeType": "text/plain", "buffer": SMALL}
    )
    touch(page, page.get_by_text("Every match-up"))
    audit(".matchup")
    press(page, "Start the encounter")
    audit.after("Roll initiative", ".roster")
    touch(page, page.locator(".roster button").first)
    audit("dialog")
    press(page, "Close")
    press(page, "More")
    audit.sheet("Damage to several")
    page.goto(link := seat_link(page))
    audit(".dock")
    audit.sheet("Story")
    page.goto(f"{link[:-1]}-old/")
    audit("h1")

    assert audit.found == {}
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert page.evaluate(CHECK, None) == ["button-name: <button></button>"], "the check itself must work"
    assert screens_missed(audit.places) == []
