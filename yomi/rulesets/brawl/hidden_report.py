"""What `yomi solve` says of a brawl with a hidden fighter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from solver import solve_zero_sum
from trainer.game import Side
from trainer.wording import capital
from yomi.core.answer import Answer, in_ten
from yomi.core.d20 import table_line
from yomi.core.scale import SMALL, Scale
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.hidden import reading
from yomi.rulesets.brawl.hidden.solution import HiddenSolution
from yomi.rulesets.brawl.moves import Position
from yomi.rulesets.brawl.report import BrawlReport, described, report
from yomi.rulesets.brawl.state import State

_SEARCH_ERROR = 0.03
"""How far the value is likely to be out, at most, for what the unaware side forgets and the search rounds."""


@dataclass(frozen=True)
class HiddenReport:
    """Scores but `value` are the unaware side's own."""

    open: BrawlReport
    """All that is said as of any brawl."""
    unaware: Side
    value: float
    guaranteed: float
    if_known: float
    """On average, had they known the sheet."""
    proven: bool
    real_mix: dict[str, float]
    """The hidden side's."""
    has_scores: bool
    """False if every hidden score is a `?`, which leaves no real mix to show."""

    def answer(self) -> Answer:
        found = self.open.answer()
        mixes = [
            mix if mix.side is self.unaware else replace(mix, shares=self.real_mix) for mix in found.mixes
        ]
        mixes = [mix for mix in mixes if self.has_scores or mix.side is self.unaware]
        return replace(found, mixes=mixes, matrix=found.matrix if self.open.cells else None)

    def to_json(self) -> dict[str, Any]:
        found, own = self.open.to_json(), 1 - self.value if self.unaware else self.value
        hidden = self.unaware.other.key
        bound = max(own - self.guaranteed, self.if_known - own, found["error"] if self.open.cells else 0.0)
        return found | {
            "error": bound if self.proven else max(own, 1 - own),
            "mix": found["mix"] | {hidden: self.real_mix},
            "d20": found["d20"] | {hidden: table_line(list(self.real_mix), self.real_mix.values())},
            "hidden": {
                "unaware": self.unaware.key,
                "guaranteed": self.guaranteed,
                "if_known": self.if_known,
                "proven": self.proven,
            },
        }


def hidden_report(brawl: Brawl, state: State | None, *, simulate: bool, seed: int) -> HiddenReport:
    rules, position = brawl.rules, (state or brawl.start).position
    assert rules.hidden is not None
    hidden, unaware = rules.hidden, rules.hidden.other
    if (solution := brawl.hidden(position)) is None:  # Every chance is 0 or 1, or a ruling settles the tie.
        plain = report(brawl, state, simulate=simulate, seed=seed)
        own, mix = plain.decision.value(unaware), plain.mix[hidden.key]
        least = max(own - plain.decision.error, 0.0)
        return HiddenReport(plain, unaware, plain.value, least, own, not plain.caveat, mix, has_scores=True)
    found = described(brawl, position, simulate=simulate, seed=seed)
    decision, known = found.decision, _known(solution, position)
    own, if_known = decision.value(unaware), float(known @ solution.belief(position))
    proven = not solution.caveat and position == solution.scope.root
    least = min(solution.guaranteed, if_known) if proven else min(own, if_known)
    own = min(max(own, least), if_known)
    value = 1 - own if unaware else own
    decision = replace(
        decision, payoffs=solution.payoffs(position), advice=replace(decision.best, value=value)
    )
    private = decision.seen_by(hidden)
    mix = dict(zip(private.actions[hidden], private.plan(hidden).mix.tolist(), strict=True))
    has_scores = not all(map(rules.unknown, rules.doubts))
    scene = replace(found.scene, notes=found.scene.notes[1:])  # What has been learned is among the reasons.
    found = replace(found, scene=scene, decision=decision, error_estimate=_SEARCH_ERROR)
    made = HiddenReport(found, unaware, value, least, if_known, proven, mix, has_scores)
    reasons = [*_for_the_unaware(made, solution, position)]
    if has_scores:
        reasons += _for_the_hidden(made, solution, position, 1 - float(known @ solution.real(position)))
    return replace(made, open=replace(found, reasons=[*filter(None, reasons)]))


def _known(solution: HiddenSolution, position: Position) -> Any:
    """The unaware side's score against each sheet, had it known."""
    values = np.array([solve_zero_sum(each).value for each in solution.exchange(position, False).payoffs])
    return 1 - values if solution.sheets.unaware else values


def _for_the_unaware(found: HiddenReport, solution: HiddenSolution, position: Position) -> Iterator[str]:
    scale, names = Scale(found.open.chance), found.open.names
    name, other, own = (
        names[found.unaware],
        names[found.unaware.other],
        found.open.decision.value(found.unaware),
    )
    if position.lore.played:
        yield reading.learned(solution.rules, position, solution)
    if found.if_known - own < SMALL:
        yield f"It would gain {name} next to nothing to know who owns the ties."
    else:
        yield (
            f"Not knowing who owns the ties costs {name} {scale.between(found.if_known, own)}: "
            f"the {scale.noun} is {scale.show(own)}, and would be {scale.show(found.if_known)} on average."
        )
    if found.proven:
        yield (
            f"The mix changes with each tie and each of {other}'s moves. Following it at a table is worth "
            f"at least {scale.show(int(100 * found.guaranteed) / 100)}, however {other} bluffs."
        )


def _for_the_hidden(
    found: HiddenReport, solution: HiddenSolution, position: Position, if_open: float
) -> Iterator[str]:
    scale, hidden = Scale(found.open.chance), found.unaware.other
    name, other = found.open.names[hidden], found.open.names[found.unaware]
    own = found.open.decision.seen_by(hidden).value(hidden)
    yield reading.bluff(solution, position)
    does = f"wins {in_ten(own)}" if scale.chance else f"scores {scale.show(own)}"
    worth = f"worth {scale.gap(own - if_open)}" if own - if_open >= SMALL else "worth next to nothing"
    yield capital(f"with the real scores {name} {does}, and keeping them from {other} is {worth}.")
