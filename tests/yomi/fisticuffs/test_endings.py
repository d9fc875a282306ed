"""How often a duel ends each way, and how many sequences are enough."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from trainer.game import Side
from yomi.app.setup.checks import check
from yomi.app.setup.form import layout
from yomi.app.solve import answer, odds, report
from yomi.errors import InputError, TooLargeError
from yomi.rulesets.fisticuffs import backward, endings
from yomi.rulesets.fisticuffs.outcomes import applied, effects
from yomi.scenario.catalogue import template
from yomi.scenario.load import load_scenario, parse_scenario

WORN = {"wounds": 32, "speed": 0, "highest_av": 4}
ENOUGH = {"sequences": "enough"}
LIN = {"name": "Lin", "av": 13, "damage": 8, "shots": [2]}
LINES = {
    "a": "Wei ma 15 str 8 con 7 tgh 7 spd 1 wounds 32",
    "b": "Thug ma 14 str 8 con 7 tgh 7 spd 1 wounds 32",
}


def played_out(duel):
    """The chances that A wins and that nobody does, by following live play's own advice down every branch."""
    rules = duel.rules

    @cache
    def chances(state):
        if (score := rules.score(state)) is not None:
            fell = any(each.fall for each in state.conditions)
            held = rules.rulings.aim == "capture" and state.holder is Side.A
            return np.array([score, 0.0] if fell or held else [0.0, 1.0])
        if not (turn := duel.turn(state)):
            return np.mean([chances(state._replace(clock=c)) for c in rules.next_sequences(state.clock)], 0)
        side, total = turn[0][0].actor.side, np.zeros(2)
        for moves, share in zip(turn, duel.decision(state).plan(side).mix, strict=True):
            if share:
                heard = state if duel.sealed or len(moves) == 1 else state._replace(announced=moves[0].action)
                replies = duel.decision(heard).plan(side.other).mix if len(moves) > 1 else [1.0]
                for move, reply in zip(moves, replies, strict=True):
                    for chance, effect in effects(rules, state, move) if reply else ():
                        total += share * reply * chance * chances(applied(rules, state, move, effect))
        return total

    return chances(duel.start)


@pytest.mark.parametrize(("aim", "secret"), list(product(("defeat", "capture"), (False, True))))
@pytest.mark.parametrize(("sequences", "partner"), [(1, LIN), (2, None)])
def test_the_chances_are_those_of_the_play_that_is_advised(scenario, aim, secret, sequences, partner):
    rules = {"aim": aim, "secret": secret, "sequences": sequences}
    duel = scenario(a={**WORN, "partner": partner}, b={**WORN, "martial_arts": 14}, rules=rules).study()
    assert (duel.ending.a_wins, duel.ending.undecided) == pytest.approx(played_out(duel), abs=1e-9)


@pytest.mark.parametrize("aim", ["defeat", pytest.param("capture", marks=pytest.mark.slow)])
def test_enough_is_the_fewest_that_decide_95_in_100(scenario, monkeypatch, aim):
    monkeypatch.setenv("YOMI_CACHE_MB", "0")
    a, b = {**WORN, "shot": 8, "daze": 5}, {**WORN, "martial_arts": 15}
    duel = scenario(a=a, b=b, rules={**ENOUGH, "aim": aim}).solve()
    length = duel.start.clock.sequences
    same, shorter = (
        scenario(a=a, b=b, rules={"sequences": n, "aim": aim}).study() for n in (length, length - 1)
    )
    assert length > 2
    assert duel.ending.undecided <= 0.05 < shorter.ending.undecided
    assert duel.ending == pytest.approx(same.ending, abs=1e-12)
    assert duel.payoffs(duel.start) == pytest.approx(same.payoffs(same.start), abs=1e-12)


