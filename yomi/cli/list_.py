"""`yomi list`: what can be asked for by name."""

from dataclasses import asdict

import click

from yomi.cli.options import json_option
from yomi.cli.screen import grid, print_json, say, text
from yomi.core.protocol import SYSTEMS, ruleset
from yomi.scenario.catalogue import CatalogueEntry, catalogue
from yomi.scenario.library import USES
from yomi.scenario.load import ENCOUNTER

_MOST_DESCRIBED = 40
"""A longer list would scroll the others away."""


@click.command("list")
@click.argument(
    "only", required=False, type=click.Choice([f"{kind}s" for kind in USES], case_sensitive=False)
)
@json_option
def command(only: str | None, as_json: bool) -> None:
    """List the bundled scenarios, encounters, terrains and fighters, and those you have saved."""
    found = {kind: catalogue(kind) for kind in USES if only in (None, f"{kind}s")}
    if as_json:
        print_json({f"{kind}s": list(map(asdict, entries)) for kind, entries in found.items()})
        return
    for number, (kind, entries) in enumerate(found.items()):
        if number:
            say()
        say(f"{kind.title()}s ({USES[kind]})", style="bold")
        if only or len(entries) <= _MOST_DESCRIBED:
            say(grid((text(entry.name, "cyan"), _about(entry)) for entry in entries))
        else:
            say(", ".join(entry.name for entry in entries), style="cyan")
            say(f"`yomi list {kind}s` describes them.", style="dim")
        if kind == ENCOUNTER:
            _show_parties()


def _show_parties() -> None:
    from yomi.play.encounter.party import parties

    if found := parties().values():
        say()
        say('Parties (party = "NAME" in an encounter)', style="bold")
        say(grid((text(each.name, "cyan"), each.about) for each in found))


def _about(entry: CatalogueEntry) -> str:
    system = ruleset(entry.system).title if entry.system in SYSTEMS[1:] else ""
    return entry.about + "".join(
        f" ({note})" for note in (system, entry.style, "saved" if entry.saved else "") if note
    )
