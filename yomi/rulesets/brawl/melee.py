"""Brawls among many. See `yomi.core.melee.Melee` for what the methods mean."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from pydantic import Field

from trainer.game import Side
from trainer.stored import SideKey
from trainer.wording import listed
from yomi.core.dice import Dice
from yomi.core.interventions import Brink
from yomi.core.melee import Corner, Fate, Ground, Sheet, Square, Standoff, Switch, TurnSlot
from yomi.core.section import Data, Section, merged, nested
from yomi.core.text import closest
from yomi.errors import InputError
from yomi.rulesets.brawl.interventions import BrawlInterventions
from yomi.rulesets.brawl.keys.fighter import MAX_ALLIES, RESISTING, Fighter, chance_to_hit
from yomi.rulesets.brawl.keys.scenario import BrawlScenario, Rulings
from yomi.rulesets.brawl.keys.terrain import Terrain
from yomi.rulesets.brawl.moves import DISARMED, Guard
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.scene import arms, drawn, marked, repeated
from yomi.rulesets.brawl.several import SeveralOnOne
from yomi.rulesets.brawl.state import Reprieve, SavedLore, State, item_holder, spent_props
from yomi.rulesets.brawl.words import damage_words

_D20 = Dice(((1, 20),))
_FATES: Mapping[str, Fate] = {
    "knocked out": "knocked out",
    "gave up": "gave up",
    "dropped": "fell",
    "left": "got away",
}
_SCORES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "weapon": "weapon",
    "punch": "punch",
    "trick": "trick",
    "wrench": "wrench",
    "blows": "number of blows",
    "size": "size",
    "ac": "armour class",
    "attack": "attack bonus",
    "soak": "armour",
    "resists": "",
    "flies": "",
    "formless": "",
    "keeps_weapon": "",
    "hidden": "",
    "disarmed": "",
}
_FOLLOW = {"disarmed": ("weapon",), "punch": ("str", "size"), "wrench": ("str", "size"), "trick": ("dex",)}
"""Keys that change with others, and so need no sentence of their own."""
_FLAG_WORDS = {
    "resists": ("no longer takes half damage", "takes half damage from now on"),
    "flies": ("can no longer fly", "can fly from now on"),
    "formless": ("can be held again", "cannot be held from now on"),
    "keeps_weapon": ("can be disarmed again", "cannot be disarmed from now on"),
    "hidden": ("no longer hides any scores", "has hidden scores from now on"),
    "disarmed": ("has their weapon again", "drops their weapon"),
}


class _Floor(Terrain):
    def _check_fighters(self) -> None:
        """A and B only say where each side gathers."""


class _Setting(Section):
    terrain: _Floor = Field(default_factory=_Floor)
    rules: Rulings = Field(default_factory=Rulings)


class _AmongOthers(BrawlScenario):
    OWN_TURNS: ClassVar[bool] = True

    lore: dict[SideKey, SavedLore] = Field(default_factory=dict)
    """Of whichever side has been hidden."""


class _Unequal(_AmongOthers):
    """Each height that can be climbed multiplies its size, and the table waits for it at every move."""

    BUDGET: ClassVar[int | None] = 12_000_000


class _AmongSeveral(_AmongOthers):
    """One step may have to solve every pair twice."""

    BUDGET: ClassVar[int | None] = 3_000_000


class Brawls:
    fighter = Fighter
    setting = _Setting
    usual_rulings: Mapping[str, object] = {"style": "lively"}
    down: Fate = "knocked out"
    several = SeveralOnOne()
    moves = BrawlInterventions.moves
    kindred = ("hidden",)
    knacks: Mapping[str, Mapping[str, str]] = {
        **{each.verb: {"resists": "true"} for each in RESISTING.values()},
        "calm": {"resists": "false"},
        "hide": {"hidden": "true"},
        "unhide": {"hidden": "false"},
    }

    def giving_up(self, side: Side) -> Brink:
        return Brink(kind="giving up", side=side.key, sequel=Reprieve(asked=True).model_dump_json())

    def unarmed(self, keys: Data) -> Data:
        return merged(keys, dict.fromkeys(("weapon", "disarmed")))

    def ground(self, setting: Data, spent: Collection[Square] = ()) -> Ground:
        terrain = _Setting.read(setting).terrain
        kinds = {
            (r, c): terrain.features[mark].kind
            for r, row in enumerate(terrain.rows)
            for c, mark in enumerate(row)
        }
        return Ground(
            *drawn(terrain, spent),
            frozenset(square for square, kind in kinds.items() if kind in ("floor", "exit", "hazard")),
            frozenset(square for square, kind in kinds.items() if kind == "floor"),
            (terrain.squares("A"), terrain.squares("B")),
            frozenset(square for square, kind in kinds.items() if kind == "drop"),
        )

    def sheet(self, keys: Data, setting: Data) -> Sheet:
        return _sheet(json.dumps(keys), json.dumps(setting.get("rules", {})))

    def health(self, keys: Data) -> tuple[int, int]:
        fighter = _fighter(json.dumps(keys))
        return fighter.hp, fighter.full_hp

    def with_health(self, keys: Data, left: int) -> Data:
        most = self.health(keys)[1]
        return keys | ({"hp": most} if left == most else {"hp": left, "max_hp": max(left, most)})

    def health_words(self, keys: Data, left: int) -> str:
        return f"{left}/{self.health(keys)[1]} hp"

    def initiative(self, keys: Data, setting: Data, roll: Callable[[Dice], int]) -> int:
        return roll(_D20) + Rulings.read(setting.get("rules", {})).modifier(Fighter.read(keys).dexterity)

    def next_turn(self, turns: Sequence[TurnSlot]) -> str | None:
        return next((each.name for each in turns if not each.acted), None)

    def changed(self, keys: Data, changes: Mapping[str, str]) -> Data:
        for written, value in changes.items():
            key = Fighter.spelling(written)
            if key not in _SCORES:
                guess = closest(key, _SCORES)
                mend = f"Did you mean `{guess}`?" if guess else f"You can change {listed(_SCORES)}."
                raise InputError(f"is not something to change here. {mend}", key=key[:80])
            dropped = (key, "disarmed") if key == "weapon" else (key,)
            keys = {name: each for name, each in keys.items() if name not in dropped}
            keys |= {key: value} if value.strip().casefold() not in ("", "none") else {}
        fighter = Fighter.read(keys)
        if fighter.disarmed and not fighter.weapon:
            raise InputError("needs a weapon to drop. Give them one first.", key="disarmed")
        return fighter.data()

    def change_words(self, name: str, before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
        said = []
        for key, noun in _SCORES.items():
            old, new = before[key], after[key]
            if old == new or any(before[cause] != after[cause] for cause in _FOLLOW.get(key, ())):
                continue
            if key in _FLAG_WORDS:
                said.append(f"{name} {_FLAG_WORDS[key][new == 'true']}.")
            elif key == "weapon":
                said.append(f"{name} takes up the {new}." if new else f"{name} puts down the {old}.")
            else:
                said.append(f"{name}'s {noun} goes from {old or 'none'} to {new or 'none'}.")
        return said

    def hurt(self, keys: Data, rolled: int) -> tuple[int, str, str]:
        fighter = Fighter.read(keys)
        guard = Guard(fighter.soak, fighter.resists)
        return guard.felt(rolled), *damage_words([keys["name"]], [rolled], [guard], [[""]])

    def aim(self, shooter: Data, target: Data) -> float:
        own, armour = _fighter(json.dumps(shooter)), _fighter(json.dumps(target)).ac
        return own.hit if own.attack is None or armour is None else chance_to_hit(own.attack, armour)

    def pair(
        self,
        setting: Data,
        corners: tuple[Corner, Corner],
        carried: Data,
        crowd: Collection[Square] = (),
        spent: Collection[Square] = (),
    ) -> BrawlScenario:
        data = {**setting, "terrain": _terrain(setting, corners, crowd, spent)}
        for side, own, other in zip(Side, corners, reversed(corners), strict=True):
            shots = sorted(own.friends, key=lambda shot: (1 - 2 * shot[0]) * shot[1].mean)
            allies = [{"hit": hit, "damage": damage} for hit, damage in shots[:MAX_ALLIES]]
            changes: Data = {"allies": allies, "height": None, "hit": self.aim(own.keys, other.keys)}
            changes |= {} if own.limit is None else {"gives_up_at": own.limit}
            changes |= {"item": None} if "item" in other.keys else {}  # A brawl is over one at most.
            data[side.key] = merged(own.keys, changes)
        if data["b"].get("hidden"):  # Only one can be, and the game master knows the party's scores.
            data["a"].pop("hidden", None)
        for key, value in carried.items():
            data = merged(data, nested(key, value))
        if any(each.beset for each in corners):
            return _AmongSeveral.read(data)
        a, b = (_fighter(json.dumps(each.keys)).rank for each in corners)
        return (_Unequal if a != b and corners[0].limit is not None else _AmongOthers).read(data)

    def posture(self, carried: Data, side: Side) -> str:
        return f"at height {height}" if (height := carried.get(f"{side.key}.height")) else ""

    def likeness(self, scenario: BrawlScenario) -> str:
        data = merged(scenario.data(), {"lore": None})
        for side, fighter in zip(Side, scenario.fighters, strict=True):
            fixed = {"max_hp": fighter.full_hp, "gives_up_at": fighter.gives_up_at}
            data[side.key] = merged(data[side.key], fixed | dict.fromkeys(("hp", "disarmed", "height")))
        data["terrain"]["map"] = marked(scenario.terrain.rows, {})
        return json.dumps([data, scenario.BUDGET], sort_keys=True)

    def start(self, scenario: _AmongOthers) -> State:
        rules = Rules(scenario)
        saved = None if rules.hidden is None else scenario.lore.get(rules.hidden.key)
        return State(rules.start._replace(lore=saved.lore(rules)) if saved else rules.start)

    def standoff(self, scenario: BrawlScenario, state: State) -> Standoff:
        rules, (stance, gear, hp, rounds, lore), ending = Rules(scenario), state.position, state.result
        changes: list[Data] = [{"disarmed": bool(gear & flag) or None} for flag in DISARMED]
        if rules.item:
            holder = item_holder(gear)
            keeper = Side(rules.fighters[Side.B].item is not None) if holder is None else holder
            changes[keeper]["item"] = rules.item.data() | {"dropped": holder is None}
            changes[keeper.other]["item"] = None
        carried: Data = {"rules.rounds": rounds} if rounds else {}
        if rules.climber is not None and stance.height:
            carried[f"{rules.climber.key}.height"] = stance.height
        learned: Data = {}
        if rules.hidden is not None and lore.played:
            learned[f"lore.{rules.hidden.key}"] = SavedLore.of(lore).model_dump(mode="json")
        a, b = (_FATES.get(ending.reason) if ending and ending.who is side else None for side in Side)
        return Standoff(
            hp,
            rules.bodies.limit,
            (changes[0], changes[1]),
            (stance.a, stance.b) if rules.ground else None,
            frozenset(spent_props(rules, gear)),
            carried,
            ending is not None,
            (a, b),
            stance.height > 0,
            learned,
        )


def _switches(fighter: Fighter) -> Iterator[Switch]:
    if fighter.may_resist is not None:
        start, stop = RESISTING[fighter.may_resist]
        if fighter.resists:
            yield Switch(stop, "takes full damage again", {"resists": "false"})
        else:
            yield Switch(start, "takes half damage", {"resists": "true"})
    if fighter.hidden:
        yield Switch("show scores", "no bluffing", {"hidden": "false"}, foes_only=True)
    elif not fighter.tie_chances:
        yield Switch("hide scores", "and bluff", {"hidden": "true"}, foes_only=True)


@lru_cache(maxsize=256)
def _sheet(keys: str, rules: str) -> Sheet:
    """Both are JSON. Every step shows every fighter, and few of them have changed."""
    fighter = Rulings.read(json.loads(rules)).fitted(_fighter(keys))
    weapon = f"{fighter.weapon.name} {fighter.weapon.damage}" if fighter.weapon else ""
    item = f"has the {fighter.item.name}" if fighter.item and not fighter.item.dropped else ""
    held, seen = arms(fighter, disarmed=fighter.disarmed)
    damage = fighter.weapon.damage if fighter.weapon and not fighter.disarmed else fighter.punch
    values = fighter.model_dump(mode="json", by_alias=True) | {
        "weapon": weapon,
        "hidden": bool(fighter.hidden),
    }
    return Sheet(
        fighter.dexterity,
        damage,
        ("" if fighter.attack is None else f"{fighter.attack:+} to hit, ") + repeated(fighter, damage),
        tuple(filter(None, (held, *fighter.natures(), item))),
        {key: _written(values[key]) for key in _SCORES},
        tuple(filter(None, (seen, item))),
        tuple(_switches(fighter)),
        fighter.blows,
        fighter.flies,
    )


@lru_cache(maxsize=256)
def _fighter(keys: str) -> Fighter:
    """Cached, since every step needs each fighter many times and their keys seldom change."""
    return Fighter.read(json.loads(keys))


def _terrain(
    setting: Data, corners: tuple[Corner, Corner], crowd: Collection[Square], spent: Collection[Square]
) -> Data:
    """The terrain, with other fighters and used-up props blocking their squares as walls do."""
    terrain, (a, b) = _Setting.read(setting).terrain, (each.square for each in corners)
    if a is None or b is None:
        return merged(terrain.data(), {"map": None, "legend": None})
    mark = next(each for each in map(chr, range(0x2500, 0x5000)) if each not in terrain.legend)
    marks = dict.fromkeys(spent, "#") | dict.fromkeys(crowd, mark) | {a: "A", b: "B"}
    legend = {mark: {"kind": "wall", "name": "crowd"}}
    return merged(terrain.data(), {"map": "\n".join(marked(terrain.rows, marks)), "legend": legend})


def _written(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
