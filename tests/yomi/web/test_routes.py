import hashlib
import json
import random

import pytest

from yomi import load_scenario
from yomi.app.bouts import KeptBout
from yomi.errors import StorageError
from yomi.play.arenas import open_history
from yomi.rulesets.brawl.keys.fighter import Fighter
from yomi.storage import saves

GOBLIN = "Grik\nHit Points 7 (2d6)\nSTR 8 (-1) DEX 14 (+2) CON 10 (+0) INT 10 (+0) WIS 8 (-1) CHA 8 (-1)\n"
TRAINEE = {"game": "fight", "player": "Bard", "side": "a", "opponent": "reader"}
MASTER = {"npc": "b", "temperament": "master"}


def fight(call, name):
    if name != "secret":
        return call.scenario(name)
    return {**call.scenario("alive"), "rules": {"secret": True}}


@pytest.mark.parametrize("name", ["cliff", "alive", "open-ground"])
def test_solve_agrees_with_the_command(call, run_json, name):
    shown, printed = call("solve", scenario=call.scenario(name)), run_json("solve", name)
    assert shown["value"] == pytest.approx(printed["value"])
    assert shown["reasons"] == printed["reasons"]
    for mix in shown["mixes"]:
        assert [move["share"] for move in mix["moves"]] == pytest.approx(
            [*printed["mix"][mix["side"]].values()]
        )


def test_advice_agrees_with_the_commands(call, run_json):
    cliff = call.scenario("cliff")
    shot = run_json("shoot", "cliff", "--at", "b", "--hit", "60%", "--damage", "d8")
    asked = call("ask/shoot", scenario=cliff, at="b", hit="60%", damage="d8")
    armoured = {**cliff, "b": {**cliff["b"], "ac": 14}}
    assert call("ask/shoot", scenario=armoured, at="b", hit="+5", damage="d8") == asked
    assert asked["scores"] == pytest.approx({"Hold fire": shot["before"], "Attack": shot["after"]})
    declined = 1 - run_json("challenge", "cliff", "--by", "a")["decline"]
    assert call("ask/challenge", scenario=cliff, by="a")["scores"]["Decline"] == pytest.approx(declined)
    brute = call("advise", scenario=cliff, npc="b", temperament="brute", motive="drop")
    assert brute["d20"] == run_json("advise", "cliff", "--temperament", "brute", "--motive", "drop")["d20"]
    assert "roll a d20 in secret for Bandit" in call("card", scenario=cliff, **MASTER)["text"]
    replies = call("habit", scenario=cliff, side="a", habit="dodge 100")["replies"]
    assert [move["share"] for move in replies[0]["moves"]] == [0, 0, 1]


def test_an_error_names_its_field(call):
    cliff = call.scenario("cliff")
    assert call("preview", 400, scenario={**cliff, "b": {**cliff["b"], "punch": "d66"}})["key"] == "b.punch"
    assert call("ask/shoot", 400, scenario=cliff, at="b", hit="often", damage="d8")["key"] == "hit"
    assert call("advise", 400, scenario=cliff, motive="escape", **MASTER)["key"] == "motive"
    assert call("bouts", 400, scenario=cliff, **TRAINEE | {"player": " "})["key"] == "player"
    assert call("paste", 400, text="nothing here")["key"] == "text"


def test_saved_things_are_known_to_the_commands(call, run_json):
    scenario = call.scenario("cliff")
    scenario["b"] = call("paste", text=GOBLIN)["fighters"][0]["fighter"]
    call("keep", fighters=[scenario["b"]])
    assert call("save", scenario=scenario, name="My fight")["name"] == "my-fight"
    assert not call("save", scenario=call.scenario("alive"), name="my fight")["saved"]
    assert run_json("solve", "my-fight")["value"] == run_json("solve", "cliff", "--b", "grik")["value"]
    assert call("save", scenario=call.scenario("alive"), name="my fight", replace=True)["saved"]
    assert call.scenario("my-fight")["system"] == "fisticuffs"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_downloaded_file_opens_again(call, encoding):
    scenario = {**call.scenario("tavern"), "title": "Ægir's inn"}
    data = call("download", scenario=scenario)["text"].replace("\n", "\r\n").encode(encoding)
    opened = call.client.post("/page/upload", data=data, content_type="application/octet-stream").json
    assert opened["keys"] == scenario


