"""Person against person."""

import random

import pytest

from tests.yomi.seats.conftest import Host
from yomi.errors import StorageError
from yomi.play.arenas import open_history
from yomi.play.seats.versus import MATCHES


def exchange(phones, *actions):
    for phone in phones:
        phone.look()
    for phone, action in zip(phones, actions, strict=True):
        phone.play(action)  # The second answers the view from before the first was in.


def moves(player):
    return [move.action for bout in open_history().past(player) for move in bout.moves]


def test_each_gets_their_own_review_and_history(host):
    ana, ben = host.phones(host.versus())
    own = [random.Random(number).choice(["rock"] * 8 + ["paper", "scissors"]) for number in range(30)]
    for action in own:
        assert ana.look()["review"] is None
        exchange((ana, ben), action, "paper")
    first, second = ana.look()["review"], ben.look()["review"]
    assert (first["headline"], second["headline"]) == ("Ben read you.", "You read Ana.")
    won, lost = own.count("scissors"), own.count("rock")
    assert first["lines"]["Exchanges"] == f"You won {won} and Ben {lost}, of 30."
    assert first["tells"][0].startswith("You play rock") and second["tells"][0].startswith("You play paper")
    assert (moves("Ana"), moves("Ben")) == (own, ["paper"] * 30)
    results = [open_history().bouts(name)[0].result for name in ("Ana", "Ben")]
    assert results == [won - lost, lost - won]


def test_even_play_is_not_called_a_read(host):
    phones = host.phones(host.versus())
    for number in range(30):
        exchange(phones, *(("rock", "paper", "scissors")[each % 3] for each in (number, number // 3)))
    assert {phone.look()["review"]["headline"] for phone in phones} == {"Neither of you read the other."}


@pytest.mark.parametrize("name", ["cliff", "alive", "wake-up"])
@pytest.mark.slow
def test_any_rule_set_plays_to_its_reviews_and_opens_again_as_it_was(host, name):
    match, rng = host.versus(name), random.Random(1)
    phones = host.phones(match)
    while asked := [phone for phone in phones if phone.choices]:
        phone = rng.choice(asked)
        phone.play(rng.choice(phone.choices))
    later = Host()
    assert later(match) == host(match) and [each["over"] for each in later("versus")["matches"]] == [True]
    for phone, again in zip(phones, later.phones(match), strict=True):
        assert phone.look() == again.look() and "Mistakes" in phone.sight["review"]["lines"]
    assert sum(open_history().bouts(each)[0].result for each in ("Ana", "Ben")) == pytest.approx(1)


def test_the_host_enters_either_move_and_undoes_a_whole_exchange(host):
    match = host.versus()
    ana, ben = host.phones(match)
    host.step(match, "undo", 400)
    exchange((ana, ben), "rock", "rock")
    host.step(match, "answer", side="b", answer="scissors")
    assert ben.choices == [] and ana.look()["reveal"]["verdict"] == "No winner"
    host.step(match, "answer", answer="paper")
    assert (ana.look()["reveal"]["verdict"], ben.look()["reveal"]["verdict"]) == ("Ben wins", "You win")
    host.step(match, "undo")
    assert ana.choices and ben.choices and moves("Ben") == ["rock"]
    assert Host()(match) == host(match)
    assert [each["players"] for each in host("versus")["matches"]] == ["Ana against Ben"]


def test_a_move_that_cannot_be_saved_is_not_played(host, monkeypatch):
    match = host.versus()
    ana, _ = host.phones(match)
    before = ana.look()

    def full(*_):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("yomi.storage.saves.write_file", full)
        sent = ana.play("rock", 503)
    assert ana.look() == before
    ana.play(**sent)
    assert MATCHES.read(match.split("/")[1]).moves == (("a", "rock"),)


@pytest.mark.parametrize(("players", "key"), [(("", "Ben"), "player-a"), (("Ana", " ana"), "player-b")])
def test_two_names_are_needed(host, players, key):
    body = {"game": "rps", "player-a": players[0], "player-b": players[1]}
    assert host("versus", body, 400)["key"] == key


def test_the_end_names_the_winner_and_each_replay_says_what_the_seat_said(host, run):
    match = host.versus()
    phones = host.phones(match)
    for action in ["paper"] * 24 + ["scissors"] * 6:
        exchange(phones, "rock", action)
    ana, ben = (phone.look() for phone in phones)
    assert (ana["question"]["text"], ben["question"]["text"]) == ("Ben wins the match.", "You win the match.")
    assert host(match)["stage"]["asking"]["text"] == "Ben wins the match."
    assert ana["reveal"]["verdict"] == ben["reveal"]["verdict"] == host(match)["stage"]["verdict"] == ""
    for side, seat in zip("ab", (ana, ben), strict=True):
        headline, tally, *_ = host(f"replays/{match.split('/')[1]}-{side}/{side}")["lessons"]
        assert headline == seat["review"]["headline"] and seat["review"]["lines"]["Exchanges"] in tally
    assert "You read Ana." in run("stats", "--player", "Ben", "--replay").stdout


def test_every_match_is_listed_and_can_be_deleted_without_its_moves(host):
    paths = [host.versus(players=("Ana", f"Foe {number}")) for number in range(7)]
    ana, foe = host.phones(paths[0])
    exchange((ana, foe), "rock", "paper")
    assert {f"versus/{each['id']}" for each in host("versus")["matches"]} == set(paths)
    assert len(host.client.delete(f"/page/{paths[0]}").json["matches"]) == 6
    assert ana.get("view").status_code == 410 and moves("Ana") == ["rock"]
    assert host.client.delete(f"/page/{paths[0]}").status_code == 404
