"""Small invented files, each shaped like a real one from another tool or game."""

import json
from pathlib import Path

import pytest

FILES = Path(__file__).parent / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_file_gives_its_fighters(run_json, name):
    fighters = run_json("import", FILES / name)
    assert len(fighters) == len(EXPECTED[name])
    for fighter, expected in zip(fighters, EXPECTED[name], strict=True):
        read = {"punch": "d3", **fighter, "weapon": fighter.get("weapon", {}).get("damage")}
        assert {key: read[key] for key in expected} == expected
