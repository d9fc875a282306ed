"""Each rule set's form, and the check of what is typed into it."""

import io
from typing import Annotated, ClassVar, get_args

import openpyxl
import pytest

from yomi import load_scenario
from yomi.app.setup import drafts, form
from yomi.app.setup.checks import check, in_form_words
from yomi.core.fields import Chance, Flag, one_of, whole
from yomi.core.form import Form, Group, Label
from yomi.core.protocol import SYSTEMS, Scenario, ruleset
from yomi.core.section import Section, merged

every_system = pytest.mark.parametrize("system", SYSTEMS)
PIP = {"name": "Pip", "attack": "+5", "damage": "d8+3"}


def draft(name, **changes):
    return merged(drafts.draft_of(load_scenario(name)), changes)


def sentences(checked):
    return {fault.key: fault.sentence for fault in checked.faults}


def fields(system):
    return {field.key: field for _, field in form.layout(system).placed()}


def file_keys(model, path=""):
    for key, kind in model.annotations().items():
        inner = model.table(key)
        one_table = inner and {kind, *get_args(kind)} - {type(None), inner | None} == {inner}
        yield from file_keys(inner, f"{path}{key}.") if one_table else [path + key]


@every_system
def test_every_key_of_a_file_has_a_field(system):
    apart = {"system", "title", "a.name", "b.name"}
    apart |= {"terrain.map", "terrain.legend"} if form.layout(system).largest_map else set()
    assert set(file_keys(ruleset(system).keys)) - apart <= set(fields(system))


@every_system
def test_every_label_is_of_a_key(system):
    form, known = ruleset(system).form(), fields(system)
    known |= {f"{key}.{column.key}": column for key, field in known.items() for column in field.columns}
    for prefix, groups in (("a.", form.fighter), ("", form.fight)):
        assert {prefix + key for group in groups for key in group.labels} <= set(known)


@every_system
def test_the_sample_hides_nothing_and_a_blank_means_what_it_shows(system):
    sample = form.layout(system).sample
    checked = check(sample)
    assert (checked.faults, checked.in_force) == ([], [])
    for key, usual in checked.usual.items():
        if usual != "" and key.count(".") == 1 and drafts.value_at(sample, key) is None:
            typed = check(drafts.with_key(sample, key, usual))
            assert (typed.faults, typed.in_force) == ([], []), key


def test_a_rule_set_with_few_labels_or_none_gets_a_form(monkeypatch):
    class Wrestler(Section):
        name: str | None = None
        grit: Annotated[int, whole(1, 9)]
        slips: Chance = 0.25

    class Ring(Section):
        ropes: Flag = True
        mat: Annotated[str, one_of("soft", "hard")] = "hard"

    class Bout(Scenario):
        SYSTEM: ClassVar[str] = "sumo"
        a: Wrestler
        b: Wrestler
        rules: Ring = Ring()
        holds: dict[str, Ring] = {}  # noqa: RUF012
        grid: dict[str, int] = {}  # noqa: RUF012

    class Sumo:
        title, keys = "Sumo", Bout

        def form(self):
            return Form(fight=(Group("", {"grid": Label("Outcomes", kind="grid")}),))

    monkeypatch.setattr(form, "ruleset", lambda _: Sumo())
    found = form.layout.__wrapped__("sumo").placed()
    assert [(under, f.key, f.label, f.kind, f.usual) for under, f in found if f.key[:2] != "b."] == [
        ("", "a.grit", "Grit", "number", ""),
        ("More", "a.slips", "Slips", "text", "25%"),
        ("", "grid", "Outcomes", "grid", ""),
        ("More", "rules.ropes", "Ropes", "flag", True),
        ("More", "rules.mat", "Mat", "choice", "hard"),
        ("More", "holds", "Holds", "data", ""),
    ]


def test_blanks_follow_the_style():
    keys = ("a.punch", "a.trick", "a.gives_up_at", "rules.until", "rules.break_up", "rules.climber_wins_ties")
    classic, lively = (check(draft("cliff", rules={"style": style})).usual for style in ("classic", "lively"))
    assert [classic[key] for key in keys] == ["d3", "0", "0", "knock-out", "5%", False]
    assert [lively[key] for key in keys] == ["d3+3", "d3+1", "4", "half", "0%", True]


def test_a_new_fight_shows_its_style_but_no_numbers_of_the_samples():
    checked = check(form.layout("brawl").new)
    assert [fault.key for fault in checked.faults if fault.missing] == [
        f"{side}.{key}" for side in "ab" for key in ("hp", "str", "dex", "con")
    ]
    assert (checked.usual["rules.until"], checked.usual["a.punch"], checked.usual["b.size"]) == (
        "half",
        "",
        "medium",
    )


def test_every_mistake_is_found_at_once():
    allies = [{"damage": "d66", "hit": "60%"}, PIP, {"name": "Odo"}]
    wrong = draft("idol", a={"hp": "20", "allies": allies}, b={"str": "x", "dex": "y"}, rules={"rounds": "0"})
    assert set(sentences(check(wrong))) >= {
        "a.allies.1.damage",
        "a.allies.3.damage",
        "b.str",
        "b.dex",
        "rules.rounds",
    }
    assert sentences(check(wrong))["a.hp"] == (
        "Hit points is 20, above “Full hit points” (12). Lower it or raise “Full hit points”."
    )
    assert not any(key.startswith("a.allies.2") for key in sentences(check(wrong)))


def test_what_only_one_fighter_may_have_is_marked_on_both():
    prizes = check(draft("idol", a={"item": {"name": "purse", "worth": "10%"}}))
    assert set(sentences(prizes)) == {"a.item.name", "b.item.name"}
    holds = sentences(check(draft("alive", a={"holding": True}, b={"holding": True})))
    assert "is ticked, and so is Sorcerer's “Holds the other fighter”" in holds["a.holding"]
    assert "is ticked, and so is Wei's “Holds the other fighter”" in holds["b.holding"]


