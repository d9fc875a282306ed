"""The Reader, through its public methods."""

import math
import subprocess
import sys

import numpy as np
import pytest

from solver import GameError, exploitability
from trainer import Decision, Reader, Side
from trainer.analysis.habits import Past, Urge, What, urges
from trainer.choice import Choice
from trainer.game import IDLE, draw
from trainer.reader import cycle

ROCK, PAPER, SCISSORS = range(3)
BRAWL = ("punch", "dodge", "grab")
RING = np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])


def exchange(tags=(), theirs=BRAWL, payoffs=RING):
    """A brawl's decision in which the player is A, with `theirs` to choose from."""
    rows = [BRAWL.index(name) for name in theirs]
    return Decision((theirs, BRAWL), 0.5 + 0.1 * payoffs[rows], situation=(tags, ()))


def random_decision(rng):
    menus = [BRAWL, ("punch", "grab"), ("stand", "defend"), tuple("abcdefgh")]
    a, b = (menus[index] for index in rng.integers(len(menus), size=2))
    tags = tuple(tag for tag in ("losing", "disarmed") if rng.random() < 0.5)
    return Decision((a, b), rng.random((len(a), len(b))).round(1), 1e-4, situation=(tags, ()))


def returns(reader, player, throws):
    """The Reader's result at each plain throw. `player` sees the (Reader's, own) throws so far."""
    past = [(ROCK, ROCK)] * 2
    for _ in range(throws):
        other = player(past)
        past.append((reader.choose(), other))
        reader.observe(*past[-1])
    return np.array([RING[throw] for throw in past[2:]])


@pytest.mark.parametrize(
    "player",
    [
        lambda past: SCISSORS,
        lambda past: (past[-1][1] + 1) % 3,
        lambda past: (past[-1][0] + 1) % 3,
        lambda past: (past[-2][0] + past[-1][1]) % 3,
        lambda past: (0, 0, 1, 2, 2, 1, 0, 1, 1, 1, 2, 0, 2)[len(past) % 13],
    ],
    ids=["constant", "cycle", "beats the last throw", "sum of earlier throws", "long loop"],
)
def test_it_beats_a_fixed_rule(player):
    assert returns(Reader(1), player, 150)[100:].mean() > 0.9


def test_it_outwits_a_player_who_counts_its_throws():
    def counter(past):
        return (np.bincount([own for own, _ in past[-20:]]).argmax() + 1) % 3

    assert returns(Reader(1), counter, 400).mean() > 0.3


def test_it_follows_a_change_of_habit_quickly():
    results = returns(Reader(1), lambda past: ROCK if len(past) < 202 else (past[-1][1] + 2) % 3, 240)
    assert results[215:].mean() > 0.9


def test_its_chances_approach_a_biased_players():
    rng, reader, truth = np.random.default_rng(1), Reader(1), np.array([0.6, 0.3, 0.1])
    predictions = []
    for _ in range(600):
        predictions.append(reader.predict())
        reader.observe(reader.choose(), draw(truth, rng))
    assert np.mean(predictions[300:], axis=0) == pytest.approx(truth, abs=0.06)


def test_it_claims_little_about_a_perfect_mixer():
    reader, surprise = Reader(1), []
    for other in np.random.default_rng(2).integers(3, size=1500):
        surprise.append(-math.log(reader.predict()[other]))
        reader.observe(reader.choose(), other)
    assert np.mean(surprise) == pytest.approx(math.log(3), abs=0.015)


def test_it_expects_a_stranger_to_carry_on_round_the_ring_as_people_do():
    reader = Reader()
    reader.observe(SCISSORS, ROCK)
    reader.observe(ROCK, PAPER)
    assert reader.predict()[SCISSORS] > 0.4


def test_it_learns_a_habit_that_depends_on_the_situation():
    rng, reader = np.random.default_rng(3), Reader(1)
    for _ in range(150):
        tags = tuple(tag for tag in ("disarmed", "losing", "near a drop") if rng.random() < 0.4)
        mix = np.array([0.1, 0.1, 0.8] if "disarmed" in tags else [0.7, 0.15, 0.15])
        reader.observe(reader.choose(exchange(tags)), draw(mix, rng), exchange(tags))
    assert reader.predict(exchange(("disarmed",)))[2] > 0.65
    assert reader.predict(exchange(("losing",)))[0] > 0.55


