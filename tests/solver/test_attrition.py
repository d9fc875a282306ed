import numpy as np
import pytest

from solver import GameError, dispatch, solve_zero_sum
from solver.attrition import diagonals
from solver.attrition import solve as attrition
from solver.attrition.best_play import play_out, values_below
from solver.attrition.game import PICKS, Graph, Horizon, Loss, pack_losses
from solver.attrition.lumping import merged
from solver.attrition.table import LANES, expected_score, locate, new_recent, table_size

LOSSES = [
    Loss([(0, 0)], [1.0], 0.0),
    Loss([(0, 0), (0, 2)], [0.5, 0.5], 0.0),
    Loss([(1, 0), (9, 0)], [0.75, 0.25], 1.0),
    Loss([(1, 1), (2, 10), (0, 0)], [0.5, 0.25, 0.25], 1.0),
]


def random_graph(seed, live):
    """Any node may lead to any other, so there is no order to lean on. The last node is final."""
    rng = np.random.default_rng(seed)
    first_option = np.cumsum([0, *rng.integers(1, 4, live * PICKS)], dtype=np.int32)
    wins = rng.dirichlet([0.3] * 3, (2, 3, 3)).transpose(0, 3, 1, 2)[:, :2].copy()
    target, loss = (rng.integers(n, size=first_option[-1], dtype=np.int32) for n in (live + 1, len(LOSSES)))
    settlement = np.c_[rng.uniform(0.3, 0.7, live + 1), np.tile([0.01, -0.01], (live + 1, 1))]
    pattern = rng.integers(2, size=live, dtype=np.int32)
    return Graph(
        pattern, wins, np.ones((2, 2, 3)), first_option, target, loss, *pack_losses(LOSSES), settlement
    )


def one_step(graph, horizon, table, node, turns, row, column):
    """Shapley's operator at one position, in the plainest way."""

    def worth(target, loss):
        return expected_score(
            table, horizon, len(graph.settlement), target, max(turns - 1, 0), row, column, loss
        )

    picks = []
    for pick in range(PICKS):
        options = range(*graph.first_option[node * PICKS + pick :][:2])
        picks.append(
            (max if pick < 3 else min)(worth(graph.target[o], LOSSES[graph.loss[o]]) for o in options)
        )
    a, b = graph.wins[graph.pattern[node]]
    payoffs = a * np.c_[picks[:3]] + b * picks[3:] + (1 - a - b) * worth(node, LOSSES[0])
    stopped = graph.settlement[node] @ (1, row, column)
    return (1 - horizon.stop) * solve_zero_sum(payoffs).value + horizon.stop * stopped


@pytest.mark.parametrize(("row", "column"), [(1, 1), (1, 12), (12, 1), (8, 8), (9, 20), (20, 9)])
def test_every_position_has_a_place_of_its_own(row, column):
    horizon = Horizon(row, column, 0.1, 2)
    places = [locate(horizon, 3, *at) for at in np.ndindex(3, row + 1, column + 1) if at[1] and at[2]]
    used = sorted(start + node * step for start, step in places for node in range(3))
    assert used == list(range(LANES, table_size(horizon, 3) - LANES))


@pytest.mark.parametrize("horizon", [Horizon(19, 11, 0.05), Horizon(3, 17, 0.001), Horizon(10, 12, 0.0, 3)])
def test_the_residual_at_every_position_is_within_what_the_bound_claims(horizon, each_path):
    graph = random_graph(1, live=4)
    table, error, _ = attrition.solve(graph, horizon)
    assert error <= 1e-6
    for node, row, column in np.ndindex(4, horizon.row, horizon.column):
        start, step = locate(horizon, 5, horizon.turns, row + 1, column + 1)
        stepped = one_step(graph, horizon, table, node, horizon.turns, row + 1, column + 1)
        assert abs(table[start + node * step] - stepped) <= error * (horizon.stop or 1)


@pytest.mark.parametrize("tolerance", [1e-2, 1e-4, 1e-6])
@pytest.mark.sweep
def test_the_bound_holds_against_a_far_tighter_solve(tolerance, each_path):
    graph, horizon = random_graph(2, live=40), Horizon(12, 12, 0.02)
    loose, tight = attrition.solve(graph, horizon, tolerance), attrition.solve(graph, horizon, 1e-10)
    assert 0 < np.abs(loose.table - tight.table).max() <= loose.error <= tolerance


@pytest.mark.slow
def test_the_number_of_threads_changes_nothing(monkeypatch):
    monkeypatch.setattr(dispatch, "LOADING", 0.0)
    graph, horizon = random_graph(3, live=1500), Horizon(27, 14, 0.05)
    tables = []
    for cores in (1, 6):
        monkeypatch.setattr(attrition, "usable_cores", lambda cores=cores: cores)
        tables.append(attrition.solve(graph, horizon).table)
    assert np.array_equal(*tables)


def test_a_game_that_may_never_end_is_refused():
    with pytest.raises(GameError, match="too small"):
        attrition.solve(random_graph(4, live=2), Horizon(2, 2, 0.0))


SHOTS = [
    (Loss([(0, 2), (3, 0), (0, 0)], [0.5, 0.3, 0.2], 0.0), 0),
    (Loss([(1, 0), (0, 4)], [0.7, 0.3], 1.0), 1),
    (Loss([(0, 1), (2, 0)], [0.6, 0.4], 0.0), 0),
]


def with_shots(graph):
    packed = pack_losses([*LOSSES, *(loss for loss, _ in SHOTS)])
    shots = np.array([(len(LOSSES) + i, player) for i, (_, player) in enumerate(SHOTS)], np.int32)
    return graph._replace(**dict(zip(Graph._fields[6:10], packed, strict=True)), shots=shots)


