"""Carry out a move with real or random dice."""

from collections.abc import Sequence
from dataclasses import replace

from trainer.game import Roll, Roller, Side, Step, rolled_by
from yomi.core.interventions import CAUGHT_OR_FELL, HIT_OR_MISS
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.moves import Action, Blow, Move, MoveKind, Position, Shot, Stance
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import Ending, Reprieve, State, defeat

_OBVIOUS = (MoveKind.PUNCH, MoveKind.WEAPON, MoveKind.THROW, MoveKind.SLAM, MoveKind.TRICK, MoveKind.WRENCH)
"""Deeds whose damage, if it has one cause, needs no naming after the deed has been told."""


def contest(
    rules: Rules, position: Position, a: int, b: int, roll: Roller, winner: Side | None = None
) -> Step[State]:
    """Who wins the exchange, if anybody does. The story lacks its ending if nobody does."""
    names, stance = rules.names, position.stance
    picks = rules.actions(stance, Side.A)[a], rules.actions(stance, Side.B)[b]
    chances = rules.win_chances(*picks, stance.height)
    if not any(chances):
        return openly(State(position), f"Both {picks[0].word}, and neither gains the upper hand")
    if not all(chances):
        winner = Side(chances[Side.B] > 0)
    elif winner is None:
        label = f"A coin for the tie: 1 for {names[0]}, 2 for {names[1]}"
        winner = Side(roll(Roll(label, "d2", dict(enumerate(chances, 1)))) - 1)
    return won(rules, position, picks, winner)


def won(rules: Rules, position: Position, picks: tuple[Action, Action], winner: Side) -> Step[State]:
    opening = words.contest(rules, picks, winner, position.stance.height)
    return Step(
        State(position, (winner, picks[winner])), opening, winner, words.contest_seen(rules, picks, winner)
    )


def act(rules: Rules, position: Position, actor: Side, move: Move, roll: Roller) -> Step[State]:
    """The winner's move and its damage. The story lacks its ending: see `told`."""
    story, roll = words.deed(rules, actor, move), rolled_by(actor, roll)
    if (teetering := move.teetering(actor)) is not None:
        name = rules.names[teetering]
        label = f"{name} grabs for the edge, with a {move.catch:.0%} chance"
        if not succeeds(label, CAUGHT_OR_FELL, move.catch, rolled_by(teetering, roll)):
            assert move.caught is not None
            return openly(fallen(position, teetering, *move.caught), story)
        story += words.saved_from_drop(rules, actor, move)
    after = position._replace(stance=move.stance, gear=move.change.apply(position.gear))
    story += words.shaken_off(rules, position.stance, move)
    blows = [blow for blow in move.blows if blow.dice]
    named = len({blow.cause for blow in blows}) > 1 or move.deed not in _OBVIOUS
    if teetering is not None and rules.fighters[teetering].flies:
        named = False  # It is hurt as by a slam, but hits nothing.
    after, hurt = strike(rules, after, blows, roll, named=named)
    left = Ending("left", actor) if move.deed is MoveKind.LEAVE else None
    return hurting(openly(State(after, ending=defeat(rules, after, actor) or left), story), hurt)


def fallen(position: Position, who: Side, stance: Stance, blows: Sequence[Blow]) -> State:
    """`stance` and `blows` are what would come of catching hold."""
    return State(position, ending=Ending("dropped", who, Reprieve.catching(stance, blows)))


def fire(rules: Rules, position: Position, shot: Shot, roll: Roller) -> Step[State]:
    """An attack into the brawl, as `act`."""
    whose = f"{shot.name}'s" if shot.name else "The"
    attack = f"{whose} attack on {rules.names[shot.side.other]}"
    hits = succeeds(attack, HIT_OR_MISS, shot.hit, roll)
    after, hurt = strike(rules, position, [shot.blow(hits)], roll, named=False)
    story = f"{attack} {'hits' if hits else 'misses'}"
    seen = f"{shot.name or 'Somebody'} attacks" if hits else story
    step = hurting(Step(State(after, ending=defeat(rules, after)), story, seen=seen), hurt)
    return step if hits else followed(step, "", " instead")


def openly(state: State, story: str) -> Step[State]:
    """A step whose story gives nobody's scores away."""
    return Step(state, story, seen=story)


def followed(step: Step[State], story: str, seen: str | None = None) -> Step[State]:
    """With more to tell. Players hear the same, unless `seen` is given."""
    return replace(step, story=step.story + story, seen=step.seen + (story if seen is None else seen))


def hurting(step: Step[State], hurt: tuple[str, str]) -> Step[State]:
    return followed(step, *(f"; {each}" for each in hurt)) if hurt[0] else step


def succeeds(label: str, dice: str, chance: float, roll: Roller) -> bool:
    """Settle a roll that comes off or not, unless its result is certain."""
    return chance == 1 or (chance > 0 and bool(roll(Roll(label, dice, {0: 1 - chance, 1: chance}))))


def strike(
    rules: Rules, position: Position, blows: Sequence[Blow], roll: Roller, *, named: bool
) -> tuple[Position, tuple[str, str]]:
    """Roll the blows of one action or attack. Gives the new position, and who took what in words."""
    names = rules.names
    rolled = [0, 0]
    causes: tuple[list[str], list[str]] = ([], [])
    asked = [number for number, blow in enumerate(blows) if len(blow.dice.chances) > 1]
    for number, (victim, dice, cause, _) in enumerate(blows):
        chances = {total: float(chance) for total, chance in dice.chances.items()}
        label = f"Damage to {names[victim]} from {cause}"
        if len(asked) > 1 and number in asked:
            label += f", {asked.index(number) + 1} of {len(asked)}"
            if causes[victim]:
                label += f", {rolled[victim]} so far"
        wanted = Roll(label, str(dice), chances)
        rolled[victim] += roll(wanted) if len(chances) > 1 else next(iter(chances))
        causes[victim].append(cause if named else "")
    guards = [rules.bodies.guard(side, blows) for side in Side]
    taken = [guards[side].felt(rolled[side]) for side in Side]
    hp = max(position.hp[0] - taken[0], 0), max(position.hp[1] - taken[1], 0)
    return position._replace(hp=hp), words.damage_words(names, rolled, guards, causes)


def go_on(rules: Rules, step: Step[State], roll: Roller, ally: int = 0) -> Step[State]:
    """The rest of an exchange after `step`: the allies from `ally` on, the round, and a break-up."""
    position = step.state.position
    if step.state.ending:
        return told(rules, step, ally)
    if ally < len(rules.shots) and not rules.scenario.OWN_TURNS:
        return told(rules, replace(step, state=State(position, ally=ally)))
    if position.rounds:
        position = position._replace(rounds=position.rounds - 1)
        if not position.rounds:
            return told(rules, replace(step, state=State(position, ending=Ending("out of rounds"))))
    interrupted = succeeds("A break-up", "", rules.rulings.break_up_chance, roll)
    return told(
        rules, replace(step, state=State(position, ending=Ending("interrupted") if interrupted else None))
    )


def told(rules: Rules, step: Step[State], ally: int | None = None) -> Step[State]:
    """`step` with its story finished. If its ending cuts an exchange short, that would go on from `ally`."""
    state = step.state
    if state.ending and state.ending.reason in ("gave up", "dropped"):
        step = replace(step, state=state.reprieved(ally=ally))
    return followed(step, f".{last_words(rules, state)}")


def last_words(rules: Rules, state: State) -> str:
    return f" {words.ending_words(rules.names, state.ending)}." if state.ending else ""
