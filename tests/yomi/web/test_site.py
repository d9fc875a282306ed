"""The static site, built and served from a subfolder. YOMI_SITE names one that is built already."""

import base64
import io
import os
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock
from openpyxl import Workbook
from playwright.sync_api import Error, expect

from tests.yomi.web.conftest import FAULTS, missing, new_device, settle
from tests.yomi.web.drivers import until
from tests.yomi.web.test_browser import press, touch
from tests.yomi.web.test_engines import engine  # noqa: F401
from yomi import load_scenario
from yomi.app.setup import links
from yomi.play.arenas import open_history
from yomi.scenario import library

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
BUILD = sys.executable, ROOT / "scripts" / "build_site.py"
UNDER = "/some%20one/yomi/"
LONG = load_scenario(ROOT / "tests/yomi/brawl/large/wide-hall.toml").data()
ASK = """async ([path, body]) => {
    const api = await import(new URL("lib/api.js", document.querySelector("[src$='/main.js']").src));
    return body ? api.post(path, body) : api.get(path);
}"""
"""Sends a request as the page does."""
NOTE = """async () => {
    const { edition } = JSON.parse(document.querySelector("meta[name=yomi-python]").content);
    const store = await import(new URL("store.js", document.querySelector("[src$='/start.js']").src));
    return (await store.note(edition)) ?? "";
}"""
SPY = """window.replies = [];
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
        const hear = ({ data }) => {
            if (data.kind !== "reply") return;
            this.removeEventListener("message", hear);
            replies.push([message.asked.address, data.status]);
        };
        if (message.asked) this.addEventListener("message", hear);
        send.call(this, message);
    };"""
"""Keeps the status of each of Python's replies, which the page no longer waits for once it has cancelled."""
FILL = """async () => {
    const opening = indexedDB.open("junk");
    opening.onupgradeneeded = () => opening.result.createObjectStore("junk", { autoIncrement: true });
    await new Promise((done) => (opening.onsuccess = done));
    const fits = (size) => new Promise((done) => {
        const writing = opening.result.transaction("junk", "readwrite");
        writing.objectStore("junk").add(crypto.getRandomValues(new Uint8Array(size)));
        [writing.oncomplete, writing.onabort] = [() => done(true), () => done(false)];
    });
    for (const size of [60_000, 5_000]) while (await fits(size));
}"""
KEPT_OFFLINE = "navigator.serviceWorker.controller !== null"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    if "YOMI_SITE" in os.environ:
        return Path(os.environ["YOMI_SITE"])
    if not shutil.which("npm"):
        missing("the site is built with Node.js and npm")
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "site"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            subprocess.run([*BUILD, folder], check=True)
    return folder


class Files(SimpleHTTPRequestHandler):
    """It lets the browser's own cache keep nothing, so only the site can."""

    def translate_path(self, path):
        if not path.startswith((UNDER, "/favicon.ico")):
            FAULTS.append(f"asked for {path}")
        return super().translate_path(path.removeprefix(UNDER))

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


class Host:
    def __init__(self, folder):
        self.folder = folder
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder))
        self.link = f"http://127.0.0.1:{self._server.server_port}{UNDER}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture
def host(built, tmp_path):
    running = Host(shutil.copytree(built, tmp_path / "site"))
    yield running
    running.stop()


@pytest.fixture
def phone(host):
    """A request to anywhere else fails the test, and so does an error in Python."""
    origin = host.link.removesuffix(UNDER)
    with new_device("phone") as device:
        device.on("request", lambda asked: origin in asked.url or FAULTS.append(f"asked for {asked.url}"))
        device.on(
            "console", lambda line: re.search("Traceback|Warning", line.text) and FAULTS.append(line.text)
        )
        yield device


def opened(phone, link):
    page = phone.new_page()
    page.goto(link)
    return loaded(page)


def loaded(page):
    page.wait_for_selector("main h1")
    settle(page, "#loading, [aria-busy=true]")
    return page


def ask(page, path, **body):
    return page.evaluate(ASK, [path, body or None])


