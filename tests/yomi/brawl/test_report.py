import re
from fractions import Fraction

import pytest

import yomi


def words(result):
    return " ".join(result.stdout.split())


def test_the_screen_reads_back_advises_and_puts_chances_before_the_score(run):
    screen = words(run("solve", "cliff", "--set", "rules.break_up=6%"))
    for expected in (
        "..AB..",
        "punch (Str) to Mara",
        "break_up = 0.06",
        "d20: 1-19 punch, 20 grab",
        "Mara never dodges",
    ):
        assert expected in screen
    assert screen.index("Mara wins") < screen.index("d20:") < screen.index("Score for Mara")


def test_json_has_the_outlook_on_request_and_it_is_seeded(run_json):
    assert "outlook" not in run_json("solve", "cliff")
    first, again, other = (run_json("solve", "cliff", "--outlook", "--seed", n)["outlook"] for n in (1, 1, 2))
    assert first == again != other


def test_a_fair_score_can_go_with_almost_no_wins(run_json):
    answer = run_json("solve", "--a", "veteran", "--b", "ogre", "--style", "classic", "--outlook")
    assert answer["value"] > 0.3
    assert answer["outlook"]["a_wins"] < 0.02


def test_cells_are_told_in_words(run_json):
    assert run_json("solve", "cliff")["cells"][2][1] == "Mara throws Bandit south over the edge"


def test_among_safe_mixes_the_best_against_uniform_play_is_shown(run_json):
    answer = run_json("solve", "stalemate")
    assert answer["mix"]["a"] == {"punch": 1, "dodge": 0, "grab": 0}
    assert answer["several_mixes"] == {"a": True, "b": False}
    assert any("has a choice" in reason for reason in answer["reasons"])


@pytest.mark.parametrize(
    ("settings", "mend"),
    [
        ({"terrain__landing": 0, "terrain__slam": 0, "a__str": 16}, ("terrain.landing", "1")),
        ({"a__str": 11, "b__str": 10}, ("rules.min_throw", "1")),
    ],
)
def test_a_stalemate_is_named_with_a_setting_that_ends_it(brawl, settings, mend):
    fight = brawl(**settings)
    answer = yomi.report(fight)
    assert answer.stalemate.mend == mend
    assert answer.outlook.unfinished == 1
    assert yomi.report(fight.scenario.changed(dict([mend])).solve()).stalemate is None


def test_a_stall_is_pointed_out_before_it_pays(brawl):
    answer = yomi.report(brawl(a__str=10))
    assert answer.stalemate is None
    assert "so Bo could stall by always dodging, but does better to fight" in answer.reasons[-1]
    assert "rules.min_throw=1" in answer.reasons[-1]


def test_keys_that_do_nothing_are_pointed_out(brawl):
    assert yomi.report(brawl(a__disarmed=True)).warnings == ["a.disarmed does nothing: Ann has no weapon."]


@pytest.mark.parametrize("name", ["bookshelves", "crockery", "forge"])
def test_some_bundled_fights_use_all_three_actions(run_json, name):
    assert min(share for mix in run_json("solve", name)["mix"].values() for share in mix.values()) > 0.05


def test_every_bundled_fighter_and_terrain_solves(run_json):
    listed, classic = run_json("list"), ("--style", "classic")
    assert len(listed["fighters"]) >= 12
    for entry in listed["fighters"]:
        assert 0 < run_json("solve", "--a", "mara", "--b", entry["name"])["value"] < 1
    for entry in listed["terrains"]:
        assert (
            0
            < run_json("solve", "--a", "mara", "--b", "thief", "--terrain", entry["name"], *classic)["value"]
            < 1
        )


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "[red]x", "Ægir 龍", ":smile:"])
def test_names_are_shown_as_text(run, name):
    assert f"{name} wins" in run("solve", "cliff", "--set", f'a.name="{name}"').stdout


def test_an_escape_code_in_a_name_never_reaches_the_terminal(run):
    screen = run("solve", "cliff", "--set", "a.name=\x1b[2Jx").stdout
    assert "\x1b" not in screen
    assert r"\x1b[2Jx" in screen


def test_new_writes_a_scenario_whose_every_comment_can_be_switched_on(run, run_json, tmp_path):
    path = tmp_path / "fight.toml"
    run("new", path)
    assert run_json("solve", path)["names"] == {"a": "Mara", "b": "Cultist"}
    path.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", path.read_text()))
    assert run_json("solve", path, "--set", "b.size=large", "--set", "b.hidden=")["error"] < 1e-6
    edited = path.read_text()
    assert "already exists" in run("new", path, status=2).stderr
    assert path.read_text() == edited


def test_against_gives_a_safe_reply_within_its_risk(run_json):
    habit = "punch 60, dodge 30, grab 10"
    reply = run_json("solve", "bookshelves", "--against", habit, "--as", "b", "--risk", 0.02)["against"]
    assert reply["safe"]["risk"] <= 0.02 < reply["best"]["risk"]
    assert 0 < reply["safe"]["gain"] < reply["best"]["gain"]


@pytest.mark.parametrize("suffix", [".nfg", ".csv"])
def test_an_exported_exchange_can_be_solved_as_a_game(run_json, tmp_path, suffix):
    path = tmp_path / f"exchange{suffix}"
    mix = run_json("solve", "bookshelves", "--export", path)["mix"]["a"]
    (only,) = run_json("game", path)["equilibria"]
    assert [float(Fraction(share)) for share in only["row"]] == pytest.approx(list(mix.values()), abs=1e-4)


def test_a_large_map_does_not_push_the_answer_off_the_screen(run):
    rows = ["#" * 100] * 50 + ["#" * 90 + ".AB." + "#" * 6] + ["#" * 100] * 49
    shown = run("solve", "cliff", "--set", "terrain.map=" + "\n".join(rows)).stdout
    assert ".AB." in shown and "only near the fighters" in shown and shown.count("\n") < 70


def test_a_reason_tells_the_blow_that_is_feared(run_json):
    assert run_json("solve", "cliff")["reasons"][0] == (
        "Mara never dodges: it goes badly when Bandit grabs and throws Mara south over the edge. "
        "It would cost 0.19 in score."
    )


def test_a_grid_too_wide_for_the_screen_is_left_out(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "44")
    assert "too wide to show" in run("solve", "feint").stdout
    assert "too wide to show" not in run("solve", "cliff").stdout
