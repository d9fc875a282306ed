"""`yomi serve --lan` from a second host. Both are network namespaces, joined only to each other."""

import json
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

LAPTOP, PHONE, PORT = "192.168.77.1", "192.168.77.2", "8420"
PATIENCE = 90
ASK = f"""
import http.client, json, sys
path, body, held = json.load(sys.stdin)
connection = http.client.HTTPConnection("{LAPTOP}", {PORT}, timeout={PATIENCE})
headers = {{"Content-Type": "application/json", "Authorization": f"Bearer {{held}}"}}
try:
    connection.request(*(("GET", path, None) if body is None else ("POST", path, json.dumps(body))), headers)
except ConnectionRefusedError:
    sys.exit(print('[0, ""]'))
reply = connection.getresponse()
print(json.dumps([reply.status, reply.read().decode()]))
"""


class Network:
    def __init__(self, laptop, phone):
        self.laptop, self.phone = (["ip", "netns", "exec", name, sys.executable] for name in (laptop, phone))

    @contextmanager
    def serving(self, *options):
        """Gives all that it prints as it starts."""
        command = [*self.laptop, "-u", "-m", "yomi", "serve", "--no-browser", "--port", PORT, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                printed = ""
                while "Ctrl-C" not in printed and (line := server.stdout.readline()):
                    printed += line
                assert "Ctrl-C" in printed
                yield printed
            finally:
                server.kill()

    def ask(self, path, body=None, held=""):
        """The status and text that the phone gets. The status is 0 if nothing listens."""
        asked = json.dumps([path, body, held])
        done = subprocess.run(
            [*self.phone, "-S", "-c", ASK], input=asked, capture_output=True, text=True, check=True
        )
        return json.loads(done.stdout)


@pytest.fixture
def network():
    if not shutil.which("ip"):
        pytest.skip("no `ip` to make network namespaces with (on Debian: apt install iproute2)")

    def ip(words):
        if (done := subprocess.run(["ip", *words.split()], capture_output=True, text=True)).returncode:
            pytest.skip(f"cannot make network namespaces here: {done.stderr.strip()}")

    laptop, phone = (f"yomi-{secrets.token_hex(4)}" for _ in range(2))
    with ExitStack() as stack:
        for name in (laptop, phone):
            ip(f"netns add {name}")
            stack.callback(subprocess.run, ["ip", "netns", "delete", name])
        ip(f"-n {laptop} link add wlan0 type veth peer name wlan0 netns {phone}")
        for name, address in ((laptop, LAPTOP), (phone, PHONE)):
            ip(f"-n {name} address add {address}/24 dev wlan0")
            ip(f"-n {name} link set wlan0 up")
            ip(f"-n {name} link set lo up")
        yield Network(laptop, phone)


@pytest.mark.slow
def test_a_second_host_gets_in_by_link_and_stays_in_through_a_restart(network):
    with network.serving():
        assert network.ask("/")[0] == 0
    with network.serving("--lan") as printed:
        link = re.search(rf"http://{LAPTOP}:{PORT}(/\S+)", printed)[1]
        assert network.ask("/")[0] == network.ask("/page/tables")[0] == 403
        held = re.search(r'"yomi-pass" content="(.+?)"', network.ask(link)[1])[1]
        players = {"game": "rps", "player-a": "Ana", "player-b": "Ben"}
        match = json.loads(network.ask("/page/versus", players, held)[1])["id"]
        seats = json.loads(network.ask(f"/page/seats/versus/{match}", {}, held)[1])["seats"]
        ana, ben = (urlsplit(seat["link"]) for seat in seats)
        assert ana.netloc == f"{LAPTOP}:{PORT}"
        turn = json.loads(network.ask(f"{ana.path}view")[1])["turn"]
        assert network.ask(f"{ana.path}move", {"turn": turn, "action": "rock", "step": "1"})[0] == 200
    with network.serving("--lan"):
        assert "Ana's move is in" in network.ask(f"{ben.path}view")[1]
        assert network.ask(f"/page/versus/{match}", held=held)[0] == 200
        assert network.ask(link)[0] == 403
