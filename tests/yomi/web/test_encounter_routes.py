import pytest

from yomi.play.encounter.party import read_party
from yomi.web import sessions

NIGHT = {"party": ["mara", "pip"], "foes": ["2 goblins"]}


@pytest.mark.parametrize(
    "order",
    [
        {"kind": "fly"},
        {"kind": "improvised", "words": ""},
        {"kind": "hurt", "who": "Nobody", "amount": "3"},
        {"kind": "hurt", "who": "Pip", "amount": "\ud800"},
        {"kind": "join", "entry": {"hp": []}},
        {"kind": "change", "who": "Pip", "changes": {"weapon": "chair"}},
        {"kind": "answer", "answer": "punch", "side": "a"},
    ],
)
def test_a_bad_order_is_refused(call, order):
    path = f"encounters/{call('encounters', encounter=NIGHT)['id']}"
    call(f"{path}/order", 400, order=order, revision=1)
    assert call(path)["revision"] == 1


def test_changing_who_is_in_a_party_is_no_rest(call):
    call("prepare/party", name="Us", party=NIGHT["party"])
    path = f"encounters/{call('encounters', encounter=NIGHT | {'party': 'Us'})['id']}"
    call(f"{path}/hurt", who="Mara", amount="4", revision=1)
    mara, _ = call("prepare/brawl")["parties"][0]["members"]
    call("prepare/party", name="us", party=[mara | {"hp": 15}, "odo"])
    assert read_party("Us").about == "Mara 11/15 hp, Odo 44/44 hp"
    lent = [each["fighter"] for each in call("library")["borrowed"] if each["source"] == "Us"]
    assert call("preview", scenario=dict(zip("ab", lent, strict=True)))["names"] == ["Mara", "Odo"]


def test_an_encounter_outlasts_its_party_and_its_place_in_memory(call, monkeypatch):
    call("prepare/party", name="Us", party=NIGHT["party"])
    path = f"encounters/{call('encounters', encounter=NIGHT | {'party': 'Us'})['id']}"
    assert call("prepare/delete", name="Us")["parties"] == []
    call("prepare/delete", 404, name="Us")
    slots = call.client.application.extensions["sessions"]._slots
    monkeypatch.setattr(sessions, "monotonic", lambda: 1e12)
    later = call("encounters", encounter=NIGHT)["id"]
    assert [name for _, name in slots] == [later]
    hurt = call(f"{path}/hurt", who="Mara", amount="4", revision=1)
    assert [each["hp"] for each in hurt["fighters"] if each["name"] == "Mara"] == [5]
    assert len(slots) == 2


def test_an_opened_encounter_downloads_as_one_that_plays(call, run_json, tmp_path):
    file = call("prepare/download", encounter=call("prepare/open", name="toll-bridge"))
    (tmp_path / file["name"]).write_text(file["text"])
    assert (
        run_json("table", tmp_path / file["name"])["fighters"]
        == run_json("table", "toll-bridge", "--new")["fighters"]
    )


def test_drawing_one_move_leans_as_the_command_does(call, run, run_json):
    run("table", "open-ground", "--set", "rules.break_up=0.001", "--seed", 1, input="npc punch\ndodge\n" * 12)
    asked = {"scenario": call.scenario("open-ground"), "npc": "b", "temperament": "master"}
    leaning = run_json("advise", "open-ground", "--player", "Mara")["habit"]
    assert call("advise", lean=True, **asked)["habit"] == leaning != call("advise", **asked)["habit"]
