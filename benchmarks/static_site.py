"""The static site in Chromium, from an empty cache on loopback, against a solve by an earlier release.

    python benchmarks/static_site.py FOLDER RELEASE [RUNS]

FOLDER is a built site. RELEASE is a checkout of cc40d75, whose `yomi solve ledge` is the yardstick: compiled
already, and with no cached solution. Files are served as GitHub Pages does: compressed, and fresh for ten
minutes. It needs playwright and psutil.
"""

import gzip
import mimetypes
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page, sync_playwright
from processes import yomi_afresh

EXCHANGES = 6
MOVES = "punch", "dodge", "grab"
THINKING_MS = 1_500
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--no-first-run"]
APPEARS = """async (selector) => {
    while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 20));
}"""
TAP = """async (selector) => {
    const [began, button] = [performance.now(), document.querySelector(selector)];
    button.click();
    do await new Promise(requestAnimationFrame); while (document.querySelector("[aria-busy=true]"));
    return (performance.now() - began) / 1000;
}"""


@contextmanager
def served(files: dict[str, bytes]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self.path.lstrip("/") or "index.html"
            if name not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
            self.send_header("Content-Length", str(len(files[name])))
            self.send_header("Cache-Control", "max-age=600")
            if is_compressed(name):
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(files[name])
            return None

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def is_compressed(name: str) -> bool:
    """Whether the server does it."""
    return not name.endswith((".zip", ".zst", ".png"))


def wait_for(page: Page, address: str, selector: str) -> float:
    began = time.perf_counter()
    page.goto(address, wait_until="commit")
    page.evaluate(APPEARS, selector)
    return time.perf_counter() - began


def peak_megabytes() -> float:
    """Of the browser's largest process, which holds the page and its worker. Only Linux tells."""
    peaks = [float("nan")]
    for process in psutil.Process().children(recursive=True):
        with suppress(OSError, psutil.Error):
            if "--type=renderer" in " ".join(process.cmdline()):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6)
    return max(peaks[1:] or peaks)


def visit(browser: Browser, address: str) -> dict[str, float]:
    phone = {"width": 390, "height": 780}
    with browser.new_context(viewport=phone) as device:
        found = {"first screen": wait_for(device.new_page(), address, "main h1")}
    with browser.new_context(viewport=phone) as device:
        page = device.new_page()
        page.set_default_timeout(120_000)
        found["#fight=ledge"] = wait_for(page, f"{address}#fight=ledge", ".mix")
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        exchanges = play(page, address)
        found |= {"an exchange": median(exchanges), "the longest exchange": max(exchanges)}
        found["megabytes"] = peak_megabytes()
        page.goto("about:blank")
        found["#fight=ledge, at a later visit"] = wait_for(page, f"{address}#fight=ledge", ".mix")
    return found


def play(page: Page, address: str) -> list[float]:
    """Brakka against an ogre in Brawl now: the time from each tap on a move until its result is drawn."""
    page.goto(f"{address}#brawl")
    page.click("label:has-text('Brakka')")
    page.fill("[name='b.name']", "ogre")
    page.wait_for_selector(".forecast p")
    page.click("#just-start")
    times: list[float] = []
    while len(times) < EXCHANGES:
        page.wait_for_selector("#tool-undo")
        page.wait_for_timeout(THINKING_MS)
        times.append(page.evaluate(TAP, f"#move-{MOVES[len(times) % 3]}"))
        page.wait_for_timeout(THINKING_MS)
        if not page.locator("#move-punch").count():  # A choice follows, or the end.
            page.click("#tool-undo")
    return times


def main() -> None:
    folder, runs = Path(sys.argv[1]).resolve(), int(sys.argv[3]) if sys.argv[3:] else 5
    plain = {each.relative_to(folder).as_posix(): each for each in folder.rglob("*") if each.is_file()}
    files = {
        name: (gzip.compress if is_compressed(name) else bytes)(path.read_bytes())
        for name, path in plain.items()
    }
    os.chdir(sys.argv[2])
    yomi_afresh("solve", "ledge")
    yardsticks, visits = [], []
    with served(files) as address, sync_playwright() as playwright:
        for _ in range(runs):
            yardsticks.append(yomi_afresh("solve", "ledge").seconds)
            with playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser:
                visits.append(visit(browser, address))
    yardstick = median(yardsticks)
    print(f"yardstick: {yardstick:.2f} s")
    print(f"the whole site: {sum(map(len, files.values())) / 1e6:.1f} MB compressed")
    print(f"peak memory: {median(each.pop('megabytes') for each in visits):.0f} MB")
    for name in visits[0]:
        seconds = median(each[name] for each in visits)
        print(f"{name}: {seconds:.2f} s, {seconds / yardstick:.2f} times the yardstick")


if __name__ == "__main__":
    main()
