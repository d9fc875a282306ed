"""One test for each sentence of the rules, played with dice that the test chooses."""

from fractions import Fraction

import icepool
import pytest

from trainer.game import IDLE, Side
from yomi.errors import InputError
from yomi.rulesets.fisticuffs import outcomes
from yomi.rulesets.fisticuffs.odds import odds
from yomi.rulesets.fisticuffs.outcomes import applied, rolled
from yomi.rulesets.fisticuffs.rules import Action, Actor, Fall, Rules

BLAST = {"name": "Blast", "av": 14, "damage": 10, "ranged": True, "escapes": True}
CLAW = {"name": "Claw", "av": 14, "damage": 10}
LIN = {"name": "Lin", "av": 14, "damage": 8, "shots": [6, 2]}
HOLDING = {"holding": True}


class Turn:
    """One action at a scenario's start, by whoever the test names."""

    def __init__(self, scenario, action, *dice, by=Actor.A, defend=False):
        rules, dice = Rules(scenario), list(dice)
        turn = rules.turn(by, rules.start.clock, rules.start.holder)
        move = next(moves for moves in turn if moves[0].action == action)[-1 if defend else 0]
        effect, self.checks = rolled(rules, rules.start, move, lambda *_: dice.pop(0))
        assert not dice
        after = applied(rules, rules.start, move, effect)
        self.a, self.b = after.conditions
        self.holder, self.shots, self.score = after.holder, rules.shots(after.clock), rules.score(after)
        self.rolls = [(check.value, check.difficulty) for check in self.checks]


def actions(scenario, actor):
    rules = Rules(scenario)
    return " ".join(rules.actions(actor, rules.start.holder))


def play(duel, state, action, *dice):
    dice = list(dice)
    picks = [own.index(action) if action in own else 0 for own in duel.decision(state).actions]
    return duel.play(state, *picks, lambda _: dice.pop(0)).state


# The base game


def test_the_roll_is_icepools():
    die = icepool.d6.explode(depth=24)
    swerve = die - die
    for result in range(-45, 46):
        assert abs(outcomes.exact_at_least(result) - swerve.probability(">=", result)) < Fraction(1, 10**18)
        assert outcomes.exactly(result) == pytest.approx(float(swerve.probability(result)), rel=1e-9)
    for result in (-9, -1, 0, 7):
        assert outcomes.excess(result) == pytest.approx(float((swerve - result).clip(0).mean()))


def test_the_roll_is_0_or_more_four_times_in_seven():
    assert outcomes.exact_at_least(0) == Fraction(4, 7)
    assert sum(outcomes.table_results().values()) == pytest.approx(1, abs=1e-15)


def test_an_outcome_of_0_succeeds(scenario):
    assert Turn(scenario(), "strike", -2).b.wounds == 3
    assert Turn(scenario(), "strike", -3).b.wounds == 0


def test_impairment_comes_off_attack_and_defence(scenario):
    assert Turn(scenario(a={"daze": 2}, b={"daze": 4}), "strike", 0).rolls == [(13, 9)]


def test_impairment_comes_off_ones_own_strength_but_not_a_difficulty(scenario):
    assert Turn(scenario(a={"daze": 2}, b={"daze": 4}), "hold", 0, 0).rolls[1] == (6, 6)


def test_impaired_values_stop_at_0(scenario):
    both = scenario(a={"daze": 20}, b={"daze": 20})
    assert Turn(both, "hold", 0, 0).rolls == [(0, 0), (0, 6)]
    assert Turn(both, "strike", 0, defend=True).rolls == [(0, 3)]


@pytest.mark.parametrize(("wounds", "value"), [(24, 15), (25, 14), (29, 14), (30, 13)])
def test_each_wound_threshold_impairs_by_1(scenario, wounds, value):
    assert Turn(scenario(a={"wounds": wounds}), "strike", 0).rolls[0][0] == value


def test_impairment_adds_wounds_daze_and_hold(scenario):
    hurt = scenario(a={"wounds": 5, "impaired_at": [2, 4, 9], "daze": 3}, b=HOLDING)
    assert Turn(hurt, "strike", 0).rolls[0][0] == 15 - 2 - 3 - 6


def test_the_difficulty_is_the_targets_dodge(scenario):
    assert Turn(scenario(b={"dodge": 9}), "strike", 0).rolls == [(15, 9)]


