"""The ladder: where a player stands, and the match that they may play next."""

import hmac
import secrets
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from trainer.arena import Arena
from trainer.bouts.setup import Setup
from trainer.history import History, player_key
from trainer.ladder.match import EXCHANGES, RivalMatch, Series
from trainer.ladder.ratings import Rating, marked, next_rival, passed, ratings
from trainer.ladder.rivals import RIVALS, Rival, rival_named
from trainer.stored import Hex, Stored
from yomi.core.progress import Progress
from yomi.errors import InputError
from yomi.play.arenas import fight_arena
from yomi.scenario import library
from yomi.scenario.load import load_scenario, parse_scenario
from yomi.storage.home import bundled_folder
from yomi.storage.saves import MissingError, Store

FIGHTS = ("honour", "ledge", "giant", "bear", "bar-fight")
HOW = f"Find the habit and punish it, or call it, over about {EXCHANGES} exchanges. The dice do not count."
_SECRET = "secret"


class _SecretFile(Stored):
    format: Literal[1] = 1
    secret: Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
    moved: dict[str, Hex] = Field(default_factory=dict)
    """The secrets of players who came from another name or computer, by their keys."""

    def of(self, key: str) -> str:
        """What draws the habits of this player's rivals."""
        return (
            self.moved.get(key)
            or f"0x{hmac.digest(bytes.fromhex(self.secret), key.encode(), 'sha256').hex()}"
        )


SECRETS = Store("ladder secret", "ladder", _SecretFile, "")


@dataclass(frozen=True)
class Rung:
    rival: Rival
    state: Literal["passed", "next", "locked"]
    best: float | None
    """The best share that the player has taken."""

    @property
    def record(self) -> str:
        return "" if self.best is None else f"best {max(self.best, 0):.0%}"


@dataclass(frozen=True)
class LadderStanding:
    rungs: tuple[Rung, ...]
    next: Rival
    ratings: tuple[Rating, Rating]

    @property
    def passed(self) -> int:
        return sum(rung.state == "passed" for rung in self.rungs)


def means_ladder(source: str | None) -> bool:
    """Whether the name asks for the ladder. A fight that is saved under that name comes first."""
    if source is None or source.casefold() != "ladder":
        return False
    return not (
        Path(source).is_file() or Path(f"{source}.toml").is_file() or "ladder" in library.entries("scenario")
    )


def standing(history: History | None, player: str) -> LadderStanding:
    bouts = history.bouts(player) if history else []
    beaten, marks = passed(bouts), list(marked(bouts))
    following, rungs = next_rival(beaten), []
    for rival in RIVALS:
        shares = [mark.share for _, met, mark in marks if met is rival]
        state: Literal["passed", "next", "locked"] = (
            "passed" if rival in beaten else "next" if rival is following else "locked"
        )
        rungs.append(Rung(rival, state, max(shares, default=None)))
    return LadderStanding(tuple(rungs), following, ratings(bouts))


def rival_to_meet(history: History | None, player: str, key: str | None) -> Rival:
    """The rival with this key, or else the next to beat. Without a history, no rung is locked."""
    place = standing(history, player)
    rival = rival_named(key) if key else place.next
    if history and place.rungs[rival.rung - 1].state == "locked":
        raise InputError(f"{rival.name} is on rung {rival.rung}. Read {place.next.name} first.")
    return rival


def new_match(
    history: History | None,
    player: str,
    rival: Rival,
    progress: Progress,
    seed: int | None = None,
    number: int = 1,
) -> tuple[RivalMatch, tuple[str, ...]]:
    """A match, and its scenario files for saving. Without a history, the seed draws the habit."""
    setup = Setup(player, opponent=rival.opponent, number=number)
    setup = setup if seed is None else replace(setup, seed=seed)
    setup = replace(setup, secret=_secret(player) if history else setup.seed)
    fights = _fights(setup)
    return RivalMatch(match_arena(fights, rival, progress), setup, history), fights


def _fights(setup: Setup) -> tuple[str, ...]:
    """The scenario files, in this match's order. A saved fight of the same name does not stand in."""
    order = np.random.default_rng([setup.seed, setup.number]).permutation(len(FIGHTS))
    return tuple(load_scenario(bundled_folder() / "scenarios" / f"{FIGHTS[i]}.toml").to_toml() for i in order)


def match_arena(fights: tuple[str, ...], rival: Rival, progress: Progress) -> Arena:
    arenas = [fight_arena(parse_scenario(text).solve(progress)) for text in fights]
    series = Series([arena.game for arena in arenas], rival)
    return replace(
        arenas[0], game=series, picture=lambda at: arenas[len(at.results) % len(arenas)].picture(at.inner)
    )


def named_habit(match: RivalMatch, guess: int) -> str:
    """The reply to a guess at the habit. A wrong one is not corrected, as the next match has it too."""
    if guess == match.culprit:
        return f"Yes. {match.suspects[guess]}"
    return f"No, that is not {match.rival.voice.own} habit. Play again, or let the replay give it away."


def result_json(match: RivalMatch, guess: int | None) -> dict[str, Any]:
    mark = match.mark
    return {
        "rung": match.rival.rung,
        "passed": match.passed,
        "following": match.following and match.following.name,
        "share": mark and mark.share,
        "needed": mark and mark.needed,
        "marking": match.marking,
        "suspects": match.suspects,
        "named": None if guess is None else named_habit(match, guess),
        "named_right": None if guess is None else guess == match.culprit,
    }


def _secret(player: str) -> int:
    with SECRETS.locked():
        try:
            kept = SECRETS.read(_SECRET)
        except MissingError:
            SECRETS.write(_SECRET, kept := _SecretFile(secret=f"{secrets.randbits(128):032x}"))
    return int(kept.of(player_key(player)), 16)
