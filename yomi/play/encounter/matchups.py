"""Before an encounter: how each of the party would fare if they began by challenging each foe."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import product
from typing import Any, TypeVar

import numpy as np

from solver.assignment import best_assignment
from trainer.wording import listed
from yomi.core.answer import in_ten
from yomi.core.melee import Corner, Square
from yomi.core.progress import Progress, silent, span
from yomi.core.protocol import Scenario
from yomi.core.scale import Scale
from yomi.errors import InputError
from yomi.play.encounter.battlefield import Battlefield, approach
from yomi.play.encounter.plan import EncounterPlan
from yomi.play.encounter.record import Member, World, in_pairs, melee, skirmish

_DEADLY = 0.25
"""A match-up that is worth less than this to the party."""
_EVEN = 0.45
"""The least that reads as 5 in 10. Nobody is sent into a worse one."""
_WALKOVER = 0.95

_Job = TypeVar("_Job")


@dataclass(frozen=True)
class Matchup:
    a: str
    b: str
    with_friends: float
    """A's score as the table will give it, with the others in the way and free to attack into the brawl."""
    shown: str
    forecast: str
    flags: tuple[str, ...]
    """Any of "deadly", "walkover" and "dull"."""
    why: str
    """What makes it dull."""
    caveat: str = ""


@dataclass(frozen=True)
class Matchups:
    title: str
    matchups: list[Matchup]
    """Each as the encounter's first challenge."""
    pairs: list[Matchup]
    """Who should take on whom: one to one, in this order, and never against the odds."""
    kinds: dict[str, str]
    """Of each set of foes who are alike, the first, with a name for them all: "Thug 1-3"."""
    noun: str
    notes: list[str]

    @property
    def lines(self) -> list[str]:
        return [
            f"{'Then ' if number else ''}{each.a} should take on {each.b}. {each.forecast}"
            for number, each in enumerate(self.pairs)
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "matchups": list(map(asdict, self.matchups)),
            "pairs": [{"a": each.a, "b": each.b} for each in self.pairs],
            **{key: getattr(self, key) for key in ("kinds", "noun", "lines", "notes")},
        }


def matchups(plan: EncounterPlan, progress: Progress = silent, *, exact: bool = False) -> Matchups:
    """Foes who are alike differ only in where they stand, so the first is solved for them all."""
    if not in_pairs(plan.system):
        return _duels(plan, progress)
    party, foes, groups = plan.side(foe=False), plan.side(foe=True), _alike(plan)
    field, found, chance = (
        Battlefield(plan.system, plan.setting, plan.world),
        dict[tuple[str, str], Matchup](),
        True,
    )
    for (own, group), share in _shared_out([*product(party, groups)], span(progress, 0, 0.8)):
        judged = Matchup(own.name, "", 0.0, "down", f"{own.name} is down.", (), "")
        if own.hp:
            scenario = _challenged(field, own, group[0])[1].with_source(plan.source)
            judged = _judged(scenario, share, exact)
            chance &= scenario.score_is_chance
        found |= {(own.name, foe.name): replace(judged, b=foe.name) for foe in group}
    paired = _pairing([[found[own.name, foe.name] for foe in foes] for own in party if own.hp])
    waiting = {foe.name: queue for group in groups for queue in [iter(group)] for foe in group}
    paired = [replace(each, b=next(waiting[each.b]).name) for each in paired]  # Namesakes go first to last.
    pairs = list(_in_turn(field, paired, span(progress, 0.8, 1), exact))
    progress(1.0)
    ordered = [found[own.name, foe.name] for own in party for foe in foes]
    kinds = {group[0].name: _together(group) for group in groups}
    noun = Scale(chance).noun + (", with friends" if len(plan.world.standing) > 2 else "")
    return Matchups(plan.title, ordered, pairs, kinds, noun, _notes(ordered, kinds, pairs))


def _duels(plan: EncounterPlan, progress: Progress) -> Matchups:
    """Of a scene, in which nobody pairs off. Bystanders are left out."""
    rules = skirmish(plan.system)
    party, foes = (
        [m for m in plan.side(foe=foe) if rules.sheet(m.keys, plan.setting).acts] for foe in (False, True)
    )
    groups, found = [group for group in _alike(plan) if group[0] in foes], list[Matchup]()
    for (own, group), share in _shared_out([*product(party, groups)], progress):
        share(0.0)
        value, lead = rules.duel(plan.setting, own.role, group[0].role) if own.hp else (0.0, "down")
        forecast = f"Alone, {own.name} is {lead} against {_together(group)}."
        found += [Matchup(own.name, foe.name, value, lead, forecast, (), "") for foe in group]
    progress(1.0)
    kinds = {group[0].name: _together(group) for group in groups}
    return Matchups(
        plan.title,
        found,
        [],
        kinds,
        "one to one",
        [each.forecast for each in found if each.b in kinds and each.with_friends < _EVEN],
    )


