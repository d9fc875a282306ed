"""What a table can do to a fight from outside its own decisions: attacks, free actions and stunts."""

from typing import Any, Literal, NamedTuple, Self

from trainer.game import Roller, Side, Step
from trainer.match.engine import Match
from trainer.match.ledger import Deed, Play, UnfitError, attempt
from trainer.match.prompt import Option, Prompt
from trainer.match.view import latest_exchange
from trainer.stored import Share, SideKey
from yomi.core.dice import Dice
from yomi.core.fields import MAX_NAME
from yomi.core.interventions import Interventions, Stunt
from yomi.core.melee import Square
from yomi.core.protocol import interventions_of
from yomi.errors import InputError
from yomi.play.answers import read_dice
from yomi.play.naming import read_square
from yomi.play.orders import Improvise
from yomi.play.table.versions import VersionedFight


class _Intervention(Deed):
    def carry_out(self, game: VersionedFight, state: Any, roll: Roller) -> Step[Any]:
        return game.within(state, lambda fight, inner: self.act(interventions_of(fight), inner, roll))

    def act(self, can: Interventions[Any], state: Any, roll: Roller) -> Step[Any]:
        raise NotImplementedError


class OutsideAttack(_Intervention):
    kind: Literal["attack"] = "attack"
    at: SideKey
    hit: Share
    damage: str
    name: str = ""
    """The attacker's."""

    def act(self, can: Interventions[Any], state: Any, roll: Roller) -> Step[Any]:
        return can.attack(state, Side.of(self.at), self.hit, Dice.parse(self.damage), roll, self.name)


class Free(_Intervention):
    """A declined challenge."""

    kind: Literal["free"] = "free"
    by: SideKey
    order: str | None = None
    """The free action, once it is chosen."""

    def question(self, game: VersionedFight, state: Any) -> Prompt | None:
        if self.order is not None:
            return None
        by, (fight, inner) = Side.of(self.by), game.at(state)
        found = interventions_of(fight).free_actions(inner, by)
        choices = tuple(
            Option(each.order, each.order, 1 - each.score if by else each.score) for each in found
        )
        text, withheld = (
            f"{game.names[by]} acts for free",
            frozenset(each.order for each in found if each.withheld),
        )
        return Prompt(
            "choice", text, by, choices, choices[0].action, ranked=True, seen=text, withheld=withheld
        )

    def answered(self, action: str) -> Self:
        return self.model_copy(update={"order": action})

    def afresh(self) -> Self:
        return self.model_copy(update={"order": None, "rolls": ()})

    def act(self, can: Interventions[Any], state: Any, roll: Roller) -> Step[Any]:
        for free in can.free_actions(state, Side.of(self.by)):
            if free.order == self.order:
                return free.play(roll)
        raise UnfitError("a saved free action is impossible")


class Improvised(_Intervention):
    """A `Stunt`, by whoever has just won."""

    kind: Literal["improvised"] = "improvised"
    words: str
    damage: str = "0"
    square: Square | None = None
    own_move: bool = False
    disarms: bool = False

    def act(self, can: Interventions[Any], state: Any, roll: Roller) -> Step[Any]:
        stunt = Stunt(self.words, Dice.parse(self.damage), self.square, self.own_move, self.disarms)
        return can.improvise(state, stunt, roll)


class Decided(_Intervention):
    """The answer at a brink."""

    kind: Literal["decided"] = "decided"
    goes_on: bool
    damage: str = "0"

    def carry_out(self, game: VersionedFight, state: Any, roll: Roller) -> Step[Any]:
        brink, fight = game.brink(state), game.at(state)[0]
        if self.goes_on and brink and brink.kind == "giving up":
            fighters: dict[str, Any] = {side.key: fight.scenario.data()[side.key] for side in Side}
            fighters[brink.side] |= interventions_of(fight).to_the_last
            state = game.refitted(state, fighters)
        return super().carry_out(game, state, roll)

    def act(self, can: Interventions[Any], state: Any, roll: Roller) -> Step[Any]:
        return can.spared(state, roll) if self.goes_on else can.conceded(state, Dice.parse(self.damage), roll)


NO_WIN = "Something else is for whoever has just won an exchange. Play one first."


class _Contest(Play):
    """Both moves, as far as who wins."""

    winner: Side | None = None

    def carry_out(self, game: Any, state: Any, roll: Roller) -> Step[Any]:
        a, b = self.indices(game, state)
        assert isinstance(game, VersionedFight)
        return game.within(
            state, lambda fight, inner: interventions_of(fight).contest(inner, a, b, roll, self.winner)
        )


class Win(NamedTuple):
    by: Side
    step: int
    """Of the match: the one that showed the moves."""
    told: str
    contest: _Contest


def latest_win(match: Match) -> Win | None:
    """None if nobody has just won, or if this fight has no improvising."""
    shown, entries, game = latest_exchange(match), match.ledger.entries, match.game
    assert isinstance(game, VersionedFight)
    if shown is None or game.first.interventions is None:
        return None
    if isinstance(pending := match.last.pending, Play) and not shown.settled:
        contest = _Contest(actions=shown.actions, rolls=pending.rolls, opposing=pending.opposing)
        step = attempt(game, entries[shown.step - 1].state, contest, lambda _: 0).step
        winner = step.winner if step else None
    else:
        move = next(entry.move for entry in entries[shown.step :] if entry.move)
        opposing = None if move.opposing is None else tuple(move.opposing.tolist())
        contest, winner = _Contest(actions=shown.actions, opposing=opposing), shown.winner
    if winner is None:
        return None
    return Win(winner, shown.step, shown.told, contest.model_copy(update={"winner": winner, "rolls": ()}))


def improvise(match: Match, deed: Improvised) -> None:
    if (win := latest_win(match)) is None:
        raise InputError(NO_WIN)
    del match.ledger.entries[win.step :]
    match.begin(win.contest, win.told)
    match.begin(deed)


def stunt(given: Improvise) -> Improvised:
    """The deed, with what was typed for it checked."""
    words = " ".join(given.words.encode(errors="replace").decode().split()).rstrip(".")
    if not 0 < len(words) <= MAX_NAME:
        raise InputError(f"needs a few words, up to {MAX_NAME} letters, like: hurls a stool.", key="words")
    dice = read_dice(given.damage, "damage") if given.damage.strip() else Dice()
    to = read_square(given.square) if given.square.strip() else None
    return Improvised(
        words=words, damage=str(dice), square=to, own_move=given.own_move, disarms=given.disarms
    )
