"""The public names, how they are called, and what the manual showed of their results."""

import importlib
import inspect
from fractions import Fraction

import numpy as np
import pytest

import solver
import yomi
from trainer import Decision, Game, Reader, Side
from yomi.design import Stopped, sweep
from yomi.importers import import_fighters, save_fighters

PACKAGES = ["solver", "trainer", "yomi", "yomi.design", "yomi.importers"]
BUILT_BY_CALLERS = {"Decision", "Reader", "Roll", "Step"}
RPS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
DATE = [[3, 0], [0, 2]], [[2, 0], [0, 3]]


def plain(value):
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return str(value) if isinstance(value, Fraction) else value


def shown(thing, attributes):
    return {name: plain(getattr(thing, name)) for name in attributes.split()}


def signature(function):
    """For each parameter: its name, its place if it has one, and its default if it has one."""
    return [
        [
            each.name,
            None if each.kind is each.KEYWORD_ONLY else place,
            None if each.default is each.empty else getattr(each.default, "__name__", repr(each.default)),
        ]
        for place, each in enumerate(inspect.signature(function).parameters.values())
    ]


def check_signatures(functions, then):
    for name, parameters in then.items():
        now = {each: rest for each, *rest in signature(functions[name])}
        for parameter, place, default in parameters:
            assert parameter in now, (name, parameter)
            now_place, now_default = now.pop(parameter)
            assert place in (None, now_place) and default in (None, now_default), (name, parameter)
        assert [each for each, (_, default) in now.items() if default is None] == [], name


@pytest.mark.parametrize("package", PACKAGES)
def test_public_names_stay_and_are_called_as_before(package, released):
    module = importlib.import_module(package)
    assert set(released(f"{package}.__all__", module.__all__)) <= set(module.__all__)
    named = {name: getattr(module, name) for name in module.__all__}
    called = {
        name: each for name, each in named.items() if inspect.isfunction(each) or name in BUILT_BY_CALLERS
    }
    check_signatures(named, released(package, {name: signature(each) for name, each in called.items()}))


def test_documented_methods_are_called_as_before(released):
    owners = [
        ("Reader", Reader(), "predict mix choose observe new_bout"),
        ("Decision", Decision, "plan scores value"),
        ("Game", Game, "decision value play describe"),
        ("NormalForm", solver.NormalForm, "of"),
        ("brawl", yomi.load_scenario("cliff"), "changed to_toml solve"),
        ("duel", yomi.load_scenario("mook"), "changed to_toml solve"),
    ]
    methods = {f"{of}.{name}": getattr(owner, name) for of, owner, names in owners for name in names.split()}
    check_signatures(methods, released("methods", {name: signature(each) for name, each in methods.items()}))


def test_errors_keep_their_family_and_their_parts(frozen):
    assert issubclass(yomi.TooLargeError, yomi.InputError) and issubclass(yomi.InputError, yomi.YomiError)
    assert issubclass(yomi.StorageError, yomi.YomiError) and issubclass(Stopped, KeyboardInterrupt)
    assert issubclass(solver.GameTooLargeError, solver.GameError) and issubclass(solver.GameError, ValueError)
    with pytest.raises(yomi.InputError) as caught:
        yomi.parse_scenario(yomi.load_scenario("cliff").to_toml().replace("hp = 9", "hp = 0"), "mine")
    frozen("InputError", shown(caught.value, "source place key problem"))
    with pytest.raises(solver.GameFileError, match="line 2"):
        solver.read_nfg('NFG 1 R "" { "a" "b" } { 1 1 }\n1 x')


@pytest.mark.parametrize("name", ["idol", "alive"])
def test_a_fight_is_solved_reported_and_played(name, frozen):
    scenario = yomi.load_scenario(name)
    fight = yomi.parse_scenario(scenario.to_toml(), "copy").solve(lambda share: None, exact=True)
    answer = yomi.report(fight, simulate=False)
    assert answer.to_json()["value"] == answer.value and all(isinstance(each, str) for each in answer.reasons)
    rolls, steps, state = [], [], fight.start

    def highest(roll):
        rolls.append({"dice": roll.dice, "most": max(roll.chances), "named": bool(roll.label)})
        return max(roll.chances) if roll.dice else 0

    while (decision := fight.decision(state)) and len(steps) < 6:
        step = fight.play(state, 0, len(decision.actions[Side.B]) - 1 if decision.secret else 0, highest)
        state = step.state
        steps.append(
            shown(step, "story winner")
            | shown(decision, "secret actions payoffs" if decision.secret else "secret")
            | {"value": fight.value(state), "position": fight.describe(state)}
        )
    mix = plain(fight.decision(fight.start).plan(Side.A).mix)
    frozen(
        name,
        shown(fight, "title names") | {"value": answer.value, "mix": mix, "steps": steps, "rolls": rolls},
    )


