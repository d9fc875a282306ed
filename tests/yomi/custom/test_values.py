"""Custom games against reference answers, the brawl solver, and a plain reading of their rules."""

import itertools
import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import tomlkit

from solver import solve_stochastic
from yomi import load_scenario, parse_scenario

REFERENCE = Path(__file__).parent / "reference"
ANSWERS = json.loads((REFERENCE / "answers.json").read_text())
ROLES = ("attacker", "defender")
ROLLS = {"-d3": (-1, -2, -3), "-d3-2": (0, 0, -1), "d2": (1, 2), "-2d2+1": (-3, -4, -4, -5)}


@pytest.mark.parametrize("name", ANSWERS)
def test_reference_answers(name, run_json):
    got, want = run_json("solve", REFERENCE / f"{name}.toml"), ANSWERS[name]
    assert abs(got["value"] - want["value"]) <= got["error"] + 1e-8 <= 1e-6
    assert got["actions"] == want["actions"]
    assert np.array(got["payoffs"]) == pytest.approx(np.array(want["payoffs"]), abs=1e-6)
    a, b = (np.array(list(got["mix"][side].values())) for side in "ab")
    assert (a @ want["payoffs"]).min() >= want["value"] - 1e-7
    assert (want["payoffs"] @ b).max() <= want["value"] + 1e-7


def test_an_open_ground_brawl_has_the_brawl_solvers_value():
    """Mara wins punch ties, the thief dodge ties, and a coin grab ties. Both can throw, for 1 damage."""
    brawl = load_scenario("open-ground", settings={"b.str": 14}).solve()
    custom = parse_scenario(
        """
        system = "custom"
        a = { hp = 8 }
        b = { hp = 8 }
        rules = { break_up = 0.05, on_time = "health" }
        [situations.open]
        attacker = ["punch", "dodge", "grab"]
        defender = ["punch", "dodge", "grab"]
        [situations.open.outcomes]
        punch.dodge = {}
        punch."*" = { defender = { hp = "-d3" } }
        dodge.grab = { attacker = { hp = -1 } }
        dodge."*" = {}
        grab.punch = { attacker = { hp = "-d3" } }
        grab.dodge = { defender = { hp = -1 } }
        grab.grab = [{ chance = 0.5, attacker = { hp = -1 } }, { chance = 0.5, defender = { hp = -1 } }]
        """
    ).solve()
    expected = brawl.decision(brawl.start).payoffs
    assert custom.decision(custom.start).payoffs == pytest.approx(expected, abs=2e-6)
    assert custom.value(custom.start) == pytest.approx(brawl.value(brawl.start), abs=2e-6)


def random_game(seed):
    rng = random.Random(seed)
    unit = rng.choice([1, 1, 3])
    amounts = [-unit, -2 * unit, -3 * unit, *[unit] * (seed % 2), *(ROLLS if unit == 1 else ())]

    def changes():
        given = {"hp": rng.choice(amounts), "meter": rng.choice([-unit, unit, 2 * unit])}
        return {key: value for key, value in given.items() if rng.random() < 0.5}

    def outcome():
        more = {"next": rng.choice("xy"), "swap": True, "wins": rng.choice([*ROLES, "draw"])}
        kept = {key: value for key, value in more.items() if rng.random() < (0.07 if key == "wins" else 0.4)}
        return {role: changes() for role in ROLES} | kept

    def situation():
        moves = {
            role: [*"pqr"[: rng.randint(1, 3)], {"name": "s", "needs": {"meter": rng.randint(1, 3)}}]
            for role in ROLES
        }
        outcomes = {"*": {"*": outcome()}}
        for _ in range(10):
            move, reply = (rng.choice([*moves[role][:-1], "s", "*"]) for role in ROLES)
            split = [outcome() | {"chance": chance} for chance in (0.25, 0.75)]
            outcomes.setdefault(move, {})[reply] = split if rng.random() < 0.3 else outcome()
        return moves | {"outcomes": outcomes}

    return {
        "system": "custom",
        "attacker": rng.choice("ab"),
        **{
            side: {"hp": rng.randint(2, 5), "max_hp": rng.randint(5, 6), "meter": rng.randint(0, 3)}
            for side in "ab"
        },
        "counters": {"meter": {"max": 3}},
        "situations": {name: situation() for name in "xy"},
        "rules": rng.choice([{}, {"turns": 3}, {"break_up": 0.1}, {"turns": 2, "break_up": 0.2}])
        | rng.choice([{}, {"on_time": "health"}, {"on_time": "lead"}]),
    }


