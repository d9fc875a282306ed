"""What a manual promises. Each is seen by a function of no arguments, in a folder that holds `FILES`."""

import csv
import importlib
import inspect
import re
from fractions import Fraction
from functools import partial
from pathlib import Path

import click
import numpy as np

import solver
import yomi as library
from trainer import Decision, Game, Reader, Side
from yomi.cli import main
from yomi.design import Stopped, sweep
from yomi.importers import import_fighters, save_fighters

from .stored import BRAWL
from .user import picked, run, yomi

ANYTHING = "<anything>"
FILES = {
    "gate.csv": ",gate,wall\nsneak,3,-1\nrush,-2,2\n",
    "date.nfg": 'NFG 1 R "Date" { "Ann" "Bo" } { 2 2 }\n3 2 0 0 0 0 2 3\n',
    "party.csv": "name,hp,str,dex,con,weapon,damage\nAsh,11,15,12,13,axe,d8\nBirch,7,8,17,10,,\n",
}
MARA, LOUT = '"Mara hp 9 str 16 dex 12 con 14"', '"Lout hp 8 str 14 dex 14 con 16"'
RPS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
DATE = [[3, 0], [0, 2]], [[2, 0], [0, 3]]

# Commands. A name that begins with "my-" is a file that the release stored.

ANSWERS = {
    # The keys that follow from the rules. Of the rest, only the types are kept.
    "solve my-cliff --outlook": "value actions payoffs mix d20 several_mixes approximate",
    'solve my-bookshelves --against "punch 60, dodge 30, grab 10" --as b --risk 0.05': "value",
    "solve my-cliff --set b.disarmed=true --set a.hp=5 --exact": "value mix",
    "solve my-disarmed --temperament brute --outlook": "value mix",
    f"solve --a {MARA} --b {LOUT} --terrain cliff --style classic": "value mix d20",
    "solve my-alive": "value to_act shot replies best",
    "solve my-alive --set rules.secret=true": "value mix",
    "solve my-wake-up": "value actions payoffs mix d20",
    "solve cellar": "",
    "odds my-hostage": "",
    "advise my-idol --seed 1": "value mix d20",
    "advise my-disarmed --npc a --temperament brute --seed 1": "value mix cost exposure",
    "advise my-disarmed --motive weapon --seed 1": "",
    "challenge my-colossus --by b": "accept decline fatal",
    "shoot my-idol --hit 60% --damage d8": "before after change on_hit on_miss break_even",
    "review my-disarmed": "value mix",
    "sweep my-cliff --vary a.str=14..16 --vary shift.north=0,1 --jobs 1": "",
    'game gate.csv --against "sneak 70, rush 30" --as b --precision 2 --level 2': "value share_ranges",
    'game gate.csv --mix "sneak 80, rush 20"': "players actions payoffs constant_sum",
    "game date.nfg": "title equilibria complete",
    "import party.csv --only Ash --name Alder": "",
    "table my-disarmed --new --dice real < npc grab;p": "",
    "table my-disarmed --new --view player": "",
    f"table cellar --new < {BRAWL}": "",
    "drill --kind mix --questions 2 --seed 3 < 30 45 25": "count number",
    "drill --course 1 --no-save < dodge": "",
}


def types(value):
    """A list has those of its first item. A null, or an empty list's items, may be anything."""
    if isinstance(value, dict):
        return {key: types(each) for key, each in value.items()}
    if isinstance(value, list):
        return {"each": types(value[0])} if value else {"each": ANYTHING}
    return {type(None): ANYTHING, bool: "<boolean>", str: "<text>"}.get(type(value), "<number>")


def answer(line):
    found = yomi(line)
    return {"types": types(found), "exactly": picked(found, ANSWERS[line])}


def odds():
    actors = yomi("odds my-hostage")["actors"]
    return {
        f"{who} {action} {stance}": picked(found, "value difficulty success miss")
        for who, actor in actors.items()
        for action, stances in actor["actions"].items()
        for stance in ("passive", "defended")
        if (found := stances[stance])
    }


def replies_to_a_habit():
    against = yomi('solve my-bookshelves --against "punch 60, dodge 30, grab 10" --as b --risk 0.05')[
        "against"
    ]
    return [picked(against[reply], "mix gain risk") for reply in ("best", "safe")]


