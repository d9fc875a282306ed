"""Creatures side by side in one table, and damage that is listed apart from its attacks."""

import pytest

from yomi.importers import import_fighters

ROWS = [
    ["", "Giant", "Huge"],
    ["Armor Class:", "17", "15"],
    ["Hit Dice:", "4", "2"],
    ["No. of Attacks:", "- 1 bite -", ""],
    ["Damage:", "2d6 bite", "1d10 bite"],
    ["Movement:", "60'", "50' Fly 20'"],
]
TABLES = {
    "markdown": "\n".join(f"| {' | '.join(row)} |" for row in (ROWS[0], ["---"] * 3, *ROWS[1:])),
    "tabs": "\n".join(map("\t".join, ROWS)),
    "tabs with no corner": "\n".join(map("\t".join, ROWS)).lstrip("\t"),
    "spaces": "\n".join("".join(cell.ljust(18) for cell in row) for row in ROWS),
    "html": "<table>\n"
    + "".join("<tr>\n" + "".join(f"<td>{cell}</td>\n" for cell in row) + "</tr>\n" for row in ROWS)
    + "</table>",
}
WYRM = "Fen Wyrm\nArmor Class: 17\nHit Dice: 7\nNo. of Attacks: {}\nDamage: {}\nMorale: 9\n\n"
AGES = [["Age Category", "1", "2", "3"], ["Hit Dice", "5", "7", "9"], ["Bite", "2d6", "2d10", "3d10"]]


@pytest.mark.parametrize("layout", TABLES)
def test_each_column_is_a_creature(layout):
    imported = import_fighters(f"## Ant\n\n{TABLES[layout]}\n\nThey dig.\n\nMole: AC 12, HP 0")
    ants = [each.fighter for each in imported.fighters]
    assert [(ant.name, ant.hp, ant.ac, str(ant.punch), ant.flies) for ant in ants] == [
        ("Ant, Giant", 18, 17, "2d6", False),
        ("Ant, Huge", 9, 15, "d10", True),
    ]
    assert [each.place for each in imported.unread] == [f"line {TABLES[layout].count(chr(10)) + 7}"]


def test_columns_that_have_run_together_are_a_doubt():
    (read,) = import_fighters("Ant\n" + "\n".join(map(" ".join, ROWS[1:]))).fighters
    assert "side by side" in read.assumed[0]


@pytest.mark.parametrize("between", ["\t", " ", " | ", "\n"])
def test_a_growth_table_is_no_creature(between):
    table = "\n".join(map(between.join, AGES))
    text = f"{WYRM.format('1 bite', '2d10')}{table}\n\nMole\nArmor Class: 12\nHit Dice: 1\n"
    wyrm, mole = import_fighters(text).fighters
    assert (str(wyrm.fighter.punch), wyrm.doubtful, mole.fighter.name) == ("2d10", False, "Mole")


def test_a_sentence_about_their_chief_is_no_creature():
    prose = "In a lair there is a chief of 7 HD, who wears plate (AC 19) and is feared."
    assert len(import_fighters(WYRM.format("1 bite", "2d10") + prose).fighters) == 1


@pytest.mark.parametrize(
    ("attacks", "damage", "punch", "weapon"),
    [
        ("1 bite, 2 claws", "1d4 claw, 1d8 bite", "d8", None),
        ("2 claws, 1 peck, 1 hug", "1d8 claw, 1d10 peck, 3d6 hug", "d10", None),
        ("2 slams + constrict", "2d6 slam, 4d6 constrict", "2d6", None),
        ("1 bite or 1 breath, 1 tail", "2d6 bite 9d8 breath 1d6 tail", "2d6", None),
        ("1 bite + cold", "2d6 bite, 4d8 per round cold", "2d6", None),
        ("1 weapon or spell", "1d8 or by weapon", "d3", "d8"),
        ("1 bite or 1 weapon", "1d4 or by weapon", "d4", "d6"),
        ("1 whip, 1 blade", "1d6 + 2 whip, 1d4 blade", "d3", "d6+2"),
        ("2 claws, 1 bite", "1d8 claw, 1d6 x 10 bite", "10d6", None),
        ("1 hug", "2d8", "2d8", None),
    ],
)
def test_each_attack_gets_its_own_damage(attacks, damage, punch, weapon):
    (read,) = import_fighters(WYRM.format(attacks, damage)).fighters
    assert (str(read.fighter.punch), read.fighter.data().get("weapon", {}).get("damage")) == (punch, weapon)
    assert not read.doubtful


def test_a_stat_line_may_wrap_anywhere_before_its_numbers():
    line = "Gate Crow: Init +2; Atk beak +3 melee (1d6 plus rot) or claw (1d4); AC 13; HD 2d8."
    words = line.split()
    for at in range(4, len(words)):
        (read,) = import_fighters(f"{' '.join(words[:at])}\n{' '.join(words[at:])}").fighters
        assert (read.fighter.name, str(read.fighter.punch), read.fighter.ac) == ("Gate Crow", "d6", 13), at


@pytest.mark.parametrize("corner", ["Age", "Size"])
def test_nor_is_one_whose_ages_have_names(corner):
    table = "\n".join(map("\t".join, [[corner, "Young", "Adult", "Old"], *AGES[1:]]))
    assert len(import_fighters(WYRM.format("1 bite", "2d10") + table).fighters) == 1


@pytest.mark.parametrize("corner", ["", "Stat", "Name"])
def test_columns_may_hold_scores(corner):
    table = (
        f"| {corner} | Wolf | Boar |\n|---|---|---|\n| HP | 11 | 37 |\n| STR | 12 | 17 |\n| DEX | 15 | 9 |"
    )
    read = [each.fighter for each in import_fighters(table).fighters]
    assert [(each.name, each.hp, each.strength) for each in read] == [("Wolf", 11, 12), ("Boar", 37, 17)]


def test_a_strike_adds_each_kind_of_damage_that_every_hit_deals():
    strike = (
        "Melee ◆ jaws +13, Damage 1d8+4 piercing plus 1d6 persistent fire,\n1d4 evil and 2 acid plus Grab"
    )
    (read,) = import_fighters(f"Hound\nStr +4, Dex +3, Con +2\nAC 19\nHP 40\n{strike}").fighters
    assert str(read.fighter.punch) == "d8+d4+6"
