"""A hidden foe at a table, and a player who is judged only by what they could know."""

import json

import pytest

from tests.yomi.typed import obey
from trainer.analysis.scoring import costs, score
from trainer.game import Side
from yomi import load_scenario
from yomi.advice.character import Character
from yomi.play.orders import Respond
from yomi.play.seats.versus import Versus
from yomi.play.table.table import Table

EVEN = {"a.hp": 40, "b.hp": 40, "rules.style": "lively", "a.str": 14, "a.dex": 14, "a.con": 14}
EVEN |= {f"{side}.{key}": 3 for side in "ab" for key in ("punch", "trick", "wrench")}
EVEN |= {"a.throw": 0, "b.throw": 0}
SHEETS = [{"b.str": 16, "b.dex": dex, "b.con": con} for dex, con in ((8, 18), (18, 8), (14, 14))]
"""They differ only in ties that `EXCHANGES` never comes to."""
EXCHANGES = [("punch", "punch"), ("grab", "dodge"), ("dodge", "grab"), ("punch", "dodge"), ("grab", "dodge")]


def played(table, *exchanges):
    for own, foe in exchanges:
        obey(table, f"npc {foe}")
        obey(table, own)
    return table


def test_one_tap_hides_the_foe_and_what_is_learned_is_saved(start):
    table = start(**EVEN | SHEETS[0])
    (switch,) = table.view.switches
    assert (switch.label, switch.changes) == (f"{table.view.names[1]}: hide scores", {"b.hidden": "true"})
    obey(table, "hide b")
    view = Table.open(played(table, ("dodge", "dodge")).id).view
    assert view.scene.notes[0].startswith(f"{view.names[0]} won the dodge tie.") and not view.switches
    obey(table, "unhide b")
    assert table.view.scene.notes == ()
    obey(table, "hide b")
    assert table.view.scene.notes == view.scene.notes


def test_the_winner_of_an_unknown_tie_is_asked_for_once(start):
    table = played(start(real_dice=True, **EVEN | {"b.str": "?"}), ("punch", "punch"))
    assert table.view.prompt.roll.label == f"Both punch. Does {table.view.names[1]} win the tie?"
    obey(table, "yes")
    assert played(table, ("punch", "punch")).view.facts["a.hp"] == "34"


def test_a_player_who_runs_their_own_hero_is_given_its_table_as_it_changes(start):
    table = start(character=Character(Side.A), **EVEN | SHEETS[0] | {"b.hidden": True})
    before, after = table.view.scene.notes[0], played(table, ("punch", "punch")).view.scene.notes[0]
    assert before != after and all(
        "'s d20: 1-" in each and "chance to win" in each for each in (before, after)
    )
    assert not any("d20" in note for note in table.view.scene.seen)


def test_the_players_view_is_the_same_whatever_the_real_scores(run, home):
    lines, shown = "".join(f"npc {foe}\n{own}\n" for own, foe in EXCHANGES), set()
    for sheet in SHEETS:
        flags = [word for each in (EVEN | sheet).items() for word in ("--set", "{}={}".format(*each))]
        flags += ["--hidden", "b", "--view", "player", "--seed", 3, "--json"]
        shown.add(run("table", "open-ground", *flags, input=lines).stdout)
    (seen,) = map(json.loads, shown)
    assert "won the punch tie" in seen["notes"][0] and "has dodged three times" in seen["notes"][0]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_players_record_is_the_same_whatever_the_real_scores(start, hidden):
    records = []
    for sheet in SHEETS:
        table = played(start(**EVEN | sheet | {"b.hidden": hidden}), *EXCHANGES)
        records.append([move.dump() for move in table.match.choices(Side.A)])
    assert records[0] == records[1] == records[2]


def test_a_move_is_a_mistake_only_once_the_ties_have_shown_it(start):
    table = start(**EVEN | {"b.str": 18, "b.dex": 18, "b.con": 8})
    known = table.fight.decision(table.state)
    assert costs(known, Side.A)[0] > 0.02
    played(table, ("punch", "punch"), ("dodge", "dodge"), ("grab", "grab"), ("punch", "dodge"))
    first, *_, last = table.match.choices(Side.A)
    assert (score([first]).mistakes, score([last]).mistakes) == (0, 1)


def test_a_blunder_against_any_foe_is_still_a_mistake(start):
    table = start("cliff")
    obey(table, "npc punch")
    obey(table, "dodge")
    obey(table, next(each.action for each in table.view.prompt.choices if "edge" in each.action))
    assert score(table.match.choices(Side.A)[-1:]).cost > 0.3


def test_each_of_two_people_is_reviewed_without_the_others_scores():
    reviews = []
    for number, sheet in enumerate(SHEETS):
        scenario = load_scenario("open-ground", settings=EVEN | sheet | {"rules.rounds": len(EXCHANGES)})
        match = Versus.start((f"Ana {number}", "Ben"), scenario.to_toml())
        for exchange in EXCHANGES:
            for side, action in zip("ab", exchange, strict=True):
                match.take(match.order(Respond(answer=action, side=side)))
        reviews.append(match.sight("a", "bloodied").review)
    assert reviews[0] and reviews[0] == reviews[1] == reviews[2]
