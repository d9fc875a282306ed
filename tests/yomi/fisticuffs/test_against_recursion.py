"""The fast solver beside a slow one that shares no code with it, on small random duels."""

import itertools
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

from trainer.game import random_roller
from yomi.rulesets.fisticuffs.scenario import DuelScenario

REACH = 32
"""In duels this small, no roll beyond this does anything that this one does not."""


def roll_chances():
    die = {6 * sixes + face: 6.0 ** -(sixes + 1) for sixes in range(22) for face in range(1, 6)}
    chances = Counter()
    for (x, p), (y, q) in itertools.product(die.items(), repeat=2):
        chances[max(-REACH, min(REACH, x - y))] += p * q
    return chances


ROLL = roll_chances()


def chance(value, difficulty):
    return sum(p for roll, p in ROLL.items() if value + roll >= difficulty)


def changed(pair, index, value):
    return tuple(value if i == index else old for i, old in enumerate(pair))


def matrix_value(rows):
    """For a maximising row player: the least, over the defender's mixes, of the best reply."""
    shares = [0.0, 1.0]
    for (a, b), (c, d) in itertools.combinations(rows, 2):
        if (a - c) * (b - d) < 0:
            shares.append((a - c) / (a - c - b + d))
    return min(max((1 - q) * stand + q * defend for stand, defend in rows) for q in shares)


