"""A Feng Shui scene as an encounter: its steps, its files and its seats."""

import json
import statistics
import tomllib
from dataclasses import asdict
from functools import cache

import pytest

from tests.yomi.typed import obey
from yomi import parse_scenario
from yomi.core.toml_writing import toml_of
from yomi.errors import InputError
from yomi.play import orders
from yomi.play.encounter.drafts import as_file, draft_of
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.party import read_party
from yomi.play.encounter.plan import load_plan, read_plan
from yomi.play.encounter.record import situation_of
from yomi.play.seats.moves import InEncounter, play
from yomi.scenario import library

FRAIL = {"body": 6, "reflexes": 2, "out_at": 9, "impaired_at": [5], "highest_av": 6}
WEI = {"name": "Wei", "martial_arts": 12, "shot": 5} | FRAIL
OX = {"name": "Ox", "martial_arts": 11, "guns": 12, "weapon": 7, "shot": 4} | FRAIL


def plan(party=(WEI,), foes=(OX,), **more):
    return read_plan(
        {"system": "encounter", "ruleset": "fisticuffs", "party": [*party], "foes": [*foes]} | more
    )


def typed(scene, *lines):
    for line in lines:
        view = obey(scene, line)
    return view


def figures(view):
    return {each.name: each for each in view.fighters}


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{"sequences": 2}, {"sequences": 1, "aim": "capture", "strangle": True}])
def test_a_scene_of_two_by_best_play_has_the_duels_value(rules, monkeypatch):
    met = {}

    def advised_once(system, setting, world):
        """The same moments come up again and again."""
        if (key := repr((world.round, world.members))) not in met:
            met[key] = found = situation_of(system, setting, world)
            vars(found)["acts"] = cache(found.acts)
        return met[key]

    monkeypatch.setattr("yomi.play.encounter.scene.situation_of", advised_once)
    duel = parse_scenario(toml_of({"system": "fisticuffs", "a": WEI, "b": OX, "rules": rules})).solve()
    first, scores = Encounter.start(plan(rules=rules)).now, []
    for seed in range(500):
        now = first.stamped(first.record.model_copy(update={"seed": f"{seed:x}"}))
        while not now.world.over:
            now = now.after(orders.Respond())
        wei, ox = now.world.members.values()
        if "aim" in rules:
            scores.append(float("Ox is taken alive" in now.prompt.text))
        else:
            scores.append(0.0 if wei.fate else 1.0 if ox.fate else 0.5 + (ox.wounds - wei.wounds) / 18)
    error = statistics.stdev(scores) / len(scores) ** 0.5
    assert statistics.mean(scores) == pytest.approx(duel.value(duel.start), abs=3.5 * error)


def test_real_dice_undo_back_and_resume():
    scene = Encounter.start(plan(), real_dice=True, seed=1)
    view = typed(scene, "ox 6")
    assert (view.prompt.text, view.position) == ("Shot 6: Ox", "Sequence 1, shot 6")
    assert view.advice.startswith("Ox should ") and view.advised == view.prompt.default
    view = typed(scene, "shoot wei")
    assert [each.label for each in sorted(view.offers, key=lambda each: each.label)] == ["dodge", "stand"]
    with pytest.raises(InputError, match="under way"):
        typed(scene, "heal ox 1")
    typed(scene, "dodge")
    scene = Encounter.open(scene.id)
    assert scene.view.prompt.text == "Ox's Guns, 12 against 15 (exploding d6-d6)"
    view = typed(scene, "+5")
    assert view.news == ("Ox fires at Wei, who dodges: 12+5 against 15 hits for 3 wounds.",)
    assert [(each.summary, each.initiative) for each in view.fighters] == [
        ("3/9 wounds", 4),
        ("0/9 wounds", 3),
    ]
    assert not view.advice and typed(scene, "undo").prompt.roll
    typed(scene, "-9", "strike ox")
    assert typed(scene, "back").prompt.text == "Wei strikes at Ox"
    typed(scene, "stand", "-9", "next", "next")
    assert scene.view.prompt.kind == "wait" and typed(scene, "wei 3 ox 8").position == "Sequence 2, shot 8"


