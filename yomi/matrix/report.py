"""What there is to say about a matrix game: its equilibria, and the actions to avoid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from solver import (
    Dominated,
    Equilibrium,
    GameTooLargeError,
    NormalForm,
    dominated_actions,
    equilibria,
    one_equilibrium,
    share_ranges,
)
from solver.matrix.payoffs import Mix, dot, write_fraction, write_number
from trainer.wording import listed, percent, percents

KEYS = ("row", "column")
"""The players as JSON names them."""

_SHORT = 11
"""The longest exact number that is easier to read than a rounded one."""
_MOST_STUDIED = 40
"""With more actions a side than this, ties and dominated actions would take many seconds to find."""
_MOST_NAMED = 4
"""Past this many, the actions to drop share one sentence."""


@dataclass(frozen=True)
class GameReport:
    """Pairs are the row player's, then the column player's."""

    game: NormalForm
    equilibria: list[Equilibrium]
    complete: bool
    """Whether every extreme equilibrium is listed. If not, `dominated` and `ranges` may be missing too."""
    dominated: list[list[Dominated]] | None = None
    ranges: list[list[tuple[Fraction, Fraction]]] | None = None
    """Each action's lowest and highest share over all optimal mixes, in a constant-sum game."""

    def scores(self, equilibrium: Equilibrium) -> list[Fraction]:
        """What each player expects. Any action that they use scores the same, so one is enough."""
        mixes = equilibrium.row, equilibrium.column
        used = (next(i for i, share in enumerate(mix) if share) for mix in mixes)
        return [dot(self.game.scores(player)[i], mixes[1 - player]) for player, i in enumerate(used)]

    def kind(self) -> str:
        game = self.game
        size = f"{len(game.actions[0])}x{len(game.actions[1])}"
        if (total := game.constant_sum) is None:
            kind = f"A {size} game in which both may gain or lose"
        else:
            kind = (
                f"A {size} game whose payoffs add up to {short(total)}"
                if total
                else f"A {size} zero-sum game"
            )
        return f"{kind}. {game.players[0]} (a) picks a row and {game.players[1]} (b) a column."

    @property
    def lead(self) -> Equilibrium:
        """The one to show first: of several, that which pays most in all, and then the fairest."""

        def merit(equilibrium: Equilibrium) -> tuple[Fraction, Fraction]:
            scores = self.scores(equilibrium)
            return sum(scores, Fraction(0)), min(scores)

        return self.equilibria[0] if self.game.constant_sum is not None else max(self.equilibria, key=merit)

    def verdict(self) -> str:
        """What `lead` is worth, and whether there are others."""
        (row, column), scores = self.game.players, [rounded(score) for score in self.scores(self.lead)]
        if self.game.constant_sum is not None:
            return f"{row} averages {scores[0]} a play. Neither gains by knowing the other's mix."
        count = len(self.equilibria)
        others = f" Of {count:,} such pairs of mixes, this pays most in all." if count > 1 else ""
        return (
            f"{row} averages {scores[0]} and {column} {scores[1]}. Neither gains by changing alone.{others}"
        )

    def headline(self) -> str:
        if not self.complete:
            return "One equilibrium of perhaps several"
        count = len(self.equilibria)
        return "The only equilibrium" if count == 1 else f"{count:,} extreme equilibria"

    def notes(self) -> Iterator[str]:
        """Plain sentences about safe shares and dominated actions."""
        for player, name in enumerate(self.game.players):
            actions = spoken(self.game, player)
            if self.ranges and any(low < high for low, high in self.ranges[player]):
                spans = listed(
                    f"{action} ({' to '.join(dict.fromkeys(percent(float(end)) for end in span))})"
                    for action, span in zip(actions, self.ranges[player], strict=True)
                    if span[1]
                )
                yield f"{name} has a choice of best mixes. Their shares: {spans}."
            dominated = self.dominated[player] if self.dominated else []
            if len(dominated) > _MOST_NAMED:
                dropped = listed(actions[found.action] for found in dominated)
                yield f"{name} can drop {dropped}: something else always does as well or better."
                continue
            for found in dominated:
                verdict = "always does better" if found.strictly else "is never worse and sometimes better"
                yield f"{name} can drop {actions[found.action]}: {mix_words(actions, found.by)} {verdict}."

    def to_json(self) -> dict[str, Any]:
        game, total = self.game, self.game.constant_sum
        listing = [
            {"row": _texts(e.row), "column": _texts(e.column), "payoffs": by_player(_texts(self.scores(e)))}
            for e in self.equilibria
        ]
        return {
            "title": game.title,
            "players": by_player(game.players),
            "actions": by_player(game.actions),
            "payoffs": by_player([list(map(_texts, matrix)) for matrix in game.payoff_matrices]),
            "constant_sum": None if total is None else write_fraction(total),
            "value": None if total is None else write_fraction(self.scores(self.equilibria[0])[0]),
            "complete": self.complete,
            "equilibria": listing,
            "share_ranges": self.ranges and by_player([list(map(_texts, own)) for own in self.ranges]),
            "dominated": self.dominated
            and by_player(list(map(_dominated_json, self.dominated, game.actions))),
        }


