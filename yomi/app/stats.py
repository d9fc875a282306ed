"""Players' progress: in figures, as a spreadsheet and as a plot."""

import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trainer.analysis.postmortem import UNFINISHED, Frame, against_a_person, frames, takeaways
from trainer.analysis.tells import find_tells
from trainer.choice import Choice
from trainer.game import Side
from trainer.history import player_key
from trainer.history.store import BoutInfo, BoutSummary
from trainer.ladder.match import Mark
from trainer.ladder.ratings import HIGHEST, LOWEST
from trainer.ladder.rivals import rival_of
from trainer.stats import COLUMNS, Stats, stats
from yomi.app import course, profiles
from yomi.core.text import closest, printable, spreadsheet_cell
from yomi.errors import InputError, StorageError
from yomi.play.arenas import open_history, opponent_name, player_name
from yomi.play.seats.versus import summary_of
from yomi.storage.plots import figure
from yomi.storage.saves import MissingError

_POINTS = 20
_PANELS = (
    ("mistake_rate", "Mistakes (lower is better)", "share of choices"),
    ("read_edge", "Being read (lower is better)", "the Reader's edge on a move"),
    ("reading_rate", "Reading (higher is better)", "share of the gain on offer"),
)


@dataclass(frozen=True)
class Replay:
    heading: str
    player: str
    opponent: str
    side: str
    started: str
    finished: bool
    note: str
    lessons: list[str]
    frames: list[Frame]


def replay(bout_id: str, side: Side | None = None) -> Replay:
    """Any bout in the history. A match that was left early keeps the rival's secret."""
    if (found := open_history().replay(bout_id, side)) is None:
        raise MissingError("No move of this bout is in the history, so there is nothing to replay.")
    bout, moves = found
    info, finished = bout.info, bout.result is not None
    spoil = finished or not rival_of(info.opponent)
    return Replay(
        *(heading(info), info.player, opponent_name(info.opponent), info.side.key, bout.started),
        finished=finished,
        note=_marking(bout) if spoil else UNFINISHED,
        lessons=_lessons(info, moves) if spoil else [],
        frames=frames(moves, spoil=spoil),
    )


def _lessons(info: BoutInfo, moves: Sequence[Choice]) -> list[str]:
    tells = find_tells([moves], info.unit)
    if not against_a_person(moves):
        return takeaways(moves, tells, info.opponent).sentences
    headline, lines = summary_of(info, moves)
    return [headline, *map(": ".join, lines.items()), *(tell.sentence for tell in tells.found)]


def heading(info: BoutInfo) -> str:
    name = opponent_name(info.opponent)
    return info.title if name in info.title else f"{info.title} ({name})"


def numbered_replay(player: str, number: int) -> Replay:
    """A player's bouts count from 1, and back from the latest at -1."""
    bouts = open_history().bouts(player_name(player))
    if not 0 < abs(number) <= len(bouts):
        mend = f"Give a number from 1 to {len(bouts)}." if bouts else "Play one with `yomi train ladder`."
        raise InputError(f"{player!r} has no such bout. {mend}", "--replay")
    info = bouts[number - (number > 0)].info
    return replay(info.id, info.side)


def _marking(bout: BoutSummary) -> str:
    return mark.sentence if rival_of(bout.info.opponent) and (mark := Mark.of(bout.scores)) else ""


def player_stats(player: str) -> Stats:
    missed, listed = 0, []
    with suppress(StorageError):  # A damaged profile is reported by drills, and hides nobody's record.
        missed, listed = len(profiles.missed(player)), course.syllabus(player)
    return stats(open_history(), player_name(player), missed, listed)


def players_on_record(player: str | None = None) -> list[str]:
    """Everyone, or the one that `player` names."""
    known = {player_key(name): name for name in profiles.players()}
    if player is None:
        return list(known.values())
    if player_key(player) not in known:
        guess = closest(player, known)
        mend = f"Did you mean {known[guess]!r}?" if guess else "Play with `yomi train rps --player NAME`."
        raise InputError(f"there is no history for {player!r}. {mend}", "--player")
    return [known[player_key(player)]]


def bouts_csv(players: Iterable[Stats]) -> str:
    """A row for each bout."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(COLUMNS)
    for player in players:
        for row in player.rows():
            writer.writerow(
                spreadsheet_cell(cell) if isinstance(cell, str) else cell for cell in row.values()
            )
    text = sheet.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # The mark tells Excel it is UTF-8.


def plot_progress(path: Path, found: Stats) -> None:
    """The two ratings over the player's bouts, then the three scores with a line for each kind of game."""
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    with figure(path, (11.0, 7.5)) as drawn:
        drawn.suptitle(printable(f"Progress: {found.player}"))
        rows = drawn.add_gridspec(2, 1)
        upper, lower = drawn.add_subfigure(rows[0]), drawn.add_subfigure(rows[1])
        for axes, rating in zip(upper.subplots(1, 2), found.ratings, strict=True):
            bouts, values, margins = np.array(rating.points).reshape(-1, 3).T
            axes.fill_between(bouts, values - margins, values + margins, alpha=0.2)
            axes.plot(bouts, values, marker=".")
            axes.set(
                title=f"{rating.name}: {rating.now if rating.points else 'not rated yet'}",
                xlabel="bouts played",
            )
            axes.set(xlim=(0, len(found.bouts) + 0.5), ylim=(LOWEST, HIGHEST))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        for axes, (name, title, label) in zip(lower.subplots(1, 3, sharex=True), _PANELS, strict=True):
            axes.axhline(0, color="0.6", linewidth=0.8)
            lines = []
            for game in found.games:
                points = [(run.last, getattr(run, name)) for run in game.periods(_POINTS)]
                known = [point for point in points if point[1] is not None]
                lines += axes.plot([x for x, _ in known], [y for _, y in known], marker="o")
            axes.set(title=title, xlabel="bouts played", ylabel=label, xlim=(0, None))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.yaxis.set_major_formatter(PercentFormatter(1.0))
        kinds = [printable(game.kind[:40]) for game in found.games]
        lower.legend(lines, kinds, loc="outside lower center", ncols=4, frameon=False)
