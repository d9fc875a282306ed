"""How a duel ends under best play, and how many sequences are enough for it to be decided.

The backward pass carries two chances beside the score, so they are exact. It counts sequences from the end,
so one pass tries every length in turn, and stops at the first that is enough.
"""

from functools import partial
from typing import NamedTuple

from solver.arrays import Floats
from yomi.core.progress import Progress
from yomi.errors import TooLargeError
from yomi.rulesets.fisticuffs import backward
from yomi.rulesets.fisticuffs.backward import BackwardPass, DuelStage, Stages, Tally, Wounds
from yomi.rulesets.fisticuffs.rules import Action, Position, Rules, cost
from yomi.rulesets.fisticuffs.scenario import ENOUGH, MAX_SEQUENCES

MOST_UNDECIDED = 0.05

_LONGEST_STEP = max(map(cost, Action)) + 1
"""The shots of an action and a defence."""


class Ending(NamedTuple):
    """The chances from the start of a duel that may last `sequences`."""

    sequences: int
    a_wins: float
    undecided: float
    """Time runs out, and not with A holding someone who was to be captured."""

    @property
    def b_wins(self) -> float:
        return max(1 - self.a_wins - self.undecided, 0.0)


def solve_to_end(rules: Rules, progress: Progress) -> tuple[Ending, Stages, dict[DuelStage, Floats]]:
    """The ending of the scenario's duel, with the stages that are worth keeping and their values."""
    wounds, open_ended = backward.wounds_ahead(rules, rules.start), rules.rulings.sequences == ENOUGH
    if open_ended:
        stages = _every_length(rules, wounds)
    else:
        stages = backward.reachable(rules, wounds, [backward.stage_of(rules.start)])
    whole = not open_ended and backward.fits_whole(stages, wounds)
    solver = BackwardPass(rules, wounds, set(stages.values()))
    scores = Tally(rules.time_score)
    if rules.scenario.score_is_chance:
        wins, undecided = scores, Tally(lambda *end: 1 - rules.time_score(*end), falls=False)
    else:  # A lead in wounds is no win.
        wins, undecided = Tally(lambda *_: 0.0), Tally(lambda *_: 1.0, falls=False)
    chances = [tally for tally in (wins, undecided) if tally is not scores]
    start = _start(rules, 1) if open_ended else rules.start
    openings = {clock.counts for clock in (start.clock, *rules.next_sequences(_start(rules, 2).clock))}
    sequence, shots = 1, 0
    for stage, dazes in backward.last_first(stages, wounds, progress):
        if not stage.between_sequences and stage.clock.sequences > sequence:
            if open_ended:
                if undecided.at(start) <= MOST_UNDECIDED:
                    break
                start = _start(rules, stage.clock.sequences)
            sequence = stage.clock.sequences
            for tally in chances if whole else (scores, *chances):
                tally.keep(lambda _: False)
        if sum(stage.clock.counts) != shots:
            shots = sum(stage.clock.counts)
            for tally in chances:
                tally.keep(partial(_still_needed, openings, shots))
        solver.solve(stage, dazes, scores, *chances)
    if open_ended:
        first = _first_sequence(rules, wounds, start)
        scores.keep(lambda at: at in first)
    kept = {at: block.values for at, block in scores.blocks.items() if at.clock.sequences <= sequence}
    return Ending(sequence, wins.at(start), undecided.at(start)), {at: stages[at] for at in kept}, kept


def _still_needed(openings: set[tuple[int, ...]], shots: int, stage: DuelStage) -> bool:
    """Whether a stage opens a sequence, or can follow one with `shots` or more left in all."""
    return sum(stage.clock.counts) >= shots - _LONGEST_STEP or stage.clock.counts in openings


def _start(rules: Rules, sequences: int) -> Position:
    return rules.start._replace(clock=rules.start.clock._replace(sequences=sequences))


def _in_sequence(stage: DuelStage, sequences: int) -> DuelStage:
    return stage._replace(clock=stage.clock._replace(sequences=sequences))


def _first_sequence(rules: Rules, wounds: Wounds, start: Position) -> Stages:
    later = start.clock.sequences - 1
    return backward.reachable(
        rules, wounds, [backward.stage_of(start)], lambda stage, _: stage.clock.sequences == later
    )


def _every_length(rules: Rules, wounds: Wounds) -> Stages:
    """The stages of the longest duel within the limits and of all shorter ones, in order of play."""
    first = _first_sequence(rules, wounds, _start(rules, 1))
    try:
        one = _any_sequence(rules, wounds)
    except TooLargeError:
        return first
    room = backward.MAX_POSITIONS - backward.positions_in(first, wounds)
    more = min(room // backward.positions_in(one, wounds), (backward.MAX_STAGES - len(first)) // len(one))
    longest = min(1 + more, MAX_SEQUENCES)
    return {_in_sequence(stage, left): one[stage] for left in range(longest, 0, -1) for stage in one}


def _any_sequence(rules: Rules, wounds: Wounds) -> Stages:
    """The stages of a last sequence, whether it opens the duel or follows any number of others."""
    opening = backward.stage_of(_start(rules, 1))
    before: Stages = {}
    while True:
        found = backward.reachable(rules, wounds, [opening, *before.items()])
        one = {stage: dazes for stage, dazes in found.items() if stage not in before}
        ends = {_in_sequence(stage, 2): dazes for stage, dazes in one.items() if stage.between_sequences}
        if ends == before:
            return one
        before = ends
