"""Press every control that a screen offers or leads to, and check after each that what is shown is saved."""

import difflib
import json
import random
import re
import secrets
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Error

from tests.yomi.web.conftest import FAULTS
from yomi.web.sessions import Sessions

WALKER = Path(__file__).with_name("walker.js")
BAD = [
    "",
    "-1",
    "0",
    "lots",
    "1e99",
    "d",
    "99999999999",
    "3,",
    "<b>Ægir 龍</b>",
    "constructor",
    "a.b",
    "W" * 90,
]
WOLF = "Wolf: AC 7, HD 1 (4hp), Att 1 x bite (1d6)"
PLAUSIBLE = [
    # For the first pattern that a field's key or label fits. A number is raised by 1, and the rest are kept.
    ("^text the table", ",block,jump\nstrike,0,2\nthrow,1,-1"),
    ("^text ", WOLF),
    ("name|title|player", "Zoë #"),
    ("damage|amount|^answer", "2"),
    ("^hit|chance|weight", "50%"),
    ("^(words|what|deed)", "hurls a stool"),
]


@dataclass(frozen=True)
class Saved:
    """All that outlasts the screen."""

    place: str
    storage: list
    files: dict

    def holds_the_same(self, other):
        return (self.storage, self.files) == (other.storage, other.files)


@dataclass(frozen=True)
class Press:
    before: Saved
    kinds: list
    seed: int
    words: str


@dataclass(frozen=True)
class Meeting:
    """When a kind of control was first on offer, and the presses that led to it."""

    when: int
    trail: tuple


class StuckError(Exception):
    """The walk of this screen cannot go on."""