def start_bout(page):
    """Of plain rock-paper-scissors."""
    bout = ask(page, "bouts", player="me", side="a", game="rps", opponent="reader")["id"]
    page.evaluate("(bout) => { location.hash = `train/bout/${bout}`; }", bout)
    page.wait_for_selector(".dock")
    return f"bouts/{bout}"


def steps(page, bout):
    return ask(page, bout)["stage"]["revision"]


def test_the_first_screen_needs_no_python_and_a_failed_download_is_told(phone, host):
    held = []
    phone.route("**/*.zst", lambda route: held.append(route))
    page = phone.new_page()
    page.goto(host.link)
    expect(page.locator("main h1")).to_be_visible()
    expect(page.get_by_role("progressbar", name="Loading")).to_be_visible()
    until(lambda: page.evaluate("document.querySelector('#loading progress').value") and held, "progress")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("could not load")
    phone.unroute_all(behavior="ignoreErrors")
    page.get_by_role("button", name="Reload").click()
    assert ask(loaded(page), "link", link="ledge")["keys"]["title"] == "On the ledge"


def test_a_later_visit_s_first_screen_needs_no_python_and_is_never_out_of_date(phone, host):
    phone.add_init_script("delete Navigator.prototype.serviceWorker")  # It would serve them.
    page = opened(phone, host.link)
    ask(page, "prepare/party", name="Crew", party=["ilse"])
    until(lambda: "Crew" in page.evaluate(NOTE), "the first screen's replies")
    held = []
    phone.route("**/*.zst", lambda route: held.append(route))
    later = phone.new_page()
    later.goto(host.link)
    expect(later.locator(".brawl-now")).to_contain_text("Crew")
    ask(page, "prepare/delete", name="Crew")
    assert "Crew" not in page.evaluate(NOTE)
    for route in held:
        route.abort()


def test_every_bundled_fight_has_the_desktop_s_value_or_is_marked_approximate(phone, host, call):
    page = opened(phone, f"{host.link}#fight=ledge")
    expect(page.locator(".headline")).to_contain_text("Tamsin wins 7 in 10")
    approximate = []
    for name in library.entries("scenario"):
        body = {"scenario": call.scenario(name)}
        there, here = ask(page, "preview", **body), call("preview", **body)
        if there["caveat"]:
            approximate.append(name)
        else:
            assert there["value"] == pytest.approx(here["value"], abs=2e-6), name
    assert len(approximate) <= 3, approximate
    for name in library.entries("encounter"):
        body = {"encounter": call("prepare/open", name=name)}
        there, here = ask(page, "prepare/matchups", **body), call("prepare/matchups", **body)
        for pair, same in zip(there["matchups"], here["matchups"], strict=True):
            assert pair["caveat"] or pair["with_friends"] == pytest.approx(same["with_friends"], abs=2e-6)


class Chromium:
    """As drivers.Browser."""

    def __init__(self, page):
        self.page, self.go, self.type = page, page.goto, page.fill

    def script(self, source):
        return self.page.evaluate(f"() => {{ {source} }}")

    def find(self, selector, words=""):
        self.page.locator(selector, has_text=words).last.wait_for()
        settle(self.page)

    def click(self, selector, words=""):
        touch(self.page, self.page.locator(selector, has_text=words).last)


def journey(browser, host):
    """A brawl and a lesson; then, with the server gone, a reload, a move and a cancelled solve."""

    def reload(hash):
        browser.go("about:blank")
        browser.go(f"{host.link}#{hash}")

    browser.go(host.link)
    browser.click("label", "Brakka")
    browser.type("[name='b.name']", "ogre")
    browser.find(".forecast", "in 10")
    browser.click("#move-punch")
    browser.find(".face", "Punch")
    table = browser.script("return location.hash.slice(1)")
    browser.click("#seats")
    browser.find("dialog", "yomi serve")
    browser.click("dialog [aria-label=Close]")

    browser.click("nav a", "Train")
    browser.click("button", "Lesson 1")
    for move in ("dodge", "punch", "grab"):
        browser.click(f"#move-{move}")
        browser.find(".marked", "beats")
        browser.click("button", "Next")
    for _ in range(5):
        browser.click("#move-punch")
    browser.click("button", "Finish")
    browser.find("button", "Next: ")

    until(lambda: browser.script(f"return {KEPT_OFFLINE}"), "the service worker")
    host.stop()
    reload(table)
    browser.find(".face", "Punch")
    browser.click("#tool-undo")
    browser.click("#move-grab")
    browser.find(".face", "Grab")
    browser.script("location.hash = 'train'")
    browser.find(".card", "1 of ")

    browser.script(f"{SPY} location.hash = 'fight={links.link_to(LONG)}';")
    cancel = "document.querySelector('.working progress[value] ~ button')"
    until(lambda: browser.script(f"const it = {cancel}; it?.click(); return Boolean(it)"), "a solve")
    browser.find("main", "The solve was cancelled.")
    until(lambda: ["/page/solve", 408] in browser.script("return replies"), "the solve to stop")
    browser.script("location.hash = 'fight=ledge'")
    browser.find(".headline", "Tamsin wins 7 in 10")


