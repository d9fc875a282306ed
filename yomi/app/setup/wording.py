"""A mistake in a draft, in the words of the form and not of a scenario file."""

import re
from dataclasses import dataclass, replace

from yomi.app.setup.drafts import model_of, parts_of, value_at
from yomi.app.setup.layout import SIDES, Field, layout
from yomi.core.form import Inner
from yomi.core.protocol import ruleset
from yomi.core.section import Data
from yomi.errors import InputError

_UNLISTED = {
    "title": "Title",
    "a.name": "Name",
    "b.name": "Name",
    "terrain.map": "The map",
}
_KEY = re.compile(r"\b[a-z]+(?:[._][a-z]+)+\b")
_FILE_WORDS = {
    r"^is true\b": "is ticked",
    r" in quotes": "",
    r", like \[(.*?)\]": r", like \1",
    r"\bally of ([ab])\b": lambda found: f"ally of {found[1].upper()}",
}


@dataclass(frozen=True)
class Fault:
    key: str
    """Of the field to mark."""
    place: str
    """That field, for someone who is not looking at it: "Mara's “Hit points”"."""
    sentence: str
    """What to say beside it."""
    missing: bool = False
    """Whether it is only waiting to be filled in."""

    @property
    def message(self) -> str:
        """For a screen that does not show the form."""
        return f"Fill in {self.place}." if self.missing else f"Check {self.place}. {self.sentence}"


class Wording:
    def __init__(self, draft: Data) -> None:
        self._draft = draft
        self._fields = {key: Field(key, label, "text") for key, label in _UNLISTED.items()}
        for _, each in layout(model_of(draft).SYSTEM).placed():
            self._fields[each.key] = each
            rows = value_at(draft, each.key)
            for number in range(1, len(rows) + 1 if isinstance(rows, list) else 0):
                for column in each.columns:
                    key = f"{each.key}.{number}.{column.key}"
                    self._fields[key] = replace(column, key=key)

    def inner(self, key: str) -> Inner | None:
        form = ruleset(model_of(self._draft).SYSTEM).form()
        return form.inner(self._draft, parts_of(self._draft, key))

    def in_grids(self, key: str) -> bool:
        field = self.field(key)
        return bool(self.inner(key) or (field and field.kind in ("grids", "in-grids")))

    def field(self, key: str) -> Field | None:
        """The field of a key: its own, the first in its table that is filled in, or one that holds it."""
        if key in self._fields:
            return self._fields[key]
        if key.startswith("terrain.legend."):
            return Field(key, f"{key.rpartition('.')[2].capitalize()} on the map", "text")
        inside = [each for name, each in self._fields.items() if name.startswith(f"{key}.")]
        filled = [each for each in inside if value_at(self._draft, each.key) is not None]
        around = [each for name, each in self._fields.items() if key.startswith(f"{name}.")]
        return next(iter(filled + inside + around), None)

    def fault(self, error: InputError) -> Fault:
        inner = self.inner(error.key)
        field = Field(error.key, inner.label, "text") if inner else self.field(error.key)
        if field is None:
            return Fault(error.key, "", str(error).replace("`", ""))
        if missing := error.problem.startswith(("is missing.", "is ''.")):
            problem = "is needed."
        else:
            problem = _KEY.sub(lambda found: self._mention(found[0], error.key), error.problem)
            for pattern, words in _FILE_WORDS.items():
                problem = re.sub(pattern, words, problem)  # type: ignore[call-overload]
        subject = f"“{field.label}”" if field.kind == "flag" else field.label
        place = f"“{inner.label}” {inner.within}" if inner else self._place(field)
        if error.key.startswith(f"{field.key}."):
            subject += f", at {error.key.removeprefix(f'{field.key}.')},"
        sentence = f"{subject} {problem}" if problem[:1].islower() else problem
        return Fault(field.key, place, sentence.replace("`", ""), missing)

    def name(self, side: str) -> str:
        return str(value_at(self._draft, f"{side}.name") or "").strip()[:40] or side.upper()

    def _place(self, field: Field) -> str:
        side = field.key.partition(".")[0]
        return f"{self.name(side)}'s “{field.label}”" if side in SIDES else f"“{field.label}”"

    def _mention(self, word: str, at: str) -> str:
        """Another key that a message names, whole or from the table of the key `at` fault."""
        if field := self._fields.get(f"{at.rpartition('.')[0]}.{word}"):
            return f"“{field.label}”"
        return self._place(self._fields[word]) if word in self._fields else word


def fault_in(draft: Data, error: InputError) -> Fault | None:
    """None unless the error is about one of the draft's fields."""
    fault = Wording(draft).fault(error) if error.key and error.key != "system" else None
    return fault if fault and fault.place else None
