import hashlib
import json
import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from tests.yomi.typed import obey
from trainer.errors import OverError
from trainer.game import Side
from yomi.advice.character import Character
from yomi.errors import InputError, StorageError
from yomi.play.arenas import open_history
from yomi.play.lines import Ask, SaveStory, help_lines, read_line
from yomi.play.orders import Decide, Respond
from yomi.play.table.table import Table

STEADY = {"rules__rounds": 30, "a__hp": 9, "b__hp": 9}
"""No break-up gets in the way."""


def typed(table, *lines):
    return [obey(table, line) for line in lines][-1]


def opened_seal(view):
    return re.search(r'seal was "(.+?)"', " ".join(view.news))[1]


def on_record():
    return [move.action for bout in open_history().past("Bard") for move in bout.moves]


def standing(view):
    return {key: value for key, value in view.to_json().items() if key not in ("revision", "news")}


def test_the_move_is_sealed_before_the_players_and_never_shown_early(start):
    table = start()
    before, texts = table.view, set()
    for action in ("punch", "dodge", "grab"):
        texts.add(opened_seal(obey(table, action)))
        assert obey(table, "undo").prompt.seal == before.prompt.seal
    (text,) = texts
    assert hashlib.sha256(text.encode()).hexdigest().startswith(before.prompt.seal)
    assert text.split()[1] not in json.dumps(before.to_json())
    assert not before.prompt.note and "shown before the undo" in Table.open(table.id).view.prompt.note


def test_a_new_draw_is_always_announced_and_can_be_undone(start):
    table = start()
    first = table.view.prompt.seal
    for line in ("redraw", "set b.hp 2", "hit a 1", "npc grab"):
        view = obey(table, line)
        assert view.prompt.seal != first and "seal" in view.news[-1]
        assert obey(table, "undo").prompt.seal == first


def test_a_chosen_move_outlasts_a_correction(start):
    table = start(**STEADY)
    seal = obey(table, "npc grab").prompt.seal
    assert obey(table, "set b.hp 2").prompt.seal == seal
    assert opened_seal(obey(table, "p")).startswith("grab ")


def test_each_undo_says_what_it_took_back(start):
    table = start(**STEADY)
    typed(table, "set a.hp 3", "hit b 2")
    assert "takes 2" in obey(table, "undo").news[0]
    assert obey(table, "undo").news == ("Undone: You change Mara's hit points from 9 to 3.",)


def test_a_correction_is_one_step_and_all_or_nothing(start):
    table = start("hostage")
    before = table.view
    with pytest.raises(InputError) as refusal:
        obey(table, "set a.shot 1 b.shot lots")
    assert refusal.value.key == "b.shot" and Table.open(table.id).view.facts == before.facts
    after = obey(table, "set a.shot 1 b.shot 0 a.wounds +2")
    assert after.steps == before.steps + 1
    assert after.facts == {
        **before.facts,
        "a.shot": "1",
        "b.shot": "0",
        "a.wounds": str(int(before.facts["a.wounds"]) + 2),
    }


def test_both_fighters_move_at_once(start):
    facts = obey(start("cliff"), "set a.square 2,1 b.square 3 1").facts
    assert (facts["a.square"], facts["b.square"]) == ("2,1", "3,1")


def test_sealed_moves_follow_the_mix(start):
    table = start("cliff")
    for _ in range(400):
        table.match.redraw()
    counts = Counter(entry.sealed.action for entry in table.match.ledger.entries[1:])
    mix = table.fight.decision(table.fight.start).plan(Side.B).mix
    assert [counts[action] / 400 for action in ("punch", "dodge", "grab")] == pytest.approx(mix, abs=0.06)


def test_real_dice_are_asked_for_and_checked(start):
    table = start(real_dice=True, **STEADY)
    prompt = typed(table, "npc grab", "p").prompt
    assert (prompt.kind, prompt.roll.dice) == ("roll", "d3")
    for wrong in ("4", "0", "two", "1.5", "set a.hp 1"):
        with pytest.raises(InputError):
            obey(table, wrong)
    assert obey(table, "3").facts["b.hp"] == "6"


