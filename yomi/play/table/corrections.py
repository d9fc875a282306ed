"""A game master's changes to the numbers of a fight, and to the fighters in it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from trainer.game import Side
from yomi.core.melee import Switch
from yomi.core.protocol import Fight
from yomi.errors import InputError
from yomi.play.table.versions import VersionedFight

_NOUNS = {
    "hp": "hit points",
    "partner.shot": "partner's shot",
    "rounds": "exchanges left",
    "sequences": "sequences left",
    "item": "who has the prize",
    "over": "the fight is over",
    "squares": "both squares",
}


def scores(fight: Fight[Any]) -> dict[str, str]:
    """The fighters' keys that can change in mid-fight, as `Fight.facts` has the rest."""
    if (melee := fight.scenario.ruleset.melee()) is None:
        return {}
    data = fight.scenario.data()
    return {
        f"{side.key}.{key}": value
        for side in Side
        for key, value in melee.sheet(data[side.key], data).scores.items()
        if key != "disarmed"
    }


def switches(fight: Fight[Any], foe: Side | None) -> list[Switch]:
    """What comes and goes for either fighter, with their name in its label and their letter in its keys.

    `foe` is the game master's fighter, until the first exchange.
    """
    if (melee := fight.scenario.ruleset.melee()) is None:
        return []
    data, found = fight.scenario.data(), []
    for side, name in zip(Side, fight.names, strict=True):
        for switch in melee.sheet(data[side.key], data).switches:
            if switch.foes_only and side is not foe:
                continue
            changes = {f"{side.key}.{key}": value for key, value in switch.changes.items()}
            found.append(replace(switch, label=f"{name}: {switch.label}", changes=changes))
    return found


def label(fight: Fight[Any], key: str) -> str:
    """What people call a fact: "Mara's hit points"."""
    owner, _, fact = key.partition(".")
    if owner == "spent":
        scene, (r, c) = fight.scene(fight.start), map(int, fact.split(","))
        mark = scene.rows[r - 1][c - 1]
        where = f" at {fact}" if "".join(scene.rows).count(mark) > 1 else ""
        return f"the {scene.features[mark].get('name', 'prop')}{where} is spent"
    if owner not in ("a", "b"):
        return _NOUNS.get(key, key)
    name = fight.names[Side.of(owner)]
    return (
        f"{name} is {fact}"
        if fact in ("disarmed", "holding", "unconscious")
        else f"{name}'s {_NOUNS.get(fact, fact)}"
    )


def corrected(game: VersionedFight, state: Any, changes: Mapping[str, str]) -> tuple[Any, str]:
    """The state with all of these facts and `scores` changed, and the same in words."""
    fight, inner = game.at(state)
    wanted = {key.strip().casefold(): value.strip() for key, value in changes.items()}
    if not wanted:
        raise InputError("Nothing was changed.")
    before, own, changed, said = fight.facts(inner), scores(fight), state, list[str]()
    if keys := {
        key: value if key.endswith(".attack") else added(value, own[key])
        for key, value in wanted.items()
        if key in own
    }:
        changed, said = _refitted(game, state, keys)
    fight, inner = game.at(changed)
    facts = {key: value for key, value in wanted.items() if key not in own}
    for key, value in _paired(facts, before).items():  # Healing is capped by the rule set.
        inner = fight.overrule(
            inner, key, value if key.endswith(".hp") else added(value, before.get(key, ""))
        )
    if (changed := game.beside(changed, inner)) == state:
        key = next(iter(wanted))
        raise InputError(f"is {(own | dict(before))[key] or 'none'} already.", key=key)
    after = fight.facts(inner)
    if words := [_words(game.first, key, before.get(key, ""), after[key]) for key in facts if key != "over"]:
        said.append(f"You change {', '.join(words)}.")
    if "over" in facts:
        said.append("You break up the fight." if after["over"] == "true" else "The fight goes on.")
    return changed, " ".join(said)


def added(value: str, old: str) -> str:
    """`value`, or if it has a sign, `old` changed by that much."""
    if (change := re.fullmatch(r"([-+−–]) ?([0-9]{1,6})", value)) and old.isdecimal():
        return str(max(int(old) + int(change[2]) * (1 if change[1] == "+" else -1), 0))
    return value


def _refitted(game: VersionedFight, state: Any, wanted: Mapping[str, str]) -> tuple[Any, list[str]]:
    fight, inner = game.at(state)
    data, melee = fight.scenario.data(), fight.scenario.ruleset.melee()
    assert melee is not None
    fighters, said = dict[str, Any](), []
    for side in Side:
        own = {key[2:]: value for key, value in wanted.items() if key[0] == side.key}
        try:
            fighters[side.key] = melee.changed(data[side.key], own) if own else data[side.key]
        except InputError as error:
            raise InputError(error.problem, key=f"{side.key}.{error.key.partition('.')[0]}") from None
        old, new = (melee.sheet(keys[side.key], data).scores for keys in (data, fighters))
        said += melee.change_words(fight.names[side], old, new)
        if "weapon" in own and fight.facts(inner).get(f"{side.key}.disarmed") == "true":
            inner = fight.overrule(inner, f"{side.key}.disarmed", "false")
            said = said or [f"{fight.names[side]} takes up the {new['weapon']}."]
    return game.refitted(game.beside(state, inner), fighters) if said else state, said


def _words(fight: Fight[Any], key: str, old: str, new: str) -> str:
    called = label(fight, key)
    if new in ("true", "false") and " is " in called:
        subject, _, quality = called.rpartition(" is ")
        return f"{subject} to {'not ' if new == 'false' else ''}{quality}"
    if key == "item":
        old, new = (fight.names[Side.of(each)] if each in ("a", "b") else "nobody" for each in (old, new))
    return f"{called} from {old} to {new}"


def _paired(wanted: dict[str, str], facts: Mapping[str, str]) -> dict[str, str]:
    """A plural fact sets both sides' at once, where one at a time would break a rule: `squares`."""
    found = dict(wanted)
    for key in wanted:
        name = key.removeprefix("a.")
        if name != key and f"b.{name}" in wanted and f"{name}s" in facts:
            found[f"{name}s"] = f"{found.pop(key)} {found.pop(f'b.{name}')}"
    return found
