"""Whatever is played a step at a time keeps the same promises."""

import os

import pytest

from trainer.errors import StaleError
from yomi import load_scenario
from yomi.advice.character import Character
from yomi.app.bouts import KeptBout, TrainRequest
from yomi.app.course import KeptLesson
from yomi.app.drills import KeptDrill
from yomi.core.progress import silent
from yomi.errors import InputError, StorageError
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import load_plan
from yomi.play.orders import Join, Respond, Wound
from yomi.play.seats.versus import Versus
from yomi.play.session import Session
from yomi.play.table.table import TableRequest, start_table

KINDS = {
    "table": (
        lambda: start_table(TableRequest(load_scenario("ledge"), Character())),
        lambda _: Wound(kind="hurt", who="b", amount="1"),
    ),
    "encounter": (
        lambda: Encounter.start(load_plan("last-call")),
        lambda _: Wound(kind="hurt", who="Odo", amount="1"),
    ),
    "match": (lambda: Versus.start(("Ana", "Ben"), None), lambda _: Respond(answer="rock")),
    "bout": (lambda: KeptBout.start(TrainRequest("Ana"), None, silent), lambda _: Respond(answer="rock")),
    "lesson": (
        lambda: KeptLesson.start("Ana", 1, silent),
        lambda kept: Respond(answer=kept.play.now.question.options[0] if kept.play.now.question else "next"),
    ),
    "drill": (
        lambda: KeptDrill.start(TrainRequest("Ana"), load_scenario("cliff").to_toml(), [], silent),
        lambda kept: Respond(shares=[100] + [0] * (len(kept.play.question.options) - 1)),
    ),
}


@pytest.fixture(params=KINDS)
def kind(request):
    start, command = KINDS[request.param]
    return start(), lambda session: session.order(command(session))


def saved(session):
    return session.STORE.contents(session.id)


def test_every_kind_is_here():
    def leaves(cls):
        return {leaf for each in cls.__subclasses__() for leaf in leaves(each)} or {cls}

    assert leaves(Session) == {type(start()) for start, _ in KINDS.values()}


def test_an_order_is_played_once_however_often_and_wherever_it_arrives(kind):
    session, order = kind
    sent, other, before = order(session), type(session).open(session.id), saved(session)
    session.take(sent)
    assert saved(session) != before
    session.take(order(session))
    after = saved(session)
    for each in (session, other, type(session).open(session.id)):
        each.take(sent)
        assert saved(session) == after and each.record == session.record


def test_an_order_for_a_view_that_has_passed_is_refused(kind):
    session, order = kind
    other = type(session).open(session.id)
    late = order(other)
    session.take(order(session))
    after = saved(session)
    for each, sent in (
        (other, late),
        (session, late),
        (session, order(session).model_copy(update={"match": "x"})),
    ):
        with pytest.raises(StaleError):
            each.take(sent)
    assert saved(session) == after
    other.take(order(other))
    assert saved(session) != after


def test_an_order_that_is_refused_or_cannot_be_saved_has_not_happened(kind, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    session, order = kind
    sent, before = order(session), saved(session)
    with pytest.raises(InputError):
        session.take(session.order(Join(entry="nobody at all")))
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(os, "fsync", full)
        session.take(sent)
    assert saved(session) == before
    session.take(sent)
    once = type(session).open(session.id).record
    assert (once.revision, once.taken) == (sent.revision + 1, (sent.step,))
    assert once == session.record and order(session).command == order(type(session).open(session.id)).command
