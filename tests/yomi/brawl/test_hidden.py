"""A brawl with a hidden fighter: its keys, its answer, and its advice in play."""

import json
import threading
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from solver.hidden.guarantee import guarantee_of
from solver.hidden.guess import cautious_guess, guessed_mixes
from solver.hidden.known import solve_known
from solver.hidden.layout import Layout
from solver.hidden.memory import Lanes, Recall
from trainer.analysis.scoring import costs
from trainer.game import Side, draw, random_roller
from yomi import InputError, load_scenario, report
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.hidden import solve
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.moves import NO_LORE
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.ahead import SOLVE_AHEAD
from yomi.rulesets.brawl.solving.budget import Extent

REFERENCE = Path(__file__).parent / "reference" / "hidden"
ANSWERS = json.loads((REFERENCE / "answers.json").read_text())
HERO, FOE = "Tamsin hp 16 str 14 dex 16 con 14", "Stranger hp 14 str 16 dex 12 con 15"


@pytest.fixture(autouse=True)
def _less_patient(monkeypatch, request):
    if "slow" not in request.keywords:
        monkeypatch.setitem(
            solve.EFFORTS, "full", solve.EFFORTS["full"]._replace(cells=30_000, rounds=(30, 30))
        )


def fight(foe=f"{FOE} hidden", hero=HERO, **settings):
    return load_scenario(a=hero, b=foe, settings={k.replace("__", "."): v for k, v in settings.items()})


def after(brawl, *exchanges, state=None, roll=lambda wanted: min(wanted.chances)):
    """The state after these pairs of actions, such as "pd", with the lowest dice and the advised choices."""
    state = state or brawl.start
    for pair in exchanges:
        state = brawl.play(state, *map("pdg".index, pair), roll).state
        while (decision := brawl.decision(state)) and not decision.secret:
            picks = (int(decision.seen_by(side).plan(side).mix.argmax()) for side in Side)
            state = brawl.play(state, *picks, roll).state
    return state


@pytest.mark.slow
@pytest.mark.parametrize("name", ANSWERS)
def test_the_answer_is_within_the_bounds_of_a_separate_solver(name, run_json):
    got, want = run_json("solve", REFERENCE / f"{name}.toml"), ANSWERS[name]
    hidden, own = got["hidden"], got["value"] if want["unaware"] == "a" else 1 - got["value"]
    assert hidden["unaware"] == want["unaware"] and hidden["proven"]
    assert want["guaranteed"] - 0.012 < hidden["guaranteed"] <= own <= want["at_most"] + 0.005
    assert hidden["if_known"] == pytest.approx(want["if_known"], abs=1e-3)
    assert own - got["error"] <= want["guaranteed"] <= own + got["error"]


@pytest.mark.parametrize(
    ("line", "keys", "doubts"),
    [
        (f"{FOE} hidden", {"hidden": True}, {0: 0.5, 1: 0.5, 2: 0.5}),
        ("Stranger hidden hp 14 str 16 dex 12 con 15", {"name": "Stranger"}, {0: 0.5, 1: 0.5, 2: 0.5}),
        ("Hidden Blade hp 14 str 16 dex 12 con 15", {"name": "Hidden Blade"}, {}),
        ("Stranger str ? dex 12 con? hp 14", {"name": "Stranger", "str": "?", "con": "?"}, {0: 0.5, 2: 0.5}),
        (f"{FOE} hidden.str 80% hidden.dex 0", {"hidden": {"str": 0.8, "dex": 0.0}}, {0: 0.8}),
        (f"{FOE} size large hidden", {}, {0: 0.5, 1: 0.5}),
    ],
)
@pytest.mark.sweep
def test_what_is_hidden_is_read_and_written_back(line, keys, doubts):
    scenario = fight(line)
    assert keys.items() <= scenario.b.data().items()
    assert BrawlScenario.read(scenario.data()).data() == scenario.data()
    assert scenario.solve().rules.doubts == doubts