def test_back_reopens_a_rolled_die_and_the_characters_own_choice(start):
    table = start("cliff")
    assert typed(table, "npc grab", "d").prompt.text.startswith("Mara goes over the edge")
    prompt = obey(table, "back").prompt
    assert (prompt.kind, prompt.side) == ("choice", Side.B) and "over the edge" in prompt.default
    assert "doing no harm" in obey(table, "hold").news[0]
    table = start(**STEADY)
    typed(table, "npc grab", "p")
    assert obey(table, "back").prompt.kind == "roll" and obey(table, "2").facts["b.hp"] == "7"


def test_the_player_picks_a_follow_up_with_the_best_as_default(start):
    table = start("cliff")
    prompt = typed(table, "npc dodge", "g").prompt
    assert prompt.side is Side.A and prompt.choices[0].action == prompt.default
    assert typed(table, "", "out of the fight").position == "Bandit falls: Mara wins"


def test_outside_attacks_hit_one_or_the_other_and_take_no_round(start):
    table = start(**STEADY)
    assert typed(table, "hit b 2", "miss B 3").position == "Mara 6/9 hp; Thief 7/9 hp; 30 exchanges left"
    assert table.view.facts["rounds"] == "30"
    obey(table, "dice real")
    assert obey(table, "shoot a d8 60%").prompt.kind == "roll"
    assert typed(table, "miss", "8").prompt.kind == "over" and table.view.value == 1


def test_a_declined_challenge_is_one_exchange_with_a_return_blow(start):
    table = start(real_dice=True, b__weapon={"name": "axe", "damage": "d12"}, **STEADY)
    assert typed(table, "decline b", "knock", "hit").prompt.roll.dice == "d3"
    facts = obey(table, "2").facts
    assert (facts["a.hp"], facts["b.disarmed"], facts["rounds"]) == ("7", "true", "29")
    assert on_record() == []


def test_healing_and_carrying_on_after_a_break_up(start):
    table = start(rules__break_up=1, a__hp=5, a__max_hp=9)
    assert typed(table, "a.hp=+3").facts["a.hp"] == "8"
    assert typed(table, "npc grab", "p").carry_on
    assert open_history().bouts("Bard")[0].result == table.view.value
    assert typed(table, "on").prompt.kind == "move"
    assert open_history().bouts("Bard")[0].result is None
    with pytest.raises(InputError, match="not been broken up"):
        obey(table, "on")


def test_a_fighter_is_named_as_in_an_encounter(start):
    table = start(a__name="Sir Bors", **STEADY)
    facts = typed(table, "set bors hp 3", "heal sir 2", "hit thi 4", "set b hp -1").facts
    assert (facts["a.hp"], facts["b.hp"]) == ("5", "4")
    assert obey(table, "heal bors d2").facts["a.hp"] in ("6", "7")


def test_a_situation_that_the_scene_names_is_not_asked_again(start):
    view = start("wake-up").view
    assert view.scene.notes and view.prompt.text == f"{view.names[0]}'s move"


def test_the_history_follows_moves_and_undos(start):
    table = start(**STEADY)
    typed(table, "npc punch", "p", "npc punch", "g")
    assert on_record() == ["punch", "grab"]
    typed(table, "undo", "p")
    assert on_record() == ["punch", "punch"]


def test_play_goes_on_when_the_history_fails_and_it_catches_up_later(start, monkeypatch):
    table = start(**STEADY)
    typed(table, "npc punch", "p")

    def refuse(*_):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("trainer.history.History.record", refuse)
        patch.setattr("trainer.history.History.retract", refuse)
        assert "history is behind" in typed(table, "undo", "g", "npc punch", "p").warning
    assert not Table.open(table.id).view.warning
    assert on_record() == ["grab", "punch"]


def test_a_damaged_history_is_reported_and_does_not_stop_play(start, home):
    home.mkdir(exist_ok=True)
    (home / "history.sqlite").write_text("not a database")
    table = start(risk=0.1)
    assert "damaged" in table.view.warning and "damaged" in obey(table, "p").warning


