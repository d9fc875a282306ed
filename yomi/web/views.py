"""Results as the page draws them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from trainer.game import Side
from trainer.wording import percents
from yomi.app import solve
from yomi.app.setup.checks import in_form_words
from yomi.core.answer import RULINGS, Listing
from yomi.core.d20 import bands
from yomi.core.protocol import Fight
from yomi.core.scale import Scale
from yomi.web.routes import Json


def mix(
    name: str,
    side: Side,
    actions: Sequence[str],
    shares: Iterable[float],
    thens: Mapping[str, str] | None = None,
) -> Json:
    shares = list(map(float, shares))
    faces = {band.action: band.faces for band in bands(actions, shares)}
    moves = [
        {
            "action": action,
            "share": share,
            "percent": shown,
            "faces": faces.get(action, ""),
            "then": (thens or {}).get(action),
        }
        for action, share, shown in zip(actions, shares, percents(shares), strict=True)
    ]
    return {"name": name, "side": side.key, "moves": moves}


def answer(fight: Fight[Any], state: Any = None, *, simulate: bool = False) -> Json:
    """What `yomi solve` says at `state`."""
    found = solve.answer(fight, state, simulate=simulate)
    scale = Scale(found.chance)
    # The page names rulings as its form does, and never by their keys.
    shown: Json = asdict(found) | {
        "mixes": [
            mix(each.name, each.side, list(each.shares), each.shares.values(), each.thens)
            for each in found.mixes
        ],
        "reasons": [in_form_words(each, fight.scenario) for each in found.reasons],
        "facts": [each for each in found.facts if not each.startswith(RULINGS)],
        "listings": list(map(listing, found.listings)),
        "noun": scale.noun,
    }
    if found.matrix:
        shown["matrix"]["shown"] = [
            [scale.show(value, fine=True) for value in row] for row in found.matrix.payoffs
        ]
    return shown


def listing(found: Listing) -> Json:
    return asdict(found) | {"rows": [row._asdict() for row in found.rows]}