@pytest.mark.parametrize(
    ("dodge", "action", "difficulty"), [(14, "strike", 17), (9, "strike", 16), (9, "special", 12)]
)
def test_a_defence_is_the_higher_of_dodge_and_a_melee_parry(scenario, dodge, action, difficulty):
    turn = Turn(scenario(a={"special": BLAST}, b={"dodge": dodge}), action, 0, defend=True)
    assert (turn.rolls[0][1], turn.shots[1]) == (difficulty, 2)


def test_a_defence_needs_a_shot(scenario):
    assert Turn(scenario(b={"shot": 0}), "strike", 0, defend=True).rolls == [(15, 13)]


def test_a_useless_parry_leaves_the_passive_value_and_still_costs_its_shot(scenario):
    turn = Turn(scenario(a={**HOLDING, "special": CLAW}, b={"dodge": 20}), "special", 0, defend=True)
    assert (turn.rolls, turn.shots[1]) == ([(14, 12)], 2)


def test_a_hit_deals_outcome_plus_damage_less_toughness(scenario):
    assert Turn(scenario(a={"damage": 11}), "strike", 1).b.wounds == 3 + 11 - 6
    assert Turn(scenario(a={"damage": 1}, b={"wounds": 4}), "strike", 1).b.wounds == 4


def test_damage_defaults_to_strength_plus_1(scenario):
    assert Turn(scenario(), "strike", 1).b.wounds == 3 + 9 - 6


def test_a_fighter_is_out_at_out_at(scenario):
    assert Turn(scenario(b={"wounds": 28}), "strike", 0).b == (34, 0, None)
    assert Turn(scenario(b={"wounds": 29}), "strike", 0).b == (35, 0, Fall.OUT)
    assert Turn(scenario(b={"out_at": 5}), "strike", 0).b.fall is Fall.OUT


def test_a_mook_takes_no_wounds_and_is_out_on_5_from_anything_but_a_hold(scenario):
    mook = scenario(b={"mook": True})
    assert Turn(mook, "strike", 2).b == (0, 0, None)
    assert Turn(mook, "strike", 3).b == (0, 0, Fall.OUT)
    assert Turn(mook, "hold", 9, 9).b == (0, 0, None)


def test_a_sequence_starts_on_speed_plus_a_d6(scenario):
    tired = {"wounds": 33}
    duel = scenario(a={**tired, "shot": 1}, b={**tired, "shot": 0}, rules={"sequences": 2}).solve()
    assert duel.rules.shots(play(duel, duel.start, "wait", 6, 1).clock) == (13, 6, 0, 0)


def test_an_action_costs_3_shots_down_to_0(scenario):
    assert Turn(scenario(), "strike", 0).shots[0] == 1
    assert Turn(scenario(a={"shot": 2}), "strike", 0).shots[0] == 0


@pytest.mark.parametrize(
    ("shots", "actor"),
    [
        ((5, 5, 5, 5), Actor.A),
        ((4, 5, 5, 5), Actor.B),
        ((4, 4, 5, 5), Actor.A_PARTNER),
        ((4, 4, 4, 5), Actor.B_PARTNER),
    ],
)
def test_the_highest_shot_acts_and_ties_go_in_order(scenario, shots, actor):
    a, b = ({"shot": shots[i], "partner": {**LIN, "shots": [shots[i + 2]]}} for i in (0, 1))
    rules = Rules(scenario(a=a, b=b))
    assert rules.to_act(rules.start.clock) is actor


def test_nobody_acts_on_shot_0(scenario):
    duel = scenario(a={"shot": 1}, b={"shot": 0}).solve()
    assert duel.decision(play(duel, duel.start, "wait")) is None


# Holds


def test_a_hold_is_an_attack_and_then_a_strength_check_and_deals_no_damage(scenario):
    turn = Turn(scenario(), "hold", 5, -2)
    assert (turn.rolls, turn.holder, turn.b.wounds) == ([(15, 13), (8, 6)], Side.A, 0)
    assert Turn(scenario(), "hold", 5, -3).holder is None
    assert Turn(scenario(), "hold", -3).holder is None


def test_a_hold_survives_wounds(scenario):
    turn = Turn(scenario(b=HOLDING), "strike", 9)
    assert (turn.b.wounds, turn.holder) == (8, Side.B)