@pytest.mark.parametrize("side", Side)
def test_it_learns_a_habit_that_depends_on_who_won(side):
    rng, reader = np.random.default_rng(4), Reader(1, side=side)
    decision, other = Decision((("high", "low"),) * 2, np.eye(2)), 0
    for _ in range(60):
        winner = Side(rng.integers(2))
        reader.observe(rng.integers(2), other, decision, winner)
        other = int(winner is side)
    assert reader.predict(decision)[other] > 0.85


def test_it_sees_that_a_player_follows_best_play_from_position_to_position():
    rng, reader = np.random.default_rng(5), Reader(1)
    errors = []
    for _ in range(200):
        decision = exchange(payoffs=RING + rng.normal(size=(3, 3)))
        best = decision.plan(Side.A).mix
        errors.append(np.abs(reader.predict(decision) - best).max())
        reader.observe(reader.choose(decision), draw(best, rng), decision)
    assert np.mean(errors[100:]) < 0.1


def test_a_habit_goes_by_name_across_menus_and_sides():
    reader = Reader(1)
    for _ in range(30):
        reader.observe(0, BRAWL.index("grab"), exchange())
    assert reader.predict(exchange(theirs=("punch", "grab")))[1] > 0.9
    assert reader.predict(exchange(theirs=("grab", "dodge", "punch")))[0] > 0.8
    reader.side = Side.A
    assert reader.predict(Decision((("stand", "defend"), ("kick", "grab", "wait")), RING[:2]))[1] > 0.6


def test_it_weighs_its_prediction_by_the_payoffs():
    rng, reader = np.random.default_rng(6), Reader(1)
    for _ in range(200):
        reader.observe(reader.choose(exchange()), draw(np.array([0.8, 0.0, 0.2]), rng), exchange())
    deadly_grab = RING.copy()
    deadly_grab[2, 1] = 8
    assert BRAWL[reader.choose(exchange())] == "dodge"
    assert BRAWL[reader.choose(exchange(payoffs=deadly_grab))] == "punch"


@pytest.mark.parametrize("risk", [0.0, 0.01, 0.1])
@pytest.mark.parametrize("side", Side)
def test_every_mix_obeys_the_risk_against_a_player_who_baits(risk, side):
    rng, reader = np.random.default_rng(7), Reader(1, risk=risk, side=side)
    exposures = []
    for count in range(120):
        decision = random_decision(rng)
        scores, mix = decision.scores(side), reader.mix(decision)
        exposures.append(exploitability(scores, mix))
        own = reader.choose(decision)
        assert mix[own] > 0
        reader.observe(own, 0 if count % 40 < 20 else (mix @ scores).argmin(), decision)
    assert max(exposures) == pytest.approx(risk, abs=1e-9)


def test_it_falls_back_when_its_replies_are_foreseen_and_returns_when_they_pay():
    reader = Reader(1)
    returns(reader, lambda past: ROCK, 50)
    assert not reader.baited

    def foresees(past):
        return ((RING @ reader.predict()).argmax() + 1) % 3

    results = returns(reader, foresees, 600)
    assert reader.baited
    assert reader.mix() == pytest.approx([1 / 3] * 3)
    assert exploitability(exchange().scores(Side.B), reader.mix(exchange())) < 1e-9
    assert results.mean() > -0.1
    returns(reader, lambda past: PAPER, 40)
    assert not reader.baited
    assert reader.choose() == SCISSORS


