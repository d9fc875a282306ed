"""Seats in an encounter: one for each of the party, who takes their own turns and fights their own brawls."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from trainer.game import Side
from trainer.match.view import Exchange, View, view
from yomi.app.encounter import view as referees
from yomi.app.encounter.counsel import NEXT
from yomi.app.encounter.encounter import Encounter
from yomi.app.seats import sight
from yomi.app.seats.sight import Figure, Question, Reveal, Shows, Sight
from yomi.app.stage import Button
from yomi.core.scene import Standing
from yomi.play import orders

_FRESH = 6
"""For how many lines of the story a player's cards stay face up."""


@dataclass(frozen=True)
class InEncounter:
    session: Encounter

    @property
    def people(self) -> Mapping[str, str]:
        return {name: name for name, each in self.session.now.world.members.items() if not each.foe}

    def sight(self, who: str, shows: Shows) -> Sight:
        whole, entries = self.session.view, self.session.now.record.entries
        story = tuple(line.seen for entry in entries for line in entry.lines if line.seen)
        figures = tuple(self._figure(each, who, shows) for each in whole.fighters)
        ground = sight.map_of(whole.ground.rows, whole.ground.legend, whole.ground.features)
        notes = (f"Round {whole.round}.",) if whole.round else ()
        own, theirs = self._own_match(who), ""
        if own:
            theirs = sight.theirs(own, whole.asked[whole.asked[0] == who])
        asked = sight.question_of(own, whole.asked) if own else self._question(who)
        shown = self._reveal(who, own, story)
        if shown and asked.kind == "over":
            shown = replace(shown, verdict="")
        return Sight(whole.title, who, figures, ground, notes, story, shown, asked, theirs)

    def side(self, who: str) -> Side | None:
        pair = self.session.view.asked
        return Side(pair.index(who)) if who in pair else None

    def _own_match(self, who: str) -> View | None:
        match, side = self.session.now.match, self.side(who)
        return view(match, side) if match and side is not None else None

    def _question(self, who: str) -> Question:
        """Outside their own matches. An offer's note is left out, since it holds the chance to hit."""
        whole, world = self.session.view, self.session.now.world
        if world.over and not world.bout:
            return Question("over", "The fight is over.")
        match, bout = self.session.now.match, world.bout
        if match and bout and bout.kind == "shot" and bout.actor == who and (roll := match.prompt().roll):
            return sight.to_roll(roll)
        if bout:
            return Question("wait", f"{' against '.join(whole.asked)}.")
        if (asked := world.challenge.host if world.challenge else world.turn) != who:
            return Question("wait", f"Waiting for {asked or 'initiative'}.")
        deeds = tuple(
            Button(each.label, each.label, "a miss hits your friend" * isinstance(each.order, orders.Shoot))
            for each in whole.offers
            if each is not NEXT
        )
        if world.challenge:
            return Question("choice", f"{world.challenge.challenger} challenges you", deeds, listed=True)
        text, end = "Your turn. For anything else, tell the game master.", "end my turn"
        return Question("choice", text, (*deeds, Button(NEXT.label, end)), listed=True, passing=True)

    def _reveal(self, who: str, own: View | None, story: tuple[str, ...]) -> Reveal | None:
        shown: Exchange | None = own.exchange if own else None
        pair = self.session.view.asked
        for entry in reversed(self.session.now.record.entries):
            if shown is None and entry.played and who in entry.played.brawl.pair:
                shown, pair = entry.exchange, entry.played.brawl.pair
        for line in reversed(range(len(story))[-_FRESH:]):
            if shown and shown.told.startswith(story[line]):
                return sight.reveal_of(replace(shown, line=line), pair, Side(pair.index(who)))
        return None

    def _figure(self, whole: referees.Figure, who: str, shows: Shows) -> Figure:
        now, you = self.session.now, whole.name == who
        doing = (whole.fate,) if whole.fate else (f"against {whole.against}",) * bool(whole.against)
        seen = () if whole.fate else now.moment().sheet(now.world.members[whole.name]).seen
        health, summary = whole.hp / whole.most, f"{whole.hp}/{whole.most} hp"
        standing = Standing(whole.name, health, summary, (*doing, *whole.notes), (*doing, *seen))
        if not now.world.members[whole.name].foe:
            shows = "numbers"  # The game master's setting is for foes.
        found = sight.figure(standing, whole.mark, whole.side, "nothing" if whole.fate else shows, you=you)
        return replace(found, square=whole.square, acting=whole.acting, near=you or whole.against == who)