def test_a_later_sequence_is_solved_when_reached_and_whole_when_reached_again(scenario, monkeypatch):
    monkeypatch.setenv("YOMI_CACHE_MB", "0")
    duel = scenario(a=WORN, b=WORN, rules=ENOUGH).solve()
    same = scenario(a=WORN, b=WORN, rules={"sequences": duel.ending.sequences}).solve()
    hurt = tuple(each._replace(wounds=34) for each in duel.start.conditions)
    starts = [duel.start._replace(clock=clock) for clock in duel.rules.next_sequences(duel.start.clock)]
    solved = [duel.values.solved]
    for state in (starts[0]._replace(conditions=hurt), *starts):
        assert duel.value(state) == pytest.approx(same.value(state), abs=1e-12)
        solved.append(duel.values.solved)
    assert solved[0] < solved[1] < solved[2] == solved[-1]


@pytest.mark.parametrize(
    ("limit", "most"), [("MAX_STAGES", 200), ("MAX_POSITIONS", 5_000), ("MAX_IN_SEQUENCE", 1_000)]
)
def test_a_size_limit_shortens_the_duel_and_does_not_refuse_it(scenario, monkeypatch, limit, most):
    monkeypatch.setenv("YOMI_CACHE_MB", "0")
    monkeypatch.setattr(backward, limit, most)
    duel = scenario(a={**WORN, "shot": 2}, b={**WORN, "shot": 1}, rules=ENOUGH).solve()
    length = duel.start.clock.sequences
    assert f"time runs out after {length} sequence" in answer(duel).headline
    duel.scenario.changed({"rules.sequences": length}).solve()
    with pytest.raises(TooLargeError):
        duel.scenario.changed({"rules.sequences": length + 1}).solve()


@pytest.mark.slow
def test_a_stalemate_stops_at_20_sequences(scenario):
    wall = {"wounds": 34, "speed": 0, "martial_arts": 1, "dodge": 30, "highest_av": 1}
    duel = scenario(a=wall, b=wall, rules=ENOUGH).solve()
    assert duel.ending.sequences == 20 and duel.ending.undecided > 0.9


def test_the_length_follows_the_fighters_and_is_cached(scenario, monkeypatch):
    even = scenario(system="fisticuffs", a=WORN, b=WORN, rules=ENOUGH)
    first = even.solve()
    assert even.changed({"a.martial_arts": 25}).solve().ending.sequences < first.ending.sequences
    assert even.changed({"a.shot": 0}).solve().ending != first.ending
    monkeypatch.setattr(endings, "BackwardPass", None)
    again = parse_scenario(first.scenario.to_toml()).solve()
    assert (again.start, again.ending, again.values.solved) == (first.start, first.ending, 0)


def test_new_duels_have_enough_and_a_file_that_says_nothing_has_one(scenario):
    draft = layout("fisticuffs").sample
    assert draft["rules"] == ENOUGH and not check(draft).faults
    assert load_scenario(**LINES).rules.sequences == "enough"
    assert load_scenario(template("fisticuffs")).rules.sequences == "enough"
    assert parse_scenario(scenario(system="fisticuffs").to_toml()).solve().start.clock.sequences == 1
    with pytest.raises(InputError, match='from 1 to 20, or "enough"'):
        scenario(rules={"sequences": "plenty"})


def test_the_odds_name_no_length_that_is_not_known():
    assert "sequence" not in repr(odds(load_scenario(**LINES)).sheet().scene)


def test_the_headline_says_who_wins_only_at_the_start(scenario):
    duel = scenario(a=WORN, b=WORN).solve()
    assert "outlook" not in report(duel, simulate=False).to_json()
    shown = report(duel).to_json()["outlook"]
    a_wins, undecided = played_out(duel)
    assert [shown["a_wins"], shown["b_wins"], shown["unfinished"]] == pytest.approx(
        [a_wins, 1 - a_wins - undecided, undecided]
    )
    assert f"Wei wins {a_wins:.0%} of the time and Thug " in answer(duel, simulate=True).headline
    assert "wins" not in answer(duel, duel.overrule(duel.start, "b.wounds", "34"), simulate=True).headline