def test_asking_changes_nothing():
    rng, asked, left = np.random.default_rng(8), Reader(1, risk=0.05), Reader(1, risk=0.05)
    for _ in range(100):
        decision = random_decision(rng)
        for other in (decision, None, random_decision(rng)):
            asked.predict(other)[:] = 0
            asked.mix(other)[:] = 0
        own = asked.choose(decision)
        assert own == left.choose(decision)
        assert asked.predict(decision).tolist() == left.predict(decision).tolist()
        other = rng.integers(len(decision.actions[Side.A]))
        asked.observe(own, other, decision)
        left.observe(own, other, decision)


def test_watching_a_record_teaches_as_much_as_playing_it():
    rng, playing, watching = np.random.default_rng(9), Reader(1), Reader(2)
    for other in rng.integers(3, size=80):
        own = playing.choose()
        playing.observe(own, other)
        watching.observe(own, other)
    assert watching.predict().tolist() == playing.predict().tolist()


def test_a_new_bout_forgets_the_last_move_and_keeps_the_habit():
    reader = Reader(1)
    for opening in np.random.default_rng(11).integers(3, size=15):
        reader.new_bout()
        for count in range(7):
            reader.observe(reader.choose(), (opening + count) % 3)
    assert reader.predict().max() > 0.9
    reader.new_bout()
    assert reader.predict().max() < 0.6
    reader.observe(ROCK, PAPER)
    assert reader.predict()[SCISSORS] > 0.7


def test_an_open_decision_gets_the_best_action_and_teaches_nothing():
    reader, decision = Reader(1), Decision((IDLE, ("throw", "disarm")), np.array([[0.6, 0.4]]))
    reader.observe(0, 0, decision)
    assert reader.choose(decision) == 1
    assert reader.predict(exchange()).tolist() == Reader(1).predict(exchange()).tolist()


def test_chances_stay_chances_over_a_long_and_varied_history():
    rng, reader = np.random.default_rng(10), Reader(1)
    decisions = [random_decision(rng) for _ in range(20)] + [exchange(payoffs=0 * RING)] * 5
    for _ in range(2500):
        reader.observe(0, 0)
    for count in range(500):
        decision = decisions[count % len(decisions)]
        reader.side = Side(count // 7 % 2)
        chances = reader.predict(decision)
        assert chances.min() > 0
        assert chances.sum() == pytest.approx(1)
        reader.observe(0, chances.argmin(), decision)


@pytest.mark.parametrize("throws", [(3, 0), (0, -1), (0, 1.5), ("rock", 0), (0, None)])
def test_an_impossible_throw_is_refused_and_changes_nothing(throws):
    reader = Reader(1)
    with pytest.raises(GameError, match=r"0 \(rock\), 1 \(paper\), 2 \(scissors\)"):
        reader.observe(*throws)
    assert reader.predict().tolist() == Reader(1).predict().tolist()


@pytest.mark.parametrize("risk", [-0.1, math.nan])
def test_an_impossible_risk_is_refused(risk):
    with pytest.raises(GameError, match="risk"):
        Reader(risk=risk)


def test_it_plays_without_the_slow_imports():
    script = (
        "import sys, trainer; reader = trainer.Reader(); reader.observe(reader.choose(), 0); "
        "sys.exit(bool({'numba', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_what_beats_what_comes_from_the_game_and_not_from_the_names():
    def counter(names, payoffs, **more):
        decision = Decision((names, names), payoffs, **more)
        urged = urges(decision, Side.A, Past.of([Choice(decision, Side.A, 0, 0)]))[Urge(What.COUNTER)]
        return int(urged.argmax())

    names, ring = ("punch", "dodge", "grab"), np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    assert (counter(names, ring), counter(names, -ring), counter(("x", "y", "z"), -ring)) == (1, 2, 2)
    assert counter(names, ring, wins=np.array([ring < 0, ring > 0], dtype=float)) == 2


def test_a_brawl_from_a_history_that_kept_no_wins_still_has_its_ring():
    saved = Choice(
        Decision((("punch", "grab"), ("punch", "dodge", "grab")), np.zeros((2, 3))), Side.A, 0, 0
    ).dump()
    assert cycle.places(Choice.load(saved).decision) is None
    del saved["wins"]
    assert cycle.places(Choice.load(saved).decision) == ([0, 2], [0, 1, 2])
