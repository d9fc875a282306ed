"""A live encounter, and the saved party that takes its wounds."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from functools import partial
from pathlib import PurePath
from typing import Self

from yomi.advice.interventions import ShotAdvice
from yomi.core.progress import Progress, silent
from yomi.errors import InputError, YomiError
from yomi.play import orders
from yomi.play.arenas import player_name
from yomi.play.encounter.moment import Fights
from yomi.play.encounter.party import Part, Party, change_party, found_party, read_party, recruited
from yomi.play.encounter.plan import EncounterPlan
from yomi.play.encounter.players import Players
from yomi.play.encounter.record import (
    ENCOUNTERS,
    MARK,
    EncounterRecord,
    Event,
    Member,
    World,
    in_pairs,
    roster,
)
from yomi.play.encounter.referee import EncounterState
from yomi.play.encounter.scene import SceneState
from yomi.play.encounter.view import EncounterView, position, view_of
from yomi.play.lines import Context, Named
from yomi.play.session import News, Session
from yomi.play.story import bullets, markdown, table
from yomi.play.table.record import latest_unfinished, new_seed, timestamp
from yomi.play.table.table import check_risk
from yomi.scenario.library import slug


def story_of(now: EncounterState) -> str:
    """Without the game master's asides, so that it can go to the players."""
    told: list[str] = []
    for line in (line for entry in now.record.entries for line in entry.lines):
        if line.kind == "round":
            told += ["", f"## {line.text}", ""]
        elif line.kind == "story":
            told += bullets([line.text])
    first, last = (_table(world.members.values()) for world in (now.worlds[0], now.world))
    return markdown(now.record.title, first, told, last, over=now.world.over)


def _table(members: Iterable[Member]) -> list[str]:
    rows = ((m.name, "foes" if m.foe else "party", m.summary, m.fate or "") for m in members)
    return table(("Fighter", "Side", "Health", "Out"), rows)


_GUESSES = 4
"""How many of a prompt's answers are tried ahead."""
_TAKING_BACK = orders.Plain(kind="undo"), orders.Plain(kind="back")


