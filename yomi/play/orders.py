"""All that can be asked of live play, in the one form that the terminal, the page and a seat all send."""

from typing import Annotated, Literal

from pydantic import Field

from trainer.choice import Call
from trainer.stored import SideKey, Stored

MOST_ATTACKS = 20


class Respond(Stored):
    """To the prompt: one of its choices, or a roll. Nothing takes the default."""

    kind: Literal["answer"] = "answer"
    answer: str = ""
    side: SideKey | None = None
    """Given, the answer is an action of that side of the match, and nobody else's."""
    who: str | None = None
    """Whose answer it is, where several are asked at once."""
    call: Call | None = None
    """In a bout, what the player says that the opponent will throw."""
    shares: tuple[Annotated[float, Field(ge=0, le=100)], ...] | None = None
    """In a drill, a mix in place of `answer`."""


class Plain(Stored):
    kind: Literal["undo", "back", "redraw", "carry-on", "next", "accept", "decline", "rest", "stop"]


class UseDice(Stored):
    kind: Literal["dice"] = "dice"
    real: bool


class Force(Stored):
    """Seal a move of the game master's choosing for the foe."""

    kind: Literal["force"] = "force"
    answer: str


class Challenge(Stored):
    kind: Literal["challenge"] = "challenge"
    by: str
    whom: str
    surprise: bool = False
    """Whether it gets no answer but the challenger's free action, as when it is declined."""


class Shoot(Stored):
    """An attack into a brawl. What is left out comes from the shooter's keys."""

    kind: Literal["shoot"] = "shoot"
    by: str | None = None
    at: str
    hit: str = ""
    """A chance, which is 1 or 0 if the table has rolled already, or a bonus."""
    damage: str = ""


class Wound(Stored):
    kind: Literal["hurt", "heal"]
    who: str
    amount: str
    by: str | None = None
    ends_turn: bool = False
    """Whether it uses up the turn of `by`."""


class Blast(Stored):
    """One roll of damage to several fighters."""

    kind: Literal["blast"] = "blast"
    amount: str
    whom: tuple[str, ...]
    halved: tuple[str, ...] = ()
    """Those who saved, whether or not they are in `whom`."""
    by: str | None = None
    """Whose turn it uses up."""


class Attacks(Stored):
    """Several by one fighter, which use up one turn between them."""

    kind: Literal["attacks"] = "attacks"
    each: Annotated[
        tuple[Annotated[Shoot | Wound, Field(discriminator="kind")], ...], Field(max_length=MOST_ATTACKS)
    ]


class Move(Stored):
    kind: Literal["move"] = "move"
    who: str
    square: str


class Change(Stored):
    """Any of a fighter's numbers, as one step. With no `who`, they are a fight's dotted keys."""

    kind: Literal["change"] = "change"
    who: str | None = None
    changes: dict[str, str]


class Improvise(Stored):
    """Use the latest win for something else. `words` follow the winner's name."""

    kind: Literal["improvise"] = "improvise"
    words: str
    damage: str = ""
    square: str = ""
    own_move: bool = False
    """Whether it is the winner who ends up on `square`."""
    disarms: bool = False


Verdict = Literal["fight on", "give up", "out of the fight", "takes damage", "caught hold"]


class Decide(Stored):
    """For somebody who has reached their giving-up point, or is going over an edge."""

    kind: Literal["decide"] = "decide"
    who: str | None = None
    answer: Verdict
    damage: str = ""
    stays: bool = False
    """Whether one who gives up stays in the encounter."""


class Personal(Stored):
    """`part` breaks up their brawl, and `rally` brings back one who is out."""

    kind: Literal["leave", "rally", "part"]
    who: str


class Initiative(Stored):
    """Whoever has no score is rolled for."""

    kind: Literal["initiative"] = "initiative"
    scores: dict[str, str] = Field(default_factory=dict)


class Join(Stored):
    kind: Literal["join"] = "join"
    entry: str | dict[str, object]
    foe: bool = True


class SaveParty(Stored):
    kind: Literal["save-party"] = "save-party"
    name: str = ""
    replace: bool = False
    """Whether another party of that name may be lost."""


class NameHabit(Stored):
    """After a bout: which of the suspects was a rival's habit, or a hidden foe's ties. None passes."""

    kind: Literal["habit"] = "habit"
    guess: int | None = None


Command = (
    Respond | Plain | UseDice | Force | Challenge | Shoot | Wound | Move | Change | Improvise | Decide
    | Personal | Initiative | Join | SaveParty | NameHabit | Blast | Attacks
)  # fmt: skip


class Order(Stored):
    """A command, with what it takes to play it once, and only in the position that it was meant for."""

    command: Annotated[Command, Field(discriminator="kind")]
    match: str
    revision: int
    """With `match`, of the view that the person was looking at."""
    step: Annotated[str, Field(pattern=r"^[ -~]{1,100}$")]
    """Made up by the sender, and the same through all its retries."""
