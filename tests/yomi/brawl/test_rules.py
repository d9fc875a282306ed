import pytest

from trainer.game import Side
from yomi.errors import InputError
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.moves import Action
from yomi.rulesets.brawl.state import Ending, State

PUNCH, DODGE, GRAB = Action
KNIFE = {"name": "knife", "damage": "d4+2"}


def options(fight, action, side=Side.A, state=None):
    moves = fight.rules.options((state or fight.start).position, side, action)
    return {words.order(fight.rules, side, move): move for move in moves}


def do(fight, action, order, *rolls, side=Side.A, state=None):
    """Win with `action`, choose `order` and roll these totals; no break-up comes."""
    state, totals = State((state or fight.start).position, (side, action)), iter(rolls)
    choice = fight.decision(state).actions[side].index(order)
    step = fight.play(state, *((0, choice) if side else (choice, 0)), lambda r: next(totals) if r.dice else 0)
    assert next(totals, None) is None
    return step.state


@pytest.mark.parametrize(("winner", "loser"), [(PUNCH, GRAB), (DODGE, PUNCH), (GRAB, DODGE)])
def test_each_action_beats_one_other(brawl, winner, loser):
    rules = brawl().rules
    assert rules.win_chances(winner, loser, 0) == (1, 0)
    assert rules.win_chances(loser, winner, 0) == (0, 1)


@pytest.mark.parametrize(("action", "stat"), [(PUNCH, "str"), (DODGE, "dex"), (GRAB, "con")])
def test_a_tie_goes_to_the_higher_stat_then_to_a_coin_or_nobody(brawl, action, stat):
    assert brawl(**{f"b__{stat}": 18}).rules.win_chances(action, action, 0) == (0, 1)
    assert brawl().rules.win_chances(action, action, 0) == (0.5, 0.5)
    assert brawl(rules__equal_stats="nothing").rules.win_chances(action, action, 0) == (0, 0)


def test_a_weapon_is_a_choice_only_if_the_punch_might_be_better(brawl):
    assert list(options(brawl(a__weapon=KNIFE), PUNCH)) == ["strike with the knife"]
    assert list(options(brawl(a__weapon=KNIFE, a__punch="d8"), PUNCH)) == ["strike with the knife", "punch"]
    assert list(options(brawl(a__weapon=KNIFE, a__disarmed=True), PUNCH)) == ["punch"]


def test_a_disarmed_weapon_is_picked_up_with_one_dodge(brawl):
    fight = brawl(b__weapon=KNIFE)
    dropped = do(fight, GRAB, "knock the knife from Bo's hand")
    assert list(options(fight, DODGE, Side.A, dropped)) == ["step aside"]
    assert do(fight, DODGE, "step aside and pick up the knife", side=Side.B, state=dropped) == fight.start


def test_the_item_changes_hands_and_counts_at_a_break_up(brawl):
    fight = brawl(b__item={"name": "idol", "worth": 0.4}, a__max_hp=12)
    loose = do(fight, GRAB, "knock the idol loose")
    taken = do(fight, DODGE, "step aside and snatch up the idol", state=loose)
    scores = [
        fight.value(each._replace(ending=Ending("interrupted"))) for each in (fight.start, loose, taken)
    ]
    assert scores == pytest.approx([0.15, 0.35, 0.55])


def test_a_dodge_cuts_corners_and_the_other_follows_only_if_left_behind(brawl):
    fight = brawl(".#.\n#AB")
    assert fight.scene(do(fight, DODGE, "step north-west")).rows == ("A#.", "#B.")
    assert fight.scene(do(fight, DODGE, "step north-east")).rows == (".#A", "#.B")


def test_with_only_drops_a_winning_dodge_is_fatal_and_with_no_square_there_is_none(brawl):
    fight = brawl("~AB")
    assert do(fight, DODGE, "step west, over the edge").ending[:2] == ("dropped", Side.A)
    assert fight.decision(fight.start).actions == (("punch", "dodge", "grab"), ("punch", "grab"))


def test_a_prop_works_once_and_still_blocks(brawl):
    fight = brawl("p..\n.AB")
    used = do(fight, DODGE, "step north and use the shelf", 4)
    assert used.position.hp == (6, 2)
    assert set(options(fight, DODGE, state=used)) == {"step east", "step south", "step south-west"}


def test_if_both_go_out_the_one_who_acted_has_lost(brawl):
    fight = brawl("pfAB", a__hp=1, b__hp=1)
    assert do(fight, DODGE, "step west onto the fire and use the shelf", 1, 1).ending.loser is Side.A


