"""What the game master is shown of an encounter."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from trainer.game import Side
from trainer.match.prompt import Option, Prompt, unscored
from trainer.match.view import Exchange, View
from trainer.wording import listed
from yomi.core.melee import Ground, Square
from yomi.core.scale import Scale
from yomi.play import orders
from yomi.play.encounter import counsel, piles
from yomi.play.encounter.counsel import Offer
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.notes import words_of
from yomi.play.encounter.record import Member, World
from yomi.play.encounter.referee import EncounterState
from yomi.play.encounter.scene import SceneState
from yomi.play.stage import Button, Stage, asking, stage
from yomi.play.story import OPENED_SEAL
from yomi.play.table.view import match_view, prompt_json

_ESTIMATE = "Each chance is an estimate, for this pair alone."
_OPENING = "Type the initiative that people rolled. The rest is rolled for you."


@dataclass(frozen=True)
class Figure:
    """One fighter."""

    name: str
    mark: str
    side: str
    """For their colour: "a" is the party, and "b" its foes."""
    hp: int
    most: int
    summary: str
    """Their health in words."""
    initiative: float | None
    square: Square | None
    """None if they are not on the map."""
    acting: bool
    fate: str | None
    against: str | None
    """The first of `brawling`."""
    brawling: tuple[str, ...]
    """Whom they are in a brawl with."""
    posture: str
    """Such as how far they have climbed. It is among their `notes` too."""
    notes: tuple[str, ...]
    conditions: tuple[str, ...]
    """Temporary hit points, and the game master's notes."""
    scores: Mapping[str, str]
    offers: tuple[Offer, ...]
    """What they could do, or have done to them, whether or not it is their turn."""


@dataclass(frozen=True)
class EncounterView(View):
    id: str
    revision: int
    title: str
    ruleset: str
    round: int
    turn: str | None
    position: str
    fighters: tuple[Figure, ...]
    """In the order of their turns."""
    ground: Ground
    names: tuple[str, str]
    """The two whose cards `exchange` shows, or who are about to choose."""
    asked: tuple[str, str]
    """The two whose match the prompt belongs to."""
    scale: Scale
    advice: str
    advised: str | None
    """The choice that `advice` is for."""
    offers: tuple[Offer, ...]
    """What each of the prompt's choices does, unless it is a match's."""
    switches: tuple[Offer, ...]
    """Ways to run all the foes, until there is an initiative."""
    improviser: str | None
    forcible: tuple[Option, ...]
    notes: tuple[str, ...]
    news: tuple[str, ...]
    real_dice: bool
    party: str | None
    warning: str

    @property
    def pair(self) -> str:
        """How the two who matter now are doing."""
        names = self.asked if self.prompt.side is not None else self.names
        two = (each for name in names for each in self.fighters if each.name == name)
        return "; ".join(
            ", ".join((f"{f.name} {f.hp}/{f.most}", *(f.notes[:1] if f.against else ()))) for f in two
        )

    def stage(self, news: tuple[str, ...]) -> Stage:
        asked = asking(self.prompt, self.scale)
        if self.offers:
            buttons = tuple(Button(each.label, each.label, each.note) for each in self.offers)
            asked = replace(asked, buttons=buttons, caption="")
        shown = stage(self, self.names, Side.B, asked, news, _OPENING)
        earlier, lines = (
            tuple(OPENED_SEAL.sub("", x) for x in each) for each in (shown.earlier, shown.lines)
        )
        return replace(shown, earlier=earlier, lines=lines)

    def to_json(self) -> dict[str, Any]:
        plain = "id revision title ruleset round turn position advice advised improviser notes log news steps"
        plain += " real_dice party warning pair"
        ground = {key: getattr(self.ground, key) for key in ("rows", "legend", "features")}
        return {
            **{name: getattr(self, name) for name in plain.split()},
            "fighters": [
                vars(each) | {"offers": list(map(_offer_json, each.offers))} for each in self.fighters
            ],
            "ground": ground,
            "prompt": prompt_json(self.prompt),
            "switches": list(map(_offer_json, self.switches)),
            "forcible": list(map(asdict, self.forcible)),
            "offered": bool(self.offers),
            "over": self.prompt.kind == "over",
        }