@pytest.mark.parametrize("name", ["cliff", "secret"])
def test_a_bout_keeps_the_sealed_move_until_the_players_is_in(call, name):
    """Whatever the opponent has drawn, the browser is told the same but for a hash."""
    scenario, told, moves = fight(call, name), set(), set()
    for _ in range(6):
        begun = call("bouts", scenario=scenario, **TRAINEE | {"opponent": "rookie"})
        before = call(f"bouts/{begun['id']}")
        digest = before["prompt"].pop("seal")
        del before["stage"]["match"], before["stage"]["asking"]["seal"]
        told.add(json.dumps(before))
        assert list(begun) == ["id"]
        turn = call(
            f"bouts/{begun['id']}/answer", answer=before["prompt"]["options"][0]["action"], revision=0
        )
        opened = turn["turns"][0]["seal"]["text"]
        assert hashlib.sha256(opened.encode()).hexdigest().startswith(digest)
        assert KeptBout.STORE.read(begun["id"]).record.seed[2:] not in json.dumps(turn)
        moves.add(opened.split()[0])
        open_history().retract(begun["id"])
    assert len(moves) > 1
    assert len(told) == 1


@pytest.mark.parametrize("name", ["cliff", "secret"])
def test_a_table_keeps_the_sealed_move_until_the_players_is_in(call, home, name):
    scenario, told, moves = fight(call, name), set(), set()
    for _ in range(6):
        table = call("tables", scenario=scenario, npc="b", temperament="mindless")["id"]
        before = call(f"tables/{table}")
        del (
            before["id"],
            before["prompt"]["seal"],
            before["stage"]["match"],
            before["stage"]["asking"]["seal"],
        )
        told.add(json.dumps([before, call(f"tables/{table}/ask/best", now=True)]))
        after = call(f"tables/{table}/answer", answer="1", revision=1)
        seed = json.loads((home / "tables" / f"{table}.json").read_text())["seed"]
        assert seed not in json.dumps([after, call("tables")])
        moves.add(after["stage"]["hands"][1]["action"])
    assert len(moves) > 1
    assert len(told) == 1


@pytest.mark.parametrize("name", ["cliff", "alive", "secret"])
@pytest.mark.slow
def test_a_bout_goes_on_after_every_restart(call, restarted, run_json, name):
    path = f"bouts/{call('bouts', scenario=fight(call, name), **TRAINEE)['id']}"
    now, choices = call(path), 0
    while not now["over"]:
        move = {"answer": now["prompt"]["options"][0]["action"], "revision": choices}
        server = call if choices % 2 else restarted()
        assert server(path) == now
        played = server(f"{path}/answer", **move, step=f"tap {choices}")
        again, now = call(f"{path}/answer", **move, step=f"tap {choices}"), call(path)
        assert now["turns"] == again["turns"] == played["turns"]
        call(f"{path}/answer", 409, **move, step="another tap")
        choices += 1
    assert now["review"]["finished"]
    assert run_json("stats", "--player", "Bard")["players"][0]["bouts"][0]["choices"] == choices


def test_a_review_ends_the_bout(call, restarted):
    path = f"bouts/{call('bouts', **TRAINEE | {'game': 'rps', 'opponent': 'rookie'})['id']}"
    assert "review" not in call(f"{path}/answer", answer="rock", revision=0)
    assert call(f"{path}/stop", revision=1)["review"]["debrief"]
    restarted()(f"{path}/answer", 400, answer="rock", revision=2)


def test_a_move_that_cannot_be_saved_is_not_shown(call, monkeypatch):
    path = f"bouts/{call('bouts', **TRAINEE | {'game': 'rps'})['id']}"
    before = call(path)

    def full_disk(*_):
        raise StorageError("No space left")

    with monkeypatch.context() as patch:
        patch.setattr(saves, "write_file", full_disk)
        assert call(f"{path}/answer", 507, answer="rock", revision=0) == {"message": "No space left"}
    assert call(path) == before
    call(f"{path}/answer", answer="paper", revision=0)
    assert [move.action for bout in open_history().past("Bard") for move in bout.moves] == ["paper"]


