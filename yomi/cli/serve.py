"""`yomi serve`: the page, for a laptop or the phones round the table."""

import sys
import threading
import webbrowser
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from yomi.web.server import Server

USUAL_PORT = 8420
_BLOCKS = "█▄▀ "


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=USUAL_PORT,
    metavar="N",
    help=f"Where to listen; 0 takes any free port.  [default: {USUAL_PORT}]",
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--lan", is_flag=True, help="Let phones on the same network in, by a secret link and QR code.")
def command(port: int, no_browser: bool, lan: bool) -> None:
    """Open yomi in a browser, on this computer or a phone.

    The page uses the same saved fighters, tables and history as the commands.
    """
    from yomi.web.server import Server

    server = Server(port, lan=lan)
    click.echo(f"yomi is at {server.link()}")
    if lan:
        _invite(server)
    click.echo("Press Ctrl-C to stop. Every move is saved as it is made.")
    if not no_browser:  # Opening one can block until it is closed.
        threading.Thread(target=webbrowser.open, args=(server.launch_link(),), daemon=True).start()
    server.run()


def _invite(server: "Server") -> None:
    first, *others = map(server.link, server.access.addresses)
    code = _qr_code(first)
    click.echo(f"\nOn a phone on the same network, {'scan this or open' if code else 'open'} {first}\n")
    for line in code:
        click.secho(line, fg="bright_white", bg="black")  # Fixed colours: a light theme would invert it.
    for link in others:
        click.echo(f"If that does not open, try {link}")
    click.echo("\nAnyone with the link can use the page and its saved data. The next start makes a new link.")
    click.echo(
        "For the players, open a fight and tap Seats: each gets a code that plays only their own moves."
    )


def _qr_code(link: str) -> list[str]:
    """Its lines, or none if standard output has no blocks to draw it with."""
    import segno

    try:
        _BLOCKS.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return []
    rows = [list(row) for row in segno.make_qr(link).matrix_iter(border=2)]
    return [
        "".join(_BLOCKS[top + 2 * bottom] for top, bottom in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=False)
    ]
