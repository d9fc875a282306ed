"""Polls, lost requests and replies, retries, a second tab and a seat, in every order around an open sheet."""

import itertools
import os
import random
import re
import time
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from tests.yomi.typed import obey
from tests.yomi.web.conftest import PATIENCE, settle
from tests.yomi.web.test_browser import press
from yomi import load_scenario
from yomi.advice.character import Character
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import read_plan
from yomi.play.seats import tokens
from yomi.play.table.table import Table, TableRequest, start_table

pytestmark = pytest.mark.slow

FIGHTER = "hp 40 str 14 dex 12 con 12 weapon club d4"
ORDERS = list(itertools.permutations(("send", "other", "poll")))
"""After each, one more poll may come, and then the person tries again."""
HOW = list(itertools.product(("request", "reply"), ("tab", "seat"), (False, True)))
"""What is lost, who else moves, and whether that poll comes. Without YOMI_THOROUGH each order gets one."""
NO_LONG_PAUSES = """(() => {
    const wait = setTimeout;
    window.setTimeout = (act, ms) => wait(act, ms > 1000 && ms < 2000 ? 10 : ms);
})()"""
"""The page waits over a second before its last retry."""


def table(*lines):
    scenario = load_scenario(a=f"Odo {FIGHTER}", b=f"Thug {FIGHTER}")
    return "tables", start_table(TableRequest(scenario, Character(), seed=1)), ("hit b 1", *lines)


def encounter(*lines):
    keys = {"party": [f"Odo {FIGHTER}", f"Ilse {FIGHTER}"], "foes": [f"5 Thug {FIGHTER}"]}
    return (
        "encounters",
        Encounter.start(read_plan(keys), seed=1),
        ("odo 30 ilse 29 thug 1 28", *lines),
    )


@dataclass
class Sheet:
    fight: object
    lines: tuple
    taps: tuple
    fields: dict
    button: object
    told: str


def start(pattern):
    return re.compile(f"^{pattern}")


WON = ("npc dodge", "grab")
SHEETS = {
    "attack": Sheet(table, (), (start("More$"), "An attack from"), {"Damage": "3"}, "It hit", "Thug takes 3"),
    "numbers": Sheet(
        table,
        (),
        (start("More$"), "Change the numbers"),
        {"Odo's hit points": "-3"},
        start("Change$"),
        "to 37",
    ),
    "stunt": Sheet(table, WON, ("Something else",), {"Instead": "bites"}, "Do it", "Odo bites"),
    "hurt": Sheet(encounter, (), ("Ilse 40/40",), {"Hit points, like": "3"}, "Hurt", "Ilse takes 3"),
    "ordinary attack": Sheet(
        encounter, (), ("Ordinary attack",), {"Damage, like": "3"}, start("Hit$"), "Odo attacks"
    ),
    "scores": Sheet(
        encounter, (), ("Ilse 40/40", "Weapon, rage"), {"Hit points": "-3"}, start("Change$"), "Ilse takes 3"
    ),
    "all choices": Sheet(
        encounter, (), (start("All . choices"),), {}, "Challenge Thug 5", "Odo challenges Thug 5"
    ),
    "stunt among others": Sheet(
        encounter,
        ("challenge thug 1", "accept", "next", *WON),
        ("Something else",),
        {"Instead": "bites"},
        "Do it",
        "Odo bites",
    ),
}


class Network:
    """No poll gets through unless it is let, and orders lose what they are told to."""

    def __init__(self, page):
        self.page, self.losing, self.polling, self.lost = page, None, False, 0
        page.route(re.compile(r"/page/(tables|encounters)/"), self.carry)
        page.evaluate(NO_LONG_PAUSES)
        page.add_init_script(NO_LONG_PAUSES)

    def carry(self, route):
        if route.request.method == "GET":
            is_poll = "yomi-job" not in route.request.headers
            return route.abort() if is_poll and not self.polling else route.continue_()
        if self.losing == "reply":
            route.fetch()
        self.lost += bool(self.losing)
        return route.abort() if self.losing else route.continue_()

    def poll(self):
        self.polling = True
        for _ in range(2):  # The second is asked only once the first has been drawn.
            with self.page.expect_response(
                lambda reply: reply.request.method == "GET" and "/page/" in reply.url
            ):
                self.page.evaluate("dispatchEvent(new Event('online'))")
        self.polling = False

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(10)


