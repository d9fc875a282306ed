"""How often the Reader names a person's next throw, cross-validated by game.

    python benchmarks/reader_people.py people-vs-bots.csv

Each fold gets priors fitted on the other folds, and each game a new Reader.
"""

import argparse
from pathlib import Path

import numpy as np
from reader_fit import OPENING, Record, fit, read_records

from trainer import Reader


def hits(reader: Reader, record: Record) -> list[bool]:
    """For each throw, whether it was the one that the Reader thought likeliest."""
    found = []
    for own, other in record.throws:
        found.append(reader.predict().argmax() == other)
        reader.observe(own, other)
    return found


def cross_validated(records: list[Record], folds: int, rng: np.random.Generator) -> list[list[bool]]:
    fold_of = rng.permutation(len(records)) % folds
    priors = [
        fit([record for record, own in zip(records, fold_of, strict=True) if own != fold], rng)
        for fold in range(folds)
    ]
    return [hits(Reader(priors=priors[fold]), record) for record, fold in zip(records, fold_of, strict=True)]


def share(games: list[list[bool]]) -> str:
    """The share of hits, with a standard error that treats each game as one sample."""
    right, throws = np.array([(sum(game), len(game)) for game in games]).T
    mean = right.sum() / throws.sum()
    error = (right - mean * throws).std(ddof=1) / throws.mean() / len(games) ** 0.5
    return f"{mean:.2%} (standard error {error:.2%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path)
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=2024)
    parser.add_argument("--repeats", type=int, default=5, help="how many ways to split the games")
    options = parser.parse_args()
    records, rng = read_records(options.games), np.random.default_rng(options.seed)
    runs = [cross_validated(records, options.folds, rng) for _ in range(options.repeats)]
    games = [np.mean(game, axis=0).tolist() for game in zip(*runs, strict=True)]
    print(f"{len(games)} games, {options.folds} folds, mean of {options.repeats} splits")
    print(f"All throws: {share(games)}")
    print(f"First {OPENING}: {share([game[:OPENING] for game in games])}")


if __name__ == "__main__":
    main()
