"""Routes for Brawl now: whom there is to pick, how it is likely to go, and its table."""

from pydantic import Field

from trainer.game import Side
from yomi.advice.character import MASTER, Character
from yomi.app import brawl_now
from yomi.app.advise import answer_against
from yomi.app.brawl_now import Better
from yomi.app.solve import answer
from yomi.core.protocol import Scenario
from yomi.play.table.table import TableRequest, start_table
from yomi.web.jobs import progress
from yomi.web.routes import Json, Routes, Sent
from yomi.web.sessions import keep

routes = Routes("brawl")


class Lineup(Sent):
    hero: Json
    hero_hp: str = Field("", alias="a.hp")
    foe: str = ""
    """A saved fighter. Without one, the foe is what the next few keys say."""
    foe_hp: str = Field("", alias="b.hp")
    name: str = Field("", alias="b.name")
    size: str = ""
    damage: str = Field("", alias="b.punch")
    soak: str = Field("", alias="b.soak")
    stronger: Better = "even"
    quicker: Better = "even"
    tougher: Better = "even"
    ground: str = brawl_now.OPEN_GROUND
    unarmed: bool = False
    knockout: bool = False
    hidden: bool = False
    temperament: str = MASTER

    @property
    def character(self) -> Character:
        return Character(Side.B, self.temperament)

    def read(self) -> Scenario:
        better = {"str": self.stronger, "dex": self.quicker, "con": self.tougher}
        foe = self.foe or brawl_now.Sketch(self.name, self.size, self.damage, self.soak, better)
        hp = self.hero_hp, self.foe_hp
        return brawl_now.lineup(
            self.hero, foe, hp, self.ground, unarmed=self.unarmed, knock_out=self.knockout, hidden=self.hidden
        )


@routes.get("/brawl")
def choices() -> object:
    return brawl_now.choices()


@routes.post("/brawl/forecast")
def forecast(lineup: Lineup) -> Json:
    fight, plain = lineup.read().solve(progress), lineup.temperament == MASTER
    found = answer(fight, simulate=True) if plain else answer_against(fight, lineup.character)
    return {"headline": found.headline}


@routes.post("/brawl")
def start(lineup: Lineup, real: bool = False) -> Json:
    return keep(start_table(TableRequest(lineup.read(), lineup.character, real_dice=real), progress))
