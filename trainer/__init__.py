"""Mind games over any solved game. The names in `__all__` are the public interface."""

from trainer.game import Decision, Game, Roll, Side, Step
from trainer.reader import Reader

__all__ = ["Decision", "Game", "Reader", "Roll", "Side", "Step"]
