"""Who is being asked whether they give up, or what comes of their fall. Their brawls wait meanwhile."""

from contextlib import suppress
from dataclasses import replace

from trainer.errors import PlayError
from trainer.match.prompt import Option, Prompt
from yomi.errors import InputError
from yomi.play.answers import chosen
from yomi.play.encounter.battlefield import Battlefield
from yomi.play.encounter.record import Doubt, World
from yomi.play.orders import Decide
from yomi.play.table import brinks

_STAYS = "give up, but stay in the encounter"


def review(field: Battlefield) -> None:
    """Ask whoever has reached their point, whatever hurt them. Drop the questions that have lapsed."""
    world = field.world
    world = world.but(doubts=tuple(each for each in world.doubts if _stands(world, each)))
    for brawl in world.brawls:
        for name, limit in zip(brawl.pair, brawl.limits, strict=True):
            if world.members[name].stamina <= limit:
                world = world.doubting(Doubt(brawl=brawl, brink=field.rules.giving_up(brawl.side(name))))
    field.world = world


def question(world: World, doubt: Doubt) -> Prompt:
    """Whether somebody who gives up stays is for the game master to say."""
    member = world.members[doubt.name]
    asked = brinks.question(doubt.brink, member.name, f"{member.hp}/{member.most} hp")
    if doubt.brink.kind == "falling":
        return asked
    return replace(asked, choices=(*asked.choices, Option(_STAYS, _STAYS)), withheld=frozenset([_STAYS]))


def read_answer(field: Battlefield, doubt: Doubt, answer: str) -> Decide | None:
    """None for a move."""
    with suppress(InputError, PlayError):
        if chosen(answer, question(field.world, doubt).choices) == _STAYS:
            return Decide(who=doubt.name, answer="give up", stays=True)
    verdict = brinks.read_answer(doubt.brink, answer, field.rules.moves)
    return verdict and verdict.model_copy(update={"who": doubt.name})


def answered_by(world: World, given: Decide) -> Doubt:
    for doubt in world.doubts:
        if given.who in (None, doubt.name) and given.answer in brinks.ANSWERS[doubt.brink.kind]:
            return doubt
    raise InputError(brinks.NOT_ASKED)


def _stands(world: World, doubt: Doubt) -> bool:
    member, brawl = world.members[doubt.name], doubt.brawl
    if member.fate or doubt.brink.kind == "falling":
        return not member.fate
    brawling = doubt.free or brawl.other(member.name) in world.opponents(member.name)
    return brawling and member.stamina <= brawl.limits[brawl.side(member.name)]
