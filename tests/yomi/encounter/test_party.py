"""A party has one set of wounds, whatever encounters are open."""

import json
import re
import shutil
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.yomi.typed import obey
from yomi.errors import InputError, StorageError, TakenError
from yomi.play.encounter import drafts
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.party import PARTIES, delete_party, parties, read_party, rest_party
from yomi.play.encounter.plan import read_plan
from yomi.scenario import library

STATS = {"str": 12, "dex": 12, "con": 12}
FOES = ["Wolf hp 3 str 9 dex 9 con 9"]


def save(name="Regulars", **members):
    members = members or {"Ann": 12, "Bo": 9, "Wolf": 7}
    return drafts.keep_party(name, [{"name": each, "hp": hp, **STATS} for each, hp in members.items()])


def entries(name="Regulars"):
    """As the page has them after Change who is in it."""
    return next(each["members"] for each in drafts.shelf().parties if each["name"] == name)


def start(party="Regulars", foes=FOES):
    return Encounter.start(read_plan({"party": party, "foes": foes}), seed=1)


def hp(name="Regulars"):
    return [each.hp for each in read_party(name).members]


def shown(encounter):
    return {each.name: each.hp for each in encounter.refresh().fighters if each.side == "a"}


class Campaign(RuleBasedStateMachine):
    """The wounds that are expected come only from what each step's story says."""

    def __init__(self):
        super().__init__()
        shutil.rmtree(PARTIES.folder.parent, ignore_errors=True)
        save()
        self.most = {each["member"]: each["hp"] for each in entries()}
        self.wounds = dict.fromkeys(self.most, 0)
        self.open, self.renamed = [], 0
        """Each encounter, whose name is whose in it, and what each of its steps dealt."""

    def add(self, dealt, sign=1):
        for member, amount in dealt.items():
            self.wounds[member] = min(max(self.wounds[member] + sign * amount, 0), self.most[member])

    @precondition(lambda self: len(self.open) < 3)
    @rule(left_out=st.sampled_from([None, 0, 2]))
    def begin(self, left_out):
        tonight = [each for number, each in enumerate(entries()) if number != left_out]
        encounter = start("Regulars" if left_out is None else tonight)
        self.open.append([encounter, {each["name"]: each["member"] for each in tonight}, []])

    @precondition(lambda self: self.open)
    @rule(
        data=st.data(),
        line=st.sampled_from(
            ["hit {} 3", "hit {} 5", "hit {} 30", "heal {} 4", "set {} hp 2", "rest", "", "hit foe 9"]
        ),
    )
    def step(self, data, line):
        encounter, members, steps = data.draw(st.sampled_from(self.open))
        name, view = data.draw(st.sampled_from(list(members))), encounter.refresh()
        foe = next(each.name for each in view.fighters if each.side == "b")
        if not line and view.round:
            return
        with suppress(InputError):
            news = " ".join(obey(encounter, line.replace("foe", foe).format(name)).news)
            dealt = {}
            for name, member in members.items():
                for verb, amount in re.findall(rf"\b{name} (takes|regains) (\d+)", news):
                    left = self.most[member] - self.wounds[member]
                    dealt[member] = min(int(amount), left) if verb == "takes" else -int(amount)
            steps.append(dealt)
            self.add(dealt)

    @precondition(lambda self: any(steps for _, _, steps in self.open))
    @rule(data=st.data())
    def undo(self, data):
        encounter, _, steps = data.draw(st.sampled_from([each for each in self.open if each[2]]))
        encounter.refresh()
        obey(encounter, "undo")
        self.add(steps.pop(), -1)

    @rule()
    def rest_in_set_up(self):
        rest_party("Regulars")
        self.wounds = dict.fromkeys(self.wounds, 0)

    @rule(number=st.integers(0, 2), change=st.sampled_from(["name", "str", "order"]))
    def edit(self, number, change):
        listed, self.renamed = entries(), self.renamed + 1
        listed[number] |= {"name": {"name": f"Name{self.renamed}"}, "str": {"str": 18}}.get(change, {})
        drafts.keep_party("Regulars", listed[::-1] if change == "order" else listed)

    @precondition(lambda self: self.open)
    @rule(data=st.data())
    def reopen(self, data):
        chosen = data.draw(st.sampled_from(self.open))
        chosen[0] = Encounter.open(chosen[0].id)

    @precondition(lambda self: self.open)
    @rule(data=st.data())
    def get_killed_between_the_two_files(self, data):
        chosen = data.draw(st.sampled_from(self.open))
        encounter, members, steps = chosen
        name, member = data.draw(st.sampled_from(list(members.items())))
        encounter.refresh()
        encounter._pass_on = lambda: None
        obey(encounter, f"hit {name} 1")
        steps.append({member: min(1, self.most[member] - self.wounds[member])})
        self.add(steps[-1])
        chosen[0] = Encounter.open(encounter.id)

    @invariant()
    def everybody_has_what_the_stories_add_up_to(self):
        due = {member: most - self.wounds[member] for member, most in self.most.items()}
        assert {each.id: each.hp for each in read_party("Regulars").members} == due
        for encounter, members, _ in self.open:
            seen = shown(encounter)
            if not encounter.now.without_news().world.over:
                assert seen == {name: due[member] for name, member in members.items()}