class Walk:
    """`thorough` changes one setting at a time, and presses again what two screens have in common."""

    def __init__(self, tab, server, home, seed, monkeypatch, *, thorough):
        self.tab, self.app, self.home, self.thorough = tab, server._app, home, thorough
        self.random, self.draws = random.Random(seed), random.Random(seed)
        monkeypatch.setattr(secrets, "randbits", self.draws.getrandbits)
        monkeypatch.setattr(secrets, "token_bytes", lambda count=32: self.draws.randbytes(count))
        self.link, self.trail, self.pressed_at = None, (), defaultdict(set)
        self.faults = {}
        """Each with where it was first found."""
        self.presses, self.openers = 0, set()

    def cover(self, name, link, start, *, file, onward=0):
        """Every control of this screen. Then up to `onward` moves, and every control that those bring up."""
        self.name, self.values = (
            name,
            {"bad": BAD, "plausible": PLAUSIBLE, "file": file, "thorough": self.thorough},
        )
        self._restore(start, link if self.thorough or link != self.link or "setup" in start.place else None)
        self.screen, self.start, self.met = self._screen(), self.saved(), {}
        self.pressed = set() if self.thorough else self.pressed_at[self.screen[0]]
        self._meet()
        self._press_the_rest()
        if onward:
            self._go_back(self.start)
            self._play_on(onward)
            self._press_the_rest()

    def save_and_reopen(self):
        """In Set up: a fight that was edited, saved, put away and opened again has every field as it was."""

        def fields():
            return [line for line in self.now["shown"].split("\n") if " = " in line and "pick-" not in line]

        self._restore(self.start, self.link)
        self.values |= {"plausible": [(r"^(title|[ab]\.name) ", "Zoë #")]}
        typed = [
            kind for kind, each in self.now["controls"].items() if each["setting"] and "plausible" in kind
        ]
        self._press(Press(self.start, typed, 1, "typing, Save, New fight and opening it again"))
        before = fields()
        for selector in ("#save", "dialog [type=submit]", "#new"):
            self._ask("use", selector=selector)
        written = [path for path in self.saved().files.keys() - self.start.files if path.suffix == ".toml"]
        if not written:
            self._fail("Save wrote nothing")
        self._ask("use", selector="#pick-fight", words=f"{written[0].stem}:")
        self._expect_the_same(before, fields())

    def _play_on(self, moves):
        """What the sheets offer changes with what is asked, so each is opened again in every new phase."""
        phases = set()
        for left in reversed(range(moves + 1)):
            if (phase := frozenset(self.now["controls"])) not in phases:
                phases.add(phase)
                self._look_into_sheets()
            leading = [kind for kind, control in self.now["controls"].items() if control["main"]]
            if not (left and leading and self._take([self.random.choice(leading)])):
                return

    def _look_into_sheets(self):
        for kind in [each for each in self.now["controls"] if each in self.openers and not self.now["sheet"]]:
            self._take([kind])
            if self.now["sheet"]:
                self._ask("use", selector="dialog [aria-label=Close]")
            self.trail = ()

    def _press_the_rest(self):
        """What was met last comes first, and its settings before its buttons."""
        while waiting := [kind for kind in self.met if kind not in self.pressed]:
            if not any(kind in self.now["controls"] for kind in waiting):
                self._reach(waiting[-1])
            here = [kind for kind in waiting if kind in self.now["controls"]]
            latest = [kind for kind in here if self.met[kind].when == self.met[here[-1]].when]
            settings = [kind for kind in latest if self.now["controls"][kind]["setting"]]
            kind = self.random.choice(settings or latest)
            alike = [each for each in settings if each.split()[0] == kind.split()[0]]
            self._take([kind] if self.thorough or not settings else alike)

    def _take(self, kinds):
        """Returns whether it is still on the same screen."""
        before, was = self.saved(), self.now
        words = ", ".join(f"{kind.split()[0]} “{was['controls'][kind]['words']}”" for kind in kinds[:4])
        self._press(Press(before, kinds, self.random.randrange(1, 2**31 - 1), words))
        self.pressed.update(self.now["pressed"])
        if self._screen() != self.screen:
            self._go_back(before)
            return False
        self._meet()
        if self.now["sheet"] and not was["sheet"] and not was["controls"][kinds[0]]["frame"]:
            self.openers.add(kinds[0])
        after, fresh = self.saved(), self.now["controls"].keys() - was["controls"].keys()
        only_opened = fresh and after.holds_the_same(before)
        if (after.files != before.files or self.now["shown"] != was["shown"]) and not only_opened:
            self._compare(after)
            if was["controls"][kinds[0]]["setting"] or (self.now["spoilt"] and not was["spoilt"]):
                self._restore(before)  # Or the rest would be pressed on a fight that is refused, or vast.
        return True

    def _screen(self):
        """Its address, without the name of the fight that it shows; and the rules that Set up is on."""
        place = re.sub(r"[\w-]+-e\d+$", "encounter", self.now["place"])
        return re.sub(r"[\w-]*\d[\w-]*", "#", place), self.now["rules"]

    def _meet(self):
        trail = self.trail or (Press(self.saved(), [], 1, ""),)
        for kind, control in self.now["controls"].items():
            if (
                self.thorough
                or not control["frame"]
                or not any(kind in each for each in self.pressed_at.values())
            ):
                self.met.setdefault(kind, Meeting(self.presses, trail))

    def _reach(self, kind):
        """Go back to what was saved a few presses before it was met, and press those again."""
        trail = self.met[kind].trail
        for start in reversed(range(len(trail))):
            self._go_back(trail[start].before)
            self.trail = trail[:start]
            if (
                all(self._press(each) for each in trail[start:] if each.kinds)
                and kind in self.now["controls"]
            ):
                return
        self._fail(f"{kind} was on offer, and cannot be reached again")

    def _press(self, press):
        """Returns whether it was on offer."""
        self.draws.seed(press.seed)
        self.trail = (*self.trail, press)
        if not self._ask("press", kinds=press.kinds, seed=press.seed, values=self.values):
            return False
        self.presses += 1
        for other in self.tab.context.pages[1:]:
            other.close()
        return True

    def _compare(self, saved):
        if self.now["passing"]:
            return
        self._ask("tidied")
        shown, trail = self.now["shown"], self.trail
        self._restore(saved, self.link if self.thorough else None)
        self.trail = trail
        self._expect_the_same(shown.split("\n"), self.now["shown"].split("\n"))

    def _expect_the_same(self, shown, saved):
        if shown != saved:
            lines = list(difflib.unified_diff(shown, saved, "shown", "saved", lineterm="", n=2))
            self._note("\n".join(["what is saved is not what was shown", *lines[:40]]))

    def saved(self):
        return Saved(self.now["place"], self.now["storage"], files_in(self.home))

    def _go_back(self, saved):
        self._restore(saved, self.link if self._screen()[1] not in ("", self.screen[1]) else None)

    def _restore(self, saved, link=None):
        """As a server that has just started shows it. With a `link` the page is loaded, else drawn again."""
        self.app.extensions["sessions"], self.trail = Sessions(), ()
        files = files_in(self.home)
        for path in files.keys() - saved.files.keys():
            path.unlink()
        for path, contents in saved.files.items() - files.items():
            path.write_bytes(contents)
        if saved.place and not link:
            self._ask("open", place=saved.place, storage=saved.storage)
            return
        self.link = link or self.link
        self._ask("store", storage=saved.storage)
        self.tab.goto(f"{self.link}?{self.random.random()}#{saved.place}")
        self._ask("look")

    def _ask(self, act, **given):
        try:
            found = self.tab.evaluate(f"(given) => walker.{act}(given)", given)
        except Error as error:
            self._fail(error.message)
        if FAULTS:
            self._fail("a script or the server failed")
        if found:
            self.now = json.loads(found)
            if self.now["nonsense"]:
                self._note(f"the page says “{self.now['nonsense']}”")
            if self.now["sideways"]:
                self._note("the page scrolls sideways")
        return found

    def _note(self, fault):
        self.faults.setdefault(
            fault, f"{self.name}, after {' > '.join(each.words for each in self.trail[-5:])}"
        )

    def _fail(self, why):
        self._note("\n".join([why, *FAULTS[:1]]))
        FAULTS.clear()
        raise StuckError


def files_in(home):
    """Without solutions, which change nothing, or locks."""
    kept = (each for each in home.iterdir() if each.name != "cache")
    paths = (path for each in kept for path in (each, *each.rglob("*")))
    return {path: path.read_bytes() for path in paths if path.is_file() and not path.name.startswith(".")}
