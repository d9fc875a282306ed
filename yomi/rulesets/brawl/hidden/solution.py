"""A solved brawl with a hidden fighter: what each side should play, believe and expect at any position.

It has the methods of `Solution` that live play uses. Their scores are A's, as the unaware side expects them,
so they give nothing away. Arrays have an entry for each sheet.
"""

from typing import Any, NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.attrition.game import Horizon, Loss, run_out_score
from solver.hidden.game import INFORMED, NOBODY, UNAWARE
from solver.hidden.known import TOLERANCE, Known
from solver.hidden.memory import Lanes, Memory, Turn
from solver.hidden.regret import Strategies
from solver.hidden.rows import row_numbers
from trainer.game import Side
from yomi.core.memo import remembered
from yomi.rulesets.brawl.hidden.sheets import Sheets
from yomi.rulesets.brawl.moves import NO_LORE, Action, Bygone, Lore, Move, MoveKind, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.gauge import Gauges, from_the_top
from yomi.rulesets.brawl.solving.solution import Scope

_HELD = 16_384
_SLIGHT = 1e-4


class Exchange(NamedTuple):
    """For each sheet. The actions are those that are allowed."""

    payoffs: Floats
    """[sheet, A's action, B's action]"""
    wins: Floats
    """[sheet]: as `Decision.wins`."""
    hidden: Floats
    """[sheet, action]: the hidden side's mix."""
    unaware: Floats
    """The one mix of the other side."""


