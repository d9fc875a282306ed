from collections import defaultdict
from statistics import fmean

import pytest

from trainer.game import Side
from yomi import load_scenario
from yomi.rulesets.brawl.outlook import footing
from yomi.rulesets.brawl.state import State


@pytest.mark.parametrize(
    ("name", "settings"),
    [("cliff", {}), ("idol", {}), ("last-orders", {}), ("cliff", {"rules.break_up": 1})],
)
def test_each_square_averages_the_brawls_that_start_there(name, settings):
    brawl = load_scenario(name, settings=settings).solve()
    start = brawl.start.position
    scores = [defaultdict(list), defaultdict(list)]
    for a, b in brawl.solution(start).region.placements:
        value = brawl.value(State(start._replace(stance=start.stance._replace(a=a, b=b))))
        scores[0][a].append(value)
        scores[1][b].append(1 - value)
    for side in Side:
        expected = {square: fmean(found) for square, found in scores[side].items()}
        assert footing(brawl, side) == pytest.approx(expected, abs=1e-5)


def test_endless_floor_has_no_squares():
    assert footing(load_scenario("open-ground").solve(), Side.A) == {}