def test_a_brawl_a_lesson_and_a_reload_with_the_server_gone(phone, host):
    journey(Chromium(phone.new_page()), host)


def test_the_same_in_other_browsers(engine, host):  # noqa: F811
    journey(engine, host)


def test_importing_needs_nothing_that_the_first_visit_did_not_bring(phone, host, tmp_path):
    page = opened(phone, host.link)
    until(lambda: page.evaluate(KEPT_OFFLINE), "the service worker")
    host.stop()
    page.reload()
    rows = [["name", "hp", "str", "dex", "con"], ["Żółć", 9, 12, 12, 12]]
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(sheet := io.BytesIO())
    files = (
        sheet.getvalue(),
        "\n".join(",".join(map(str, row)) for row in rows).encode("utf-16"),
        "```statblock\nname: Żółć\nhp: 9\nstats: [12, 12, 12, 10, 10, 10]\n```".encode(),
        "<compendium><monster><name>Żółć</name><hp>9</hp><str>12</str><dex>12</dex><con>12</con></monster></compendium>".encode(),
        "**Żółć**\n\n| hp | str | dex | con |\n|---|---|---|---|\n| 9 | 12 | 12 | 12 |".encode(),
    )
    for file in files:
        found = loaded(page).evaluate(
            f"(file) => ({ASK})(['import', new Blob([new Uint8Array(file)])])", list(file)
        )
        assert [each["fighter"]["hp"] for each in found["fighters"]] == [9], file


def test_a_solve_that_nobody_asked_for_gives_way_and_is_begun_again(phone, host):
    page = opened(phone, host.link)
    page.evaluate(SPY + "null")
    page.evaluate(f"(given) => {{ window.preview = ({ASK})(given); }}", ["preview", {"scenario": LONG}])
    page.wait_for_selector(".working progress[value]")
    ask(page, "players")
    assert page.evaluate("preview")["caveat"]
    replies = [["/page/preview", 408], ["/page/players", 200], ["/page/preview", 200]]
    assert page.evaluate("replies") == replies


def test_a_file_that_kills_python_costs_only_that_request(phone, host):
    page = opened(phone, host.link)
    bout = start_bout(page)
    with pytest.raises(Error, match=r"more than this browser can take|could not be read"):
        ask(page, "paste", text="[" * 100_000)
    press(page, "Rock")
    assert steps(page, bout) == 1


def test_a_closed_tab_and_two_tabs_lose_no_move(phone, host):
    one = opened(phone, host.link)
    bout = start_bout(one)
    press(one, "Rock")
    link, other = one.url, opened(phone, one.url)
    assert steps(other, bout) == 1

    # Each adds a player at the same moment, again and again, so that one's write is late.
    adding = f"""(mark) => {{
        const ask = {ASK};
        const add = (n) => ask(["players", {{ player: mark + n }}]);
        window.added = Promise.all([...Array(30).keys()].map(add));
    }}"""
    one.evaluate(adding, "a")
    other.evaluate(adding, "b")
    one.evaluate("added"), other.evaluate("added")
    wanted = {f"{mark}{n}" for mark in "ab" for n in range(30)}
    assert wanted <= set(ask(one, "players")["players"])

    press(other, "Paper")
    press(one, "Scissors")  # It was drawn before Paper was played.
    expect(one.locator(".toast")).to_be_visible()
    press(one, "Scissors")
    one.close()
    other.close()
    assert steps(opened(phone, link), bout) == 3


