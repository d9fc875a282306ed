"""The hidden-game solver against whole game trees: a sequence-form linear program, and best replies."""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import coo_array, hstack

from solver import GameError
from solver.attrition.game import PICKS, Graph, Horizon, Loss, loss_at, pack_losses, run_out_score
from solver.hidden.game import HiddenGame
from solver.hidden.guarantee import guarantee, stretched
from solver.hidden.known import solve_known
from solver.hidden.layout import Layout
from solver.hidden.memory import Lanes, Recall, Turn
from solver.hidden.regret import find_strategies
from solver.hidden.rows import row_numbers

ACTIONS = range(3)


def tables(hidden, informed, rest):
    """Each action beats the one before. A type says who owns each `hidden` tie; `rest` shares the others."""
    found = []
    for owns in product((0, 1), repeat=len(hidden)):
        wins = np.array([[[(a - b) % 3 == lead for b in ACTIONS] for a in ACTIONS] for lead in (1, 2)], float)
        wins[:, ACTIONS, ACTIONS] = np.c_[list(rest)]
        for tie, own in zip(hidden, owns, strict=True):
            wins[[informed, 1 - informed], tie, tie] = own, 1 - own
        found.append([wins])
    return np.array(found)


def duel(damage, counters, hidden, prior, informed, rest=(0.5, 0.5), turns=0):
    """One node. `damage` has, for each pick, the amounts that it takes with equal chances."""
    losses = [
        Loss([(0, x) if pick < 3 else (x, 0) for x in each], [1 / len(each)] * len(each), 0.0)
        for pick, each in enumerate(damage)
    ]
    picks, wins = np.arange(PICKS + 1, dtype=np.int32), tables(hidden, informed, rest)
    ends = np.array([[0.5, 0.05, -0.05]])
    graph = Graph(
        picks[:1], wins[0], np.ones((1, 2, 3)), picks, 0 * picks[1:], picks[:-1], *pack_losses(losses), ends
    )
    return HiddenGame(
        graph, Horizon(*counters, 0.0 if turns else 0.001, turns), wins, np.array(prior), informed
    )


def solved(game, recall, rounds):
    layout = Layout(game, solve_known(game), Lanes(game, recall))
    found = find_strategies(layout, 0, rounds)
    mixes = stretched(found.unaware, game.horizon, tuple(np.arange(1.0, n + 1) for n in game.horizon[:2]))
    return layout, found, guarantee(layout, 0, mixes)


class Tree:
    """Every history of a `duel`, in sequence form. Players are the unaware one, then the informed one."""

    def __init__(self, game, lanes):
        self.game, self.lanes = game, lanes
        self.numbers = row_numbers(game.horizon)
        self.payoffs = defaultdict(float)
        self.sets = {}, {}
        """For each information set: the sequence that leads to it, the first of its own, and its place."""
        for kind, chance in enumerate(game.prior):
            self._grow((), kind, game.horizon[:2], game.horizon.turns, lanes.start, chance, (0, 0))

    def _grow(self, history, kind, counters, turns, memory, chance, sequences):
        game, place = self.game, (self.numbers[turns, *counters], memory, kind)
        x, y = (
            sets.setdefault(key, (before, 1 + 3 * len(sets), place))[1]
            for sets, key, before in zip(self.sets, (history, (history, kind)), sequences, strict=True)
        )
        for a, b, winner in product(ACTIONS, ACTIONS, range(2)):
            row, column = (a, b) if game.informed else (b, a)
            wins = game.wins[:, 0, winner, row, column]
            loss = loss_at(game.graph, 3 * winner + (row, column)[winner])
            after = self.lanes.recall.after(
                memory,
                Turn(a, b, int(winner == game.informed)),
                tuple(each for each in memory.types if wins[each]),
            )
            for taken, p in zip(loss.taken, loss.chance, strict=True) if wins[kind] else ():
                left, reach, now = tuple(counters - taken), chance * wins[kind] * p, (x + a, y + b)
                if min(left) <= 0:
                    self.payoffs[now] += reach * game.own(run_out_score(*left, 0.0))
                    continue
                stop = 1.0 if turns == 1 else game.horizon.stop
                self.payoffs[now] += reach * stop * game.own(game.graph.settlement[0] @ (1, *left))
                if stop < 1:
                    seen = (*history, (a, b, winner, left))
                    self._grow(seen, kind, left, max(turns - 1, 0), after, reach * (1 - stop), now)

    def _constraints(self, player):
        cells = [(0, 0, 1)]
        for row, (before, first, _) in enumerate(self.sets[player].values(), 1):
            cells += [(row, before, -1), *((row, first + each, 1) for each in ACTIONS)]
        rows, columns, signs = zip(*cells, strict=True)
        return coo_array((signs, (rows, columns))).tocsr()

    @property
    def matrix(self):
        shape = [1 + 3 * len(each) for each in self.sets]
        return coo_array((list(self.payoffs.values()), tuple(zip(*self.payoffs, strict=True))), shape).tocsr()

    def value(self):
        """The most that the unaware player can be sure of (Koller, Megiddo and von Stengel)."""
        e, f = map(self._constraints, range(2))
        plans, duals = e.shape[1], f.shape[0]
        found = linprog(
            -np.eye(1, plans + duals, plans)[0],
            hstack([-self.matrix.T, f.T]),
            np.zeros(f.shape[1]),
            hstack([e, coo_array((e.shape[0], duals))]),
            np.eye(1, e.shape[0])[0],
            [(0, None)] * plans + [(None, None)] * duals,
        )
        return -found.fun

    def against_best_reply(self, player, found):
        """The unaware player's score if `player` follows `found`, and the other forgets nothing."""
        plan = np.ones(1 + 3 * len(self.sets[player]))
        for before, first, (row, memory, kind) in self.sets[player].values():
            number = self.lanes.number[memory]
            mix = (
                found.informed[row, :, 0, self.lanes.lane[number, kind]]
                if player
                else found.unaware[row, :, 0, number]
            )
            plan[first : first + 3] = plan[before] * mix
        worth = self.matrix @ plan if player else plan @ self.matrix
        for before, first, _ in reversed(self.sets[1 - player].values()):
            worth[before] += (max if player else min)(worth[first : first + 3])
        return worth[0]


