"""Fisticuffs among many: the rules, the odds that are shown, and the advice."""

import math
import random
import re
from collections import Counter

import numpy as np
import pytest

from trainer.game import random_roller
from yomi import load_scenario
from yomi.core.skirmish import Act, Role
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.outcomes import at_least
from yomi.rulesets.fisticuffs.scenario import Fighter
from yomi.rulesets.fisticuffs.scene_keys import Person
from yomi.rulesets.fisticuffs.skirmish import Scenes

SCENES = Scenes()
GUN = {"name": "Guns", "ranged": True, "escapes": False}


def role(foe, shot=5, holds=None, wounds=0, fate=None, **keys):
    keys = Person.read({"martial_arts": 12, "body": 7, "reflexes": 6} | keys).data()
    return Role(foe, keys, SCENES.health(keys)[1] - wounds, shot, holds, fate)


def scene(cast, sequence=1, **rules):
    return SCENES.situation({"rules": rules}, cast, sequence)


def odds(now):
    return {each.label: each.odds for each in now.acts().each}


def played(now, label, *rolls, defended=False):
    act, dice = next(each.act for each in now.acts().each if each.label == label), iter(rolls)
    step = now.play(act, defended, lambda _: next(dice))
    assert next(dice, None) is None
    return step


@pytest.mark.parametrize(
    ("sheet", "keys"),
    [
        ({"guns": 15}, {"martial_arts": 6, "special": GUN | {"av": 15, "damage": 10}}),
        ({"Guns": "15", "ma": 9, "weapon": "shotgun 13"}, {"special": GUN | {"av": 15, "damage": 13}}),
        ({"guns": 15, "ma": 9, "damage": 11}, {"special": GUN | {"av": 15, "damage": 11}, "damage": None}),
        ({"guns": 9, "ma": 15, "damage": 11}, {"special": GUN | {"av": 9, "damage": 10}, "damage": 11}),
        ({"ma": 15, "weapon": "sword 12"}, {"damage": 12, "special": None}),
        (
            {"sorcery": 14, "guns": 8},
            {"special": {"name": "Sorcery", "av": 14, "ranged": True, "escapes": True}},
        ),
        ({"ma": 8, "toughness": 9}, {"strength": 7, "constitution": 7, "toughness": 9, "speed": 6}),
    ],
)
def test_a_sheets_own_words(sheet, keys):
    read = Fighter.read({"body": 7, "reflexes": 6} | sheet)
    assert {key: read.data().get(key) for key in keys} == keys
    assert Fighter.read(read.data()) == read


def test_a_line_with_guns_is_a_duel_and_only_a_mook_needs_no_attributes():
    duel = load_scenario(a="Mei guns 15 body 7 reflexes 8 weapon pistol 11", b="Thug mook guns 8")
    assert (duel.a.special.damage, duel.a.dodge_av, duel.b.mook, duel.b.speed) == (11, 15, True, 5)
    with pytest.raises(InputError, match="missing"):
        Fighter.read({"guns": 8, "mook": "no"})


def test_a_sheets_words_can_still_be_names():
    stats = "ma 9 str 5 con 5 tgh 5 spd 5"
    duel = load_scenario(a=f"Weapon Master {stats}", b=f"Big Guns {stats} special Sorcery av 15")
    assert (duel.names, duel.b.special.name, duel.b.special.ranged) == (
        ("Weapon Master", "Big Guns"),
        "Sorcery",
        False,
    )


def stand_off(**kidnapper):
    return {
        "Mei": role(False, 9, guns=15),
        "Clerk": role(False, bystander=True, martial_arts=5, body=5),
        "Kidnapper": role(True, holds="Clerk", **{"martial_arts": 14, "shot": 0} | kidnapper),
    }


def test_a_shot_at_a_holder_hits_whom_its_result_says():
    now = scene(stand_off())
    assert odds(now)["shoot Kidnapper"] == "hits Kidnapper 31%, Clerk 37%"
    left = [
        (cast["Clerk"].left, cast["Kidnapper"].left)
        for roll in (-2, -1, 1, 2)
        for cast in [played(now, "shoot Kidnapper", roll).state]
    ]
    assert left == [(35, 35), (30, 35), (28, 35), (35, 32)]


