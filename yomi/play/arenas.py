"""The games that the trainer plays, and the history that it keeps of them."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from trainer.arena import Arena
from trainer.bouts.setup import DEFAULT_PLAYER
from trainer.errors import PlayError
from trainer.game import Side
from trainer.history import History, player_key
from trainer.ladder.match import Series
from trainer.ladder.rivals import rival_of
from trainer.matrix import ROUNDS, MatrixGame, rock_paper_scissors
from trainer.wording import Unit, capital
from yomi.core.protocol import Fight
from yomi.core.scene import Scene, cropped
from yomi.errors import InputError, StorageError, TooLargeError
from yomi.storage.home import HISTORY, data_folder

RPS = "rps"
MAX_ACTIONS = 30
_MATRIX_SUFFIXES = (".csv", ".tsv", ".md", ".wiki", ".xlsx", ".xlsm", ".xls", ".ods", ".nfg", ".gbt", ".efg")
_LARGEST_PAYOFF = 1e12


def open_history() -> History:
    """Every player's history. Its methods raise `StorageError`; no file is made until something is saved."""
    return History(data_folder() / HISTORY, StorageError)


def player_name(typed: str) -> str:
    """A name that can be filed."""
    try:
        player_key(typed)
    except PlayError as error:
        raise InputError(str(error), key="player") from None
    return typed.strip().encode(errors="replace").decode()


def opponent_name(key: str) -> str:
    return rival.name if (rival := rival_of(key)) else re.sub(r"(\d)$", r" \1", capital(key))


def fight_arena(fight: Fight[Any]) -> Arena:
    return Arena(
        fight, fight.scenario.SYSTEM, Unit.SHARE, lambda state: _picture(fight.scene(state)), fight.sealed
    )


def fight_of(arena: Arena) -> Fight[Any] | None:
    """None for a matrix game."""
    return None if isinstance(arena.game, MatrixGame) else cast(Fight[Any], arena.game)


def scene_of(arena: Arena, state: Any) -> Scene | None:
    """For someone in training, who is shown all that they are marked by. None for a matrix game."""
    fight = fight_of(arena)
    if isinstance(arena.game, Series):
        fight, state = cast(Fight[Any], arena.game.at(state)), state.inner
    if fight is None:
        return None
    scene = fight.scene(state)
    a, b = (replace(each, notes=(*each.notes, *filter(None, [each.edge]))) for each in scene.fighters)
    return replace(scene, fighters=(a, b))


def rps_arena(player: str, side: Side, opponent: str, rounds: int = ROUNDS) -> Arena:
    """Plain rock-paper-scissors, with the player on `side`."""
    you = "you" if player == DEFAULT_PLAYER else player
    names = (opponent, you) if side else (you, opponent)
    return Arena(rock_paper_scissors(rounds, names), "rock-paper-scissors", Unit.POINTS)


def is_matrix_file(source: str) -> bool:
    return source.lower().endswith(_MATRIX_SUFFIXES)


def matrix_arena(path: Path, rounds: int = ROUNDS) -> Arena:
    """The constant-sum game in a CSV or `.nfg` file."""
    from yomi.matrix.files import read_game

    form = read_game(path)
    if (total := form.constant_sum) is None:
        raise InputError(
            "is not a pure contest: the two payoffs add up to different amounts in different cells. "
            "Give one number a cell, or study it with `yomi game`.",
            str(path),
        )
    if min(map(len, form.actions)) < 2:
        raise InputError("leaves one side no choice. Give each side at least two actions.", str(path))
    if max(map(len, form.actions)) > MAX_ACTIONS:
        raise TooLargeError(
            f"gives a side more than {MAX_ACTIONS} actions, too many to train on. Drop some.", str(path)
        )
    if max(abs(cell) for row in (*form.a, *form.b) for cell in row) > _LARGEST_PAYOFF:
        raise InputError(f"has a payoff beyond {_LARGEST_PAYOFF:g}. Scale the payoffs down.", str(path))
    payoffs = np.array(form.a, dtype=np.float64)
    game = MatrixGame(form.title, form.actions, payoffs, float(total), rounds, form.players)
    return Arena(game, f"matrix {form.title}", Unit.POINTS)


def _picture(scene: Scene) -> str:
    return "\n".join(filter(None, (*cropped(scene).rows, "; ".join(scene.legend)))) if scene.rows else ""
