"""Files that yomi knows and cannot read, each named with what to do instead."""

import re

from yomi.errors import InputError
from yomi.importers.documents import dig, words

BY_HAND = (
    "Paste its stat block as text, or list it in a roster with columns name, hp, str, dex, con and weapon."
)

_COPY = "Open it, copy the stat block and paste that."
_FILES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"SQLite format": "a database",
}
_ARCHIVES = {b"word/document.xml": "a Word document", b"opendocument.text": "a LibreOffice document"}
_TEXTS = (
    (r"%PDF-", f"a PDF. {_COPY}"),
    (r"\{\\rtf", f"a Rich Text document. {_COPY}"),
    (r"(?:%.*\s+)*+\\(?:documentclass|begin\{)", f"LaTeX. {BY_HAND}"),
    (r"[NE]FG \d", "a Gambit game, which has no fighters. Try `yomi game`."),
    (r"(?:(?://.*|/\*[^*]*\*/)\s*)++[\[{]", "JSON with comments. Take them out."),
    (
        r"(?:(?:export )?(?:const|let|var|local) \w[^=\n]{0,60}=|module\.exports =|return) ?[\[{]",
        "a program's source. Save the data in it as JSON.",
    ),
    (r"\{\s*\w+ ?:\s", "like JSON, but its keys are not in quotes. Export it again as JSON."),
    (
        r"\{\{(?!monster|note|descriptive|wide)[A-Z][\w ]+\n\s*\|",
        "a wiki's template. Copy the page as it is shown.",
    ),
)
_RECORDS = (
    (("averageHitPoints", "data.averageHitPoints"), "a D&D Beyond monster"),
    (("attribs", "character.attribs"), "a Roll20 character"),
    (("strPoints",), "a file of Tetra-cube's stat block maker"),
    (("stats.numHitDie",), "a CritterDB creature"),
)


def refuse_foreign_file(data: bytes) -> None:
    for mark, kind in _FILES.items():
        if data.startswith(mark):
            raise InputError(f"is {kind}, which yomi cannot read. {_COPY if mark == b'%PDF-' else BY_HAND}")
    for mark, kind in _ARCHIVES.items() if data.startswith(b"PK") else ():
        if mark in data:
            raise InputError(f"is {kind}, which yomi cannot read. {_COPY}")


def refuse_foreign_text(text: str) -> None:
    start = text[:5_000].lstrip()
    for pattern, kind in _TEXTS:
        if re.match(pattern, start):
            raise InputError(f"is {kind}")


def refuse_foreign_record(record: object) -> None:
    for paths, kind in _RECORDS:
        if dig(record, *paths) is not None:
            raise InputError(f"is {kind}, which yomi cannot read. {BY_HAND}")
    system = words(record, "_stats.systemId", "flags.exportSource.system")
    if system not in ("", "dnd5e", "pf2e", "sf2e"):
        raise InputError(
            f"is from Foundry's {system[:40]} system, and yomi reads only dnd5e and pf2e. {BY_HAND}"
        )
