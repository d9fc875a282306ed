"""A live encounter. Every step is on disk before it is returned, or else has not happened."""

import hashlib
import json
import secrets
import threading
from functools import partial
from pathlib import PurePath
from typing import Self

from trainer.errors import PlayError, StaleError
from trainer.match.tickets import MOVED_ON, REPLACED, UNCHECKED, Counter, Ticket
from yomi.app.encounter import orders
from yomi.app.encounter.party import keep_wounds, save_party
from yomi.app.encounter.plan import Plan
from yomi.app.encounter.record import ENCOUNTERS, MARK, Entry, Record
from yomi.app.encounter.referee import Situation
from yomi.app.encounter.solving import Fights
from yomi.app.encounter.view import EncounterView, position, view_of
from yomi.app.encounter.world import Member, World
from yomi.app.table.record import new_seed, timestamp
from yomi.app.table.tables import latest_unfinished
from yomi.core.progress import Progress, silent
from yomi.errors import InputError, TooLargeError, YomiError
from yomi.storage.saves import Save

_GUESSES = 4
"""How many of a prompt's answers are tried ahead."""


class Encounter:
    """Threads may share it, and programs may open the same one. A ticket that is late raises `StaleError`."""

    def __init__(self, save: Save[Record], record: Record, progress: Progress) -> None:
        """Use `start` or `open`."""
        self._save, self._id, self._lock = save, record.id, threading.RLock()
        self.fights = Fights(progress, exact=record.exact)
        self._guessed: Situation | None = None
        self.now: Situation
        self.view: EncounterView
        self.refresh()

    @classmethod
    def start(
        cls,
        plan: Plan,
        *,
        real_dice: bool = False,
        exact: bool = False,
        seed: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        record = Record(
            id=secrets.token_hex(12),
            title=plan.title,
            position="Not yet begun",
            updated=timestamp(),
            plan=_digest(plan),
            setting=plan.setting,
            party=plan.party,
            exact=exact,
            real_dice=real_dice,
            seed=new_seed(seed),
            entries=(Entry.between(World(), plan.world),),
        )
        name = ENCOUNTERS.add(record, PurePath(plan.source).stem or plan.title, numbered=True, mark=MARK).name
        if plan.party:
            keep_wounds(plan.party, record.id, (), entering=True)
        return cls(Save(ENCOUNTERS, name), record, progress)

    @classmethod
    def open(cls, name: str, progress: Progress = silent) -> Self:
        """Just as it was left. A damaged or newer one raises `StorageError`."""
        return cls(Save(ENCOUNTERS, name), ENCOUNTERS.read(name), progress)

    @property
    def id(self) -> str:
        return self._save.name

    def refresh(self) -> EncounterView:
        """The view, with anything that another program has done since."""
        with self._lock:
            if self._save.changed:
                with self._save.reading() as record:
                    if record.id != self._id:
                        raise StaleError(REPLACED)
                    try:
                        now = Situation(record, tuple(record.worlds()), self.fights)
                        view_of(self.id, now, ())
                    except TooLargeError:
                        raise
                    except (ValueError, TypeError, LookupError, StopIteration) as error:
                        raise ENCOUNTERS.damaged(self.id, error) from None
                self._show(now, ())
            return self.view

    def take(self, order: orders.Order, ticket: Ticket = UNCHECKED) -> EncounterView:
        """One step, all or nothing. One whose ticket has been seen before is not played again."""
        with self._lock:
            seen = self.view
            if self.refresh() is not seen and ticket.revision is None:
                raise StaleError(MOVED_ON)
            before = self.now.record
            counter = Counter(before.id, before.revision, before.taken)
            if counter.repeats(ticket):
                return self.view
            self.fights.ahead()
            self._guessed = None
            try:
                now = (
                    self._party_saved(order.name)
                    if isinstance(order, orders.SaveParty)
                    else self.now.after(order)
                )
                prompt, _ = now.prompt, now.counsel
            except PlayError as error:
                raise InputError(str(error)) from None
            counter = counter.after(ticket)
            stamps = {"revision": counter.revision, "taken": counter.taken, "updated": timestamp()}
            stamps |= {"position": position(now.world, prompt), "over": now.world.over}
            record = now.record.model_copy(update=stamps)
            try:
                self._save.write(record)
            except StaleError:
                self.refresh()
                raise
            news = (now.remark,) if now.remark else tuple(line.text for line in record.entries[-1].lines)
            return self._show(now.stamped(record), news)

    def look_ahead(self) -> None:
        """Play the likeliest answers in the background, and keep only what that solves."""
        if self._guessed is self.now:  # Devices that keep up ask again and again.
            return
        now = self._guessed = self.now
        prompt = now.prompt
        takes_default = prompt.default is not None and prompt.side is not None
        answers = [""] * (prompt.default is not None or not prompt.choices)
        answers += [] if takes_default else [each.action for each in prompt.choices]
        self.fights.ahead(partial(_guess, now, each) for each in answers[:_GUESSES] if prompt.kind != "over")

    def _party_saved(self, name: str) -> Situation:
        """Each as they came, but for their wounds: a rage or a chair is not for the campaign."""
        now, first = self.now, dict[str, Member]()
        for world in reversed(now.worlds):
            first |= world.members
        members = [first[n].but(hp=each.hp) for n, each in now.world.members.items() if not each.foe]
        party = save_party(name, members, self._id)
        said = f"Saved the party as {party.name}. A later encounter can use it by that name, wounds and all."
        return Situation(now.record.model_copy(update={"party": party.name}), now.worlds, self.fights, said)

    def _show(self, now: Situation, news: tuple[str, ...]) -> EncounterView:
        warning = ""
        try:
            if now.record.party:
                keep_wounds(now.record.party, self._id, now.world.members.values())
        except YomiError as error:
            warning = f"The encounter is saved, but the party's wounds are not. {error}"
        self.now, self.view = now, view_of(self.id, now, news, warning)
        return self.view


def unfinished(plan: Plan, seed: int | None = None) -> str | None:
    """The latest encounter that was started from the same keys, and has not ended."""
    return latest_unfinished(ENCOUNTERS, seed, lambda record: record.plan == _digest(plan))


def _guess(now: Situation, answer: str) -> None:
    """The winner of an exchange most likely takes the best choice."""
    now = now.after(orders.Answer(answer=answer))
    while now.prompt.side is not None and now.prompt.default:
        now = now.after(orders.Answer())


def _digest(plan: Plan) -> str:
    """The same whatever wounds a saved party now has, and however the keys were written."""
    members = [
        (m.name, m.keys, m.shot, m.temperament)
        for m in plan.world.members.values()
        if m.foe or not plan.party
    ]
    return hashlib.sha256(
        json.dumps([plan.title, plan.setting, plan.party, members], sort_keys=True).encode()
    ).hexdigest()
