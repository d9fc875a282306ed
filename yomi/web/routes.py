"""Routes whose parameters say what the browser must send. Nothing in a request is ever taken as a path."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any, Literal, TypeVar

from flask import Blueprint, abort, g, request
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_jsonable_python

from yomi.app.course import stranger
from yomi.app.setup import drafts
from yomi.core.protocol import SYSTEMS, Fight, Scenario
from yomi.errors import InputError
from yomi.web.jobs import progress

Json = dict[str, Any]
Handler = TypeVar("Handler", bound=Callable[..., object])
Model = TypeVar("Model", bound=BaseModel)

_MALFORMED = "was not sent as this page sends it. Reload the page."


class Sent(BaseModel):
    """Keys of the request's JSON that several routes take together."""

    model_config = ConfigDict(strict=True, defer_build=True)


class Routes:
    """A handler's parameters come from its path, or else are checked keys of the request's JSON.

    One that is a `Sent` is made from the whole of that JSON. A handler returns whatever pydantic can write.
    """

    def __init__(self, name: str) -> None:
        self.blueprint = Blueprint(name, __name__)

    def get(self, rule: str) -> Callable[[Handler], Handler]:
        return self._route("GET", rule)

    def post(self, rule: str) -> Callable[[Handler], Handler]:
        return self._route("POST", rule)

    def delete(self, rule: str) -> Callable[[Handler], Handler]:
        return self._route("DELETE", rule)

    def _route(self, method: str, rule: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            @self.blueprint.route(rule, methods=[method])
            @wraps(handler)
            def respond(**in_path: str) -> Any:
                return to_jsonable_python(handler(**in_path, **_arguments(handler, *in_path)))

            return handler

        return register


def _arguments(handler: Callable[..., object], *in_path: str) -> dict[str, Any]:
    keys, groups = _expected(handler, *in_path)
    found = dict(checked(keys, body())) if keys.model_fields else {}
    return found | {name: checked(group, body()) for name, group in groups.items()}


@cache
def _expected(handler: Callable[..., object], *in_path: str) -> tuple[type[Sent], dict[str, type[Sent]]]:
    keys: dict[str, Any] = {}
    groups = {}
    for name, each in inspect.signature(handler).parameters.items():
        if inspect.isclass(each.annotation) and issubclass(each.annotation, Sent):
            groups[name] = each.annotation
        elif name not in in_path:
            keys[name] = each.annotation, ... if each.default is each.empty else each.default
    return create_model(handler.__name__, __base__=Sent, **keys), groups


def body() -> Json:
    with suppress(RecursionError):
        if isinstance(sent := request.get_json(), dict):
            return dict(sent)
    raise InputError(_MALFORMED, key="request")


def checked(model: type[Model], data: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(_MALFORMED, key=str((*error.errors()[0]["loc"][-1:], "request")[0])[:80]) from None


def file() -> bytes:
    """A request that is a file, as it was saved."""
    if request.mimetype != "application/octet-stream":
        abort(415)
    return request.get_data()


class System(Sent):
    system: Literal[SYSTEMS] = SYSTEMS[0]  # type: ignore[valid-type]


class FightDraft(Sent):
    """The fight that is being set up."""

    scenario: Json
    """With the keys of a scenario file."""

    def read(self) -> Scenario:
        g.draft = self.scenario  # A mistake in it is then told in the words of its form.
        return drafts.read(self.scenario)

    def solve(self) -> Fight[Any]:
        return self.read().solve(progress)

    def study(self) -> Fight[Any]:
        return self.read().study(progress)


class ChosenGame(Sent):
    """What a bout, a drill or a match is played on."""

    game: Literal["rps", "fight", "stranger"]

    def text(self) -> str | None:
        """A scenario file, or None for plain rock-paper-scissors."""
        if self.game == "stranger":
            return stranger().to_toml()
        return None if self.game == "rps" else checked(FightDraft, body()).read().to_toml()