def plain_solution(game):
    """Every state listed one by one, straight from the file's data."""
    rulings, players = game["rules"], (game["a"], game["b"])
    timed = "turns" in rulings or "break_up" in rulings

    def on_time(state):
        a, b = state[2][0], state[3][0]
        health = 0.5 + (a / players[0]["max_hp"] - b / players[1]["max_hp"]) / 2
        scores = {"health": health, "lead": 0.5 + np.sign(a - b) / 2, "draw": 0.5}
        return scores[rulings.get("on_time", "lead" if timed else "draw")]

    def changed(own, side, changes):
        rolls = [ROLLS.get(changes.get(key), [changes.get(key, 0)]) for key in ("hp", "meter")]
        most = players[side]["max_hp"]
        return [
            (min(max(own[0] + x, 0), most), min(max(own[1] + y, 0), 3)) for x, y in itertools.product(*rolls)
        ]

    def cell(state, picks):
        name, attacker, *sides, turns = state
        move, reply = picks[attacker], picks[1 - attacker]
        table = game["situations"][name]["outcomes"]
        keys = (move, reply), (move, "*"), ("*", reply), ("*", "*")
        draw = next(table[x][y] for x, y in keys if y in table.get(x, {}))
        for each in draw if isinstance(draw, list) else [draw]:
            if "wins" in each:
                yield (
                    each.get("chance", 1),
                    {"attacker": 1 - attacker, "defender": attacker}.get(each["wins"], 0.5),
                )
                continue
            pairs = list(
                itertools.product(*(changed(sides[k], k, each[ROLES[k != attacker]]) for k in (0, 1)))
            )
            for a, b in pairs:
                after = each.get("next", name), attacker ^ each.get("swap", False), a, b, turns and turns - 1
                if not (a[0] and b[0]):
                    after = 0.5 + (bool(a[0]) - bool(b[0])) / 2
                yield each.get("chance", 1) / len(pairs), after

    @cache
    def rules(state):
        if not isinstance(state, tuple):
            return state
        if state[4] == 0:
            return on_time(state)
        moves = [game["situations"][state[0]][ROLES[k != state[1]]] for k in (0, 1)]
        a, b = (
            [*own[:-1], *"s" * (state[2 + k][1] >= own[-1]["needs"]["meter"])] for k, own in enumerate(moves)
        )
        return [[list(cell(state, (x, y))) for y in b] for x in a]

    start = (
        "x",
        "ab".index(game["attacker"]),
        *((each["hp"], each["meter"]) for each in players),
        rulings.get("turns"),
    )
    return solve_stochastic(start, rules, rulings.get("break_up", 0) if timed else 1e-6, on_time).value(start)


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.sweep
def test_random_games_match_a_plain_reading(seed):
    game = random_game(seed)
    fight = parse_scenario(tomlkit.dumps(game)).solve()
    assert fight.value(fight.start) == pytest.approx(plain_solution(game), abs=2e-6)


def test_a_runner_who_must_break_cover_is_not_told_to_hide_for_ever(run_json):
    assert run_json("solve", REFERENCE / "hide-or-run.toml")["mix"]["a"]["run"] == pytest.approx(
        0.000999, 1e-3
    )


def test_an_overruled_state_is_solved_as_a_game_that_starts_there():
    fight = load_scenario("joust").solve()
    longer = fight.overrule(fight.overrule(fight.start, "turns", "5"), "a.hp", "-3")
    fresh = load_scenario("joust", settings={"rules.turns": 5, "a.hp": 9, "a.max_hp": 12}).solve()
    assert fight.value(longer) == pytest.approx(fresh.value(fresh.start), abs=1e-9)
    assert fight.value(longer) < fight.value(fight.start) - 0.01


def test_a_cached_solution_is_used_and_a_changed_rule_is_not_taken_for_it(monkeypatch):
    first = load_scenario("joust").solve()
    other = load_scenario(
        "joust", settings={"situations.tilt.outcomes.shield.shield.wins": "defender"}
    ).solve()
    assert other.value(other.start) < first.value(first.start) - 1e-3
    monkeypatch.delattr("solver.stochastic.solve.solve")
    again = load_scenario("joust", settings={"a.name": "Another"}).solve()
    assert again.value(again.start) == first.value(first.start)
