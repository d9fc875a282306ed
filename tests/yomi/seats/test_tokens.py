"""A seat's token opens that seat, and nothing else."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import segno

from tests.yomi.seats.conftest import TOKEN, Host, Phone
from yomi.play.seats.tokens import SEATINGS
from yomi.play.table.table import Table
from yomi.web import guard
from yomi.web.app import create_app

SEAT_ROUTES = {
    ("GET", "/seat/<token>/"),
    ("GET", "/seat/<token>/static/<path:filename>"),
    ("GET", "/seat/<token>/view"),
    ("POST", "/seat/<token>/move"),
}


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def every_request(app, **values):
    """Each method of each rule, with the names of things that are really there."""

    def value(found):
        choices = re.match(r"any\((\w+)", found[1])
        return choices[1] if choices else values.get(found[1].rpartition(":")[2], "undo")

    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"OPTIONS", "HEAD"}:
            yield method, rule.rule, re.sub(r"<([^>]+)>", value, rule.rule)


@pytest.mark.parametrize("held", ["a seat's", "a revoked one", "none"])
def test_every_route_with_each_token(host, home, held):
    table = host.table()
    (old,), (new,) = host.phones(table), host.phones(table, back="a")
    token = {"a seat's": new.path, "a revoked one": old.path, "none": "/seat/none/"}[held].split("/")[2]
    stranger, before, opened = host.app.test_client(), files(home), set()
    stranger.set_cookie("yomi-None", token)
    body = {"turn": "", "action": "punch", "step": "1", "answer": "punch", "revision": 1, "back": "a"}
    names = {"token": token, "name": table.split("/")[1], "kind": "tables", "filename": "js/seat.js"}
    tried = list(every_request(host.app, **names))
    for method, rule, path in tried:
        response = stranger.open(path, method=method, json=body, query_string={"token": token})
        if response.status_code != 403:
            opened.add((method, rule))
        assert "Set-Cookie" not in response.headers
        response.close()
    assert len(tried) > 40
    assert opened == (SEAT_ROUTES if held == "a seat's" else set())
    assert files(home) == before


def test_a_new_route_is_closed_to_a_seat_unasked(host):
    (phone,) = host.phones(host.table())
    app = create_app(guard.Access((), TOKEN))
    app.add_url_rule("/seat/<token>/new", "new", lambda token: "secret")
    for path in ("new", "../../page/tables", "static/../../app.py", "static/../templates/index.html"):
        assert app.test_client().get(phone.path + path).status_code in (403, 404)


def test_a_seat_plays_only_its_own_fight_and_side(host):
    first, second = host.versus(), host.versus()
    (ana, _), (other, _) = host.phones(first), host.phones(second)
    mixed = other.path.partition(".")[0] + "." + ana.path.partition(".")[2]
    assert ana.client.get(f"{mixed}view").status_code == 403
    ana.look()
    ana.play("rock", side="b", who="b")
    assert host(first)["stage"]["asking"]["text"] == "Ben's move"
    ana.play("rock", 409)
    assert host(second)["stage"]["revision"] == 0


def test_taking_one_seat_back_leaves_the_other_and_the_move_that_was_in(host):
    match = host.versus()
    ana, ben = host.phones(match)
    ana.look()
    ana.play("rock")
    again, same = host.phones(match, back="a")
    assert same.path == ben.path and "no longer yours" in ana.get("").text
    assert again.look()["question"]["text"] == "You chose rock. Waiting for Ben."
    host(f"seats/{match}", {"back": "c"}, 400)


def test_a_later_fight_of_the_same_name_has_other_seats(host):
    table = host.table()
    (phone,) = host.phones(table)
    host.client.delete(f"/page/{table}")
    assert phone.get("view").status_code == 410
    assert host.table() == table
    assert phone.get("view").status_code == 410


def test_a_link_outlasts_the_server_and_names_an_address_that_phones_can_reach(host):
    table = host.table()
    (seat,) = host(f"seats/{table}", {})["seats"]
    assert seat["link"].startswith("http://192.0.2.5:80/seat/")
    assert [list(map(int, row)) for row in seat["code"]] == list(
        map(list, segno.make_qr(seat["link"]).matrix_iter())
    )
    phone = Phone(host.app, seat["link"])
    phone.look()
    sent = phone.play("punch")
    later = Phone(Host().app, seat["link"])
    assert later.look() == phone.sight
    later.play(**sent)
    assert later.sight == phone.sight


@pytest.mark.parametrize("body", [[], {}, {"turn": 1}, {"turn": "", "action": "", "step": "\ud800"}])
def test_a_malformed_move_is_refused(host, body):
    (phone,) = host.phones(host.table())
    assert phone.client.post(f"{phone.path}move", json=body).status_code == 400


def test_damage_is_not_described_to_a_seat(host, home):
    table = host.table()
    (phone,) = host.phones(table)
    (home / f"{table}.json").write_text("{")
    assert phone.get("view").json == {"message": "yomi could not do that. Ask the game master."}
    SEATINGS.path(SEATINGS.names()[0]).write_text("{")
    assert phone.get("view").status_code == 503 and str(home) not in phone.received[-1][2]


def test_eight_phones_are_turned_away_from_a_busy_fight_and_hold_no_thread(host):
    table = host.table()
    phones = [host.phones(table)[0] for _ in range(8)]
    busy = host.app.extensions["sessions"].using((Table, table.split("/")[1]))
    with busy as slot, slot.lock, ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda phone: phone.get("view").status_code, phones)) == {423}
    assert [phones[0].get("view").status_code for _ in range(2)] == [200, 304]
