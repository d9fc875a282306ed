"""Designing a fight: what a change is worth, and whether a fight is dull or hangs on a ruling."""

from yomi.design.cells import Cell
from yomi.design.sweeps import Stopped, Sweep, sweep

__all__ = ["Cell", "Stopped", "Sweep", "sweep"]