def test_the_hostage_parry_costs_a_shot_and_widens_the_hostages_share():
    now = scene(stand_off(shot=4))
    stand, parry = now.answers(Act("Mei", "special", "Kidnapper")).each
    assert (parry.label, parry.odds) == ("hostage parry", "1 shot; hits Kidnapper 11%, Clerk 57%")
    cast = played(now, "shoot Kidnapper", 4, defended=True).state
    assert (cast["Clerk"].left, cast["Kidnapper"].left, cast["Kidnapper"].shot) == (25, 35, 3)
    assert scene(stand_off(shot=4), hostage_parry=False).answers(stand.act) is None


def test_to_catch_or_fell_a_holder_frees_the_hostage():
    for label, rolls, wounds in (("hold Kidnapper", (5, 0), 0), ("shoot Kidnapper", (2,), 34)):
        step = played(scene(stand_off(wounds=wounds)), label, *rolls)
        assert step.state["Kidnapper"].holds is None and step.story.endswith("Clerk is free.")
    assert played(scene(stand_off()), "hold Kidnapper", 4).state["Kidnapper"].holds == "Clerk"


def test_a_man_who_is_held_is_easy_for_a_friend_to_hit_and_cannot_dodge():
    cast = {"Wei": role(False, 0, holds="Ox"), "Lin": role(False, 9, guns=12), "Ox": role(True, 3)}
    now = scene(cast)
    assert "hold Ox" not in odds(now)
    assert odds(now)["shoot Ox"].startswith(f"hits {at_least(5 - 12):.0%}")
    assert now.answers(Act("Lin", "special", "Ox")) is None
    assert [each.label for each in now.answers(Act("Lin", "strike", "Ox")).each] == ["stand", "parry"]
    assert played(now, "strike Ox", 0).state["Wei"].holds == "Ox"


def test_in_a_hold_each_has_only_what_the_rules_leave():
    cast = {"Wei": role(False, 9, holds="Ox"), "Lin": role(False, 0), "Ox": role(True, 3, sorcery=14)}
    assert list(odds(scene(cast))) == ["release Ox", "keep hold of Ox", "something else"]
    held = scene(cast | {"Wei": role(False, 0, holds="Ox")})
    assert {"escape", "escape with Sorcery", "strike Lin"} <= set(odds(held)) and "hold Lin" not in odds(held)
    assert "5+3 against 12" in played(held, "strike Lin", 3).story
    assert played(held, "escape", 0).state["Wei"].holds is None


def test_daze_lasts_to_the_next_action_and_a_sleeper_wakes_for_an_attack():
    cast = {"Wei": role(False, 9), "Ox": role(True, 8), "Guard": role(True, 2, mook=True)}
    dazed = scene(played(scene(cast), "incapacitate Ox", 10).state)
    assert dazed.notes("Ox")[0] == ("shot 8", "Impairment 3, dazed")
    cleared = played(dazed, "wait")
    assert (cleared.state["Ox"].shot, scene(cleared.state).notes("Ox")[0]) == (7, ("shot 7",))
    asleep = played(scene(cast | {"Ox": role(True, 0)}), "incapacitate Guard", 5).state
    assert (asleep["Guard"].fate, asleep["Guard"].shot) == ("unconscious", 0)
    step = played(scene(asleep), "strike Guard", 0)
    assert step.story.startswith("Guard wakes.") and step.state["Guard"].fate is None


@pytest.mark.parametrize(
    ("changes", "rules", "ending"),
    [
        ({}, {}, ""),
        ({"Kidnapper": role(True, fate="out")}, {}, "The foes are beaten"),
        ({"Mei": role(False, fate="unconscious")}, {}, "The party is beaten"),
        ({"Clerk": role(False, bystander=True, fate="left")}, {"aim": "rescue clerk"}, "Clerk is rescued"),
        (
            {"Kidnapper": role(True, fate="out")},
            {"aim": "capture"},
            "The foes are beaten; Kidnapper is not taken alive",
        ),
        (
            {"Mei": role(False, 0)},
            {"aim": "rescue Clerk", "sequences": 1},
            "Time runs out; Clerk is not rescued",
        ),
        (
            {"Mei": role(False, 0, holds="Kidnapper"), "Kidnapper": role(True, 0)},
            {"aim": "capture"},
            "The sequence ends; Kidnapper is taken alive",
        ),
    ],
)
def test_endings(changes, rules, ending):
    assert scene(stand_off() | changes, **rules).ending == ending