def through_shots(scores):
    """From [row, column] scores after the shots: those before them, and what firing each gains its player."""
    gains = []
    for loss, player in SHOTS[::-1]:
        padded = np.pad(scores, (4, 0))
        padded[4:, :4] = 1
        rows, columns = scores.shape
        fired = sum(
            chance * padded[4 - down :, 4 - across :][:rows, :columns]
            for (down, across), chance in zip(loss.taken, loss.chance, strict=True)
        )
        gains.insert(0, (fired - scores) * (1 - 2 * player))
        scores = (np.minimum if player else np.maximum)(scores, fired)
    return scores, gains


@pytest.mark.parametrize("horizon", [Horizon(27, 22, 0.2), Horizon(27, 22, 0.1, 2)])
@pytest.mark.slow
def test_shots_are_right_when_threads_share_rings_that_wrap_round(horizon, monkeypatch):
    graph = with_shots(random_graph(5, live=1400))
    assert new_recent(graph, horizon, 4 * 2).depth < (horizon.row + horizon.column) / 3
    monkeypatch.setattr(attrition, "usable_cores", lambda: 1)
    alone = attrition.solve(graph, horizon)
    monkeypatch.setattr(attrition, "usable_cores", lambda: 6)
    table, error, fired = attrition.solve(graph, horizon)
    assert np.array_equal(table, alone.table)
    assert np.array_equal(fired, alone.fired)
    counters = [(row + 1, column + 1) for row, column in np.ndindex(horizon.row, horizon.column)]
    for node in (3, 1399):
        after = [one_step(graph, horizon, table, node, horizon.turns, *at) for at in counters]
        before, gains = through_shots(np.reshape(after, horizon[:2]))
        places = [np.dot(locate(horizon, 1401, horizon.turns, *at), (1, node)) for at in counters]
        assert np.abs(table[places] - before.ravel()).max() <= 2 * error
        for shot, gain in enumerate(np.reshape(gains, (3, -1))):
            clear = np.abs(gain) > 4 * error
            assert np.array_equal((fired[places] >> shot & 1)[clear], gain[clear] > 0)


@pytest.mark.parametrize("seed", range(24))
def test_numpy_agrees_with_the_kernel_on_random_games(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    graph = random_graph(seed, live=int(rng.choice([1, 5, 60])))
    graph = with_shots(graph) if seed % 2 else graph
    turns = int(rng.choice([0, 0, 3]))
    horizon = Horizon(*rng.integers(1, 13, 2).tolist(), float(rng.choice([0.001, 0.05, 1.0])), turns)
    monkeypatch.setattr(diagonals, "_BATCH", 200)
    monkeypatch.setattr(dispatch, "LOADING", 0.0)
    compiled = attrition.solve(graph, horizon)
    monkeypatch.setattr(dispatch, "LOADING", np.inf)
    plain = attrition.solve(graph, horizon)
    assert plain.error <= 1e-6
    assert np.abs(plain.table - compiled.table).max() <= plain.error + compiled.error
    assert (
        np.count_nonzero(plain.fired != compiled.fired) <= len(plain.fired) / 100
    )  # Ties may fall either way.


def test_shapleys_iteration_finishes_what_newtons_method_leaves(monkeypatch):
    graph, horizon = random_graph(2, live=40), Horizon(4, 4, 0.02)
    usual = attrition.solve(graph, horizon)
    monkeypatch.setattr(diagonals, "_NEWTON_STEPS", 1)
    slow = attrition.solve(graph, horizon)
    assert 0 < np.abs(slow.table - usual.table).max() <= slow.error + usual.error <= 2e-6


@pytest.mark.parametrize("horizon", [Horizon(12, 9, 0.05), Horizon(12, 9, 0.0, 4)])
@pytest.mark.parametrize("shots", [False, True])
def test_games_that_are_played_out_score_the_value(horizon, shots):
    graph = with_shots(random_graph(6, live=30)) if shots else random_graph(6, live=30)
    solution, start = attrition.solve(graph, horizon), (0, 12, 9, horizon.turns)
    ends = play_out(
        graph, horizon, solution, start, 20_000, np.random.default_rng(0), np.arange(31, dtype=np.int32)
    )
    value = values_below(graph, horizon, solution.table, start, (0, 0))[0, 0]
    assert abs(ends.score.mean() - value) <= 4 * ends.score.std() / len(ends.score) ** 0.5
    assert ends.actions.sum(axis=1).tolist() == [ends.turns.sum()] * 2
    assert (ends.highest >= ends.node).all()


def corridor(length):
    """Any win moves one node either way, and only the last node offers a different loss."""
    target = np.clip(np.arange(length)[:, None] + np.tile([-1, 1], PICKS), 0, length - 1)
    loss = np.ones_like(target)
    loss[-1] = 2
    return random_graph(1, length)._replace(
        pattern=np.zeros(length, np.int32),
        first_option=np.arange(0, target.size + 1, 2, dtype=np.int32),
        target=target.ravel().astype(np.int32),
        loss=loss.ravel().astype(np.int32),
        settlement=np.tile([0.5, 0.01, -0.01], (length + 1, 1)),
    )


@pytest.mark.parametrize(("turns", "left"), [(1, 3), (4, 6), (0, 31)])
def test_nodes_are_merged_only_if_the_turns_cannot_tell_them_apart(turns, left):
    graph, horizon = corridor(30), Horizon(6, 6, 0.1, turns)
    small, nodes = merged(graph, turns)
    assert len(small.settlement) == left
    full, short = (attrition.solve(each, horizon).table for each in (graph, small))
    (start, step), (first, stride) = (locate(horizon, count, turns, 6, 5) for count in (31, left))
    assert short[first + nodes * stride] == pytest.approx(full[start + np.arange(31) * step], abs=1e-12)
