import re
from pathlib import Path

import pytest

import yomi
from trainer.game import Side
from yomi.core.answer import in_ten

LIVELY = Path(__file__).parent / "reference" / "lively"
ARENA = (
    "--a", "Brakka hp 85 str 20 dex 14 con 16 weapon axe d12+5",
    "--b", "Gladiator hp 112 str 18 dex 15 con 16 weapon spear 2d6+4",
)  # fmt: skip


def screen(result):
    return " ".join(result.stdout.split())


def highest(roll):
    return max(roll.chances) if roll.dice else 0


def play(fight, state, *orders, roll=highest):
    """Each order is both sides' actions, or the one side's that has a choice. Gives the last step."""
    for order in orders:
        actions = fight.decision(state).actions
        picks = order if isinstance(order, tuple) else (order, order)
        step = fight.play(
            state, *(own.index(p) if any(own) else 0 for own, p in zip(actions, picks, strict=True)), roll
        )
        state = step.state
    return step


def test_a_fight_to_a_finish_leads_with_the_forecast_and_calls_its_value_a_chance(run, run_json):
    shown, answer = (
        screen(run("solve", LIVELY / "arena.toml")),
        run_json("solve", LIVELY / "arena.toml", "--outlook"),
    )
    outlook = answer["outlook"]
    length, lost = outlook["exchanges"], outlook["hp_lost"]["a"]
    lead = f"Brakka wins 6 in 10, in about {length:.0f} exchanges, losing {lost:.0f} hit points."
    assert shown.startswith(f"The arena {lead}")
    assert "chance to win" in shown and "score" not in shown.casefold()
    assert answer["chance"] and outlook["unfinished"] == 0
    assert outlook["a_wins"] == pytest.approx(answer["value"], abs=0.03)


@pytest.mark.parametrize(
    "more", [("--style", "classic"), ("--set", "rules.break_up=10%"), ("--set", "rules.rounds=4")]
)
def test_a_fight_that_goes_unfinished_says_so_first_with_flags_that_end_it(run, run_json, more):
    flags = re.match(
        r"Brakka against Gladiator Mostly unfinished: .*? Add (.*?) to end it",
        screen(run("solve", *ARENA, *more)),
    )
    assert run_json("solve", *ARENA, *more, *flags[1].split(), "--outlook")["outlook"]["unfinished"] == 0


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        (("--style", "lively"), ["rules.style=lively"]),
        (("--until", "first-blood"), ["rules.until=first blood"]),
        (("--unarmed", "--until", "half"), ["a.weapon=", "b.weapon=", "rules.until=half"]),
    ],
)
def test_flags_stand_for_settings(run_json, flags, settings):
    found = run_json("solve", "disarmed", *flags)
    assert found["value"] == run_json("solve", "disarmed", *(f"--set={each}" for each in settings))["value"]
    assert found["value"] != run_json("solve", "disarmed")["value"]
    assert not found["warnings"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("cliff", "--style", "livly"), """--style: is 'livly'. Did you mean "lively"?"""),
        (("alive", "--unarmed"), "--unarmed: is for brawls only"),
        (("alive", "--until", "half"), "--until: is for brawls only"),
    ],
)
def test_a_bad_flag_is_named(run, arguments, said):
    assert said in run("solve", *arguments, status=2).stderr


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (
            'gives_up_at = "120%"',
            "line 2, a.gives_up_at: is '120%'. Write hit points from 0 to 5000, or a share",
        ),
        ("gives_up_at = -1", "line 2, a.gives_up_at: is -1. Write hit points"),
        ('trick = "sand"', "line 2, a.trick: 'sand' is not dice"),
        ("wrench = -2", "line 2, a.wrench: '-2' is below 0"),
        ("blows = 5", "line 2, a.blows: is 5. Write a whole number from 1 to 4"),
        ('resists = "fire"', "line 2, a.resists: is 'fire'. Write true or false"),
        ("keeps_weapon = 2", "line 2, a.keeps_weapon: is 2. Write true or false"),
        ("catch = 70", "line 2, a.catch: is 70. Write a number from 0 to 1, or a percentage"),
        ('ac = "plate"', "line 2, a.ac: is 'plate'. Write a whole number"),
        ("attack = 1.5", "line 2, a.attack: is 1.5. Write a whole number"),
        ('allies = "Pip"', "line 2, a.allies: is 'Pip'. Write a list, like"),
        (
            "allies = [{ hit = 1, damage = 1 }, { damage = 1 }]",
            "line 2, a.allies.2.attack: is missing. Add a",
        ),
        ("allies = [{ hit = 1, attack = 2, damage = 1 }]", "line 2, a.allies.1.hit: is given as well as"),
        ("allies = [{ hit = 1, damge = 1 }]", "a.allies.1.damge: is not a key here. Did you mean `damage`?"),
        ("allies = [{ attack = 2, damage = 1 }]", "b.ac: is missing, and an ally"),
        (
            f"allies = [{'{ hit = 1, damage = 1 }, ' * 7}]",
            "line 2, a.allies: has 7 entries, and a side has up to 6",
        ),
    ],
)
def test_a_bad_value_gets_the_place_and_the_mend(line, said):
    plain = "hp = 9\nstr = 9\ndex = 9\ncon = 9"
    with pytest.raises(yomi.InputError, match=f"fight.toml, .*{re.escape(said)}"):
        yomi.parse_scenario(f"[a]\n{line}\n{plain}\n[b]\n{plain}", "fight.toml")