def test_an_unknown_score_counts_as_ten_for_dice_and_reach():
    rules = fight("Stranger hp 4 str ? dex ? con ?").solve().rules
    assert (str(rules.fighters[1].punch), str(rules.fighters[1].trick), rules.reach[1]) == ("d3", "d3", 0)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["cliff", "--hidden", "b", "--set", "a.hidden=true"], "only one can be hidden"),
        (["--a", "X hp 9 str ? dex 9 con 9", "--b", "Y hp 9 str 9 dex ? con 9"], "only one can be hidden"),
        (["cliff", "--set", "b.hidden.str=1.5"], "b.hidden.str: is '1.5'. Write a number from 0 to 1"),
        (["cliff", "--set", "b.hidden.str=1"], "b.hidden.str: is 1, but the scores are 14 against 16"),
        (["cliff", "--set", "b.hidden.dex=0"], "b.hidden.dex: is 0, but the scores are 14 against 12"),
        (["cliff", "--set", "b.hidden.wis=0.5"], "b.hidden.wis: is not a key here"),
        (["cliff", "--set", "b.hidden=perhaps"], "Write true, or chances"),
        (["alive", "--hidden", "b"], "--hidden: is for brawls only"),
        (["feint", "--set", "b.hidden=true"], "b.hidden: is for brawls only"),
        (["feint", "--hidden", "a"], "--hidden: is for brawls only"),
    ],
)
def test_what_cannot_be_hidden_is_refused(run, flags, words):
    assert words in " ".join(run("solve", *flags, status=2).stderr.replace("`", "").split())


@pytest.mark.parametrize("name", ["open-ground", "cliff"])
def test_with_chances_of_0_and_1_the_answer_is_the_open_one(name, run_json):
    scores = ["--set", "a.str=16", "--set", "a.dex=12", "--set", "a.con=14", "--set", "b.str=14"]
    plain = run_json("solve", name, *scores, "--set", "b.dex=14", "--set", "b.con=16")
    sure = ["--set", "b.hidden={ str = 0, dex = 1, con = 1 }"]
    for con in ("16", "?"):
        got = run_json("solve", name, *scores, "--set", "b.dex=14", "--set", f"b.con={con}", *sure)
        assert all(got[key] == plain[key] for key in ("value", "error", "mix", "payoffs"))
        assert got["hidden"]["guaranteed"] == pytest.approx(plain["value"], abs=1e-6)
        assert got["hidden"]["if_known"] == plain["value"]


@pytest.mark.slow
def test_fixed_damage_is_counted_point_for_point_before_more_is_remembered(monkeypatch):
    """Rounded hit points lose the count of blows left, which costs 4 wins in 100 here."""
    blows = {"a.hp": 29, "a.wrench": "3", "b.hp": 33, "b.punch": "9", "b.trick": "4", "b.wrench": "3"}
    doubts = {"b.hidden": {"str": 0.5, "dex": 0.3, "con": 0.7}}
    scenario = load_scenario(REFERENCE / "masked.toml", settings=blows | doubts)
    usual = report(scenario.study(), simulate=False)
    monkeypatch.setitem(solve.EFFORTS, "full", solve.EFFORTS["full"]._replace(cells=10**6, rounds=(100, 100)))
    assert usual.proven and report(scenario.study(), simulate=False).guaranteed - usual.guaranteed < 0.01


@pytest.mark.slow
def test_the_advice_by_a_drop_keeps_up_with_a_cautious_guess():
    """The search alone is 7 wins in 100 behind it here."""
    hero = "Kess hp 68 str 18 dex 12 con 15 weapon longsword d8+4 blows 2"
    foe = "Knight hp 52 str 16 dex 11 con 14 weapon greatsword 2d6+3 blows 2 hidden"
    scenario = load_scenario(a=hero, b=foe, terrain="cliff")
    rules = Rules(scenario)
    plan = solve.Plan(Extent.around(rules, rules.start), solve.EFFORTS["full"])
    layout = Layout(plan.fine, solve_known(plan.fine), Lanes(plan.fine, Recall(0)))
    guessed = guarantee_of(layout, plan.start, guessed_mixes(layout, cautious_guess(layout, plan.start)))
    found = report(scenario.study(), simulate=False)
    assert found.proven and found.guaranteed > guessed - 0.03


def test_what_a_seat_is_marked_against_is_solved_while_the_player_thinks(monkeypatch):
    threads, real = [], solve._solution

    def noting(*args, **options):
        threads.append(threading.current_thread().name)
        return real(*args, **options)

    monkeypatch.setattr(solve, "_solution", noting)
    brawls = ahead, plain = [fight(FOE).solve() for _ in range(2)]
    hurt = after(plain, "pg", "gp")
    for brawl in brawls:
        brawl.blind(Side.A).decision(hurt)
    ahead.prepare(ahead.start)  # As after an undo, to more hit points than were solved for.
    got = ahead.blind(Side.A).decision(ahead.start)
    assert threads[2:] == [SOLVE_AHEAD]
    assert (got.payoffs == plain.blind(Side.A).decision(plain.start).payoffs).all()


