"""Rows of cells, from CSV as it is saved in any country, and from Excel and LibreOffice workbooks."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from yomi.core.text import tidy
from yomi.errors import InputError, TooLargeError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


_DELIMITERS = "\t;|,"
"""In order of preference. The comma is last because it is also found inside numbers and pairs."""
_DECLARED = re.compile(r'\s*"?sep=(.)"?[\t;|, ]*(?=\n|\Z)', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+(?:[eE][+-]?\d+)?%?")
_BRACKETED = re.compile(r'[(\[][^()\[\]"\n]*[)\]]')
_MINUS = str.maketrans(dict.fromkeys("−–‐‑‒﹣－", "-"))
MAX_BYTES = 20_000_000
"""Of a workbook, and of its sheets once unpacked."""
MAX_CELLS = 2_000_000
"""Between the first cell of a sheet and its last, since the library holds the empty ones too."""
_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FILLED = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')


@dataclass(frozen=True)
class Row:
    """A row that is not empty."""

    line: int
    """The line of the file that it starts on, from 1."""
    cells: tuple[str, ...]
    """Without spaces around them, and without the empty cells at the end."""
    delimiter: str
    sheet: str = ""
    """The name of its sheet, in a workbook."""
    dropped: tuple[int, ...] = ()
    """The columns of the file, from 0, that `without` took out."""

    @property
    def place(self) -> str:
        """Where it is, for an `InputError`."""
        return f"sheet {self.sheet!r}, row {self.line}" if self.sheet else f"line {self.line}"

    def cell(self, index: int) -> str:
        """Empty past the end."""
        return self.cells[index] if index < len(self.cells) else ""

    def column(self, index: int) -> int:
        """The column of the file, from 0, that the cell at `index` came from."""
        for dropped in sorted(self.dropped):
            index += dropped <= index
        return index

    def without(self, indices: Collection[int]) -> "Row":
        cells = tuple(cell for index, cell in enumerate(self.cells) if index not in indices)
        return replace(self, cells=cells, dropped=(*self.dropped, *map(self.column, indices)))


def read_rows(text: str, source: str) -> list[Row]:
    """The rows of a CSV file. The delimiter is the one in a `sep=` line, or else the one that fits best."""
    text = tidy(text)
    if declared := _DECLARED.match(text):
        return _split("\n" * declared[0].count("\n") + text[declared.end() :], declared[1], source)
    present = [delimiter for delimiter in _DELIMITERS if delimiter in text] or [","]
    return _split(text, max(present, key=lambda delimiter: _fit(text, delimiter)), source)


def plain_number(cell: str) -> str:
    """A number as Python writes it: "−1,5" becomes "-1.5". Other text only has its dashes changed."""
    cell = cell.strip().translate(_MINUS)
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def trimmed(record: Iterable[str]) -> tuple[str, ...]:
    """Cells as a `Row` holds them."""
    cells = [cell.strip() for cell in record]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def _fit(text: str, delimiter: str) -> tuple[bool, int]:
    """Whether `delimiter` splits most of the first rows; failing that, as under a long title, how many."""
    sample = _BRACKETED.sub("()", text[:50_000])
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    split = Counter(len(row) > 1 for row in rows if "".join(row).strip())
    most = split[True] > split[False]
    return most, 0 if most else split[True]


def _split(text: str, delimiter: str, source: str) -> list[Row]:
    rows, line = [], 1
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for record in reader:
            if cells := trimmed(record):
                rows.append(Row(line, cells, delimiter))
            line = reader.line_num + 1
    except (csv.Error, ValueError) as error:
        raise InputError(
            f"cannot be read as CSV ({error}). Check its quotation marks.", source, f"line {line}"
        ) from error
    return rows


# Workbooks


@dataclass(frozen=True)
class Worksheet:
    name: str
    rows: list[Row]

    @property
    def text(self) -> str:
        """As it would be pasted: tabs between the cells, and each row on the line of its number."""
        out, last = io.StringIO(), 0
        writer = csv.writer(out, delimiter="\t", lineterminator="\n")
        for row in self.rows:
            out.write("\n" * (row.line - last - 1))
            writer.writerow(row.cells)
            last = row.line
        return out.getvalue()


def is_workbook(file: Path | bytes) -> bool:
    """Whether it is for `read_workbook` and not text, whatever its name. False if it cannot be opened."""
    try:
        # A pipe can be read only once, so it is left for the reader of text.
        return (isinstance(file, bytes) or file.is_file()) and _start(file, 4) in _MARKS
    except OSError:
        return False


def read_workbook(file: Path | bytes, source: str) -> list[Worksheet]:
    """The visible sheets that hold something, in order. A formula gives the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        data = _start(file, MAX_BYTES + 1)
        _check_size(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        # A merged cell has its value in its first corner, which is all that the readers of rows need.
        sheets = [
            _sheet(name, book.get_sheet_by_name(name, load_merged_cells=False), source) for name in names
        ]
    except PasswordError:
        raise InputError("is locked with a password. Save a copy without one.", source) from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise InputError(
            "is neither text nor a workbook that can be read. Save it as .xlsx, .ods or CSV.", source
        ) from None
    if not any(sheet.rows for sheet in sheets):
        raise InputError("is an empty workbook. Fill in a sheet and save it.", source)
    return [sheet for sheet in sheets if sheet.rows]


def _start(file: Path | bytes, size: int) -> bytes:
    if isinstance(file, bytes):
        return file[:size]
    with file.open("rb") as stream:
        return stream.read(size)


def _check_size(data: bytes, source: str) -> None:
    """One stray cell in a far corner would have the library ask for gigabytes."""
    if len(data) > MAX_BYTES:
        raise _too_large(source)
    if not data.startswith(_MARKS[0]):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > MAX_BYTES:
            raise _too_large(source)
        for part in parts:
            cells = _FILLED.findall(archive.read(part))
            columns = (_column_number(letters) for letters in {letters for letters, _ in cells})
            if max(columns, default=0) * max((int(row) for _, row in cells), default=0) > MAX_CELLS:
                raise _too_large(source)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _too_large(source: str) -> TooLargeError:
    return TooLargeError(
        f"is larger than the limit of {MAX_BYTES / 1e6:g} MB unpacked, or {MAX_CELLS:,} cells a sheet. "
        "Copy the table into a new workbook.",
        source,
    )


def _sheet(name: str, sheet: "CalamineSheet", source: str) -> Worksheet:
    bottom, right = sheet.end or (0, 0)
    if (bottom + 1) * (right + 1) > MAX_CELLS:
        raise _too_large(source)
    records = (trimmed(map(_written, record)) for record in sheet.to_python(skip_empty_area=False))
    return Worksheet(name, [Row(line, cells, "\t", name) for line, cells in enumerate(records, 1) if cells])


def _written(value: object) -> str:
    """A number has the 15 digits that a spreadsheet shows, so that 1 - 0.55 is 0.45."""
    return f"{value:z.15g}" if isinstance(value, float) else " ".join(str(value).split())
