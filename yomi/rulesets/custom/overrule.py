"""A state as named facts: to be changed by hand, saved and read back."""

from collections.abc import Mapping
from typing import Any, cast, get_args

from trainer.game import Side
from yomi.core.fields import read_flag, read_whole, read_word
from yomi.errors import InputError, blaming
from yomi.rulesets.custom.keys.outcome import MAX_AMOUNT
from yomi.rulesets.custom.keys.situation import check_known
from yomi.rulesets.custom.rules import Ending, Rules, State


def facts(rules: Rules, state: State) -> dict[str, str]:
    found = {gauge.key: str(level) for gauge, level in zip(rules.gauges, state.levels, strict=True)}
    found |= {"situation": state.stage.situation, "attacker": state.stage.attacker.key}
    if rules.rulings.turns:
        found["turns"] = str(state.turns)
    return found | {"over": "true" if state.ending else "false"}


def overrule(rules: Rules, state: State, key: str, value: str) -> State:
    """`state` with one fact changed. Hit points and counters may be given as a change: +3, or -2."""
    known, key = facts(rules, state), key.strip()
    key = key if key in known else next((each for each in known if each.casefold() == key.casefold()), key)
    check_known(key, known, "something to change here", key[:80], "change the file")
    with blaming(key=key):
        changed = _changed(rules, state, key, value.strip())
    if changed.ending == state.ending and state.ending == _forced_ending(rules, state):
        changed = changed._replace(ending="")
    forced = _forced_ending(rules, changed)
    if forced and key == "over" and not read_flag(value):
        mend = "turns" if forced == "stopped" else "hit points"
        raise InputError(f"cannot be false with no {mend} left. Give some first.", key=key)
    return changed._replace(ending=changed.ending or forced)


def _forced_ending(rules: Rules, state: State) -> Ending:
    return rules.knockout(state.levels) or ("stopped" if rules.rulings.turns and not state.turns else "")


def _changed(rules: Rules, state: State, key: str, value: str) -> State:
    if key == "over":
        return state._replace(ending=(state.ending or "stopped") if read_flag(value) else "")
    if key == "turns":
        return state._replace(turns=read_whole(value, 0, MAX_AMOUNT))
    if key == "attacker":
        return state._replace(stage=state.stage._replace(attacker=Side.of(read_word(value, ("a", "b")))))
    if key == "situation":
        check_known(value, rules.scenario.situations, "a situation", key, "add it to the file")
        return state._replace(stage=state.stage._replace(situation=value))
    gauge = [each.key for each in rules.gauges].index(key)
    if value.startswith(("+", "-", "−")):
        return rules.shifted(state, gauge, read_whole(value, -MAX_AMOUNT, MAX_AMOUNT))
    return state.at(gauge, read_whole(value, 0, rules.gauges[gauge].most))


def dump_state(rules: Rules, state: State) -> dict[str, Any]:
    return {key: value for key, value in facts(rules, state).items() if key != "over"} | {
        "ending": state.ending
    }


def load_state(rules: Rules, data: Mapping[str, Any]) -> State:
    state = rules.start
    keys = dump_state(rules, state).keys()
    if not isinstance(data, Mapping) or data.keys() != keys or data["ending"] not in get_args(Ending):
        raise InputError("is not a state of this game.")
    for key in keys - {"ending"}:
        state = _changed(rules, state, key, str(data[key]))
    return state._replace(ending=cast(Ending, data["ending"]) or _forced_ending(rules, state))