@pytest.mark.slow
def test_nearly_sure_chances_on_a_map_give_nearly_the_open_answer():
    sure = {"b.hidden": {"str": 0.001, "dex": 0.999}, "rules.style": "lively"}
    plain = load_scenario("cliff", settings={"rules.style": "lively"}).solve()
    found = report(load_scenario("cliff", settings=sure).study(), simulate=False)
    assert found.proven and plain.value(plain.start) - 0.01 < found.guaranteed <= found.if_known
    assert found.if_known == pytest.approx(plain.value(plain.start), abs=2e-3)


@pytest.mark.slow
def test_the_advice_in_play_gets_what_is_guaranteed():
    """Against the best reply over every history of the fight itself, with dice and a weapon to knock away."""
    arms = {"a__hp": 8, "b__hp": 8, "a__weapon": "knife 3", "b__punch": "d2+1", "a__trick": 2, "b__trick": 2}
    arms |= {"a__wrench": 2, "b__wrench": 2, "a__throw": 0, "b__throw": 0, "rules__rounds": 3}
    brawl = fight(f"{FOE} hidden.str 30% hidden.dex 60%", **arms).study()

    def outcomes(state, a, b):
        found, scripts = [], [((), 1.0)]
        for script, chance in scripts:
            rolls = list(script)

            def roll(wanted, rolls=rolls, script=script, chance=chance):
                if not rolls:
                    scripts.extend(((*script, each), chance * p) for each, p in wanted.chances.items())
                    raise StopIteration
                return rolls.pop(0)

            try:
                found.append((chance, brawl.play(state, a, b, roll).state))
            except StopIteration:
                continue
        return found

    @cache
    def least(state):
        if (decision := brawl.decision(state)) is None:
            return brawl.value(state)
        mix = decision.plan(Side.A).mix
        return min(
            sum(mix[a] * p * least(then) for a in np.flatnonzero(mix) for p, then in outcomes(state, a, b))
            for b in range(len(decision.actions[Side.B]))
        )

    got = 0.0
    for punch, dodge in product((False, True), repeat=2):
        start = brawl.start._replace(
            position=brawl.start.position._replace(lore=NO_LORE._replace(tossed=(punch, dodge, None)))
        )
        got += (0.3 if punch else 0.7) * (0.6 if dodge else 0.4) * least(start)
    found = report(brawl, simulate=False)
    assert found.proven and found.guaranteed <= got < found.guaranteed + 0.002 < found.if_known - 0.01


def test_the_hidden_mix_is_that_of_the_real_scores_and_a_coin_is_averaged(run_json):
    flags = ["solve", "--a", HERO, "--hidden", "b", "--b"]
    found = {con: run_json(*flags, f"Stranger hp 14 str 16 dex 12 con {con}") for con in (13, 14, 15)}
    low, level, high = (np.array([*each["mix"]["b"].values()]) for each in found.values())
    assert high[2] > low[2] + 0.1 and level == pytest.approx((low + high) / 2, abs=1e-6)
    assert (
        len({json.dumps([each["value"], each["mix"]["a"], each["hidden"]]) for each in found.values()}) == 1
    )


@pytest.mark.slow
def test_a_player_gets_one_table_and_a_game_master_the_bluff(run):
    player = run("solve", "--a", HERO, "--b", "Stranger hp 14 str ? dex ? con ?").stdout
    master = " ".join(run("solve", "--a", HERO, "--b", FOE, "--hidden", "b").stdout.split())
    assert player.count("d20:") == 1 and "Tamsin wins" in player and "real scores" not in player
    assert (
        master.count("d20:") == 2 and "The bluff: Stranger" in master and "keeping them from Tamsin" in master
    )


def test_live_play_is_quick_until_the_full_answer_is_in_the_cache():
    scenario = fight()
    assert "quick estimate" in (quick := scenario.solve()).caveat(quick.start)
    assert not report(quick, simulate=False).to_json()["hidden"]["proven"]
    full = scenario.study()
    live = fight("Stranger hp 14 str 16 dex 12 con 3 hidden").solve()
    assert not live.caveat(live.start) and live.value(live.start) == full.value(full.start)


def test_a_fight_too_large_to_prove_gets_a_labelled_estimate(monkeypatch):
    monkeypatch.setitem(solve.EFFORTS, "full", solve.EFFORTS["full"]._replace(proof=100))
    found = report(fight().study(), simulate=False).to_json()
    assert found["approximate"] and not found["hidden"]["proven"] and found["error"] >= 0.5
    assert found["warnings"][0].startswith("An estimate")


