import http.client
import json
import re
import shutil
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
import segno
from click.testing import CliRunner

from yomi.cli import main
from yomi.web import files, jobs, server
from yomi.web.app import PREFIX, create_app
from yomi.web.guard import MAX_REQUEST_BYTES, Access

PATIENCE = 90


def send(to, path, body=None, **headers):
    """A connection to our own server, on which the game master has sent a request."""
    connection = http.client.HTTPConnection("127.0.0.1", to.port, timeout=PATIENCE)
    usual = {"Content-Type": "application/json", "Authorization": f"Bearer {to.access.token}"}
    headers = usual | {k.replace("_", "-"): v for k, v in headers.items()}
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
    return connection


def reply(connection):
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return SimpleNamespace(status=response.status, text=text, headers=response.headers)


def test_it_listens_on_loopback_alone(running):
    assert running.server.address == "127.0.0.1"
    assert reply(send(running.server, "/")).status == 200


@pytest.mark.parametrize("path", ["/", "/page/menus", "/static/js/main.js"])
@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "localhost:1@evil.example", ""])
def test_a_foreign_host_is_refused(call, path, host):
    assert call.client.get(path, environ_overrides={"HTTP_HOST": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:81"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_changes_nothing(call, home, headers):
    body = {"scenario": call.scenario("cliff"), "name": "mine"}
    assert call.client.post("/page/save", json=body, headers=headers).status_code == 403
    assert not (home / "scenarios").exists()
    assert call.client.post("/page/save", json=body, headers={"Origin": "http://localhost"}).json["saved"]


@pytest.mark.parametrize("route", ["paste", "upload"])
def test_what_a_plain_form_could_send_is_refused(call, route):
    assert (
        call.client.post(f"/page/{route}", data='{"text": ""}', content_type="text/plain").status_code == 415
    )


def test_a_large_request_is_refused(running):
    found = reply(send(running.server, "/page/paste", {"text": "x" * MAX_REQUEST_BYTES}))
    assert found.status == 413
    assert "limit of 2 MB" in found.text


def test_the_policy_allows_only_our_own_files(call):
    policy = call.client.get("/").headers["Content-Security-Policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'", "'script'"}


def test_files_are_kept_by_the_browser_until_one_changes(call, monkeypatch, tmp_path):
    def script():
        return re.search(r'src="(.*main.js)"', call.client.get("/").text)[1]

    monkeypatch.setattr(files, "_FOLDER", shutil.copytree(files._FOLDER, tmp_path / "static"))
    before = script()
    with call.client.get(before) as kept, call.client.get("/static/js/main.js") as plain:
        assert kept.cache_control.immutable and plain.cache_control.no_cache
        assert (kept.mimetype, kept.data) == ("text/javascript", plain.data)
    assert script() == before
    (tmp_path / "static/js/lib/dom.js").write_text("")
    assert script() != before


def test_routes_keep_to_one_prefix():
    rules = {rule.rule for rule in create_app(Access()).url_map.iter_rules()}
    others = {rule for rule in rules if not rule.startswith((f"{PREFIX}/", "/seat/<token>/"))}
    assert others == {"/", "/static/<path:filename>"}


def test_a_request_cannot_name_a_file(call, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cliff = call.scenario("cliff")
    Path("private.toml").write_text(call("download", scenario=cliff)["text"])
    Path("private.csv").write_text(",x,y\nx,1,0\ny,0,1\n")
    for name in ("private.toml", str(tmp_path / "private.toml"), "../../private", "private"):
        for kind in ("scenario", "fighter", "terrain"):
            assert f"there is no {kind}" in call(f"library/{kind}", 400, name=name)["message"]
        call("solve", 400, scenario=name)
        call("solve", 400, scenario={**cliff, "terrain": name})
    call("bouts", 400, game="private.csv", player="me", side="a", opponent="reader")
    for route in ("bouts/..%5Cprivate", "tables/..%5Cprivate", "../static/../app.py"):
        assert call.client.get(f"/page/{route}").status_code == 404
    assert call.client.get("/static/../app.py").status_code == 404
    call("save", scenario=cliff, name="../../escape")
    assert list(tmp_path.rglob("escape*")) == [home / "scenarios" / "escape.toml"]


def test_solves_are_limited_and_block_nothing_else(call, running, slow):
    cliff, own = call.scenario("cliff"), running.server
    call("preview", scenario=cliff)
    body = {"scenario": {**cliff, "title": "Slow"}}

    def status(name):
        return json.loads(reply(send(own, f"/page/jobs/{name}")).text)

    solving = [send(own, "/page/preview", body, Yomi_Job=f"s{i}") for i in range(jobs.MAX_SOLVES)]
    assert all(slow.begun.acquire(timeout=PATIENCE) for _ in solving)
    waiting = [send(own, "/page/preview", body, Yomi_Job=f"w{i}") for i in range(jobs.MAX_WAITING)]
    give_up = time.monotonic() + PATIENCE
    while not all(status(f"w{i}")["waiting"] for i in range(jobs.MAX_WAITING)):
        assert time.monotonic() < give_up
    assert status("s0") == {"done": 0.4, "waiting": False, "compiling": False}
    assert not slow.begun.acquire(blocking=False)
    assert reply(send(own, "/page/preview", body)).status == 429
    assert reply(send(own, "/page/preview", {"scenario": cliff})).status == 200

    solving.pop().close()
    assert slow.cancelled.acquire(timeout=PATIENCE)
    assert slow.begun.acquire(timeout=PATIENCE)
    slow.release.set()
    assert {reply(each).status for each in solving + waiting} == {200}


@pytest.mark.parametrize(("name", "key", "value"), [("cliff", "a.hp", "12"), ("alive", "a.wounds", "5")])
def test_a_live_fight_that_solves_again_is_limited_and_can_be_cancelled(call, monkeypatch, name, key, value):
    scenario = call.scenario(name)
    scenario["a"] |= {"max_hp": 12} if name == "cliff" else {}
    table = f"tables/{call('tables', scenario=scenario, npc='b', temperament='master')['id']}"
    before = call(table)
    change = {"changes": {key: value}, "revision": 1, "match": before["stage"]["match"], "step": "one tap"}
    hung_up = {"waitress.client_disconnected": lambda: True}
    assert call.client.post(f"/page/{table}/change", json=change, environ_base=hung_up).status_code == 408
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "MAX_WAITING", 0)
        call(f"{table}/change", 429, **change)
    assert call(table) == before
    assert call(f"{table}/change", **change)["facts"][key] == value


def test_stopping_the_server_gives_up_its_solves(call, slow):
    own = server.Server(0)
    threading.Thread(target=own.run, daemon=True).start()
    asking = send(own, "/page/preview", {"scenario": {**call.scenario("cliff"), "title": "Slow"}})
    assert slow.begun.acquire(timeout=PATIENCE)
    own.stop()
    assert slow.cancelled.acquire(timeout=PATIENCE)
    asking.close()


def test_moves_sent_at_once_are_played_once(call, running):
    cliff = call.scenario("cliff")
    bout = call("bouts", game="rps", player="me", side="a", opponent="reader")["id"]
    table = call("tables", scenario=cliff, npc="b", temperament="master")["id"]
    moves = {
        f"/page/bouts/{bout}/answer": {"answer": "rock", "revision": 0},
        f"/page/tables/{table}/answer": {"answer": "punch", "revision": 1},
    }
    for path, body in moves.items():
        match = call(path.split("/", 2)[2].removesuffix("/answer"))["stage"]["match"]
        taps = [body | {"match": match, "step": f"tap {number}"} for number in range(4)]
        with ThreadPoolExecutor(4) as pool:
            replies = pool.map(reply, [send(running.server, path, tap) for tap in taps])
        first, *rest = sorted(each.status for each in replies)
        assert first == 200
        assert set(rest) <= {409, 423}
    assert len(call(f"bouts/{bout}")["turns"]) == 1
    assert call(f"tables/{table}")["revision"] == 2


@pytest.fixture
def lan_on_loopback(monkeypatch):
    monkeypatch.setattr(server, "EVERYWHERE", server.LOOPBACK)
    monkeypatch.setattr(server, "lan_addresses", lambda: ("192.0.2.5",))


@pytest.fixture
def stops_at_once(monkeypatch):
    run = server.Server.run
    monkeypatch.setattr(server.Server, "run", lambda self: (self.stop(), run(self)))


def test_lan_prints_a_new_link_and_its_code(run, lan_on_loopback, stops_at_once):
    printed, again = (run("serve", "--lan", "--no-browser", "--port", 0).stdout for _ in range(2))
    link = next(word for word in printed.split() if word.startswith("http://192.0.2.5:"))
    token = link.partition("?token=")[2]
    assert len(token) >= 20
    assert token not in again
    lines = [line for line in printed.splitlines() if line.startswith("█")]
    dark = [[int(block in half) for block in line] for line in lines for half in (" ▄", " ▀")]
    assert dark[:-1] == [list(row) for row in segno.make_qr(link).matrix_iter(border=2)]


def test_a_stream_without_blocks_gets_the_link_alone(lan_on_loopback, stops_at_once):
    printed = (
        CliRunner(charset="cp1252").invoke(main, ["serve", "--lan", "--no-browser", "--port", "0"]).stdout
    )
    assert "network, open http://192.0.2.5:" in printed
    assert "\\u" not in printed


def test_serve_opens_the_browser_without_the_links_key_on_its_command_line(run, stops_at_once, monkeypatch):
    links, opened = [], threading.Event()
    monkeypatch.setattr("webbrowser.open", lambda link: (links.append(link), opened.set()))
    run("serve", "--port", 0, "--no-browser")
    printed = run("serve", "--port", 0).stdout
    assert opened.wait(PATIENCE)
    (address, _, launch), (shown, _, key) = (
        link.partition("?token=") for link in (*links, printed.split()[3])
    )
    assert address == shown
    assert launch != key and min(len(launch), len(key)) >= 20


def test_a_busy_port_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in run("serve", "--port", port, "--no-browser", status=2).stderr


def test_lan_needs_a_network(run, monkeypatch):
    monkeypatch.setattr(server.ifaddr, "get_adapters", list)
    assert "not on a network" in run("serve", "--lan", "--port", 0, status=2).stderr
