"""The Reader and Greenberg against open_spiel's entrants to the RoShamBo programming competitions.

    python benchmarks/reader_programs.py

An episode's return is throws won less throws lost, out of 1,000. The bots draw from the C library's
`random`, which is seeded before each episode, so this needs Linux or macOS.
"""

import argparse
import ctypes
import time
from collections.abc import Callable

import numpy as np
import pyspiel

from trainer import Reader

THROWS = 1000
GAME = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
BOTS = pyspiel.roshambo_bot_names()
LIBC = ctypes.CDLL(None)


def reader_return(name: str, seed: int) -> int:
    reader, bot, state = Reader(seed), pyspiel.make_roshambo_bot(1, name), GAME.new_initial_state()
    for _ in range(THROWS):
        reader.predict()
        throws = [reader.choose(), bot.step(state)]
        state.apply_actions(throws)
        reader.observe(*throws)
    return int(state.returns()[0])


def greenberg_return(name: str, _: int) -> int:
    bots = pyspiel.make_roshambo_bot(0, "greenberg"), pyspiel.make_roshambo_bot(1, name)
    state = GAME.new_initial_state()
    for _ in range(THROWS):
        state.apply_actions([bot.step(state) for bot in bots])
    return int(state.returns()[0])


def tournament(play: Callable[[str, int], int], seeds: np.ndarray) -> tuple[np.ndarray, float]:
    """Returns by bot and episode, and processor seconds a throw, the bot's share included."""
    start = time.process_time()
    returns = np.zeros(seeds.shape)
    for (bot, episode), seed in np.ndenumerate(seeds):
        LIBC.srandom(int(seed))
        returns[bot, episode] = play(BOTS[bot], int(seed))
    return returns, (time.process_time() - start) / returns.size / THROWS


def summary(returns: np.ndarray, seconds: float) -> str:
    means, variances = returns.mean(axis=1), returns.var(axis=1, ddof=1) / returns.shape[1]
    worst, error = means.argmin(), variances.sum() ** 0.5 / len(means)
    return (
        f"mean return {means.mean():.1f} (standard error {error:.1f}); "
        f"less the worst loss {means.mean() + means[worst]:.1f} "
        f"({BOTS[worst]}: {means[worst]:.1f}, standard error {variances[worst] ** 0.5:.1f}); "
        f"{seconds * 1000:.3f} ms a throw"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    seeds = np.random.default_rng(options.seed).integers(2**31, size=(len(BOTS), options.episodes))
    reader, greenberg = tournament(reader_return, seeds), tournament(greenberg_return, seeds)
    print(f"{'against':<16}{'Reader':>8}{'Greenberg':>11}")
    for name, ours, theirs in zip(BOTS, reader[0], greenberg[0], strict=True):
        print(f"{name:<16}{ours.mean():>8.0f}{theirs.mean():>11.0f}")
    print(f"Reader: {summary(*reader)}")
    print(f"Greenberg: {summary(*greenberg)}")


if __name__ == "__main__":
    main()
