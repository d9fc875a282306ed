"""An actor's numbers as its sheet would show them: after effects, and as formulas refer to them."""

import re
from typing import Any

from yomi.importers.characters import modifier, proficiency
from yomi.importers.creature.draft import USUAL_SCORE
from yomi.importers.foundry.effects import actor_changes, system_of
from yomi.importers.lookup import dig, members, number, words
from yomi.scenario.library import slug

_OLD_PATHS = (
    (re.compile(r"^rolls\.(attack|damage)\.(\w[ws]ak)\.bonus$"), r"bonuses.\2.\1"),
    (re.compile(r"^attributes\.movement\.speeds\.(\w+)$"), r"attributes.movement.\1"),
)
"""Where things were before version 6. Effects may go on naming those places."""


class Sheet:
    def __init__(self, record: object) -> None:
        self.system = system_of(record)
        self.is_player = words(record, "type") == "character"
        self.items = members(record, "items")
        self.classes = self.items_of("class")
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self._changes = actor_changes(record)

    def items_of(self, *kinds: str) -> list[Any]:
        return [item for item in self.items if words(item, "type") in kinds]

    def value(self, path: str, unset: object = None) -> Any:
        """A stored number or formula after the active effects on it."""
        paths = (path, *(pattern.sub(old, path) for pattern, old in _OLD_PATHS))
        value = dig(self.system, *paths)
        value = unset if value is None else value
        for change in self._changes:
            if change.path in paths and change.is_clear(value):
                value = change.applied(value)
                self.notes.append(f"the effect {change.effect} is counted")
            elif change.path in paths:
                self.doubts.append(f"the effect {change.effect} on {path} could not be worked out")
        return value

    def formula(self, path: str) -> str:
        return words({"found": self.value(path)}, "found")

    def modifier(self, ability: str) -> int:
        score = number(self.value(f"abilities.{ability}.value"))
        return modifier(USUAL_SCORE if score is None else score)

    @property
    def levels(self) -> dict[str, int]:
        return {_identifier(each): _levels(each) for each in self.classes}

    @property
    def level(self) -> int:
        return sum(map(_levels, self.classes))

    @property
    def proficiency(self) -> int:
        return proficiency(self.level if self.is_player else number(dig(self.system, "details.cr")) or 0)

    @property
    def spellcasting(self) -> str:
        return words(self.system, "attributes.spellcasting") or "int"

    def reference(self, path: str) -> str | None:
        """What `@path` stands for in a formula, if that is known."""
        if ability := re.fullmatch(r"abilities\.(\w+)\.mod", path):
            return str(self.modifier(ability[1]))
        if path in ("attributes.spell.mod", "attributes.spellmod"):
            return str(self.modifier(self.spellcasting))
        if path in ("prof", "attributes.prof", "details.level"):
            return str(self.level if path == "details.level" else self.proficiency)
        kind, owner, name, part = [*path.split("."), "", "", ""][:4]
        item = next((each for each in self.items if _identifier(each) == owner and _grows(each)), None)
        if item and (kind, name) == ("classes", "levels"):
            return str(_levels(item))
        if item and kind == "scale":
            return self._scaled(item, name, part)
        stored = number(self.value(path))
        return None if stored is None else str(stored)

    def _scaled(self, item: object, name: str, part: str) -> str | None:
        """A value that grows with a class's level, such as a monk's die."""
        parent = words(system_of(item), "classIdentifier")
        owner = next((each for each in self.classes if _identifier(each) == parent), item)
        level = _levels(owner) or self.level
        for step in members(system_of(item), "advancement"):
            scale = dig(step, "configuration.scale")
            if (words(step, "configuration.identifier") or slug(words(step, "title", "name"))) != name:
                continue
            reached: dict[str, Any] = {}
            for at in sorted(scale, key=lambda key: number(key) or 0) if isinstance(scale, dict) else ():
                if (number(at) or 0) <= level and isinstance(scale[at], dict):
                    reached |= {key: value for key, value in scale[at].items() if value is not None}
            count, faces = words(reached, "number", "n"), words(reached, "faces", "die")
            if not faces:
                return words(reached, "value") or "0"
            die = f"d{faces}{die_modifiers(reached)}"
            return {"number": count or "1", "faces": faces, "denom": f"d{faces}", "": count + die}.get(
                part, die
            )
        return None


def die_modifiers(dice: object) -> str:
    """The `r1` or `min3` that new versions keep beside a die."""
    return "".join(each for each in members(dice, "modifiers") if isinstance(each, str))


def _levels(item: object) -> int:
    return number(dig(system_of(item), "levels")) or 0


def _grows(item: object) -> bool:
    return words(item, "type") in ("class", "subclass") or bool(members(system_of(item), "advancement"))


def _identifier(item: object) -> str:
    return words(system_of(item), "identifier") or slug(words(item, "name"))