class Slow:
    """Sides are 0 and 1. A `body` is (holder, wounds, dazes); a finished duel is its score."""

    def __init__(self, data):
        self.f, self.rules = (data["a"], data["b"]), data["rules"]
        self.partners = tuple(tuple(sorted(f.get("partner", {}).get("shots", []))[::-1]) for f in self.f)
        self.value, self.results = cache(self.value), cache(self.results)

    def start(self):
        holder = next((i for i, f in enumerate(self.f) if f["holding"]), None)
        shots, wounds, dazes = (tuple(f[key] for f in self.f) for key in ("shot", "wounds", "daze"))
        return self.rules["sequences"], shots, self.partners, (holder, wounds, dazes)

    def stat(self, i, key):
        f = self.f[i]
        return f.get(key, max(f["martial_arts"], f.get("special", {}).get("av", 0)))

    def impairment(self, i, body, hold=True):
        holder, wounds, dazes = body
        held = self.f[1 - i]["strength"] if hold and holder == 1 - i else 0
        return sum(wounds[i] >= at for at in self.f[i]["impaired_at"]) + dazes[i] + held

    def actions(self, i, partner, holder):
        f = self.f[i]
        if partner:
            return ["strike", "wait"] + ["incapacitate"] * (not f["partner"]["ranged"])
        special = ["special"] * ("special" in f)
        if holder == i:
            return ["release", "wait", *special] + ["incapacitate"] * self.rules["strangle"]
        if holder is None:
            return ["strike", "hold", "incapacitate", "wait", *special]
        escapes = ["special_escape"] * f.get("special", {}).get("escapes", False)
        return ["strike", "incapacitate", "escape", "wait", *special, *escapes]

    def hurt(self, victim, action, outcome, damage, body, attacker):
        holder, wounds, dazes = body
        f = self.f[victim]
        asleep = float(victim == 1)
        out = float(victim == 1 and (self.rules["aim"] == "defeat" or attacker == 1))
        if f["mook"]:
            return body if outcome < 5 else asleep if action == "incapacitate" else out
        if action == "incapacitate":
            gain = max(0, outcome - f["constitution"])
            body = holder, wounds, changed(dazes, victim, dazes[victim] + gain)
            return (
                asleep if gain and self.impairment(victim, body) >= self.stat(victim, "highest_av") else body
            )
        total = wounds[victim] + max(0, outcome + damage - f["toughness"])
        return out if total >= f["out_at"] else (holder, changed(wounds, victim, total), dazes)

    def results(self, i, partner, action, defend, body):
        """Whether the defence costs a shot, and the chance of each body or score that follows."""
        holder, wounds, dazes = body
        me, j = self.f[i], 1 - i
        if action in ("wait", "release"):
            return False, {(None if action == "release" else holder, wounds, dazes): 1.0}
        if action in ("escape", "special_escape"):
            plain = action == "escape"
            skill = me["strength"] if plain else me["special"]["av"]
            p = chance(max(0, skill - self.impairment(i, body, hold=not plain)), self.f[j]["strength"])
            return False, {(None, wounds, dazes): p, body: 1 - p}
        usual = {
            "av": me["martial_arts"] + me["fu"]["av"],
            "damage": me.get("damage", me["strength"] + 1) + me["fu"]["damage"],
            "ranged": False,
        }
        weapon = me["partner"] if partner else me["special"] if action == "special" else usual
        av = weapon["av"] if partner else max(0, weapon["av"] - self.impairment(i, body))
        bare = difficulty = max(0, self.stat(j, "dodge") - self.impairment(j, body))
        parry = max(0, self.f[j]["martial_arts"] - self.impairment(j, body)) + 3
        shield = partner and holder == j
        if shield:
            spent = defend and self.rules["hostage_parry"]
            difficulty = bare + self.f[j]["cover"] + 3 * spent if self.rules["hostage"] == "band" else 999
        else:
            options = [bare + 3] * (holder is None) + [parry] * (holder != j and not weapon["ranged"])
            spent = defend and bool(options)
            difficulty = max(bare, *options) if spent else bare
        if action == "hold":
            strength = max(0, me["strength"] - self.impairment(i, body))
            p = chance(av, difficulty) * chance(strength, self.f[j]["strength"])
            return spent, {(i, wounds, dazes): p, body: 1 - p}
        results = Counter()
        for roll, p in ROLL.items():
            end = body
            if av + roll >= difficulty:
                end = self.hurt(j, action, av + roll - difficulty, weapon["damage"], body, i)
            elif shield and av + roll >= bare:
                end = self.hurt(i, action, av + roll - bare, weapon["damage"], body, i)
            if holder == i and not partner and not isinstance(end, float):
                end = (None, *end[1:])
            results[end] += p
        return spent, results

    def payoffs(self, left, shots, partners, body):
        order = [*shots, *(own[0] if own else 0 for own in partners)]
        partner, i = divmod(order.index(max(order)), 2)
        table = {}
        for action in self.actions(i, partner, body[0]):
            table[action] = []
            for defend in (False, shots[1 - i] > 0):
                spent, results = self.results(i, partner, action, defend, body)
                price = 0 if partner else 1 if action in ("wait", "release") else 3
                after = changed(changed(shots, i, max(0, shots[i] - price)), 1 - i, shots[1 - i] - spent)
                waiting = changed(partners, i, partners[i][partner:])
                total = 0.0
                for end, p in results.items():
                    if not isinstance(end, float):
                        dazes = end[2] if partner else changed(end[2], i, 0)
                        end = self.value(left, after, waiting, (*end[:2], dazes))
                    total += p * end
                table[action].append(total)
        return i, table

    def value(self, left, shots, partners, body):
        a, b = self.f
        if any(shots) or any(partners):
            i, table = self.payoffs(left, shots, partners, body)
            sign = 1 - 2 * i
            rows = [(sign * stand, sign * defend) for stand, defend in table.values()]
            return sign * (matrix_value(rows) if self.rules["secret"] else max(map(min, rows)))
        if left > 1:
            starts = [(a["speed"] + x, b["speed"] + y) for x in range(1, 7) for y in range(1, 7)]
            return sum(self.value(left - 1, start, self.partners, body) for start in starts) / 36
        if self.rules["aim"] == "capture":
            return float(body[0] == 0)
        return 0.5 + 0.5 * (body[1][1] / b["out_at"] - body[1][0] / a["out_at"])


