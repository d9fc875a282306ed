"""All that a seat receives is the same whatever the hidden numbers are, if play goes the same way."""

import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from tests.yomi.seats.conftest import Host
from yomi.advice.character import Mind

_ALLY = {"a.allies": [{"name": "Pip", "attack": 5, "damage": "d4"}], "a.hp": 40, "a.str": 18}
_BLUFFER = {"a.hp": 40, "a.str": 16, "a.dex": 12, "a.con": 14, "b.hidden": True, "b.throw": 0, "b.ac": 9}
_BLUFFER |= {"rules.break_up": 0}
_WORLDS = {
    "ledge": (
        _ALLY | {"b.hp": 60, "b.str": 8, "b.dex": 8, "b.con": 8, "b.catch": None, "b.throw": 2},
        _ALLY
        | {"b.hp": 71, "b.max_hp": 80, "b.str": 12, "b.dex": 9, "b.con": 11, "b.ac": 19, "b.attack": 1}
        | {"b.resists": True, "b.gives_up_at": 5, "b.catch": "25%", "b.throw": 2},
    ),
    "open-ground": (
        _BLUFFER | {"b.hp": 60, "b.str": 8, "b.dex": 3, "b.con": 30},
        _BLUFFER | {"b.hp": 75, "b.str": 15, "b.dex": 11, "b.con": 15},
    ),
    "alive": (
        {"b.wounds": 0, "b.toughness": 12},
        {"b.wounds": 3, "b.toughness": 14, "b.martial_arts": 8, "b.constitution": 9, "b.speed": 4},
    ),
    "feint": ({"b.hp": 50}, {"b.hp": 64}),
}


