import io
import zipfile

import openpyxl
import pytest

from yomi.core.spreadsheet import is_workbook, read_rows, read_workbook
from yomi.errors import InputError, TooLargeError
from yomi.importers import import_fighters

CELLS = [[], [None, "Name", "HP", "Hit"], [None, 'Ægir "the\nBold"', 12, 1 - 0.55], [], [None, "Bo", 7.0]]
CSV = '\n,Name,HP,Hit\n,"Ægir ""the Bold""",12,0.45\n\n,Bo,7\n'


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def xlsx(rows):
    book = openpyxl.Workbook()
    book.active.title = "Party"
    for row in rows:
        book.active.append(row)
    book.create_sheet("Empty")
    hidden = book.create_sheet("Workings")
    hidden.append([1, 2])
    hidden.sheet_state = "hidden"
    return saved(book)


def zipped(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        number = "" if value is None else f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {number}/>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row or [None]))}</table:table-row>" for row in rows)
    content = f'<office:spreadsheet><table:table table:name="Party">{body}</table:table></office:spreadsheet>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def contents(rows):
    return [(row.line, row.cells) for row in rows]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_workbook_gives_the_rows_of_its_csv(write, tmp_path):
    data, path = write(CELLS), tmp_path / "misnamed.csv"
    path.write_bytes(data)
    for file in (data, path):
        assert is_workbook(file)
        (sheet,) = read_workbook(file, "party")
        assert contents(sheet.rows) == contents(read_rows(CSV, "")) == contents(read_rows(sheet.text, ""))
        assert sheet.rows[-1].place == "sheet 'Party', row 5"


@pytest.mark.filterwarnings("error")
def test_a_merged_cell_is_read_once_and_without_a_warning():
    book = openpyxl.Workbook()
    for row in (["The party"], ["Name", "HP"], ["Bo", 7]):
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    (sheet,) = read_workbook(saved(book), "party")
    assert contents(sheet.rows) == contents(read_rows("The party\nName,HP\nBo,7\n", ""))


def test_text_and_missing_files_are_not_workbooks(tmp_path):
    assert not any(map(is_workbook, (CSV.encode(), tmp_path, tmp_path / "gone.xlsx")))


@pytest.mark.parametrize(
    "data", [xlsx(CELLS)[:900], zipped({"word/document.xml": "<a/>"})], ids=["cut", "docx"]
)
def test_what_is_no_workbook_is_refused(data):
    with pytest.raises(InputError, match=r"party: is neither text nor a workbook"):
        read_workbook(data, "party")


def test_a_workbook_that_would_fill_the_memory_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ9000"] = 1
    for data in (saved(book), zipped({"content.xml": " " * 21_000_000})):
        with pytest.raises(TooLargeError, match="Copy the table"):
            read_workbook(data, "party")


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_roster_in_a_workbook_keeps_modifiers_whose_plus_was_dropped(write):
    rows = [["Party"], [], [None, "Name", "HP", "Str", "Dex", "Con", "Weapon"]]
    rows += [[None, "Ægir", 12, 16, 12, 14, "maul 2d6+3"], [None, "Bo", 9, 3, -1, 2]]
    imported = import_fighters(write(rows))
    assert [each.fighter.summary() for each in imported.fighters] == [
        "12 hp, Str 16 Dex 12 Con 14, maul 2d6+3",
        "9 hp, Str 16 Dex 8 Con 14",
    ]