def test_a_damaged_bout_is_reported_and_left_alone(call, home):
    name = call("bouts", **TRAINEE | {"game": "rps"})["id"]
    (path := home / "page" / "bouts" / f"{name}.json").write_text("{")
    assert "is damaged" in call(f"bouts/{name}", 507)["message"]
    assert path.read_text() == "{"


def test_a_drill_resumes_and_marks_each_question_once(call, restarted):
    path = f"drills/{call('drills', **TRAINEE | {'game': 'rps'})['id']}"
    shares = [1] + [0] * (len(call(path)["question"]["options"]) - 1)
    after = call(f"{path}/answer", shares=shares, revision=0)
    call(f"{path}/answer", 409, shares=shares, revision=0)
    assert restarted()(path) == after
    assert "of 1" in call("progress", player="bard")["sentences"][0]


def test_a_tab_on_a_deleted_fight_cannot_play_in_its_namesake(call):
    table = call("tables", scenario=call.scenario("cliff"), **MASTER)["id"]
    old = call(f"tables/{table}")["stage"]
    call.client.delete(f"/page/tables/{table}", json={})
    assert call("tables", scenario=call.scenario("cliff"), **MASTER)["id"] == table
    told = call(f"tables/{table}/answer", 409, answer="punch", revision=old["revision"], match=old["match"])
    assert "deleted" in told["message"] and call(f"tables/{table}")["steps"] == 0


def test_a_table_is_shared_with_the_command(call, run_json):
    table = call("tables", scenario=call.scenario("cliff"), **MASTER)["id"]
    run_json("table", "--resume", table, input="set b.hp 5\n")
    call(f"tables/{table}/answer", 409, answer="punch", revision=1)
    assert call(f"tables/{table}")["facts"]["b.hp"] == "5"
    call(f"tables/{table}/shoot", at="b", hit="1", damage="2", revision=2)
    assert run_json("table", "--resume", table, input="")["facts"]["b.hp"] == "3"


def cards(shown):
    """The moves that lie face up, with the verdict."""
    stage = shown["stage"]
    return stage["revealed"] and ([hand["action"] for hand in stage["hands"]], stage["verdict"])


def test_a_table_shows_both_moves_while_the_dice_are_awaited(call):
    path = f"tables/{call('tables', scenario=call.scenario('open-ground'), real=True, **MASTER)['id']}"
    call(f"{path}/force", answer="grab", revision=1)
    waiting = call(f"{path}/answer", answer="punch", revision=2)
    assert cards(waiting) == (["punch", "grab"], "Mara wins")
    assert call(f"{path}/answer", 400, answer="99", revision=3)["key"] == "answer"
    assert cards(call(f"{path}/answer", answer="1", revision=3)) == (["punch", "grab"], "Mara wins")


def test_a_tables_cards_stay_for_the_winners_choice_and_no_longer(call):
    path = f"tables/{call('tables', scenario=call.scenario('cliff'), **MASTER)['id']}"
    call(f"{path}/force", answer="punch", revision=1)
    won = call(f"{path}/answer", answer="dodge", revision=2)
    assert won["prompt"]["kind"] == "choice"
    assert (
        cards(call(f"{path}/answer", answer="1", revision=3))
        == cards(won)
        == (["dodge", "punch"], "Mara wins")
    )
    assert cards(call(f"{path}/shoot", at="b", hit="1", damage="1", revision=4)) is None
    assert cards(call(f"{path}/undo", revision=5)) == cards(won)


def test_a_duels_cards_are_cleared_by_an_open_turn(call):
    """A holder's turns are open."""

    def pick(actions):
        return next((each for each in ("release", "hold") if each in actions), actions[0])

    def bout_steps():
        path = (
            f"bouts/{call('bouts', scenario=fight(call, 'secret'), **TRAINEE | {'opponent': 'rookie'})['id']}"
        )
        now = call(path)
        while prompt := now["prompt"]:
            action = pick([each["action"] for each in prompt["options"]])
            now = call(f"{path}/answer", answer=action, revision=prompt["number"])
            yield prompt["secret"], cards(now) is not None

    def table_steps():
        path = f"tables/{call('tables', scenario=fight(call, 'secret'), **MASTER)['id']}"
        now = call(path)
        while not now["over"]:
            prompt = now["prompt"]
            action = pick([each["action"] for each in prompt["choices"]])
            now = call(f"{path}/answer", answer=action, revision=now["revision"])
            yield prompt["kind"] == "move", cards(now) is not None

    for steps in (bout_steps, table_steps):
        assert {step for _ in range(6) for step in steps()} == {(True, True), (False, False)}