def report_game(game: NormalForm, *, complete: bool = True) -> GameReport:
    """Raises `GameTooLargeError` past the limit, unless the sum is constant: then any equilibrium will do."""
    if not complete:
        return GameReport(game, [one_equilibrium(game)], complete)
    views = [game.scores(player) for player in (0, 1)]
    contest = game.constant_sum is not None
    small = min(map(len, game.actions)) <= _MOST_STUDIED
    ranges = list(map(share_ranges, views)) if contest and small else None
    if ranges and all(low == high for own in ranges for low, high in own):
        found = [Equilibrium(*(tuple(low for low, _ in own) for own in ranges))]
    else:
        try:
            found = equilibria(game)
        except GameTooLargeError:
            if not contest:
                raise
            if not small:
                return report_game(game, complete=False)
            found, complete = [one_equilibrium(game)], False
    if contest and not ranges:
        ranges = list(map(share_ranges, views))
    return GameReport(game, found, complete, list(map(dominated_actions, views)), ranges)


def by_player(pair: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(KEYS, pair, strict=True))


def spoken(game: NormalForm, player: int) -> list[str]:
    """A player's actions for use beside other numbers: one named "2" becomes "row 2"."""
    return [f"{KEYS[player]} {name}" if name.isdigit() else name for name in game.actions[player]]


def short(number: Fraction) -> str:
    """`number` exactly if that is easy to read, and otherwise rounded and marked with a tilde."""
    exact = min(write_number(number), write_fraction(number), key=len)
    return exact if len(exact) <= _SHORT else f"~{Decimal(number.numerator) / number.denominator:.4g}"


def rounded(score: Fraction) -> str:
    """A score to about three digits, at any size."""
    digits = 3 if abs(score) < 100 or abs(score) >= 10**9 else len(str(abs(round(score))))
    number = Context(prec=digits).divide(score.numerator, score.denominator).normalize()
    return f"{number:f}" if -5 < number.adjusted() < 9 else f"{number:g}"


def mix_words(actions: Sequence[str], mix: Mix) -> str:
    """A mix as "punch (1/3) + grab (2/3)", or as the name of its only action."""
    used = [(action, share) for action, share in zip(actions, mix, strict=True) if share]
    if len(used) == 1:
        return used[0][0]
    exact = all(len(write_fraction(share)) <= _SHORT for _, share in used)
    rounded = zip(used, percents(float(share) for _, share in used), strict=True)
    return " + ".join(f"{action} ({share if exact else '~' + shown})" for (action, share), shown in rounded)


def _texts(numbers: Sequence[Fraction]) -> list[str]:
    return list(map(write_fraction, numbers))


def _dominated_json(found: list[Dominated], actions: Sequence[str]) -> list[dict[str, Any]]:
    return [{"action": actions[one.action], "by": _texts(one.by), "strictly": one.strictly} for one in found]
