"""Routes for advice on the fight that is set up. A live table asks the same of its own position."""

from dataclasses import asdict
from typing import Any

import numpy as np
from flask import Blueprint

from yomi.advice.advise import advise
from yomi.advice.card_page import card_html
from yomi.advice.character import USUAL_WEIGHT, Character
from yomi.advice.interventions import Challenge, Shot, challenge, read_hit, shoot
from yomi.app.advise import answer_against, printable_card, verdict
from yomi.core.dice import Dice
from yomi.core.fields import read_chance
from yomi.core.protocol import Fight
from yomi.play.arenas import open_history, player_name
from yomi.scenario.library import slug
from yomi.web import asking, showing
from yomi.web.showing import Json

routes = Blueprint("advising", __name__)


def character() -> Character:
    weight = asking.read("weight", lambda text: read_chance(text or USUAL_WEIGHT), "")
    motive = asking.given("motive", str, "") or None
    return Character(asking.side("npc"), asking.given("temperament", str), motive, weight)


@routes.post("/advise")
def one_move() -> Json:
    who = character()
    fight, player = asking.fight(), None
    if asking.given("lean", bool, False):
        player = player_name(asking.given("player", str, "").strip() or fight.names[who.side.other])
    advice = advise(fight, who, np.random.default_rng(), player=player, history=open_history())
    labels, shares = [each.label for each in advice.options], (each.share for each in advice.options)
    return {**advice.to_json(), "mix": showing.mix(advice.name, who.side, labels, shares) if labels else None}


@routes.post("/forecast")
def forecast() -> Json:
    who = character()
    return {"headline": answer_against(asking.fight(), who).headline}


@routes.post("/card")
def card() -> Json:
    who = character()
    made = printable_card(asking.fight(), who)
    return {"name": f"{slug(made.title) or 'brawl'}-card.html", "text": card_html(made)}


@routes.post("/ask/<any(challenge, shoot):question>")
def ask(question: str) -> Json:
    fight = asking.fight()
    return QUESTIONS[question](fight, fight.start)


def _challenge(fight: Fight[Any], state: Any) -> Json:
    return _shown(challenge(fight, asking.side("by"), state))


def _shoot(fight: Fight[Any], state: Any) -> Json:
    damage, hit = asking.read("damage", Dice.parse), asking.read("hit", read_hit)
    return _shown(shoot(fight, asking.side("at"), hit, damage, state))


QUESTIONS = {"challenge": _challenge, "shoot": _shoot}


def _shown(found: Challenge | Shot) -> Json:
    return {**asdict(verdict(found)), "side": found.side.key}
