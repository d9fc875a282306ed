"""A moment of a live brawl: what the rules allow it to be, how it is saved, and what may be overruled."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, ValidationError

from trainer.game import Side
from trainer.stored import Count, SideKey, Stored
from trainer.wording import listed
from yomi.core.dice import Dice
from yomi.core.fields import read_flag, read_whole, read_word
from yomi.core.text import closest
from yomi.errors import InputError, blaming
from yomi.rulesets.brawl.keys.scenario import MAX_ROUNDS
from yomi.rulesets.brawl.keys.terrain import Square, neighbours, square_name
from yomi.rulesets.brawl.moves import (
    DISARMED,
    HOLDS_ITEM,
    ITEM_HELD,
    NO_LORE,
    Action,
    Blow,
    Bygone,
    Gear,
    Lore,
    Position,
    Stance,
)
from yomi.rulesets.brawl.rules import Rules

Reason = Literal["knocked out", "gave up", "dropped", "left", "interrupted", "out of rounds"]

_NUMBERS = re.compile(r"\d{1,4}", re.ASCII)


class Reprieve(Stored):
    """How a brawl would go on, if whoever has given up or fallen did not."""

    ally: Count | None = None
    """Where the rest of the exchange begins, as in `State.ally`. None if it came between exchanges."""
    stance: tuple[Square, Square, Count] | None = None
    blows: tuple[tuple[SideKey, str, str], ...] = ()
    """With `stance`, what comes of catching hold: the victim, dice and cause of each."""
    asked: bool = False
    """Whether the brawl waits for people to decide."""

    @classmethod
    def catching(cls, stance: Stance, blows: Iterable[Blow]) -> "Reprieve":
        return cls(stance=stance, blows=tuple((b.victim.key, str(b.dice), b.cause) for b in blows if b.dice))

    def damage(self) -> list[Blow]:
        return [Blow(Side.of(victim), Dice.parse(dice), cause) for victim, dice, cause in self.blows]


class Ending(NamedTuple):
    reason: Reason
    who: Side | None = None
    """Who was knocked out, gave up, went into a drop or left."""
    reprieve: Reprieve | None = None
    """For giving up or falling, until somebody has decided on it."""

    @property
    def loser(self) -> Side | None:
        return self.who if self.reason in ("knocked out", "gave up", "dropped") else None


class State(NamedTuple):
    """Saved encounters know a sealed move by the `repr` of its state, so the fields must stay as they are."""

    position: Position
    won: tuple[Side, Action] | None = None
    """Who has just won the exchange and with what, while they choose how to use it."""
    ending: Ending | None = None
    ally: int | None = None
    """At the end of an exchange, which of `Rules.shots` is to be fired or held."""

    @property
    def reprieve(self) -> Reprieve | None:
        return self.ending.reprieve if self.ending else None

    def reprieved(self, **changes: object) -> "State":
        """With its ending open to doubt, and these changes to the `Reprieve`."""
        assert self.ending is not None
        reprieve = (self.reprieve or Reprieve()).model_copy(update=changes)
        return self._replace(ending=self.ending._replace(reprieve=reprieve))

    @property
    def waiting(self) -> bool:
        return self.reprieve is not None and self.reprieve.asked

    @property
    def result(self) -> Ending | None:
        """The ending, unless it is still being asked about."""
        return None if self.waiting else self.ending


def defeat(rules: Rules, position: Position, first: Side = Side.A) -> Ending | None:
    """The ending if somebody has taken all that they will; `first` if both have."""
    loser = rules.bodies.beaten(position.hp, first)
    return None if loser is None else Ending("gave up" if position.hp[loser] else "knocked out", loser)


_Word = Literal["punch", "dodge", "grab"]


class SavedLore(Stored):
    """The stored form of a `Lore`."""

    shown: dict[_Word, bool] = Field(default_factory=dict)
    played: tuple[tuple[_Word, _Word, bool | None], ...] = ()
    tossed: dict[_Word, bool] = Field(default_factory=dict)

    @classmethod
    def of(cls, lore: Lore) -> "SavedLore":
        shown, tossed = (
            {action.word: ties[action] for action in Action if ties[action] is not None}
            for ties in (lore.shown, lore.tossed)
        )
        return cls.model_validate(
            {
                "shown": shown,
                "played": [(own.word, other.word, won) for own, other, won in lore.played],
                "tossed": tossed,
            }
        )

    def lore(self, rules: Rules) -> Lore:
        """Less what no longer holds, if scores have been changed or laid open since."""
        if not rules.doubts:
            return NO_LORE
        saved = self.model_dump()
        shown: list[bool | None] = [None] * len(Action)
        tossed = shown.copy()
        for action in rules.doubts:
            seen, owner = saved["shown"].get(action.word), rules.owners[action]
            shown[action] = seen if owner is None or seen == (owner is rules.hidden) else None
            if owner is None:
                tossed[action] = saved["tossed"].get(action.word) if seen is None else seen
        played = (Bygone(Action[own.upper()], Action[other.upper()], won) for own, other, won in self.played)
        return Lore(tuple(shown), tuple(played), tuple(tossed))


class _Saved(Stored):
    """The stored form of a state. It names things, so that it outlasts changes to flags and numbering."""

    squares: tuple[Square, Square]
    height: Annotated[int, Field(ge=0)]
    hp: tuple[int, int]
    rounds: Annotated[int, Field(ge=0)]
    disarmed: tuple[bool, bool]
    item: Literal["a", "b"] | None
    spent: list[Square]
    won: tuple[Literal["a", "b"], _Word] | None
    ending: tuple[Reason, Literal["a", "b"] | None] | None
    ally: Annotated[int, Field(ge=0)] | None = None
    reprieve: Reprieve | None = None
    lore: SavedLore = SavedLore()


def item_holder(gear: Gear) -> Side | None:
    return next((side for side in Side if gear & HOLDS_ITEM[side]), None)


def spent_props(rules: Rules, gear: Gear) -> list[Square]:
    return [square for square, flag in rules.prop_flags.items() if gear & flag]


def dump_state(rules: Rules, state: State) -> dict[str, Any]:
    (a, b, height), gear, hp, rounds, lore = state.position
    won, ending = state.won, state.ending
    return {
        "squares": [list(a), list(b)],
        "height": height,
        "hp": list(hp),
        "rounds": rounds,
        "disarmed": [bool(gear & flag) for flag in DISARMED],
        "item": _key(item_holder(gear)),
        "spent": [list(square) for square in spent_props(rules, gear)],
        "won": [won[0].key, won[1].word] if won else None,
        "ending": [ending.reason, _key(ending.who)] if ending else None,
        **({} if state.ally is None else {"ally": state.ally}),
        **({} if state.reprieve is None else {"reprieve": state.reprieve.model_dump(mode="json")}),
        **({} if lore == NO_LORE else {"lore": SavedLore.of(lore).model_dump(mode="json")}),
    }


def load_state(rules: Rules, data: Mapping[str, Any]) -> State:
    try:
        saved = _Saved.model_validate(data)
        gear = sum(rules.prop_flags[square] for square in set(saved.spent))
    except (ValidationError, KeyError):
        raise InputError("does not hold a moment of this brawl.") from None
    gear |= sum(flag for flag, disarmed in zip(DISARMED, saved.disarmed, strict=True) if disarmed)
    gear |= HOLDS_ITEM[Side.of(saved.item)] if saved.item else 0
    won, ending = saved.won, saved.ending
    state = State(
        Position(Stance(*saved.squares, saved.height), gear, saved.hp, saved.rounds, saved.lore.lore(rules)),
        (Side.of(won[0]), Action[won[1].upper()]) if won else None,
        Ending(ending[0], Side.of(ending[1]) if ending[1] else None, saved.reprieve) if ending else None,
        saved.ally,
    )
    _check_state(rules, state)
    return state


def _check_state(rules: Rules, state: State) -> None:
    """Raise `InputError` unless the rules allow `state`."""
    stance, gear, hp, rounds, _ = state.position
    for side, fighter, name in zip(Side, rules.fighters, rules.names, strict=True):
        square = stance.of(side)
        if rules.ground and not rules.can_stand(square):
            raise InputError(f"{name} cannot stand at {square_name(square)}. Pick a floor square.")
        least = 0 if state.ending else rules.bodies.limit[side] + 1
        if not least <= hp[side] <= fighter.full_hp:
            raise InputError(
                f"{name} cannot fight on with {hp[side]} hit points. Give {least} to {fighter.full_hp}."
            )
        if gear & DISARMED[side] and not fighter.weapon:
            raise InputError(f"{name} has no weapon to drop.")
    if not neighbours(stance.a, stance.b):
        raise InputError("The fighters must stand on neighbouring squares. Move both at once.")
    if not rules.ground and stance[:2] != rules.start.stance[:2]:
        raise InputError("This brawl has no map to move on.")
    if stance.height > rules.top:
        raise InputError(f"The greatest height in this brawl is {rules.top}.")
    if item_holder(gear) is not None and not rules.item:
        raise InputError("This brawl has no item.")
    if not state.ending and bool(rounds) != bool(rules.rulings.rounds):
        raise InputError(
            "No exchanges are left. Raise `rounds`." if not rounds else "Rounds are not counted."
        )
    if state.ally is not None and state.ally >= len(rules.shots):
        raise InputError("This brawl has no such ally.")
    if state.won and state.won[1] not in rules.actions(stance, state.won[0]):
        raise InputError("That leaves the winner of the dodge with nowhere to step. Undo the exchange first.")


def _key(side: Side | None) -> str | None:
    return None if side is None else side.key


# Overruling


def facts(rules: Rules, state: State) -> dict[str, str]:
    """Each key that can be changed, with its value. Squares are a row and a column, counted from 1."""
    stance, gear, hp, rounds, _ = state.position
    found = {f"{side.key}.hp": str(hp[side]) for side in Side}
    for side in Side:
        if rules.fighters[side].weapon:
            found[f"{side.key}.disarmed"] = _flag(gear & DISARMED[side])
    if rules.item:
        holder = item_holder(gear)
        found["item"] = "ground" if holder is None else holder.key
    if rules.climber is not None:
        found[f"{rules.climber.key}.height"] = str(stance.height)
    if rules.ground:
        found |= {f"{side.key}.square": _written(stance.of(side)) for side in Side}
        found["squares"] = f"{_written(stance.a)} {_written(stance.b)}"
    found |= {
        f"spent.{_written(prop)}": _flag(gear & flag) for prop, flag in rules.prop_flags.items() if flag
    }
    if rules.rulings.rounds:
        found["rounds"] = str(rounds)
    found["over"] = _flag(state.result)
    return found


def overrule(rules: Rules, state: State, key: str, value: str) -> State:
    """`state` with one fact changed. Hit points may be given as a change: +3, or -2."""
    key, known = key.strip().casefold(), facts(rules, state)
    if key not in known:
        guess = closest(key, known)
        mend = f"Did you mean `{guess}`?" if guess else f"You can change {listed(list(known)[:12])}."
        raise InputError(f"is not something to change here. {mend}", key=key[:80])
    with blaming(key=key):
        if key == "over":
            ending = (state.result or Ending("interrupted")) if read_flag(value) else None
            changed = _ended(state, ending)
        else:
            changed = _moved_to(rules, state, _changed(rules, state.position, key, value.strip()))
        _check_state(rules, changed)
    return changed


def resumed(rules: Rules, state: State) -> State:
    """Without its ending. Somebody may still be at their giving-up point."""
    return _moved_to(rules, State(state.position), state.position)


def _changed(rules: Rules, position: Position, key: str, value: str) -> Position:
    stance, gear = position.stance, position.gear
    if key == "rounds":
        return position._replace(rounds=read_whole(value, 1, MAX_ROUNDS))
    if key == "item":
        holder = read_word(value, ("a", "b", "ground"), {"dropped": "ground", "nobody": "ground"})
        held = 0 if holder == "ground" else HOLDS_ITEM[Side.of(holder)]
        return position._replace(gear=gear & ~ITEM_HELD | held)
    if key == "squares":
        a, b = _squares(value, 2)
        return position._replace(stance=stance._replace(a=a, b=b))
    owner, _, fact = key.partition(".")
    if owner == "spent":
        return position._replace(gear=_flagged(gear, rules.prop_flags[_squares(fact, 1)[0]], value))
    side = Side.of(owner)
    if fact == "disarmed":
        return position._replace(gear=_flagged(gear, DISARMED[side], value))
    if fact == "height":
        return position._replace(stance=stance._replace(height=read_whole(value, 0, rules.top)))
    if fact == "square":
        (square,) = _squares(value, 1)
        return position._replace(stance=stance._replace(b=square) if side else stance._replace(a=square))
    now, most = position.hp[side], rules.fighters[side].full_hp
    if value.startswith(("+", "-", "−")):
        hp = min(max(now + read_whole(value, -(10**6), 10**6), 0), most)
    else:
        hp = read_whole(value, 0, most)
    return position._replace(hp=(position.hp[0], hp) if side else (hp, position.hp[1]))


def _moved_to(rules: Rules, state: State, position: Position) -> State:
    """A change can make a fighter lose, or take away the reason that the brawl ended."""
    ending = state.ending
    hurt = ending.loser if ending and ending.reason != "dropped" else None
    if hurt is not None or (ending and ending.reason == "out of rounds" and position.rounds):
        ending = None
    if ending is None or ending.loser is None:
        ending = defeat(rules, position, hurt or Side.A) or ending
    return _ended(state._replace(position=position), ending)


def _ended(state: State, ending: Ending | None) -> State:
    if ending is None:
        return state._replace(ending=None)
    if state.ending and (ending.reason, ending.who) == (state.ending.reason, state.ending.who):
        return state
    ended = State(state.position, ending=ending)
    return ended.reprieved() if ending.reason == "gave up" else ended


def _flag(on: object) -> str:
    return "true" if on else "false"


def _flagged(gear: Gear, flag: Gear, value: str) -> Gear:
    return gear | flag if read_flag(value) else gear & ~flag


def _written(square: Square) -> str:
    return f"{square[0] + 1},{square[1] + 1}"


def _squares(value: str, count: int) -> list[Square]:
    numbers = [int(number) - 1 for number in _NUMBERS.findall(value)]
    if len(numbers) != 2 * count or "-" in value:
        example = "3,4" if count == 1 else "3,4 3,5 for A and then B"
        raise InputError(f"is {value[:40]!r}. Write row and column from the top left, like {example}.")
    return list(zip(numbers[::2], numbers[1::2], strict=True))
