"""A fight as what follows `#fight=` in a link: a name, or a whole file, compressed."""

import base64
import zlib

from yomi.app.setup import shelves
from yomi.core.section import Data
from yomi.errors import InputError, TooLargeError
from yomi.play.encounter import drafts as encounters
from yomi.play.encounter.plan import read_plan
from yomi.scenario import library
from yomi.scenario.load import ENCOUNTER, is_encounter

MOST_LETTERS = 8_000
MOST_BYTES = 100_000
"""Of the file that a link holds."""

_FILE = "1."
"""It starts a link that holds a file, and numbers the format. No name has a dot."""
_SOURCE = "This link"


def link_to(draft: Data) -> str:
    """It needs nothing that is saved here, and has none of a file's comments."""
    if is_encounter(draft):
        text = encounters.as_file(read_plan(_unattached(draft)))["text"]
    else:
        text = shelves.file_text(draft, shelves.Origin())
    file = text.encode(errors="replace")
    link = _FILE + base64.urlsafe_b64encode(zlib.compress(file, 9)).decode().rstrip("=")
    if len(link) > MOST_LETTERS or len(file) > MOST_BYTES:
        raise TooLargeError("This fight is too large for a link. Download it, and send the file.")
    return link


def opened(link: str) -> Data:
    """As `shelves.opened`. A link is as little trusted as a file."""
    if len(link) > MOST_LETTERS:
        raise _too_large()
    if link.startswith(_FILE):
        return shelves.opened(_file(link.removeprefix(_FILE)), _SOURCE)
    if library.slug(link) in library.entries("scenario"):
        return {"keys": shelves.entry("scenario", link, "")}
    if library.slug(link) in library.entries(ENCOUNTER):
        return {"keys": encounters.named(link)}
    raise InputError(f"This link is for a fight called {link[:40]!r}, and there is none here.")


def _file(letters: str) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        file = unpacker.decompress(base64.urlsafe_b64decode(f"{letters}=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        file = b""
    if len(file) > MOST_BYTES:
        raise _too_large()
    if not (file and unpacker.eof):
        raise InputError("This link is damaged or cut short. Ask for it again.")
    return file


def _too_large() -> TooLargeError:
    return TooLargeError("This link holds more than a fight can. Ask for the fight as a file.")


def _unattached(draft: Data) -> Data:
    """An encounter with its saved party and ground written out, and no tie to the party's wounds."""
    keys = encounters.draft_of(draft)
    if isinstance(party := keys["party"], str):
        party = next(each["members"] for each in encounters.shelf().parties if each["name"] == party)
    keys["party"] = [{key: value for key, value in each.items() if key != "member"} for each in party]
    if isinstance(ground := keys.get("terrain"), str) and library.slug(ground) in library.own_entries(
        "terrain"
    ):
        keys["terrain"] = library.read_entry("terrain", ground)
    return keys
