"""`yomi review`: check a brawl for rulings that matter and for dullness."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import click

from trainer.game import Side
from trainer.wording import counted, listed, percent
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options
from yomi.cli.screen import SIDE_STYLES, console, grid, print_json, progress_bar, say, text
from yomi.core.d20 import table_line
from yomi.core.protocol import Scenario
from yomi.design.cells import Mixes
from yomi.design.review import TOO_SLOW, DesignReview, Remedy, RulingCheck, RulingVerdict, how, review, varied
from yomi.scenario.inline import as_flags

_COSTLY = (RulingVerdict.FLIPS, RulingVerdict.SHIFTS)
_NOTABLE = 0.05
"""A change in score that is worth a line."""
_RULINGS_SHOWN = 3
_REMEDIES_SHOWN = 2
_PARTS = {"ruling": "ruling", "remedy": "small change"}


@click.command("review", cls=UsualFirst, usual="--a --b --terrain --all")
@scenario_options
@click.option("--all", "thorough", is_flag=True, help="Skip nothing, however slow, and list every finding.")
@json_option
def command(request: Request, thorough: bool, as_json: bool) -> None:
    """Check whether a brawl is dull, and whether its advice hangs on a ruling.

    A brawl is dull if it often has no winner, drags on, or comes down to one move. The review then solves
    small changes, and gives the smallest that mend it.
    """
    scenario = request.load()
    with progress_bar("Reviewing") as progress:
        found = review(scenario, thorough=thorough, exact=request.exact, progress=progress)
    if as_json:
        print_json(found.to_json())
        return
    say(found.title, style="bold")
    say(found.judgement.forecast)
    _show_tables(found, found.mix, Side)
    say("", found.judgement.verdict, style="bold")
    if found.judgement.dull:
        _show_remedies(found, thorough)
    _show_rulings(found, scenario, thorough)
    for line in _omissions(found):
        say(line, style="dim")


def _show_remedies(found: DesignReview, everything: bool) -> None:
    kinds: dict[str, Remedy] = {}
    for remedy in found.remedies:
        kinds.setdefault(remedy.tweak.kind, remedy)
    shown = found.remedies if everything else list(kinds.values())[:_REMEDIES_SHOWN]
    if not shown:
        say(f"Nothing mends it among the {counted(found.remedies_tried, 'small change')} tried.")
    for number, remedy in enumerate(shown):
        say(f"{'Or' if number else 'To mend it,'} {remedy.tweak.words}:")
        _show_options(how(remedy.tweak))
        say(f"  {remedy.judgement.forecast}")
    if more := len(found.remedies) - len(shown):
        say(f"Add --all to see {more} more.", style="dim")


def _show_rulings(found: DesignReview, scenario: Scenario, everything: bool) -> None:
    """Only the rulings that change the advice or the odds, the gravest first."""

    def grave(check: RulingCheck) -> bool:
        return check.verdict is RulingVerdict.FLIPS or max(check.cost.values()) >= _NOTABLE

    def swing(check: RulingCheck) -> bool:
        chances = scenario.score_is_chance and varied(scenario, check.settings).score_is_chance
        return chances and abs(check.value - found.value) >= _NOTABLE

    ranked = sorted(
        found.rulings, key=lambda c: (c.verdict is not RulingVerdict.FLIPS, -max(c.cost.values()))
    )
    notable = [each for each in ranked if grave(each) or swing(each)]
    if notable:
        what = "opening advice hangs" if any(map(grave, notable)) else "odds hang"
        say("", f"The {what} on a ruling. Settle it before you play.", style="bold")
    elif ranked:
        say("", f"Little changes under the {counted(len(ranked), 'other ruling')} tried.", style="bold")
    shown = ranked if everything else notable[: _RULINGS_SHOWN - found.judgement.dull]
    for check in shown:
        moved = [side for side in Side if check.verdicts[side.key] in _COSTLY]
        odds = f"{found.names[0]} wins {percent(check.value)}, not {percent(found.value)}"
        effect = odds if swing(check) else "the advice changes" if moved else "little changes"
        say(f"If {check.change}, {effect}:")
        _show_options(as_flags(check.settings))
        if moved:
            _show_tables(found, check.mix, moved)
    if rest := [each.change for each in notable[len(shown) :]]:
        say(f"It also matters if {listed(rest, 'or if')}.")


def _show_options(options: str) -> None:
    console().print(text(f"  {options}", "green"), soft_wrap=True)  # One line, to be copied.


def _show_tables(found: DesignReview, mixes: Mixes, sides: Iterable[Side]) -> None:
    say(grid((text(f"  {found.names[side]}", SIDE_STYLES[side]), _d20(mixes[side.key])) for side in sides))


def _omissions(found: DesignReview) -> Iterator[str]:
    slow = Counter(each.part for each in found.skipped if each.reason == TOO_SLOW)
    if found.remedies:
        del slow["remedy"]  # One that works is enough.
    if slow:
        parts = (counted(count, _PARTS[part]) for part, count in slow.items())
        yield f"Skipped, to stay quick: {listed(parts)}. Add --all to try everything."
    if failed := [each for each in found.skipped if each.reason != TOO_SLOW]:
        more = f" and {len(failed) - 1} more" if failed[1:] else ""
        yield f"Could not solve {as_flags(failed[0].settings)}{more}: {failed[0].reason}"
    if found.approximate:
        yield "Approximate: some of this was too large to solve exactly."


def _d20(mix: Mapping[str, float]) -> str:
    return table_line(list(mix), mix.values())
