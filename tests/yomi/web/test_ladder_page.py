"""The ladder, calls, reviews and replays on the page."""

import pytest
from playwright.sync_api import expect

from tests.yomi.web.test_browser import press, settle
from trainer.ladder import match
from trainer.ladder.match import Mark
from trainer.ladder.rivals import RIVALS
from yomi.app import ladder
from yomi.play.arenas import open_history


@pytest.fixture(autouse=True)
def _short_matches(monkeypatch):
    monkeypatch.setattr(ladder, "FIGHTS", ("honour",))
    monkeypatch.setattr(match, "EXCHANGES", 8)


def test_a_match_survives_restarts_with_its_calls_and_gives_nothing_away(call, restarted):
    name = call("matches", player="Ann")["id"]
    path, now = f"bouts/{name}", call(f"bouts/{name}")
    assert call("ladder", player="ann")["rungs"][0]["unfinished"] == name
    assert call("ladder", player="Zed")["rungs"][0]["unfinished"] is None
    call(f"{path}/habit", 400, guess=0, revision=0)
    call(f"{path}/answer", 400, answer="punch", call=["tickle", 0.9], revision=0)
    while not now["over"]:
        assert "nearly always" not in str(now) and restarted()(path)["turns"] == now["turns"]
        step = {"answer": "punch", "call": ["grab", 0.9], "revision": now["stage"]["revision"]}
        now = call(f"{path}/answer", **step)
    assert now["ladder"]["asking"] and now["review"]["scores"]["calls"]["count"] >= 8
    last = now["stage"]["revision"]
    call(f"{path}/habit", 400, guess=3, revision=last)
    first = call(f"{path}/habit", guess=0, revision=last)["ladder"]
    assert first["named"] and restarted()(f"{path}/habit", guess=1, revision=last + 1)["ladder"] == first
    assert call("ladder", player="Ann")["rungs"][0]["unfinished"] is None
    assert "nearly always" in call(f"replays/{name}/a")["frames"][0]["tip"]
    call(f"replays/{name}/b", 404)


def test_a_rung_cannot_be_reached_by_another_way(call):
    assert "Read Dob first" in call("matches", 400, player="Ann", rival="ash")["message"]
    call("bouts", 400, player="Ann", side="a", game="rps", opponent="ladder:ash")


def test_a_review_before_any_move_says_only_that(call):
    name = call("bouts", player="Ann", side="a", game="rps", opponent="reader")["id"]
    review = call(f"bouts/{name}/stop", revision=0)["review"]
    assert review["lessons"] == ["You made no move, so there is nothing to review."]
    assert not (review["verdict"] or review["sentences"] or review["debrief"])


def test_call_it_name_the_habit_and_step_through_the_replay(page, running):
    page.goto(f"{running.link}#train/ladder")
    press(page, "Play Dob")
    press(page, "Call grab")
    press(page, "70% sure")
    while page.locator(".dock").count():
        page.locator("#move-punch").press("Enter")
        settle(page)
    page.keyboard.press("Enter")
    press(page, "nearly always plays grab")
    page.keyboard.press("Enter")
    review = page.get_by_role("region", name="Review")
    expect(review.locator(".bullets li:visible")).to_have_count(3)
    ((first, second, *_),) = (bout.moves for bout in open_history().past("me"))
    assert (first.call, second.call) == (("grab", 0.9), None)
    review.get_by_role("link", name="Replay").press("Enter")
    expect(page.locator(".frame")).to_contain_text("You had called grab, 90% sure.")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".frame")).to_contain_text("Exchange 2. He nearly always")


def test_the_button_under_the_moves_forfeits_no_match(page, running, call):
    page.goto(f"{running.link}#train/ladder")
    press(page, "Play Dob")
    press(page, "Punch")
    call(f"bouts/{page.url.rpartition('/')[2]}/stop", 400, now=True)
    press(page, "Finish later")
    press(page, "Carry on against Dob")
    expect(page.locator(".asking")).to_contain_text("Exchange 2")


@pytest.mark.parametrize(("key", "beaten", "following"), [("dob", 3, "Marl"), ("reader", 11, None)])
def test_a_pass_leads_to_the_next_rival_not_yet_read_if_there_is_one(
    call, monkeypatch, key, beaten, following
):
    monkeypatch.setattr(ladder, "passed", lambda _: set(RIVALS[:beaten]))
    monkeypatch.setattr(Mark, "of", lambda _: Mark(1.0, None, 0.1))
    now = call(path := f"bouts/{call('matches', player='Ann', rival=key)['id']}")
    while not now["over"]:
        now = call(f"{path}/answer", answer="punch", revision=now["stage"]["revision"])
    assert now["ladder"]["passed"] and now["ladder"]["following"] == following
    assert call(f"bouts/{call(f'{path}/again', now=True)['id']}")["name"] == (following or "The Reader")
