"""A game master and players, each on a device of their own."""

import itertools
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.yomi.web.conftest import new_device, watched
from tests.yomi.web.test_browser import press, settle, start, touch, visit
from yomi.play.orders import Respond
from yomi.play.seats.versus import MATCHES, Versus

pytestmark = pytest.mark.slow


@pytest.fixture
def phone(page):
    """Opens a link in a browser that shares nothing with the game master's."""

    def opened(link):
        own = stack.enter_context(watched(stack.enter_context(new_device("phone")), link))
        own.goto(link)
        own.wait_for_selector(".dock")
        return own

    with ExitStack() as stack:
        yield opened


def seat_link(page, name=None):
    if not page.get_by_role("dialog").count():
        press(page, "Seats")
    page.wait_for_selector(".qr")
    settle(page, "[data-resting]")
    if name:
        page.get_by_role("dialog").get_by_label(name, exact=True).check()
        page.get_by_role("img", name=f"QR code for {name}").wait_for()
    return page.get_by_role("link", name="Open it here").get_attribute("href")


def start_match(page):
    visit(page, "Play", "[name=player-a]")
    page.get_by_label("Rock-paper-scissors").check()
    page.get_by_label("Player A").fill("Ana")
    page.get_by_label("Player B").fill("Ben")
    press(page, "Start the match")
    page.wait_for_selector(".dock")


class BadWiFi:
    """It loses a request, loses a reply, or delivers a request twice and every earlier one again."""

    def __init__(self, device, faults):
        self.faults, self.done, self.sent = itertools.cycle(faults), set(), []
        device.route("**/move", self.carry)

    def carry(self, route):
        self.done.add(fault := next(self.faults))
        if fault == "lose the request":
            return route.abort()
        self.sent.append(route.request.post_data)
        for earlier in self.sent if fault == "repeat" else ():
            route.fetch(post_data=earlier)
        reply = route.fetch()
        return route.abort() if fault == "lose the reply" else route.fulfill(response=reply)


def test_no_move_is_lost_or_doubled_on_a_bad_network(page, phone, running):
    start_match(page)
    ana, ben = (phone(seat_link(page, name)) for name in ("Ana", "Ben"))
    press(page, "Close")
    faults = ["lose the request", "lose the reply", "repeat"]
    networks = BadWiFi(ana, faults), BadWiFi(ben, faults[1:])
    played = []

    def revealed(a, b):
        played.append({("a", a.lower()), ("b", b.lower())})
        for device in (page, ana, ben):
            expect(device.locator(".play")).to_contain_text(f"{30 - len(played)} rounds left")
            expect(device.locator(".face")).to_have_text([a, b])

    press(ana, "Rock")
    expect(ben.locator(".asking")).to_contain_text("Ana's move is in")
    expect(page.locator(".asking")).to_contain_text("Ben's move")
    press(ben, "Paper")
    revealed("Rock", "Paper")

    press(ben, "Rock")
    ben.reload()
    expect(ben.locator(".asking")).to_contain_text("You chose rock. Waiting for Ana.")
    expect(page.locator(".asking")).to_have_text(["Ana's moveSealed"])
    press(page, "Scissors")  # For Ana, whose phone is left alone.
    revealed("Scissors", "Rock")

    running.stop()
    settle(ana, "[data-resting]")
    for network in networks:
        network.faults = itertools.repeat("lose the request")
    ana.get_by_role("button", name="Paper").tap()
    expect(ana.get_by_role("status")).to_contain_text("No connection")
    running.start()
    for network in networks:
        network.faults = itertools.repeat("repeat")
    expect(ben.locator(".asking")).to_contain_text("Ana's move is in")
    press(ben, "Paper")
    revealed("Paper", "Paper")
    expect(ana.locator(".trouble")).to_be_empty()

    moves = MATCHES.read(MATCHES.names()[0]).moves
    assert [set(moves[i : i + 2]) for i in range(0, len(moves), 2)] == played
    assert networks[0].done == set(faults)


def test_a_player_sits_at_a_table_until_the_seat_is_taken_back(page, phone):
    start(page, "Play", "Start the fight")
    press(page, "More")
    press(page, "Choose Bandit's move")
    press(page, "Grab")
    mara = phone(link := seat_link(page))
    expect(mara.locator(".standing").last).not_to_contain_text("hp")
    page.get_by_label("Numbers").check()
    expect(mara.locator(".standing").last).to_contain_text("8/8 hp")
    press(mara, "Punch")
    for device in (page, mara):
        expect(device.locator(".face")).to_have_text(["Punch", "Grab"])
    press(page, "Take it back")
    expect(mara.get_by_role("heading")).to_have_text("No seat")
    expect(page.get_by_role("link", name="Open it here")).not_to_have_attribute("href", link)
    again = phone(seat_link(page))
    touch(again, again.get_by_role("button", name="Story"))
    expect(again.get_by_role("dialog")).to_contain_text("Mara: punch. Bandit: grab.")


def test_the_loser_is_told_who_won_and_the_match_is_listed_until_it_is_deleted(page, phone):
    start_match(page)
    ana = phone(seat_link(page, "Ana"))
    press(page, "Close")
    match = Versus.open(MATCHES.names()[0])
    for action in ["paper"] * 29 + ["scissors"]:
        for side, move in (("a", "rock"), ("b", action)):
            match.take(match.order(Respond(answer=move, side=side)))
    for device in (ana, page):
        expect(device.locator(".dock .headline")).to_have_text("Ben wins the match.")
        expect(device.locator(".verdict")).to_have_text("Last exchange")
    touch(page, page.get_by_role("link", name="Another match"))
    expect(page.get_by_role("link", name="Ana against Ben")).to_contain_text("Over")
    press(page, "Delete Ana against Ben")
    press(page, "Delete it")
    expect(page.get_by_role("link", name="Ana against Ben")).to_have_count(0)
    assert not MATCHES.names()
