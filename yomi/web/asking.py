"""Read what the browser sent. Nothing in a request is ever taken as a path."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from flask import abort, g, request
from pydantic import BaseModel, ValidationError

from trainer.game import Side
from yomi.app.setup import drafts
from yomi.core.fields import read_word
from yomi.core.protocol import SYSTEMS, Fight, Scenario
from yomi.errors import InputError, blaming
from yomi.web.jobs import progress

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

_MALFORMED = "was not sent as this page sends it. Reload the page."


def body() -> dict[str, Any]:
    with suppress(RecursionError):
        if isinstance(sent := request.get_json(), dict):
            return dict(sent)
    raise InputError(_MALFORMED, key="request")


def checked(model: type[Model], data: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(_MALFORMED, key=str((*error.errors()[0]["loc"][-1:], "request")[0])[:80]) from None


def given(key: str, kind: type[T], default: T | None = None) -> T:
    """One value of the request's JSON. Without a default it must be there."""
    if not isinstance(value := body().get(key, default), kind):
        raise InputError(_MALFORMED, key=key)
    return value


def read(key: str, reader: Callable[[str], T], default: str | None = None) -> T:
    """What was typed in a field, with any error laid at that field."""
    text = given(key, str, default)
    with blaming(key=key):
        return reader(text)


def side(key: str) -> Side:
    return Side.of(read(key, lambda text: read_word(text, ("a", "b"))))


def system() -> str:
    return read("system", lambda text: read_word(text, SYSTEMS), SYSTEMS[0])


def file() -> bytes:
    """A request that is a file, as it was saved."""
    if request.mimetype != "application/octet-stream":
        abort(415)
    return request.get_data()


def scenario() -> Scenario:
    """The fight that is being set up, which has the keys of a scenario file."""
    g.draft = given("scenario", dict)  # A mistake in it is then told in the words of its form.
    return drafts.read(g.draft)


def fight() -> Fight[Any]:
    return scenario().solve(progress)
