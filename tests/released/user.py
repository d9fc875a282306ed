"""yomi as its users reach it. When a route or a page's JSON changes, mend it here and not in the records."""

import hashlib
import json
import re
import secrets
import shlex

from click.testing import CliRunner

from yomi import load_scenario
from yomi.cli import main
from yomi.web.app import create_app
from yomi.web.guard import Access


def run(line):
    """What a command line prints. After a `<` come its input lines, parted by `;`."""
    command, piped, typed = line.partition(" < ")
    typed = typed.replace(";", "\n") + "\n" if piped else ""
    result = CliRunner().invoke(main, shlex.split(command), input=typed, catch_exceptions=False)
    assert result.exit_code == 0, f"yomi {line}\n{result.output}"
    return result.stdout


def yomi(line):
    command, piped, typed = line.partition(" < ")
    return json.loads(run(f"{command} --json{piped}{typed}"))


def picked(found, keys):
    return {key: found[key] for key in keys.split()}


def verb(action):
    """A follow-up is named in words, such as "throw Mara down (1)", of which the first is its meaning."""
    return action and action.split()[0]


def verbs(choices):
    return sorted({verb(each["action"]) for each in choices})


def revealed(lines):
    """Each move whose seal these lines open, by that seal."""
    texts = re.findall(r"\b[\w-]+ [0-9a-f]{16}\b", "\n".join(lines))
    return {hashlib.sha256(text.encode()).hexdigest()[:16]: verb(text) for text in texts}


def hit_points(position):
    return re.findall(r"\d+/\d+", position)


class Page:
    """For what has no command. Each is a server that has just started."""

    def __init__(self):
        access = Access()
        self._app = create_app(access)
        self._client = self._app.test_client()
        if access.token:
            self._client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {access.token}"

    def ask(self, path, body=None):
        reply = self._client.open(f"/page/{path}", method="GET" if body is None else "POST", json=body)
        assert reply.status_code == 200, f"{path}: {reply.text}"
        return reply.json

    def start(self, kind, game=None, /, **given):
        """Returns its path."""
        if game == "rps":
            given["game"] = game
        elif game:
            given |= {"game": "fight", "scenario": load_scenario(game).data()}
        return f"{kind}/{self.ask(kind, given)['id']}"

    def step(self, path, name, **given):
        seen = picked(self.ask(path)["stage"], "match revision")
        self.ask(f"{path}/{name}", given | seen | {"step": secrets.token_hex(4)})

    def answer(self, path, answer, **given):
        self.step(path, "answer", answer=answer, **given)

    def play(self, path, action=None):
        """In a bout: that action, or the first."""
        self.answer(path, action or self.ask(path)["prompt"]["options"][0]["action"])

    def bout(self, path):
        found = self.ask(path)
        return picked(found, "player side opponent over") | {
            "hp": hit_points(found["position"]),
            "turns": [
                [verb(turn["player"]), verb(turn["opponent"]), turn["seal"] and turn["seal"]["hash"]]
                for turn in found["turns"]
            ],
            "seal": found["prompt"] and found["prompt"]["seal"],
            "choices": verbs(found["prompt"]["options"] if found["prompt"] else []),
        }

    def drill(self, path):
        found = self.ask(path)
        return picked(found, "player number count") | {
            "marks": [[each["kind"], each["correct"]] for each in found["answered"]],
            "asked": [found["question"]["kind"], sorted(set(map(verb, found["question"]["options"])))],
        }

    def answer_drill(self, path):
        """With all on the first option."""
        options = self.ask(path)["question"]["options"]
        self.step(path, "answer", shares=[100] + [0] * (len(options) - 1))

    def lesson(self, path):
        found = self.ask(path)
        return picked(found, "player number part") | {
            "health": [each["health"] for each in found["scene"]["fighters"]],
            "choices": verbs(found["stage"]["asking"]["buttons"]),
            "right": found["mark"] and found["mark"]["correct"],
            "over": bool(found["ending"]),
        }

    def match(self, path):
        found = self.ask(path)
        asked = [each for each in (found["stage"]["asking"], found["other"]) if each and each["buttons"]]
        return picked(found, "players can_undo") | {
            "hp": hit_points(found["position"]),
            "shown": [hand["action"] for hand in found["stage"]["hands"]],
            "asked": [verbs(each["buttons"]) for each in asked],
        }

    def lessons_passed(self, player):
        return [
            each["number"] for each in self.ask("standing", {"player": player})["lessons"] if each["passed"]
        ]

    def seats(self, path, **given):
        """The path of each one's link, which is all that a phone holds."""
        seats = self.ask(f"seats/{path}", given)["seats"]
        return {seat["name"]: seat["link"][seat["link"].index("/seat/") :] for seat in seats}

    def seat(self, link):
        """None if the link is refused."""
        reply = self._app.test_client().get(f"{link}view")
        if reply.status_code == 403:
            return None
        return {
            "name": reply.json["name"],
            "health": {each["name"]: each["health"] for each in reply.json["figures"]},
            "choices": verbs(reply.json["question"]["buttons"]),
        }

    def move_from(self, link, action):
        phone = self._app.test_client()
        move = {"turn": phone.get(f"{link}view").json["turn"], "action": action, "step": "next"}
        assert phone.post(f"{link}move", json=move).status_code == 200
