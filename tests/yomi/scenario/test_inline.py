import pytest
from hypothesis import given
from hypothesis import strategies as st

from yomi.errors import InputError
from yomi.scenario import library
from yomi.scenario.load import load_scenario

SCORES = {"hp": 9, "str": 16, "dex": 12, "con": 14}


@pytest.mark.parametrize(
    ("line", "extras"),
    [
        ("Mara hp 9 str 16 dex 12 con 14", {"name": "Mara"}),
        ("hp=9 str=16 dex=12 con=14", {}),
        ("Con Man, HP: 9, Strength 16, Dex 12, Con 14", {"name": "Con Man"}),
        ("Guard 2 (hp 9 str 16 dex 12 con 14) size Large", {"name": "Guard 2", "size": "large"}),
        ("hp 9 str 16 dex 12 con 14 punch 1d4 + 1 throw 10 ft", {"punch": "d4+1", "throw": 3.0}),
        (
            "hp 9 str 16 dex 12 con 14 weapon broken bottle d4+1 disarmed",
            {"weapon": {"name": "broken bottle", "damage": "d4+1"}, "disarmed": True},
        ),
        ("hp 9 str 16 dex 12 con 14 item idol 0.4", {"item": {"name": "idol", "worth": 0.4}}),
    ],
)
def test_a_fighter_in_one_line(line, extras):
    assert load_scenario(a=line, b="thug").a.data() == SCORES | extras


def test_keys_change_a_named_fighter_or_the_scenario_s_own():
    assert load_scenario(a="mara", b="Ogre hp 20").b.data() == load_scenario(a="mara", b="ogre").b.data() | {
        "hp": 20
    }
    assert load_scenario("cliff", b="hp 3").b.summary().startswith("3 hp, Str 14")


def test_a_saved_fighter_hides_a_bundled_one():
    library.save("fighter", "Ogre", {"name": "My ogre", **SCORES})
    assert load_scenario(a="mara", b="OGRE").names == ("Mara", "My ogre")


def test_twins_get_names_that_differ():
    assert load_scenario(a="thug", b="thug").names == ("Thug A", "Thug B")


def test_set_changes_and_unsets_any_key(run_json):
    armed = run_json("solve", "disarmed", "--set", "b.disarmed=")["value"]
    assert armed == pytest.approx(0.687692793, abs=1e-6)
    blunt = run_json("solve", "disarmed", "--set", "B.Disarmed=no", "--set", "b.weapon.damage=d3")["value"]
    assert blunt > armed


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (
            ["--a", "Zed hp 9 strenght 16 dex 1 con 1"],
            "--a, strenght: is not a key here. Did you mean `str`?",
        ),
        (["--a", "Zed hp 9 str 16"], "For a new fighter, add dex and con."),
        (["--a", "Zed hp x9 str 1 dex 1 con 1"], "--a, a.hp: is 'x9'"),
        (["--b", "thugg"], "--b: there is no fighter called 'thugg'. Did you mean 'thug'?"),
        (["--terrain", "moon"], "--terrain: there is no terrain"),
        (["--set", "b.disarmd=true"], "--set, b.disarmd: is not a key here. Did you mean `disarmed`?"),
        (["--set", "b.hp=lots"], "--set, b.hp: is 'lots'"),
        (["--set", "break_up=0.1"], "Write rules.break_up."),
        (["--set", "b.hp"], "is not KEY=VALUE"),
    ],
)
def test_a_mistake_names_its_option(run, options, said):
    assert said in run("solve", "cliff", *options, status=2).stderr


WORDS = [
    "hp",
    "str",
    "dex",
    "con",
    "9",
    "-1",
    "weapon",
    "item",
    "d6",
    "size",
    "name",
    "disarmed",
    "=",
    "(",
    "a.b",
    ".",
    "weapon.name",
    "ogre",
]


@given(st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join))
def test_any_line_is_a_fighter_or_a_clear_error(line):
    try:
        assert load_scenario("cliff", a=line).a.hp > 0
    except InputError as error:
        assert error.source == "--a"
