"""Game theory on arrays. The names in `__all__` are the public interface."""

from solver.errors import GameError, GameFileError, GameTooLargeError
from solver.matrix.best_response import (
    BestResponse,
    Dominated,
    best_response,
    dominated_actions,
    exploitability,
    safe_exploit,
)
from solver.matrix.bounded_rationality import Profile, level_k, quantal_response
from solver.matrix.nash import Equilibrium, equilibria, one_equilibrium
from solver.matrix.normal_form import NormalForm, read_nfg, write_nfg
from solver.matrix.zero_sum import (
    Plan,
    Recommendation,
    ZeroSumSolution,
    recommend,
    share_ranges,
    solve_zero_sum,
)
from solver.stochastic.rules import StochasticSolution, solve_stochastic

__all__ = [
    "BestResponse",
    "Dominated",
    "Equilibrium",
    "GameError",
    "GameFileError",
    "GameTooLargeError",
    "NormalForm",
    "Plan",
    "Profile",
    "Recommendation",
    "StochasticSolution",
    "ZeroSumSolution",
    "best_response",
    "dominated_actions",
    "equilibria",
    "exploitability",
    "level_k",
    "one_equilibrium",
    "quantal_response",
    "read_nfg",
    "recommend",
    "safe_exploit",
    "share_ranges",
    "solve_stochastic",
    "solve_zero_sum",
    "write_nfg",
]
