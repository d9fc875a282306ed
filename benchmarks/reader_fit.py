"""Fit the Reader's priors on games that people played, and write them into the package.

    python benchmarks/reader_fit.py people-vs-bots.csv

The file has one game a row, with the columns `person` and `bot` holding the throws as R, P and S.
"""

import argparse
import csv
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from trainer.reader.sequence import PRIORS_FILE, Clues, Priors

CREDIT = "Fitted on data from Brockbank and Vul (2024), Cognitive Psychology 151:101654 (CC0)."
OPENING = 30
OPENING_WEIGHT = 2.0
UNITS = 48
EPOCHS = 10
BATCH = 256
RATE = 3e-3
DECAY = 0.5
DROPOUT = 0.1


class Record:
    """One person's game."""

    def __init__(self, person: str, bot: str) -> None:
        self.throws = [("RPS".index(own), "RPS".index(other)) for own, other in zip(bot, person, strict=True)]

    @cached_property
    def clues(self) -> np.ndarray:
        """The network's input before each throw. It depends on this game's earlier throws alone."""
        clues, tables = Clues(), []
        for own, other in self.throws:
            tables.append(clues.table)
            clues.observe(own, other)
        return np.array(tables, np.float32)


def read_records(path: Path) -> list[Record]:
    with path.open(newline="", encoding="utf-8") as file:
        return [Record(row["person"], row["bot"]) for row in csv.DictReader(file)]


def fit(records: Sequence[Record], rng: np.random.Generator) -> Priors:
    """Minimise the log loss with AdamW (Loshchilov and Hutter, 2019), at a falling rate."""
    clues = np.concatenate([record.clues for record in records])
    moves = np.array([other for record in records for _, other in record.throws])
    early = np.concatenate([np.arange(len(record.throws)) < OPENING for record in records])
    weights = np.where(early, OPENING_WEIGHT, 1.0)
    width = clues.shape[2]
    layers = [rng.normal(0, 0.5 / width**0.5, (width, UNITS)), rng.normal(0, 0.1, UNITS)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    order = np.concatenate([rng.permutation(len(moves)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH + 1)
    for step, batch in enumerate(batches, 1):
        kept = (rng.random((len(batch), 1, width)) > DROPOUT) / (1 - DROPOUT)
        slopes = _gradients(layers, clues[batch] * kept, moves[batch], weights[batch])
        rate = RATE * min(step / 20, 1 - step / len(batches))
        for layer, mean, square, slope in zip(layers, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * layer)
    return Priors(*(layer.round(3) for layer in layers))


def _gradients(
    layers: list[np.ndarray], clues: np.ndarray, moves: np.ndarray, weights: np.ndarray
) -> list[np.ndarray]:
    hidden, output = layers
    rows = clues.reshape(-1, len(hidden))
    active = np.maximum(rows @ hidden, 0)
    odds = np.exp(active @ output).reshape(-1, 3)
    surplus = odds / odds.sum(axis=1, keepdims=True) - np.eye(3)[moves]
    errors = (surplus * weights[:, None]).ravel() / len(moves)
    return [rows.T @ ((active > 0) * errors[:, None] * output), errors @ active]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path)
    records = read_records(parser.parse_args().games)
    priors = fit(records, np.random.default_rng(0))
    stored = {"credit": CREDIT, "output": priors.output.tolist(), "hidden": priors.hidden.tolist()}
    PRIORS_FILE.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"Fitted on {len(records)} games and written to {PRIORS_FILE}")


if __name__ == "__main__":
    main()
