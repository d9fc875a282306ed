"""Bouts and drills of other formats. That the releases' own open whole is tested in tests/released/."""

import json
from pathlib import Path

from yomi import load_scenario

KEPT = Path(__file__).parents[2] / "released/bd02c96/home/page"


def restore(home, kind, change):
    """Puts one of the first release's in the data folder, changed. Returns its route and its file."""
    source = min((KEPT / kind).iterdir())
    (file := home / "page" / kind / source.name).parent.mkdir(parents=True)
    saved = json.loads(source.read_text("utf-8"))
    file.write_text(json.dumps(saved | change(saved)))
    return f"{kind}/{source.stem}", file


def test_a_drill_that_listed_the_edge_three_times_keeps_its_marks(call, restarted, home):
    answers = [" ".join(str(float(i == chosen)) for i in range(16)) for chosen in (2, 3)]
    record = {"seed": "0x4", "kinds": ["choice"], "answers": answers}
    cliff = load_scenario("cliff").to_toml()
    path, file = restore(
        home, "drills", lambda saved: {"scenario": cliff, "record": saved["record"] | record}
    )
    assert [each["correct"] for each in call(path)["answered"]] == [True, False]
    after = call(f"{path}/answer", shares=[1, 0, 0, 0], revision=call(path)["stage"]["revision"])
    assert json.loads(file.read_text())["format"] > 1 and restarted()(path) == after


def test_a_newer_format_is_refused_and_left_alone(call, home):
    path, file = restore(home, "bouts", lambda saved: {"format": 99})
    newer = file.read_text()
    assert "newer yomi" in call(path, 507)["message"]
    assert file.read_text() == newer
