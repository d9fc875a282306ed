import re

import numpy as np
import pytest

from trainer.game import Side
from trainer.wording import percent
from yomi.advice.card import card
from yomi.advice.card_page import card_html, fitted
from yomi.advice.character import Character
from yomi.scenario.load import load_scenario


@pytest.fixture
def brief(monkeypatch):
    """Simulate fewer exchanges, where the number of rows is not the point."""
    monkeypatch.setattr("yomi.advice.card._EXCHANGES", 300)


def made(fight, character=None):
    return card(fight, character or Character(), np.random.default_rng(0))


@pytest.mark.parametrize("character", [Character(), Character(Side.A, "coward", "drop")])
@pytest.mark.slow
def test_every_row_uses_each_face_once_and_the_opening_is_exact(character, brief):
    fight = load_scenario("cliff").solve()
    found = made(fight, character)
    for row in found.rows:
        spans = [[int(face) for face in cell.faces.split("-")] for cell in row.cells.values()]
        assert [face for span in spans for face in range(span[0], span[-1] + 1)] == list(range(1, 21))
    assert "south over the edge" in found.opening.cells["grab"].then
    assert not any(
        re.search("north|south", cell.then) for row in found.rows[1:] for cell in row.cells.values()
    )
    assert 0.8 < found.coverage <= 1 + 1e-9
    assert character.motive or found.cost < 0.02


def test_ties_are_given_by_height_and_every_height_has_a_row(brief):
    found = made(load_scenario("colossus", settings={"a.height": 0, "a.hp": 8}).solve())
    assert found.briefing[2] == (
        "Ties on the ground: punch and grab to Colossus; dodge to Scout. "
        "From height 1 up, Scout wins them all."
    )
    assert {f"Scout at height {n}" for n in (1, 2, 3)} <= {row.when.split("\n")[0] for row in found.rows}


def test_a_situation_that_good_play_avoids_still_has_a_row(brawl, monkeypatch, brief):
    monkeypatch.setattr("yomi.advice.card.STRAY", 0)
    found = made(brawl(b__weapon={"name": "club", "damage": "d3"}, terrain__landing=3))
    row = next(row for row in found.rows if row.when == "Bo disarmed")
    assert row.share == 0 and row.cells["punch"].then == "punch (d3 damage)"


def test_a_circumstance_that_changes_nothing_is_not_mentioned(brief):
    fight = load_scenario(a="mara", b="ogre", settings={"rules.style": "lively", "a.hp": 60}).solve()
    mindless, master = (
        " ".join(row.when for row in made(fight, Character(Side.B, each)).rows)
        for each in ("mindless", "master")
    )
    assert "Ogre disarmed" in mindless and "height" not in mindless and "Mara at height 1" in master


def test_coverage_counts_only_the_rows_that_are_printed(monkeypatch, brief):
    fight = load_scenario("cliff").solve()
    whole = made(fight)
    monkeypatch.setattr("yomi.advice.card_page._LINES", 9)
    short = fitted(whole)
    assert short.coverage < whole.coverage and f"cover {percent(short.coverage)}" in card_html(whole)


def test_a_secret_duel_has_a_card(brief):
    found = made(load_scenario("informer").solve())
    assert set(found.opening.cells) == {"stand", "defend"} and "<th>Strike" in card_html(found)


def test_names_stay_text_and_nothing_is_fetched(brawl, brief):
    page = card_html(made(brawl(b__name="<b>x</b>\x1b[31m", title="</title><script>")))
    assert "<script>" not in page and "<b>x" not in page and "\x1b" not in page
    assert not re.search(r"src=|href=|url\(|@import", page)


def test_only_an_earlier_card_is_replaced_unasked(run, run_json, tmp_path, monkeypatch, brief):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.html").write_text("notes")
    assert "--force" in run("card", "open-ground", "-o", "mine.html", status=2).stderr
    assert (tmp_path / "mine.html").read_text() == "notes"
    assert run_json("card", "open-ground") == run_json("card", "open-ground")
    assert "<table>" in (tmp_path / "open-ground-card.html").read_text()


@pytest.mark.slow
def test_it_prints_on_one_sheet_even_with_the_longest_names(tab):
    long = dict.fromkeys(("title", "a.name", "b.name", "a.weapon.name", "b.item.name"), "Wm Ægir 龍 " * 19)
    pages = [card_html(made(load_scenario("idol", settings=each).solve())) for each in ({}, long)]
    for page in pages:
        tab.set_content(page)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", tab.pdf(format=paper))) == 1
