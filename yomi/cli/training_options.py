"""What `yomi train` and `yomi drill` share: their options, and the game that those ask for."""

from pathlib import Path

import click

from trainer.arena import Arena
from trainer.bouts.setup import DEFAULT_PLAYER
from trainer.matrix import ROUNDS
from yomi.app.bouts import Training, TrainRequest
from yomi.cli.options import Request, side_option
from yomi.core.progress import Progress
from yomi.errors import InputError, StorageError
from yomi.play import arenas

player_option = click.option(
    "--player",
    metavar="NAME",
    default=DEFAULT_PLAYER,
    envvar="YOMI_PLAYER",
    show_default=True,
    help="Whose history this goes in. YOMI_PLAYER sets it too.",
)
as_option = side_option("--as", "side", "a", "The side that you play.")
save_option = click.option(
    "--no-save", "guest", is_flag=True, help="Play as a guest: neither read nor write the history."
)


def begin_training(request: TrainRequest) -> Training:
    try:
        return Training(request)
    except StorageError as error:
        raise StorageError(f"{error} To play without it, add --no-save.") from error


def open_arena(request: Request, training: Training, progress: Progress, rounds: int | None = None) -> Arena:
    """The game that the command line asks for."""
    source = request.source or ""
    plain = source.casefold() == arenas.RPS or not (source or request.a or request.b)
    if not plain and not arenas.is_matrix_file(source):
        if rounds is not None:
            raise InputError("is for matrix games. To limit a brawl, use --set rules.rounds=N.", "--rounds")
        return arenas.fight_arena(request.load().solve(progress, exact=request.exact))
    if request.a or request.b or request.terrain or request.settings:
        raise InputError(
            "--a, --b, --terrain and --set change a fight, and this is a matrix game. Name a scenario.",
            source or arenas.RPS,
        )
    if plain:
        return arenas.rps_arena(
            training.player, training.request.side, training.request.opponent, rounds or ROUNDS
        )
    return arenas.matrix_arena(Path(source), rounds or ROUNDS)