FIXED, DICE = [(2,), (1,), (1,), (2,), (1,), (1,)], [(1, 2), (1,), (2,), (2,), (1, 2), (1,)]
TINY = {
    "one tie, and coins": duel(FIXED, (2, 2), [0], [0.7, 0.3], 1),
    "three ties": duel(FIXED, (2, 2), [0, 1, 2], [1 / 8] * 8, 1),
    "dice, the row player informed": duel(DICE, (2, 2), [0, 2], [0.1, 0.4, 0.2, 0.3], 0, (1, 0)),
    "two turns": duel(FIXED, (3, 3), [0, 1], [0.25] * 4, 1, (0, 1), turns=2),
}


@pytest.mark.parametrize("name", TINY)
def test_both_strategies_match_the_linear_program(name):
    game = TINY[name]
    layout, found, least = solved(game, Recall(1, 2), 250)
    tree = Tree(game, layout.lanes)
    value, sure, conceded = tree.value(), *(tree.against_best_reply(player, found) for player in range(2))
    assert least.settled and least.by_type @ game.prior == pytest.approx(sure, abs=5e-5)
    assert value - 0.004 < least.by_type @ game.prior <= sure <= value + 1e-6
    assert value - 1e-6 <= conceded < value + 0.006
    assert value < layout.known_scores()[-2, 0, layout.lanes.of(layout.lanes.start)] @ game.prior - 0.01


LOSSES = [
    Loss([(0, 0), (0, 2)], [0.3, 0.7], 0.0),
    Loss([(1, 0), (9, 0)], [0.75, 0.25], 1.0),
    Loss([(1, 1), (2, 10), (0, 0)], [0.5, 0.25, 0.25], 1.0),
    Loss([(0, 1), (1, 0)], [0.6, 0.4], 0.0),
    Loss([(0, 1), (2, 0)], [0.5, 0.5], 0.0),
]


def tangle(seed, informed, turns, shots):
    """Three nodes and a final one, with options and a tie that nobody wins."""
    rng = np.random.default_rng(seed)
    first = np.cumsum([0, *rng.integers(1, 4, 3 * PICKS)], dtype=np.int32)
    target, loss = (rng.integers(n, size=first[-1], dtype=np.int32) for n in (4, 3))
    wins = tables([0, 1], informed, (0, 0))
    wins = np.concatenate([wins, 0 * wins + wins[0]], axis=1)  # The second pattern hides nothing.
    ends = np.c_[rng.uniform(0.3, 0.7, 4), np.tile([0.01, -0.01], (4, 1))]
    shots = np.array([(3, 0), (4, 1)][:shots], np.int32).reshape(-1, 2)
    pattern = np.array([0, 1, 0], np.int32)
    graph = Graph(
        pattern, wins[0], np.ones((2, 2, 3)), first, target, loss, *pack_losses(LOSSES), ends, shots
    )
    return HiddenGame(graph, Horizon(2, 2, 0.5, turns), wins, np.array([0.1, 0.2, 0.3, 0.4]), informed)


