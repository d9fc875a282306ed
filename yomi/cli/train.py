"""`yomi train`: play bouts against an opponent, and see what they say about you."""

import itertools
from dataclasses import dataclass

import click
from click.core import ParameterSource
from rich.text import Text

from trainer.bouts.bout import Bout, Coaching, Turn
from trainer.bouts.opponents import LADDER, manner
from trainer.game import Side
from trainer.ladder.match import RivalMatch
from trainer.ladder.rivals import RIVALS
from trainer.matrix import MAX_ROUNDS, ROUNDS
from trainer.wording import capital, counted
from yomi.app.bouts import KeptBout, TrainRequest
from yomi.app.ladder import means_ladder
from yomi.cli.keyboard import Keyboard, Pipe, player_input
from yomi.cli.options import Request, UsualFirst, json_option, risk_option, scenario_options, seed_option
from yomi.cli.prompts import Chooser
from yomi.cli.review_view import introduce, look_back
from yomi.cli.screen import print_json, progress_bar, scene_view, text, warn
from yomi.cli.training_options import (
    as_option,
    begin_training,
    open_arena,
    player_option,
    save_option,
)
from yomi.cli.training_view import Screen
from yomi.core.scene import cropped
from yomi.errors import InputError, StorageError
from yomi.play.arenas import opponent_name, scene_of
from yomi.play.orders import Respond

_OUTCOME_STYLES = {"won": "green", "lost": "red", "tied": ""}
_SEALS = "It seals each move before you choose, so it cannot peek."
_BATCH = 200
_ON_THE_LADDER = ("--opponent", "--player", "--bouts", "--seed", "--no-save", "--json")
_RIVALS = [rival.key for rival in RIVALS if rival.key not in LADDER]
_LADDER = "\b\nOpponents, from easy to merciless:\n" + "\n".join(
    f"  {name:12} {words}" for name, words in LADDER.items()
)


@click.command("train", epilog=_LADDER, cls=UsualFirst, usual="--player --opponent --a --b")
@scenario_options
@as_option
@click.option(
    "--opponent",
    type=click.Choice([*LADDER, *_RIVALS], case_sensitive=False),
    default="reader",
    metavar="NAME",
    show_default=True,
    help="Whom to face: see below, or name a rival on the ladder.",
)
@risk_option(
    "The most the reader's mix may lose in one exchange to a perfect reply, such as 0.02.  "
    "[default: no limit]",
)
@player_option
@click.option(
    "--bouts", type=click.IntRange(min=1), metavar="N", help="Bouts to play.  [default: ask; 1 from a pipe]"
)
@click.option(
    "--rounds",
    type=click.IntRange(1, MAX_ROUNDS),
    metavar="N",
    help=f"Rounds in a bout of a matrix game.  [default: {ROUNDS}]",
)
@seed_option
@click.option(
    "--memory/--no-memory",
    default=None,
    help="Whether your past bouts are remembered.  [default: yes, unless --seed is given]",
)
@save_option
@json_option
def command(
    request: Request,
    side: Side,
    opponent: str,
    risk: float | None,
    player: str,
    bouts: int | None,
    rounds: int | None,
    seed: int | None,
    memory: bool | None,
    guest: bool,
    as_json: bool,
) -> None:
    """Play bouts against an opponent that reads you.

    SCENARIO is `ladder` for a match against your next rival, a fight, `rps` for plain rock-paper-scissors
    (the default), or a zero-sum matrix in a .csv or .nfg file.
    Press one key a move, or pipe in one move a line.
    """
    ladder = opponent in _RIVALS or means_ladder(request.source)
    rival = _rival(request, opponent) if ladder else None
    guest |= ladder and seed is not None
    training = begin_training(TrainRequest(player, side, opponent, risk, seed, memory, guest))
    with progress_bar() as progress:
        arena = None if ladder else open_arena(request, training, progress, rounds)
        reports = []
        with player_input() as source:
            screen = Screen(source, as_json)
            ring = _Ring(source, screen, Chooser(source, screen))
            last = bouts or (1 if isinstance(source, Pipe) else None)
            for number in itertools.count(1):
                if arena:
                    session = KeptBout.unfiled(training.next_bout(arena))
                elif guest:
                    session = KeptBout.unfiled(training.next_friendly(rival, progress))
                else:
                    session = KeptBout.climb(training.player, rival, progress)
                if isinstance(session.play, RivalMatch):
                    introduce(session.play, training.history, screen)
                if (bout := ring.play(session)) not in training.bouts:
                    training.bouts.append(bout)
                if not bout.turns:
                    break
                report, again = look_back(bout, training.history, source, screen, number == last)
                reports.append(report)
                if not again:
                    break
                screen.say()
            if bout.over and isinstance(source, Pipe) and source.waiting:
                warn("Some piped moves were left over. Play on with --bouts, or --rounds in a matrix game.")
    if as_json:
        print_json({"seed": seed, "bouts": reports})
    for bout in training.bouts:
        bout.save()
        if bout.unsaved:
            raise StorageError(f"Some moves were not saved. {bout.unsaved}")


