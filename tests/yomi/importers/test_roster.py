import datetime

import openpyxl
import pytest

from yomi.errors import InputError
from yomi.importers import import_fighters

PARTY = [
    {"name": "Ægir 龍", "hp": 9, "str": 16, "dex": 12, "con": 14, "size": "medium",
     "weapon": {"name": "bottle", "damage": "d4+1"}},
    {"name": "=1+1", "hp": 30, "str": 18, "dex": 8, "con": 15, "size": "large", "punch": "2d4"},
]  # fmt: skip
ROSTERS = {
    "clean": "name,hp,str,dex,con,size,punch,weapon,damage\n"
    "Ægir 龍,9,16,12,14,medium,,bottle,1d4+1\n=1+1,30,18,8,15,large,2d4,,",
    "european": "Our party;;\n\nNAME;Hit Points;Strength;DEX;Con;Int;Size;Weapon;Dmg\n;;\n"
    "Ægir 龍;9,0;16;12;14;11;;bottle;1W4 + 1\n'=1+1;30;18;8;15;12;Large;fists;2d4\n",
    "one cell": "Character\tMax HP\tSTR\tDEX\tCON\tSize\tWeapon\tPunch\n"
    "Ægir 龍\t9\t16 (+3)\t12\t14\tM\tbottle (1d4+1)\t-\n=1+1\t30\t18\t8\t15\tL\tnone\t2d4",
    "markdown": "# Party\n| Name | HP | Str | Dex | Con | Size | Attacks |\n|---|--:|--:|--:|--:|---|---|\n"
    "| **Ægir 龍** | 9 | 16 | 12 | 14 | | bottle (1d4+1) |\n"
    "| =1+1 | 30 | 18 | 8 | 15 | Large | 2 claws (1d4), bite (2d4) |\n\nThat is everyone.",
}


@pytest.mark.parametrize("style", ROSTERS)
def test_each_style_gives_the_same_party(style):
    imported = import_fighters(ROSTERS[style])
    assert imported.unread == ()
    named = {"punch_name": "bite", "blows": 2} if style == "markdown" else {}
    assert [each.fighter.data() for each in imported.fighters] == [PARTY[0], PARTY[1] | named]


def test_wounds_hit_dice_and_missing_scores():
    hurt, rolled = import_fighters("name;hp;hd;throw\nA;7/9;;1,5\nB;;2+1").fighters
    assert (hurt.fighter.hp, hurt.fighter.max_hp, hurt.fighter.throw) == (7, 9, 1.5)
    assert (rolled.fighter.hp, rolled.fighter.stats) == (10, (13, 10, 10))
    assert "average" in rolled.assumed[0]
    assert "scores of 10" in rolled.assumed[2]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Bad,,10,", "no hit points"),
        ("Bad,lots,10,", "hp is 'lots'"),
        ("Bad,5,+2,", "modifier"),
        ("Bad,5,10,axe 1-6", "range"),
        ("Bad,5,10,axe,1d6", "more cells"),
    ],
)
def test_a_faulty_row_is_named_and_the_rest_kept(row, reason):
    imported = import_fighters(f"name,hp,str,weapon\nA,5,10,\n{row}\nB,5,10,axe d6")
    assert [each.fighter.name for each in imported.fighters] == ["A", "B"]
    (unread,) = imported.unread
    assert (unread.name, unread.place) == ("Bad", "line 3")
    assert reason in unread.reason


def test_a_row_of_totals_is_no_fighter():
    imported = import_fighters("name,hp\nA,5\nB,6\nTotal,11")
    assert [each.fighter.name for each in imported.fighters] == ["A", "B"]
    assert [each.name for each in imported.unread] == ["Total"]


def test_a_weapon_with_no_damage_gets_the_usual_die_and_says_so():
    (only,) = import_fighters("name,hp,weapon\nA,5,axe").fighters
    assert only.fighter.data()["weapon"] == {"name": "axe", "damage": "d6"}
    assert "axe: no damage given, so d6" in only.assumed


@pytest.mark.parametrize(
    ("header", "problem"),
    [
        ("name,hp,strenght", "Did you mean strength"),
        ("name,str,dex,con", "no column for hit points"),
        ("name,hp,Hit Points", "two columns for hp"),
    ],
)
def test_a_faulty_header_is_refused(header, problem):
    with pytest.raises(InputError, match=f"party.csv, line 1: .*{problem}"):
        import_fighters(f"{header}\nA,5,10", "party.csv")


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("AC,Attack", "15,+4"),
        ("Armour Class,To hit", "15 (hide),4"),
        ("AC,THAC0", "4,15"),
        ("ac,hit", "15,+4"),
    ],
)
def test_armour_class_and_attack_bonus(titles, cells):
    (only,) = import_fighters(f"name,hp,{titles}\nA,5,{cells}").fighters
    assert (only.fighter.ac, only.fighter.attack) == (15, 4)


def test_a_row_of_modifiers_gives_scores():
    (only,) = import_fighters("name,hp,str,dex,con\nA,5,+4,0,-1").fighters
    assert only.fighter.stats == (18, 10, 8)


def test_every_roster_in_a_workbook_is_read(run, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "The door has AC 19, HP 27"])
    party, foes = book.create_sheet("Party"), book.create_sheet("Foes")
    for row in (["Our party"], [], ["Name", "HP", "Weapon"], ["Ysolde", 31.0, "axe 1d8+3"]):
        party.append(row)
    for row in (["Name", "Grub", "Pip"], ["HP", 9, datetime.date(2026, 7, 12)]):
        foes.append(row)
    book.save(tmp_path / "week.xlsx")
    for result in (
        run("import", tmp_path / "week.xlsx"),
        run("import", input=(tmp_path / "week.xlsx").read_bytes()),
    ):
        assert "Ysolde: 31 hp" in result.stdout and "Grub: 9 hp" in result.stdout
        assert "sheet 'Foes', column 3): hp was turned into a date" in result.stderr
        assert "Read 2 fighters" in result.stdout


def test_cells_as_a_spreadsheet_formats_them():
    (only,) = import_fighters('name,hp,hit,attack\n**Zoe\u0308**,"1,200",6.0E-01,(1)').fighters
    assert (only.fighter.name, only.fighter.hp, only.fighter.hit) == ("Zoë", 1200, 0.6)
    assert "left out attack (1)" in only.assumed[0]
