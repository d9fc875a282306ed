"""Get the solution for a position: from the cache if any there covers it, or else by solving."""

from typing import Any

from solver.attrition import solve as attrition
from solver.attrition.game import Graph
from yomi.core.progress import Progress
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.position import Position, Stance
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.compute import compute
from yomi.rulesets.brawl.solving.extent import Extent
from yomi.rulesets.brawl.solving.gauge import Gauge, Gauges
from yomi.rulesets.brawl.solving.region import Region
from yomi.rulesets.brawl.solving.scope import Scope
from yomi.rulesets.brawl.solving.solution import Solution
from yomi.storage import cache

VERSION = 3
"""Raise this with any change to the rules, the numbering of boards or the layout of the table."""


def solution_for(
    rules: Rules, position: Position, progress: Progress, *, exact: bool, keep: bool
) -> Solution:
    key = _key(rules)
    # An approximate one is kept for its own position alone, so that no other's answer is given for that.
    own_key = cache.cache_key(key, position)
    if found := _fetch(key, rules, position) or (None if exact else _fetch(own_key, rules, position)):
        return found
    solution = compute(Extent.around(rules, position), progress, exact=exact)
    if keep:
        _keep(key if solution.scope.exact else own_key, solution)
    progress(1.0)
    return solution


def cost_of(scenario: BrawlScenario, *, exact: bool) -> int:
    """The work and memory that solving takes at most, counted in positions."""
    rules = Rules(scenario)
    extent = Extent.around(rules, rules.start)
    return extent.cost if exact or extent.affordable else extent.most(exact=False)


def _key(rules: Rules) -> str:
    """Everything that values depend on, and nothing that is only a name or a part of the position."""
    terrain, rulings = rules.terrain, rules.rulings
    painted = {mark: each for mark, each in terrain.legend.items() if mark in "".join(terrain.rows)}
    return cache.cache_key(
        "brawl",
        VERSION,
        rules.bodies,
        [(f.stats, f.rank, f.punch, f.weapon.damage if f.weapon else None) for f in rules.fighters],
        [(f.trick, f.wrench, f.blows, f.holds_fast, f.formless, f.safe_at_edge) for f in rules.fighters],
        [(shot.side, shot.hit, shot.damage) for shot in rules.shots],
        rules.item.worth if rules.item else None,
        rules.reach,
        [row.replace("A", ".").replace("B", ".") for row in terrain.rows],
        {mark: (each.kind, each.damage, each.reusable) for mark, each in painted.items()},
        (terrain.landing, terrain.slam, rulings.fall),
        (rules.stop, bool(rulings.rounds), rulings.on_break_up),
        (rulings.equal_stats, rulings.climber_wins_ties, rulings.small_wins_grabs),
    )


def _keep(key: str, solution: Solution) -> None:
    scope, (table, error, fired) = solution.scope, solution.solved
    arrays: dict[str, Any] = {
        "squares": scope.region.squares,
        "nodes": solution.nodes,
        "table": table,
        "fired": fired,
    }
    notes = {
        "root": scope.root,
        "gear": (scope.region.kits, scope.region.pools),
        "gauges": scope.gauges,
        "ground": (scope.radius, scope.window),
        "error": error,
        "estimate": solution.estimate,
    }
    cache.store(key, arrays | solution.graph._asdict(), notes)


def _fetch(key: str, rules: Rules, position: Position) -> Solution | None:
    for stored in cache.stored(key):
        if (outline := stored.arrays("squares")) is None:
            continue
        notes = stored.notes
        placements = tuple(((r, c), (s, d)) for r, c, s, d in outline["squares"].tolist())
        (a, b, height), gear, hp, rounds = notes["root"]
        scope = Scope(
            Region(rules, placements, *map(tuple, notes["gear"])),
            Position(Stance(tuple(a), tuple(b), height), gear, tuple(hp), rounds),
            Gauges(*(Gauge(*gauge) for gauge in notes["gauges"])),
            *notes["ground"],
        )
        if scope.serves(position) and (arrays := stored.arrays()):
            graph = Graph(*(arrays[name] for name in Graph._fields))
            solved = attrition.Solution(arrays["table"], notes["error"], arrays["fired"])
            return Solution(scope, graph, arrays["nodes"], solved, notes["estimate"])
    return None
