"""Whether memory grows with the number of solves: on the page, in a sweep and in a review.

    python benchmarks/memory.py [--edits 30] [--cells 12]

Each figure is the peak of a whole process, and is compared with the same after two solves, or for the
review with the fight's own solve. Exits with status 1 if a ratio is over the limit. Needs Linux or macOS.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

from processes import megabytes_at_end, yomi_afresh

from yomi.scenario.load import load_scenario

LIMIT = 1.5
HP = 400
LARGE = "cliff", "--set", f"a.hp={HP}", "--set", f"b.hp={HP}"


def page(edits: int) -> float:
    """Change a hit-point total again and again, as someone does who holds down its arrow."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "yomi", "serve", "--port", "0", "--no-browser"]
        server = subprocess.Popen(command, env=os.environ | {"YOMI_HOME": home}, stdout=subprocess.PIPE)
        try:
            assert server.stdout is not None
            link = urlsplit(server.stdout.readline().split()[-1].decode())
            connection, key = HTTPConnection(link.netloc), link.query.removeprefix("token=")
            headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
            for edit in range(edits):
                fight = load_scenario("cliff", settings={"a.hp": HP + edit, "b.hp": HP})
                body = json.dumps({"scenario": fight.data()})
                connection.request("POST", "/page/preview", body, headers)
                reply = connection.getresponse()
                answer = reply.read()
                if reply.status != 200:
                    sys.exit(f"edit {edit + 1} was refused: {answer.decode()}")
        finally:
            server.send_signal(signal.SIGTERM)
        return megabytes_at_end(server)


def sweep(cells: int) -> float:
    return yomi_afresh("sweep", *LARGE, "--vary", f"a.hp={HP}..{HP + cells - 1}", "--jobs", 1).megabytes


def compare(what: str, many: float, few: float) -> float:
    print(f"{what}: {many:.0f} MB against {few:.0f} MB, {many / few:.2f} times", flush=True)
    return many / few


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=30)
    parser.add_argument("--cells", type=int, default=12)
    options = parser.parse_args()
    yomi_afresh("solve", "cliff")  # Compiles the solver, which has a peak of its own.
    ratios = (
        compare(f"{options.edits} edits on the page", page(options.edits), page(2)),
        compare(f"a sweep of {options.cells} cells", sweep(options.cells), sweep(2)),
        compare("a review", *(yomi_afresh(command, *LARGE).megabytes for command in ("review", "solve"))),
    )
    sys.exit(int(not all(ratio <= LIMIT for ratio in ratios)))


if __name__ == "__main__":
    main()
