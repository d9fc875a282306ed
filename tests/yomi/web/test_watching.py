"""What fails a browser test that looks for nothing."""

import pytest

from tests.yomi.web.conftest import FAULTS, new_device
from tests.yomi.web.test_browser import press, start

pytestmark = pytest.mark.slow

MISTAKES = {
    "uncaught": "setTimeout(() => null.first, 0)",
    "unhandled": "void Promise.resolve().then(() => null.first)",
    "handled": "void Promise.resolve().then(() => null.first).catch(() => {})",
}


def faults_so_far(page):
    """They then no longer fail the test."""
    page.evaluate("new Promise((done) => setTimeout(() => setTimeout(done, 0), 0))")
    found, FAULTS[:] = "\n".join(FAULTS), []
    return found


def test_a_mistake_is_heard_in_any_tab_of_any_device(running):
    with new_device("phone") as device:
        other = device.new_page()
        other.goto(running.server.link())
        other.wait_for_selector("h1")
        for name, mistake in MISTAKES.items():
            other.evaluate(mistake)
            assert "reading 'first'" in faults_so_far(other), name


@pytest.mark.parametrize("broken", [True, False])
def test_a_mistake_that_is_shown_as_a_lost_connection_is_told_from_one(page, broken):
    start(page, "Play", "Start the fight")
    if broken:
        page.evaluate("Object.defineProperty(Response.prototype, 'ok', { get: () => null.first })")
    else:
        page.route("**/answer", lambda route: route.abort())
    press(page, "Punch")
    page.wait_for_selector(".toast")
    heard = faults_so_far(page)
    assert ("reading 'first'" in heard) if broken else not heard


def test_a_crash_of_the_server_is_heard(restarted, monkeypatch):
    monkeypatch.setattr("yomi.web.files.page", lambda: 1 / 0)
    restarted().client.get("/")
    assert "ZeroDivisionError" in FAULTS.pop()
