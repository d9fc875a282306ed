"""Something else: the latest win is used for what the table thought of, whatever had been made of it."""

from typing import Any, NamedTuple

from trainer.game import Roller, Side, Step
from trainer.match.deeds import Play, attempt
from trainer.match.engine import Match
from trainer.match.view import latest_exchange
from yomi.app.answers import read_dice
from yomi.app.table.changing import Changing
from yomi.app.table.deeds import Improvised
from yomi.core.dice import Dice
from yomi.core.fields import MAX_NAME
from yomi.core.protocol import interventions_of
from yomi.errors import InputError
from yomi.play.naming import read_square
from yomi.play.orders import Improvise

NO_WIN = "Something else is for whoever has just won an exchange. Play one first."


class _Contest(Play):
    """Both moves, as far as who wins."""

    winner: Side | None = None

    def carry_out(self, game: Any, state: Any, roll: Roller) -> Step[Any]:
        a, b = self.indices(game, state)
        assert isinstance(game, Changing)
        return game.within(
            state, lambda fight, inner: interventions_of(fight).contest(inner, a, b, roll, self.winner)
        )


class Win(NamedTuple):
    by: Side
    step: int
    """Of the match: the one that showed the moves."""
    told: str
    contest: _Contest


def latest_win(match: Match) -> Win | None:
    """None if nobody has just won, or if this fight has no improvising."""
    shown, entries, game = latest_exchange(match), match.ledger.entries, match.game
    assert isinstance(game, Changing)
    if shown is None or game.first.interventions is None:
        return None
    if isinstance(pending := match.last.pending, Play) and not shown.settled:
        contest = _Contest(actions=shown.actions, rolls=pending.rolls, opposing=pending.opposing)
        step = attempt(game, entries[shown.step - 1].state, contest, lambda _: 0).step
        winner = step.winner if step else None
    else:
        move = next(entry.move for entry in entries[shown.step :] if entry.move)
        opposing = None if move.opposing is None else tuple(move.opposing.tolist())
        contest, winner = _Contest(actions=shown.actions, opposing=opposing), shown.winner
    if winner is None:
        return None
    return Win(winner, shown.step, shown.told, contest.model_copy(update={"winner": winner, "rolls": ()}))


def improvise(match: Match, deed: Improvised) -> None:
    if (win := latest_win(match)) is None:
        raise InputError(NO_WIN)
    del match.ledger.entries[win.step :]
    match.begin(win.contest, win.told)
    match.begin(deed)


def stunt(given: Improvise) -> Improvised:
    """The deed, with what was typed for it checked."""
    words = " ".join(given.words.encode(errors="replace").decode().split()).rstrip(".")
    if not 0 < len(words) <= MAX_NAME:
        raise InputError(f"needs a few words, up to {MAX_NAME} letters, like: hurls a stool.", key="words")
    dice = read_dice(given.damage, "damage") if given.damage.strip() else Dice()
    to = read_square(given.square) if given.square.strip() else None
    return Improvised(
        words=words, damage=str(dice), square=to, own_move=given.own_move, disarms=given.disarms
    )
