"""Bouts against a foe whose scores are hidden."""

import pytest

from tests.yomi.seats.conftest import Host
from yomi import InputError, load_scenario
from yomi.app.bouts import KeptBout, TrainRequest
from yomi.core.progress import silent
from yomi.play.arenas import scene_of
from yomi.play.orders import NameHabit, Respond

HERO = "Mara hp 8 str 14 dex 14 con 14 punch 5 trick 5 wrench 5 throw 0"
DICE = "hp 8 punch 5 trick 5 wrench 5 throw 0"
"""One exchange ends the fight."""


def begun(scores, seed=1, opponent="equilibrium"):
    scenario = load_scenario(a=HERO, b=f"Stranger {DICE} {scores}")
    return KeptBout.start(TrainRequest("Ann", opponent=opponent, seed=seed), scenario.to_toml(), silent)


def test_the_ties_that_never_came_up_are_named_afterwards_and_once():
    kept = begun("str 16 dex 8 con 18 hidden")
    with pytest.raises(InputError):
        kept.take(kept.order(NameHabit(guess=0)))
    kept.take(kept.order(Respond(answer="dodge")))
    secret = kept.play.secret
    assert kept.over and secret.suspects[secret.culprit] == "Punch and grab"
    assert secret.reply(secret.culprit).startswith("Right") and secret.reply(0).startswith("Wrong")
    assert secret.truth == "Stranger owned the punch and grab ties."
    for guess in (1, 2):
        kept.take(kept.order(NameHabit(guess=guess)))
    assert KeptBout.open(kept.id, silent).record.guess == 1


def test_unknown_scores_are_dealt_anew_for_each_bout_and_kept_when_it_is_reopened():
    bouts = [begun("str ? dex ? con ?", seed) for seed in range(5)]
    truths = [each.play.secret.truth for each in bouts]
    assert len(set(truths)) > 2
    assert [KeptBout.open(each.id, silent).play.secret.truth for each in bouts] == truths


@pytest.mark.parametrize("opponent", ["equilibrium", "rookie"])
def test_hints_and_the_mix_that_one_is_marked_against_do_not_depend_on_the_real_scores(opponent):
    hints, mixes = [], []
    for scores in ("str 16 dex 8 con 8 hidden", "str 8 dex 18 con 18 hidden"):
        kept = begun(scores, opponent=opponent)
        hints.append(kept.play.prompt.to_json() | {"seal": None})
        kept.take(kept.order(Respond(answer="punch")))
        mixes.append(kept.play.turns[0].move.opposing)
    assert hints[0] == hints[1] and mixes[0] == pytest.approx(mixes[1], abs=1e-6)


def test_a_trainee_is_shown_the_ties_unless_they_are_hidden():
    for scores, note in (("str 16 dex 8 con 18", ["wins punch and grab ties"]), ("str ? dex 8 con ?", [])):
        bout = begun(scores).play
        assert [
            each for each in scene_of(bout.arena, bout.match.state).fighters[1].notes if "ties" in each
        ] == note


def test_the_terminal_asks_and_tells(run_json):
    flags = ["--a", HERO, "--b", f"Stranger {DICE} str 16 dex 8 con 8", "--hidden", "b", "--seed", 1]
    (bout,) = run_json("train", *flags, input="dodge\n1\n")["bouts"]
    assert bout["hidden"]["named_right"] is False and bout["hidden"]["named"].endswith("owned the punch tie.")


def test_the_page_is_sent_the_truth_only_once_it_has_guessed():
    host = Host()
    path = (
        "bouts/"
        + host("bouts", {"game": "stranger", "player": "Ann", "side": "a", "opponent": "reader"})["id"]
    )
    assert "hidden" not in host(path)
    assert set(host.step(path, "stop")["hidden"]) == {"asking", "question", "suspects"}
    assert "Stranger owned" in host.step(path, "habit", guess=3)["hidden"]["named"]
