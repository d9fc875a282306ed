import atexit
import json
import os
import re
import secrets
import shutil
import threading
import traceback
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from flask import got_request_exception

from yomi import load_scenario
from yomi.errors import InputError
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.web import files
from yomi.web.app import create_app
from yomi.web.guard import Access
from yomi.web.server import Server

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Each window would load an address bar, as pages of its own. This replaces Playwright's list of features.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument,PaintHolding,"
    "HttpsUpgrades,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
]
SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"},
    "desktop": {"viewport": {"width": 1200, "height": 800}},
}
HURRY = """{
    const later = setTimeout;
    setTimeout = (act, ms = 0) => ms < 5000 ? later(act, ms < 500 ? ms / 10 : ms) : 0;
}"""
"""Shortens the page's pauses for typing and for double taps, and never lets a toast fade."""
PATIENCE = 90
"""Seconds. Only a failing test waits this long, or the first solve on a new computer."""
WAIT = """async ([selector, seconds]) => {
    for (let i = 0; document.querySelector(selector); i++) {
        if (i > 100 * seconds) throw new Error(`${selector} never went away`);
        await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return document.documentElement.scrollWidth <= innerWidth;
}"""

FAULTS = []
"""What has gone wrong during this test, in any page or in the server."""


def settle(page, selector="[aria-busy=true]"):
    assert page.evaluate(WAIT, [selector, PATIENCE]), "the page scrolls sideways"


def game_master(app):
    """A client that sends the link's key with every request."""
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {app.extensions['access'].token}"
    return client


@pytest.fixture(scope="session")
def watched_scripts(tmp_path_factory):
    """A copy of the page's files, in which watch.js is shown every error that is caught. No line moves."""
    folder = shutil.copytree(files._FOLDER, tmp_path_factory.mktemp("page") / "static")
    for script in folder.glob("js/**/*.js"):
        source = re.sub(r"} catch {", "} catch (unnamed) {", script.read_text("utf-8"))
        source, watched = re.subn(r"} catch \((\w+)\) {", r"\g<0> caught(\1);", source)
        assert watched == source.count("} catch "), f"name the error in each catch of {script.name}"
        up = "./" if script.parent.name == "js" else "../"
        script.write_text(f'import "{up}watch.js"; {source}', "utf-8")
    shutil.copy(Path(__file__).with_name("watch.js"), folder / "js")
    return folder


@pytest.fixture(autouse=True)
def faultless(watched_scripts, monkeypatch):
    """Fails the test on a script's error, be it uncaught or shown as a message, and on the server's."""

    def crashed(_app, exception):
        FAULTS.append("".join(traceback.format_exception(exception)))

    monkeypatch.setattr(files, "_FOLDER", watched_scripts)
    FAULTS.clear()
    with got_request_exception.connected_to(crashed):
        yield
    assert not FAULTS, "\n".join(FAULTS)


class Caller:
    """Calls the routes as the page does, and checks the status."""

    def __init__(self):
        self.client = game_master(create_app(Access()))

    def __call__(self, path, status=200, **body):
        """A body with a `revision` is an order, and gets the rest of what one needs."""
        if "revision" in body:
            seen = self.client.get(f"/page/{path.rpartition('/')[0]}").json.get("stage", {})
            body = {"match": seen.get("match", ""), "step": secrets.token_hex(4)} | body
        response = self.client.post(f"/page/{path}", json=body) if body else self.client.get(f"/page/{path}")
        assert response.status_code == status, response.text
        return response.json

    def scenario(self, name):
        return self("library/scenario", name=name)


@pytest.fixture
def call():
    return Caller()


@pytest.fixture
def restarted():
    """Makes a server that shares nothing with `call` but the disk."""
    return Caller


