import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks import fairness
from tests.trainer.toys import PLAIN, rps, throw
from trainer.analysis import evidence
from trainer.analysis.habits import YOU, Past, What, When
from trainer.analysis.tells import TellFinder, find_tells
from trainer.bouts.bout import Bout
from trainer.bouts.setup import Setup
from trainer.choice import Choice
from trainer.game import Decision, Side, draw
from trainer.ladder.rivals import MOVES, RIVALS
from trainer.matrix import rock_paper_scissors
from trainer.wording import Unit
from yomi.scenario.load import load_scenario

FAIR = np.full(3, 1 / 3)


def throws(count, habit, seed=1):
    rng, moves = np.random.default_rng(seed), []
    for _ in range(count):
        moves.append(throw(draw(np.array(habit(moves)), rng), int(rng.integers(3))))
    return moves


def named(*bouts):
    return [tell.pattern.words(YOU) for tell in find_tells(bouts).found]


@pytest.mark.parametrize(("name", "exchanges"), [("rps", 100), ("stalemate", 40)])
@pytest.mark.slow
def test_perfect_mixers_are_rarely_told_of_a_tell(name, exchanges):
    """A true rate of 10% passes this less than once in a hundred times."""
    game = rock_paper_scissors() if name == "rps" else load_scenario(name).solve()
    told, several = fairness.false_alarms(game, 100, exchanges, seed=2)
    assert binom.cdf(round(100 * told), 100, 0.1) < 0.01
    assert (several > 0.3) == (name == "stalemate")


@pytest.mark.parametrize("mix", [(0.5, 0, 0.5), (0.1, 0.4, 0.5), (0, 0.5, 0.5)])
def test_no_bet_gains_on_average_against_any_optimal_mix(mix):
    """With the budget below, this is the whole proof that at most 5% are ever told of a tell."""
    twins = Decision((("a", "twin", "b"), ("h", "t")), np.array([[1.0, 0], [1, 0], [0, 1]]))

    def wealth(*moves):
        finder = TellFinder(bouts=[[Choice(twins, Side.A, own, 0, None) for own in moves]])
        return finder._evidence._wealth

    before = (0, 2, 1, 2, 2, 0, 0, 1, 1) * 2
    average = sum(share * wealth(*before, own) for own, share in enumerate(mix))
    assert (average <= wealth(*before) * (1 + 1e-9)).all()
    assert wealth(*before, 0).max() != wealth(*before, 2).max()


@pytest.mark.slow
def test_a_mild_bias_is_usually_named_within_200_throws():
    assert fairness.power(40, seed=2)[0] >= 0.8


def test_the_stakes_keep_within_one_budget():
    assert evidence.THRESHOLD >= 1 / fairness.FALSE_ALARMS
    assert sum(evidence._CUE_STAKES.values()) == pytest.approx(1)
    assert set(evidence._CUE_STAKES) == set(When)
    assert set(evidence._URGE_STAKES) == set(What)
    assert sum(evidence._URGE_STAKES.values()) == pytest.approx(1)
    assert evidence._TILT_STAKES.sum() == pytest.approx(1)
    assert sum(evidence._share(rank, 3) for rank in range(10_000)) <= 1


def test_the_d20_table_is_never_a_tell():
    rng = np.random.default_rng(0)
    faces = [0] * 7 + [1] * 7 + [2] * 6
    assert not named([throw(faces[rng.integers(20)], 0) for _ in range(6000)])


def test_any_optimal_mix_is_no_tell():
    twins = Decision((("a", "twin", "b"), ("h", "t")), np.array([[1.0, 0], [1, 0], [0, 1]]))
    rng = np.random.default_rng(0)
    for favourite in (0, 1):
        assert not named([Choice(twins, Side.A, int(rng.choice([favourite, 2])), 0) for _ in range(400)])


def test_a_tell_comes_with_its_figures_and_without_its_echoes():
    moves = throws(240, lambda _: [0.6, 0.2, 0.2])
    (tell,) = find_tells([moves], Unit.POINTS).found
    rocks = sum(move.own == 0 for move in moves)
    assert tell.sentence.startswith(
        f"You play rock {rocks / 240:.0%} of the time ({rocks} of 240); the right"
    )
    assert (tell.right_share, tell.punished_by) == (pytest.approx(1 / 3), "paper")
    assert tell.cost == pytest.approx(tell.share - (1 - tell.share) / 2, abs=1e-3)


def test_evidence_adds_up_across_bouts():
    moves = throws(200, lambda _: [0.2, 0.6, 0.2], seed=2)
    bouts = [moves[start : start + 5] for start in range(0, 200, 5)]
    assert named(*bouts) == ["you play paper"]
    assert "Too little evidence" in find_tells(bouts[:1]).sentences[0]


def test_a_habit_that_depends_on_the_last_result_is_named_as_such():
    moves = throws(400, lambda seen: [0.85, 0.1, 0.05] if seen and seen[-1].outcome == "lost" else FAIR)
    assert named(moves) == ["after losing an exchange you play rock"]