def a_roster():
    return [picked(each, "name hp str dex con") for each in yomi("import party.csv")]


def written_files():
    cells = yomi("sweep my-cliff --vary a.str=14,16 --jobs 1 --csv sweep.csv")["cells"]
    columns = next(csv.reader(Path("sweep.csv").read_text("utf-8-sig").splitlines()))
    found = {
        "cells": [picked(cell, "at value mix") for cell in cells],
        "columns": dict.fromkeys(columns, True),
    }
    for file in ("cliff.nfg", "cliff.csv"):
        yomi(f"solve my-cliff --export {file}")
        found[file] = yomi(f"game {file}")["actions"]
    run("new --from my-cliff")
    return found | {
        "copy": yomi("solve scenario.toml")["value"],
        "card": "<table" in run("card my-cliff -o -"),
    }


def bundled_names():
    listed = yomi("list").items()
    return {kind: {each["name"]: True for each in found if not each["saved"]} for kind, found in listed}


def flags():
    """For each command: whether each flag is a switch, whether it repeats, and its choices."""
    context, found = click.Context(main), {}
    for name in main.list_commands(context):
        options = [each for each in main.get_command(context, name).params if isinstance(each, click.Option)]
        found[name] = {
            flag: {"switch": each.is_flag, "repeats": each.multiple or ANYTHING, "needed": each.required}
            | dict.fromkeys(getattr(each.type, "choices", ()), True)
            for each in options
            for flag in (*each.opts, *each.secondary_opts)
        }
    return found


# Python


def _plain(value):
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return str(value) if isinstance(value, Fraction) else value


def _shown(thing, attributes):
    return {name: _plain(getattr(thing, name)) for name in attributes.split()}


def _signature(function):
    """The place of each parameter that has one, and the names that must be given."""
    parameters = inspect.signature(function).parameters.values()
    places = {
        each.name: ANYTHING if each.kind is each.KEYWORD_ONLY else i for i, each in enumerate(parameters)
    }
    return places | {"needs": [each.name for each in parameters if each.default is each.empty]}


def public_names():
    found = {}
    for package in ("solver", "trainer", "yomi", "yomi.design", "yomi.importers"):
        module = importlib.import_module(package)
        for name in module.__all__:
            thing = getattr(module, name)
            called = inspect.isfunction(thing) or name in ("Decision", "Reader", "Roll", "Step")
            found[f"{package}.{name}"] = _signature(thing) if called else True
    return found


def methods():
    owners = {
        "Reader": (Reader(), "predict mix choose observe new_bout"),
        "Decision": (Decision, "plan scores value"),
        "Game": (Game, "decision value play describe"),
        "NormalForm": (solver.NormalForm, "of"),
        "brawl": (library.load_scenario("my-cliff"), "changed to_toml solve"),
        "duel": (library.load_scenario("my-mook"), "changed to_toml solve"),
    }
    return {
        f"{of}.{name}": _signature(getattr(owner, name))
        for of, (owner, names) in owners.items()
        for name in names.split()
    }


def errors():
    assert issubclass(library.TooLargeError, library.InputError)
    assert all(issubclass(each, library.YomiError) for each in (library.InputError, library.StorageError))
    assert issubclass(solver.GameTooLargeError, solver.GameError) and issubclass(solver.GameError, ValueError)
    assert issubclass(Stopped, KeyboardInterrupt)
    try:
        library.parse_scenario(
            library.load_scenario("my-cliff").to_toml().replace("hp = 9", "hp = 0"), "mine"
        )
    except library.InputError as error:
        return _shown(error, "source key") | types(_shown(error, "place problem"))


def a_fight_played(name):
    """With the highest rolls."""
    scenario = library.load_scenario(name)
    fight = library.parse_scenario(scenario.to_toml(), "copy").solve(lambda share: None, exact=True)
    report, state, steps = library.report(fight, simulate=False), fight.start, []
    assert report.to_json()["value"] == report.value and all(isinstance(each, str) for each in report.reasons)
    while (decision := fight.decision(state)) and len(steps) < 4:
        reply = len(decision.actions[Side.B]) - 1 if decision.secret else 0
        step = fight.play(state, 0, reply, lambda roll: max(roll.chances) if roll.dice else 0)
        state = step.state
        assert step.story is not None and fight.describe(state)
        steps.append([decision.secret, step.winner, fight.value(state)])
    return {
        "value": report.value,
        "mix": _plain(fight.decision(fight.start).plan(Side.A).mix),
        "steps": steps,
    }