def view_of(
    name: str, revision: int, now: EncounterState, news: tuple[str, ...], party: str | None, warning: str
) -> EncounterView:
    record, world, moment, last = now.record, now.world, now.moment(), now.record.entries[-1]
    asked = world.clash.brawl.pair if world.clash else ("", "")
    exchange: Exchange | None = None
    names, forcible, notes = asked, tuple[Option, ...](), tuple[str, ...]()
    if (pile := world.choosing) and now.prompt.kind == "move":
        names = asked = world.brawls_of(pile.unchosen[0])[0].pair
        forcible = next((piles.options(moment, each) for each in piles.played(world, pile)), ())
    if last.played and last.exchange:
        names, exchange = last.played.brawl.pair, last.exchange
    elif now.match:
        exchange = match_view(now.match)[0].exchange
    if now.match and now.fight and not now.doubt:
        decision, (fight, state) = now.match.decision, now.fight
        if decision and decision.secret and now.match.seats[Side.B]:
            forcible = unscored(decision, Side.B)
        scene = fight.scene(state)
        notes = (*scene.seen, *([_ESTIMATE] if now.prompt.ranked else [])) if world.pile else scene.notes
    steps = len(record.entries) - 1
    return EncounterView(
        revision=revision,
        steps=steps,
        prompt=now.prompt,
        log=tuple(line.text for entry in record.entries for line in entry.lines),
        exchange=exchange and replace(exchange, step=now.revealed_at),
        own=None,
        id=name,
        title=record.title,
        ruleset=record.system,
        round=world.round,
        turn=None if world.over else world.turn,
        position=position(now.world, now.prompt),
        fighters=tuple(_figure(now, moment, each) for each in world.order),
        ground=moment.roster.ground(record.setting, world.spent),
        names=names,
        asked=asked,
        scale=Scale(bool(now.fight and now.fight[0].scenario.score_is_chance)),
        advice="" if now.doubt else now.counsel.line,
        advised=now.counsel.best.label if now.counsel.best and not now.doubt else None,
        offers=() if now.doubt else tuple(now.counsel.offers),
        switches=() if world.round else _for_all_foes(moment),
        improviser=names[exchange.winner] if exchange and exchange.winner is not None else None,
        forcible=forcible,
        notes=notes,
        news=news,
        real_dice=record.real_dice,
        party=party,
        warning=warning,
    )


def position(world: World, prompt: Prompt) -> str:
    if world.over or not world.round:
        return prompt.text.rstrip(".") if world.over else "Not yet begun"
    if world.scene:
        return f"Sequence {world.round}" + (
            f", shot {world.members[world.turn].initiative}" if world.turn else ""
        )
    foes = sum(each.foe for each in world.standing)
    return f"Round {world.round}, {len(world.standing) - foes} against {foes}"


def _figure(now: EncounterState, moment: Moment, member: Member) -> Figure:
    world, name = moment.world, member.name
    opponents, notes = tuple(world.opponents(name)), moment.sheet(member).notes
    postures = (moment.rules.posture(each.carried, each.side(name)) for each in world.brawls_of(name))
    if posture := next(filter(None, postures), ""):
        notes = (posture, *notes)
    if limit := world.limit(name):
        notes = (f"gives up at {limit}", *notes)
    if isinstance(now, SceneState):
        notes = now.situation.notes(name)[0]
    temp = (f"{member.temp} temporary hp",) if member.temp else ()
    return Figure(
        name,
        member.mark,
        Side(member.foe).key,
        member.hp,
        member.most,
        member.summary,
        member.initiative,
        None if member.fate else member.square,
        name == world.turn and not world.over,
        member.fate,
        opponents[0] if opponents else None,
        opponents,
        posture,
        notes,
        (*temp, *words_of(world, member)),
        now.scores(member),
        tuple(_offers(now, moment, member)),
    )


def _offers(now: EncounterState, moment: Moment, member: Member) -> list[Offer]:
    world, name = moment.world, member.name
    acts = now.offers_on(name) if isinstance(now, SceneState) else []
    if member.fate:
        back = "wakes" if member.fate == "unconscious" else "back into the fight"
        return [*acts, Offer(back, orders.Personal(kind="rally", who=name))] if member.hp else []
    found = [Offer("leave the fight", orders.Personal(kind="leave", who=name))]
    if isinstance(now, SceneState):
        return [*acts, *found]
    found[:0] = (
        Offer(switch.label, orders.Change(who=name, changes=dict(switch.changes)), switch.note)
        for switch in moment.sheet(member).switches
        if member.foe or not switch.foes_only
    )
    if opponents := world.opponents(name):
        found.insert(0, Offer(f"part from {listed(opponents)}", orders.Personal(kind="part", who=name)))
    free = world.turn and world.turn != name and not (world.brawls_of(world.turn) or world.over)
    if world.turn and free and moment.can_challenge(world.members[world.turn], member):
        call = orders.Challenge(by=world.turn, whom=name)
        pounce = call.model_copy(update={"surprise": True})
        found[:0] = (
            Offer(f"{world.turn} challenges {name}", call),
            Offer(f"{world.turn} surprises {name}", pounce),
        )
    return found if opponents else [*counsel.shots(moment, member), *found]


def _for_all_foes(moment: Moment) -> tuple[Offer, ...]:
    foes = (each for each in moment.world.standing if each.foe)
    found = {each.label: each for foe in foes for each in moment.sheet(foe).switches if each.foes_only}
    return tuple(
        Offer(f"Foes: {each.label}", orders.Change(changes=dict(each.changes)), each.note)
        for each in found.values()
    )


def _offer_json(offer: Offer) -> dict[str, Any]:
    return {"label": offer.label, "note": offer.note, "order": offer.order.model_dump(mode="json")}