def _rival(request: Request, opponent: str) -> str | None:
    """The key of the rival asked for, if one was. The ladder sets the fights, so nothing else may."""
    context = click.get_current_context()
    given = [
        each.opts[0]
        for each in context.command.params
        if isinstance(each, click.Option)
        and context.get_parameter_source(each.name or "") is ParameterSource.COMMANDLINE
    ]
    if stray := [flag for flag in given if flag not in _ON_THE_LADDER]:
        raise InputError("is not for the ladder, which sets its own fights. Leave it out.", stray[0])
    if request.source and request.source.casefold() != "ladder":
        raise InputError(f"{opponent} plays only on the ladder: `yomi train ladder`.", "--opponent")
    return opponent if "--opponent" in given else None


def _answered(session: KeptBout, answer: Respond) -> KeptBout:
    """If its file cannot be written, the match goes on without one."""
    try:
        session.take(session.order(answer))
    except StorageError as error:
        warn(f"Warning: {error} Play goes on, but finish this match before you leave.")
        session = KeptBout.unfiled(session.play)
        session.take(session.order(answer))
    return session


@dataclass
class _Ring:
    """Shows a bout as it is played."""

    source: Keyboard | Pipe
    screen: Screen
    chooser: Chooser
    warned: str = ""

    def play(self, session: KeptBout) -> Bout:
        """Nothing is shown until it is saved. Piped moves that arrive together go in the history at once."""
        if not isinstance(session.play, RivalMatch):
            self._introduce(session.play)
        if isinstance(self.source, Pipe):
            self.source.before_waiting = lambda: self._save(session.play)
        shown = 0
        try:
            while True:
                bout, session.saves_later = session.play, True
                for turn in bout.turns[shown:]:
                    self._show_turn(turn)
                shown = len(bout.turns)
                if (prompt := bout.prompt) is None:
                    return bout
                self._show_prompt(bout, prompt)
                if isinstance(self.source, Keyboard) or prompt.number % _BATCH == 0:
                    self._save(bout)
                if (action := self.chooser.choose(prompt)) is None:
                    return bout
                self.screen.hold()
                session = _answered(session, Respond(answer=action, call=self.chooser.call))
        finally:
            self._save(session.play)

    def _save(self, bout: Bout) -> None:
        bout.save()
        if bout.unsaved and bout.unsaved != self.warned:
            warn(f"Warning: {bout.unsaved} Play goes on, and saving will be tried again.")
        self.warned = bout.unsaved
        self.screen.release()

    def _introduce(self, bout: Bout) -> None:
        game, setup = bout.arena.game, bout.setup
        self.screen.say(
            game.title if setup.number == 1 else f"{game.title}, bout {setup.number}", style="bold"
        )
        name = game.names[setup.side]
        words = "" if name in ("you", setup.player) else f"You are {name}. "
        words += (
            f"Your opponent, {opponent_name(setup.opponent)}, {manner(setup.opponent, bout.arena.secret)}."
        )
        if setup.opponent == "reader" and bout.remembered and bout.arena.secret:
            words += f" It remembers {counted(bout.remembered, 'exchange')} of yours."
        self.screen.say(words)
        if setup.number == 1 and bout.prompt and bout.prompt.seal:
            self.screen.say(_SEALS, style="dim")

    def _show_prompt(self, bout: Bout, prompt: Coaching) -> None:
        scene = scene_of(bout.arena, bout.match.state)
        if not prompt.decision.follow_up:
            self.screen.say()
            if scene:
                self.screen.say(scene_view(cropped(scene)))
        if prompt.seal:
            score = "" if scene else f" {capital(bout.arena.game.describe(bout.match.state))}."
            sealed = text(f" Sealed: {prompt.seal}", "dim")
            self.screen.say(Text.assemble(text(f"Exchange {prompt.exchange}.", "bold"), text(score), sealed))
        drawn = scene.notes if scene and not prompt.decision.follow_up else ()
        if prompt.decision.prompt and f"{prompt.decision.prompt}." not in drawn:
            self.screen.say(prompt.decision.prompt)

    def _show_turn(self, turn: Turn) -> None:
        if turn.seal:
            opened = text(f" Seal: {turn.seal.text}", "dim")
            self.screen.say(Text.assemble(text(turn.reveal, _OUTCOME_STYLES[turn.move.outcome]), opened))
        if turn.story:
            self.screen.say(turn.story)
