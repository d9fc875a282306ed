"""Fights that are too large to solve as they stand: the exact savings, and the approximations."""

import json
from pathlib import Path

import numpy as np
import pytest

import yomi
from solver.attrition.game import loss_at
from trainer.game import Side, draw, random_roller
from yomi.core.dice import Dice
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.moves import PLUNGE, Action
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving import ahead, budget
from yomi.rulesets.brawl.solving.boards import build_graph
from yomi.rulesets.brawl.solving.budget import Extent, Size, allowance
from yomi.rulesets.brawl.solving.gauge import Gauges, StaminaGauge
from yomi.rulesets.brawl.solving.reach import most_rolled, stride, within_a_move
from yomi.rulesets.brawl.solving.solve import compute

LARGE = Path(__file__).parent / "large"


def field(side, *marks):
    rows = [["."] * side for _ in range(side)]
    for r, c, mark in ((side // 2, side // 2, "A"), (side // 2, side // 2 + 1, "B"), *marks):
        rows[r][c] = mark
    return "\n".join(map("".join, rows))


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(budget, "EXACT_COST", 1_000_000)
    monkeypatch.setattr(budget, "ROUGH_COST", 1_000_000)


def plainly(fight, position):
    """The payoffs with no saving of any kind."""
    whole = Extent(fight.rules, position, Gauges.plain(fight.rules, position))
    assert whole.cost <= whole.most(exact=True)
    return compute(whole, exact=True).payoffs(position)


def steps(fight, seed):
    """The states of a fight in which both pick at random."""
    state, rng = fight.start, np.random.default_rng(seed)
    while decision := fight.decision(state):
        yield state
        a, b = (draw(np.ones(len(each)) / len(each), rng) for each in decision.actions)
        state = fight.play(state, a, b, random_roller(rng)).state


def test_the_estimate_counts_the_positions_that_are_solved():
    rules = Rules(yomi.load_scenario("tavern"))
    found = Extent.around(rules, rules.start)
    assert found.positions == found.whole().region.boards * 24 * 20 == 1_950_720


def test_a_common_divisor_of_all_damage_makes_the_pillar_exact():
    answer = yomi.report(yomi.load_scenario(LARGE / "pillar.toml").solve()).to_json()
    exact = json.loads((LARGE / "exact.json").read_text())["pillar"]
    assert not answer["approximate"]
    assert answer["error_estimate"] == answer["error"] < 1e-9
    assert answer["payoffs"] == pytest.approx(np.array(exact["payoffs"]), abs=1e-9)


def test_hit_points_that_the_rounds_cannot_take_cost_nothing():
    settings = {"a.hp": 1000, "a.max_hp": 1000, "b.hp": 1000, "rules.rounds": 5}
    fight = yomi.load_scenario("cliff", settings=settings).solve()
    assert not fight.caveat(fight.start)
    assert len(fight.solution(fight.start.position).solved.table) < 500_000


@pytest.mark.parametrize("seed", range(60))
def test_the_limits_hold_for_every_move(seed, random_data):
    rules = Rules(BrawlScenario.read(random_data(seed)).changed({"a.max_hp": 99, "b.max_hp": 99}))
    region = Extent.around(rules, rules.start).whole().region
    graph = build_graph(region)
    most = np.array([(loss_at(graph, i).taken % PLUNGE).max(axis=0) for i in range(len(graph.both_out))])
    own = len(most) - len(rules.shots)
    for side, gauge in zip(Side, Gauges.least(rules, rules.start), strict=True):
        assert most[:own, side].max() + most[own:, side].sum() <= rules.bodies.guard(side).felt(
            most_rolled(rules, side)
        )
        assert not (graph.taken[:, side] % PLUNGE % gauge.step).any()
    for placement in region.placements:
        moved = np.abs(np.array(within_a_move(rules, placement))[:, :, None] - np.array(placement))
        assert moved.max(axis=3).min(axis=2).max() <= stride(rules)


EVEN = {"a__punch": "2", "b__punch": 4, "terrain__landing": 2, "terrain__slam": 6, "a__hp": 15, "b__hp": 12}
BRIEF = {"a__hp": 40, "b__hp": 35, "rules__rounds": 2, "a__catch": 0.5}
LIVELY = {"rules__style": "lively", "rules__until": "knock-out"}
ALLIED = {"a__allies": [{"hit": 0.7, "damage": 2}], "b__resists": True}


@pytest.mark.parametrize(
    ("ground", "settings"),
    [
        ("AB.\n~..", EVEN),
        ("AB.\n~..", EVEN | ALLIED),
        ("AB.d\n~..p", BRIEF),
        ("AB.\n~..", BRIEF | ALLIED),
        ("AB..p.......~\n.....f......p", {"rules__rounds": 2}),
        ("AB..p.......~\n.....f......p", {"rules__rounds": 2, **ALLIED}),
    ],
)
@pytest.mark.sweep
def test_the_savings_change_no_value_wherever_the_fight_is_taken(ground, settings, brawl, monkeypatch):
    monkeypatch.setattr(Extent, "affordable", False)
    fight = brawl(ground, **settings)
    scope = fight.solution(fight.start.position).scope
    assert scope.exact
    assert scope.radius or scope.gauges != Gauges.plain(fight.rules, scope.root)
    met = [state for seed in range(2) for state in steps(fight, seed)][:8]
    assert all(scope.serves(state.position) for state in met)
    changes = [("a.hp", "-1"), ("b.hp", "3"), ("squares", "1,3 2,3"), ("rounds", "4")]
    met += [fight.overrule(fight.start, *each) for each in changes if each[0] in fight.facts(fight.start)]
    for position in {state.position for state in met}:
        assert fight.solution(position).payoffs(position) == pytest.approx(plainly(fight, position), abs=3e-6)

    def outside(fight):
        declined = [each.score for each in fight.interventions.free_actions(fight.start, Side.A)]
        return [*declined, fight.interventions.struck(fight.start, Side.B, Dice.parse("d3"))]

    saving = outside(fight)
    monkeypatch.undo()
    monkeypatch.setattr("yomi.rulesets.brawl.solving.solve._fetch", lambda *_: None)
    assert saving == pytest.approx(outside(fight.scenario.solve()), abs=3e-6)


def test_a_room_with_mirror_symmetry_is_exact_on_a_budget_too_small_for_it(brawl, monkeypatch):
    settings = {"a__hp": 30, "b__hp": 30, "b__size": "large", **LIVELY}
    monkeypatch.setattr(budget, "EXACT_COST", 600_000)
    fight = brawl(field(5), **settings)
    solution = fight.solution(fight.start.position)
    assert solution.scope.exact
    assert len(solution.graph.pattern) < solution.region.boards / 6
    assert solution.payoffs(fight.start.position) == pytest.approx(
        plainly(fight, fight.start.position), abs=3e-6
    )
    seen = yomi.report(fight).outlook
    assert seen.a_wins == pytest.approx(fight.value(fight.start), abs=0.03)
    assert 0 < seen.climbs < 1


def test_a_weapon_that_cannot_be_lost_costs_nothing_until_it_is(brawl):
    fight = brawl(a__weapon="axe d8", a__keeps_weapon=True)
    assert fight.solution(fight.start.position).region.boards == 1
    assert fight.value(fight.overrule(fight.start, "a.disarmed", "true")) < fight.value(fight.start)


@pytest.mark.parametrize("dice", ["d3", "1", "4d12+7", "d20", "37"])
def test_coarse_counters_keep_the_mean_of_damage_and_where_they_can_its_variance(dice):
    chances = {total: float(chance) for total, chance in Dice.parse(dice).chances.items()}
    gauge = StaminaGauge(300, 40, steps=300)
    spread = gauge.spread(chances)
    coarse = np.array([(n * gauge.unit, p * chances[each]) for each in chances for n, p in spread[each]]).T
    (mean, variance), (true_mean, true_variance) = (
        (np.average(x, weights=p), np.cov(x, aweights=p, ddof=0) if len(x) > 1 else 0)
        for x, p in (coarse, (list(chances), list(chances.values())))
    )
    assert mean == pytest.approx(true_mean, rel=0.025 if dice == "37" else 1e-6)
    assert variance == pytest.approx(max(true_variance, mean % gauge.unit * (-mean % gauge.unit)), abs=1)


@pytest.mark.parametrize(
    "settings",
    [
        {"a__weapon": "axe 4d10+9", "b__weapon": "club 3d12+9", **LIVELY},
        {"a__weapon": "axe 50", "b__weapon": "club 40"},
        {"a__weapon": "axe 3d20", "a__allies": [{"hit": 0.7, "damage": "2d10"}], **LIVELY},
    ],
)
def test_hit_points_are_coarsened_before_ground_is_given_up(settings, brawl, monkeypatch):
    monkeypatch.setattr(budget, "EXACT_COST", 500_000)
    monkeypatch.setattr(budget, "ROUGH_COST", 300_000)
    fight = brawl("AB.\n~.p", a__hp=200, b__hp=170, **settings)
    report, start = yomi.report(fight), fight.start.position
    scope = fight.solution(start).scope
    assert scope.gauges.coarse
    assert not scope.window
    assert report.caveat.startswith("Approximate (estimated error")
    assert report.decision.payoffs == pytest.approx(plainly(fight, start), abs=0.01)
    assert fight.solution(start).value(start) == pytest.approx(report.value, abs=0.01)
    assert report.outlook.score == pytest.approx(report.value, abs=0.03)
    assert 20 < max(report.outlook.hp_lost.values()) < 200
    ending = fight.overrule(fight.start, "a.hp", "5")
    assert not fight.caveat(ending)


def test_an_approximate_answer_says_so_and_claims_no_bound(brawl, small_budget):
    fight = brawl(field(15, (0, 0, "p"), (7, 3, "p"), (14, 0, "f")), b__dex=14)
    answer = yomi.report(fight).to_json()
    assert yomi.report(fight.scenario.solve()).to_json() == answer
    exact = yomi.report(fight.scenario.solve(exact=True)).to_json()
    assert (answer["approximate"], exact["approximate"]) == (True, False)
    assert answer["error"] >= 0.5
    assert abs(answer["value"] - exact["value"]) <= answer["error_estimate"] <= 0.05
    assert answer["warnings"][0].startswith(f"Approximate (estimated error: up to {answer['error_estimate']}")


def test_all_that_two_exchanges_can_use_is_kept_however_tight_the_budget():
    marks = [(r, c, "p") for r in (2, 11, 19, 27) for c in (4, 12, 19)] + [(22, 16, "~"), (15, 9, "f")]
    legend = {"p": {"kind": "prop", "damage": 5}, "f": {"kind": "hazard", "damage": 5}}
    settings = {"b.hp": 300, "terrain.map": field(30, *marks), "terrain.legend": legend, "terrain.square": 1}
    rules = Rules(yomi.load_scenario(a="veteran", b="ogre", settings=settings))
    found = Extent.around(rules, rules.start)
    region = Size.within(found, 1).scope(found).region
    assert set(region.placements) == set(within_a_move(rules, rules.start.stance[:2]))
    assert all(flag & region.tracked for flag in rules.prop_flags.values())
    with pytest.raises(TooLargeError, match="Shrink the 12 single-use props"):
        rules.scenario.solve(exact=True)


def test_a_window_reaches_a_cliff_three_throws_away():
    rules = Rules(yomi.load_scenario(LARGE / "wide-hall.toml"))
    found = Extent.around(rules, rules.start)
    scope = Size.within(found, allowance(found)).scope(found)
    edge = rules.start.stance._replace(a=(24, 3), b=(25, 3))
    stand_in = scope.region.stances[scope.region.stance_number(edge)]
    assert scope.window
    assert any(move.dropped(Side.A) for move in rules.moves(stand_in, Side.A, Action.GRAB))


@pytest.fixture
def hall(brawl, small_budget):
    marks = [*((10, c, "~") for c in range(11)), (3, 4, "p"), (1, 9, "p"), (7, 1, "p")]
    return brawl(field(11, *marks), a__hp=40, b__hp=40, a__punch="d8", b__punch="d8", rules__break_up=0.02)


def test_an_overruled_position_gets_its_own_features(hall):
    edge = hall.overrule(hall.start, "squares", "9,2 10,2")
    assert hall.decision(edge).payoffs[2, 1] == 1
    assert hall.scene(edge).notes[0].startswith("Approximate")
    spent = hall.overrule(hall.overrule(hall.start, "spent.4,5", "true"), "squares", "3,10 3,9")
    region = hall.solution(spent.position).region
    assert not region.pooled(spent.position.gear) & hall.rules.prop_flags[1, 9]


def test_thinned_ground_leaves_no_holes_in_the_shaded_map(hall):
    assert hall.solution(hall.start.position).scope.window
    scores = hall.scenario.ruleset.footing(hall, Side.A)
    assert set(scores) == set(filter(hall.rules.can_stand, hall.rules.ground))


def test_live_play_is_solved_ahead_and_plays_the_same_each_time(hall, monkeypatch):
    def played(fight):
        found = []
        for state, _ in zip(steps(fight, 2), range(24), strict=False):
            fight.prepare(state)
            found.append((fight.value(state), fight.solution(state.position).scope.root))
        return found

    again = hall.scenario.solve()
    monkeypatch.setattr(ahead, "solution_for", None)
    first = played(hall)
    assert len({root for _, root in first}) > 2
    assert played(again) == first


def test_an_exact_fight_solves_nothing_ahead(brawl, monkeypatch):
    fight = brawl("AB.\n..p")
    monkeypatch.setattr(ahead, "_Job", None)
    states = list(steps(fight, 1))
    for state in states:
        fight.prepare(state)
    assert len({fight.solution(state.position) for state in states}) == 1


def test_a_cancelled_solve_caches_nothing(home):
    def cancel(done):
        if done > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        yomi.load_scenario("tavern").solve(cancel)
    assert not home.exists()


@pytest.mark.parametrize("slower", [{"terrain.square": 0.05}, {"rules.break_up": 0.001}])
def test_a_fight_that_takes_longer_per_position_gets_fewer(slower):
    classic = {"rules.style": "classic", "terrain.map": field(100)}

    def placements(settings):
        scenario = yomi.load_scenario(a="mara", b="thief", settings={**classic, **settings})
        found = Extent.around(rules := Rules(scenario), rules.start)
        return Size.within(found, allowance(found)).placements

    assert placements(slower) < placements({}) / 2


def test_a_fight_that_is_over_needs_no_more_solving(brawl):
    fight = brawl()
    over = fight.overrule(fight.start, "a.hp", "0")
    assert fight.scenario.ruleset.coach(fight).at_hand(over)
