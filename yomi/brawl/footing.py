"""How good each square of the map is to stand on."""

from collections import defaultdict
from statistics import fmean

from solver import recommend
from solver.stochastic.table import locate
from trainer.game import Side
from yomi.brawl.fight import Brawl
from yomi.brawl.position import Position
from yomi.brawl.region import FINAL_NODES
from yomi.brawl.solution import Solution
from yomi.brawl.terrain import Square

_NEARLY_SURE = 0.999


def footing(brawl: Brawl, side: Side) -> dict[Square, float]:
    """The opening score of `side` on each square, averaged over the squares where the other could stand.

    Everything else is as the brawl starts. Squares that the solution does not cover are left out.
    """
    if not brawl.rules.ground:
        return {}
    start = brawl.start.position
    solution = brawl.solution(start)
    scores: defaultdict[Square, list[float]] = defaultdict(list)
    for a, b in solution.region.placements:
        value = _value(solution, start._replace(stance=start.stance._replace(a=a, b=b)))
        scores[b if side else a].append(1 - value if side else value)
    return {square: fmean(found) for square, found in scores.items()}


def _value(solution: Solution, position: Position) -> float:
    """A's score. The table has it before the roll for a break-up, which no brawl opens with."""
    region, rules = solution.region, solution.region.rules
    stop = rules.rulings.break_up_chance
    if stop > _NEARLY_SURE:  # Too little of the score is left in the table to recover.
        return recommend(solution.payoffs(position), solution.solved.error).value
    first, step = locate(solution.horizon, region.boards + FINAL_NODES, position.rounds, *position.hp)
    arriving = float(solution.solved.table[first + step * region.board(position.stance, position.gear)])
    value = (arriving - stop * rules.break_up_score(position.gear, position.hp)) / (1 - stop)
    return min(max(value, 0.0), 1.0)
