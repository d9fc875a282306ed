"""A saved encounter, and each moment of it. Later releases must keep reading them."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, Field

from trainer.game import Side
from trainer.match.ledger import Draw
from trainer.match.view import Exchange
from trainer.stored import Count, Share, Stored
from trainer.wording import listed
from yomi.advice.character import MASTER
from yomi.core.interventions import Brink
from yomi.core.melee import Fate, Melee, Roster, Square
from yomi.core.protocol import SYSTEMS, ruleset
from yomi.core.section import Data
from yomi.core.skirmish import Act, Role, Situation, Skirmish
from yomi.core.text import closest
from yomi.errors import InputError
from yomi.play.orders import Decide, Shoot, Wound
from yomi.play.table.record import Listed, SavedEntry
from yomi.scenario.library import slug
from yomi.storage.saves import Store

USUAL_SYSTEM = SYSTEMS[0]
"""The rule set of an encounter that names none."""


@cache
def melee(system: str) -> Melee:
    found = ruleset(system).melee()
    assert found is not None
    return found


@cache
def skirmish(system: str) -> Skirmish:
    if (found := ruleset(system).skirmish()) is None:
        raise InputError(f"is {system}, whose fights are only ever between two.", key="ruleset")
    return found


@cache
def in_pairs(system: str) -> bool:
    """Whether its encounters are made of brawls. Otherwise they are scenes."""
    return ruleset(system).melee() is not None


def roster(system: str) -> Roster:
    return melee(system) if in_pairs(system) else skirmish(system)


class Note(Stored):
    """The game master's own words on a fighter, such as "prone". The rules take no notice of it."""

    text: str
    round: Count | None = None
    turn: str | None = None
    """It ends as this fighter's turn comes in `round`, or with no `turn`, as that round begins."""


class Member(Stored):
    """A fighter. These are their only hit points, whatever brawls they pass through."""

    name: str
    foe: bool
    id: str | None = None
    """Who they are in a saved party, whatever they are called."""
    system: str = USUAL_SYSTEM
    keys: dict[str, Any]
    """As a scenario file has them, unhurt."""
    hp: Count
    temp: Count = 0
    """Temporary hit points, which are lost first."""
    notes: tuple[Note, ...] = ()
    stowed: dict[str, Any] = Field(default_factory=dict)
    """The keys that an unarmed encounter leaves out, which a saved party keeps."""
    shot: str | None = None
    """The damage of their attack into a brawl, if it is not their weapon's."""
    temperament: str = MASTER
    mark: str = ""
    """Their two characters on the map."""
    square: Square | None = None
    initiative: int | float | None = None
    precedence: int = 0
    """Settles a tie of initiative."""
    fate: Fate | None = None
    """Why they are out of the fight."""
    holds: str | None = None
    """In a scene, whom they have hold of. Their `initiative` there is the shot that they are on."""

    @property
    def role(self) -> Role:
        return Role(self.foe, self.keys, self.hp, max(int(self.initiative or 0), 0), self.holds, self.fate)

    @property
    def summary(self) -> str:
        return roster(self.system).health_words(self.keys, self.hp)

    @property
    def kind(self) -> str:
        """What "Thug 2" has in common with "Thug 1". One of the party is a kind alone."""
        return slug(str(self.keys.get("name", self.name))) if self.foe else self.name

    @property
    def most(self) -> int:
        return roster(self.system).health(self.keys)[1]

    @property
    def wounds(self) -> int:
        return self.most - self.hp

    @property
    def now(self) -> Data:
        """Their keys, as they stand."""
        return roster(self.system).with_health(self.keys, self.hp) | {"name": self.name}

    @property
    def stamina(self) -> int:
        return self.hp + self.temp

    def left_with(self, stamina: int) -> Self:
        return self.but(hp=min(self.hp, stamina), temp=max(stamina - self.hp, 0))

    def hurt_by(self, wounds: int) -> Self:
        """With these wounds in all, or as near as they can have."""
        return self.but(hp=self.most - min(max(wounds, 0), self.most))

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Engagement(Stored):
    pair: tuple[str, str]
    """A and B of its match. If only one is of the party, that is A."""
    challenger: str
    limits: tuple[int, int]
    """Where each gives up, fixed as it began."""
    carried: dict[str, Any] = Field(default_factory=dict)
    chosen: Draw | None = None
    """A move that somebody picked, kept sealed while something else is entered."""

    @property
    def host(self) -> str:
        """The one on whose turn it is fought."""
        return self.other(self.challenger)

    def other(self, name: str) -> str:
        return self.pair[self.side(name).other]

    def side(self, name: str) -> Side:
        return Side(self.pair.index(name))


class Doubt(Stored):
    """An open question of giving up or falling."""

    brawl: Engagement
    brink: Brink
    free: bool = False
    """Whether it came of a free action, so that there is no brawl."""
    squares: tuple[Square | None, ...] = ()
    """Where the two stood."""

    @property
    def name(self) -> str:
        return self.brawl.pair[Side.of(self.brink.side)]


