"""Each sentence of the reasons is read back, and checked against the numbers that it speaks of."""

import re
from collections import Counter

import numpy as np
import pytest

import yomi
from trainer.game import Side
from yomi.core.d20 import face_counts
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.moves import Action, MoveKind
from yomi.rulesets.brawl.state import State

MOVE = "(punch|dodge|grab)(?:e?s)?"
GAP = r"([\d.]+ (?:wins? in 100|in score))"
COST = rf"(?: It would cost {GAP}\.)?"
CLAIMS = {}


def claim(pattern):
    return lambda check: CLAIMS.setdefault(re.compile(pattern), check)


class Seen:
    """One side's numbers, by the names of the moves."""

    def __init__(self, fight, name):
        self.fight, self.side, self.position = fight, Side[name], fight.start.position
        decision = fight.decision(fight.start)
        self.own, self.theirs = (decision.actions[each] for each in (self.side, self.side.other))
        self.scores, self.value, self.plan = (
            decision.scores(self.side),
            decision.value(self.side),
            decision.plan(self.side),
        )
        self.their_mix = decision.plan(self.side.other).mix

    def share(self, move):
        return self.plan.mix[self.own.index(move)]

    def score(self, move, reply):
        return self.scores[self.own.index(move), self.theirs.index(reply)]

    def options(self, action, *, theirs=False):
        return self.fight.rules.options(self.position, Side(self.side ^ theirs), action)


def is_gap(words, gap):
    said = float(words.split()[0]) / (100 if "100" in words.split()[1:] else 1)
    return abs(said - gap) <= 0.0051


@claim(r"Whatever either fighter picks now, the .* hardly changes\.")
def flat(fight):
    assert np.ptp(Seen(fight, "A").scores) < 0.005


@claim(r"(.) has nothing to hold, so . cannot throw, climb or disarm it\.")
def formless(fight, name):
    grabs = Seen(fight, name).options(Action.GRAB, theirs=True)
    assert {move.deed for move in grabs} <= {MoveKind.WRENCH, MoveKind.NOTHING}


@claim(r"(.) flies, so . cannot win by a throw over the edge\.")
def flying(fight, name):
    seen = Seen(fight, name)
    assert not any(move.plunge(seen.side.other, seen.side) for move in seen.options(Action.GRAB, theirs=True))
    assert fight.rules.fighters[seen.side].flies


@claim(r"(.)'s armour takes (\d+) off each punch(, but nothing off a trick or a wrench)?\.")
def armoured(fight, name, soak, spared):
    seen = Seen(fight, name)
    for action in Action if spared else [Action.PUNCH]:
        for move in seen.options(action, theirs=True):
            assert fight.rules.bodies.guard(seen.side, move.blows).soak == int(soak) * (
                action is Action.PUNCH
            )


@claim(r"(.) cannot dodge: there is no square to step to\.")
def cornered(fight, name):
    assert "dodge" not in Seen(fight, name).own


@claim(r"(.) never dodges: the only step is over the edge\.")
def on_the_edge(fight, name):
    seen = Seen(fight, name)
    assert seen.share("dodge") < 1e-3
    assert {move.deed for move in seen.options(Action.DODGE)} == {MoveKind.STEP_OFF}


@claim(rf"(.) always {MOVE}: even if . knows it, nothing else does better\.")
def always(fight, name, move):
    seen = Seen(fight, name)
    assert seen.share(move) > 0.999
    assert seen.scores[seen.own.index(move)].min() >= seen.value - 1e-3


def unused(seen, move, gap):
    assert seen.share(move) < 1e-3
    cost = seen.value - seen.scores[seen.own.index(move)] @ seen.their_mix
    assert is_gap(gap, cost) if gap else cost < 0.0101


@claim(rf"(.) never {MOVE}: it goes badly when . (?:{MOVE}|strikes with)( too,)?.*?\.{COST}")
def punished(fight, name, move, reply, tie, gap):
    seen, reply = Seen(fight, name), reply or "punch"
    unused(seen, move, gap)
    picks = [Action[each.upper()] for each in (move, reply)][:: seen.side.sign]
    assert fight.rules.win_chances(*picks, seen.position.stance.height)[seen.side.other] == 1
    assert bool(tie) == (move == reply)
    assert seen.score(move, reply) < seen.plan.mix @ seen.scores[:, seen.theirs.index(reply)]


