"""What a seat sees of a table, an encounter or a match, and how its move becomes an order."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from trainer.errors import StaleError
from trainer.game import Side
from trainer.match.view import Exchange, View, view
from trainer.wording import listed
from yomi.core.scene import Standing
from yomi.play import orders
from yomi.play.encounter import doubts, piles
from yomi.play.encounter import view as referees
from yomi.play.encounter.counsel import NEXT
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.record import Pile
from yomi.play.encounter.scene import SceneState
from yomi.play.seats import player_view
from yomi.play.seats.player_view import PlayerView, Reveal, SeatQuestion, SeenFighter, Shows, sight_of
from yomi.play.seats.versus import Versus
from yomi.play.session import Session
from yomi.play.stage import Button
from yomi.play.table.table import Table

_FRESH = 6
"""For how many lines of the story a player's cards stay face up."""


@dataclass(frozen=True)
class InEncounter:
    session: Encounter

    @property
    def people(self) -> Mapping[str, str]:
        return {each.name: each.name for each in self.session.now.heroes}

    def sight(self, who: str, shows: Shows) -> PlayerView:
        whole, entries = self.session.view, self.session.now.record.entries
        story = tuple(line.seen for entry in entries for line in entry.lines if line.seen)
        figures = tuple(self._figure(each, who, shows) for each in whole.fighters)
        ground = player_view.map_of(whole.ground.rows, whole.ground.legend, whole.ground.features)
        period = "Sequence" if self.session.now.world.scene else "Round"
        notes: tuple[str, ...] = (f"{period} {whole.round}.",) if whole.round else ()
        own, theirs, world = self._own_match(who), "", self.session.now.world
        if own and (fought := self.session.now.fight):
            notes += fought[0].scene(fought[1]).seen
        if own:
            theirs = player_view.theirs(own, whole.asked[whole.asked[0] == who])
        asked = player_view.question_of(own, whole.asked) if own else self._question(who)
        if (pile := world.choosing) and asked.kind == "move":
            others = world.opponents(who)
            theirs = f"{others[0]}'s move is in" if others[0] in pile.moves else f"{others[0]} is choosing"
        shown = self._reveal(who, own, story)
        if shown and asked.kind == "over":
            shown = replace(shown, verdict="")
        return PlayerView(whole.title, who, figures, ground, notes, story, shown, asked, theirs)

    def side(self, who: str) -> Side | None:
        pair = self.session.view.asked
        return Side(pair.index(who)) if who in pair else None

    def _own_match(self, who: str) -> View | None:
        match, side = self.session.now.match, self.side(who)
        return view(match, side) if match and side is not None else None

    def _question(self, who: str) -> SeatQuestion:
        """Outside their own matches. An offer's note is left out, since it holds the chance to hit."""
        whole, world = self.session.view, self.session.now.world
        if world.over and not world.clash:
            return SeatQuestion("over", "The fight is over.")
        if isinstance(now := self.session.now, SceneState):
            return _in_scene(now, who)
        if (own := world.doubts_of(who)) and not world.under_way:
            question = doubts.question(world, own[0])
            answers = (each for each in question.choices if each.action not in question.withheld)
            return SeatQuestion("choice", question.seen, tuple(Button(e.action, e.label) for e in answers))
        match, clash = self.session.now.match, world.clash
        if match and clash and clash.kind == "shot" and clash.actor == who and (roll := match.prompt().roll):
            return player_view.to_roll(roll)
        if clash:
            return SeatQuestion("wait", f"{' against '.join(whole.asked)}.")
        if (pile := world.choosing) and not world.challenge:
            return self._in_pile(who, pile)
        if (asked := world.challenge.host if world.challenge else world.turn) != who:
            return SeatQuestion("wait", f"Waiting for {asked or 'initiative'}.")
        if not self.session.now.counsel.offers:  # Their brawl waits, and it is no player's business why.
            return SeatQuestion("wait", "Waiting for the game master.")
        deeds = tuple(
            Button(
                each.label,
                each.label,
                "a miss hits your friend" if each.into else "",
            )
            for each in self.session.now.counsel.offers
            if each is not NEXT
        )
        if world.challenge:
            return SeatQuestion("choice", f"{world.challenge.challenger} challenges you", deeds, listed=True)
        text, end = "Your turn. For anything else, tell the game master.", "end my turn"
        return SeatQuestion("choice", text, (*deeds, Button(NEXT.label, end)), listed=True, passing=True)

    def _in_pile(self, who: str, pile: Pile) -> SeatQuestion:
        """Everybody in it is asked at once."""
        if who in pile.unchosen:
            moves = piles.options(self.session.now.moment(), who)
            return SeatQuestion("move", "Your move", tuple(Button(each.action, each.label) for each in moves))
        own = f"You chose {pile.moves[who].action}. " if who in pile.moves else ""
        return SeatQuestion("wait", f"{own}Waiting for {listed(pile.unchosen)}.")

    def _reveal(self, who: str, own: View | None, story: tuple[str, ...]) -> Reveal | None:
        shown: Exchange | None = own.exchange if own else None
        pair = self.session.view.asked
        for entry in reversed(self.session.now.record.entries):
            if shown is None and entry.played and who in entry.played.brawl.pair:
                shown, pair = entry.exchange, entry.played.brawl.pair
        for line in reversed(range(len(story))[-_FRESH:]):
            if shown and shown.told.startswith(story[line]):
                return player_view.reveal_of(replace(shown, line=line), pair, Side(pair.index(who)))
        return None

    def _figure(self, whole: referees.Figure, who: str, shows: Shows) -> SeenFighter:
        now, you = self.session.now, whole.name == who
        against = (f"against {listed(whole.brawling)}",) if whole.against else ()
        doing = (whole.fate,) if whole.fate else against
        seen = () if whole.fate else now.moment().sheet(now.world.members[whole.name]).seen
        seen = now.situation.notes(whole.name)[1] if isinstance(now, SceneState) else seen
        health, summary = whole.hp / whole.most, whole.summary
        standing = Standing(
            whole.name,
            health,
            summary,
            (*doing, *whole.conditions, *whole.notes),
            (*doing, *filter(None, [whole.posture]), *seen),
        )
        if not now.world.members[whole.name].foe:
            shows = "numbers"  # The game master's setting is for foes.
        found = player_view.figure(
            standing, whole.mark, whole.side, "nothing" if whole.fate else shows, you=you
        )
        return replace(found, square=whole.square, acting=whole.acting, near=you or who in whole.brawling)


