"""Giving up and falling are asked, at a single table."""

import pytest

from tests.yomi.table.test_improvising import typed
from trainer.game import Side
from trainer.match.view import view as seat_view
from yomi.errors import InputError
from yomi.play.arenas import open_history
from yomi.play.table.table import Table


def labels(prompt):
    return [each.label for each in prompt.choices]


@pytest.fixture
def lively(start):
    """Both have 12 hit points and give up at 6. Every punch deals 3."""
    keys = {f"{side}__{key}": value for side in "ab" for key, value in (("hp", 12), ("punch", "3"))}
    return lambda **more: start(rules__style="lively", a__name="Ana", b__name="Brute", **keys | more)


def test_the_point_is_a_question_that_lasts_and_decides_nothing(lively):
    table = lively()
    view = typed(table, "npc grab", "punch", "npc grab", "punch")
    assert (view.prompt.text, view.prompt.default) == ("Brute is down to 6/12 hp. Give up?", None)
    assert labels(view.prompt) == ["fight on", "give up"]
    assert not any("gives up" in line for line in view.log) and not table.record.over
    assert open_history().bouts("Bard")[0].result is None
    assert Table.open(table.id).view.prompt == view.prompt
    view = typed(table, "y")
    assert (view.prompt.kind, view.log[-1]) == ("over", "Brute gives up: Ana wins.") and table.record.over
    assert open_history().bouts("Bard")[0].result == 1
    assert labels(typed(table, "undo").prompt) == ["fight on", "give up"]


def test_fighting_on_moves_the_point_to_nothing_and_the_advice_follows(lively):
    table = lively()
    view = typed(table, "hit b 7", "fight on")
    assert view.log[-1] == "Brute fights on." and view.prompt.kind == "move"
    alike = lively(b__hp=5, b__max_hp=12, b__gives_up_at=0)
    assert view.value == pytest.approx(alike.view.value, abs=1e-3)
    assert typed(table, "hit b 4").prompt.kind == "move"
    assert typed(Table.open(table.id), "hit b 1").position == "Brute is knocked out: Ana wins"


@pytest.mark.parametrize("move", ["g", "grab"])
def test_a_further_move_means_fighting_on(lively, move):
    view = typed(lively(), "hit a 6", move)
    assert view.news[0] == "Ana fights on." and "Ana: grab." in view.news[1]


def test_other_orders_leave_the_question_open(lively):
    table = lively()
    assert typed(table, "hit b 6", "hit b 2").prompt.text == "Brute is down to 4/12 hp. Give up?"
    assert typed(table, "hit a 7", "set a str 18").prompt.text == "Brute is down to 4/12 hp. Give up?"
    assert typed(table, "fight on").prompt.text == "Ana is down to 5/12 hp. Give up?"
    assert typed(table, "heal a 3").prompt.kind == "move"
    assert typed(table, "set a hp 2").prompt.text == "Ana is down to 2/12 hp. Give up?"
    assert typed(table, "part a").prompt.kind == "over"
    assert typed(table, "on").prompt.text == "Ana is down to 2/12 hp. Give up?"
    assert typed(table, "hit b 9").position == "Brute is knocked out: Ana wins"


def test_an_exchange_that_was_cut_short_still_counts(lively):
    view = typed(lively(rules__rounds=3, b__gives_up_at=10), "npc grab", "punch", "fight on")
    assert view.facts["rounds"] == "2"


def test_a_seat_is_asked_for_its_own_fighter_alone(lively):
    table = lively()
    typed(table, "hit b 6")
    seen = seat_view(table.match, Side.A)
    assert (seen.prompt.kind, seen.prompt.text, seen.prompt.side) == ("wait", "", None)
    typed(table, "fight on")
    assert seat_view(table.match, Side.A).log == seen.log
    typed(table, "undo", "undo", "hit a 6")
    assert seat_view(table.match, Side.A).prompt.text == "You are down to 6/12 hp. Give up?"


def thrown(start, **keys):
    table = start("cliff", rules__break_up=0, **keys)
    view = typed(table, "npc dodge", "grab", "")
    assert view.prompt.text == "Bandit goes over the edge. What comes of it?"
    assert "B" in "".join(view.scene.rows)
    return table


def test_a_fall_can_end_the_fight_or_only_hurt(start):
    table = thrown(start)
    assert typed(table, "out").log[-1] == "Bandit falls: Mara wins."
    with pytest.raises(InputError, match="needs dice or a number"):
        typed(table, "undo", "takes damage")
    view = typed(table, "fall 3")
    assert (view.prompt.kind, view.facts["b.hp"]) == ("over", "5")
    assert view.log[-1] == "Bandit takes 3 from the fall. Bandit falls: Mara wins."


@pytest.mark.parametrize("answer", ["caught hold", "punch"])
@pytest.mark.slow
def test_catching_hold_comes_to_what_a_catch_does(start, answer):
    sure = start("cliff", rules__break_up=0, b__catch=1, terrain__slam="2")
    table = thrown(start, terrain__slam="2")
    wanted = typed(sure, "npc dodge", "grab", table.match.choices(Side.A)[-1].action).facts
    view = typed(table, answer)
    assert view.news[0] == "Bandit catches hold; Bandit takes 2 from the slam."
    if answer != "punch":
        assert view.facts == wanted


def test_catching_hold_asks_for_real_dice(start):
    table = thrown(start, real_dice=True)
    typed(table, "caught")
    assert Table.open(table.id).view.prompt.text.startswith("Damage to Bandit from the slam")
    assert typed(table, "2").facts["b.hp"] == "6"


def test_an_ending_that_was_stored_without_the_question_stands(lively):
    table = lively()
    typed(table, "hit b 6")
    path = table.STORE.path(table.id)
    stored = table.record.model_dump(mode="json")
    del stored["entries"][-1]["state"]["reprieve"]
    path.write_text(type(table.record).model_validate(stored).model_dump_json())
    assert Table.open(table.id).view.prompt.kind == "over"
