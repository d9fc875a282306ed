import hashlib
import json
import math
from dataclasses import replace

import numpy as np
import pytest

from tests.trainer.toys import MOVES, SCUFFLE, play_out, rps
from trainer.analysis.scoring import Split
from trainer.bouts.bout import Bout, SavedBout
from trainer.bouts.opponents import LADDER
from trainer.bouts.setup import Setup
from trainer.errors import PlayError
from trainer.game import Side
from trainer.history import History


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "history.sqlite")


@pytest.mark.parametrize("opponent", LADDER)
@pytest.mark.parametrize("side", Side)
def test_the_parts_add_up_to_the_result(opponent, side):
    rng = np.random.default_rng(1)
    for seed, arena in enumerate([SCUFFLE, SCUFFLE, rps(12)]):
        review = play_out(Bout(arena, Setup(side=side, opponent=opponent, seed=seed)), rng).review()
        parts = review.par + review.split.player + review.split.opponent + review.split.luck
        assert parts == pytest.approx(review.result, abs=1e-5)
        assert review.finished and review.debrief
        json.dumps(review.to_json(), allow_nan=False)


def test_luck_averages_zero_even_between_poor_players():
    rng = np.random.default_rng(2)
    bouts = (Bout(SCUFFLE, Setup(side=Side(seed % 2), opponent="rookie", seed=seed)) for seed in range(200))
    splits = [sum((turn.split for turn in play_out(bout, rng).turns), Split()) for bout in bouts]
    for part in ("draws", "dice"):
        luck = np.array([getattr(split, part) for split in splits])
        assert luck.std() > 0.03
        assert abs(luck.mean()) < 3 * luck.std() / math.sqrt(len(luck))
    assert np.mean([split.player for split in splits]) < -0.1


def test_values_that_do_not_fit_are_not_passed_off_as_luck():
    class Rough(type(SCUFFLE.game)):
        def value(self, state):
            return super().value(state) + 0.1 * (state == self.start)

    bout = Bout(replace(SCUFFLE, game=Rough()), Setup(seed=1))
    review = play_out(bout, np.random.default_rng(0)).review()
    assert dict(review.parts)["approximation"] == "-0.100"


@pytest.mark.parametrize("opponent", LADDER)
def test_the_opponent_cannot_see_the_players_move(opponent):
    """From any point in a bout, whatever the player picks, the opponent's move is the one it sealed."""
    arena = rps(8)
    record = play_out(Bout(arena, Setup(opponent=opponent, seed=3)), np.random.default_rng(3)).record()
    for step in range(8):
        seen = set()
        for action in ("rock", "paper", "scissors"):
            bout = Bout.resume(arena, record.model_copy(update={"moves": record.moves[:step], "replies": ()}))
            promised = bout.prompt.seal
            (turn,) = bout.play(action)
            assert hashlib.sha256(turn.seal.text.encode()).hexdigest().startswith(promised)
            assert turn.seal.text.split()[0] == turn.move.other_action
            seen.add((promised, turn.move.other_action))
        assert len(seen) == 1


def test_nothing_shown_before_the_reveal_depends_on_the_sealed_move():
    shown, sealed, salts = set(), set(), set()
    for _ in range(40):
        bout = Bout(rps(), Setup(opponent="equilibrium"))
        view = bout.to_json()
        digest = view["prompt"].pop("seal")
        shown.add(json.dumps(view))
        (turn,) = bout.play("rock")
        sealed.add(turn.move.other)
        salts |= {turn.seal.salt, digest, bout.play("rock")[0].seal.salt}
        assert str(bout.setup.seed) not in repr(bout.setup)
    assert len(shown) == 1 and len(sealed) > 1 and len(salts) == 120


def test_a_bout_resumes_exactly_however_the_history_has_moved_on(history):
    rng = np.random.default_rng(4)
    earlier = play_out(Bout(rps(), Setup(seed=1), history), rng)
    bout = Bout(rps(), Setup(seed=2, risk=0.1), history)
    for _ in range(10):
        bout.play("rock")
    record = SavedBout.model_validate_json(bout.record().model_dump_json())
    history.retract(earlier.setup.id, 5)
    play_out(Bout(rps(), Setup(seed=3), history), rng)

    resumed = Bout.resume(rps(), record, History(history.path))
    assert resumed.remembered == bout.remembered == 30
    for each in (bout, resumed):
        play_out(each, np.random.default_rng(5))
    assert resumed.to_json() == bout.to_json()
    assert resumed.review().to_json() == bout.review().to_json()
    assert [summary.scores.exchanges for summary in history.bouts("me")] == [5, 30, 30]