def test_a_partners_turn_is_not_called_the_fighters(call):
    path = f"tables/{call('tables', scenario=fight(call, 'secret'), **MASTER)['id']}"
    prompt = call(f"{path}/answer", answer="incapacitate", revision=1)["prompt"]
    assert prompt["text"] == "Lin acts on shot 8. The player's move"


def test_a_hit_or_miss_is_asked_without_the_terminals_numbers(call):
    path = f"tables/{call('tables', scenario=call.scenario('cliff'), real=True, **MASTER)['id']}"
    prompt = call(f"{path}/shoot", at="b", hit="60%", damage="d8", revision=1)["stage"]["asking"]
    assert (prompt["text"], prompt["pad"]["words"]) == ("The attack on Bandit", ["miss", "hit"])


def test_fighters_set_apart_are_refused_in_the_pages_terms(call):
    path = f"tables/{call('tables', scenario=call.scenario('cliff'), **MASTER)['id']}"
    told = call(f"{path}/change", 400, changes={"b.square": "1,1"}, revision=1)
    assert told["key"] == "b.square"
    assert told["problem"].endswith("Move both at once.")


def test_odd_requests_are_refused_politely(call):
    rng, cliff = random.Random(1), call.scenario("open-ground")
    table = call("tables", scenario=cliff, **MASTER)["id"]
    bout, drill = (call(kind, **TRAINEE | {"game": "rps"})["id"] for kind in ("bouts", "drills"))
    routes = [
        "check",
        "preview",
        "odds",
        "habit",
        "save",
        "drafts",
        "paste",
        "keep",
        "advise",
        "prepare/delete",
        "ask/shoot",
        "tables",
        "progress",
    ]
    routes += ["bouts", f"bouts/{bout}/answer", f"drills/{drill}/answer", "library/fighter"]
    routes += [f"tables/{table}/{step}" for step in ("answer", "attack", "change", "force", "decline")]
    odd = [
        None,
        -1,
        10**30,
        0.5,
        float("nan"),
        "",
        "\ud800",
        "\x00",
        "x" * 300,
        [],
        [[]],
        {},
        {"": None},
        True,
    ]
    for _ in range(300):
        body = {
            "scenario": cliff,
            "fighters": rng.choice(([cliff["a"]], odd)),
            "name": "x",
            "text": GOBLIN,
            "habit": "punch 1",
            "at": "a",
        }
        body |= {
            "by": "a",
            "hit": "1",
            "damage": "0",
            "answer": "x",
            "action": "x",
            "changes": {"a.hp": rng.choice(odd), str(rng.choice(odd)): "1"},
            "step": "x",
            "match": "",
        }
        body |= {
            "revision": call(f"tables/{table}")["revision"],
            "shares": [1],
            **TRAINEE,
            **MASTER,
        }
        body |= {key: rng.choice(odd) for key in rng.sample(sorted(body), 4)}
        if rng.random() < 0.3:
            body["scenario"] = {
                **cliff,
                "a": {**cliff["a"], rng.choice([*Fighter.annotations()]): rng.choice(odd)},
            }
        route = rng.choice(routes)
        assert call.client.post(f"/page/{route}", json=body).status_code < 500, (route, body)
    for text in ("[" * 100_000, "9" * 5_000, "[]", ""):
        assert call.client.post("/page/solve", data=text, content_type="application/json").status_code == 400


@pytest.mark.parametrize("name", ["cliff", "ledge", "wake-up", "stalemate", "open-ground"])
def test_shares_add_up_to_a_hundred(call, name):
    for mix in call("preview", scenario=call.scenario(name))["mixes"]:
        assert sum(int(move["percent"].rstrip("%")) for move in mix["moves"]) == 100


def test_a_spent_prop_is_named_on_the_map():
    fight = load_scenario("idol").solve()
    ((r, c),) = fight.scenario.terrain.squares("s")
    scene = fight.scene(fight.overrule(fight.start, f"spent.{r + 1},{c + 1}", "true"))
    mark = scene.rows[r][c]
    assert scene.features[mark] == {"kind": "spent", "name": "spent statue"}
    assert f"{mark} spent statue (blocks)" in scene.legend