class Encounter(Session[EncounterRecord, EncounterView]):
    STORE = ENCOUNTERS

    now: EncounterState
    fights: Fights
    _players: Players
    _guessed: EncounterState | None = None
    _trouble = ""
    """Why the party is not getting its wounds."""

    @classmethod
    def start(
        cls,
        plan: EncounterPlan,
        *,
        real_dice: bool = False,
        exact: bool = False,
        seed: int | None = None,
        recorded: bool = True,
        risk: float | None = None,
        progress: Progress = silent,
    ) -> Self:
        """With `recorded`, players' moves go in their histories. Foes lean on those as far as `risk`."""
        check_risk(risk, recorded=recorded)
        if risk is not None and not in_pairs(plan.system):
            raise InputError("is for secret moves, and a scene has none. Leave it out.", key="risk")
        record = EncounterRecord(
            id=secrets.token_hex(12),
            system=plan.system,
            title=plan.title,
            position="Not yet begun",
            updated=timestamp(),
            plan=_digest(plan),
            setting=plan.setting,
            party=plan.party,
            exact=exact,
            unarmed=plan.unarmed,
            real_dice=real_dice,
            recorded=recorded,
            players=_newcomers(World(), plan.world) if recorded else {},
            risk=risk,
            seed=new_seed(seed),
            entries=(Event.between(World(), plan.world),),
        )
        if plan.party:
            change_party(plan.party, lambda party: party.entering(record.id, {}))
        encounter = cls(progress=progress)
        encounter._load(record)
        return encounter._begin(record, PurePath(plan.source).stem or plan.title, numbered=True, mark=MARK)

    @property
    def context(self) -> Context:
        view, knacks = self.view, roster(self.record.system).knacks
        fighters = [Named(f.name, f.mark, f.side, f.scores, f.against, bool(f.fate)) for f in view.fighters]
        choices = [each.label for each in view.prompt.choices]
        if isinstance(self.now, SceneState):
            begun = 0 if view.prompt.kind == "wait" else view.round
            return Context(fighters, choices, view.prompt.kind, False, None, (), begun, view.turn)
        return Context(fighters, choices, view.prompt.kind, True, knacks, (), view.round, view.turn)

    def weigh(self, shot: orders.Shoot) -> ShotAdvice:
        """Whether such an attack would be wise now. Nothing changes."""
        with self.lock:
            self.refresh()
            return self.now.weigh(shot)

    def story(self) -> str:
        return story_of(self.now)

    def look_ahead(self) -> None:
        """Play the likeliest answers in the background, and keep only what that solves."""
        if self._guessed is self.now or isinstance(self.now, SceneState):  # Devices ask again and again.
            return
        now = self._guessed = self.now
        prompt = now.prompt
        takes_default = prompt.default is not None and prompt.side is not None
        answers = [""] if prompt.default is not None or not prompt.choices else []
        answers += [] if takes_default else [each.action for each in prompt.choices]
        self.fights.ahead(partial(_guess, now, each) for each in answers[:_GUESSES] if prompt.kind != "over")

    def _match_id(self, record: EncounterRecord) -> str:
        return record.id

    def _load(self, record: EncounterRecord) -> None:
        if not hasattr(self, "fights"):
            self.fights, self._players = Fights(self._progress, exact=record.exact), Players()
        record = record.upgraded()
        kind = EncounterState if in_pairs(record.system) else SceneState
        self.now = kind(record, tuple(record.worlds()), self.fights, self._players)

    def _play(self, command: orders.Command) -> tuple[EncounterRecord, News]:
        self.fights.ahead()
        self._guessed = None
        now, party = self.now, self._party(self.now)
        if isinstance(command, orders.SaveParty):
            now = self._with_party_saved(command, party)
        else:
            if party and command not in _TAKING_BACK:  # A fight that is over has not been keeping up.
                now = self._in_step(now, party)
            now = now.after(command, party)
        news = (now.remark,) if now.remark else tuple(line.text for each in now.latest for line in each.lines)
        players = now.record.players | (_newcomers(self.now.world, now.world) if now.record.recorded else {})
        return self._recorded(self._kept_up(now), updated=timestamp(), players=players), news

    def _caught_up(self) -> EncounterRecord | None:
        now = self._kept_up(self.now)
        return None if now is self.now else self._recorded(now)

    def _recorded(self, now: EncounterState, **stamps: object) -> EncounterRecord:
        """Its advice is worked out first, since that too may fail."""
        stamps |= {"position": position(now.world, now.prompt), "over": now.world.over}
        self.now = now.stamped(now.record.model_copy(update=stamps))
        return self.now.record

    def _shown(self, news: News) -> EncounterView:
        party = None if self._trouble else self.record.party
        warning = self._trouble or self._players.problem
        return view_of(self.id, self.record.revision, self.now, news, party, warning)

    # The saved party

    def _party(self, now: EncounterState) -> Party | None:
        """With all that has happened here, even if its file lacks that yet. None if none is being kept."""
        try:
            party = read_party(now.record.party) if now.record.party else None
        except YomiError:
            return None
        return self._credited(party, now) if party and now.record.id in party.encounters else None

    @staticmethod
    def _credited(party: Party, now: EncounterState) -> Party:
        parts = {m.id: Part(name=m.name, counted=0) for m in now.world.members.values() if m.id}
        return party.entering(now.record.id, parts).after(now.record.id, now.changes)

    @staticmethod
    def _in_step(now: EncounterState, party: Party) -> EncounterState:
        return now.with_wounds(party.wounds(now.record.id))

    def _kept_up(self, now: EncounterState) -> EncounterState:
        """With what has happened to the party elsewhere. A fight that has ended stays as it ended."""
        party = None if now.without_news().world.over else self._party(now)
        return self._in_step(now, party) if party else now

    def _pass_on(self) -> None:
        now, name, self._trouble = self.now, self.record.party, ""
        self._players.file(now.record, now.world)

        def credit(party: Party) -> Party:
            if self.record.format == 1 and now.record.id not in party.encounters:
                party = party.entering(now.record.id, _parts_by_name(party, now))
            if now.record.id not in party.encounters:
                self._trouble = f"Another party has been saved as {name}, so these wounds are no longer kept."
                return party
            return self._credited(party, now)

        try:
            if name:
                change_party(name, credit)
        except YomiError as error:
            self._trouble = f"The encounter is saved, but the party's wounds are not. {error}"

    def _with_party_saved(self, command: orders.SaveParty, own: Party | None) -> EncounterState:
        """Each as they came, but for their wounds: a rage or a chair is not for the campaign."""
        now, first = self._in_step(self.now, own) if own else self.now, dict[str, Member]()
        for world in reversed(now.worlds):
            first |= world.members
        here = [first[each.name].but(hp=each.hp) for each in now.heroes]
        if own and slug(command.name) in ("", slug(own.name)):
            name, known = own.name, own.wounds(now.record.id)
            recruits = [recruited(each) for each in here if each.name not in known]
            added = recruits
        else:
            party = found_party(command.name, here, replace=command.replace)
            name, recruits, added = party.name, list(party.members), []
        parts = {each.id or "": Part(name=each.name, counted=now.changes[each.name]) for each in recruits}

        def enter(party: Party) -> Party:
            return party.model_copy(update={"members": (*party.members, *added)}).entering(
                now.record.id, parts
            )

        change_party(name, enter)
        return now.noting(f"The party is saved as {name}, and keeps its wounds from now on.", party=name)


def _newcomers(before: World, after: World) -> dict[str, str]:
    """As in `EncounterRecord.players`, those who have joined the party."""
    new = (name for name, each in after.members.items() if not each.foe and name not in before.members)
    return {name: player_name(name) for name in new}


def _parts_by_name(party: Party, now: EncounterState) -> dict[str, Part]:
    """Format 1 knew a party's members by their names. What had happened by then stays as it was counted."""
    here = ((party.member(each.name), each) for each in now.world.members.values() if not each.foe)
    return {
        each.name: Part(name=each.name, counted=now.changes[each.name], gap=saved.wounds - each.wounds)
        for saved, each in here
        if saved
    }


def unfinished(
    plan: EncounterPlan, seed: int | None = None, *, recorded: bool = True, risk: float | None = None
) -> str | None:
    """The latest encounter that was started just like this, and has not ended."""

    def fits(record: EncounterRecord) -> bool:
        same = (record.plan, record.unarmed, record.risk) == (_digest(plan), plan.unarmed, risk)
        return same and (recorded or not record.recorded)

    return latest_unfinished(ENCOUNTERS, seed, fits)


def _guess(now: EncounterState, answer: str) -> None:
    """The winner of an exchange most likely takes the best choice."""
    now = now.after(orders.Respond(answer=answer))
    while now.prompt.side is not None and now.prompt.default:
        now = now.after(orders.Respond())


def _digest(plan: EncounterPlan) -> str:
    """The same whatever wounds a saved party now has, and however the keys were written."""
    members = [
        (m.name, m.keys, m.shot, m.temperament)
        for m in plan.world.members.values()
        if m.foe or not plan.party
    ]
    return hashlib.sha256(
        json.dumps([plan.title, plan.setting, plan.party, members], sort_keys=True).encode()
    ).hexdigest()