def click(within, name):
    """As a key would, so without the page's pause against a double tap."""
    within.get_by_role("button", name=name).last.dispatch_event("click")


@pytest.fixture
def played(monkeypatch):
    """Each command that is carried out, with the revision that it met."""
    found = []
    for kind in (Table, Encounter):

        def watched(session, command, play=kind._play):
            done = play(session, command)
            found.append((session.record.revision, command))
            return done

        monkeypatch.setattr(kind, "_play", watched)
    return found


@pytest.mark.parametrize("name", SHEETS)
def test_nothing_is_played_twice_or_for_the_wrong_fighter(page, running, played, name):
    sheet, network, rng = SHEETS[name], Network(page), random.Random(name)
    ways = rng.sample(HOW, len(HOW))
    cases = (
        itertools.product(ORDERS, ways)
        if os.environ.get("YOMI_THOROUGH")
        else zip(ORDERS, ways, strict=False)
    )
    tab, dialog = page.context.new_page(), page.get_by_role("dialog")

    def from_a_tab():
        tab.goto(f"{running.link}#table/{session.id}")
        with tab.expect_response("**/undo"):
            click(tab, "Undo")
        tab.goto(f"{running.link}#table")
        expect(tab.locator(".dock")).to_have_count(0)

    def from_a_seat():
        seats = tokens.arrange(session.match_id, kind, session.id, people, "", "")
        for who in people:
            link = f"{running.link}seat/{tokens.token(session.match_id, seats, who)}/"
            seen = page.request.get(f"{link}view").json()
            if buttons := seen["question"]["buttons"]:
                move = {"turn": seen["turn"], "action": buttons[0]["action"], "step": "one"}
                assert page.request.post(f"{link}move", data=move).ok
                return
        from_a_tab()  # It is the game master's turn.

    def send():
        if dialog.count():
            click(dialog, sheet.button)
            settle(page)

    for order, (lost, other, polled) in cases:
        kind, session, lines = sheet.fight(*sheet.lines)
        people = {"a": "Odo"} if kind == "tables" else {"Odo": "Odo", "Ilse": "Ilse"}
        for line in lines:
            obey(session, line)
        page.evaluate("document.querySelector('.dock')?.remove()")
        page.goto(f"{running.link}#table/{session.id}")
        page.locator(".dock").wait_for()
        settle(page)
        for each in sheet.taps:
            click(page, each)
        for label, text in sheet.fields.items():
            dialog.get_by_role("textbox", name=label).first.fill(text)
        seen, own, others = session.record.revision, 0, 0
        played.clear()
        for event in (*order, *["poll"] * polled):
            if event == "send":
                network.losing, before = lost, len(played)
                send()
                network.losing, own = None, len(played) - before
                assert own == (lost == "reply" and not others)
            elif event == "other":
                (from_a_tab if other == "tab" else from_a_seat)()
                network.until(lambda own=own: len(played) > own)
                others = 1
            else:
                network.poll()
        story = session.refresh().log
        send()
        case = order, lost, other, polled
        assert len(played) == own + others and session.refresh().log == story, case
        assert played[0][0] == seen, case
        if other == "seat" and played[-1][1].kind != "undo":
            assert sum(sheet.told in line for line in story) == own, (case, story)
        if dialog.count():
            expect(dialog).to_contain_text("moved on")
            click(dialog, "Close")
    assert network.lost >= len(ORDERS)


def test_a_retry_after_a_lost_request_is_played(page, running):
    network, (_, session, _) = Network(page), table()
    page.goto(f"{running.link}#table/{session.id}")
    press(page, "More")
    press(page, "An attack from outside")
    page.get_by_role("textbox", name="Damage").fill("3")
    network.losing = "request"
    press(page, "It hit")
    expect(page.get_by_role("dialog")).to_contain_text("not answering")
    network.losing = None
    network.poll()
    press(page, "It hit")
    assert session.refresh().facts["b.hp"] == "37"


def test_the_game_masters_screen_says_when_it_is_no_longer_live(page, running):
    (_, session, _), trouble = table(), page.locator(".trouble")
    page.goto(f"{running.link}#table/{session.id}")
    expect(page.locator(".dock")).to_be_visible()
    running.stop()
    expect(trouble).to_contain_text("No connection")
    running.start()
    expect(trouble).to_be_empty()
    Table.STORE.delete(session.id)
    expect(trouble).to_contain_text("no longer there")
    assert table()[1].id == session.id
    expect(trouble).to_contain_text("another has its name")
