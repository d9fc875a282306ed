"""What the game master is shown of a table."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from trainer.game import Decision, Side
from trainer.match.engine import Match
from trainer.match.prompt import Option, Prompt, unscored
from trainer.match.view import View, view
from yomi.core.d20 import table_line
from yomi.core.melee import Switch
from yomi.core.protocol import Fight
from yomi.core.scale import Scale
from yomi.core.scene import Scene
from yomi.play.stage import Stage, asking, stage
from yomi.play.story import bullets, markdown, table
from yomi.play.table.corrections import label, scores, switches
from yomi.play.table.deeds import latest_win
from yomi.play.table.record import Settings, TableRecord
from yomi.play.table.versions import VersionedFight

_OPENINGS = {"move": "Tap the move that the player declares.", "roll": "Roll, and tap the result."}


@dataclass(frozen=True)
class TableView(View):
    id: str
    revision: int
    title: str
    names: tuple[str, str]
    settings: Settings
    real_dice: bool
    scene: Scene
    position: str
    value: float
    """A's expected score from here."""
    scale: Scale
    facts: Mapping[str, str]
    """What `Table.correct` can change of the position."""
    labels: Mapping[str, str]
    """What people call each of those."""
    scores: Mapping[str, str]
    """What it can change of the fighters."""
    switches: list[Switch]
    improviser: Side | None
    """Who has just won an exchange, and so could do something else."""
    news: tuple[str, ...]
    """What the change that led to this view has to tell."""
    can_undo: bool
    carry_on: bool
    """Whether the fight was only broken up, so that it could go on."""
    intervenes: bool
    """Whether this fight has challenges, and attacks from outside."""
    forcible: tuple[Option, ...]
    """What the character's sealed move could be changed to."""
    totals: tuple[str, ...]
    """Once it is over, what to carry back to a fight that is tracked elsewhere."""
    warning: str

    @property
    def npc(self) -> Side:
        return Side.of(self.settings.npc)

    @property
    def role(self) -> str:
        traits = ", ".join(filter(None, (self.settings.temperament, self.settings.motive)))
        return f"You run {self.names[self.npc]} ({traits})"

    def stage(self, news: tuple[str, ...]) -> Stage:
        opening = _OPENINGS.get(self.prompt.kind, "Tap what the player does.")
        return stage(self, self.names, self.npc, asking(self.prompt, self.scale), news, opening)

    def to_json(self) -> dict[str, Any]:
        plain = "id revision title real_dice position value log news steps can_undo warning"
        return {
            **{name: getattr(self, name) for name in plain.split()},
            "names": dict(zip("ab", self.names, strict=True)),
            "settings": self.settings.model_dump(),
            "scene": asdict(self.scene),
            "facts": dict(self.facts),
            "prompt": {**prompt_json(self.prompt), "carry_on": self.carry_on},
            "over": self.prompt.kind == "over",
        }


def match_view(match: Match) -> tuple[View, Side | None]:
    """The referee's view, and who has just won. The winner is named even while their dice are awaited."""
    seen, win = view(match), latest_win(match)
    if win and seen.exchange:
        return replace(seen, exchange=replace(seen.exchange, winner=win.by)), win.by
    return seen, None


def view_of(
    name: str, record: TableRecord, game: VersionedFight, match: Match, news: tuple[str, ...], warning: str
) -> TableView:
    (fight, state), decision = game.at(match.state), match.decision
    (seen, win), scene, facts = match_view(match), fight.scene(state), fight.facts(state)
    if decision and decision.secret and f"{decision.prompt}." in scene.notes:  # It need not be said twice.
        seen = replace(seen, prompt=replace(seen.prompt, text=f"{fight.names[match.side]}'s move"))
    if decision and decision.secret and decision.views and decision.seen_by(match.side.other) is decision:
        scene = replace(scene, notes=(_own_table(fight, decision, match.side.other), *scene.notes))
    return TableView(
        **vars(seen),
        revision=record.revision,
        id=name,
        title=record.title,
        names=fight.names,
        settings=record.settings,
        real_dice=record.real_dice,
        scene=scene,
        position=record.position,
        value=fight.value(state),
        scale=Scale(fight.scenario.score_is_chance),
        facts=facts,
        labels={key: label(game.first, key) for key in facts},
        scores=scores(fight),
        switches=switches(fight, None if match.last.played else Side.of(record.settings.npc)),
        improviser=win,
        news=news,
        can_undo=any(entry.typed for entry in record.entries[1:]),
        carry_on=fight.carried_on(state) is not None,
        intervenes=fight.interventions is not None,
        forcible=unscored(decision, match.side.other) if decision and decision.secret else (),
        totals=_totals(game, facts, scene) if seen.prompt.kind == "over" else (),
        warning=warning,
    )


def _totals(game: VersionedFight, facts: Mapping[str, str], scene: Scene) -> tuple[str, ...]:
    if game.first.interventions is None:
        return ()
    began, lines = game.first.facts(game.start), []
    for side, fighter in zip(Side, scene.fighters, strict=True):
        lost = int(began[f"{side.key}.hp"]) - int(facts[f"{side.key}.hp"])
        change = f"gained {-lost}" if lost < 0 else f"lost {lost or 'nothing'}"
        dropped = ", disarmed" if facts.get(f"{side.key}.disarmed") == "true" else ""
        lines.append(f"{fighter.name} {change}: now {fighter.summary}{dropped}.")
    return tuple(lines)


def _own_table(fight: Fight[Any], decision: Decision, side: Side) -> str:
    """Whoever runs the side that cannot see is a player, who must roll before the foe's move is shown."""
    scale = Scale(fight.scenario.score_is_chance)
    rolls = table_line(decision.labelled(side), decision.plan(side).mix)
    return f"{fight.names[side]}'s d20: {rolls} ({scale.noun} {scale.show(decision.value(side))})."


def story_of(seen: TableView, match: Match) -> str:
    """Without the game master's corrections and sealed moves."""
    told = [line for entry in match.ledger.entries if entry.seen for line in entry.story]
    rows = [(each.name, each.summary) for each in seen.scene.fighters]
    return markdown(
        seen.title, [], bullets(told), table(("Fighter", "Health"), rows), over=seen.prompt.kind == "over"
    )


def prompt_json(prompt: Prompt) -> dict[str, Any]:
    roll = prompt.roll
    return {
        **{name: getattr(prompt, name) for name in ("kind", "text", "default", "seal", "note")},
        "side": None if prompt.side is None else prompt.side.key,
        "choices": [vars(choice) for choice in prompt.choices],
        "roll": roll
        and {"label": roll.label, "dice": roll.dice, "low": min(roll.chances), "high": max(roll.chances)},
    }