class Clash(Stored):
    """A match that is under way: an exchange, a free action, an attack into a brawl, or a doubt's answer."""

    kind: Literal["exchange", "free", "shot", "verdict"]
    brawl: Engagement
    actor: str
    """Whose turn it uses up. A verdict uses none, and is on this fighter."""
    number: Count
    """The step that began it, which seeds its chance."""
    drawn: Count = 0
    draws: dict[str, Draw] = Field(default_factory=dict)
    entries: tuple[SavedEntry, ...] = ()
    shifted: str | None = None
    """Whom a stunt puts on another square."""
    brink: Brink | None = None
    verdict: Decide | None = None
    """The answer at `brink`."""

    @property
    def begun(self) -> bool:
        """Whether it is too late to set it aside for something else."""
        return any(entry.played or entry.pending for entry in self.entries)


class Pile(Stored):
    """The turn of a fighter who is in several brawls."""

    host: str
    number: Count
    """The step that began it, which seeds its draws and seals."""
    waiting: tuple[str, ...]
    """The opponents whose pairs are yet to be settled, in turn order."""
    moves: dict[str, Draw] = Field(default_factory=dict)
    used: tuple[str, ...] = ()
    """What the host has done that it can do only once, in the rule set's words."""
    aside: bool = False
    """Whether something else was entered before all had chosen, so that it must be set out afresh."""

    @property
    def unchosen(self) -> list[str]:
        return [name for name in (self.host, *self.waiting) if name not in self.moves]

    @property
    def drawn(self) -> int:
        """How many moves have been sealed."""
        return max((each.number for each in self.moves.values()), default=0)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def with_move(self, name: str, move: Draw) -> Self:
        return self.but(moves=self.moves | {name: move})


class Underway(Stored):
    """An act in a scene, while it waits for its answer or its dice."""

    act: Act
    defended: bool | None = None
    rolls: tuple[int, ...] = ()


class SceneFacts(Stored):
    underway: Underway | None = None
    ending: str = ""


class World(Stored):
    members: dict[str, Member] = Field(default_factory=dict)
    round: Count = 0
    """0 until there is an initiative."""
    turn: str | None = None
    acted: tuple[str, ...] = ()
    """Whose turns this round are over."""
    brawls: tuple[Engagement, ...] = ()
    spent: tuple[Square, ...] = ()
    challenge: Engagement | None = None
    """One that awaits its answer."""
    clash: Clash | None = Field(default=None, validation_alias=AliasChoices("clash", "bout"))
    """Format 1 calls it `bout`."""
    pile: Pile | None = None
    learned: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Each `Standoff.learned`, by `acquaintance`."""
    doubts: tuple[Doubt, ...] = ()
    attacks: tuple[Annotated[Shoot | Wound, Field(discriminator="kind")], ...] = ()
    """Those of one order that are yet to be made."""
    scene: SceneFacts | None = None
    """None unless it is a scene that has begun. `round` then counts its sequences."""

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def having(self, *members: Member) -> Self:
        return self.but(members=self.members | {each.name: each for each in members})

    def with_brawl(self, brawl: Engagement) -> Self:
        """It takes the place of the same two's, or else comes last."""
        brawls = {each.pair: each for each in (*self.brawls, brawl)}
        return self.but(brawls=tuple(brawls.values()))

    def without_brawl(self, *names: str) -> Self:
        """Without all of one fighter's, or the one between two."""
        return self.but(brawls=tuple(each for each in self.brawls if not set(names) <= set(each.pair)))

    def doubting(self, doubt: Doubt) -> Self:
        """Nobody is asked the same thing twice."""
        known = any((each.name, each.brink.kind) == (doubt.name, doubt.brink.kind) for each in self.doubts)
        return self if known else self.but(doubts=(*self.doubts, doubt))

    def doubts_of(self, *names: str) -> list[Doubt]:
        return [each for each in self.doubts if each.name in names]

    def waits_for(self, name: str) -> list[Doubt]:
        """The questions that hold up a fighter's brawls."""
        opponents = self.opponents(name)
        return self.doubts_of(name, *opponents) if opponents else []

    def acquaintance(self, pair: tuple[str, str]) -> str:
        """A key that is the same for one of the party and any foe of one kind."""
        return "\n".join(self.members[name].kind for name in pair)

    def member(self, name: str) -> Member:
        if name not in self.members:
            known = {each.casefold(): each for each in self.members}
            guess = closest(name, known)
            mend = f"Did you mean {known[guess]}?" if guess else f"Choose {listed(self.members, 'or')}."
            raise InputError(f"Nobody here is called {name[:80]!r}. {mend}")
        return self.members[name]

    @property
    def order(self) -> list[Member]:
        """By initiative, then precedence, and then whoever came first."""
        return sorted(self.members.values(), key=lambda each: (-(each.initiative or 0), -each.precedence))

    @property
    def standing(self) -> list[Member]:
        return [each for each in self.members.values() if each.fate is None]

    @property
    def over(self) -> bool:
        if self.scene:
            return bool(self.scene.ending)
        sides = {each.foe for each in self.standing}
        return self.round > 0 and len(sides) < 2 and not (self.brawls or self.challenge or self.clash)

    @property
    def under_way(self) -> bool:
        """Whether a question has to be answered before anything else can be done."""
        return bool(
            self.challenge or (self.clash and self.clash.begun) or (self.scene and self.scene.underway)
        )

    @property
    def choosing(self) -> Pile | None:
        """The pile, while it waits for somebody's move."""
        return self.pile if self.pile and self.pile.unchosen and not self.pile.aside else None

    @property
    def crowded(self) -> bool:
        """Whether anybody is in several brawls. Advice is then an estimate, being solved by pairs."""
        return len({name for each in self.brawls for name in each.pair}) < 2 * len(self.brawls)

    def brawls_of(self, name: str) -> list[Engagement]:
        return [each for each in self.brawls if name in each.pair]

    def opponents(self, name: str) -> list[str]:
        return [each.other(name) for each in self.brawls_of(name)]

    def beset(self, name: str, brawl: Engagement) -> bool:
        """Whether they have a brawl besides this one."""
        return any(each.pair != brawl.pair for each in self.brawls_of(name))

    def limit(self, name: str) -> int | None:
        """Where they give up, which is the same in all their brawls. None if they are in none."""
        return next((each.limits[each.side(name)] for each in self.brawls_of(name)), None)

    def free(self, *, foe: bool, besides: Iterable[str] = ()) -> list[Member]:
        """Those of one side who are standing, and in no brawl."""
        busy = {*besides, *(name for each in self.brawls for name in each.pair)}
        return [each for each in self.standing if each.foe is foe and each.name not in busy]

    def taken(self, *besides: str) -> set[Square]:
        return {each.square for each in self.standing if each.square and each.name not in besides}