def test_leaving_ends_the_brawl_at_once(brawl):
    fight = brawl("dAB", b__max_hp=12)
    left = do(fight, DODGE, "step west and leave by the door")
    assert (left.ending, fight.value(left)) == (Ending("left", Side.A), 0.75)


@pytest.mark.parametrize(
    ("settings", "reach"),
    [
        ({"a__str": 17}, 3),
        ({"a__str": 7}, 0),
        ({"a__str": 7, "rules__min_throw": 1}, 1),
        ({"a__str": 17, "rules__modifiers": "osr"}, 2),
        ({"a__str": 12, "rules__modifiers": "osr"}, 0),
        ({"a__str": 16, "terrain__square": "5 ft"}, 2),
        ({"a__throw": 0.3, "terrain__square": 0.1}, 3),
        ({"b__size": "large", "rules__min_throw": 1}, 0),
    ],
)
def test_reach(brawl, settings, reach):
    assert brawl(**settings).rules.reach[Side.A] == reach


@pytest.mark.parametrize(
    ("ground", "order", "rolls", "after", "hp"),
    [
        ("AB...", "throw Bo 2 squares east", (), "..AB.", 5),
        ("AB.#", "slam Bo east into the wall", (3,), ".AB#", 3),
        ("ABp", "slam Bo east into the shelf", (2,), "ABp", 4),
        ("ABf.", "throw Bo 1 square east onto the fire", (4,), ".AB.", 1),
        ("ABd.", "throw Bo 2 squares east", (), "..AB", 5),
    ],
)
def test_throws(brawl, ground, order, rolls, after, hp):
    fight = brawl(ground)
    state = do(fight, GRAB, order, *rolls)
    assert (fight.scene(state).rows, state.position.hp) == ((after,), (6, hp))


def test_no_throw_passes_the_thrower_or_a_hazard(brawl):
    assert not [order for order in options(brawl("~ABf~"), GRAB) if "edge" in order]


def test_climbing_adds_a_die_and_any_dodge_or_throw_is_a_fall(brawl):
    fight = brawl(b__size="huge", a__height=1, rules__fall="d2")
    top = do(fight, GRAB, "climb to height 2")
    assert list(options(fight, GRAB, state=top)) == ["hold on"]
    assert do(fight, PUNCH, "punch", 1, 4, state=top).position.hp == (6, 1)
    assert [str(blow.dice) for blow in options(fight, PUNCH, state=top)["punch"].blows] == ["d3", "d6"]
    shaken = do(fight, DODGE, "step aside", 1, 2, side=Side.B, state=top).position
    thrown = do(fight, GRAB, "throw Ann down", 1, 2, side=Side.B, state=top).position
    assert (shaken.hp, shaken.stance.height, thrown.hp, thrown.stance.height) == ((3, 6), 0, (2, 6), 0)


def test_each_total_is_floored_before_it_is_added(brawl):
    fight = brawl(b__size="large", a__height=1, a__punch="d3-3")
    assert fight.rules.bodies.loss(options(fight, PUNCH)["punch"], Side.A).taken == (
        (0, 1),
        (0, 2),
        (0, 3),
        (0, 4),
    )


def test_the_last_round_ends_the_brawl(brawl):
    assert do(brawl(rules__rounds=1), DODGE, "step aside").ending == Ending("out of rounds")


def test_overruling_heals_knocks_out_and_carries_on(brawl):
    fight = brawl("..AB", a__max_hp=20)
    healed = fight.overrule(fight.start, "a.hp", "+30")
    assert healed.position.hp == (20, 6)
    assert fight.value(healed) > fight.value(fight.start)
    out = fight.overrule(healed, "b.hp", "0")
    assert fight.value(out) == 1
    assert fight.overrule(out, "b.hp", "6") == healed
    assert fight.overrule(fight.overrule(healed, "over", "yes"), "over", "no") == healed
    assert fight.scene(fight.overrule(healed, "squares", "1,2 1,1")).rows == ("BA..",)


@pytest.mark.parametrize(
    ("key", "value", "mend"),
    [
        ("a.hpp", "3", "`a.hp`"),
        ("a.hp", "7", "0 to 6"),
        ("a.square", "1,1", "neighbouring"),
        ("b.square", "9,9", "floor"),
    ],
)
def test_an_impossible_overrule_says_why(brawl, key, value, mend):
    fight = brawl("..AB")
    with pytest.raises(InputError, match=mend):
        fight.overrule(fight.start, key, value)
