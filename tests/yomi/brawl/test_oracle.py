"""Check the solver against a second, slow statement of the rules that shares no code with the first."""

import math
from collections import defaultdict
from decimal import Decimal
from functools import cache
from itertools import product

import numpy as np
import pytest

from solver import solve_zero_sum
from yomi.core.dice import Dice
from yomi.rulesets.brawl.keys.scenario import BrawlScenario

RANKS = {"large": 1, "giant": 1, "huge": 2, "gargantuan": 3, "colossal": 4}
AROUND = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


def plus(square, step):
    return square[0] + step[0], square[1] + step[1]


def touching(one, other):
    return any(plus(one, step) == other for step in AROUND)


@cache
def rolled(hurt):
    totals = {(0, 0): 1.0}
    for victim, dice in hurt:
        before, totals = totals, defaultdict(float)
        for ((x, y), p), (n, q) in product(before.items(), Dice.parse(dice).chances.items()):
            totals[min(x + n * (victim == 0), 40), min(y + n * victim, 40)] += p * q
    return totals


class Oracle:
    """A state is a dict; an option is (changes, [(victim, dice), ...], special).

    The special is None, or what else happens and to whom: "falls", "leaves", or "struck" for a punch.
    """

    def __init__(self, data):
        self.terrain, self.rules = data["terrain"], {"until": "knock-out"} | data["rules"]
        if lively := self.rules.get("style") == "lively":
            usual = {"until": "half", "break_up": 0, "climber_wins_ties": True, "small_wins_grabs": True}
            self.rules = usual | data["rules"]
        self.who = [(self.lively(data[key]) if lively else {}) | data[key] for key in "ab"]
        self.limit = [self.gives_up_at(fighter) for fighter in self.who]
        self.allies = [(i, ally) for i in (0, 1) for ally in self.who[i].get("allies", [])]
        rows = self.terrain.get("map", "").split()
        self.marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
        self.rank = [RANKS.get(fighter.get("size"), 0) for fighter in self.who]
        self.small = self.rank.index(min(self.rank))
        self.item = next((fighter["item"] for fighter in self.who if "item" in fighter), None)
        holders = [i for i in (0, 1) if "item" in self.who[i] and not self.item["dropped"]]
        self.start = {"height": self.who[self.small].get("height", 0), "used": frozenset(), "ally": None}
        self.start |= {"holder": holders[0] if holders else None, "left": self.rules.get("rounds")}
        for i, fighter in enumerate(self.who):
            self.start["at", i] = next((at for at, mark in self.marks.items() if mark == "AB"[i]), None)
            self.start["hp", i] = fighter["hp"]
            self.start["armed", i] = "weapon" in fighter and not fighter.get("disarmed")

    def modifier(self, score):
        osr = 3 if score >= 18 else 2 if score >= 16 else 1 if score >= 13 else 0
        return osr if self.rules["modifiers"] == "osr" else (score - 10) // 2

    def lively(self, fighter):
        die = ["d3", "d6", "2d6", "3d6", "4d6"][RANKS.get(fighter.get("size"), 0)]
        fist = f"{die}+{max(self.modifier(fighter['str']), 0)}"
        return {"punch": fist, "wrench": fist, "trick": f"d3+{max(self.modifier(fighter['dex']), 0)}"}

    def gives_up_at(self, fighter):
        hp = fighter["hp"]
        at = fighter.get("gives_up_at", {"knock-out": 0, "half": hp // 2}.get(self.rules["until"], hp - 1))
        if isinstance(at, str):
            at = int(at[:-1]) * fighter.get("max_hp", hp) // 100
        return at if at < hp else hp - 1

    def feature(self, square):
        mark = self.marks.get(square, "#")
        return self.terrain["legend"].get(mark) or {"kind": {"#": "wall", "~": "drop"}.get(mark, "floor")}

    def moved(self, state, i, path):
        other = state["at", 1 - i]
        return {("at", i): path[-1], ("at", 1 - i): other if touching(other, path[-1]) else path[-2]}

    def fall(self, state):
        return [(self.small, self.rules["fall"])] * state["height"]

    def punch(self, state, i):
        blows = [self.who[i].get("punch", "d3")]
        if state["armed", i]:
            blows.append(self.who[i]["weapon"]["damage"])
        bonus = [0, "d4", "d6", "d8", "d10"][state["height"] if i == self.small else 0]
        return [
            ({}, [(1 - i, blow)] * self.who[i].get("blows", 1) + [(1 - i, bonus)], ("struck", 1 - i))
            for blow in blows
        ]

    def dodge(self, state, i):
        options = []
        for to in [plus(state["at", i], step) for step in AROUND] if self.marks else [None]:
            ground = self.feature(to) if to else {"kind": "floor"}
            if ground["kind"] in ("wall", "prop") or (to and to == state["at", 1 - i]):
                continue
            if ground["kind"] == "drop":
                options.append(({"height": 0}, self.fall(state), ("falls", i)))
                continue
            after = {"height": 0} | (self.moved(state, i, [state["at", i], to]) if to else {})
            hurt = [*self.fall(state), (i, ground.get("damage", 0))]
            options.append((after, hurt, None))
            options.append((after, [*hurt, (1 - i, self.who[i].get("trick", 0))], None))
            if "weapon" in self.who[i]:
                options.append((after | {("armed", i): True}, hurt, None))
            if self.item and state["holder"] is None:
                options.append((after | {"holder": i}, hurt, None))
            if ground["kind"] == "exit":
                options.append((after, hurt, ("leaves", i)))
            for near in [plus(to, step) for step in AROUND] if to else []:
                prop = self.feature(near)
                if prop["kind"] == "prop" and near not in state["used"]:
                    used = state["used"] | (frozenset() if prop.get("reusable") else {near})
                    options.append((after | {"used": used}, [*hurt, (1 - i, prop["damage"])], None))
        return options

    def reach(self, i):
        metres = self.who[i].get("throw", self.modifier(self.who[i]["str"]))
        squares = math.trunc(Decimal(str(metres)) / Decimal(str(self.terrain["square"])))
        return max(self.rules["min_throw"], squares) if self.rank[i] >= self.rank[1 - i] else 0

    def throw(self, state, i, step, distance):
        path, dice, special = [state["at", 1 - i]], [self.terrain["landing"]], None
        while len(path) <= distance:
            ahead = self.feature(plus(path[-1], step))
            if ahead["kind"] == "drop":
                special = ("falls", 1 - i)
            if ahead["kind"] in ("wall", "prop", "drop"):
                dice = [self.terrain["slam"]]
                break
            path.append(plus(path[-1], step))
            if ahead["kind"] == "hazard":
                dice.append(ahead["damage"])
                break
        after = self.moved(state, 1 - i, path) | {"height": 0}
        return (
            after,
            [(1 - i, each) for each in (*dice, self.who[i].get("wrench", 0))] + self.fall(state),
            special,
        )

    def grab(self, state, i):
        wrench = (1 - i, self.who[i].get("wrench", 0))
        options = [({}, [], None), ({}, [wrench], None)]
        if self.who[1 - i].get("formless"):
            return options
        if not self.who[1 - i].get("keeps_weapon"):
            options.append(({("armed", 1 - i): False}, [], None))
        if state["holder"] == 1 - i:
            options.append(({"holder": None}, [], None))
        if state["height"] < self.rank[1 - i] - self.rank[i]:
            options.append(({"height": state["height"] + 1}, [wrench], None))
        if self.reach(i) and not self.marks:
            options.append(
                ({"height": 0}, [(1 - i, self.terrain["landing"]), wrench, *self.fall(state)], None)
            )
        for step, distance in product(AROUND if self.marks else [], range(1, min(self.reach(i), 6) + 1)):
            if plus(state["at", 1 - i], step) != state["at", i]:
                options.append(self.throw(state, i, step, distance))
        return options

    def settled(self, state):
        a, b = (state["hp", i] / self.who[i].get("max_hp", self.who[i]["hp"]) for i in (0, 1))
        base = {"health": 0.5 + 0.5 * (a - b), "draw": 0.5, "a": 1, "b": 0}[self.rules["on_break_up"]]
        worth = self.item["worth"] if self.item else 0
        return (1 - worth) * base + worth * {0: 1, 1: 0, None: 0.5}[state["holder"]]

    def damaged(self, state, i, hurt, special):
        """Each (chance, score) where somebody is beaten, and (chance, state) where nobody is."""
        for dealt, p in rolled(tuple(hurt)).items():
            taken = [
                max(dealt[j] - (self.who[j].get("soak", 0) if special == ("struck", j) else 0), 0)
                for j in (0, 1)
            ]
            hp = [state["hp", j] - taken[j] // (2 if self.who[j].get("resists") else 1) for j in (0, 1)]
            out = [j for j in (i, 1 - i) if hp[j] <= self.limit[j]]
            yield p, float(out[0]) if out else state | {("hp", 0): hp[0], ("hp", 1): hp[1]}

    def onward(self, state, ally):
        """After an exchange: the next ally's choice, or else the end of the round."""
        if isinstance(state, float):
            return [(1, state)]
        if ally < len(self.allies):
            return [(1, state | {"ally": ally})]
        after = state | {"ally": None, "left": state["left"] and state["left"] - 1}
        stop = self.rules.get("break_up", 0 if state["left"] else 0.05) or (0 if state["left"] else 0.001)
        stop = 1 if after["left"] == 0 else stop
        return [(stop, self.settled(after)), (1 - stop, after)]

    def stays(self, special):
        """The chance that nobody goes into a drop."""
        kind, who = special or (None, None)
        return self.who[who].get("catch", 0) if kind == "falls" and not self.who[who].get("flies") else 1

    def result(self, state, i, option):
        """[(chance, a score or the next state), ...]"""
        changes, hurt, special = option
        kind, who = special or (None, None)
        stays = self.stays(special)
        found = [(1 - stays, float(who or 0))]
        for p, after in self.damaged(state | changes, i, hurt, special):
            if kind == "leaves" and isinstance(after, dict):
                after = float(self.settled(after))
            found += [(stays * p * q, end) for q, end in self.onward(after, 0)]
        return found

    def shots(self, state):
        """The results of holding fire and of shooting."""
        i, ally = self.allies[state["ally"]]
        hit = ally.get("hit", min(max((21 + ally.get("attack", 0) - self.who[1 - i]["ac"]) / 20, 0.05), 0.95))
        fired = [
            (share * p * q, end)
            for share, victim in ((hit, 1 - i), (1 - hit, i))
            for p, after in self.damaged(state, i, [(victim, ally["damage"])], ("struck", victim))
            for q, end in self.onward(after, state["ally"] + 1)
        ]
        return [self.onward(state, state["ally"] + 1), fired]

    def winners(self, state, row, column):
        if row != column:
            return [0] if (row, column) in ((0, 2), (1, 0), (2, 1)) else [1]
        if state["height"] and self.rules["climber_wins_ties"]:
            return [self.small]
        if row == 2 and self.rules.get("small_wins_grabs") and self.rank[0] != self.rank[1]:
            return [self.small]
        a, b = (({"con": fighter.get("wil")} | fighter)[("str", "dex", "con")[row]] for fighter in self.who)
        return [int(b > a)] if a != b else [0, 1] if self.rules["equal_stats"] == "coin" else [None]

    def first_payoffs(self):
        states, numbers = [self.start], {tuple(self.start.values()): 0}
        decided, starts, edges, cells, allowed, by_a = [], [], [], [], [], []
        for state in states:
            first = len(starts)
            if state["ally"] is None:
                picks = [[act(state, i) for act in (self.punch, self.dodge, self.grab)] for i in (0, 1)]
                allowed.append([[k for k in range(3) if picks[i][k]] for i in (0, 1)])
                choices = [
                    (
                        k // 3 % 2,
                        [self.result(state, k // 3 % 2, each) for each in options or [({}, [], None)]],
                    )
                    for k, options in enumerate([*picks[0], *picks[1], []])
                ]
                for pair in product(*(own + own[-1:] * (3 - len(own)) for own in allowed[-1])):
                    won = [6 if i is None else 3 * i + pair[i] for i in self.winners(state, *pair)]
                    cells.append([first + won[0], first + won[-1]])
            else:  # One side's choice is a matrix whose cells are all the same.
                choices = [(self.allies[state["ally"]][0], self.shots(state))]
                cells += [[first, first]] * 9
            for chooser, results in choices:
                starts.append(len(decided))
                by_a.append(chooser == 0)
                for result in results:
                    for p, after in (each for each in result if each[0] and isinstance(each[1], dict)):
                        if numbers.setdefault(tuple(after.values()), len(states)) == len(states):
                            states.append(after)
                        edges.append((len(decided), numbers[tuple(after.values())], p))
                    decided.append(sum(p * end for p, end in result if not isinstance(end, dict)))
        option, onto, chance = np.array(edges).reshape(-1, 3).T
        option, onto, cells = option.astype(int), onto.astype(int), np.array(cells)
        values, change = np.full(len(states), 0.5), 1
        while change > 1e-12:
            worth = decided + np.bincount(option, chance * values[onto], len(decided))
            best = np.where(by_a, np.maximum.reduceat(worth, starts), np.minimum.reduceat(worth, starts))
            payoffs = best[cells].mean(axis=1).reshape(-1, 3, 3)
            new = solve_zero_sum(payoffs).value
            values, change = new, np.abs(new - values).max()
        return payoffs[0, : len(allowed[0][0]), : len(allowed[0][1])]


@pytest.mark.parametrize("seed", [*range(60), *range(60, 150, 3)])
@pytest.mark.sweep
def test_payoffs_are_within_the_proven_bound_of_the_oracle(random_data, seed):
    data = random_data(seed)
    fight = BrawlScenario.read(data).solve()
    decision, expected = fight.decision(fight.start), Oracle(data).first_payoffs()
    assert decision.error <= 1e-6
    assert decision.payoffs.shape == expected.shape
    assert np.abs(decision.payoffs - expected).max() <= decision.error + 2e-9
