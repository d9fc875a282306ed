import pytest
from hypothesis import given
from hypothesis import strategies as st

from yomi.errors import InputError
from yomi.scenario import library
from yomi.scenario.load import load_scenario, parse_scenario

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
        ("Cha 2 hp 9 str 16 dex 12 con 14 Int 8 (-1), Wis: 12, CHA 10", {"name": "Cha 2"}),
        ("hp 9 str 16 dex 12 con 14, rage, Extra Attack", {"resists": True, "blows": 2}),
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
        (["--b", "rat"], "Did you mean 'giant-rat'?"),
        (["--terrain", "moon"], "--terrain: there is no terrain"),
        (["--set", "b.disarmd=true"], "--set, b.disarmd: is not a key here. Did you mean `disarmed`?"),
        (["--set", "b.hp=lots"], "--set, b.hp: is 'lots'"),
        (["--set", "break_up=0.1"], "Write rules.break_up."),
        (["--set", "b.hp"], "is not KEY=VALUE"),
    ],
)
def test_a_mistake_names_its_option(run, options, said):
    for name in ("Giant Rat", "Wraith"):
        library.save("fighter", name, SCORES)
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
    "none",
    "damage",
    "5/9",
    "(2d6)",
]


@given(st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join))
def test_any_line_is_a_fighter_or_a_clear_error(line):
    try:
        assert load_scenario("cliff", a=line).a.hp > 0
    except InputError as error:
        assert error.source == "--a"


@pytest.mark.parametrize(
    "line",
    [
        "Zed, hp: 9, STR 16 (+3), DEX 12 (+1), CON 14 (+2), punch 7 (2d6)",
        "Zed 9 hp, Str 16 Dex 12 Con 14, punch 2d6",
        "Zed 9hp Str16 Dex12 Con14 punch 2W6",
        "Zed Hit Points 9 (2d8) str 16 dex 12 con 14 punch 2d6 bludgeoning",
    ],
)
def test_a_fighter_as_a_character_sheet_has_it(line):
    assert load_scenario(a=line, b="thug").a.data() == SCORES | {"name": "Zed", "punch": "2d6"}


@pytest.mark.parametrize("hurt", ["hp 5/9", "5/9 hp", "hp 5 max hp 9"])
def test_a_hurt_fighter(hurt):
    assert load_scenario("cliff", a=hurt).a.summary().startswith("5/9 hp")


def test_gear_in_words_can_be_set_and_removed():
    assert load_scenario(a="mara", b="thug weapon none hp 3").b.weapon is None
    for scenario in (
        load_scenario("cliff", settings={"a.weapon": "big stick 7 (2d6)"}),
        load_scenario("cliff", a="weapon big stick damage 2d6"),
    ):
        assert scenario.a.data()["weapon"] == {"name": "big stick", "damage": "2d6"}


def test_a_duel_needs_no_file():
    duel = load_scenario(
        a="Fu Manchu martial arts 14 str 7 con 7 tgh 7 spd 7 fu av 1 partner Lin av 9 damage 8 shots 8, 5, 2",
        b="Special Agent ma 8 str 5 con 5 tgh 5 spd 5 special Big Gun av 14 damage 9 ranged damage 4 mook",
        settings={"b.impaired_at": "20 and 30"},
    )
    assert duel.names == ("Fu Manchu", "Special Agent")
    assert (duel.a.fu.av, duel.a.partner.name, duel.a.partner.shots) == (1, "Lin", (8, 5, 2))
    assert duel.b.special.data() == {"name": "Big Gun", "av": 14, "damage": 9, "ranged": True}
    assert (duel.b.damage, duel.b.mook, duel.b.impaired_at) == (4, True, (20, 30))
    assert parse_scenario(duel.to_toml()).data() == duel.data()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["alive", "--set", "b.unconscious=true"], "--set, b.unconscious: is true"),
        (["alive", "--b", "thug"], "--b: 'thug' is a fighter for the other rule set."),
        (["cliff", "--set", "a.weapon.name=club"], "--set, a.weapon.damage: is missing"),
        (["cliff", "--set", "terrain=tavern"], "give --terrain."),
        (["cliff", "--a", "con 14 club d6"], "write `weapon club d6`"),
        (["cliff", "--a", "con 14 pnuch d6"], "Did you mean `punch`?"),
        (["cliff", "--a", "con 14 level 5"], "level: plays no part in a brawl"),
        (["ogre"], "'ogre' is a fighter, not a scenario"),
    ],
)
def test_a_mistake_is_laid_where_it_was_made(run, words, said):
    assert said in run("solve", *words, status=2).stderr


def test_an_ally_past_the_next_is_refused_by_its_number():
    with pytest.raises(InputError, match=r"--set, allies: has no number 5\. It has 2"):
        load_scenario("covering-fire", settings={"a.allies.5.attack": 3})
