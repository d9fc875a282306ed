import itertools
import secrets
from urllib.parse import urlsplit

import pytest

from tests.yomi.web.conftest import game_master
from yomi import load_scenario
from yomi.web.app import create_app
from yomi.web.guard import Access

TOKEN = "the-game-masters-token"


class Phone:
    """A device that holds one seat's link and nothing else. It keeps all that it receives."""

    def __init__(self, app, link):
        self.client, self.path = app.test_client(), urlsplit(link).path
        self.received, self.sight, self._tag, self._steps = [], None, "", itertools.count()

    def _keep(self, response):
        headers = {name: value for name, value in response.headers if name != "Date"}
        self.received.append((response.status_code, headers, response.text))
        if response.status_code != 304 and response.is_json and "turn" in response.json:
            self.sight, self._tag = response.json, response.headers.get("ETag", "")
        return response

    def get(self, path):
        return self._keep(self.client.get(self.path + path, headers={"If-None-Match": self._tag}))

    def look(self):
        assert self.get("view").status_code in (200, 304)
        return self.sight

    @property
    def choices(self):
        return [each["action"] for each in self.look()["question"]["buttons"]]

    def play(self, action, status=200, **given):
        body = {"turn": self.sight["turn"], "action": action, "step": str(next(self._steps))} | given
        response = self._keep(self.client.post(f"{self.path}move", json=body))
        assert response.status_code == status, response.text
        return body


class Host:
    """The game master, at a server that was started with --lan."""

    def __init__(self):
        self.app = create_app(Access(("192.0.2.5",), TOKEN))
        self.client = game_master(self.app)

    def __call__(self, path, body=None, status=200):
        response = self.client.open(f"/page/{path}", method="GET" if body is None else "POST", json=body)
        assert response.status_code == status, response.text
        return response.json

    def table(self, name="cliff", changes=None, **given):
        scenario = load_scenario(name).changed(changes or {}).data()
        return (
            "tables/"
            + self("tables", {"scenario": scenario, "npc": "b", "temperament": "master"} | given)["id"]
        )

    def encounter(self, keys, **given):
        return "encounters/" + self("encounters", {"encounter": keys} | given)["id"]

    def versus(self, name="rps", players=("Ana", "Ben")):
        game = {"game": "rps"} if name == "rps" else {"game": "fight", "scenario": load_scenario(name).data()}
        return "versus/" + self("versus", game | {"player-a": players[0], "player-b": players[1]})["id"]

    def step(self, path, name, status=200, **body):
        seen = {key: self(path)["stage"][key] for key in ("match", "revision")}
        return self(f"{path}/{name}", body | seen | {"step": secrets.token_hex(4)}, status)

    def phones(self, path, **changes):
        return [Phone(self.app, seat["link"]) for seat in self(f"seats/{path}", changes)["seats"]]


@pytest.fixture
def host():
    return Host()
