from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import ladder
from tests.trainer.toys import PLAIN, throw
from trainer.analysis.habits import Cue, Past, Pattern, Urge, What, When
from trainer.analysis.scoring import Scores, score
from trainer.analysis.tells import find_tells
from trainer.arena import prepare
from trainer.choice import Call, Choice
from trainer.game import Decision, Side
from trainer.history.store import BoutInfo, BoutSummary
from trainer.ladder.match import Mark, Series, SeriesState
from trainer.ladder.ratings import passed, ratings
from trainer.ladder.rivals import RIVALS, STREAKS
from yomi.scenario.load import load_scenario

RING = Decision((("punch", "dodge", "grab"),) * 2, PLAIN.payoffs)
DOB = RIVALS[0]


@pytest.fixture(scope="module")
def fights():
    return [load_scenario("honour").solve()]


def lean(habit, own, others):
    """The habit's next move after these, given by their initials."""
    pairs = zip(map("pdg".index, own), map("pdg".index, others), strict=True)
    earlier = [replace(throw(a, b, Side.B), decision=RING) for a, b in pairs]
    mix, tip = DOB.lean(habit, RING, Side.B, Past.of(earlier))
    return RING.actions[0][mix.argmax()] if tip else None


def always(*urge):
    return (Pattern(Cue(When.ALWAYS), Urge(*urge)),)


def summary(scores, rival=DOB, result=1.0):
    return BoutSummary(BoutInfo("", "", Side.A, "", rival.opponent), "", result, scores)


def reading(share):
    return Scores(punishable=1.0, punished=share, variance=0.02, call_offer=1.0)


def test_habits_do_what_their_words_say():
    streak = next(iter(STREAKS))
    assert DOB.sentence(streak) == (
        "After two losses he nearly always plays punch; after two wins he nearly always plays dodge."
    )
    assert DOB.sentence(always(What.CYCLE_BACK)) == "He nearly always plays punch, grab, dodge in turn."
    assert [lean(always(What.CYCLE_BACK), own, "p") for own in "pgd"] == ["grab", "dodge", "punch"]
    keeping, bait = always(What.KEEP_THEN_COUNTER, "", 2), always(What.BAIT, "punch", 2)
    assert [lean(streak, "pp", yours) for yours in ("dd", "gg", "dg")] == ["punch", "dodge", None]
    assert [lean(keeping, "ppp", yours) for yours in ("ggd", "gdd")] == ["punch", "grab"]
    assert [lean(bait, "ppp", yours) for yours in ("dgd", "gdd")] == ["punch", "grab"]
    assert lean(always(What.COUNTER_FAVOURITE), "ppp", "ggd") == "punch"
    assert lean(always(What.COPY_WINNER), "ppp", "dgg") == "dodge"


@pytest.mark.parametrize("rival", RIVALS[:-1], ids=lambda rival: rival.key)
def test_a_habit_follows_from_the_secret_and_differs_between_players(rival):
    habit, suspects = rival.draw(5)
    assert rival.draw(5) == (habit, suspects) and habit in suspects
    assert len({rival.sentence(each) for each in suspects}) == len(suspects) >= 3
    assert max(Counter(rival.draw(secret)[0] for secret in range(100)).values()) < 55


def test_the_honest_call_scores_best():
    def gain(action, sure):
        move = replace(throw(0, 0), opposing=np.array([0.7, 0.15, 0.15]), call=Call(action, sure))
        return score([move]).call_gain / score([move]).call_offer

    assert gain("rock", 0.7) == pytest.approx(1)
    assert 0 < max(gain("rock", 0.5), gain("rock", 0.9)) < 0.9 and gain("paper", 0.5) < 0


def test_neither_draws_nor_dice_change_a_mark():
    def mark(other):
        return Mark.of(score([replace(throw(1, other), opposing=np.array([0.8, 0.1, 0.1]))] * 30))

    assert mark(0) == mark(2) and mark(2).passed


def test_calls_alone_can_pass_and_one_lucky_guess_cannot():
    lean_to_rock = np.array([0.8, 0.1, 0.1])
    mixed = [replace(throw(own % 3, 0), opposing=lean_to_rock) for own in range(30)]
    assert not Mark.of(score(mixed)).passed
    assert Mark.of(score(replace(move, call=Call("rock", 0.7)) for move in mixed)).passed
    lucky = Mark.of(score(mixed[1:2]))
    assert lucky.share == pytest.approx(1) and not lucky.passed and "too seldom" in lucky.sentence


@pytest.mark.parametrize("rival", [RIVALS[3], RIVALS[10]], ids=lambda rival: rival.key)
@pytest.mark.slow
def test_a_habit_shows_in_a_match_and_only_a_reader_passes(fights, rival):
    named, mixer, guesser, reader = ladder.rung(fights, rival, 10, np.random.default_rng(1))
    assert min(named, reader) >= 0.8 and max(mixer, guesser) <= 0.1


def test_a_rival_says_nothing_twice_in_a_match(fights):
    series, (fight,) = Series(fights, DOB), fights
    beaten = fight.overrule(fight.start, "b.hp", "0")
    said = [series.play(SeriesState(beaten, 0, (1.0,) * wins), 0, 0, None).story for wins in range(4)]
    assert [each.partition("Fight")[0] for each in said] == [*map("Dob: “{}” ".format, DOB.groans), "", ""]


def test_a_series_lets_its_fight_solve_ahead(fights, monkeypatch):
    heard, series = [], Series(fights, DOB)
    monkeypatch.setattr(type(fights[0]), "prepare", lambda _, state: heard.append(state))
    prepare(series, series.start)
    assert heard == [fights[0].start]


def test_punishing_a_rival_is_no_tell():
    moves = [replace(throw(1, 0), predicted=np.array([0.1, 0.8, 0.1]), tip="he rocks")] * 60
    assert find_tells([moves]).found and score(moves).watched
    excused = [Choice.load(replace(move, excused=True).dump()) for move in moves]
    assert not find_tells([excused]).found and not score(excused).watched


def test_the_reading_rating_rises_with_skill_and_rung_and_grows_surer():
    def points(share, rival=DOB):
        return ratings([summary(reading(share), rival)] * 10)[0].points

    assert points(0)[-1].rating < 1020 < points(0.5)[-1].rating < points(1)[-1].rating < 1460
    assert points(1, RIVALS[-1])[-1].rating > 1950
    assert points(1)[-1].margin < points(1)[0].margin


def test_a_match_left_early_is_neither_passed_nor_rated():
    assert passed([summary(reading(1))]) == {DOB}
    left = [summary(reading(1), result=None)]
    assert not passed(left) and not ratings(left)[0].points


def test_the_unreadable_rating_runs_from_an_open_book_to_a_perfect_mixer():
    def rating(called):
        return ratings([summary(Scores(watched=30, called=called, allowed=10))] * 5)[1].points[-1].rating

    assert [rating(called) for called in (30, 20, 10)] == pytest.approx([1000, 1500, 2000], abs=20)