def test_a_habit_that_depends_on_the_situation_is_named_as_such():
    cornered = replace(PLAIN, situation=(("cornered",), ()))
    plain = throws(400, lambda _: FAIR)
    moves = [replace(throw(2, 0), decision=cornered) if i % 10 == 0 else move for i, move in enumerate(plain)]
    assert named(moves) == ["when you are cornered you play scissors"]


def test_people_who_never_repeat_or_who_rotate_are_found_out():
    assert named(throws(120, lambda seen: 1 - np.eye(3)[seen[-1].own] if seen else FAIR)) == [
        "you switch to another move"
    ]
    rotating = [throw(own, i * i % 3) for i, own in zip(range(40), itertools.cycle(range(3)))]
    assert named(rotating) == ["you play what beats your own last move"]


def test_a_cured_habit_fades_and_a_late_one_is_caught():
    biased, cured = throws(300, lambda _: [0.7, 0.15, 0.15]), throws(1500, lambda _: FAIR, seed=2)
    assert named(biased) == ["you play rock"]
    assert not named(biased, cured)
    assert named(biased, cured, throws(200, lambda _: [0.15, 0.15, 0.7]))[0] == "you play scissors"


def test_a_tell_is_not_restated_by_a_rarer_one_whose_occasions_reach_further_back():
    assert named(*[[throw(0, other) for other in (1, 2, 0) * 7]] * 60) == ["you play rock"]


@pytest.mark.parametrize("rival", RIVALS[:-2], ids=lambda rival: rival.key)
@pytest.mark.sweep
def test_every_habit_that_a_rival_can_have_is_named_as_a_tell_and_nothing_else_is(rival):
    moods = [
        Decision((MOVES, MOVES), PLAIN.payoffs, situation=((tag,), ()))
        for tag in ("ahead", "losing", "level")
    ]
    for number, habit in enumerate(rival.family):
        rng, finder, past = np.random.default_rng([rival.rung, number]), TellFinder(), Past()
        for _ in range(400 if len(habit) > 1 else 150):
            decision = moods[rng.integers(3)]
            own = draw(rival.lean(habit, decision, Side.A, past)[0], rng)
            finder.watch(move := replace(throw(own, int(rng.integers(3))), decision=decision))
            past = past.after(move)
        assert {tell.pattern for tell in finder.tells().found} == set(habit), rival.sentence(habit)


def reviews(seed, *styles):
    """Of a bout against the Reader in each style, which is given the exchanges so far and names a move."""
    memory = None
    for number, style in enumerate(styles, 1):
        bout = Bout(rps(), Setup(seed=seed, number=number), memory=memory)
        while not bout.over:
            bout.play(PLAIN.actions[0][style([turn.move for turn in bout.turns])])
        memory = bout.memory
        yield bout.review()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("style", "habit"),
    [
        (lambda seen: -len(seen) % 3, "you play rock, scissors, paper in turn"),
        (lambda seen: len(seen) % 3, "you play rock, paper, scissors in turn"),
        (lambda seen: (seen[-1].other - 1) % 3 if seen else 1, "you play what loses to their last move"),
    ],
)
def test_the_habit_is_named_and_not_the_shadow_that_the_reader_makes_of_it(style, habit, seed):
    *_, review = reviews(seed, style, style)
    assert [tell.habit for tell in review.tells.found] == [habit]
    assert review.lessons.leak.startswith(f"Your worst leak is a tell: {habit} 100%")


@pytest.mark.parametrize("seed", range(3))
def test_a_dropped_habit_is_said_to_be_fading_and_leaves_no_other_tell_behind(seed):
    rng = np.random.default_rng(seed)
    _, rocks, *later = reviews(seed, *[lambda _: 0] * 2, *[lambda _: rng.integers(3)] * 5)
    assert [tell.habit for tell in rocks.tells.found] == ["you play rock"]
    assert not any(review.tells.found or "is a tell" in review.lessons.leak for review in later)
    assert later[0].tells.sentences[0].startswith("Your old tell is fading: you play rock only")
    assert later[0].tells.sentences[0] in later[0].lessons.leak
    assert later[-1].tells.fading is None


def test_a_review_blames_a_tell_only_if_its_own_bout_bears_it_out_and_then_its_ledger_agrees():
    rng = np.random.default_rng(0)
    styles = [lambda _: draw(np.array([0.6, 0.2, 0.2]), rng)] * 5
    *_, leaning, level = reviews(1, *styles, lambda seen: rng.integers(1, 3) if len(seen) % 10 > 2 else 0)
    assert "is a tell" in leaning.lessons.leak and "show a tell" in dict(leaning.lines)["Being read"]
    assert level.tells.found[0].habit == "you play rock" and "play rock" not in level.lessons.leak


def test_a_mistake_is_a_tell_only_when_it_is_made_more_often_than_by_guessing():
    third = Decision((("a", "b", "bad"), ("h", "t")), np.array([[1.0, 0], [0, 1], [0, 0]]))
    rng = np.random.default_rng(0)

    def moves(mix):
        return [Choice(third, Side.A, draw(np.array(mix), rng), int(rng.integers(2))) for _ in range(200)]

    assert not named(moves(FAIR))
    assert named(moves([0.1, 0.1, 0.8])) == ["you play bad"]
