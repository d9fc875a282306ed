"""Everything that `yomi solve` says about one turn of a custom game."""

from functools import cached_property
from typing import Any

from trainer.game import Side
from yomi.core.answer import Answer, Chart, Matrix, Mix, rulings_line
from yomi.core.d20 import table_line
from yomi.core.outlook import in_ten
from yomi.core.text import score
from yomi.errors import InputError
from yomi.rulesets.custom import reasons, words
from yomi.rulesets.custom.fight import CustomGame
from yomi.rulesets.custom.health import health_chart
from yomi.rulesets.custom.rules import State


class Turn:
    """Pairs are indexed by `Side`."""

    def __init__(self, game: CustomGame, state: State) -> None:
        if (decision := game.decision(state)) is None:
            raise InputError(f"The game is over, so there is no move to make. {game.describe(state)}.")
        self._game, self._state, self.decision = game, state, decision
        self.value = decision.best.value
        self.error = game.solution(state).error
        """A proven bound on the error of the value and of each payoff."""
        self.mix = {
            side.key: dict(zip(decision.actions[side], decision.plan(side).mix.tolist(), strict=True))
            for side in Side
        }
        self.stalemate = not state.turns and reasons.stalls(game, state)
        self.reasons = list(reasons.reasons(game, state, decision))
        self.warnings = list(reasons.warnings(game))
        rules, (rows, columns) = game.rules, decision.actions
        self.cells = [
            [words.cell_words(rules, state.stage, rules.results(state.stage, a, b)) for b in columns]
            for a in rows
        ]

    @cached_property
    def charts(self) -> list[Chart]:
        return [chart for side in Side if (chart := health_chart(self._game, self._state, side))]

    def answer(self) -> Answer:
        game, scene = self._game, self._game.scene(self._state)
        return Answer(
            game.title,
            game.names,
            self.value,
            self._headline(),
            [Mix(game.names[side], side, self.mix[side.key]) for side in Side],
            self.reasons,
            scene,
            [", ".join(filter(None, (each.summary, *each.notes))) for each in scene.fighters],
            rulings_line(game.scenario.rules.differences(("turns",))),
            meaning=f"1 is a win, 0 a loss, and {words.BETWEEN[game.rules.on_time]}.",
            mixed=not reasons.nothing_at_stake(self.decision),
            warnings=self.warnings,
            matrix=Matrix(self.decision.actions, self.decision.payoffs.tolist(), self.cells),
            charts=self.charts,
        )

    def _headline(self) -> str:
        rules, name = self._game.rules, self._game.names[Side.A]
        if self.stalemate:
            return "A stalemate: with best play, nobody ever finishes it."
        if rules.rulings.timed and rules.on_time == "health":
            lead = self._game.names[self.value < 0.5]
            standing = "It is about even" if abs(self.value - 0.5) < 0.025 else f"{lead} has the better of it"
            return f"{standing}: {name} can expect a score of {score(self.value)}."
        return f"{name} wins {in_ten(self.value)}{', counting a draw as half' * rules.may_draw()}."

    def to_json(self) -> dict[str, Any]:
        def pair(values: Any) -> dict[str, Any]:
            return dict(zip("ab", values, strict=True))

        decision, stage = self.decision, self._state.stage
        return {
            "system": self._game.scenario.SYSTEM,
            "title": self._game.title,
            "names": pair(self._game.names),
            "situation": stage.situation,
            "attacker": stage.attacker.key,
            "value": self.value,
            "error": self.error,
            "actions": pair(map(list, decision.actions)),
            "payoffs": decision.payoffs.tolist(),
            "mix": self.mix,
            "several_mixes": pair(decision.plan(side).several for side in Side),
            "d20": {key: table_line(list(mix), mix.values()) for key, mix in self.mix.items()},
            "unused": pair(reasons.unused_costs(decision, side) for side in Side),
            "by_health": {
                each.side.key: {"axis": each.axis, "hp": each.points, "mix": each.shares}
                for each in self.charts
            },
            "cells": self.cells,
            "stalemate": self.stalemate,
            "reasons": self.reasons,
            "warnings": self.warnings,
        }
