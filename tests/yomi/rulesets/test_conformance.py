"""What every rule set must do. A registered one is tested through its bundled scenarios, with no edit."""

import heapq
import itertools
import json
import tomllib
from functools import partial

import click
import numpy as np
import pytest
from click.testing import CliRunner

from trainer.game import IDLE, Side, random_roller
from yomi import InputError, load_scenario, parse_scenario, report
from yomi.cli import main
from yomi.core.dice import Dice
from yomi.core.protocol import SYSTEMS, ruleset
from yomi.storage.home import bundled_folder

SCENARIOS = {path.stem: load_scenario(path) for path in sorted(bundled_folder().glob("scenarios/*.toml"))}
CONTEXT = click.Context(main)
COMMANDS = [
    name
    for name in main.list_commands(CONTEXT)
    if {"source", "settings"} <= {each.name for each in main.get_command(CONTEXT, name).params}
]
FOR_EVERY_GAME = {"solve", "advise", "table", "train", "drill"}
SLOW = {"card", "review", "sweep"}
"""These are run on one scenario of each rule set."""
MOST_PLAYS = 300
"""An average over rolls follows this many runs of them, the likeliest first."""


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    """Keep the session's data folder, so that each scenario is solved once."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module", params=SCENARIOS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def fight(name):
    return SCENARIOS[name].solve()


@pytest.fixture(scope="module")
def states(fight):
    """Some that are met in random play, from the start on, with an end if one is reached."""
    rng, met = np.random.default_rng(1), {}
    for _ in range(3):
        state = fight.start
        for _ in range(40):
            met[state] = decision = fight.decision(state)
            if decision is None:
                break
            state = fight.play(
                state, *map(int, rng.integers(decision.payoffs.shape)), random_roller(rng)
            ).state
    kinds = {}
    for state, decision in met.items():
        kinds.setdefault(decision and decision.kind, []).append(state)
    return [state for alike in kinds.values() for state in alike[:: -(-len(alike) // 4)]]


def decisions(fight, states):
    return [(state, decision) for state in states if (decision := fight.decision(state))]


class Unrolled(Exception):
    pass


def outcomes(play):
    """The likeliest (chance, step) pairs that `play(roller)` can give."""

    def roller(results, roll):
        assert roll.label and min(roll.chances.values()) >= 0
        assert sum(roll.chances.values()) == pytest.approx(1)
        if (result := next(results, None)) is None:
            raise Unrolled(roll)
        return result

    found, waiting = [], [(-1.0, ())]
    for _ in range(MOST_PLAYS):
        if not waiting:
            break
        chance, rolled = heapq.heappop(waiting)
        try:
            found.append((-chance, play(partial(roller, iter(rolled)))))
        except Unrolled as stop:
            for result, share in stop.args[0].chances.items():
                if share:
                    heapq.heappush(waiting, (chance * share, (*rolled, result)))
    return found


def check_average(fight, found, expected, error=0.0):
    """Gives whether the check was sharp: whether nearly every run of rolls was followed."""
    unseen = max(1 - sum(chance for chance, _ in found), 0)
    seen = sum(chance * fight.value(step.state) for chance, step in found)
    # By its rules, a fight to a finish is solved with one break-up in a thousand, which is never rolled.
    endless = getattr(getattr(fight.scenario, "rules", None), "to_a_finish", False)
    slack = (1e-3 if endless else 1e-5) + 2 * error
    assert seen - slack <= expected <= seen + unseen + slack
    return unseen < 1e-3


def as_json(data):
    return json.loads(json.dumps(data, allow_nan=False))


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_rule_set_is_registered_whole_and_has_a_scenario(system):
    rules = ruleset(system)
    assert rules.title and system == rules.keys.SYSTEM
    assert any(isinstance(scenario, rules.keys) for scenario in SCENARIOS.values())


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_new_file_reads(system, run):
    assert system == parse_scenario(run("new", "-", "--system", system).stdout).SYSTEM


def test_keys_survive_being_written(name):
    scenario = SCENARIOS[name]
    again = parse_scenario(text := scenario.to_toml())
    assert again.model_dump() == scenario.model_dump() and again.to_toml() == text
    assert scenario.changed({"title": "Another"}).heading == "Another"
    assert len(set(scenario.names)) == 2


@pytest.mark.sweep
def test_decisions_are_well_formed(fight, states):
    assert fight.decision(fight.start) and fight.title and fight.names == fight.scenario.names
    for state, decision in decisions(fight, states):
        shape = tuple(map(len, decision.actions))
        assert decision.payoffs.shape == shape and min(shape) >= 1
        assert -1e-6 <= decision.payoffs.min() <= decision.payoffs.max() <= decision.total + 1e-6
        assert decision.best.value == pytest.approx(fight.value(state), abs=1e-5 + 2 * decision.error)
        for own in decision.actions:
            labels = [decision.label(action) for action in own]
            assert own == IDLE or (all(own) and all(labels))
            assert len(set(own)) == len(set(labels)) == len(own)
        assert decision.kind in (("secret",) if min(shape) > 1 else ("open", "follow-up"))
        assert fight.sealed or not decision.secret
        assert decision.secret or IDLE not in decision.actions or decision.prompt
        if decision.wins is not None:
            assert decision.wins.shape == (2, *shape) and decision.wins.min() >= 0
            assert decision.wins.sum(axis=0).max() <= 1 + 1e-9


@pytest.mark.sweep
def test_play_averages_the_payoff_and_the_chance_of_winning(fight, states):
    rng, sharp = np.random.default_rng(2), 0
    for state, decision in decisions(fight, states):
        pairs = list(itertools.product(*map(range, decision.payoffs.shape)))
        for a, b in rng.permutation(pairs)[: 9 if state == fight.start else 2].tolist():
            found = outcomes(partial(fight.play, state, a, b))
            assert all(step.story or not decision.secret for _, step in found)
            whole = check_average(fight, found, decision.payoffs[a, b], decision.error)
            sharp += whole
            if whole and decision.wins is not None:
                wins = [sum(chance for chance, step in found if step.winner is side) for side in Side]
                assert wins == pytest.approx(decision.wins[:, a, b], abs=1e-3)
    assert sharp


def test_states_survive_saving_and_nonsense_is_refused(fight, states):
    for state in states:
        assert fight.load(as_json(fight.dump(state))) == state
    for damaged in ({}, dict.fromkeys(fight.dump(fight.start), "nonsense")):
        with pytest.raises(InputError):
            fight.load(damaged)


@pytest.mark.sweep
def test_every_fact_can_be_overruled(fight, states):
    changes = 0
    for state in (fight.start, decisions(fight, states)[-1][0]):
        facts = fight.facts(state)
        for key, value in facts.items():
            assert fight.facts(fight.overrule(state, key, value))[key] == value
            with pytest.raises(InputError):
                fight.overrule(state, key, "nonsense")
            for other in {fight.facts(each).get(key, value) for each in states} - {value}:
                try:
                    changed = fight.overrule(state, key, other)
                except InputError:
                    continue  # It does not go with the other facts.
                changes += 1
                assert fight.facts(changed)[key] == other
                assert fight.load(as_json(fight.dump(changed))) == changed and fight.describe(changed)
        with pytest.raises(InputError):
            fight.overrule(state, "nonsense", "1")
    assert changes or all(fight.facts(each) == fight.facts(fight.start) for each in states)


def test_scenes_draw(fight, states):
    for state in states:
        scene = fight.scene(state)
        assert tuple(each.name for each in scene.fighters) == fight.names
        assert all(0 <= each.health <= 1 for each in scene.fighters)
        assert fight.describe(state) and isinstance(fight.caveat(state), str)
        if scene.rows and fight.decision(state):
            assert ["".join(scene.rows).count(letter) for letter in "AB"] == [1, 1]
        if (going_on := fight.carried_on(state)) is not None:
            assert fight.decision(going_on) and not fight.decision(state)


@pytest.mark.sweep
def test_reports_are_json(fight, states):
    for state in (None, *(state for state, decision in decisions(fight, states) if decision.secret)):
        answer = report(fight, state, simulate=state is None)
        value = fight.value(fight.start if state is None else state)
        assert as_json(answer.to_json())["value"] == answer.value == pytest.approx(value, abs=1e-5)
        assert all(reason and isinstance(reason, str) for reason in answer.reasons)


@pytest.mark.sweep
def test_an_intervention_is_worth_the_average_of_its_play(fight):
    if (can := fight.interventions) is None:
        return
    start, damage = fight.start, Dice.parse("d4+1")
    error, sharp = fight.decision(start).error, 0
    for side in Side:
        actions = can.free_actions(start, side)
        scores = [side.sign * each.score for each in actions]
        assert scores == pytest.approx(sorted(scores, reverse=True))
        assert len({each.order for each in actions}) == len(actions)
        for action in actions[:: -(-len(actions) // 3)]:
            sharp += check_average(fight, outcomes(action.play), action.score, error)
        worth = 0.7 * can.struck(start, side, damage) + 0.3 * can.struck(start, side.other, damage)
        sharp += check_average(fight, outcomes(partial(can.attack, start, side, 0.7, damage)), worth, error)
    assert sharp


def numbers(data, prefix=""):
    """Each whole number in a scenario file, as KEY=VALUE."""
    for key, value in data.items():
        if isinstance(value, dict):
            yield from numbers(value, f"{prefix}{key}.")
        elif type(value) is int:
            yield f"{prefix}{key}={value}"


def check_command(command, name):
    number = next(numbers(tomllib.loads(SCENARIOS[name].to_toml())), "title=Another")
    needs = {
        "shoot": ["--hit", "60%", "--damage", "d4"],
        "sweep": ["--vary", number, "--jobs", "1"],
        "drill": ["--questions", "1", "--no-save"],
        "table": ["--new", "--no-record"],
        "train": ["--no-save"],
    }
    for as_data in ([], ["--json"]):
        words = [command, name, *needs.get(command, ()), *as_data]
        result = CliRunner().invoke(main, words, input="", catch_exceptions=False)
        if result.exit_code and command not in FOR_EVERY_GAME:
            assert (result.exit_code, result.stdout) == (2, ""), words
            assert result.stderr.splitlines()[-1].startswith("Error: "), words
        else:
            assert result.exit_code == 0, (words, result.stderr)
            assert json.loads(result.stdout) if as_data else result.stdout.strip(), words
            assert command != "solve" or SCENARIOS[name].heading in result.stdout


@pytest.mark.sweep
def test_each_quick_command_works_or_refuses(name):
    assert set(COMMANDS) >= FOR_EVERY_GAME | SLOW
    for command in COMMANDS:
        if command not in SLOW:
            check_command(command, name)


@pytest.mark.parametrize("command", sorted(SLOW))
@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.sweep
def test_each_slow_command_works_or_refuses(system, command):
    own = [name for name, scenario in SCENARIOS.items() if system == scenario.SYSTEM]
    check_command(command, min(own, key=lambda name: ruleset(system).cost(SCENARIOS[name])))
