import json
import math
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from solver import NormalForm
from trainer.game import IDLE, Decision, Side
from yomi.advice.habits import read_mix, reply_to_habit
from yomi.cli.answer_view import show_reply
from yomi.cli.screen import mix_bars, say
from yomi.core.d20 import face_counts, table_line
from yomi.core.mix_text import write_mix
from yomi.errors import InputError
from yomi.matrix.report import mix_words, spoken

MOVES = ("punch", "dodge", "grab")
EXCHANGE = Decision((MOVES, MOVES), np.array([[0.6, 0.4, 0.8], [0.8, 0.6, 0.4], [0.4, 0.8, 0.6]]))
SIXTY_THIRTY_TEN = [
    "punch 60, dodge 30, grab 10",
    "Grab: 10%; PUNCH=60 %; dodge 30%",
    "punch 6 dodge 3 grab 1",
    "60 punch,30 dodge and 10 grab",
    "punch 0,6; dodge 0,3; grab 0,1",
    "punch 3/5, dodge .3, grab 10%",
    "1-12 punch, 13-18 dodge, 19–20 grab",
    "punches 60, dodges 30, grabs 10",
    "Mara plays punch 60%, dodge 30% and grab 10%.",
    "punch (3/5) + dodge (~30%) + grab (1/10)",
    "d20: 1-12 punch, 13-18 dodge, 19-20 grab",
    "punch on 1-12, dodge on 13-18, grab on 19-20",
    "punch ████████······  60% 1-12\ndodge ████··········  30% 13-18\ngrab  #.............  10% 19-20",
    "punches 6 times in 10, dodges 30 per cent of the time and grabs 1 in 10",
    "60/30/10",
    "0.6,0.3,0.1",
]


@pytest.mark.parametrize("text", SIXTY_THIRTY_TEN)
def test_ways_to_write_a_mix(text):
    assert read_mix(text, MOVES) == pytest.approx([0.6, 0.3, 0.1])


@pytest.mark.parametrize(
    ("text", "actions", "mix"),
    [
        (" Dodge ", MOVES, [0, 1, 0]),
        ("punch and grab", MOVES, [0.5, 0, 0.5]),
        ("always punch", MOVES, [1, 0, 0]),
        ("Only grabs.", MOVES, [0, 0, 1]),
        ("never dodges", MOVES, [0.5, 0, 0.5]),
        ("punches half the time, dodging half", MOVES, [0.5, 0.5, 0]),
        ("punch >99%, grab <1%", MOVES, [0.9975, 0, 0.0025]),
        ("always half (high)", ("half (high)", "never"), [1, 0]),
        ("uniform", MOVES, [1 / 3] * 3),
        ("punch 33%, dodge 33%, grab 33%", MOVES, [1 / 3] * 3),
        ("2", ("1", "2", "3"), [0, 1, 0]),
        ("row 1 25, row 3 75", ("1", "2", "3"), [0.25, 0, 0.75]),
        ("1 25, 3 75", ("1", "2", "3"), [0.25, 0, 0.75]),
        ("hit, then run 1, hit 3", ("hit", "hit, then run"), [0.75, 0.25]),
    ],
)
def test_names_alone_and_awkward_names(text, actions, mix):
    assert read_mix(text, actions) == pytest.approx(mix)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("pnuch 60, grab 40", "Did you mean 'punch'"),
        ("punch 60", "adds up to 60%"),
        ("punch 60%, grab 60%", "adds up to 120%"),
        ("punch 1, punch 2", "twice"),
        ("punch 60, grab", "some actions only"),
        ("punch -1, grab 2", "negative"),
        ("punch 0, grab 0", "none above zero"),
        ("punch 1/0", "divides by zero"),
        ("1-12 punch, 12-20 grab", "not a d20 table"),
        ("mostly punch", "not an action"),
        ("always punch, always grab", "adds up to 200%"),
        ("60 40", "needs 3 numbers"),
    ],
)
def test_unclear_mixes_are_refused(text, message):
    with pytest.raises(InputError, match=f"--against: .*{message}"):
        read_mix(text, MOVES)


@pytest.mark.parametrize(
    "actions", [MOVES, ("1", "2", "3"), ("5A", "P + K", "a (b)"), [f"deck{i}" for i in range(60)]]
)
def test_every_mix_that_is_printed_is_read_back(actions, capsys):
    rng = np.random.default_rng(0)
    game = NormalForm.of([[0]] * len(actions), actions=(actions, ()))
    names = spoken(game, 0)
    for mix in (*rng.dirichlet([0.3] * len(actions), 8), np.eye(len(actions))[1]):
        say(mix_bars(names, mix))
        exact = tuple(map(Fraction, mix))
        for printed in (write_mix(names, mix), mix_words(names, exact), capsys.readouterr().out):
            assert read_mix(printed, actions) == pytest.approx(mix, abs=0.03), printed
        assert read_mix(table_line(names, mix), actions) * 20 == pytest.approx(face_counts(mix))


def test_a_habit_may_use_the_labels_that_are_shown():
    labelled = replace(EXCHANGE, labels={"grab": "Bear hug"})
    assert reply_to_habit(labelled, Side.A, "always bear hug", 0).habit == {"punch": 0, "dodge": 0, "grab": 1}


def test_damaged_mixes_are_read_or_refused():
    rng, read = random.Random(0), 0
    for _ in range(4000):
        text = list(rng.choice(SIXTY_THIRTY_TEN))
        at = rng.randrange(len(text))
        text[at : at + rng.randint(0, 5)] = rng.choices(",;:=% /.-0²٣(", k=rng.randint(0, 3))
        try:
            mix = read_mix("".join(text), MOVES)
        except InputError:
            continue
        read += 1
        assert mix.min() >= 0
        assert mix.sum() == pytest.approx(1)
    assert 100 < read < 3900


@pytest.mark.parametrize(("side", "value"), [(Side.A, 0.6), (Side.B, 0.4)])
def test_gain_and_risk_are_those_of_the_side_that_replies(side, value):
    replies = reply_to_habit(EXCHANGE, side, "punch", 0.02)
    assert replies.value == pytest.approx(value)
    assert replies.best.mix.tolist() == [0, 1, 0]
    assert (replies.best.gain, replies.best.risk) == pytest.approx((0.2, 0.2))
    assert (replies.safe.gain, replies.safe.risk) == pytest.approx((0.04, 0.02))
    assert replies.best.answers == ("grab",)


def test_unlimited_risk_is_valid_json():
    document = reply_to_habit(EXCHANGE, Side.B, "grab", math.inf).to_json()
    assert json.loads(json.dumps(document, allow_nan=False))["safe"]["d20"] == "1-20 punch"


def test_no_reply_without_a_choice_or_with_a_bad_risk():
    with pytest.raises(InputError, match="B has no choice"):
        reply_to_habit(Decision((MOVES, IDLE), np.zeros((3, 1))), Side.A, "punch", 0)
    with pytest.raises(InputError, match="--risk"):
        reply_to_habit(EXCHANGE, Side.A, "punch", math.nan)


def test_the_screen_owns_up_to_what_rounding_to_a_d20_costs(capsys):
    show_reply(reply_to_habit(EXCHANGE, Side.B, "punch", 0), ("Mara", "[red]Thug"))
    shown = capsys.readouterr().out
    assert "Suppose Mara plays punch 100%" in shown
    assert "Safe reply for [red]Thug" in shown
    assert "raises that risk to 0.01" in shown