def test_an_ally_is_changed_by_number_and_the_file_reads_back():
    scenario = yomi.load_scenario(LIVELY / "giant-and-archers.toml", settings={"a.allies.2.damage": "d4"})
    assert [(each.name, str(each.damage)) for each in scenario.a.allies] == [("Pip", "d8+3"), ("Odo", "d4")]
    assert yomi.parse_scenario(scenario.to_toml()).data() == scenario.data()
    assert [each.name for each in scenario.changed({"a.allies.1": None}).a.allies] == ["Odo"]


def test_healing_and_saving_never_move_where_a_fighter_gives_up(brawl):
    fight = brawl(a__hp=10, a__max_hp=20, rules__style="lively")
    healed = fight.load(fight.dump(fight.overrule(fight.start, "a.hp", "20")))
    assert fight.decision(fight.overrule(healed, "a.hp", "6"))
    beaten = fight.overrule(healed, "a.hp", "5")
    assert (fight.describe(beaten), fight.value(beaten)) == ("Ann gives up: Bo wins", 0)
    assert fight.decision(fight.overrule(beaten, "a.hp", "+1"))


def test_allies_choose_in_order_after_the_exchange_and_a_miss_hits_their_friend(brawl):
    allies = [{"name": name, "hit": 0.5, "damage": 3} for name in ("Pip", "Odo")]
    fight = brawl(a__hp=20, b__hp=20, a__resists=True, a__allies=allies, rules__rounds=2)
    punched = play(fight, fight.start, ("punch", "grab")).state
    decision = fight.decision(punched)
    assert (decision.kind, decision.actions[Side.A]) == ("follow-up", ("shoot", "hold fire"))
    assert decision.prompt == "Pip can shoot at Bo, 50% to hit; a miss hits Ann"
    missed = play(fight, punched, "shoot", roll=lambda roll: 0)
    assert missed.story == "Pip's attack on Bo misses; Ann takes 1 (half of 3)."
    held = play(fight, missed.state, "hold fire")
    assert (held.story, held.state.position[2:4]) == ("Odo holds fire.", ((19, 17), 1))


def test_no_break_up_is_rolled_in_a_fight_to_a_finish(brawl):
    fight = brawl(rules__break_up=0)
    assert play(fight, fight.start, ("dodge", "punch"), roll=pytest.fail).state == fight.start


def test_a_caught_throw_is_a_slam_and_the_ways_over_one_edge_are_one_option(brawl):
    ground = "...\nAB.\n~~~"
    fight = brawl(ground)
    won = play(fight, fight.start, ("grab", "dodge")).state
    assert [each for each in fight.decision(won).actions[0] if "edge" in each] == [
        "throw Bo south over the edge"
    ]
    fight = brawl(ground, b__catch=0.5, a__wrench=1)
    assert play(fight, won, "throw Bo south over the edge").story == (
        "Ann throws Bo south over the edge, but Bo catches hold; Bo takes 4 from the slam and the wrench."
    )
    fallen = play(fight, won, "throw Bo south over the edge", roll=lambda roll: 0).state
    assert fight.scene(fallen).rows == ("...", "A..", "~~~")


def test_a_fall_is_told_even_when_it_does_no_damage(brawl):
    fight = brawl(b__size="huge", a__height=1)
    assert play(fight, fight.start, ("punch", "dodge")).story.endswith(
        "Bo steps aside, and Ann falls to the ground."
    )


def test_damage_is_called_damage(run_json):
    assert run_json("solve", "open-ground")["cells"][2][1].endswith("down (1 damage)")


def test_an_item_that_can_never_count_is_pointed_out(brawl):
    item = {"name": "idol", "worth": 0.5}
    assert (
        "Add an exit, or set rules.rounds"
        in yomi.report(brawl(a__item=item, rules__style="lively")).warnings[0]
    )
    assert not yomi.report(brawl("ABd", a__item=item, rules__style="lively")).warnings


def test_the_outlook_counts_moves_and_real_hit_points_lost(brawl):
    fight = brawl(
        a__hp=30,
        b__hp=30,
        a__punch=7,
        b__punch=7,
        rules__until="first blood",
        a__str=10,
        b__str=8,
        a__dex=18,
        a__trick=7,
    )
    seen = yomi.report(fight).outlook
    assert seen.hp_lost == pytest.approx({"a": 7 * seen.b_wins, "b": 7 * seen.a_wins})
    assert seen.shares["a"] == pytest.approx(yomi.report(fight).mix["a"], abs=0.02)
    harmless = {"a__punch": 0, "terrain__slam": 0, "terrain__landing": 0}
    over_the_edge = yomi.report(brawl("..#\nAB~", b__catch=0.5, b__wrench=2, a__con=18, **harmless))
    assert over_the_edge.outlook.a_wins > 0 == over_the_edge.outlook.hp_lost["b"]


@pytest.mark.parametrize(
    ("chance", "said"), [(0.68, "7 in 10"), (0.96, "96 in 100"), (0.03, "3 in 100"), (0.999, "nearly all")]
)
def test_chances_are_never_rounded_to_all_or_none(chance, said):
    assert in_ten(chance) == said


def test_a_flag_wins_over_a_setting_so_that_a_remedy_can_be_pasted(run_json):
    pasted = run_json("solve", "cliff", "--set", "rules.until=knock-out", "--until", "half")
    assert pasted["value"] == run_json("solve", "cliff", "--until", "half")["value"]


def test_a_reply_to_a_habit_counts_in_wins(run, run_json):
    asked = "solve", "ledge", "--against", "always punch"
    shown, best = screen(run(*asked)), run_json(*asked)["against"]["best"]
    assert f"Gains {100 * best['gain']:.0f} wins in 100 if the habit holds" in shown
    assert "score" not in shown
