"""`yomi card`: a printable page of d20 tables."""

from pathlib import Path

import click

from trainer.wording import counted
from yomi.advice.card_page import card_html, coverage_words, is_card
from yomi.advice.character import Character
from yomi.app.advise import printable_card
from yomi.cli.advice_options import character_options
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options, seed_option
from yomi.cli.screen import print_json, progress_bar, say
from yomi.errors import InputError
from yomi.storage.home import write_file


@click.command(cls=UsualFirst, usual="--a --b --terrain --temperament --out")
@scenario_options
@character_options
@click.option(
    "-o",
    "--output",
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Where to write it, or - to print it.  [default: SCENARIO-card.html]",
)
@click.option("--force", is_flag=True, help="Replace the file even if it is not an earlier card.")
@seed_option
@json_option
def command(
    request: Request, character: Character, output: Path | None, force: bool, seed: int | None, as_json: bool
) -> None:
    """Write one printable page of d20 tables for the situations that a fight can reach.

    \b
    Examples:
      yomi card bar-fight
      yomi card ledge --temperament coward -o smuggler.html
    """
    scenario = request.load()
    path = output or Path(f"{Path(scenario.source).stem or 'brawl'}-card.html")
    printed = str(path) == "-"
    if printed and as_json:
        raise InputError("cannot print both the page and JSON. Name a file.", "--output")
    if not printed and path.suffix.casefold() not in (".html", ".htm"):
        raise InputError("must end in .html. For a PDF, print the page from a browser.", str(path))
    if not (printed or force) and path.exists() and not is_card(path):
        raise InputError("is already there, and is not a card. Name another file, or add --force.", str(path))
    with progress_bar() as progress:
        fight = scenario.study(progress, exact=request.exact)
        made = printable_card(fight, character, seed)
    if printed:
        click.echo(card_html(made).encode(errors="replace"), nl=False)
        return
    write_file(path, card_html(made))
    if as_json:
        print_json({"file": str(path), **made.to_json()})
    else:
        say(f"Wrote {path}. Open it in a browser and print it.")
        say(f"{counted(len(made.rows), 'd20 table')} for {made.names[made.side]}. {coverage_words(made)}")
        if caveat := fight.caveat(fight.start):
            say(caveat, style="dim")
