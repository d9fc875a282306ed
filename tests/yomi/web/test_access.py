"""Who gets in as the game master, and for how long."""

import re
import socket
import sys
import threading
from urllib.parse import urlsplit

import pytest

from tests.yomi.web.conftest import game_master, settle
from tests.yomi.web.test_guards import reply, send
from yomi import load_scenario
from yomi.web import guard, server
from yomi.web.app import create_app
from yomi.web.guard import Access

HERE, PHONE = "127.0.0.1", "192.0.2.9"
LAN = ("192.0.2.5",)


def stranger(to, path, **headers):
    return reply(send(to, path, **{"Authorization": ""} | headers))


def pass_in(text):
    return re.search(r'"yomi-pass" content="(.+?)"', text)[1]


def path_of(link):
    return f"/?{urlsplit(link).query}"


def test_another_account_gets_nothing_from_the_port(running):
    own = running.server
    for path in ("/", "/?token=", "/?token=wrong", "/?token=%C3%A9", "/page/tables", "/static/js/main.js"):
        for guess in ("", "wrong", "here.1.2", "é"):
            found = stranger(own, path, Cookie=f"yomi-{own.port}={guess}", Authorization=f"Bearer {guess}")
            assert found.status == 403
            assert own.access.token not in found.text and "Set-Cookie" not in found.headers


def test_the_cookie_that_other_ports_receive_opens_no_saved_data(running):
    own = running.server
    entered = stranger(own, path_of(own.link()))
    cookie, *limits = entered.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Lax"} <= set(limits) and own.access.token not in cookie
    again = stranger(own, "/", Cookie=cookie)
    assert again.status == 200 and "yomi-pass" not in again.text
    as_pass = f"Bearer {cookie.partition('=')[2]}"
    assert stranger(own, "/page/tables", Cookie=cookie, Authorization=as_pass).status == 403
    assert stranger(own, "/page/tables", Authorization=f"Bearer {pass_in(entered.text)}").status == 200


def test_the_link_on_the_browsers_command_line_works_once(running):
    own = running.server
    launch = path_of(own.launch_link())
    assert stranger(own, "/page/tables", Authorization=f"Bearer {launch.partition('=')[2]}").status == 403
    assert [stranger(own, launch).status for _ in range(2)] == [200, 403]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows a command line to other accounts")
def test_another_account_that_reads_the_command_line_first_neither_uses_nor_spends_it(running, monkeypatch):
    launch = path_of(running.server.launch_link())
    with monkeypatch.context() as patch:
        patch.setattr(server, "_account_of", lambda *ports: 54_321)
        assert stranger(running.server, launch).status == 403
    assert stranger(running.server, launch).status == 200


@pytest.mark.parametrize(("device", "stays"), [(HERE, True), (PHONE, False)])
def test_this_computer_stays_in_after_a_restart_and_a_phone_for_an_evening(monkeypatch, device, stays):
    first = Access(LAN)
    entered = (
        create_app(first).test_client().get(f"/?token={first.token}", environ_base={"REMOTE_ADDR": device})
    )

    def admitted(access, device=device):
        client, held = create_app(access).test_client(), {"Authorization": f"Bearer {pass_in(entered.text)}"}
        return (
            client.get("/page/tables", headers=held, environ_base={"REMOTE_ADDR": device}).status_code == 200
        )

    restarted = Access(LAN, key=first.key)
    assert admitted(restarted) and not admitted(Access(LAN))
    monkeypatch.setattr(guard, "PASS_SECONDS", -1)
    assert admitted(first) and admitted(restarted) == stays
    assert not admitted(restarted, PHONE)


@pytest.mark.slow
def test_a_bookmark_works_after_a_restart_and_beside_a_second_server(page, running, monkeypatch, tmp_path):
    assert page.url == f"{running.link}#setup"
    running.stop()
    running.start()
    with monkeypatch.context() as patch:
        patch.setenv("YOMI_HOME", str(tmp_path / "other"))
        second = server.Server(0)
    threading.Thread(target=second.run, daemon=True).start()
    try:
        assert page.context.request.get(second.link()).ok  # It shares the browser's cookies.
    finally:
        second.stop()
    page.goto(running.link)
    settle(page, "body:not(:has(.preview[aria-busy=false]))")
    assert page.url == f"{running.link}#setup"


def test_localhost_leads_to_the_name_that_has_the_pass(running):
    found = stranger(running.server, "/", Host=f"localhost:{running.port}")
    assert (found.status, found.headers["Location"]) == (303, running.link)


@pytest.mark.parametrize("name", ["Anas-MacBook.local", "192.0.2.77", "DESKTOP-4F2"])
def test_on_a_network_the_computer_answers_to_its_own_names_and_a_new_address(monkeypatch, name):
    monkeypatch.setattr(socket, "gethostname", lambda: "DESKTOP-4F2")
    app, host = create_app(Access(LAN)), {"Host": f"{name}:8420"}
    assert game_master(app).get("/page/tables", headers=host).status_code == 200
    assert app.test_client().get("/page/tables", headers=host).status_code == 403
    assert game_master(create_app(Access())).get("/page/tables", headers=host).status_code == 403


@pytest.mark.parametrize("name", ["evil.example", "a.local.evil.example", "192.0.2.5.evil.example"])
def test_any_other_name_gets_a_page_that_says_what_to_do(name):
    found = game_master(create_app(Access(LAN))).get("/", headers={"Host": name})
    assert (found.status_code, found.mimetype) == (403, "text/html")
    assert "Use the link" in found.text


def test_seats_follow_the_computer_to_a_new_address():
    client = game_master(create_app(Access(LAN, addresses_now=lambda: ("198.51.100.3",))))
    fight = {"scenario": load_scenario("cliff").data(), "npc": "b", "temperament": "master"}
    table = client.post("/page/tables", json=fight).json["id"]
    (seat,) = client.post(f"/page/seats/tables/{table}", json={}).json["seats"]
    assert urlsplit(seat["link"]).hostname == "198.51.100.3"
