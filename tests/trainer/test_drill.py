import json
from datetime import date, timedelta

import numpy as np
import pytest

from tests.trainer.toys import SCUFFLE, rps
from trainer.bouts.bout import Bout
from trainer.bouts.setup import Setup
from trainer.drills.drill import KINDS, Drill, SavedDrill, from_bouts, in_turns
from trainer.drills.generators import spots
from trainer.drills.repetition import Recall, noted
from trainer.errors import PlayError
from trainer.game import Side
from trainer.history import History
from trainer.stats import stats


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "history.sqlite")


def drill_on(arena, setup, history=None, kinds=tuple(KINDS), count=6):
    rng = setup.generator(0)
    made = in_turns(kinds, count, spots(arena, setup.side, rng), from_bouts(history, setup.player), rng)
    return Drill(arena.game.title, made, setup, history)


def right_options(question):
    marks = [question.mark(one) for one in np.eye(len(question.options))]
    return [option for option, verdict in zip(question.options, marks, strict=True) if verdict.correct]


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("arena", [SCUFFLE, rps()])
def test_every_question_has_right_and_wrong_answers(arena, side):
    drill = drill_on(arena, Setup(side=side, seed=1), count=12)
    assert len(drill.questions) == 12
    assert {"mix", "habit", "tell"} <= {question.kind for question in drill.questions}
    for question in drill.questions:
        if not question.wants_mix:
            assert 0 < len(right_options(question)) < len(question.options)
    json.dumps(drill.to_json(), allow_nan=False)


def test_when_rock_pays_double_the_best_mix_is_half_paper():
    questions = drill_on(rps(), Setup(seed=1), kinds=["mix"], count=7).questions
    (question,) = (each for each in questions if "rock pays double" in each.setting)
    assert question.mark(np.array([0.3, 0.45, 0.25])).correct
    verdict = question.mark(np.array([0.6, 0.2, 0.2]))
    assert not verdict.correct
    assert verdict.explanation == (
        "The best mix is rock 25%, paper 50%, scissors 25%. Against paper, yours gives up 0.40 points."
    )


def test_the_answer_to_a_habit_is_its_best_reply():
    for question in drill_on(rps(), Setup(seed=2), kinds=["habit"], count=10).questions:
        payoffs = np.array([row[1:] for row in question.table[1:]], dtype=float)
        words = question.text.removeprefix("They have a habit: ").split(".")[0]
        shares = {part.split()[0]: float([*part.split(), "1%"][1][:-1]) for part in words.split(", ")}
        gains = payoffs @ [shares.get(action, 0) for action in question.options]
        assert question.options[gains.argmax()] in right_options(question)


def test_a_mistake_comes_back_until_it_is_fixed(history):
    def slip():
        Bout(SCUFFLE, Setup(), history).play("faint")

    def retry(answer):
        drill = drill_on(rps(), Setup(), history, ["mistake"])
        assert [question.picture for question in drill.questions] == ["<6>"]
        return drill.answer(answer).correct

    slip()
    slip()
    assert [retry(answer) for answer in ("high", "faint", "low", "high")] == [True, False, True, True]
    assert drill_on(rps(), Setup(), history, ["mistake"]).summary == "No past mistake is waiting to be fixed."
    slip()
    record = stats(history, "me")
    assert (record.waiting, record.drills) == (1, {"mistake": (3, 4)})


def test_a_drill_resumes_exactly_and_saves_each_answer_once(history):
    Bout(SCUFFLE, Setup(), history).play("faint")
    drill = drill_on(SCUFFLE, Setup(), history, ["mistake", "mix", "tell"])
    drill.answer("high")
    drill.answer([1, 1, 1, 0])
    drill_on(SCUFFLE, Setup(), history, ["mistake"]).answer("high")
    resumed = Drill.resume(SavedDrill.model_validate_json(drill.record().model_dump_json()), history)
    assert resumed.to_json() == drill.to_json()
    assert len(history.answers("me")) == 3


@pytest.mark.parametrize("answer", ["lizard", [1, 1], [0, 0, 0], [1, -1, 1], [np.nan, 1, 1], [1, 1, 0]])
def test_an_unusable_answer_is_refused(answer):
    drill = drill_on(rps(), Setup(seed=1), kinds=["habit"])
    with pytest.raises(PlayError):
        drill.answer(answer)
    assert not drill.verdicts


def test_a_missed_question_waits_longer_after_each_right_answer():
    (question,) = drill_on(rps(), Setup(seed=1), kinds=["habit"], count=1).questions
    day, cards, waits = date(2030, 1, 1), {}, []
    assert noted(cards, question, Recall(id="first", day=day, correct=True)) == {}
    for number, correct in enumerate([False, True, True, True, False]):
        attempt = Recall(id=str(number), day=day, correct=correct)
        cards = noted(cards, question, attempt)
        assert noted(cards, question, attempt) == cards
        (card,) = cards.values()
        waits.append(card.due - day)
        day = card.due
    assert timedelta(1) == waits[0] < waits[1] < waits[2] < waits[3] > waits[4]