def test_advice_follows_the_aim_and_minds_friends_and_hostages():
    def best(cast, **rules):
        return scene(cast, **rules).acts().ranked[0].label

    guards = {"Wei": role(False, 3, martial_arts=15)}
    guards |= {f"Guard {n}": role(True, 0, mook=True, martial_arts=8) for n in (1, 2)}
    assert best(guards, aim="capture") == "incapacitate Guard 1"
    assert best(guards) == "strike Guard 1"
    wrestler = {"Ox": role(True, 9, body=11, damage=6), "Wei": role(False, 3, martial_arts=13, body=5)}
    gunmen = {f"Gunman {n}": role(True, 6, guns=11) for n in (1, 2)}
    assert best(wrestler | gunmen) == "hold Wei"
    risky = stand_off(martial_arts=15, body=12) | {"Clerk": role(False, bystander=True, wounds=30)}
    assert best(risky, aim="rescue Clerk") in ("hold Kidnapper", "wait")
    sheltering = stand_off(shot=12) | {"Mook": role(True, 3, mook=True)}
    assert (best(sheltering), best(stand_off(shot=12))) == ("keep hold of Clerk", "release Clerk")
    assert "estimate" in scene(sheltering).acts().advice
    assert "estimate" not in scene(wrestler).acts().advice


def random_cast(rng):
    cast = {}
    for n in range(rng.randint(3, 8)):
        keys = {"martial_arts": rng.randint(9, 14), "body": rng.randint(4, 8), "daze": rng.choice((0, 0, 2))}
        keys |= rng.choice(({}, {"guns": 13}, {"sorcery": 12}, {"mook": True}))
        keys |= {"out_at": 14, "impaired_at": [6, 9], "highest_av": 7}
        cast[f"P{n}"] = role(
            bool(n % 2), rng.randint(1, 4), wounds=0 if "mook" in keys else rng.randint(0, 10), **keys
        )
    names = rng.sample(list(cast), len(cast))
    for holder, held in list(zip(names[::2], names[1::2], strict=False))[: rng.randint(0, 2)]:
        cast[holder] = Role(**vars(cast[holder]) | {"holds": held})
    return cast


def what_came_of(now, act, step):
    """In the words that the odds use."""
    before, after, told = now.cast, step.state, step.seen
    own = before[act.target]
    return {
        "holds": after[act.actor].holds == act.target,
        "frees": after[act.target].holds is None,
        "hits": f"{act.target} is hit" in told,
        "drops": after[act.target].fate == "out",
        "out": after[act.target].fate == "out",
        "knocks out": after[act.target].fate == "unconscious",
        "dazes": after[act.target].keys.get("daze", 0) > own.keys.get("daze", 0),
        **{f"{hits}{name}": f"{name} is hit" in told for name in before for hits in ("hits ", "")},
    }


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 12))])
def test_the_odds_shown_are_what_long_runs_give(seed):
    rng, tries, checked = random.Random(seed), 800, 0
    now, roll = scene(random_cast(rng)), random_roller(np.random.default_rng(seed))
    risky = [each for each in now.acts().each if "%" in each.odds]
    for each in rng.sample(risky, min(len(risky), 4)):
        answers = now.answers(each.act)
        defended = bool(answers and now.cast[each.act.target].foe and answers.ranked[0].defended)
        seen = Counter()
        for _ in range(tries):
            seen.update(what_came_of(now, each.act, now.play(each.act, defended, roll)))
        for words, shown in re.findall(r"(?:^|, )([\w ]+?) [<>]?(\d+)%", each.odds):
            chance, checked = int(shown) / 100, checked + 1
            margin = 0.011 + 4 * math.sqrt(chance * (1 - chance) / tries)
            assert seen[words] / tries == pytest.approx(chance, abs=margin), (each, words)
    assert checked or not risky