def test_a_brawls_report_and_a_changed_copy(frozen):
    scenario = yomi.load_scenario(a="Mara hp 9 str 16 dex 12 con 14", b="thug", terrain="cliff")
    answer = yomi.report(scenario.changed({"b.disarmed": True}).solve(), seed=3)
    frozen("report", shown(answer, "value error d20 mix") | shown(answer.outlook, "a_wins b_wins unfinished"))


def test_a_sweep(frozen):
    result = sweep(yomi.load_scenario("cliff"), {"a.str": [14, 16], "shift.north": "0..1"})
    cell = shown(result.cells[1, 0], "value error mix approximate problem")
    frozen("sweep", {"scores": plain(result.scores), "cell": cell, "json": result.to_json()})
    assert len(result.steps(0)) == 1 and len(result.to_csv().splitlines()) == 5 and callable(result.plot)


def test_an_import(frozen):
    imported = import_fighters("name,hp,str,dex,con\nAsh,11,15,12,13\nBirch,lots,8,17,10\n")
    (ash,), (birch,) = imported.fighters, imported.unread
    (saved,) = save_fighters([ash.fighter], replace=False)
    assert ash.fighter.summary().startswith("11 hp, Str 15 Dex 12 Con 13") and isinstance(ash.assumed, tuple)
    frozen("import", [shown(birch, "name place reason"), shown(saved, "name note")])


@pytest.mark.parametrize("risk", [float("inf"), 0.1])
def test_a_seeded_reader_plays_as_it_did(risk, frozen):
    reader, chosen = Reader(1, risk=risk), ""
    for throw in np.random.RandomState(1).choice(3, 80, p=[0.5, 0.3, 0.2]).tolist():
        own = reader.choose()
        reader.observe(own, throw)
        chosen += str(own)
    reader.new_bout()
    forecast = {"chosen": chosen, "predict": plain(reader.predict()), "mix": plain(reader.mix())}
    frozen(f"Reader, risk {risk}", forecast | shown(reader, "baited side"))


def test_a_seeded_reader_plays_a_brawl_as_it_did(frozen):
    fight = yomi.load_scenario("disarmed").solve()
    decision, reader, chosen = fight.decision(fight.start), Reader(2, risk=0.02, side=Side.A), ""
    for other in [0, 0, 1, 0, 2] * 6:
        own = reader.choose(decision)
        reader.observe(own, other, decision, None)
        chosen += str(own)
    frozen("Reader, brawl", {"chosen": chosen, "predict": plain(reader.predict(decision))})


def test_the_solver(frozen):
    plan = solver.recommend([[1, 1, 0], [1, 0, 1], [1, 1, 1]], 1e-9)
    game = solver.NormalForm.of(*DATE, title="Date", players=("Ann", "Bo"), actions=(("x", "y"), ("z", "w")))
    results = {
        "equilibria": [shown(each, "row column") for each in solver.equilibria(*DATE)],
        "nfg": shown(solver.one_equilibrium(solver.read_nfg(solver.write_nfg(game))), "row column"),
        "quantal": shown(solver.quantal_response(*DATE, 2), "row column"),
        "level": shown(solver.level_k(RPS, None, 2, row_habit=[1, 0, 0]), "row column"),
        "zero_sum": shown(solver.solve_zero_sum([[3, -1], [-2, 2]]), "value row column"),
        "recommend": [plan.value, *(shown(each, "mix lowest highest") for each in (plan.row, plan.column))],
        "safe": plain(solver.safe_exploit(RPS, [0.5, 0.3, 0.2], risk=0.1)),
        "ranges": plain(solver.share_ranges([[1, 1], [1, 1], [0, 0]])),
        "exploitability": plain(solver.exploitability(RPS, ["1/2", "1/2", 0])),
        "best": shown(solver.best_response(RPS, [0.5, 0.3, 0.2]), "actions payoff"),
        "dominated": [
            shown(each, "action by strictly") for each in solver.dominated_actions([[3, 0], [0, 3], [1, 1]])
        ],
    }
    frozen("solver results", results)


def test_a_duel_s_report_says_what_it_is_of():
    found = yomi.report(yomi.load_scenario("mook").solve())
    assert (found.title, found.names, found.mixed) == ("A mook at the door", ("Wei", "Guard"), False)
    assert found.aim == found.to_json()["aim"] and found.meaning and found.rulings == ("aim = capture",)
    assert len(found.summaries) == len(found.scene.fighters) == 2