def test_a_field_that_another_makes_necessary_says_why():
    assert "an ally of A has an attack bonus" in sentences(check(draft("cliff", a={"allies": [PIP]})))["b.ac"]


def test_other_screens_name_a_field_by_its_label(call):
    told = call("solve", 400, scenario=draft("cliff", b={"hp": "lots"}))
    assert (
        told["message"]
        == "Check Bandit's “Hit points”. Hit points is 'lots'. Write a whole number from 1 to 5000."
    )


def test_what_is_folded_and_in_force_is_named():
    named = [(each.owner, each.words) for each in check(draft("alive", b={"daze": "0"})).in_force]
    assert named == [
        ("Wei", "shot 9"),
        ("Wei", "partner Lin"),
        ("Sorcerer", "shot 7"),
        ("Sorcerer", "special attack Blast"),
    ]
    for typed, words in {"3": "throw, in metres 3", "15 ft": "throw 15 ft"}.items():
        assert words in [each.words for each in check(draft("cliff", a={"throw": typed})).in_force]


@pytest.mark.parametrize("name", ["cliff", "../scenarios/cliff", "nothing"])
def test_only_what_the_user_saved_is_renamed_or_deleted(call, name):
    call("library/scenario/delete", 400, name=name)
    call("library/scenario/rename", 400, name=name, to="other")
    assert call.scenario("cliff")["a"]["name"] == "Mara"


def test_a_fight_is_saved_back_only_over_what_was_opened(call, home):
    cliff, edited = draft("cliff"), draft("cliff", title="Edited")
    (home / "scenarios").mkdir(parents=True)
    (path := home / "scenarios" / "Week 3.toml").write_text(load_scenario("cliff").to_toml())
    assert not call("save", scenario=edited, name="week 3", opened="other", was=cliff)["saved"]
    assert call("save", scenario=edited, name="week 3", opened="week-3", was=cliff)["saved"]
    assert not call("save", scenario=cliff, name="week 3", opened="week-3", was=cliff)["saved"]
    assert list(path.parent.iterdir()) == [path]
    assert load_scenario("week-3").title == "Edited"
    assert call("library/scenario/rename", 400, name="week-3", to="Cliff")["key"] == "to"


def test_a_workbook_is_imported(call):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["name", "hp", "str", "dex", "con", "ac"], ["Grik", 7, 8, 14, 10, 15]):
        book.active.append(row)
    book.save(stream)
    told = call.client.post("/page/import", data=stream.getvalue(), content_type="application/octet-stream")
    assert [(each["fighter"]["name"], each["fighter"]["ac"]) for each in told.json["fighters"]] == [
        ("Grik", 15)
    ]


def test_an_import_tells_its_doubts_and_guesses_unasked(call):
    block = "Brute\nHit Points 99 (2d6)\nSTR 18 (+4) DEX 10 (+0) CON 10 (+0)\nActions\n"
    block += "Multiattack. The brute makes two fist attacks.\n"
    block += "Fist. Melee Weapon Attack: +6 to hit, reach 5 ft. Hit: 7 (1d6 + 4) bludgeoning damage."
    (brute,) = call("paste", text=block)["fighters"]
    assert "99" in brute["doubts"][0]
    assert brute["fighter"]["blows"] == 2
    (troll,) = call("paste", text="Troll: HD 6+3 (30hp), Att 1 × club (1d10)")["fighters"]
    assert (troll["fighter"]["str"], troll["fighter"]["size"]) == (18, "large")


def game_faults(pair=None, **changes):
    game = draft("wake-up", **changes)
    situation = game["situations"]["knockdown"]
    situation["attacker"] += ["cr", "cr.MK"]
    situation["outcomes"] |= {"cr.MK": {"block": pair or {}}, "*": {"*": {}}}
    return {fault.key.removeprefix("situations.knockdown.outcomes."): fault for fault in check(game).faults}


def test_each_typo_in_a_grid_is_told_once_and_brings_no_false_one():
    pair = [{"chance": "half", "attacker": {"hp": "x"}}, {"chance": "50%", "defender": {"meter": "y"}}]
    faults = game_faults(pair, counters={"meter": {"max": "z"}})
    assert {"counters.meter.max", "cr.MK.block.1.chance"} <= set(faults)
    assert all(key.startswith(("counters.meter.max", "cr.MK.block.")) for key in faults)
    assert faults["counters.meter.max"].message.startswith("Check “At most” for meter. At most is 'z'.")

    faults = game_faults({"attacker": {"hp": "x"}, "defender": {"meter": "y"}})
    assert [*faults] == ["cr.MK.block.attacker.hp", "cr.MK.block.defender.meter"]
    (fault,) = game_faults([{"chance": "70%"}, {"chance": "20%"}]).values()
    assert fault.place == "“This pair” for cr.MK against block in knockdown" and "90%" in fault.sentence
    assert [*game_faults(a={"hp": None}, b={"hp": None})] == ["a.hp", "b.hp"]
    assert [*game_faults(b={"meter": "3"})] == ["b.meter"]


def test_a_setting_that_solve_suggests_is_called_what_the_form_calls_it(call):
    scenario = call.scenario("stalemate")
    assert call("preview", scenario=scenario)["reasons"][0].endswith("Setting “Landing damage” to 1 ends it.")
    told = in_form_words("Setting rules.climber_wins_ties=true, not x.y=2", load_scenario("stalemate"))
    assert told.endswith("” to on, not x.y=2")
