"""A file that is opened on the page comes back as its author wrote it, but for what was changed."""

import tomllib

import pytest

from yomi import load_scenario
from yomi.app.setup import drafts
from yomi.core.section import merged
from yomi.scenario import library
from yomi.storage.home import bundled_folder, write_file

BRAWL = '''# Week three.

# The hero
[A]
HP = "9"        # still hurt
Strength = 16
dex = 12
con = 14
allies = [
  { name = "Pip", hit = "60%", damage = "d8" },  # late
  { name = "Odo", hit = 0.5, damage = "d6" },    # drunk
]
# size = "large"

# The foe
[b]
hp = 8
str = 14
dex = 14
con = 16
weapon = "club d6"  # stolen

[terrain]
square = "5 ft"
map = """
#AB.
"""
'''
CHANGES = {
    "nothing": ({}, "", ""),
    "a key spelled its own way": ({"a": {"str": "18"}}, "Strength = 16", "Strength = 18"),
    "a commented key": ({"a": {"hp": "7"}}, 'HP = "9"', "HP = 7"),
    "a new key": ({"a": {"catch": "50%"}}, "]\n# size", ']\ncatch = "50%"\n# size'),
    "a new title": ({"title": "T"}, "three.\n", 'three.\ntitle = "T"\n'),
    "a unit": ({"terrain": {"square": "10 ft"}}, "5 ft", "10 ft"),
    "the map": ({"terrain": {"map": "#BA~"}}, "#AB.", "#BA~"),
    "one of a list": ({"a": {"allies": {"2": {"damage": "d4"}}}}, '"d6" }', '"d4" }'),
    "words for a table": (
        {"b": {"weapon": {"damage": "d8"}}},
        '"club d6"',
        '{ name = "club", damage = "d8" }',
    ),
}


def upload(call, text):
    return call.client.post("/page/upload", data=text, content_type="application/octet-stream").json


@pytest.mark.parametrize(("changes", "old", "new"), CHANGES.values(), ids=CHANGES)
def test_only_the_change_is_written(call, changes, old, new):
    write_file(path := library.saved_path("scenario", "week"), BRAWL)
    was = call.scenario("week")
    origin = {"scenario": merged(was, changes), "opened": "week", "was": was}
    assert call("download", **origin)["text"] == BRAWL.replace(old, new)
    assert call("save", name="week", **origin)["saved"]
    assert path.read_text("utf-8") == BRAWL.replace(old, new)


def test_a_comment_outlasts_its_line(call):
    keys = merged(upload(call, BRAWL)["keys"], {"a": {"allies": {"1": None}}, "b": {"weapon": None}})
    text = call("download", scenario=keys, text=BRAWL)["text"]
    assert upload(call, text)["keys"] == keys
    assert '"d6" },    # drunk' in text and "Pip" not in text and "club" not in text
    assert "# late" in text and "# stolen" in text


def test_a_game_keeps_its_lines_and_its_fractions(call):
    text = (bundled_folder() / "scenarios" / "wake-up.toml").read_text("utf-8")
    thirds = [{"chance": "1/3"}, {"chance": "2/3", "swap": True}]
    keys = upload(call, text)["keys"]
    keys["situations"]["knockdown"]["outcomes"]["throw"]["tech"] = thirds
    written = call("download", scenario=keys, text=text)["text"]
    assert written == text.replace(
        'throw.tech = { next = "footsies" }',
        'throw.tech = [{ chance = "1/3" }, { chance = "2/3", swap = true }]',
    )
    assert upload(call, call("download", scenario=keys)["text"])["keys"] == keys


def test_an_encounter_is_downloaded_with_its_comments(call):
    text = (bundled_folder() / "encounters" / "last-call.toml").read_text("utf-8")
    keys = upload(call, text)["keys"]
    keys["foes"][1]["count"] = 3
    written = call("prepare/download", encounter=keys, text=text)["text"]
    assert written == text.replace("count = 4", "count = 3")


def test_any_text_is_written_as_toml_that_reads_back():
    scenario = load_scenario("cliff", settings={"title": 'Ægir "龍" \\ \x1b[31m \x7f #'})
    assert tomllib.loads(scenario.to_toml()) == scenario.data()


def test_a_fight_is_not_renamed_to_hide_an_encounter(call):
    call("save", scenario=call.scenario("cliff"), name="mine")
    refusal = call("library/scenario/rename", 400, name="mine", to="Last call")
    assert "already an encounter" in refusal["message"]


def test_a_snapshot_replaces_only_what_it_was_edited_from(call, restarted):
    for name, edited, replaces in (("a", 1, []), ("b", 2, ["a"]), ("c", 3, ["a"]), ("c", 3, ["a", "c"])):
        call("drafts", name=name, edited=edited, draft={"title": f"{name}\ud800"}, replaces=replaces)
    (drafts.SNAPSHOTS.folder / "damaged.json").write_text("{")
    kept = restarted()("drafts")["snapshots"]
    assert [(each["name"], each["draft"]["title"]) for each in kept] == [("c", "c?"), ("b", "b?")]
    call("drafts", 400, name="../c", edited=4, draft={}, replaces=[])