def test_a_hold_and_daze_survive_the_end_of_a_sequence(scenario):
    a, b = {**HOLDING, "shot": 1, "wounds": 33}, {"shot": 0, "daze": 2, "wounds": 33}
    duel = scenario(a=a, b=b, rules={"sequences": 2}).solve()
    state = play(duel, duel.start, "wait", 1, 1)
    assert (state.clock.sequences, state.holder, state.conditions[1].daze) == (1, Side.A, 2)


def test_the_held_are_impaired_by_the_holders_strength(scenario):
    assert Turn(scenario(b=HOLDING), "strike", 0).rolls == [(15 - 6, 13)]


def test_the_held_may_attack_but_not_start_a_hold(scenario):
    assert actions(scenario(b=HOLDING), Actor.A) == "strike incapacitate escape wait"


def test_the_held_may_parry_but_not_dodge(scenario):
    melee, ranged = (scenario(a={**HOLDING, "special": power}, b={"dodge": 14}) for power in (CLAW, BLAST))
    assert Turn(melee, "special", 0, defend=True).rolls == [(14, 13 - 8 + 3)]
    turn = Turn(ranged, "special", 0, defend=True)
    assert (turn.rolls, turn.shots[1]) == ([(14, 14 - 8)], 3)


def test_an_escape_ignores_only_the_holds_impairment(scenario):
    held = scenario(a={"wounds": 25, "daze": 2}, b={**HOLDING, "wounds": 30})
    turn = Turn(held, "escape", 1)
    assert (turn.rolls, turn.holder) == ([(5, 6)], None)
    assert Turn(held, "escape", 0).holder is Side.B


def test_a_special_escape_is_fully_impaired_and_deals_no_damage(scenario):
    turn = Turn(scenario(a={"special": BLAST, "daze": 2}, b=HOLDING), "special_escape", 9)
    assert (turn.rolls, turn.holder, turn.b.wounds) == ([(14 - 2 - 6, 6)], None, 0)
    assert "special_escape" not in actions(scenario(a={"special": CLAW}, b=HOLDING), Actor.A)


def test_the_holder_may_not_attack_but_may_release_for_1_shot(scenario):
    assert actions(scenario(a=HOLDING), Actor.A) == "release wait"
    turn = Turn(scenario(a=HOLDING), "release")
    assert (turn.holder, turn.shots[0]) == (None, 3)


@pytest.mark.parametrize("die", [-20, 0])
def test_the_holders_special_finds_the_target_impaired_and_ends_the_hold(scenario, die):
    turn = Turn(scenario(a={**HOLDING, "special": BLAST}), "special", die)
    assert (turn.rolls, turn.holder) == ([(14, 5)], None)


def test_strangling_is_such_a_special_attack(scenario):
    choke = scenario(a=HOLDING, rules={"strangle": True})
    turn = Turn(choke, "incapacitate", -1)
    assert (turn.rolls, turn.holder, turn.b) == ([(15, 5)], None, (0, 4, None))
    assert Turn(choke, "incapacitate", 0).b.fall is Fall.UNCONSCIOUS


def test_the_holder_has_no_defence_or_cover_against_the_held(scenario):
    turn = Turn(scenario(b=HOLDING), "strike", 0, defend=True)
    assert (turn.rolls, turn.shots[1]) == ([(9, 13)], 3)


@pytest.mark.parametrize("ranged", [False, True])
@pytest.mark.parametrize(
    ("die", "defend", "wounds"),
    [
        (-2, False, (0, 0)),
        (-1, False, (1, 0)),
        (1, False, (3, 0)),
        (2, False, (0, 2)),
        (4, True, (6, 0)),
        (5, True, (0, 2)),
    ],
)
def test_a_third_party_hits_the_hostage_from_bare_up_to_shielded(scenario, ranged, die, defend, wounds):
    stand_off = scenario(a={"partner": {**LIN, "ranged": ranged}}, b=HOLDING)
    turn = Turn(stand_off, "strike", die, by=Actor.A_PARTNER, defend=defend)
    assert (turn.a.wounds, turn.b.wounds, turn.shots[1]) == (*wounds, 3 - defend)