def test_a_group_shares_its_roll_and_the_directors_lines_work():
    foes = [{"name": "Guard", "count": 3, "mook": True, "guns": 8}, {"name": "Clerk", "bystander": True}]
    scene = Encounter.start(plan([WEI | {"shot": 20}, {"name": "Child", "bystander": True}], foes), seed=1)
    shots = {name: each.initiative for name, each in figures(typed(scene, "")).items()}
    assert shots["Guard 1"] == shots["Guard 2"] == shots["Guard 3"] > 5 and not shots["Clerk"]
    view = typed(scene, "set guard 1 holding clerk", "set wei wounds +4 daze 2 shot 7", "hit guard 3 1")
    assert figures(view)["Wei"].notes == ("shot 7", "Impairment 2, dazed") and figures(view)["Wei"].hp == 5
    assert (figures(view)["Clerk"].notes, figures(view)["Guard 3"].fate) == (("held by Guard 1",), "out")
    with pytest.raises(InputError, match="two holds"):
        typed(scene, "set guard 2 holding clerk")
    view = typed(scene, "join guard", "leave guard 1", "save party Crew")
    assert figures(view)["Clerk"].notes == () and figures(view)["Guard 4"].initiative > 0
    assert read_party("Crew").about == "Wei 4/9 wounds"
    assert typed(scene, "hit guards 1").position == "The foes are beaten"
    assert "## Sequence 1" in scene.story()
    with pytest.raises(InputError, match="other rules"):
        read_plan({"party": "Crew", "foes": ["thug"]})


def test_a_foe_behind_a_hostage_waits_in_one_step_until_somebody_else_acts():
    scene = Encounter.start(load_plan("bank-job"), seed=1)
    view = typed(scene, "kidnapper 12 mei 5 robbers 2", "")
    assert (view.news, view.position) == (("Kidnapper keeps hold of Clerk.",), "Sequence 1, shot 5")
    assert typed(scene, "undo").position == "Sequence 1, shot 12"


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"rules": {"aim": "rescue"}}, "rules.aim"),
        ({"rules": {"foes_aim": "capture Nobody"}}, "rules.foes_aim"),
        ({"rules": {"secret": True}}, "rules.secret"),
        ({"terrain": "cliff"}, "terrain"),
        ({"style": "lively"}, "rules.style"),
        ({"unarmed": True}, "unarmed"),
        ({"foes": [OX | {"holding": "Nobody"}]}, "holding"),
        ({"foes": [OX | {"partner": {"av": 9, "damage": 9, "shots": [3]}}]}, "foes.1.partner"),
        ({"foes": [OX | {"hp": 9}]}, "foes.1.hp"),
    ],
)
def test_a_mistake_names_its_key(changes, key):
    with pytest.raises(InputError) as caught:
        plan(**changes)
    assert caught.value.key == key


def test_the_page_keeps_all_of_a_scene():
    bundled = load_plan("bank-job")
    draft = draft_of(library.read_entry("encounter", "bank-job"))
    again = read_plan(tomllib.loads(as_file(read_plan(draft))["text"]))
    assert (again.world, again.setting, again.system) == (bundled.world, bundled.setting, "fisticuffs")


def test_a_seat_acts_and_defends_and_learns_no_number_of_a_foes():
    def sights(ox):
        clerk = {"name": "Clerk", "bystander": True}
        game = InEncounter(Encounter.start(plan([WEI, clerk], [ox]), real_dice=True, seed=1))
        assert list(game.people) == ["Wei"]
        typed(game.session, "")
        seen = []
        for step, line in enumerate(("wait", "wait", "shoot wei", "dodge", "-20")):
            seen.append(sight := game.sight("Wei", "nothing"))
            if line in (each.action for each in sight.question.buttons):
                play(game, "Wei", sight.turn, line, str(step))
            else:
                typed(game.session, line)
        return [*seen, game.sight("Wei", "nothing")]

    seen = sights(OX)
    assert [each.action for each in seen[3].question.buttons] == ["stand", "dodge"]
    assert seen[-1].story[-1] == "Ox fires at Wei, who defends: the attack fails."
    other = sights(OX | {"guns": 19, "body": 9, "martial_arts": 3})
    assert [json.dumps(asdict(each)) for each in seen] == [json.dumps(asdict(each)) for each in other]


def test_the_commands_take_a_scene(run, run_json, tmp_path):
    file = tmp_path / "scene.toml"
    keys = {"system": "encounter", "ruleset": "fisticuffs", "party": [WEI], "foes": [OX]}
    file.write_text(toml_of(keys | {"rules": {"sequences": 1}}))
    duel = parse_scenario(toml_of({"system": "fisticuffs", "a": WEI, "b": OX})).solve()
    (matchup,) = run_json("solve", file)["matchups"]
    assert (matchup["a"], matchup["b"], matchup["value"]) == (
        "Wei",
        "Ox",
        pytest.approx(duel.value(duel.start)),
    )
    table = run_json("table", file, "--seed", 1, input="\n" * 3)
    assert (table["ruleset"], table["round"], table["fighters"][0]["most"]) == ("fisticuffs", 1, 9)
    said = run("table", file, "--view", "player", input="?\nq\n").stdout
    assert "%" not in said and "Sequence 1" in said
    assert "strike NAME" in run("table", file, input="?\nq\n").stdout