def test_with_a_risk_the_character_learns_to_answer_a_habit(start):
    table = start(risk=1.0, rules__rounds=32, a__hp=31, b__hp=31, a__punch=1, b__punch=1)
    answers = [opened_seal(obey(table, "p")).split()[0] for _ in range(30)]
    assert answers[10:].count("dodge") >= 18


LINES = [
    *("p", "d", "g", "", "", "1", "2", "-3", "hold", "strike", "defend", "stand", "wait", "undo", "back"),
    *("redraw", "npc g", "npc 1", "on", "dice real", "dice auto", "hit a 1", "shoot b d4 50%", "decline a"),
    *(
        "decline b",
        "set a.hp +2",
        "b.wounds 1",
        "a.shot 0",
        "over false",
        "set",
        "hit",
        "shoot a",
        "²",
        "\x1b[",
    ),
]


@pytest.mark.parametrize(
    ("name", "character", "changes"),
    [
        ("idol", Character(Side.B, "brute", "item"), {}),
        ("colossus", Character(Side.A), {}),
        ("mook", Character(Side.B, "coward"), {"rules__sequences": 2}),
        ("alive", Character(Side.A), {"rules__secret": True}),
    ],
)
@pytest.mark.sweep
def test_any_lines_leave_a_table_that_reopens_the_same_and_undoes_to_the_start(
    start, name, character, changes
):
    table, rng = start(name, character=character, **changes), random.Random(3)
    opening, deepest = table.view, 0
    for count in range(60):
        over = table.view.prompt.kind == "over"
        with suppress(InputError, OverError):
            obey(table, "undo" if over and count % 2 else rng.choice(LINES))
        deepest = max(deepest, table.view.steps)
        if count % 12 == 0:
            assert standing(Table.open(table.id).view) == standing(table.view)
    while table.view.steps:
        obey(table, "back")
    assert deepest > opening.steps + 3
    assert table.view.position == table.fight.describe(table.fight.start) and on_record() == []


def test_a_duel_takes_real_dice_and_tracks_shots_holds_and_impairment(start):
    table = start("alive", real_dice=True)
    assert typed(table, "hold").prompt.roll.dice == "exploding d6-d6"
    view = typed(table, "+9", "−1")
    assert "locks the hold" in " ".join(view.log)
    assert (view.facts["a.holding"], view.facts["a.shot"]) == ("true", "6")
    assert any("until free" in note for note in view.scene.fighters[1].notes)
    assert typed(table, "undo", "undo", "undo").position == table.fight.describe(table.fight.start)
    with pytest.raises(InputError, match="brawls only"):
        obey(table, "hit b 3")


def test_a_signed_number_is_a_change_in_any_fight(start):
    duel = start("hostage")
    assert (
        typed(duel, "set b.wounds +3", "a.shot -2").facts.items() >= {"b.wounds": "24", "a.shot": "3"}.items()
    )
    assert typed(duel, "b.wounds −99").facts["b.wounds"] == "0"
    assert typed(start(**STEADY), "set rounds +2").facts["rounds"] == "32"


@pytest.mark.parametrize("name", ["open-ground", "informer", "mook"])
def test_help_offers_only_lines_that_the_fight_takes(start, name):
    table = start(name)
    shown = (line.split(", ")[0] for line, _ in help_lines(table.context))
    examples = [
        line.replace("NAME", "b").replace("MOVE", "1") for line in shown if line not in ("undo", "back")
    ]
    for line in examples:
        if line.startswith("else"):
            obey(table, "punch")
        command = read_line(line, table.context)
        assert not isinstance(command, Respond), line
        if isinstance(command, Ask):
            assert table.weigh(command.shot).headline
        elif not isinstance(command, SaveStory | Decide) and (
            table.view.scene.rows or not line.startswith("move")
        ):
            table.take(table.order(command))
            while table.view.can_undo:
                obey(table, "undo")
    assert ("npc 1" in examples) == (name != "mook")


def test_a_bad_roll_says_what_to_type(start):
    duel, brawl = start("alive", real_dice=True), start(real_dice=True)
    for table, line, mend in ((duel, "hold", "the dice alone"), (brawl, "shoot a d4 50%", "hit or miss")):
        obey(table, line)
        with pytest.raises(InputError, match=mend):
            obey(table, "what")