def test_cover_is_the_holders_own(scenario):
    stand_off = scenario(a={"partner": LIN, "cover": 9}, b={**HOLDING, "cover": 1})
    assert Turn(stand_off, "strike", 0, by=Actor.A_PARTNER).b.wounds == 2


def test_circumstances_may_forbid_the_hostage_parry(scenario):
    stand_off = scenario(a={"partner": LIN}, b=HOLDING, rules={"hostage_parry": False})
    turn = Turn(stand_off, "strike", 2, by=Actor.A_PARTNER, defend=True)
    assert (turn.b.wounds, turn.shots[1]) == (2, 3)


def test_read_literally_every_hit_lands_on_the_hostage(scenario):
    stand_off = scenario(a={"partner": LIN}, b=HOLDING, rules={"hostage": "always"})
    turn = Turn(stand_off, "strike", 15, by=Actor.A_PARTNER)
    assert (turn.a.wounds, turn.b.wounds) == (17, 0)


def test_the_holders_own_partner_attacks_as_usual(scenario):
    turn = Turn(scenario(a={**HOLDING, "partner": LIN}), "strike", 0, by=Actor.A_PARTNER)
    assert (turn.rolls, turn.b.wounds, turn.holder) == ([(14, 5)], 11, Side.A)


# Incapacitating


def test_an_incapacitated_mook_is_unconscious(scenario):
    mook = scenario(b={"mook": True, "constitution": 0})
    assert Turn(mook, "incapacitate", 2).b == (0, 0, None)
    assert Turn(mook, "incapacitate", 3).b.fall is Fall.UNCONSCIOUS


@pytest.mark.parametrize(("die", "daze"), [(0, 0), (3, 0), (4, 1), (9, 6)])
def test_a_named_target_gains_outcome_less_constitution_in_daze_and_no_wounds(scenario, die, daze):
    assert Turn(scenario(), "incapacitate", die).b == (0, daze, None)


def test_all_impairment_counts_towards_a_knock_out(scenario):
    worn = scenario(a={**HOLDING, "partner": LIN}, b={"wounds": 25, "daze": 2, "highest_av": 14})
    assert Turn(worn, "incapacitate", -5, by=Actor.A_PARTNER).b == (25, 4, None)
    assert Turn(worn, "incapacitate", -4, by=Actor.A_PARTNER).b.fall is Fall.UNCONSCIOUS


def test_a_knock_out_needs_new_daze(scenario):
    groggy = scenario(b={"daze": 13})
    assert Turn(groggy, "incapacitate", -10).b.fall is None
    assert Turn(groggy, "strike", 0).b.fall is None
    assert Turn(groggy, "incapacitate", -9).b.fall is Fall.UNCONSCIOUS


def test_daze_impairs_the_next_action_and_then_ends(scenario):
    turn = Turn(scenario(a={"daze": 4}), "strike", 0)
    assert (turn.rolls[0][0], turn.a.daze) == (11, 0)


def test_clearing_ones_head_costs_1_shot(scenario):
    turn = Turn(scenario(a={"daze": 4}), "wait")
    assert (turn.a.daze, turn.shots[0]) == (0, 3)


def test_daze_adds_up_and_outlasts_a_defence_or_a_partners_turn(scenario):
    assert Turn(scenario(b={"daze": 2}), "incapacitate", 7, defend=True).b.daze == 2 + 3
    assert Turn(scenario(a={"daze": 2, "partner": LIN}), "wait", by=Actor.A_PARTNER).a.daze == 2


def test_fu_av_helps_martial_arts_attacks_before_impairment(scenario):
    fu = scenario(a={"fu": {"av": 3}, "daze": 16, "special": {**CLAW, "av": 17}})
    values = [Turn(fu, action, -9).rolls[0][0] for action in ("strike", "hold", "incapacitate", "special")]
    assert values == [2, 2, 2, 1]
    assert Turn(scenario(b={"fu": {"av": 3}}), "strike", 0, defend=True).rolls == [(15, 16)]


def test_fu_damage_helps_only_a_strike(scenario):
    fu = scenario(a={"fu": {"damage": 4}, "special": CLAW})
    assert Turn(fu, "strike", 0).b.wounds == 2 + 9 + 4 - 6
    assert Turn(fu, "special", 0).b.wounds == 1 + 10 - 6
    assert Turn(fu, "incapacitate", 5).b == (0, 2, None)


