"""Print advice on a move, a challenge or an attack from outside."""

from collections.abc import Sequence

from trainer.wording import percents
from yomi.advice.advise import Advice, Style
from yomi.advice.interventions import ChallengeAdvice, ShotAdvice
from yomi.app.advise import verdict
from yomi.cli.screen import SIDE_STYLES, grid, say, scene_view
from yomi.core.d20 import bands
from yomi.core.scale import Scale


def show_advice(advice: Advice) -> None:
    """Where wins have no uses to show, there is room for how the fight stands."""
    drawn = advice.drawn
    with_scene = not (drawn and drawn.then)
    say(advice.headline, style=f"bold {SIDE_STYLES[advice.character.side]}")
    if drawn and drawn.then:
        say(f"If it wins: {drawn.then}.")
    say(f"Why: {advice.why}" if drawn else advice.why)
    if advice.replies:
        say("", grid(advice.replies.items(), ("If it is", f"{advice.name} should")))
    if drawn and (drawn.then or drawn.share < 1):
        _show_d20(advice)
    _show_notes(advice.remarks, () if with_scene else advice.notes)
    if with_scene:
        say("", scene_view(advice.scene))


def _show_d20(advice: Advice) -> None:
    options = advice.options
    faces = {b.action: b.faces for b in bands([o.action for o in options], (o.share for o in options))}
    rows = [
        (faces.get(o.action, "-"), o.label, shown.rjust(5), o.then or "")
        for o, shown in zip(options, percents(o.share for o in options), strict=True)
    ]
    say("", grid(rows, ("d20", "move", "share", "if it wins" if options[0].then else "")))


def show_styles(styles: Sequence[Style], scale: Scale) -> None:
    rows = [(s.name, s.d20, *(scale.show(x, fine=True) for x in (s.cost, s.exposure))) for s in styles]
    say("", grid(rows, ("temperament", "d20", "costs", "if read")))


def show_verdict(found: ChallengeAdvice | ShotAdvice) -> None:
    shown = verdict(found)
    say(shown.headline, style="bold")
    if shown.warning:
        say(shown.warning, style="bold red")
    say(*shown.lines)
    say("", grid(shown.shown.items(), ("", shown.heading)))
    _show_notes((), shown.notes)


def _show_notes(remarks: Sequence[str], notes: Sequence[str]) -> None:
    if remarks or notes:
        say()
    for lines, style in ((remarks, ""), (notes, "dim")):
        if lines:
            say(*lines, style=style)