def values_alone(
    plan: EncounterPlan, progress: Progress = silent, *, exact: bool = False
) -> dict[tuple[str, str], float]:
    """The score of each of the party against each foe, by their names, if nobody else were there."""
    if not in_pairs(plan.system):
        return {(each.a, each.b): each.with_friends for each in _duels(plan, progress).matchups}
    squares, values = _meeting_place(plan), dict[tuple[str, str], float]()
    for (own, group), share in _shared_out([*product(plan.side(foe=False), _alike(plan))], progress):
        value = 0.0
        if own.hp:
            corners = Corner(own.now, squares[0]), Corner(group[0].now, squares[1])
            fight = (
                melee(plan.system)
                .pair(plan.setting, corners, {})
                .with_source(plan.source)
                .solve(share, exact=exact)
            )
            value = fight.value(fight.start)
        values |= {(own.name, foe.name): value for foe in group}
    progress(1.0)
    return values


def _alike(plan: EncounterPlan) -> list[list[Member]]:
    groups: dict[str, list[Member]] = {}
    for foe in plan.side(foe=True):
        groups.setdefault(json.dumps(foe.now | {"name": foe.keys.get("name")}, sort_keys=True), []).append(
            foe
        )
    return list(groups.values())


def _challenged(field: Battlefield, own: Member, foe: Member) -> tuple[Battlefield, Scenario]:
    """With those two in a brawl, and that brawl. It is on open ground if there is no way to the foe yet."""
    try:
        (world, brawl), on_map = field.meeting(own, foe), True
    except InputError:
        world, brawl, on_map = field.world, field.brawl(own, foe), False
    return replace(field, world=world.with_brawl(brawl)), field.scenario(brawl, world, on_map=on_map)


def _in_turn(field: Battlefield, pairs: list[Matchup], progress: Progress, exact: bool) -> Iterator[Matchup]:
    """Each challenge leaves fewer friends for the next. The underdog stays free, or one with no way there."""
    for pair, share in _shared_out(pairs, progress):
        own, foe = field.world.members[pair.a], field.world.members[pair.b]
        if not field.can_challenge(own, foe):
            continue
        after, scenario = _challenged(field, own, foe)
        if (judged := _judged(scenario, share, exact)).with_friends >= _EVEN:
            field = after
            yield judged


def _shared_out(jobs: list[_Job], progress: Progress) -> Iterator[tuple[_Job, Progress]]:
    """Each job, with its part of the whole bar."""
    return ((job, partial(_report, progress, done, len(jobs))) for done, job in enumerate(jobs))


def _report(progress: Progress, done: int, count: int, share: float) -> None:
    progress((done + min(share, 0.99)) / count)


def _meeting_place(plan: EncounterPlan) -> tuple[Square | None, Square | None]:
    """The map's A and B, or else where the first of the party would come up to the first foe."""
    ground, own, foe = (
        melee(plan.system).ground(plan.setting),
        plan.side(foe=False)[0],
        plan.side(foe=True)[0],
    )
    own = own.but(square=(*ground.starts[0], own.square or foe.square)[0])
    foe = foe.but(square=(*ground.starts[1], foe.square)[0])
    try:
        flies = melee(plan.system).sheet(own.keys, plan.setting).flies
        return approach(ground, World().having(own, foe), own, foe, flies=flies), foe.square
    except InputError:
        return None, None


def _judged(scenario: Scenario, progress: Progress, exact: bool) -> Matchup:
    fight, judge = scenario.solve(progress, exact=exact), scenario.ruleset.designing().judge
    assert judge is not None
    value, judgement = fight.value(fight.start), judge(fight)
    flags = {"deadly": value < _DEADLY, "walkover": value > _WALKOVER}
    flags["dull"] = judgement.dull and not any(flags.values())  # Nobody expects a foregone one to be lively.
    shown = in_ten(value) if scenario.score_is_chance else Scale(False).show(value)
    why = judgement.verdict * flags["dull"]
    marked = tuple(flag for flag, holds in flags.items() if holds)
    return Matchup(*fight.names, value, shown, judgement.forecast, marked, why, fight.caveat(fight.start))


def _pairing(rows: list[list[Matchup]]) -> list[Matchup]:
    """The most wins, where beating a foe counts for as much as the party fears them."""
    if not rows:
        return []
    values = np.array([[each.with_friends for each in row] for row in rows])
    chosen = best_assignment(values * (values >= _EVEN) * (1.01 - values.mean(axis=0)))
    return [rows[r][c] for r, c in chosen if values[r, c] >= _EVEN]


def _together(group: list[Member]) -> str:
    return group[0].name if len(group) == 1 else f"{len(group)} × {group[0].keys.get('name', 'Foe')}"


def _notes(every: list[Matchup], kinds: dict[str, str], pairs: list[Matchup]) -> list[str]:
    distinct, notes = [each for each in every if each.b in kinds], []
    if spare := [
        name
        for name in dict.fromkeys(e.a for e in every if e.with_friends)
        if all(p.a != name for p in pairs)
    ]:
        notes.append(f"That leaves {listed(spare)} free to attack as usual.")
    for foe, called in kinds.items():
        if names := [each.a for each in distinct if each.b == foe and "deadly" in each.flags]:
            notes.append(f"Deadly: {listed(names)} should keep away from {called.rpartition(' × ')[2]}.")
    notes += [f"{e.a} against {kinds[e.b].rpartition(' × ')[2]}. {e.why}" for e in distinct if e.why]
    if any(e.caveat for e in every):
        notes.append("Some of these fights are very large, and so approximate.")
    return notes
