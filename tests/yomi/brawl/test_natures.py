"""What a creature is, as it is played and told. test_oracle.py holds the values to the rules."""

import pytest

import yomi
from tests.yomi.brawl.test_lively import highest, play, screen
from trainer.game import Side
from yomi.core.dice import Dice
from yomi.core.interventions import Stunt

EDGE = "....\n.AB.\n~~~~"
HERO = "Kess hp 30 str 16 dex 12 con 14 weapon maul 2d6+3"
HARPY = "Harpy hp 24 str 12 dex 13 con 12 flies"
GHOST = "Ghost hp 24 str 7 dex 13 con 10 size large formless flies weapon scythe d8"
STYLES = (), ("--style", "lively"), ("--style", "classic")


def choices(fight, *picks):
    state = play(fight, fight.start, picks).state
    return fight.decision(state).actions[state.won[0]]


def test_a_fight_with_no_file_is_lively_and_a_file_with_no_style_is_classic(run_json, tmp_path):
    pair = "--a", "veteran", "--b", "ogre"
    plain, lively, classic = (run_json("solve", *pair, *more)["value"] for more in STYLES)
    assert plain == lively != classic
    assert yomi.load_scenario(a="veteran", b="ogre", terrain="cliff").rules.style == "lively"
    assert yomi.parse_scenario("", a="veteran", b="ogre").rules.style == "lively"
    (file := tmp_path / "old.toml").write_text('title = "Old"')
    assert run_json("solve", file, *pair)["value"] == classic
    swept = run_json("sweep", "--party", "veteran", "--roster", "ogre")
    assert swept["cells"][0]["value"] == pytest.approx(lively)


def test_wil_stands_in_for_a_missing_con_only():
    scenario = yomi.load_scenario(a="Wren hp 3 str 12 dex 14 wil 9", b="Bo hp 3 str 9 dex 9 con 7 WIL 18")
    assert [each.constitution for each in scenario.fighters] == [9, 7]
    assert scenario.changed({"a.wil": 15}).a.constitution == 15
    assert yomi.parse_scenario(scenario.to_toml()).a == scenario.a


@pytest.mark.parametrize(("line", "wanted"), [("wil 900", "wil: is"), ("", "add con")])
def test_a_bad_or_missing_wil_is_named(run, line, wanted):
    assert wanted in run("solve", "--a", f"Wren hp 3 str 12 dex 14 {line}", "--b", "thug", status=2).stderr


def test_a_flier_takes_to_the_air_and_is_hurt_as_by_a_slam(brawl):
    fight = brawl(EDGE, b__flies=True)
    step = play(fight, fight.start, ("grab", "dodge"), "throw Bo south towards the edge")
    assert step.story == "Ann throws Bo south towards the edge, but Bo takes to the air; Bo takes 3."
    assert step.state.position.hp == (6, 3) and step.state.position.stance == fight.start.position.stance
    assert play(fight, fight.start, ("punch", "dodge"), "take to the air").story == "Bo takes to the air."


def test_a_flier_cannot_be_improvised_into_a_drop(brawl):
    fight = brawl(EDGE, b__flies=True)
    won = play(fight, fight.start, ("grab", "dodge")).state
    step = fight.interventions.improvise(won, Stunt("kicks her off", Dice(), (2, 2), False, False), highest)
    assert step.state.ending is None and "Bo takes to the air" in step.story


@pytest.mark.parametrize("command", ["solve", "advise --npc a", "challenge --by a", "card -o - --npc a"])
@pytest.mark.parametrize("foe", [HARPY, GHOST])
@pytest.mark.sweep
def test_nothing_says_that_a_flier_falls_or_catches_hold(run, command, foe):
    shown = screen(run(*command.split(), "--a", HERO, "--b", foe, "--terrain", "cliff"))
    name = foe.split()[0]
    assert name in shown
    for words in ("catch", f"{name} south over the edge", f"{name} goes over", f"{name} can be thrown off"):
        assert words not in shown


def test_the_formless_cannot_be_thrown_climbed_or_disarmed(brawl):
    held = {"b__weapon": "club d4", "b__item": "idol 0.5", "a__wrench": 2}
    for size in ("medium", "huge"):
        solid = brawl(EDGE, b__size=size, **held)
        assert len(choices(solid, "grab", "dodge")) > 3
        fight = brawl(EDGE, b__size=size, b__formless=True, **held)
        assert play(fight, fight.start, ("grab", "dodge")).story.endswith("Ann tears at Bo; Bo takes 2.")


def test_nobody_starts_up_on_the_formless(run):
    refused = run("solve", "--a", f"{HERO} height 1", "--b", GHOST, status=2).stderr
    assert "a.height" in refused and "formless" in refused


@pytest.mark.parametrize("motive", ["drop", "climb", "disarm"])
def test_a_wish_that_cannot_come_true_is_refused(run, motive):
    fight = "--a", HERO, "--b", GHOST, "--terrain", "cliff"
    assert f"{motive} needs" in run("advise", *fight, "--npc", "a", "--motive", motive, status=2).stderr


def test_armour_comes_off_the_whole_punch_before_halving_and_players_do_not_hear(brawl):
    fight = brawl(a__punch=4, a__blows=2, b__soak=3, b__resists=True)
    step = play(fight, fight.start, ("punch", "grab"))
    assert step.state.position.hp == (6, 4)
    assert step.story.endswith("Bo takes 2 (8 less 3 for armour, halved).")
    assert step.seen.endswith("Bo is hit for 8.")


def test_armour_stops_an_attack_from_outside_and_no_trick(brawl):
    fight = brawl(a__trick=2, a__soak=1, b__soak=5)
    assert play(fight, fight.start, ("dodge", "punch")).state.position.hp == (6, 4)
    hit, missed = (fight.interventions.attack(fight.start, Side.B, p, Dice.parse(4), highest) for p in (1, 0))
    assert (hit.state.position.hp, missed.state.position.hp) == ((6, 6), (3, 6))
    assert "Bo takes nothing (4 less 5 for armour)" in hit.story


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ("", ["punch", "step aside and play a trick", "wrench Kess"]),
        ("punch d6 punch_name bite", ["bite", "step aside and lash out", "maul Kess"]),
        ("punch d6 punch_name beak flies", ["strike with the beak", "swoop aside and lash out", "maul Kess"]),
        ("punch d6 punch_name constrict", ["constrict", "step aside and lash out", "maul Kess"]),
        ("formless", ["punch", "slip aside and lash out", "envelop Kess"]),
    ],
)
def test_advice_suits_the_creature(run_json, keys, wanted):
    answer = run_json(
        "solve", "--a", "Kess hp 9 str 9 dex 9 con 9", "--b", f"It hp 9 str 8 dex 9 con 9 {keys}"
    )
    assert list(answer["follow_ups"]["b"].values()) == wanted


def test_regeneration_is_off_until_it_is_switched_on(run_json):
    troll = "Troll hp 20 str 18 dex 13 con 20 may_resist regeneration"
    off, on = (run_json("solve", "--a", HERO, "--b", troll + more)["value"] for more in ("", " regenerating"))
    assert off > on
    table = run_json("table", "--a", HERO, "--b", troll, input="regenerate troll\n")
    assert table["value"] == pytest.approx(on, abs=1e-6)