def test_play_says_what_has_been_learned():
    brawl = fight("Stranger hp 30 str 16 dex 18 con 15 hidden", a__hp=60).solve()
    assert brawl.scene(after(brawl, "gg")).seen[0].startswith("Stranger won the grab tie.")
    assert (
        brawl.scene(after(brawl, "dd", "dp", "dp", "dp"))
        .seen[0]
        .startswith(
            "Stranger won the dodge tie. Stranger has punched three times, so probably owns that tie too"
        )
    )


def test_a_tie_that_a_ruling_settles_shows_nothing():
    brawl = fight("Ogre hp 40 str 19 dex 8 con 16 size large hidden", a__height=1).solve()
    state = after(brawl, "pp")
    assert state.position.hp[1] < 40 and state.position.lore.shown == NO_LORE.shown


def test_one_secret_coin_settles_equal_scores_for_the_whole_brawl():
    brawl, winners = fight("Stranger hp 60 str 16 dex 16 con 15 hidden", a__hp=60).solve(), set()
    for seed in range(8):
        state, roll, own = brawl.start, random_roller(np.random.default_rng(seed)), set()
        for _ in range(3):
            step = brawl.play(state, 1, 1, roll)
            state = brawl.load(json.loads(json.dumps(brawl.dump(step.state))))
            assert state == step.state and "coin" not in step.story
            own.add(step.winner)
        assert len(own) == 1
        winners |= own
    assert winners == set(Side)


def test_with_every_tie_seen_the_advice_is_the_open_one():
    foe, more = "Stranger hp 24 str 16 dex 12 con 15", {"a__hp": 40, "a__throw": 0, "b__throw": 0}
    brawl, plain = fight(f"{foe} hidden", **more).solve(), fight(foe, **more).solve()
    state = after(brawl, "pp", "dd", "gg")
    known = plain.decision(state._replace(position=state.position._replace(lore=NO_LORE)))
    assert brawl.decision(state).payoffs == pytest.approx(known.payoffs, abs=1e-5)


@pytest.mark.parametrize("name", ["cliff", "covering-fire", "packed-in", "idol", "giant"])
@pytest.mark.sweep
def test_each_side_is_advised_by_what_it_knows_to_the_end(name):
    """No advised move is a mistake, and the public decision is the same whatever the real scores."""
    rng, sheets = np.random.default_rng(1), ({"b.dex": 3, "b.con": 3}, {"b.dex": 9, "b.con": 30})
    brawl, other = (Brawl(load_scenario(name, settings={"b.hidden": True} | each)) for each in sheets)
    state = brawl.start
    for _ in range(12):
        if (decision := brawl.decision(state)) is None:
            break
        twin = other.decision(state)
        assert (decision.payoffs == twin.payoffs).all() and decision.situation == twin.situation
        assert brawl.scene(state) == other.scene(state)
        picks = [draw(decision.seen_by(side).plan(side).mix, rng) for side in Side]
        assert not any(costs(decision.seen_by(side), side)[picks[side]] for side in Side)
        state = brawl.play(state, *picks, random_roller(rng)).state
    assert state.position.lore.played


def test_a_stored_state_forgets_what_changed_scores_make_untrue():
    brawl = fight().solve()
    saved = brawl.dump(after(brawl, "dd"))
    assert fight(f"{FOE} hidden", b__dex=18).solve().load(saved).position.lore.shown == NO_LORE.shown
    assert fight(FOE).solve().load(saved).position.lore == NO_LORE
    with pytest.raises(InputError):
        brawl.load(saved | {"lore": {"shown": {"kick": True}}})


@pytest.mark.parametrize(
    "command",
    [
        ["advise", "--motive", "hurt"],
        ["advise", "--npc", "a", "--temperament", "brute"],
        ["challenge", "--by", "b"],
        ["shoot", "--at", "b", "--hit", "0.6", "--damage", "d4"],
        ["solve", "--outlook", "--against", "punch 60, grab 40"],
    ],
)
@pytest.mark.sweep
def test_other_commands_take_a_hidden_fighter(run_json, command):
    found = run_json(*command, "--a", "Tamsin hp 8 str 14 dex 16 con 14", "--b", FOE, "--hidden", "b")
    assert 0 < next(found[key] for key in ("value", "accept", "before") if key in found) < 1
