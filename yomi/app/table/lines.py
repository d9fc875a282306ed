"""The short lines that a game master types at a table."""

from collections.abc import Mapping

from trainer.game import Side
from trainer.match.engine import Match
from trainer.match.tickets import UNCHECKED, Ticket
from yomi.advice.interventions import Bonus, Shot, read_hit
from yomi.app.table import phrases
from yomi.app.table.improvising import read_stunt
from yomi.app.table.table import Table
from yomi.app.table.view import TableView
from yomi.core.dice import Dice
from yomi.errors import InputError

_INTERVENING = (
    ("hit NAME d8", "an attack from outside hits; `heal NAME 5` gives some back"),
    ("miss NAME d8", "it misses, and so hits the other"),
    ("shoot NAME d8 60%", "the same, with the hit still to roll; or a bonus, +5"),
    ("ask NAME d8 60%", "say whether that attack is wise, without making it"),
    ("decline NAME", "they decline a challenge, or are surprised"),
    *phrases.IMPROVISING_HELP,
    ("on", "carry on after a break-up"),
)
_KNOWN_HITS = {"hit": 1.0, "miss": 0.0}


def help_lines(table: Table) -> list[tuple[str, str]]:
    """What can be typed at this table, and what it does."""
    view = table.view
    lines = [phrases.UNDO_HELP, ("back", "take back one step: a die, or the character's choice")]
    if view.facts:
        lines.append((_set_example(table), "change numbers, or add with +3 or -3; `set` lists them"))
    if table.fight.sealed:
        move = view.forcible[-1].label if view.forcible else "MOVE"
        lines += [(f"npc {move}", "choose the character's sealed move yourself")]
        lines += [("redraw", "draw the sealed move afresh")]
    if view.intervenes:
        lines += [(line.replace("NAME", "b"), does.replace("NAME", "b")) for line, does in _INTERVENING]
    return [*lines, phrases.DICE_HELP]


def _set_example(table: Table) -> str:
    numbers = [key for key, value in table.view.facts.items() if value.isdecimal()]
    return f"set {min(numbers, key=lambda key: not key.startswith('b.'), default='KEY')} 5"


def obey(table: Table, line: str, ticket: Ticket = UNCHECKED) -> TableView:
    """Carry out a line from `help_lines`, but for `ask`. Any other line answers the prompt.

    So does the whole name of a move on offer, since a game may call one `shoot` or `back`.
    """
    if line.strip().casefold() in (each.label.casefold() for each in table.view.prompt.choices):
        return table.answer(line, ticket)
    word, _, rest = " ".join(line.split()).partition(" ")
    word = word.casefold()
    plain = {"undo": Match.undo, "u": Match.undo, "back": Match.back, "redraw": Match.redraw}
    if word in plain and not rest:
        return table.change(plain[word], ticket)
    if f"{word} {rest}".strip().casefold() in ("on", "carry on"):
        return table.carry_on(ticket)
    key = word.partition("=")[0]
    if word == "set" or (key in _keys(table) and ("." in key or table.view.prompt.kind != "choice")):
        return table.correct(_changes(rest if word == "set" else f"{word} {rest}", table), ticket)
    if melee := table.fight.scenario.ruleset.melee():
        if word == "else":
            return table.improvise(read_stunt(rest), ticket)
        if word in ("wield", "heal", *melee.knacks):
            side, rest = _fighter(rest, table)
            if word == "heal" and not rest.isdecimal():
                raise InputError(f"Give the number that was rolled, like: heal {side.key} 5")
            given = {"wield": {"weapon": rest or "chair"}, "heal": {"hp": f"+{rest}"}, **melee.knacks}
            return table.correct(_own(side, given[word]), ticket)
    if word == "npc":
        return table.force(rest, ticket)
    if word == "dice":
        return table.use_real_dice(phrases.wants_real_dice(rest), ticket)
    if word in ("decline", "surprise"):
        return table.decline(_fighter(rest, table)[0], ticket)
    if word == "shoot" or (word in _KNOWN_HITS and (rest or table.view.prompt.kind != "roll")):
        return table.attack(*_attack(word, rest, table), ticket)
    return table.answer(line, ticket)


def asked(table: Table, line: str) -> Shot | None:
    """The answer to an `ask` line; None for any other."""
    word, _, rest = " ".join(line.split()).partition(" ")
    return table.weigh_attack(*_attack("ask", rest, table)) if word.casefold() == "ask" else None


def _keys(table: Table) -> set[str]:
    return {*table.view.facts, *table.view.scores}


def _changes(words: str, table: Table) -> dict[str, str]:
    """From "a.shot 3 b.shot 4", or after a fighter's name, from "hp 3 str 18"."""
    keys, (names, rest) = _keys(table), phrases.meant(words, _marks(table))
    if len(names) == 1 and words.split()[0].casefold() not in keys:
        side = _fighter(words, table)[0]
        changes = _own(side, phrases.keyed_values(rest, {key.partition(".")[2] for key in keys}))
    else:
        changes = phrases.keyed_values(words, keys)
    if not changes:
        raise InputError(f"Give a key and its value, like: {_set_example(table)}")
    return changes


def _own(side: Side, changes: Mapping[str, str]) -> dict[str, str]:
    return {f"{side.key}.{key}": value for key, value in changes.items()}


def _attack(word: str, rest: str, table: Table) -> tuple[Side, Dice, float | Bonus]:
    example = f"{word} b d8" if word in _KNOWN_HITS else f"{word} b d8 60%"
    at, damage = _fighter(rest, table)
    chance = ""
    if word not in _KNOWN_HITS:
        damage, _, chance = damage.rpartition(" ")
    if not damage:
        raise InputError(f"Something is missing. Type it like: {example}")
    try:
        hit = read_hit(chance) if chance else _KNOWN_HITS[word]
    except InputError as error:
        raise InputError(f"The chance to hit {error.problem}") from None
    return at, Dice.parse(damage), hit


def _marks(table: Table) -> phrases.Marks:
    """Two of one name have only their letters."""
    names = table.view.names
    return {names[side] if names[0] != names[1] else side.key: side.key for side in Side}


def _fighter(words: str, table: Table) -> tuple[Side, str]:
    """The fighter that `words` start with, and the rest of them."""
    name, rest = phrases.one_meant(words, marks := _marks(table))
    return Side.of(marks[name]), rest
