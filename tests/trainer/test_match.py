from dataclasses import replace

import numpy as np
import pytest

from tests.trainer.toys import MOVES, SCUFFLE, Scuffle
from trainer.errors import OverError, PlayError
from trainer.game import IDLE, Decision, Side
from trainer.match.chance import Chance
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import Entry, Ledger
from trainer.match.view import view


def best(side):
    return lambda state, decision: decision.plan(side).mix


def begin(seats=(PERSON, PERSON), arena=SCUFFLE, real_dice=False):
    match = Match(arena, seats, Chance(1), Ledger([Entry(arena.game.start)], real_dice))
    match.run_on()
    return match


@pytest.mark.parametrize("first", Side)
def test_two_people_see_nothing_of_each_others_move_until_both_are_in(first):
    seen = []
    for action in MOVES:
        match = begin()
        assert [view(match, side).prompt.side for side in Side] == list(Side)
        match.play(first, action)
        own, other = view(match, first), view(match, first.other)
        assert (own.prompt.kind, own.own) == ("wait", action)
        seen += [tuple(replace(it, prompt=replace(it.prompt, seal=None)) for it in (other, view(match)))]
        with pytest.raises(PlayError, match="cannot be played now"):
            match.play(first, "high")
        match.play(first.other, "low")
        shown = view(match, first.other).exchange
        assert (shown.actions[first], shown.actions[first.other]) == (action, "low")
        assert [match.choices(side)[0].action for side in (first, first.other)] == [action, "low"]
    assert len(set(seen)) == 1


def test_a_seat_gets_no_scores_no_question_of_the_others_and_no_corrections():
    match = begin()
    match.take(lambda: match.amend(match.state._replace(hp=(3, 2)), "Bob is on 2."))
    match.play(Side.A, "low")
    match.play(Side.B, "high")
    referee, winner, loser = (view(match, viewer) for viewer in (None, *Side))
    assert referee.prompt.default and "Bob is on 2." in referee.log
    assert [(each.action, each.score) for each in winner.prompt.choices] == [
        ("jab", None),
        ("swing", None),
        ("tickle", None),
    ]
    assert winner.prompt.default is None and "Bob is on 2." not in winner.log
    assert (loser.prompt.kind, loser.prompt.choices) == ("wait", ())


def test_two_policies_play_to_the_end():
    match = begin((best(Side.A), best(Side.B)))
    assert match.prompt().kind == "over" and len(match.choices(Side.B)) >= 3
    with pytest.raises(OverError):
        match.play(Side.A, "high")


def test_a_change_that_fails_halfway_leaves_nothing():
    match = begin((PERSON, best(Side.B)))
    before = view(match)

    def change():
        match.submit("high")
        match.submit("nonsense")

    with pytest.raises(PlayError):
        match.take(change)
    assert view(match) == before
    assert match.play(Side.A, "high")


def test_a_follow_up_with_one_option_is_not_asked_but_its_real_dice_are():
    class Jabs(Scuffle):
        def decision(self, state):
            if state.winner is Side.A:
                return Decision((("jab",), IDLE), np.zeros((1, 1)), follow_up=True)
            return super().decision(state)

    match = begin(arena=replace(SCUFFLE, game=Jabs()), real_dice=True)
    match.play(Side.A, "low")
    match.play(Side.B, "high")
    assert match.prompt().roll.label == "jab"
    with pytest.raises(PlayError):
        match.take(lambda: match.roll(2))
    match.take(lambda: match.roll(1))
    assert match.state.hp == (3, 2)