def best_reply(game, lanes, mixes, depth):
    """Against each type, by recursion to `depth` turns, after which the unaware player gets nothing."""
    graph, known, numbers = game.graph, solve_known(game), row_numbers(game.horizon)

    def expected(loss, counters, then):
        lefts = [tuple(np.subtract(counters, taken).tolist()) for taken in loss.taken]
        ends = [
            then(left) if min(left) > 0 else game.own(run_out_score(*left, loss.both_out)) for left in lefts
        ]
        return sum(p * end for p, end in zip(loss.chance, ends, strict=True))

    def belief(memory):
        return lanes.plain_belief[lanes.number[memory]]

    @cache
    def arrive(shot, node, counters, turns, memory, kind, depth):
        row, settled = numbers[turns, *counters], game.own(graph.settlement[node] @ (1, *counters))
        if node == 3 or (len(memory.types) == 1 and not shot):
            return known.scores[row, node, kind]
        if shot < len(graph.shots):

            def then(left):
                return arrive(shot + 1, node, left, turns, memory, kind, depth)

            held, fired = then(counters), expected(LOSSES[graph.shots[shot, 0]], counters, then)
            if graph.shots[shot, 1] == game.informed:
                return min(held, fired)
            return fired if (known.fired[row, node] >> shot & 1) @ belief(memory) > 0.5 else held
        if game.horizon.turns and not turns:
            return settled
        return 0.5 * settled + 0.5 * (depth and play(node, counters, turns, memory, kind, depth))

    @cache
    def won(node, counters, turns, pick, memory, kind, depth):
        options = range(*graph.first_option[PICKS * node + pick :][:2])

        def worth(option, score):
            return expected(
                LOSSES[graph.loss[option]], counters, lambda left: score(graph.target[option], left)
            )

        if pick // 3 != game.informed:
            hoped = [
                worth(o, lambda to, left: known.scores[numbers[turns, *left], to] @ belief(memory))
                for o in options
            ]
            options = [next(o for o, hope in zip(options, hoped, strict=True) if hope > max(hoped) - 1e-6)]
        return min(
            worth(o, lambda to, left: arrive(0, to, left, turns, memory, kind, depth)) for o in options
        )

    def play(node, counters, turns, memory, kind, depth):
        cells, later = np.zeros((3, 3)), max(turns - 1, 0)
        for a, b in product(ACTIONS, ACTIONS):
            picks = (a, b) if game.informed else (b, a)
            wins = game.wins[:, graph.pattern[node], :, *picks]
            after = lanes.recall.after(
                memory, Turn(a, b, 0), tuple(t for t in memory.types if (wins[t] == wins[kind]).all())
            )
            winner = int(wins[kind].argmax())
            cells[a, b] = (
                won(node, counters, later, 3 * winner + picks[winner], after, kind, depth - 1)
                if wins[kind].any()
                else arrive(0, node, counters, later, after, kind, depth - 1)
            )
        return (mixes[numbers[turns, *counters], :, node, lanes.number[memory]] @ cells).min()

    return [play(0, game.horizon[:2], game.horizon.turns, lanes.start, kind, depth) for kind in range(4)]


@pytest.mark.parametrize(("informed", "turns", "shots"), [(1, 0, 0), (0, 3, 2), (1, 2, 1), (0, 0, 2)])
@pytest.mark.sweep
def test_the_guarantee_is_the_best_reply_with_options_shots_and_loops(informed, turns, shots):
    game = tangle(turns + shots, informed, turns, shots)
    layout, found, least = solved(game, Recall(1 if turns else 0), 8)
    truth = best_reply(game, layout.lanes, found.unaware, 8)
    assert least.settled and (least.by_type <= truth).all()
    assert least.by_type == pytest.approx(truth, abs=1e-3)


def test_lanes_are_counted_before_they_are_made():
    for recall in range(3):
        assert Lanes(TINY["three ties"], Recall(recall)).count == Recall(recall).lanes(8)


def test_a_pair_of_actions_with_three_winners_is_refused():
    game = duel(FIXED, (1, 1), [0], [0.5, 0.5], 1, (0.3, 0.3))
    with pytest.raises(GameError, match="three possible winners"):
        solved(game, Recall(0), 1)
