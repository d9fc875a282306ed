"""Game theory on arrays. The names in `__all__` are the public interface."""

from solver.errors import GameError
from solver.recommend import Plan, Recommendation, recommend

__all__ = ["GameError", "Plan", "Recommendation", "recommend"]
