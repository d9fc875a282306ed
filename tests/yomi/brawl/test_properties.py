import json
from pathlib import Path

import numpy as np
import pytest

from trainer.game import Side, draw, random_roller
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.outlook import outlook
from yomi.scenario.load import load_scenario

REFERENCE = Path(__file__).parent / "reference"
ANSWERS = {
    str(path.parent.relative_to(REFERENCE) / name): answer
    for path in sorted(REFERENCE.rglob("answers.json"))
    if path.parent.name != "hidden"
    for name, answer in json.loads(path.read_text()).items()
}


def value(data):
    fight = BrawlScenario.read(data).solve()
    return fight.value(fight.start)


@pytest.mark.parametrize("name", ANSWERS)
@pytest.mark.sweep
def test_reference_scenarios(run_json, name):
    got, want = run_json("solve", REFERENCE / f"{name}.toml"), ANSWERS[name]
    payoffs = np.array(want["payoffs"])
    assert got["actions"] == want["actions"]
    assert abs(got["value"] - want["value"]) <= got["error"] + 1e-8 <= 1.01e-6
    assert np.array(got["payoffs"]) == pytest.approx(payoffs, abs=2e-6)
    a, b = (np.array(list(got["mix"][side].values())) for side in "ab")
    assert (a @ payoffs).min() >= want["value"] - 5e-6
    assert (payoffs @ b).max() <= want["value"] + 5e-6


@pytest.mark.parametrize("seed", range(100, 130))
@pytest.mark.sweep
def test_swapping_the_fighters_gives_one_minus_the_value(random_data, seed):
    data, swapped = random_data(seed), random_data(seed)
    for each in (data, swapped):  # Enough hit points to fill several strips of lanes, unevenly.
        each["b"].pop("allies", None)  # A's allies go first, which would favour one side.
        each["a"] |= {"hp": 19, "max_hp": 20}
        each["b"] |= {"hp": 10, "max_hp": 10}
    swapped["a"], swapped["b"] = swapped["b"], swapped["a"]
    if "map" in data["terrain"]:
        swapped["terrain"]["map"] = data["terrain"]["map"].translate(str.maketrans("AB", "BA"))
    favoured = data["rules"]["on_break_up"]
    swapped["rules"]["on_break_up"] = {"a": "b", "b": "a"}.get(favoured, favoured)
    assert value(swapped) == pytest.approx(1 - value(data), abs=2e-6)


@pytest.mark.parametrize("turn", [np.fliplr, np.flipud, np.rot90, np.transpose])
@pytest.mark.parametrize("seed", range(200, 210))
def test_mirroring_or_rotating_the_map_changes_nothing(random_data, seed, turn):
    data = random_data(seed)
    data["terrain"].setdefault("map", "A.\n.B\n~.")
    before, rows = value(data), data["terrain"]["map"].split()
    grid = np.array([list(row.ljust(max(map(len, rows)), "#")) for row in rows])
    data["terrain"]["map"] = "\n".join(map("".join, turn(grid)))
    assert value(data) == pytest.approx(before, abs=2e-6)


def every_result(fight, state, a, b, rolled=()):
    """Each (chance, step) that `play` can give."""
    answers, wanted = iter(rolled), []

    def roll(request):
        answer = next(answers, None)
        if answer is None:
            wanted.append(request)
        return next(iter(request.chances)) if answer is None else answer

    step = fight.play(state, a, b, roll)
    if not wanted:
        return [(1.0, step)]
    return [
        (p * q, step)
        for result, p in wanted[0].chances.items()
        for q, step in every_result(fight, state, a, b, (*rolled, result))
    ]


@pytest.mark.parametrize("seed", range(300, 340))
def test_live_play_averages_each_payoff_and_survives_saving(random_data, seed):
    fight, rng = BrawlScenario.read(random_data(seed)).solve(), np.random.default_rng(seed)
    state = fight.start
    for _ in range(8):
        assert fight.load(json.loads(json.dumps(fight.dump(state)))) == state
        if not (decision := fight.decision(state)):
            break
        assert all(len(set(actions)) == len(actions) for actions in decision.actions)
        a, b = map(rng.integers, decision.payoffs.shape)
        mean = sum(p * fight.value(step.state) for p, step in every_result(fight, state, a, b))
        assert mean == pytest.approx(decision.payoffs[a, b], abs=1e-7)
        state = fight.play(state, a, b, random_roller(rng)).state


@pytest.mark.parametrize("name", ["cliff", "idol", "getaway", "last-orders", "colossus", "bookshelves"])
@pytest.mark.sweep
def test_fights_played_by_the_mixes_reach_the_value(name):
    fight, rng = load_scenario(name).solve(), np.random.default_rng(7)
    scores, wins = [], []
    for _ in range(600):
        state = fight.start
        while decision := fight.decision(state):
            a, b = (draw(decision.plan(side).mix, rng) for side in Side)
            state = fight.play(state, a, b, random_roller(rng)).state
        scores.append(fight.value(state))
        wins.append(state.ending.loser is Side.B)
    assert np.mean(scores) == pytest.approx(fight.value(fight.start), abs=4 * np.std(scores) / 600**0.5)
    assert np.mean(wins) == pytest.approx(outlook(fight).a_wins, abs=4 * 0.5 / 600**0.5)


@pytest.mark.parametrize("seed", range(400, 430))
@pytest.mark.sweep
def test_the_compiled_simulation_reaches_the_value(random_data, seed):
    fight = BrawlScenario.read(random_data(seed)).solve()
    seen = outlook(fight, fights=20_000)
    assert seen.score == pytest.approx(fight.value(fight.start), abs=4 * 0.5 / seen.fights**0.5)
    assert seen.a_wins + seen.b_wins + seen.unfinished == pytest.approx(1)
