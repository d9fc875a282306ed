"""Everything that `yomi solve` says about one exchange of a brawl."""

from dataclasses import dataclass
from typing import Any

from trainer.game import Decision, Side
from yomi.core.answer import Answer, Matrix, Mix, rulings_line
from yomi.core.d20 import table_line
from yomi.core.outlook import Outlook, in_ten
from yomi.core.scale import Scale
from yomi.core.scene import Scene
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.moves import Move
from yomi.rulesets.brawl.position import Action, Position
from yomi.rulesets.brawl.report import reading
from yomi.rulesets.brawl.report.outlook import outlook
from yomi.rulesets.brawl.report.reasons import Reasons
from yomi.rulesets.brawl.report.stalemate import Stalemate, ending_settings, find_stalemate
from yomi.rulesets.brawl.state import State

SCORE_MEANING = "1 is a win, 0 a loss, and an unfinished brawl falls between. It is not a chance of winning."


@dataclass(frozen=True)
class Report:
    """Pairs are indexed by `Side`."""

    title: str
    names: tuple[str, str]
    fighters: tuple[str, ...]
    scene: Scene
    ties: str
    rulings: list[str]
    """Those that differ from the defaults."""
    warnings: list[str]
    decision: Decision
    follow_ups: tuple[dict[str, str], ...]
    """What to do after winning with each action."""
    cells: list[list[str]]
    """What happens for each pair of actions."""
    outlook: Outlook | None
    reasons: list[str]
    stalemate: Stalemate | None
    caveat: str
    """Empty unless the answer is approximate."""
    error_estimate: float
    """How far the value is likely to be out, at most. Unlike `error`, it is not proven if approximate."""
    chance: bool
    """Whether the value is A's chance of winning."""
    allies: list[str]
    mend: dict[str, object]
    """If most fights go unfinished, the settings that would end them."""

    @property
    def value(self) -> float:
        """A's expected score with best play."""
        return self.decision.best.value

    @property
    def error(self) -> float:
        """A proven bound on the value's error. For an approximate answer, only that scores are 0 to 1."""
        return max(self.value, 1 - self.value) if self.caveat else self.decision.error

    @property
    def mix(self) -> dict[str, dict[str, float]]:
        """How often "a" and "b" should use each action."""
        actions, plan = self.decision.actions, self.decision.plan
        return {side.key: dict(zip(actions[side], plan(side).mix.tolist(), strict=True)) for side in Side}

    @property
    def d20(self) -> dict[str, str]:
        """The same as tables to roll on."""
        return {key: table_line(list(mix), mix.values()) for key, mix in self.mix.items()}

    def answer(self) -> Answer:
        names, mix = self.names, self.mix
        outlook = self.outlook.given(self.value) if self.outlook and self.chance else self.outlook
        plain = f"{names[0]} wins {in_ten(self.value)}." * self.chance
        return Answer(
            self.title,
            names,
            self.value,
            outlook.sentence(names) if outlook else plain,
            [Mix(names[side], side, mix[side.key], self.follow_ups[side]) for side in Side],
            self.reasons,
            self.scene,
            self.fighters,
            [self.ties, *self.allies, *rulings_line(self.rulings)],
            self.chance,
            "" if self.chance else SCORE_MEANING,
            caveat=self.caveat,
            warnings=self.warnings,
            outlook=outlook,
            mend=self.mend,
            matrix=Matrix(self.decision.actions, self.decision.payoffs.tolist(), self.cells),
        )

    def to_json(self) -> dict[str, Any]:
        def pair(values: Any) -> dict[str, Any]:
            return dict(zip("ab", values, strict=True))

        return {
            "system": "brawl",
            "title": self.title,
            "names": pair(self.names),
            "value": self.value,
            "error": self.error,
            "error_estimate": self.error_estimate,
            "chance": self.chance,
            "approximate": bool(self.caveat),
            "actions": pair(map(list, self.decision.actions)),
            "payoffs": self.decision.payoffs.tolist(),
            "mix": self.mix,
            "several_mixes": pair(self.decision.plan(side).several for side in Side),
            "d20": self.d20,
            "follow_ups": pair(self.follow_ups),
            "cells": self.cells,
            "stalemate": self.stalemate is not None,
            "reasons": self.reasons,
            "warnings": [*filter(None, [self.caveat]), *self.warnings],
            **({"outlook": self.outlook.to_json()} if self.outlook else {}),
        }


def report(brawl: Brawl, state: State | None = None, *, simulate: bool = True, seed: int = 0) -> Report:
    """The report on the exchange at `state`, by default the first. `simulate` adds the outlook."""
    rules, position = brawl.rules, (state or brawl.start).position
    decision = brawl.decision(State(position))
    assert decision is not None
    rows, columns = (rules.actions(position.stance, side) for side in Side)
    best = [{each: brawl.best_move(position, side, each) for each in (rows, columns)[side]} for side in Side]
    cells = [[_cell(brawl, position, (a, b), (best[0][a], best[1][b])) for b in columns] for a in rows]
    stalemate = find_stalemate(brawl, position)
    seen = outlook(brawl, position, seed=seed) if simulate else None
    chance = brawl.scenario.score_is_chance and stalemate is None and (seen is None or seen.finishes)
    why = Reasons(brawl, position, decision, cells, Scale(chance))
    return Report(
        title=brawl.title,
        names=brawl.names,
        fighters=tuple(reading.fighter_line(rules, side) for side in Side),
        scene=brawl.scene(State(position)),
        ties=reading.ties_line(rules, position.stance.height),
        rulings=reading.unusual_rulings(rules),
        warnings=list(reading.idle_keys(rules)),
        decision=decision,
        follow_ups=tuple(
            {action.word: words.advised(rules, side, move) for action, move in best[side].items()}
            for side in Side
        ),
        cells=cells,
        outlook=seen,
        reasons=[*([stalemate.sentence] if stalemate else []), *why.all(stalls=stalemate is None)],
        stalemate=stalemate,
        caveat=brawl.solution(position).caveat,
        error_estimate=brawl.solution(position).estimate or decision.error,
        chance=chance,
        allies=reading.ally_lines(rules),
        mend=ending_settings(brawl.scenario) if seen and seen.unfinished > 0.5 else {},
    )


def _cell(brawl: Brawl, position: Position, picks: tuple[Action, Action], moves: tuple[Move, Move]) -> str:
    chances = brawl.rules.win_chances(*picks, position.stance.height)
    if all(chances):
        return f"a coin decides whose {picks[0].word} wins"
    if not any(chances):
        return "nobody acts"
    winner = Side(chances[Side.B] > 0)
    return words.with_dice(words.deed(brawl.rules, winner, moves[winner]), moves[winner])
