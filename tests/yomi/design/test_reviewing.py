import shlex

import numpy as np
import pytest

from trainer.game import Decision
from yomi.core.answer import Outlook
from yomi.core.designing import Ruling
from yomi.design.review import RulingVerdict, check, review
from yomi.rulesets.brawl.review import alternatives, faults, judge
from yomi.rulesets.brawl.solving.solve import cost_of
from yomi.scenario.catalogue import catalogue
from yomi.scenario.load import load_scenario

ACTIONS = (("punch", "dodge"),) * 2


@pytest.fixture
def no_rulings(monkeypatch):
    """For tests of remedies, which do not depend on the rulings tried."""
    monkeypatch.setattr("yomi.rulesets.brawl.review.alternatives", lambda _: [])


def verdict(present, other):
    found = check(Ruling("", {}), *(Decision(ACTIONS, np.array(each, float)) for each in (present, other)))
    return found.verdicts["a"], pytest.approx(found.cost["a"])


def test_a_flip_costs_something_and_a_switch_does_not():
    punch = [[0.6, 0.6], [0.4, 0.4]]
    assert verdict(punch, [[0.4, 0.4], [0.7, 0.7]]) == (RulingVerdict.FLIPS, 0.3)
    assert verdict(punch, [[0.5, 0.5], [0.5, 0.9]]) == (RulingVerdict.SWITCHES, 0)
    assert verdict(punch, [[0.9, 0.9], [0.1, 0.1]]) == (RulingVerdict.HOLDS, 0)
    assert verdict([[1, 0], [0, 1]], [[2 / 3, 0], [0, 1]]) == (RulingVerdict.SHIFTS, 0.4 - 1 / 3)


def test_only_rulings_that_can_matter_are_tried():
    def keys(name, settings=None):
        return {key for each in alternatives(load_scenario(name, settings=settings)) for key in each.settings}

    assert not keys("cliff") & {
        "rules.equal_stats",
        "rules.fall",
        "rules.climber_wins_ties",
        "rules.min_throw",
    }
    assert {"rules.equal_stats", "rules.min_throw"} <= keys("cliff", {"a.str": 10, "b.dex": 12})
    assert {"rules.fall", "rules.climber_wins_ties"} <= keys("colossus")
    assert not keys("open-ground") & {"terrain.slam", "terrain.square"}
    assert not keys("cliff") & {"rules.until", "a.catch"}
    assert {"rules.until", "a.catch"} <= keys("ledge")
    assert not keys("ledge") & {"rules.on_break_up", "a.allies", "rules.small_wins_grabs"}
    assert {"rules.small_wins_grabs", "a.resists", "b.keeps_weapon"} <= keys("giant")
    assert {"a.allies", "a.trick", "b.wrench"} <= keys("covering-fire", {"a.trick": 3, "b.wrench": 3})
    assert "a.blows" in keys("bear")
    assert "a.gives_up_at" in keys("honour")


def test_break_up_moves_the_mix_on_the_cliff(monkeypatch):
    monkeypatch.setattr("yomi.rulesets.brawl.review.tweaks", lambda _: [])
    cliff = load_scenario("cliff")
    found = review(cliff)
    likelier = next(each for each in found.rulings if each.settings == {"rules.break_up": "0.2"})
    other = cliff.changed(likelier.settings).solve()
    worst = (other.decision(other.start).payoffs @ list(found.mix["b"].values())).max()
    assert likelier.cost["b"] == pytest.approx(worst - other.value(other.start), abs=1e-5)
    assert likelier.verdict is RulingVerdict.SHIFTS


def test_the_climbing_ruling_flips_the_colossus(run):
    shown = run("review", "colossus").stdout
    assert "hangs on a ruling." in shown
    assert (
        "If a climber has no edge in ties, the advice changes:\n  --set rules.climber_wins_ties=false"
        in shown
    )


def test_a_ruling_that_moves_only_the_odds_gives_both_chances(run):
    shown = run("review", "covering-fire").stdout
    assert "The odds hang on a ruling." in shown
    assert "If allies stay out of it, Odo wins 51%, not " in shown