@claim(rf"(.) never {MOVE}: when . {MOVE}, a {MOVE} does more(, winning the tie)?.*?\.{COST}")
def outdone(fight, name, move, reply, better, tie, gap):
    seen = Seen(fight, name)
    unused(seen, move, gap)
    assert seen.share(better) > 0
    assert seen.score(better, reply) > seen.score(move, reply)
    owner = fight.rules.tie_owner(Action[better.upper()], seen.position.stance.height)
    assert bool(tie) == (better == reply and owner is seen.side)


@claim(rf"Most is at stake when (?:both {MOVE}|A {MOVE} and B {MOVE}): .*, which gains (.) {GAP}\.")
def stakes(fight, both, a, b, name, gap):
    seen = Seen(fight, "A")
    mixes = seen.plan.mix, seen.their_mix
    swings = (seen.scores - seen.value) * np.outer(*(np.sign(face_counts(each)) for each in mixes))
    swing = swings[seen.own.index(a or both), seen.theirs.index(b or both)] * Side[name].sign
    assert is_gap(gap, swing)
    assert swing == pytest.approx(np.abs(swings).max(), abs=2e-5)


@claim(rf"Mixing matters: if (.) were sure to {MOVE}, . would {MOVE} and gain {GAP}\.")
def habit(fight, name, move, reply, gap):
    seen = Seen(fight, name)
    assert 0 < seen.share(move) < 1
    assert seen.score(move, reply) == seen.scores[seen.own.index(move)].min()
    assert is_gap(gap, seen.value - seen.score(move, reply))


@claim(r"(.) has a choice of safe mixes \((.*)\); this one does best against random play\.")
def choice(fight, name, spans):
    seen = Seen(fight, name)
    found = re.findall(rf"{MOVE} (?:from (\d+)%|up) to (\d\d)%", spans)
    assert found and "100%" not in spans
    for move, low, high in found:
        assert int(low or 0) - 0.5 <= 100 * seen.share(move) <= int(high) + 0.5
        assert int(high) - int(low or 0) >= 9


@claim(r"(.) has a choice of safe mixes, and could always (.*); this one does best against random play\.")
def always_safe(fight, name, moves):
    seen = Seen(fight, name)
    for move in re.findall(MOVE, moves):
        assert seen.scores[seen.own.index(move)].min() >= seen.value - 0.006


@claim(rf"A d20 is coarse for (.) here, and can cost {GAP}\. Roll the percentages on a d100\.")
def coarse(fight, name, gap):
    seen = Seen(fight, name)
    assert is_gap(gap, seen.value - (np.array(face_counts(seen.plan.mix)) / 20 @ seen.scores).min())


@claim(
    r"At these hit points (?:(.*?) should shoot)?(?:, and )?(?:(.*) should hold fire)?\. A miss hits (.)\."
)
def allies(fight, shooting, holding, name):
    for ally, shot in enumerate(fight.rules.shots):
        if shot.side is Side[name]:
            shoot, hold = fight.decision(State(fight.start.position, ally=ally)).scores(shot.side)[:, 0]
            assert (shot.name in (shooting or "")) != (shot.name in (holding or ""))
            assert (shoot - hold) * (1 if shot.name in (shooting or "") else -1) > -3e-6


@claim(r".*, so (.) (can|could) stall by always dodging(, but does better to fight)?\.(?: Setting .*)?")
def stall(fight, name, can, fights):
    seen = Seen(fight, name)
    assert not any(blow.dice for move in seen.options(Action.GRAB, theirs=True) for blow in move.blows)
    assert (can == "could") == bool(fights)
    loses = seen.value - seen.scores[Action.DODGE].min()
    assert loses > 0 if fights else loses < 1e-3


@claim(r"Stalemate: .*")
def stalemate(fight):
    assert yomi.report(fight).outlook.unfinished == 1


@pytest.mark.slow
def test_every_sentence_agrees_with_its_numbers(random_data):
    met = Counter()
    for seed in range(1000, 1250):
        fight = BrawlScenario.read(random_data(seed)).solve()
        for sentence in yomi.report(fight, simulate=False).reasons:
            ((check, found),) = [
                (each, found) for p, each in CLAIMS.items() if (found := p.fullmatch(sentence))
            ]
            print(seed, sentence)
            check(fight, *found.groups())
            met[check] += 1
    assert set(met) == set(CLAIMS.values())
