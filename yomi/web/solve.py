"""Routes for Solve, and for advice on the fight that is set up. A table asks the same of its position."""

from typing import Any

import numpy as np

from trainer.game import Side
from trainer.stored import SideKey
from yomi.advice.advise import advise
from yomi.advice.card_page import card_html
from yomi.advice.character import USUAL_WEIGHT, Character
from yomi.advice.habits import DEFAULT_RISK, reply_to_habit
from yomi.advice.interventions import challenge, read_hit, shoot
from yomi.app.advise import answer_against, printable_card, verdict
from yomi.core.dice import Dice
from yomi.core.fields import read_chance
from yomi.core.protocol import Fight
from yomi.errors import blaming
from yomi.play.arenas import open_history, player_name
from yomi.scenario.library import slug
from yomi.web import views
from yomi.web.routes import FightDraft, Json, Routes, Sent

routes = Routes("solve")


class Npc(Sent):
    """The game master's character, and the player whom it faces."""

    npc: SideKey
    temperament: str
    motive: str = ""
    weight: str = ""
    player: str = ""
    lean: bool = False

    def character(self) -> Character:
        with blaming(key="weight"):
            weight = read_chance(self.weight or USUAL_WEIGHT)
        return Character(Side.of(self.npc), self.temperament, self.motive or None, weight)


class ChallengeQuestion(Sent):
    by: SideKey

    def answer(self, fight: Fight[Any], state: Any) -> Json:
        found = challenge(fight, Side.of(self.by), state)
        return vars(verdict(found)) | {"side": found.side.key}


class ShotQuestion(Sent):
    at: SideKey
    hit: str
    damage: str

    def answer(self, fight: Fight[Any], state: Any) -> Json:
        with blaming(key="damage"):
            damage = Dice.parse(self.damage)
        with blaming(key="hit"):
            hit = read_hit(self.hit)
        found = shoot(fight, Side.of(self.at), hit, damage, state)
        return vars(verdict(found)) | {"side": found.side.key}


@routes.post("/preview")
def preview(draft: FightDraft) -> Json:
    return views.answer(draft.solve())


@routes.post("/solve")
def solve(draft: FightDraft) -> Json:
    fight = draft.study()
    footing = {side.key: fight.scenario.ruleset.footing(fight, side) for side in Side}
    squares = {key: {f"{r},{c}": score for (r, c), score in found.items()} for key, found in footing.items()}
    return views.answer(fight, simulate=True) | {"footing": squares}


@routes.post("/odds")
def odds(draft: FightDraft) -> Json:
    """These need no solve, so a duel that cannot be solved still has them."""
    scenario = draft.read()
    if (found := scenario.ruleset.odds(scenario)) is None:
        return {"listings": [], "notes": []}
    sheet = found.sheet()
    return {"listings": list(map(views.listing, sheet.listings)), "notes": sheet.notes}


@routes.post("/habit")
def answer_habit(draft: FightDraft, side: SideKey, habit: str) -> Json:
    fight, mine = draft.solve(), Side.of(side)
    decision = fight.decision(fight.start)
    assert decision is not None
    with blaming(key="habit"):
        found = reply_to_habit(
            decision.seen_by(mine), mine, habit, DEFAULT_RISK, chance=fight.scenario.score_is_chance
        )
    replies = {"Best reply": found.best} | ({} if found.best_is_safe else {"Safe reply": found.safe})
    return {
        "summary": found.summary(fight.names),
        "replies": [
            views.mix(heading, mine, reply.actions, reply.mix)
            | {"summary": reply.summary(fight.names[mine.other])}
            for heading, reply in replies.items()
        ],
    }


@routes.post("/advise")
def one_move(draft: FightDraft, npc: Npc) -> Json:
    who, fight = npc.character(), draft.solve()
    player = player_name(npc.player.strip() or fight.names[who.side.other]) if npc.lean else None
    advice = advise(fight, who, np.random.default_rng(), player=player, history=open_history())
    labels, shares = [each.label for each in advice.options], (each.share for each in advice.options)
    return advice.to_json() | {"mix": views.mix(advice.name, who.side, labels, shares) if labels else None}


@routes.post("/forecast")
def forecast(draft: FightDraft, npc: Npc) -> Json:
    who = npc.character()
    return {"headline": answer_against(draft.solve(), who).headline}


@routes.post("/card")
def card(draft: FightDraft, npc: Npc) -> Json:
    who = npc.character()
    made = printable_card(draft.solve(), who)
    return {"name": f"{slug(made.title) or 'brawl'}-card.html", "text": card_html(made)}


@routes.post("/ask/challenge")
def ask_challenge(draft: FightDraft, question: ChallengeQuestion) -> Json:
    fight = draft.solve()
    return question.answer(fight, fight.start)


@routes.post("/ask/shoot")
def ask_shot(draft: FightDraft, question: ShotQuestion) -> Json:
    fight = draft.solve()
    return question.answer(fight, fight.start)