@pytest.mark.parametrize(
    ("unfinished", "exchanges", "share", "expected"),
    [
        (0.049, 12, 0.8, []),
        (0.05, 12, 0.8, ["unfinished"]),
        (0, 12.1, 0.5, ["long"]),
        (0, 1, 0.81, ["one move"]),
    ],
)
def test_the_marks_of_a_lively_fight(unfinished, exchanges, share, expected):
    shares = {"a": {"punch": 0.5, "grab": 0.5}, "b": {"dodge": share, "grab": 1 - share}}
    assert list(faults(Outlook(0.5, 0.5 - unfinished, unfinished, exchanges, 0.5, 1, shares, {}))) == expected


def test_the_list_begins_with_lively_fights_that_are_so():
    first = catalogue("scenario")[:6]
    assert {"ledge", "giant", "covering-fire"} <= {each.name for each in first}
    for each in first:
        assert each.style == "lively"
        assert not judge(load_scenario(each.name).solve()).dull


def test_a_lively_fight_that_cannot_be_won_is_called_one_sided():
    found = judge(load_scenario("ledge", terrain="open", settings={"a.hp": 4, "b.hp": 60}).solve())
    assert (found.dull, found.verdict) == (False, "Lively but one-sided: Tamsin hardly ever wins.")


def test_the_giant_is_beaten_half_the_time_by_punching_and_holding_on(run_json, no_rulings):
    found = run_json("review", "giant")
    assert found["value"] == pytest.approx(0.5, abs=0.05)
    assert min(found["mix"]["a"][each] for each in ("punch", "grab")) > 0.3
    assert (found["dull"], found["remedies_tried"]) == (False, 0)


@pytest.mark.slow
def test_real_stat_blocks_are_dull_and_need_the_lively_style(run, no_rulings):
    a, b = "B hp 85 str 20 dex 14 con 16 weapon axe d12+5", "G hp 112 str 18 dex 15 con 16 weapon spear 2d6+4"
    shown = " ".join(run("review", "--a", a, "--b", b, "--style", "classic").stdout.split())
    assert "Dull: it hardly ever has a winner" in shown
    assert "G dodges" in shown
    assert "To mend it, play in the lively style" in shown
    assert ": --style lively" in shown
    assert "Skipped" not in shown


@pytest.mark.parametrize("fight", ["stalemate", "cliff --terrain ledge", "giant --until knock-out"])
@pytest.mark.slow
def test_every_remedy_works_as_printed(run_json, fight, no_rulings):
    found = run_json("review", *fight.split())
    assert found["dull"]
    assert found["remedies"]
    if fight.startswith("giant"):
        assert found["remedies"][0]["options"] == "--until half"  # The smallest comes first.
    for remedy in found["remedies"]:
        solved = run_json("solve", *fight.split(), *shlex.split(remedy["options"]))
        assert solved["value"] == pytest.approx(remedy["value"], abs=1e-5)
        ending = remedy["outlook"]
        assert ending["unfinished"] < 0.05
        assert ending["exchanges"] <= 12
        assert max(max(mix.values()) for mix in ending["shares"].values()) <= 0.8


def test_the_search_is_cut_short_once_a_remedy_works(monkeypatch, no_rulings):
    monkeypatch.setattr("yomi.design.review._CONTENT", 0)
    found = review(load_scenario("giant", settings={"rules.until": "knock-out"}))
    assert [each.tweak.settings for each in found.remedies] == [{"rules.until": "half"}]
    assert found.remedies_tried < len(found.skipped)


@pytest.mark.slow
def test_a_stalemate_fits_one_screen(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = run("review", "stalemate").stdout
    assert "Stalemate" in shown
    assert sum(max(-(-len(line) // 80), 1) for line in shown.splitlines()) <= 24


def test_a_big_fight_says_what_it_skipped(run, monkeypatch):
    ledge = load_scenario("ledge")
    others = [each.settings for each in alternatives(ledge)]
    costs = [cost_of(ledge.changed(each), exact=False) for each in others]
    monkeypatch.setattr("yomi.design.review.BUDGET", sum(costs[:2]))
    shares = []
    found = review(ledge, progress=shares.append)
    assert len(found.rulings) == 2
    assert [each.settings for each in (*found.rulings, *found.skipped)] == others
    assert shares == sorted(shares)
    assert "Skipped" in run("review", "ledge").stdout
    assert "Skipped" not in run("review", "ledge", "--all").stdout


def test_fisticuffs_is_refused(run):
    assert "brawls only" in run("review", "mook", status=2).stderr