def test_a_move_that_a_full_store_cannot_take_is_not_played(phone, host):
    page, origin = phone.new_page(), host.link.removesuffix(UNDER)
    tools = phone.new_cdp_session(page)
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1_000_000})
    page.goto(host.link)
    bout = start_bout(loaded(page))
    press(page, "Rock")
    shown = page.inner_text("main")
    page.evaluate(FILL)
    press(page, "Paper")
    expect(page.locator(".toast")).to_contain_text("no room left")
    assert (page.inner_text("main"), steps(page, bout)) == (shown, 1)
    assert ask(page, "backup", all=True)["base64"]
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    press(page, "Paper")
    page.reload()
    assert steps(loaded(page), bout) == 2


def test_a_refused_store_is_told_first_and_a_backup_goes_to_the_desktop(phone, host, run):
    page = phone.new_page()
    page.goto(f"{host.link}manifest.webmanifest")
    page.evaluate("new Promise((done) => (indexedDB.open('yomi', 99).onsuccess = done))")
    page.goto(host.link)
    expect(loaded(page).get_by_role("alert")).to_contain_text("ends with this tab")
    start_bout(page)
    press(page, "Rock")
    with page.expect_download() as backup:
        press(page, "Back up all")
    run("backup", "--restore", backup.value.path())
    assert [move.action for bout in open_history().past("me") for move in bout.moves] == ["rock"]


def undated(listed):
    """A browser keeps a file's time only to the millisecond."""
    return sorted(re.sub(r"(:\d\d)\.\d+", r"\1", str(each)) for each in listed)


def test_the_desktop_s_backup_is_restored_and_kept(phone, host, call, home):
    shutil.copytree(ROOT / "tests/released/cc40d75/home", home)
    made = call("backup", all=True)
    page = opened(phone, f"{host.link}#train")
    touch(page, page.locator("#profile"))
    file = {"name": made["name"], "mimeType": "application/zip", "buffer": base64.b64decode(made["base64"])}
    page.set_input_files("#backup-file", file)
    expect(page.get_by_role("dialog")).to_contain_text("Restored")
    page.reload()
    loaded(page)
    assert ask(page, "library") == call("library")
    for path, key in (("players", "players"), ("tables", "tables"), ("versus", "matches")):
        assert undated(ask(page, path)[key]) == undated(call(path)[key]) != []
    for player in call("players")["players"]:
        assert ask(page, "progress", player=player)["past"] == call("progress", player=player)["past"]


def test_a_new_edition_waits_until_it_is_whole_and_disturbs_no_open_tab(phone, host):
    page = opened(phone, host.link)
    until(lambda: page.evaluate(KEPT_OFFLINE), "the service worker")
    bout = start_bout(page)
    press(page, "Rock")

    (old,) = (host.folder / "static").iterdir()
    new = old.rename(old.with_name("0" * 12))
    for name in ("index.html", "service-worker.js"):
        text = (host.folder / name).read_text("utf-8").replace(old.name, new.name)
        (host.folder / name).write_text(text.replace('"edition": "', '"edition": "next'), "utf-8")
    update = """async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        const coming = registration.installing;
        while (!["activated", "redundant"].includes(coming.state)) {
            await new Promise((changed) => (coming.onstatechange = changed));
        }
        return coming.state;
    }"""
    hidden = (new / "icon.png").rename(host.folder / "icon.png")
    assert page.evaluate(update) == "redundant"
    hidden.rename(new / "icon.png")
    assert page.evaluate(update) == "activated"

    host.stop()
    press(page, "Paper")
    later = opened(phone, page.url)
    assert new.name in later.content()
    assert steps(later, bout) == 2


def test_the_build_replaces_nobody_else_s_files(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = subprocess.run([*BUILD, tmp_path], capture_output=True, text=True)
    assert done.returncode and "Choose another folder" in done.stderr
    assert (tmp_path / "index.html").read_text() == "mine"