def _in_scene(now: SceneState, who: str) -> SeatQuestion:
    if now.asked != who:
        return SeatQuestion("wait", f"Waiting for {now.asked or 'initiative'}.")
    if found := now.possibilities:
        buttons = tuple(Button(each.label, each.label) for each in found.each)
        return SeatQuestion("choice", found.asked, buttons, listed=len(buttons) > 2)
    return player_view.to_roll(roll) if (roll := now.prompt.roll) else SeatQuestion("wait", "")


class Seated(Protocol):
    @property
    def session(self) -> Session[Any, Any]: ...

    @property
    def people(self) -> Mapping[str, str]:
        """The name of each who may have a seat, by a key that never changes."""

    def sight(self, who: str, shows: Shows) -> PlayerView: ...

    def side(self, who: str) -> Side | None:
        """Theirs in the match that is under way, if they are in it."""


@dataclass(frozen=True)
class AtTable:
    session: Table

    @property
    def people(self) -> Mapping[str, str]:
        return {side.key: self.session.view.names[side] for side in self.session.match.people}

    def sight(self, who: str, shows: Shows) -> PlayerView:
        view = self.session.view
        return sight_of(self.session.match, Side.of(who), view.title, view.scene, shows)

    def side(self, who: str) -> Side:
        return Side.of(who)


class Kind(NamedTuple):
    saved: Any
    """The class that opens one."""
    seated: Callable[[Any], Seated]


KINDS = {
    "tables": Kind(Table, AtTable),
    "encounters": Kind(Encounter, InEncounter),
    "versus": Kind(Versus, lambda versus: versus),
}


def answer(game: Seated, who: str, action: str) -> orders.Respond:
    """An order that can only answer for `who`."""
    side = game.side(who)
    return orders.Respond(answer=action, side=None if side is None else side.key, who=who)


def play(game: Seated, who: str, turn: str, action: str, step: str) -> None:
    """A seat's answer. It is told no revision, which would count the game master's hidden steps.

    `turn` stands for one: it names the question that the seat was looking at, and all of the story before it.
    """
    session, step = game.session, f"{hashlib.sha256(who.encode()).hexdigest()[:16]} {step}"
    with session.lock:
        session.refresh()
        if step in session.record.taken:
            return
        seen = game.sight(who, "nothing")
        if seen.turn != turn or action not in (each.action for each in seen.question.buttons):
            raise StaleError("That is no longer the question.")
        session.take(session.order(answer(game, who, action), step))
