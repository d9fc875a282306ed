"""What each of two people has to learn from their match, on their seat and in its replay."""

from collections.abc import Sequence

from trainer.analysis.lessons import who_read_whom
from trainer.analysis.scoring import score
from trainer.analysis.tells import find_tells
from trainer.bouts.review import score_lines
from trainer.choice import Choice
from trainer.history import BoutInfo, History
from yomi.app.seats.sight import Review


def review_of(info: BoutInfo, moves: Sequence[Choice], history: History) -> Review:
    """From the player's own record alone. `moves` are in it already."""
    headline, lines = summary_of(info, moves)
    if not any(move.decision.secret for move in moves):
        return Review(headline, lines, ())
    try:
        past = history.past(info.player, kind=info.kind)
        tells = find_tells((bout.moves for bout in past), info.unit).sentences
    except history.failure:
        tells = ["Your history cannot be read. The game master's screen says why."]
    return Review(headline, lines, tuple(tells))


def summary_of(info: BoutInfo, moves: Sequence[Choice]) -> tuple[str, dict[str, str]]:
    """Who read whom, and labelled lines."""
    exchanges = [move for move in moves if move.decision.secret]
    lines = dict(score_lines(score(moves), info.unit)[:1])
    if not exchanges:
        return "Every move was made openly, so there was nobody to read.", lines
    won, lost = (sum(move.outcome == each for move in exchanges) for each in ("won", "lost"))
    tally = f"You won {won} and {info.opponent} {lost}, of {len(exchanges)}."
    return who_read_whom(exchanges, info.opponent), {"Exchanges": tally} | lines