class Running:
    """A real server on loopback. Each takes the last one's port, so that browsers keep the page's files."""

    port = 0

    def __init__(self):
        try:
            self.start()
        except InputError:
            Running.port = 0
            self.start()

    def start(self):
        self.server = Server(self.port)
        Running.port, self.link = self.server.port, f"http://127.0.0.1:{self.server.port}/"
        """A bookmark. A new browser, or one whose storage was cleared, must first open `server.link()`."""
        self.thread = threading.Thread(target=self.server.run, daemon=True)
        self.thread.start()

    def stop(self):
        self.server.stop()
        self.thread.join(PATIENCE)


@pytest.fixture
def running(home):
    server = Running()
    yield server
    server.stop()


class Slow:
    """Every brawl called "Slow" reports 40% done until it is released or cancelled."""

    def __init__(self):
        self.release = threading.Event()
        self.begun, self.cancelled = threading.Semaphore(0), threading.Semaphore(0)

    def hold(self, progress):
        try:
            progress(0.4)
            self.begun.release()
            while not self.release.wait(0.01):
                progress(0.4)
        except Exception:
            self.cancelled.release()
            raise


@pytest.fixture
def slow(monkeypatch):
    held, solve = Slow(), BrawlScenario.solve

    def solve_slowly(scenario, progress, **options):
        if scenario.title == "Slow":
            held.hold(progress)
        return solve(scenario, progress, **options)

    monkeypatch.setattr(BrawlScenario, "solve", solve_slowly)
    yield held
    held.release.set()


def missing(why):
    (pytest.fail if os.environ.get("YOMI_REQUIRE_BROWSER") else pytest.skip)(why)


@cache
def _chromium():
    """The system's, or else Playwright's own."""
    playwright = _playwright()
    names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        missing("no Chromium to test the page in (apt install chromium, or playwright install chromium)")
    return playwright.chromium.launch(executable_path=path, args=QUIET)


@cache
def _playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright


@pytest.fixture
def tab(faultless):
    """An empty page, whichever folder asks for it."""
    with new_device("desktop") as device:
        yield device.new_page()


def new_device(screen):
    """The only way to a browser, so that every page is watched."""
    context = _chromium().new_context(**SCREENS[screen], reduced_motion="reduce")
    context.on("weberror", lambda fault: FAULTS.append(fault.error.stack or fault.error.message))
    context.on("console", lambda line: "Security Policy" in line.text and FAULTS.append(line.text))
    context.set_default_timeout(1000 * PATIENCE)
    context.add_init_script(HURRY)
    return context


_kept_device = cache(new_device)


@contextmanager
def watched(device, link):
    """Its first tab. Any request that is not under `link` fails the test."""

    def check(asked):
        if link not in asked.url:
            FAULTS.append(f"asked for {asked.url}")

    device.on("request", check)
    yield next(iter(device.pages), None) or device.new_page()
    for tab in device.pages[1:]:
        tab.close()
    device.remove_listener("request", check)


@pytest.fixture
def stored():
    """What the browser holds from earlier visits: two drafts, as the first release left them."""
    fights = {"brawl": "cliff", "fisticuffs": "alive"}
    return {f"draft.{key}": load_scenario(name).data() | {"system": key} for key, name in fights.items()}


@pytest.fixture
def page(request, running, stored):
    """The page, on a phone unless the test is parametrised. Tests share the tab, as a new one is slow."""
    screen, blank = getattr(request, "param", "phone"), f"{running.link}static/icon.svg"
    held = {f"yomi.1.{key}": json.dumps(value) for key, value in stored.items()}
    with watched(_kept_device(screen), running.link[:-1]) as tab:
        if tab.url != blank:
            tab.goto(blank)
        tab.evaluate("sessionStorage.clear()")
        tab.evaluate("(held) => { localStorage.clear(); Object.assign(localStorage, held); }", held)
        tab.goto(f"{running.server.link()}#setup")
        settle(tab, "body:not(:has(.preview[aria-busy=false]))")
        yield tab
        if not tab.is_closed():
            tab.unroute_all(behavior="ignoreErrors")
            tab.set_viewport_size(SCREENS[screen]["viewport"])
            tab.goto(blank)
