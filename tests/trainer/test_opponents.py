import numpy as np
import pytest

from tests.trainer.toys import PLAIN, play_out, rps, throw
from trainer.analysis.habits import ME, Cue, Past, Pattern, Urge, What, When
from trainer.bouts.bout import Bout
from trainer.bouts.opponents import HabitOpponent, LayerOpponent
from trainer.bouts.setup import Setup
from trainer.game import Side

ROCK, PAPER, SCISSORS = range(3)


@pytest.mark.parametrize(
    ("depth", "choice", "thought"),
    [
        (1, PAPER, "you favour rock. So I played paper."),
        (2, ROCK, "You would expect paper and answer with scissors. So I played rock."),
        (3, SCISSORS, "You would expect rock and answer with paper. So I played scissors."),
    ],
)
def test_each_layer_counters_the_counter_to_the_last(depth, choice, thought):
    layer = LayerOpponent(Side.B, depth)
    for _ in range(3):
        mix = layer.mix(PLAIN)
        layer.observe(throw(choice, ROCK, Side.B))
    assert mix.argmax() == choice
    assert thought in layer.debrief()


@pytest.mark.parametrize(
    ("what", "urged"),
    [
        (What.REPEAT, ROCK),
        (What.COPY, PAPER),
        (What.COUNTER, SCISSORS),
        (What.CYCLE, PAPER),
        (What.CYCLE_BACK, SCISSORS),
        (What.YIELD, ROCK),
    ],
)
def test_a_habit_applies_only_on_its_cue(what, urged):
    habit = Pattern(Cue(When.LOST), Urge(what))
    assert habit.mix(PLAIN, Side.A, Past.of([throw(ROCK, PAPER)]), 0.7)[urged] == pytest.approx(0.8)
    assert habit.mix(PLAIN, Side.A, Past.of([throw(ROCK, SCISSORS)]), 0.7) == pytest.approx([1 / 3] * 3)


def test_characters_draw_many_habits_and_own_up_to_them():
    habits = set()
    for seed in range(40):
        character = HabitOpponent(Side.B, 0.9, np.random.default_rng(seed))
        character.mix(PLAIN)
        assert character.habit.words(ME) in character.debrief()
        habits.add(character.habit)
    assert len(habits) > 10


def test_the_ladder_leaves_less_and_less_to_exploit():
    def on_offer(opponent):
        bouts = (Bout(rps(15), Setup(opponent=opponent, seed=seed)) for seed in range(6))
        return sum(play_out(bout, np.random.default_rng(0)).review().scores.on_offer for bout in bouts)

    rookie, regular, veteran, equilibrium = map(on_offer, ("rookie", "regular", "veteran", "equilibrium"))
    assert rookie > regular > veteran > 1
    assert equilibrium == pytest.approx(0, abs=1e-9)