@pytest.mark.parametrize(
    "damage",
    [{"version": 2}, {"seed": 5}, {"side": "c"}, {"moves": "rock"}, {"risk": -1}],
)
def test_a_damaged_record_is_refused(damage):
    with pytest.raises(ValueError):
        Bout.resume(rps(), SavedBout.model_validate(Bout(rps(), Setup()).record().model_dump() | damage))


def test_a_bout_goes_on_from_a_move_that_has_been_reworded():
    record = Bout(rps(), Setup()).record().model_copy(update={"moves": ("rock", "parchment", "rock")})
    assert Bout.resume(rps(), record).prompt.number == 1


def test_a_failed_save_is_made_good_by_the_next(history):
    bout = Bout(rps(), Setup(), history)
    history.path.mkdir()
    bout.play("rock")
    assert "cannot be written" in bout.unsaved
    history.path.rmdir()
    bout.play("paper")
    assert not bout.unsaved
    assert [move.action for move in history.past("me")[0].moves] == ["rock", "paper"]


def test_a_bad_move_changes_nothing():
    bout = Bout(SCUFFLE, Setup(seed=1))
    before = bout.to_json()
    for words, message in (("f", "'feint' or 'faint'"), ("hihg", "Did you mean 'high'"), ("", "Choose from")):
        with pytest.raises(PlayError, match=message):
            bout.play(words)
    assert bout.to_json() == before


def test_mistakes_count_moves_and_follow_ups_and_name_the_better_play():
    bout = Bout(SCUFFLE, Setup(opponent="equilibrium", seed=2))
    bout.play("faint")
    while bout.prompt.decision.secret:
        bout.play("high")
    assert bout.prompt.decision.follow_up and bout.prompt.options[0].action == bout.prompt.best
    bout.play("tickle")
    review = bout.review()
    assert {moment.played for moment in review.moments} == {"faint", "tickle"}
    assert review.scores.mistakes == 2
    assert review.scores.cost == pytest.approx(-review.split.player)
    assert all(word in next(m for m in review.moments if m.played == "faint").better for word in MOVES[:3])


def lessons_after(opponent, moves):
    bout = Bout(rps(), Setup(opponent=opponent, seed=1))
    for move in moves:
        bout.play(move)
    return bout.review().lessons


def test_a_review_blames_only_a_lean_that_could_have_been_seen():
    short = lessons_after("layer1", "rrr")
    assert "no read to make yet" in short.read and "too short" in short.leak
    assert "missing 2 of 2 chances" in lessons_after("layer1", "rrrrr").leak
    assert lessons_after("reader", "rpsspprsrp").leak == "No leak showed."
    assert lessons_after("reader", "rpsrpsrpsr").leak == "Your worst leak was being easy to guess."


def test_the_reader_remembers_a_player_between_bouts(history):
    bout = Bout(rps(), Setup("Ann", seed=1), history)
    while bout.prompt:
        bout.play("scissors")
    assert bout.review().scores.odds > 1000
    known, stranger = (Bout(rps(), Setup(name, seed=1), history) for name in ("ANN", "Bo"))
    for again in (known, stranger):
        again.play("scissors")
        again.play("scissors")
    assert known.turns[1].move.predicted[2] > stranger.turns[1].move.predicted[2] + 0.15


def test_the_reader_keeps_within_its_risk():
    bout = Bout(rps(), Setup(risk=0.05, seed=1))
    while bout.prompt:
        bout.play("rock")
    losses = [(turn.move.decision.scores(Side.A) @ turn.move.opposing).max() for turn in bout.turns]
    excess = [loss - turn.move.decision.value(Side.A) for loss, turn in zip(losses, bout.turns, strict=True)]
    assert max(excess) == pytest.approx(0.05, abs=1e-6)


def test_playing_on_is_the_same_as_coming_back(history):
    first = play_out(Bout(SCUFFLE, Setup(seed=1), history), np.random.default_rng(1))
    first.review()
    second = [Bout(SCUFFLE, Setup(seed=2), history, memory) for memory in (first.memory, None)]
    reviews = [play_out(bout, np.random.default_rng(2)).review().to_json() for bout in second]
    assert reviews[0] == reviews[1]


def test_a_resumed_bout_keeps_its_moves_even_if_the_opponent_would_now_play_otherwise():
    bout = Bout(rps(), Setup(opponent="reader", seed=2))
    for _ in range(20):
        bout.play("rock")
    resumed = Bout.resume(rps(), bout.record().model_copy(update={"opponent": "equilibrium"}))
    assert [turn.reveal for turn in resumed.turns] == [turn.reveal for turn in bout.turns]
    assert resumed.prompt.seal == bout.prompt.seal