def a_report():
    report = library.report(library.load_scenario("my-cliff").changed({"b.disarmed": True}).solve(), seed=3)
    return _shown(report, "value error d20 mix") | types(_shown(report.outlook, "a_wins b_wins unfinished"))


def a_sweep():
    result = sweep(library.load_scenario("my-cliff"), {"a.str": [14, 16], "shift.north": "0..1"})
    assert len(result.steps(0)) == 1 and len(result.to_csv().splitlines()) == 5 and callable(result.plot)
    return [_plain(result.scores), _shown(result.cells[1, 0], "value error mix approximate problem")]


def an_import():
    imported = import_fighters("name,hp,str,dex,con\nAsh,11,15,12,13\nBirch,lots,8,17,10\n")
    (ash,), (birch,) = imported.fighters, imported.unread
    (saved,) = save_fighters([ash.fighter], replace=False)
    assert "11 hp" in ash.fighter.summary() and isinstance(ash.assumed, tuple)
    return [birch.name, saved.name, types(_shown(birch, "place reason") | _shown(saved, "note"))]


def the_reader():
    """It finds a cycle, and keeps to its risk."""
    reader = Reader(seed=1)
    for throw in [0, 1, 2] * 10:
        reader.observe(reader.choose(), throw)
    found = [int(reader.predict().argmax()), int(reader.choose()), bool(reader.baited)]
    reader.risk = 0
    reader.new_bout()
    return [*found, _plain(reader.mix())]


def the_solver():
    plan = solver.recommend([[1, 1, 0], [1, 0, 1], [1, 1, 1]], 1e-9)
    game = solver.NormalForm.of(*DATE, title="Date", players=("Ann", "Bo"), actions=(("x", "y"), ("z", "w")))
    dominated = solver.dominated_actions([[3, 0], [0, 3], [1, 1]])
    return {
        "equilibria": [_shown(each, "row column") for each in solver.equilibria(*DATE)],
        "nfg": _shown(solver.one_equilibrium(solver.read_nfg(solver.write_nfg(game))), "row column"),
        "quantal": _shown(solver.quantal_response(*DATE, 2), "row column"),
        "level": _shown(solver.level_k(RPS, None, 2, row_habit=[1, 0, 0]), "row column"),
        "zero_sum": _shown(solver.solve_zero_sum([[3, -1], [-2, 2]]), "value row column"),
        "recommend": [plan.value, *(_shown(each, "mix lowest highest") for each in (plan.row, plan.column))],
        "safe": _plain(solver.safe_exploit(RPS, [0.5, 0.3, 0.2], risk=0.1)),
        "ranges": _plain(solver.share_ranges([[1, 1], [1, 1], [0, 0]])),
        "exploitability": _plain(solver.exploitability(RPS, ["1/2", "1/2", 0])),
        "best": _shown(solver.best_response(RPS, [0.5, 0.3, 0.2]), "actions payoff"),
        "dominated": [_shown(each, "action by strictly") for each in dominated],
    }


_OTHERS = (odds, replies_to_a_habit, a_roster, written_files, bundled_names, flags, public_names, methods)
_OTHERS += (errors, a_report, a_sweep, an_import, the_reader, the_solver)
PROMISES = {
    **{line: partial(answer, line) for line in ANSWERS},
    **{f"played {name}": partial(a_fight_played, name) for name in ("my-idol", "my-alive")},
    **{each.__name__: each for each in _OTHERS},
}


def in_the_manual(name, seen, manual):
    """What was `seen`, less the flags and JSON keys that the manual does not show."""
    if name == "flags":
        shown = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", manual))
        return {command: {flag: has[flag] for flag in has if flag in shown} for command, has in seen.items()}
    if name not in ANSWERS:
        return seen
    keys = {"each", *re.findall(r"\w+", " ".join(re.findall(r"(?<!`)`([^`\n]+)`", manual)))}

    def kept(found):
        return {key: kept(found[key]) for key in found if key in keys} if isinstance(found, dict) else found

    return seen | {"types": kept(seen["types"])}