def situation_of(system: str, setting: Data, world: World) -> Situation:
    cast = {name: each.role for name, each in world.members.items()}
    return skirmish(system).situation(setting, cast, world.round)


class Line(Stored):
    text: str
    kind: Literal["story", "round", "aside"] = "story"
    """An aside is for the game master alone."""
    seen: str = ""
    """What players are told in its place."""


class Event(Stored):
    """One step, and the moment that it leads to. Undoing it is dropping it."""

    lines: tuple[Line, ...] = ()
    world: World
    """Of its members, only those that the step changed."""
    gone: tuple[()] = ()
    """Earlier saves have it. Whoever is out stays a member."""
    played: Clash | None = None
    """The match that the step finished."""
    exchange: Exchange | None = None
    outside: bool = False
    """Whether it only brings in what has happened to the party elsewhere. It is not for undoing."""
    follows: bool = False
    """Whether it came of the step before, unasked, and is undone with it."""

    @classmethod
    def between(cls, before: World, after: World, **more: Any) -> Self:
        changed = {name: each for name, each in after.members.items() if before.members.get(name) != each}
        return cls(world=after.but(members=changed), **more)

    def after(self, before: World) -> World:
        return self.world.but(members=before.members | self.world.members)


class EncounterRecord(Listed):
    format: Literal[1, 2, 3] = 3
    id: str
    system: str = USUAL_SYSTEM
    plan: str
    """A digest of what it was started from."""
    setting: dict[str, Any]
    party: str | None = None
    """The saved party that keeps its wounds."""
    exact: bool = False
    real_dice: bool = False
    unarmed: bool = False
    recorded: bool = False
    """Whether those who join the party are added to `players`."""
    players: dict[str, str] = Field(default_factory=dict)
    """By a fighter's name, the player whose history their moves go in."""
    risk: Share | None = None
    """How much a foe may stake on a player's habits; None if it ignores them."""
    shown: tuple[str, ...] = ()
    """The latest seals to be opened, even in steps that were then undone."""
    entries: Annotated[tuple[Event, ...], Field(min_length=1)]

    def upgraded(self) -> Self:
        """In format 1, those who had acted in a round were all who came before the turn."""
        if self.format > 1:
            return self
        entries = []
        for entry, world in zip(self.entries, self.worlds(), strict=True):
            order = [each.name for each in world.order]
            acted = tuple(order[: order.index(world.turn)]) if world.turn else ()
            entries.append(entry.model_copy(update={"world": entry.world.but(acted=acted)}))
        return self.model_copy(update={"entries": tuple(entries)})

    def worlds(self) -> Iterator[World]:
        world = World()
        for entry in self.entries:
            yield (world := entry.after(world))


ENCOUNTERS = Store("encounter", "tables/encounters", EncounterRecord, "Look in the list of saved tables.")
MARK = "e"
"""Goes before the number in its name, so that no table has the same."""
