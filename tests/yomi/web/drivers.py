"""Debian's Firefox and WebKit, which Playwright cannot drive. Both take WebDriver's commands."""

import http.client
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

PATIENCE = 90
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_FIREFOX = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # So that it calls none of its makers' services.
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
}
_READY = """const [selector, words] = arguments;
    if (document.querySelector("[data-resting], [aria-busy=true]")) return null;
    const found = [...document.querySelectorAll(selector)].findLast((it) => it.textContent.includes(words));
    found?.scrollIntoView({ block: "center" });
    return found ?? null;"""


class RefusedError(Exception):
    pass


def until(attempt, what, *passing):
    """The first true result of `attempt`, which may raise the `passing` errors meanwhile."""
    give_up, last = time.monotonic() + PATIENCE, None
    while time.monotonic() < give_up:
        try:
            if found := attempt():
                return found
        except passing as error:
            last = error
        time.sleep(0.03)
    raise AssertionError(f"gave up waiting for {what}") from last


class Browser:
    def __init__(self, command):
        self.command = command

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._leave()

    def _leave(self):
        """No page is left without a look at the errors that watch.js has kept."""
        assert self.script("return window.faults ?? []") == []

    def go(self, link):
        self._leave()
        self.command("Navigate", "url", url=link)

    def script(self, source, *args):
        return self.command("ExecuteScript", "execute/sync", script=source, args=args)

    def find(self, selector, words=""):
        """The last such element, once the page is at rest."""
        return until(lambda: self.script(_READY, selector, words), (selector, words), RefusedError)[_ELEMENT]

    def click(self, selector, words=""):
        def attempt():
            found = self.find(selector, words)
            return self.command("ElementClick", f"element/{found}/click", id=found) or True

        until(attempt, (selector, words), RefusedError)

    def type(self, selector, text):
        found = self.find(selector)
        self.script("arguments[0].select()", {_ELEMENT: found})
        self.command("ElementSendKeys", f"element/{found}/value", id=found, text=text)


@contextmanager
def _running(*command, env=(), **options):
    """With all that it starts, which ends with it."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    with subprocess.Popen(command, env=os.environ | dict(env), start_new_session=True, **quiet) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def firefox(program, folder):
    """Through Marionette, its own remote protocol: Debian has no geckodriver."""
    prefs = (f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in _FIREFOX.items())
    (folder / "user.js").write_text("".join(prefs))
    with ExitStack() as stack:
        options = "--headless", "--marionette", "--no-remote", "--profile", folder
        stack.enter_context(_running(program, *options, env={"HOME": str(folder)}))
        port = until(lambda: int((folder / "MarionetteActivePort").read_text()), program, OSError, ValueError)
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE))
        stream = stack.enter_context(connection.makefile("rb"))

        def read():
            digits = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(digits)))

        def command(name, _path, **body):
            message = json.dumps([0, 0, f"WebDriver:{name}", body]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = read()
            if error:
                raise RefusedError(error)
            return result.get("value")

        read()
        command("NewSession", "")
        command("SetWindowRect", "", width=500, height=900)
        yield stack.enter_context(Browser(command))


@contextmanager
def webkit(program, folder):
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    with ExitStack() as stack:
        options = "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "500x900x24"
        screen = stack.enter_context(_running("Xvfb", *options, stdout=subprocess.PIPE))
        env = {"DISPLAY": f":{int(screen.stdout.readline())}", "HOME": str(folder), "NO_AT_BRIDGE": "1"}
        env |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_DISABLE_DMABUF_RENDERER": "1"}
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        stack.enter_context(_running(program, f"--port={port}", "--host=127.0.0.1", env=env))

        def post(path, **body):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
            try:
                connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
                response = connection.getresponse()
                value = json.load(response)["value"]
            finally:
                connection.close()
            if response.status != 200:
                raise RefusedError(value)
            return value

        session = until(lambda: post("/session", capabilities={}), program, ConnectionError)["sessionId"]
        post(f"/session/{session}/window/rect", width=390, height=844)
        browser = Browser(lambda _name, path, **body: post(f"/session/{session}/{path}", **body))
        yield stack.enter_context(browser)
