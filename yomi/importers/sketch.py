"""A foe that is on no list, from the little that a game master can say of it in a few seconds."""

from collections.abc import Mapping

from yomi.core.section import Data
from yomi.importers.creature.build import usual_strength
from yomi.importers.fighters import Fighter

_ORDINARY = 11


def sketched(given: Data, hero: Data, better: Mapping[str, str]) -> Data:
    """`given` with the three scores. For `str`, `dex` and `con`, `better` is "hero", "even" or "foe".

    Each is as near to what is usual for the foe's size as that allows, since scores also add to damage.
    """
    usual = {"str": usual_strength(given.get("size", "")) or _ORDINARY, "dex": _ORDINARY, "con": _ORDINARY}
    scores = {}
    for key, own in zip(usual, Fighter.read(hero).stats, strict=True):
        wanted = {"hero": min(usual[key], own - 1), "even": own, "foe": max(usual[key], own + 1)}
        scores[key] = max(wanted[better[key]], 0)
    return given | scores