class HiddenSolution:
    error = TOLERANCE
    """Within which two options are worth the same."""

    def __init__(
        self,
        scope: Scope,
        nodes: Ints,
        known: Known,
        gauges: Gauges,
        horizon: Horizon,
        lanes: Lanes,
        strategies: Strategies,
        guaranteed: float,
        caveat: str,
        noise: float,
    ) -> None:
        """`scope`, `nodes` and `known` are of the finer game; the next four, of the one that was searched."""
        self.scope, self.rules = scope, scope.region.rules
        self.sheets = Sheets(self.rules)
        self.guaranteed = guaranteed
        """The unaware side's own score, from the root. It is only an estimate if there is a `caveat`."""
        self.caveat = caveat
        self.noise = noise
        """How far the payoffs of an exchange may be out. A move that costs under twice this is no mistake."""
        self._nodes, self._known, self._lanes, self._strategies = nodes, known, lanes, strategies
        self._fine = _Grid(scope.gauges, scope.horizon)
        self._coarse = _Grid(gauges, horizon)
        self._memory = remembered(self._new_memory, _HELD)
        self._options = remembered(self._new_options, _HELD)
        self.exchange = remembered(self._new_exchange, _HELD // 16)

    def serves(self, position: Position) -> bool:
        return self.scope.serves(position._replace(lore=NO_LORE))

    # Who the hidden fighter may be

    def _new_memory(self, lore: Lore) -> Memory:
        winners = {True: INFORMED, False: UNAWARE, None: NOBODY}
        turns = (Turn(other, own, winners[won]) for own, other, won in lore.played)
        return self._lanes.remembering(turns, self.sheets.fitting(lore.shown))

    def _by_sheet(self, lanes: Any, lore: Lore) -> Floats:
        """The last axis by sheet, with 0 for those that are ruled out."""
        lane = self._lanes.lane[self._lanes.number[self._memory(lore)]]
        return np.asarray(lanes[..., lane] * (lane >= 0), np.float64)

    def _here(self, table: Any, position: Position) -> Any:
        """A table of the search, whose last axes but one are rows and nodes, blended for `position`."""
        rows, weights = self._coarse.corners(self.rules.bodies.stamina(position.hp), position.rounds)
        return np.einsum("r,r...->...", weights, table[rows, ..., self._node(position), :])

    def _node(self, position: Position) -> int:
        return int(self._nodes[self.scope.region.board(position.stance, position.gear)])

    def plain_belief(self, lore: Lore) -> Floats:
        """Going by the ties that have been seen, and not by the moves."""
        return np.asarray(self._lanes.plain_belief[self._lanes.number[self._memory(lore)]])

    def belief(self, position: Position) -> Floats:
        """Each sheet's chance, as the unaware side sees it."""
        if not position.lore.played:
            return self.plain_belief(position.lore)
        belief = self._by_sheet(self._here(self._strategies.belief, position), position.lore)
        return np.asarray(belief / belief.sum())

    def real(self, position: Position) -> Floats:
        """The same as the hidden side sees it."""
        if len(left := self.sheets.fitting(self.sheets.truth(position.lore))) == 1:
            return np.eye(1, len(self.sheets.all), left[0]).ravel()
        return self.sheets.real(position.lore, self.belief(position))

    # After an exchange is won

    def _known_after(self, position: Position, node: int, loss: Loss) -> Floats:
        stamina = self.rules.bodies.stamina(position.hp)
        rows, chances, ended = self._fine.landing(stamina, max(position.rounds - 1, 0), loss)
        own = chances @ self._known.scores[rows, node]
        return np.asarray(ended + (own if self.sheets.hidden else chances.sum() - own))

    def _secret_after(self, position: Position, node: int, loss: Loss) -> Floats:
        """[lane]: what the secret adds to A's score."""
        secret = self._strategies.secret
        if node >= secret.shape[1]:
            return np.zeros(self._lanes.count)
        stamina = self.rules.bodies.stamina(position.hp)
        rows, chances, _ = self._coarse.landing(stamina, max(position.rounds - 1, 0), loss)
        return np.asarray(self.sheets.unaware.sign * (chances @ secret[rows, node]))

    def _arrival(self, position: Position, actor: Side, move: Move) -> tuple[int, Loss]:
        node = int(self._nodes[self.scope.region.target(move, actor, position.gear)])
        return node, self.rules.bodies.loss(move, actor)

    def known_worth(self, position: Position, actor: Side, move: Move) -> Floats:
        """A's score after `move` if each sheet were known."""
        return self._known_after(position, *self._arrival(position, actor, move))

    def _new_options(self, position: Position, side: Side, action: Action) -> tuple[list[Move], Floats]:
        options = self.rules.options(position, side, action)
        return options, np.array([self.known_worth(position, side, move) for move in options])

    def worths(self, position: Position, side: Side, options: list[Move], weights: Floats) -> Floats:
        """Options are ranked by their known scores, and all are charged what the secret costs the best."""
        known = np.array([self.known_worth(position, side, move) for move in options])
        ranking = known @ (weights if side is self.sheets.hidden else self.plain_belief(position.lore))
        best = _first_best(side.sign * ranking)
        return np.asarray(self._worth(position, side, options[best]) @ weights + ranking - ranking[best])

    def _worth(self, position: Position, actor: Side, move: Move) -> Floats:
        arrival = self._arrival(position, actor, move)
        secret = self._by_sheet(self._secret_after(position, *arrival), position.lore)
        return (self._known_after(position, *arrival) + secret).clip(0.0, 1.0)

    def worth(self, position: Position, actor: Side, move: Move) -> float:
        return float(self._worth(position, actor, move) @ self.belief(position))

    def best_move(self, position: Position, side: Side, action: Action) -> Move:
        """By what `side` knows."""
        options, known = self._options(position._replace(lore=NO_LORE), side, action)
        weights = self.real(position) if side is self.sheets.hidden else self.plain_belief(position.lore)
        return options[_first_best(side.sign * known @ weights)]

    def shot_worths(self, position: Position, ally: int, weights: Floats) -> tuple[float, float]:
        """As `shot_choice`. The ally shoots if that would more likely than not be right with the sheet known.

        The tables skip the moments between allies, so what the other choice costs is a rough figure.
        """
        shot, node = self.rules.shots[ally], self._node(position)
        held = self._worth(position, shot.side, Move(MoveKind.NOTHING, position.stance))
        fired = self._known_after(position, node, self.rules.bodies.shot_loss(shot))
        unharmed = self.known_worth(position, shot.side, Move(MoveKind.NOTHING, position.stance))
        best = float(held @ weights)
        worse = best - shot.side.sign * max(abs(float((fired - unharmed) @ weights)), _SLIGHT)
        rows, shares = self._fine.corners(self.rules.bodies.stamina(position.hp), max(position.rounds - 1, 0))
        votes = self._known.fired[rows[shares.argmax()], node] >> ally & 1
        voters = weights if shot.side is self.sheets.hidden else self.plain_belief(position.lore)
        return (best, worse) if votes @ voters > 0.5 else (worse, best)

    def shot_choice(self, position: Position, ally: int) -> tuple[float, float]:
        return self.shot_worths(position, ally, self.belief(position))

    # An exchange

    def _new_exchange(self, position: Position, secret: bool = True) -> Exchange:
        """Without `secret`, the payoffs are those of each sheet if it were known."""
        rules, sheets, stance = self.rules, self.sheets, position.stance
        actions = [rules.actions(stance, side) for side in Side]
        wins = np.repeat(rules.wins(stance)[None], len(sheets.all), axis=0)
        possible = self.plain_belief(position.lore) > 0
        payoffs = np.zeros(wins[:, 0].shape)
        for i, j in np.ndindex(payoffs.shape[1:]):
            picks = actions[0][i], actions[1][j]
            if picks[0] is picks[1] and rules.tie_is_hidden(picks[0], stance.height):
                wins[:, sheets.hidden, i, j] = sheets.owning(picks[0])
                wins[:, sheets.unaware, i, j] = 1 - sheets.owning(picks[0])
            chances = (*wins[:, :, i, j].T * possible, (1 - wins[:, :, i, j].sum(axis=1)) * possible)
            for winner, chance in zip((*Side, None), chances, strict=True):
                if chance.any():
                    lore = after(rules, position, picks, winner)
                    payoffs[:, i, j] += chance * self._won(position, picks, winner, lore, secret=secret)
        return Exchange(payoffs, wins, *self.mixes(position))

    def mixes(self, position: Position) -> tuple[Floats, Floats]:
        """As `Exchange.hidden` and `Exchange.unaware`."""
        hidden = self._by_sheet(self._here(self._strategies.informed, position), position.lore)
        number = self._lanes.number[self._memory(position.lore)]
        unaware = self._here(self._strategies.unaware, position)[:, number].astype(np.float64)
        own, other = (
            self.rules.actions(position.stance, side) for side in (self.sheets.hidden, self.sheets.unaware)
        )
        return _allowed(hidden, own).T, _allowed(unaware, other)

    def _won(
        self,
        position: Position,
        picks: tuple[Action, Action],
        winner: Side | None,
        lore: Lore,
        *,
        secret: bool,
    ) -> Floats:
        """A's score once `winner` has used the win, with `lore` known."""
        side, count = winner or Side.A, len(self.sheets.all)
        if winner is None:
            options = [Move(MoveKind.NOTHING, position.stance)]
            known = self.known_worth(position, side, options[0])[None]
        else:
            options, known = self._options(position._replace(lore=NO_LORE), side, picks[side])
        if side is self.sheets.hidden or not secret:
            chosen = (side.sign * known).argmax(axis=0)
        else:
            chosen = np.full(count, _first_best(side.sign * known @ self.plain_belief(lore)))
        worth = known[chosen, np.arange(count)]
        for option in set(chosen.tolist()) if secret else ():
            lanes = self._secret_after(position, *self._arrival(position, side, options[option]))
            worth += (chosen == option) * self._by_sheet(lanes, lore)
        return np.asarray(worth.clip(0.0, 1.0))

    def payoffs(self, position: Position) -> Floats:
        return averaged(self.exchange(position), self.belief(position), self.sheets.hidden)


def after(rules: Rules, position: Position, picks: tuple[Action, Action], winner: Side | None) -> Lore:
    """The lore once an exchange at `position` has gone to `winner`."""
    assert rules.hidden is not None
    lore, own, won = position.lore, picks[rules.hidden], None if winner is None else winner is rules.hidden
    if picks[0] is picks[1] and rules.tie_is_hidden(own, position.stance.height):
        lore = lore._replace(shown=(*lore.shown[:own], won, *lore.shown[own + 1 :]))
    return lore._replace(played=(*lore.played, Bygone(own, picks[rules.hidden.other], won)))


def given_move(exchange: Exchange, weights: Floats) -> Floats:
    """[sheet, hidden side's action]: each sheet's chance once that action is seen."""
    joint = weights[:, None] * (exchange.hidden + 1e-6)
    return np.asarray(joint / joint.sum(axis=0))


def averaged(exchange: Exchange, weights: Floats, hidden: Side) -> Floats:
    """A's score after each pair of actions. The hidden side's action says something of its sheet."""
    given = given_move(exchange, weights)
    return np.asarray(np.einsum("sab,sb->ab" if hidden else "sab,sa->ab", exchange.payoffs, given))


def _first_best(gains: Floats) -> int:
    return int((gains >= gains.max() - 2 * TOLERANCE).argmax())


def _allowed(mixes: Floats, actions: tuple[Action, ...]) -> Floats:
    """The first axis by the allowed actions. In the solver, one that is missing is a second punch."""
    found = mixes[list(actions)]
    found[Action.PUNCH] += mixes.sum(axis=0) - found.sum(axis=0)
    return np.asarray(found / np.maximum(found.sum(axis=0), 1e-30))


class _Grid:
    """From stamina to the rows of a table."""

    def __init__(self, gauges: Gauges, horizon: Horizon) -> None:
        self._gauges, self._turns, self._numbers = gauges, horizon.turns, row_numbers(horizon)
        self.corners = remembered(self._new_corners, _HELD)
        self.landing = remembered(self._new_landing, _HELD)

    def _new_corners(self, stamina: tuple[int, int], rounds: int) -> tuple[Any, Floats]:
        """The rows round a position, and the weight of each."""
        a, b, weights = zip(*self._gauges.corners(stamina), strict=True)
        return self._numbers[min(rounds, self._turns), a, b], np.array(weights)

    def _new_landing(self, stamina: tuple[int, int], rounds: int, loss: Loss) -> tuple[Any, Floats, float]:
        """The rows that `loss` may leave, their chances, and A's score from the rest, which end the brawl."""
        taken = from_the_top(self._gauges, stamina, loss)
        left, chances = np.subtract(self._gauges.counts, taken.taken), np.array(taken.chance)
        alive = (left > 0).all(axis=1)
        ended = chances[~alive] @ [run_out_score(a, b, loss.both_out) for a, b in left[~alive].tolist()]
        return self._numbers[min(rounds, self._turns), *left[alive].T], chances[alive], float(ended)
