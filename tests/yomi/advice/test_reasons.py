"""Each sentence of a reason is read back, and checked against the decision that it speaks of."""

import re
from collections import Counter

import numpy as np
import pytest

from trainer.game import Side, draw, random_roller
from yomi.advice.character import Character, Mind
from yomi.advice.reasons import why
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.words import advised
from yomi.scenario.load import load_scenario

SMALL = 0.005
STATS = {"on Strength": 0, "on Dexterity": 1, "on Constitution": 2}


class Moment:
    """The numbers behind one move, taken from the decision and not from the advice."""

    def __init__(self, mind, state, action):
        self.fight, self.state, self.side, self.action = mind.fight, state, mind.side, action
        decision, self.policy = mind.fight.decision(state), mind.policy(state)
        self.own, self.replies = (
            [*map(decision.label, decision.actions[s])] for s in (mind.side, mind.side.other)
        )
        self.scores, self.theirs = decision.scores(mind.side), decision.plan(mind.side.other).mix
        self.value, self.averages = decision.value(mind.side), self.scores @ self.theirs

    def after(self, own, reply, coin=1):
        picks = (reply, own) if self.side else (own, reply)
        return self.fight.play(
            self.state,
            *picks,
            lambda roll: coin if roll.dice == "d2" and coin in roll.chances else min(roll.chances),
        )

    def wins(self, reply):
        """Found by playing the exchange, with each fall of the coin."""
        return np.mean([self.after(self.action, reply, coin).winner is self.side for coin in (1, 2)])

    @property
    def chance(self):
        return sum(share * self.wins(reply) for reply, share in enumerate(self.theirs))

    @property
    def tie(self):
        return self.replies.index(self.own[self.action])


def near(shown, number):
    if shown[0] in "<>":
        return min(number, 1 - number) < 0.005 and (number > 0.5) == (shown[0] == ">")
    return abs(float(shown.rstrip("%")) / (100 if shown.endswith("%") else 1) - number) < 0.00501


def threat(m, reply, order):
    rules, position, side = m.fight.rules, m.state.position, m.side.other
    action = rules.actions(position.stance, side)[m.replies.index(reply)]
    scores = m.fight.decision(m.state._replace(won=(side, action))).scores(side)[:, 0]
    told = [advised(rules, side, move) for move in rules.options(position, side, action)]
    return scores[told.index(order)] > scores.max() - 1e-5


def tie_ground(m, ground):
    own, other = (m.fight.scenario.fighters[side] for side in (m.side, m.side.other))
    if ground in STATS:
        return own.stats[STATS[ground]] > other.stats[STATS[ground]]
    return own.rank < other.rank and (m.state.position.stance.height or "smaller" in ground)


def keeps_guessing(m, reply):
    mix = m.policy.mix * (np.arange(len(m.own)) != m.action)
    loss = m.value - mix / mix.sum() @ m.scores[:, m.replies.index(reply)]
    return m.policy.mix[m.action] < 0.5 and m.chance < 0.25 and loss >= SMALL


def margin(m, shown, verdict, rival, theirs=None):
    gap = m.averages[m.action] - (score := m.averages[m.own.index(rival)])
    fits = {"next best is": gap >= SMALL, "best would be": gap <= -SMALL, "": abs(gap) < 0.01}[verdict]
    best = score == np.delete(m.averages, m.action).max()
    return fits and best and near(shown, m.averages[m.action]) and (not theirs or near(theirs, score))


NUMBER, LEAD = r"([<>]?[\d.]+%?)", "(?:It scores|The chance to win is then)"
CLAIMS = {
    r"beats \w+'s (\w+) \(to ([^)]+)\)": lambda m, reply, order: (
        m.wins(m.replies.index(reply)) == 1 and threat(m, reply, order)
    ),
    r"beats \w+'s (\w+)": lambda m, reply: m.wins(m.replies.index(reply)) == 1,
    r"takes ties (on \w+|from above|by being the smaller)": lambda m, ground: (
        m.wins(m.tie) == 1 and tie_ground(m, ground)
    ),
    r"takes half the ties": lambda m: m.wins(m.tie) == 0.5,
    rf"so it wins the exchange {NUMBER} of the time if \w+ plays well": lambda m, shown: (
        near(shown, m.chance) and m.chance >= 0.25
    ),
    rf"It wins the exchange only {NUMBER} of the time": lambda m, shown: (
        near(shown, m.chance) and m.chance < 0.25
    ),
    r"but every other move risks more": lambda m: m.scores.min(axis=1).argmax() == m.action,
    r"but no move does better if \w+ plays well": lambda m: m.averages[m.action] >= m.averages.max() - SMALL,
    r"(?:but|It is a slip:) (\w+) would do better if \w+ plays well": lambda m, rival: (
        m.averages[m.own.index(rival)] > m.averages[m.action] + SMALL
    ),
    r"That seldom comes off, but it keeps \w+ from settling on (\w+)": keeps_guessing,
    rf"It is the best answer to \w+'s (\w+) \({NUMBER} likely\)": lambda m, reply, shown: (
        m.scores[:, (j := m.replies.index(reply))].argmax() == m.action and near(shown, m.theirs[j])
    ),
    r"It is a safe middle course while \w+ mixes": lambda m: (
        m.theirs.max() < 1 and m.averages[m.action] >= m.averages.max() - SMALL
    ),
    r"Expect \w+ to pick (\w+)": lambda m, reply: m.theirs[m.replies.index(reply)] > 0.999,
    rf"{LEAD} {NUMBER}; (next best is|best would be) (.+), at {NUMBER}(?=\.$)": margin,
    rf"{LEAD} {NUMBER}; ()(.+) is about as good": margin,
}


def moments(fight, seed):
    """Every move that a character might draw, along one fight."""
    rng, state = np.random.default_rng(seed), fight.start
    for step in range(6):
        if (decision := fight.decision(state)) is None:
            return
        for side in Side:
            mind = Mind(fight, Character(side, "brute" if (seed + step) % 3 == 0 else "master"))
            if len(mix := mind.policy(state).mix) > 1:
                yield from ((mind, state, action) for action in np.flatnonzero(mix > 0.01).tolist())
        a, b = (draw(np.ones(len(actions)), rng) for actions in decision.actions)
        state = fight.play(state, a, b, random_roller(rng)).state


@pytest.mark.slow
def test_every_sentence_of_a_reason_is_true(random_data):
    fights = [BrawlScenario.read(random_data(seed)).solve() for seed in range(40)]
    fights += [load_scenario(name).solve() for name in ("packed-in", "cliff", *["informer"] * 4)]
    checked = Counter()
    for seed, fight in enumerate(fights):
        for mind, state, action in moments(fight, seed):
            moment = Moment(mind, state, action)
            reason = why(mind, state, moment.policy, action, False)
            left = reason.removeprefix(mind.coach.odds(state, mind.side, action))
            for claim, holds in CLAIMS.items():
                for found in re.finditer(claim, left):
                    assert holds(moment, *found.groups()), (seed, reason, found[0])
                    checked[claim] += 1
                left = re.sub(claim, "", left)
            assert re.fullmatch(r"(It|and|[ ,.])*", left), (seed, reason)
    assert set(checked) >= {claim for claim in CLAIMS if "middle course" not in claim}


def test_a_main_move_is_not_called_a_bluff(run_json):
    found = run_json("advise", "packed-in", "--seed", 4)
    assert found["mix"][found["action"]] == pytest.approx(0.95, abs=0.01)
    assert found["why"].endswith("It wins the exchange only 6% of the time, but every other move risks more.")
