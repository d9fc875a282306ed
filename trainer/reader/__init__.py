"""An opponent that learns a player's habits and plays against them."""

from trainer.reader.agent import Reader

__all__ = ["Reader"]
