"""Array types, and the array idioms that are used across the solver."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Indices = NDArray[np.intp]
"""32 bits wide in a browser, where NumPy takes no wider indices."""


def runs(first: Ints | Indices, end: Ints | Indices) -> tuple[Indices, Indices, Indices]:
    """The numbers from each `first` up to its `end`, in a row; whose each is; and where each run starts."""
    lengths = (end - first).astype(np.intp)
    starts = lengths.cumsum() - lengths
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return np.arange(len(owner)) + (first - starts).take(owner), owner, starts