def test_there_is_no_free_hit_on_the_unconscious(scenario):
    asleep = odds(scenario(b={"unconscious": True, "daze": 9}))
    assert asleep.actors == odds(scenario()).actors
    assert "Thug wakes" in asleep.notes[0]


def test_a_duel_cannot_start_with_the_unconscious(scenario):
    with pytest.raises(InputError, match=r"b\.unconscious"):
        scenario(b={"unconscious": True}).solve()


# The duel as a game


def test_a_free_fighters_actions(scenario):
    assert actions(scenario(a={"special": BLAST}), Actor.A) == "strike special hold incapacitate wait"


def test_defend_costs_nothing_unless_an_attack_comes(scenario):
    assert Turn(scenario(), "wait", defend=True).shots[1] == 3
    assert Turn(scenario(b=HOLDING), "escape", 0, defend=True).shots[1] == 3


def test_the_defender_hears_the_action_first(scenario):
    duel = scenario().solve()
    assert duel.decision(duel.start).actions[1] == IDLE
    heard = duel.decision(play(duel, duel.start, "hold"))
    assert heard.actions == (IDLE, ("stand", "defend"))
    assert heard.prompt == "Wei goes for a hold on Thug: 15 against 13, or 16 with a dodge"


def test_in_secret_both_pick_at_once(scenario):
    duel = scenario(b={"shot": 5}, rules={"secret": True}).solve()
    decision = duel.decision(duel.start)
    assert decision.actions == (("stand", "defend"), ("strike", "hold", "incapacitate", "wait"))
    assert (decision.payoffs == duel.payoffs(duel.start).T).all()


def test_only_a_melee_partner_may_incapacitate(scenario):
    assert actions(scenario(a={"partner": LIN}), Actor.A_PARTNER) == "strike incapacitate wait"
    assert actions(scenario(a={"partner": {**LIN, "ranged": True}}), Actor.A_PARTNER) == "strike wait"


def test_a_partner_acts_on_each_listed_shot_of_every_sequence(scenario):
    idle = {"shot": 0, "wounds": 33, "speed": 0}
    duel = scenario(a={**idle, "partner": {**LIN, "shots": [2, 6]}}, b=idle, rules={"sequences": 2}).solve()
    second = play(duel, duel.start, "wait")
    states = duel.start, second, play(duel, second, "wait", 1, 1)
    assert [duel.decision(state).prompt for state in states] == [f"Lin acts on shot {n}" for n in (6, 2, 6)]


def test_an_incapacitating_attack_dazes_the_hostage(scenario):
    stand_off = scenario(a={"partner": LIN, "constitution": 1}, b=HOLDING)
    turn = Turn(stand_off, Action.INCAPACITATE, 1, by=Actor.A_PARTNER)
    assert (turn.a.daze, turn.b.daze) == (1, 0)


@pytest.mark.parametrize(("aim", "for_out"), [("defeat", 1), ("capture", 0)])
def test_scores_for_a_fall(scenario, aim, for_out):
    duel = scenario(rules={"aim": aim})
    assert Turn(duel, "incapacitate", 40).score == 1
    assert Turn(duel, "strike", 40).score == for_out
    assert Turn(duel, "incapacitate", 40, by=Actor.B).score == 0
    assert Turn(duel, "strike", 40, by=Actor.B).score == 0


def test_a_capture_counts_if_bs_own_partner_puts_b_out(scenario):
    duel = scenario(a=HOLDING, b={"partner": LIN, "wounds": 34}, rules={"aim": "capture"})
    turn = Turn(duel, "strike", 1, by=Actor.B_PARTNER)
    assert (turn.b.fall, turn.score) == (Fall.OUT, 1)


def test_scores_when_time_runs_out(scenario):
    a, b = {"shot": 1, "wounds": 7}, {"shot": 0, "wounds": 10, "out_at": 20}
    capture = {"aim": "capture"}
    assert Turn(scenario(a=a, b=b), "wait").score == pytest.approx(0.5 + 0.5 * (0.5 - 0.2))
    assert Turn(scenario(a=a | HOLDING, b=b, rules=capture), "wait").score == 1
    assert Turn(scenario(a=a, b=b | HOLDING, rules=capture), "wait").score == 0
    assert Turn(scenario(a=a, b=b, rules=capture), "wait").score == 0
