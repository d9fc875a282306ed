"""What each release promised still holds, and what it stored opens whole and plays on. See record.py."""

import json
import re

import pytest

from .promises import ANYTHING
from .record import HERE, see, using

RECORDS = [
    pytest.param(file.parent, *(line := json.loads(text)), id=f"{file.parent.name} {line[0]}")
    for file in sorted(HERE.glob("*/seen.jsonl"))
    for text in file.read_text("utf-8").splitlines()
]


def differences(then, now, place=""):
    """Where `now` breaks with `then`. It may have more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, each in then.items():
            if key in now:
                yield from differences(each, now[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif then != ANYTHING and now != (pytest.approx(then, abs=1e-4) if isinstance(then, float) else then):
        yield f"{place} was {then!r:.300}, and is {now!r:.300}"


@pytest.mark.parametrize(("release", "name", "left", "then"), RECORDS)
@pytest.mark.sweep
def test_it_is_as_the_release_saw_it(release, name, left, then, tmp_path):
    with using(release / "home", tmp_path):
        found = list(differences(then, see(name, left)))
    assert not found, "\n".join(found)


def test_the_version_and_the_status_of_bad_input(run):
    assert re.search(r"\d+\.\d+", run("--version").stdout)
    assert run("solve", "cliff", "--set", "a.hp=lots", status=2).stdout == ""