@pytest.fixture
def script(monkeypatch):
    """A character's choices follow from its numbers, so here they follow a script instead."""
    policy, turn = Mind.policy, [0]

    def scripted(mind, state, *more):
        found = policy(mind, state, *more)
        actions = mind.fight.decision(state).actions[mind.side]
        return replace(found, mix=np.eye(len(actions))[actions.index(pick(actions, turn[0] // 3))])

    monkeypatch.setattr(Mind, "policy", scripted)
    return turn


def pick(actions, number):
    """Any but a fall, which would end the fight too soon."""
    staying = [each for each in actions if "edge" not in each]
    return staying[number % len(staying)]


def roll(host, path, number):
    """Whatever dice are asked for fall low, but an attack from outside hits every other time."""
    while pad := host(path)["stage"]["asking"]["pad"]:
        host.step(path, "answer", answer=str(number % 2 if pad["words"] else max(pad["low"], 0)))


def evening(name, changes, script, *, meddling):
    host, script[0] = Host(), 0
    table = host.table(name, changes, real=True, record=False)
    (phone,) = host.phones(table)
    phone.get("")
    shot, surprise = {"at": "b", "damage": "d4+2", "hit": "+5"}, {"by": "a", "whom": "b", "surprise": True}
    deeds = itertools.cycle([("shoot", shot), ("challenge", surprise)])
    for number in range(14):
        seen = host(table)
        if seen["prompt"]["kind"] == "move" and "b.hp" in seen["facts"]:
            if meddling:
                host.step(table, "change", changes={"b.hp": "-1"})
            phone.look()
            if meddling:
                host.step(table, "force", answer=pick([each["action"] for each in seen["forcible"]], 0))
                host.step(table, "undo")
            if seen["intervenes"] and number > 8:
                command, keys = next(deeds)
                host.step(table, command, **keys)
                phone.look()
                roll(host, table, 1)
        if not phone.choices:
            break
        script[0] = number
        phone.play("no such move", 409)
        sent = phone.play(pick(phone.choices, number))
        phone.play(**sent)
        phone.play(sent["action"], 409, turn=sent["turn"])
        roll(host, table, number)
    phone.look()
    return phone, host(table)


@pytest.mark.parametrize("name", _WORLDS)
def test_a_seat_receives_the_same_at_a_table(name, script):
    plain, masked = _WORLDS[name]
    first, told = evening(name, plain, script, meddling=False)
    second, other = evening(name, masked, script, meddling=True)
    for one, other_world in zip(first.received, second.received, strict=True):
        assert one == other_world
    assert len(first.sight["story"]) > 8
    assert told["scene"] != other["scene"] and told["log"] != other["log"]


def whole_encounter(foe, script, *, meddling):
    """Two players against two foes and one who joins, to the end. The foes have hit points to spare."""
    hero = {"hp": 12, "str": 16, "dex": 16, "con": 16, "attack": 5, "ac": 14, "weapon": "axe d4+2"}
    party = [hero | {"name": "Brakka", "at": "1,2"}, hero | {"name": "Pip", "at": "1,1"}]
    keys = {"party": party, "foes": [foe | {"name": "Thug", "count": 2}], "terrain": {"map": "....\n" * 4}}
    host, script[0] = Host(), 0
    path = host.encounter(keys, real=True)
    brakka, pip = phones = host.phones(path)

    def then(act, *args, **given):
        act(*args, **given)
        for number in range(99):
            for phone in phones:
                phone.look()
            if not (pad := host(path)["stage"]["asking"]["pad"]):
                return
            host.step(path, "answer", answer=str(number % 2 if pad["words"] else pad["low"]))

    gap = 2 * meddling
    scores = {"Brakka": 20, "Thug 1": 12 + gap, "Pip": 10, "Thug 2": 2 + gap}
    then(host.step, path, "initiative", scores={name: str(score) for name, score in scores.items()})
    then(brakka.play, "challenge Thug 1")
    then(host.step, path, "accept")
    for number in range(40):
        seen = host(path)
        if seen["over"]:
            break
        between = seen["prompt"]["kind"] == "move" or seen["prompt"]["text"].endswith("turn")
        if meddling and between:
            host.step(path, "change", who="Thug 2", changes={"con": str(3 + number % 2), "hp": "-1"})
        for phone in phones:
            phone.look()
        script[0] = number
        if between and seen["round"] > 3:
            for name in [each["name"] for each in seen["fighters"] if each["side"] == "b"]:
                then(host.step, path, "leave", who=name)
        elif asked := [phone for phone in phones if phone.choices]:
            asked[0].play("no such move", 409)
            choices = sorted(asked[0].choices, key=lambda action: action != "next turn")
            then(asked[0].play, choices[number % len(choices) if asked[0] is brakka else 1])
        elif (seen["round"], seen["turn"]) == (1, "Thug 2"):
            then(host.step, path, "hurt", who="Thug 2", amount="3")
            then(host.step, path, "heal", who="Thug 2", amount="9")
            then(host.step, path, "join", entry=foe | {"name": "Lout", "initiative": gap - 1})
            then(host.step, path, "challenge", by="Thug 2", whom="Pip")
            then(pip.play, "accept")
        else:
            then(host.step, path, "next")
    return phones, host(path)


@pytest.mark.slow
def test_a_seat_receives_the_same_in_a_whole_encounter(script):
    plain = {"hp": 50, "str": 8, "dex": 8, "con": 8, "ac": 10, "attack": 2, "throw": 1, "weapon": "club d4"}
    masked = plain | {"hp": 64, "str": 9, "dex": 13, "con": 12, "ac": 18, "attack": 7}
    first, told = whole_encounter(plain, script, meddling=False)
    second, other = whole_encounter(masked | {"resists": True, "gives_up_at": 3}, script, meddling=True)
    for phone, twin in zip(first, second, strict=True):
        for one, other_world in zip(phone.received, twin.received, strict=True):
            assert one == other_world
    story = " ".join(first[0].sight["story"])
    assert all(words in story for words in ("Brakka: ", "Pip's attack", "Pip: ", "Lout joins"))
    assert story.endswith("The party wins.") and "half of" in " ".join(other["log"])
    assert told["fighters"] != other["fighters"]


def test_a_seat_takes_only_its_own_turn_in_an_encounter(host):
    hero = {"hp": 6, "str": 12, "dex": 12, "con": 12}
    keys = {"party": [hero | {"name": "Ilse"}, hero | {"name": "Odo"}], "foes": [hero | {"name": "Rat"}]}
    path = host.encounter(keys)
    ilse, odo = host.phones(path)
    host.step(path, "initiative", scores={"Ilse": "3", "Odo": "2", "Rat": "1"})
    assert (ilse.choices, odo.choices) == (["challenge Rat", "next turn"], [])
    odo.play("next turn", 409, turn=ilse.sight["turn"])
    ilse.play(**ilse.play("next turn"))
    assert host(path)["turn"] == "Odo"
    host.step(path, "challenge", by="Odo", whom="Ilse")
    assert (ilse.choices, odo.choices) == (["accept", "decline"], [])
    ilse.play("accept")
    host.step(path, "next")
    assert ilse.choices == odo.choices == ["punch", "dodge", "grab"]
    ilse.play("punch")
    odo.play("grab")
    assert (ilse.look()["reveal"]["verdict"], odo.look()["reveal"]["verdict"]) == ("You win", "Ilse wins")
    assert [each["health"] is None for each in odo.sight["figures"]] == [False, False, True]


def test_a_shared_terminal_shows_the_party_and_not_its_foes(run):
    lines = "Brakka 40, Odo 39\nhit Bruiser 2 20\nlook\n"
    shown = run("table", "last-call", "--view", "player", input=lines).stdout
    assert "35/35 hp" in shown and "21/21 hp" in shown and "bloodied" in shown
    assert not re.search(r"/32|/11|d6\+2|should|%", shown)


@pytest.mark.parametrize(
    ("fight", "foe", "lines"),
    [
        ("ledge", "Smuggler", "hit b 14\n"),
        ("last-call", "Bruiser 1", "Bruiser 1 40, Brakka 39\nchallenge Brakka\naccept\nhit Bruiser 1 20\n"),
    ],
)
def test_a_shared_terminal_asks_the_game_master_whether_a_foe_gives_up(run, fight, foe, lines):
    options = "table", fight, "--view", "player", "--new"
    asked = run(*options, input=f"{lines}\n").stdout.splitlines()
    assert asked.count(f"For {foe}, the game master decides: fight on or give up?") == 2
    assert "gives up" in run(*options, input=f"{lines}give up\n").stdout.split("> give up")[1]


def test_a_way_over_the_edge_does_not_tell_that_a_foe_can_catch_it(host):
    ground = {"terrain.map": ".....\n.AB..\n.....\n~~~~~", "a.throw": 5}
    lists = []
    for catch in (None, "50%"):
        table = host.table("ledge", ground | {"b.catch": catch})
        (phone,) = host.phones(table)
        free = (
            host.step(table, "challenge", by="a", whom="b", surprise=True)["prompt"]["choices"],
            phone.choices,
        )
        host.step(table, "undo")
        host.step(table, "force", answer="dodge")
        won = host.step(table, "answer", answer="grab")["prompt"]["choices"], phone.choices
        lists.append([(len(whole), own) for whole, own in (free, won)])
    for (few, first), (more, second) in zip(*lists, strict=True):
        assert few < more and first == second == sorted(first)


def test_the_game_master_chooses_how_much_of_a_foe_is_seen(host):
    table = host.table("ledge", {"b.gives_up_at": 2})
    (phone,) = host.phones(table)

    def foe(**changes):
        host.phones(table, **changes)
        _, figure = phone.look()["figures"]
        return figure["summary"], figure["health"], figure["notes"]

    assert foe() == ("standing", None, ["cutlass"])
    host.step(table, "change", changes={"b.hp": "9"})
    assert foe() == ("bloodied", None, ["cutlass"])
    assert foe(shows="nothing") == foe() == ("", None, ["cutlass"])
    assert foe(shows="numbers") == ("9/27 hp", pytest.approx(1 / 3), ["cutlass"])
    assert phone.sight["figures"][0]["summary"] == "35/35 hp"


def test_a_persons_sealed_move_reaches_nobody_else(host):
    seen = []
    for action in ("rock", "paper", "scissors"):
        match = host.versus()
        ana, ben = host.phones(match)
        assert ben.look()["theirs"] == "Ana is choosing"
        ana.look()
        ana.play(action)
        assert ben.look()["theirs"] == "Ana's move is in"
        stage = host(match)["stage"]
        seen.append((ben.received, stage | {"match": "", "asking": stage["asking"] | {"seal": ""}}))
    assert seen[0] == seen[1] == seen[2]


def test_a_shared_terminal_prints_the_same(run, script):
    lines = "\n".join(["?", "punch", "", "", "", "", "set b.hp 55", "look", "undo", "log"])
    shown = []
    for changes in _WORLDS["ledge"]:
        sets = [f"--set={key}={value}" for key, value in changes.items() if key[0] == "b" and value]
        sets = [each.replace("True", "true") for each in sets]
        options = "table", "ledge", *sets, "--new", "--seed", 1, "--view", "player"
        shown.append(
            (run(*options, input=lines).stdout, json.loads(run(*options, "--json", input=lines).stdout))
        )
    assert shown[0] == shown[1]
    assert "35/35 hp" in shown[0][0] and "Smuggler is hit for" in shown[0][0]
    assert not re.search("score|sealed|master\\)", shown[0][0])


def test_a_shared_terminal_has_no_default_no_ranking_and_no_telling_refusal(run):
    options = "table", "ledge", "--new", "--view", "player"
    listed = run(*options, input="npc punch\ndodge\n\n1\n").stdout
    first, *rest = re.findall(r"^ +\d+ +(.+?) *$", listed, re.MULTILINE)[:3]
    assert [first, *rest] == sorted([first, *rest]) and listed.count(f"  {first}") >= 2
    assert f"Tamsin {first.replace('step', 'steps').split(' and')[0]}" in listed
    refused = run(*options, input="set b.hp 27\n", status=2)
    assert "line 1" in refused.stderr and "27" not in refused.stderr


@pytest.mark.parametrize("shows", ["nothing", "bloodied"])
def test_the_setting_for_foes_hides_no_friend(host, shows):
    hero = {"hp": 6, "str": 12, "dex": 12, "con": 12}
    keys = {"party": [hero | {"name": "Ilse"}, hero | {"name": "Odo"}], "foes": [hero | {"name": "Rat"}]}
    ilse, _ = host.phones(host.encounter(keys), shows=shows)
    summaries = {each["name"]: each["summary"] for each in ilse.look()["figures"]}
    assert summaries == {"Ilse": "6/6 hp", "Odo": "6/6 hp", "Rat": "" if shows == "nothing" else "standing"}


def test_with_real_dice_a_seat_hears_who_won_and_only_its_own_roll(host):
    table = host.table("ledge", real=True)
    (phone,) = host.phones(table)

    def exchange(own, other):
        host.step(table, "force", answer=other)
        phone.look()
        phone.play(own)
        return phone.sight["reveal"]["verdict"], phone.sight["question"]["text"]

    assert exchange("grab", "punch") == ("Smuggler wins", "Waiting for the game master.")
    assert host(table)["stage"]["asking"]["caption"] == "Give the total, with the +3"
    roll(host, table, 0)
    assert exchange("punch", "punch") == ("v", "Waiting for the game master.")
    assert host(table)["stage"]["asking"]["caption"] == ""
    host.step(table, "answer", answer="1")
    assert phone.look()["reveal"]["verdict"] == "You win"
    assert phone.sight["question"]["text"].endswith("rapier. Roll d8+3, and tell the game master the total.")


def test_with_real_dice_a_duellist_is_told_what_to_roll_and_not_what_it_must_beat(host):
    (phone,) = host.phones(host.table("alive", real=True))
    phone.play(phone.choices[0])
    text = phone.sight["question"]["text"]
    assert "Roll exploding d6-d6" in text and "against" not in text


def test_with_real_dice_whoever_shoots_into_a_brawl_is_told_to_roll(host):
    hero = {"hp": 9, "str": 12, "dex": 12, "con": 12, "weapon": "bow d6"}
    keys = {"party": [hero | {"name": "Ilse"}, hero | {"name": "Odo"}], "foes": [hero | {"name": "Rat"}]}
    path = host.encounter(keys, real=True)
    ilse, odo = host.phones(path)
    host.step(path, "initiative", scores={"Ilse": "3", "Odo": "2", "Rat": "1"})
    host.step(path, "challenge", by="Ilse", whom="Rat")
    host.step(path, "accept")
    while host(path)["turn"] != "Odo":
        host.step(path, "answer", answer=ilse.choices[0] if ilse.choices else "")
    host.step(path, "shoot", by="Odo", at="Rat", hit="1")
    assert odo.look()["question"]["text"].endswith("Roll d6, and tell the game master the total.")
    assert ilse.look()["question"]["text"] == "Waiting for the game master."
