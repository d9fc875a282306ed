"""The importers' one link to a rule set: every creature becomes a brawler."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from yomi.rulesets.brawl.keys.fighter import SIZE_RANKS, Fighter

__all__ = ["DOUBT", "NO_NAME", "SIZE_RANKS", "Fighter", "ImportedFighter", "own_keys"]

DOUBT = "check: "
NO_NAME = "no name given"


@dataclass(frozen=True)
class ImportedFighter:
    fighter: Fighter
    assumed: tuple[str, ...]
    """Each choice or default that the source did not settle, as a phrase. Doubts come first."""
    guesses: Mapping[str, object] = field(default_factory=dict, hash=False)
    """The keys that `guess` gave it, or would have."""

    @property
    def doubtful(self) -> bool:
        """Whether the source disagrees with itself, or part of it could not be read."""
        return any(note.startswith(DOUBT) for note in self.assumed)

    def summary(self) -> str:
        """All that was read, with the numbers that matter only to attacks from outside a brawl."""
        ac, attack = self.fighter.ac, self.fighter.attack
        aim = ("" if ac is None else f"AC {ac}", "" if attack is None else f"attack {attack:+}")
        return ", ".join(filter(None, (self.fighter.summary(), *aim)))

    def named(self, name: str) -> "ImportedFighter":
        fighter = Fighter.read({**self.fighter.data(), "name": name})
        kept = (note for note in self.assumed if not note.startswith((NO_NAME, f"{DOUBT}the name")))
        return replace(self, fighter=fighter, assumed=tuple(kept))


def own_keys(record: Mapping[str, Any]) -> dict[str, Any]:
    """The part of `record` that a scenario file would take for a fighter."""
    return {key: value for key, value in record.items() if Fighter.spelling(key) in Fighter.annotations()}
