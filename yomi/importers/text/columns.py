"""Tables with a stat block down each column: several creatures side by side, or one creature as it grows."""

import re
from itertools import groupby

from yomi.core.html_text import html_rows
from yomi.importers.creature.build import SIZE_WORDS
from yomi.importers.text.labels import ARMOUR, HIT_DICE, HIT_POINTS
from yomi.importers.text.markup import plain_line

_MOST_COLUMNS = 20
_HTML_TABLE = re.compile(r"<table\b[^<>]*>(?:(?!</?table\b).){0,100000}+</table>", re.I | re.DOTALL)
_VITAL = re.compile(rf"(?:{HIT_DICE}|{HIT_POINTS}):?", re.IGNORECASE)
_FIGHTING = re.compile(rf"(?:{ARMOUR}|(?:no\. of )?attacks?|damage|str(?:ength)?):?", re.IGNORECASE)
_OF_A_BLOCK = re.compile(r"abilities|(?:full|no\. of) attacks?|morale|save as|size/type", re.IGNORECASE)
"""Rows that a roster does not have."""
_NAME = re.compile(r"name|character|monster|creature|fighter|n?pc", re.IGNORECASE)
_STAGE = re.compile(r"size|stage|category|level|length", re.IGNORECASE)
_AGE = r"age(?: category| table)?|growth(?: stage)?|life stage"
_GROWTH = re.compile(
    rf"^[#*_| ]*(?:[\w' ]{{0,40}} )?(?:{_AGE})[*_: ]*(?:[\s|]+\d\d?\b){{2,}}[-:|\s]*?\n"
    rf"(?:.*\n){{0,30}}?[*_| ]*{HIT_DICE}\b.*(?:\n(?!.*:).*\d.*|\n\D{{1,30}}(?=\n\d+\S*\n\d))*",
    re.IGNORECASE | re.MULTILINE,
)
"""Its numbers at each age, whether a row or a cell is on each line."""
_VARIETY = re.compile(
    rf"{'|'.join(SIZE_WORDS)}|giant|normal|common|greater|lesser|dire|young|adult|black|wild|\d+ ?HD", re.I
)
"""A column's title that is no name by itself."""


def one_after_another(text: str) -> str:
    """`text` with the columns of each such table as stat blocks, and every other line where it was."""
    text = _GROWTH.sub(lambda table: "\n" * table[0].count("\n"), text)
    text = _HTML_TABLE.sub(_from_html, text)
    lines: list[str] = []
    for is_table, group in groupby(text.split("\n"), key=lambda line: len(_cells(line)) > 1):
        rows = list(group)
        blocks = _blocks([*map(_cells, rows)], "\n".join(lines[-5:]), "\t" in rows[0]) if is_table else ""
        lines += [blocks, *[""] * (len(rows) - 1)] if blocks else rows
    return "\n".join(lines)


def _from_html(table: re.Match[str]) -> str:
    rows = [[cell.text for cell in cells for _ in range(cell.columns)] for _, cells in html_rows(table[0])]
    blocks = _blocks(rows, table.string[max(table.start() - 300, 0) : table.start()])
    return blocks + "\n" * table[0].count("\n") if blocks else table[0]


def _cells(line: str) -> list[str]:
    if "|" in line:
        return line.strip("> ").removeprefix("|").removesuffix("|").split("|")
    return re.split(r"\t| {2,}", line.rstrip())


def _blocks(table: list[list[str]], above: str, is_pasted: bool = False) -> str:
    """On one line, with HTML's breaks; empty for any other table. `is_pasted` is for a sheet's cells."""
    if len(table) < 2 or max(map(len, table)) > _MOST_COLUMNS:
        return ""
    rows = [row for row in ([plain_line(cell[:2_000]) for cell in row] for row in table) if any(row)]
    vital = next((row for row in rows if _VITAL.fullmatch(row[0])), [])
    count = len(vital) - 1
    if count < 2 or not all(re.match(r"\d", cell) for cell in vital[1:]):
        return ""
    labels = [row[0] for row in rows]
    is_fighting = any(map(_FIGHTING.fullmatch, labels))
    if re.fullmatch(f"(?:{_AGE}):?", labels[0], re.I) or (_STAGE.fullmatch(labels[0]) and not is_fighting):
        return " "  # A growth table.
    is_block = any(label.endswith(":") or _OF_A_BLOCK.fullmatch(label) for label in labels)
    is_named = not labels[0] or _NAME.fullmatch(labels[0])
    if not is_block and (is_pasted if is_named else not is_fighting):
        return ""  # A sheet's roster, or no creatures at all.
    if len(rows[0]) == count and not rows[0][0].endswith(":"):  # A copy may lose the empty corner.
        rows[0] = ["", *rows[0]]
    titled = not (rows[0][0].endswith(":") or rows[0] == vital or _FIGHTING.fullmatch(rows[0][0]))
    names = _names(rows.pop(0)[1:] if titled else [], count, above)
    lines = []
    for column, name in enumerate(names, 1):
        lines.append(f"# {name}")
        for label, *cells in rows:
            shared = not any(cells[1:])  # One cell across all the columns.
            cell = "".join(cells[:1] if shared else cells[column - 1 : column]).strip("- " if shared else "")
            lines.append(f"{label.rstrip(':')}: {cell}" if label else cell)
    return "<br>".join(lines)


def _names(titles: list[str], count: int, above: str) -> list[str]:
    """Under the heading Ant, the columns Giant and Huge are "Ant, Giant" and "Ant, Huge"."""
    heading = re.split(r"[,(]", plain_line(above.rstrip().rpartition("\n")[2]))[0].strip()
    heading = heading if len(heading.split()) < 5 else ""
    if len(titles) < count or not all(titles):
        return [f"{heading} {number}".strip() for number in range(1, count + 1)]
    if heading and any(map(_VARIETY.fullmatch, titles)):
        return [f"{heading}, {title}" for title in titles[:count]]
    return titles[:count]
