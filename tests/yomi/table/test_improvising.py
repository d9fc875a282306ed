"""Something else for a win, and fighters who change in mid-fight, at a single table."""

import pytest

from tests.yomi.typed import obey
from trainer.game import Side
from yomi.advice.character import Character
from yomi.errors import InputError
from yomi.play.arenas import open_history
from yomi.play.table.table import Table
from yomi.scenario.load import load_scenario


def typed(table, *lines):
    for line in lines:
        view = obey(table, line)
    return view


@pytest.mark.parametrize("real_dice", [False, True])
@pytest.mark.parametrize(
    ("player", "character", "winner"),
    [
        ("punch", "grab", 0),
        ("dodge", "punch", 0),
        ("grab", "dodge", 0),
        ("grab", "punch", 1),
        ("dodge", "grab", 1),
    ],
)
@pytest.mark.sweep
def test_every_win_can_be_something_else(start, player, character, winner, real_dice):
    table = start("cliff", real_dice=real_dice, rules__break_up=0)
    before = [int(table.view.facts[f"{side}.hp"]) for side in "ab"]
    assert typed(table, f"npc {character}", player).improviser == winner
    view = typed(table, "else flings gravel, 2")
    before[1 - winner] -= 2
    assert [int(view.facts[f"{side}.hp"]) for side in "ab"] == before
    told = f"{view.names[winner]} flings gravel; {view.names[1 - winner]} takes 2."
    assert view.log[-1] == view.news[-1] == told and sum("takes" in line for line in view.log) == 1
    assert view.prompt.kind == "move" and Table.open(table.id).view.log == view.log
    assert [move.action for move in open_history().past("Bard")[0].moves][:1] == [player]


@pytest.mark.slow
def test_a_stunt_moves_disarms_and_asks_for_its_dice(start):
    table = start("tavern", real_dice=True, a__hp=9, b__hp=9, rules__break_up=0)
    view = typed(table, "npc grab", "punch", "else kicks him into the fire, d4, to 2,9, disarm")
    assert Table.open(table.id).view.prompt.text == "Damage to Bouncer from the blow, 1 of 2 (d4)"
    assert typed(table, "3").prompt.text == "Damage to Bouncer from the hearth, 2 of 2, 3 so far (d6)"
    facts = typed(table, "2").facts
    assert (facts["b.hp"], facts["b.disarmed"], facts["b.square"], facts["a.square"]) == (
        "4",
        "true",
        "2,9",
        "3,8",
    )
    assert view.exchange.winner is Side.A


def test_a_stunt_over_the_edge_wins_and_clears_the_square(start):
    table = start("cliff")
    rows = table.view.scene.rows
    view = typed(table, "npc grab", "punch", f"else shoves, to {len(rows)},1", "out")
    assert view.prompt.kind == "over" and view.value == 1 and "B" not in "".join(view.scene.rows)


@pytest.mark.parametrize("line", ["else", "else shoves, to 40,40", "else grabs, disarm", "else bites, 3x"])
def test_a_bad_stunt_loses_nothing(start, line):
    table = start("cliff")
    before = typed(table, "npc grab", "punch")
    with pytest.raises(InputError):
        typed(table, line)
    assert table.view is before and typed(table, "else bites, 1").log[-1].startswith("Mara bites")


def test_nothing_else_before_a_win_or_in_a_duel(start):
    for name in ("cliff", "mook"):
        with pytest.raises(InputError):
            typed(start(name), "else bites, 1")


def test_the_advice_follows_a_changed_fighter(start):
    table = start(rules__style="lively", b__hp=12)
    first = table.view.value
    view = typed(table, "hit b 2", "wield a chair d6", "rage a", "set b.dex -6")
    assert view.log[1:] == (
        "Mara takes up the chair d6.",
        "Mara takes half damage from now on.",
        "Thief's Dexterity goes from 16 to 10.",
    )
    changes = {"a.weapon": "chair d6", "a.resists": True, "b.dex": 10, "rules.style": "lively"}
    changes |= {"b.hp": 10, "b.max_hp": 12, "b.gives_up_at": 6}
    fresh = load_scenario("open-ground", settings=changes).solve()
    assert view.value == pytest.approx(fresh.value(fresh.start), abs=1e-5) and view.value > first
    again = Table.open(table.id)
    assert again.view.value == view.value and "half of 4" in typed(again, "hit a 4").log[-1]
    assert typed(again, *["undo"] * 5).value == first


def test_a_disarmed_fighter_can_take_up_another_weapon(start):
    table = start("disarmed", character=Character(motive="weapon"))
    side = next(side for side in "ab" if table.view.facts.get(f"{side}.disarmed") == "true")
    assert typed(table, f"wield {side} stool d4").facts[f"{side}.disarmed"] == "false"
    assert f"{side}.disarmed" not in typed(table, "set a.weapon none b.weapon none").facts


def test_one_bad_score_changes_none(start):
    table = start()
    with pytest.raises(InputError, match=r"b\.str"):
        typed(table, "set a.hp 3 a.str 18 b.str lots")
    assert table.view.steps == 0


def test_corrections_are_told_by_name(start):
    view = typed(start("tavern", a__hp=4, b__hp=4), "set spent.2,4 true b.hp 3")
    assert view.log[-1] == "You change the bookshelf to spent, Bouncer's hit points from 4 to 3."


def test_a_catch_is_caught_or_fell(run):
    lines = "npc dodge\ngrab\n\nfell\nout\n"
    said = run("table", "cliff", "--set", "b.catch=0.5", "--dice", "real", input=lines).stdout
    assert "caught or fell?" in said and "falls: Mara wins" in said


def test_the_terminal_resumes_a_fight_begun_on_the_page(start, run):
    begun = start(system="brawl")
    assert f"{begun.id}, resumed" in run("table", "open-ground", "--player", "Bard", input="").stdout


def test_a_win_whose_follow_up_was_entered_can_be_improvised_after_reopening(start):
    table = start("crockery", real_dice=True)
    assert typed(table, "npc punch", "d").prompt.kind == "choice"
    shown = typed(table, "1", "")
    reopened = Table.open(table.id).view
    assert shown.improviser is Side.A
    assert (reopened.improviser, reopened.exchange) == (shown.improviser, shown.exchange)