@pytest.mark.slow
def test_a_party_across_several_open_encounters():
    run_state_machine_as_test(Campaign, settings=settings(max_examples=25, stateful_step_count=30))


def test_a_wound_elsewhere_arrives_between_steps_and_is_not_what_undo_takes_back():
    save()
    first, second = start(), start()
    for line in ("ann 20 bo 1", "hit bo 1", "challenge wolf 2"):
        obey(first, line)
    second.refresh()
    obey(second, "hit ann 5")
    assert shown(first)["Ann"] == 12
    assert "Elsewhere, Ann takes 5." in obey(first, "accept").log
    for _ in range(3):
        obey(first, "undo")
    assert shown(first) == shown(second) == {"Ann": 7, "Bo": 9, "Wolf": 7}


def test_whoever_is_left_out_or_joins_late_keeps_their_wounds():
    save()
    obey(start(), "hit bo 4")
    tonight = start(entries()[::2])
    obey(tonight, "hit ann 2")
    assert hp() == [10, 5, 7]
    obey(tonight, "join party bo")
    obey(tonight, "hit bo 1")
    assert hp() == [10, 4, 7]


def test_no_party_is_replaced_unasked(begin):
    for _ in range(2):
        begin()("save party")
    for name in ("Team 🐉", "Team 🐺", "किला", "केला", "Team"):
        begin()(f"save party {name}")
    assert len(parties()) == 7 and read_party("the party 2").name == "The party 2"
    other = begin()
    with pytest.raises(TakenError):
        other("hit pip 1", "save party team 🐉")
    with pytest.raises(TakenError):
        save("Team 🐉")
    other("replace party team 🐉")
    assert (hp("Team 🐉"), hp("Team 🐺"), len(parties())) == ([20, 9], [20, 10], 7)


def test_the_terminal_says_how_to_replace_one(run):
    save()
    refused = run("table", "last-call", input="save party regulars\n", status=2).stderr
    assert "replace party regulars" in " ".join(refused.split())


def test_an_encounter_whose_party_was_replaced_says_so_and_leaves_the_new_one_alone():
    save()
    old = start()
    delete_party("Regulars")
    save()
    view = obey(old, "hit ann 3")
    assert (view.party, hp()) == (None, [12, 9, 7]) and "no longer kept" in view.warning


def test_saving_again_adds_newcomers_and_keeps_the_absent():
    save()
    tonight = start(entries()[:1])
    for line in ("hit ann 2", "join party Cy hp 8 str 9 dex 9 con 9", "hit cy 1", "save party", "hit cy 1"):
        obey(tonight, line)
    assert hp() == [10, 9, 7, 6]


def test_undo_just_after_saving_takes_back_no_wound(begin):
    game = begin()
    assert "stays saved" in game("hit pip 3", "save party Us", "undo").news[0]
    assert (game["Pip"].hp, hp("Us")) == (7, [20, 7])
    game("undo")
    assert (game["Pip"].hp, hp("Us")) == (10, [20, 10])


def test_a_rest_after_a_defeat_heals_and_leaves_it_over(begin):
    game = begin()
    game("save party Us", "hit pip 99", "hit brakka 99", "rest")
    assert (game.view.position, hp("Us")) == ("The foes win", [20, 10])


def test_a_damaged_party_is_named_and_its_encounter_still_opens(run):
    save()
    encounter, path = start(), PARTIES.path("regulars")
    data = json.loads(path.read_text())
    del data["members"][0]["keys"]["hp"]
    path.write_text(json.dumps(data))
    with pytest.raises(StorageError, match="is damaged"):
        read_party("Regulars")
    assert "is damaged" in Encounter.open(encounter.id).view.warning


def test_fighters_whose_names_differ_only_in_signs_or_pictures_are_kept_apart():
    names = ("किला", "केला", "Wolf 🐺", "Wolf 🐉", "Wolf")
    for name in names:
        library.save("fighter", name, {"name": name})
    assert tuple(library.read_entry("fighter", name)["name"] for name in names) == names


def test_a_fighter_that_was_filed_without_them_is_still_found_by_its_own_name():
    library.save("fighter", "क ल", {"name": "किला"})
    assert library.read_entry("fighter", "किला") == {"name": "किला"}
    with pytest.raises(InputError, match="no fighter called"):
        library.read_entry("fighter", "केला")
