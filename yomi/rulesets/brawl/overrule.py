"""The numbers of a live brawl that a game master may change by hand."""

import re

from trainer.game import Side
from yomi.core.fields import read_flag, read_whole, read_word
from yomi.core.text import closest, listed
from yomi.errors import InputError, blaming
from yomi.rulesets.brawl.keys.scenario import MAX_ROUNDS
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.position import DISARMED, HOLDS_ITEM, ITEM_HELD, Gear, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import Ending, State, check_state, defeat, item_holder

_NUMBERS = re.compile(r"\d{1,4}", re.ASCII)


def facts(rules: Rules, state: State) -> dict[str, str]:
    """Each key that can be changed, with its value. Squares are a row and a column, counted from 1."""
    stance, gear, hp, rounds = state.position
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
    found["over"] = _flag(state.ending)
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
            ending = (state.ending or Ending("interrupted")) if read_flag(value) else None
            changed = _ended(state, ending)
        else:
            changed = _moved_to(rules, state, _changed(rules, state.position, key, value.strip()))
        check_state(rules, changed)
    return changed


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
    return State(state.position, ending=ending) if ending else state._replace(ending=None)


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
