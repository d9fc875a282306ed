"""Something else: the latest win is used for what the table thought of, whatever had been made of it."""

import re
from typing import Any, NamedTuple

from trainer.game import Roller, Side, Step
from trainer.match.deeds import Play, attempt
from trainer.match.engine import Match
from trainer.match.view import latest_exchange
from yomi.app.table.changing import Changing
from yomi.app.table.deeds import Improvised
from yomi.app.table.phrases import SQUARE, read_square
from yomi.core.dice import Dice
from yomi.core.fields import MAX_NAME
from yomi.core.protocol import interventions_of
from yomi.errors import InputError, blaming

NO_WIN = "Something else is for whoever has just won an exchange. Play one first."

_EFFECT = re.compile(
    rf"[,;] *(?:(?P<move>to|step) {SQUARE}|(?P<disarm>disarms?)|(?P<dice>[dw]?\d[^,;]*)) *$", re.IGNORECASE
)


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


def stunt(words: str, damage: str = "", square: str = "", *, own_move: bool, disarms: bool) -> Improvised:
    """From what was typed. `words` follow the winner's name."""
    words = " ".join(words.encode(errors="replace").decode().split()).rstrip(".")
    if not 0 < len(words) <= MAX_NAME:
        raise InputError(f"needs a few words, up to {MAX_NAME} letters, like: hurls a stool.", key="words")
    with blaming(key="damage"):
        dice = Dice.parse(damage) if damage.strip() else Dice()
    to = read_square(square) if square.strip() else None
    return Improvised(words=words, damage=str(dice), square=to, own_move=own_move, disarms=disarms)


def read_stunt(line: str) -> Improvised:
    """What follows `else`."""
    if not line.strip():
        raise InputError("Say what the winner does, like: else hurls a stool, d6, to 3,4, disarm")
    damage, square, own_move, disarms = "", "", False, False
    while found := _EFFECT.search(line):
        line = line[: found.start()]
        if found["move"]:
            square, own_move = f"{found[2]},{found[3]}", found["move"].casefold() == "step"
        elif found["dice"]:
            damage = f"{found['dice']}+{damage}" if damage else found["dice"]
        disarms |= bool(found["disarm"])
    return stunt(line, damage, square, own_move=own_move, disarms=disarms)
