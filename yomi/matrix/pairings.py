"""A payoff table kept as a list, with a row for each pairing: "Ansa, Borik, 60"."""

import re
from dataclasses import replace
from unicodedata import normalize

from solver import GameError
from solver.matrix.payoffs import write_fraction
from yomi.core.spreadsheet import Row, trimmed
from yomi.core.text import listed
from yomi.errors import InputError
from yomi.matrix.cells import is_blank, is_name, is_payoff, read_payoff
from yomi.matrix.grid import Cell, Grid, check_size

_VERSUS = re.compile(r" (?:vs?\.?|versus) ", re.IGNORECASE)
_OTHER_SIDE = re.compile(r"opponent|enemy|against|\bvs\b|column|defender|(?:2|[\W_]b)$", re.IGNORECASE)
_RATE = re.compile(r"(?:\b|_|win)(?:rate|ratio|wr\b)|%|percent|pct|chance|prob|odds", re.IGNORECASE)
_PAYOFF = re.compile(rf"pay|utility|value|score|result|reward|{_RATE.pattern}", re.IGNORECASE)
_COUNTS = {"wins": r"\bwins?\b|won|^w$", "losses": r"loss|lost|^l$", "draws": r"draw|ties?\b|^d$"}
_GAMES = re.compile(r"games|matches|played|total|sample|count|^n$", re.IGNORECASE)


def read_pairings(rows: list[Row], source: str) -> Grid | None:
    """None if `rows`, which start at the header if there is one, are not such a list."""
    top = rows[0].cells if rows else ()
    headed = len(set(top[:2])) > 1 and all(map(is_name, filter(None, top)))
    body, titles = rows[headed:], list(top) if headed else []
    if body and all(len(_VERSUS.split(row.cells[0])) == 2 for row in body):
        body = [replace(row, cells=trimmed((*_VERSUS.split(row.cells[0]), *row.cells[1:]))) for row in body]
        titles = ["", "", *titles[1:]] if titles else []
    elif titles and all(len(row.cells) <= len(titles) for row in body):
        order = _sides_first(body, titles)
        body = [replace(row, cells=trimmed(map(row.cell, order))) for row in body]
        titles = [titles[k] for k in order]
    if not _is_list(body, titles):
        return None
    names: dict[str, str] = {}
    keys = [
        tuple(names.setdefault(normalize("NFKC", n).casefold(), n) for n in row.cells[:2]) for row in body
    ]
    firsts, seconds = (list(dict.fromkeys(side)) for side in zip(*keys, strict=True))
    if len(set(keys)) < len(firsts) * len(seconds) and set(firsts) & set(seconds):
        firsts = seconds = list(dict.fromkeys(firsts + seconds))
    players = titles[:2] or ["", ""]
    grid = Grid([], firsts, seconds, players, rows[0].delimiter, source)
    found: dict[tuple[str, ...], Cell] = {}
    for key, row, text in zip(keys, body, _payoff_texts(body, titles, grid), strict=True):
        if found.setdefault(key, Cell(text, row.place)).text != text:
            problem = f"gives {key[0]} against {key[1]} again, unlike {found[key].place}. Keep one."
            raise InputError(problem, source, row.place)
    check_size(max(len(firsts), len(seconds)), source)
    return replace(
        grid, cells=[[found.get((a, b), Cell("", f"{a} against {b}")) for b in seconds] for a in firsts]
    )


def _sides_first(body: list[Row], titles: list[str]) -> list[int]:
    """The order of the columns in which the two of names lead, the row player's before the other's."""
    columns = ({row.cell(k) for row in body} for k in range(len(titles)))
    sides = [k for k, cells in enumerate(columns) if len(cells) > 1 and all(map(is_name, cells))][:2]
    sides.sort(key=lambda k: bool(_OTHER_SIDE.search(titles[k])))
    sides = sides if len(sides) == 2 else []
    return sides + [k for k, title in enumerate(titles) if k not in sides and (title or not sides)]


def _is_list(body: list[Row], titles: list[str]) -> bool:
    """Two columns of names, of which some come again. Numbers are names too under a telling header."""
    if len(body) < 2 or any(len(row.cells) < 2 or not all(row.cells[:2]) for row in body):
        return False
    firsts, seconds = ({row.cells[side] for row in body} for side in (0, 1))
    if min(len(firsts), len(seconds)) < 2 or not any(
        is_payoff(cell) for row in body for cell in row.cells[2:]
    ):
        return False
    if sum(map(is_name, seconds)) * 2 > len(seconds):
        return len(firsts | seconds) < 2 * len(body)
    every = len(body) == len(firsts) * len(seconds)
    unmirrored = firsts == seconds and len(body) == len(firsts) * (len(firsts) - 1) > 2
    return (every or unmirrored) and any(map(_PAYOFF.search, titles[2:]))


def _payoff_texts(body: list[Row], titles: list[str], grid: Grid) -> list[str]:
    """Each row's payoff, from the columns that the header shows to hold it."""
    width = max(len(row.cells) for row in body)
    numeric = [k for k in range(2, width) if any(is_payoff(row.cell(k)) for row in body)]
    if titles and len(titles) < width:
        long = next(row for row in body if len(row.cells) == width)
        raise InputError("has more cells than the header. Put a pair in brackets.", grid.source, long.place)
    if len(numeric) > 1 and titles:
        for pattern in (_RATE, _PAYOFF):
            if chosen := [k for k in numeric if pattern.search(titles[k])]:
                won = [k for k in chosen if "win" in titles[k].casefold()]
                numeric = (won or chosen)[:1] if pattern is _RATE else chosen
                break
        else:
            if rates := _win_rates(body, {k: titles[k] for k in numeric}, grid):
                return rates
        grid.say(f"took the payoffs from {listed(repr(titles[k]) for k in numeric[:2])}.")
    if len(numeric) > 2:
        raise InputError(
            "has several columns of numbers. Head the one that counts Payoff or Win rate.",
            grid.source,
            body[0].place,
        )
    texts = ([row.cell(k) for k in numeric] for row in body)
    return [own[0] if len(own) == 1 or all(map(is_blank, own)) else f"({'; '.join(own)})" for own in texts]


def _win_rates(body: list[Row], titles: dict[int, str], grid: Grid) -> list[str]:
    """From counts of games, of which a draw is half a win. Empty if the columns are not such counts."""
    wins, losses, draws = ([k for k in titles if re.search(p, titles[k], re.I)] for p in _COUNTS.values())
    games = [k for k in titles if _GAMES.search(titles[k]) and k not in wins + losses + draws]
    if not wins or not (wins[1:] or losses or games):
        return []
    played = wins + losses + draws if wins[1:] or losses else games[:1]
    rates = []
    for row in body:
        try:
            count = {k: read_payoff(row.cell(k) or "0", ";")[0] for k in titles}
        except GameError as error:
            raise InputError(str(error), grid.source, row.place) from None
        total = sum(count[k] for k in played)
        rates.append(
            write_fraction((count[wins[0]] + sum(count[k] / 2 for k in draws)) / total) if total else ""
        )
    grid.say(f"took {titles[wins[0]]!r} as a share of the games played.")
    return rates