def random_duel(seed):
    rng = random.Random(seed)
    n, maybe = rng.randint, lambda share=0.5: rng.random() < share
    sequences = 1 if seed % 8 else n(2, 3)
    size = 2 if sequences > 1 else 5

    def fighter():
        out_at = n(2, size + 3)
        optional = {
            "dodge": n(0, 8),
            "highest_av": n(1, size + 2),
            "damage": n(0, 5),
            "special": {"av": n(2, size + 2), "damage": n(0, 6), "ranged": maybe(), "escapes": maybe()},
            "partner": {
                "av": n(2, 8),
                "damage": n(0, 6),
                "ranged": maybe(),
                "shots": [n(1, 5) for _ in range(n(1, 2))],
            },
        }
        return {
            "martial_arts": n(1, size + 1),
            "strength": n(0, 4),
            "constitution": n(0, 3),
            "toughness": n(1, 6),
            "speed": n(0, 1),
            "shot": n(0, 5),
            "wounds": n(max(0, out_at - size), out_at - 1),
            "out_at": out_at,
            "daze": n(1, 7) * maybe(0.3),
            "mook": maybe(0.2),
            "impaired_at": [n(0, 7) for _ in range(n(0, 3))],
            "holding": False,
            "cover": n(0, 4),
            "fu": {"av": n(0, 2), "damage": n(0, 2)},
        } | {key: value for key, value in optional.items() if maybe()}

    a, b = fighter(), fighter()
    rng.choice([a, b])["holding"] = maybe()
    rng.choice([a, b])["shot"] += 1
    rules = {
        "aim": rng.choice(["defeat", "capture"]),
        "sequences": sequences,
        "secret": maybe(),
        "strangle": maybe(),
        "hostage": rng.choice(["band", "band", "always"]),
        "hostage_parry": maybe(0.7),
    }
    return {"a": a, "b": b, "rules": rules}


@pytest.mark.parametrize("seed", range(64))
@pytest.mark.sweep
def test_values_and_payoffs_agree_all_along_a_random_duel(seed):
    data = random_duel(seed)
    slow, duel = Slow(data), DuelScenario.read(data).solve()
    assert duel.value(duel.start) == pytest.approx(slow.value(*slow.start()), abs=1e-11)
    rng, state = np.random.default_rng(seed), duel.start
    while decision := duel.decision(state):
        left, counts = state.clock
        partners = tuple(
            own[len(own) - turns :] for own, turns in zip(slow.partners, counts[2:], strict=True)
        )
        wounds, dazes, _ = zip(*state.conditions, strict=True)
        place = left, counts[:2], partners, (state.holder, wounds, dazes)
        table = slow.payoffs(*place)[1]
        actions = [moves[0].action for moves in duel.turn(state)]
        assert sorted(actions) == sorted(table)
        assert duel.payoffs(state) == pytest.approx(np.array([table[each] for each in actions]), abs=1e-11)
        assert duel.values.at(state) == pytest.approx(slow.value(*place), abs=1e-11)
        assert decision.best.value == pytest.approx(duel.value(state), abs=1e-9)
        a, b = (int(rng.integers(len(own))) for own in decision.actions)
        state = duel.play(state, a, b, random_roller(rng)).state


def test_secret_duels_that_mix_agree_too():
    data = random_duel(1)
    common = {"wounds": 0, "daze": 0, "mook": False, "holding": False, "fu": {"av": 0, "damage": 0}}
    base = {**common, "speed": 0, "strength": 2, "constitution": 1, "cover": 3, "impaired_at": [1, 3]}
    data["a"] = base | {"martial_arts": 8, "toughness": 2, "shot": 8, "out_at": 4}
    data["b"] = base | {"martial_arts": 4, "toughness": 7, "shot": 6, "out_at": 5, "highest_av": 7}
    values = {}
    for secret in (False, True):
        data["rules"] |= {"aim": "capture", "secret": secret, "strangle": True}
        slow, duel = Slow(data), DuelScenario.read(data).solve()
        values[secret] = duel.value(duel.start)
        assert values[secret] == pytest.approx(slow.value(*slow.start()), abs=1e-11)
    assert abs(values[True] - values[False]) > 1e-4
