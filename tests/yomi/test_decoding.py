"""Bytes to text, for every file that is read."""

import pytest

from yomi.core.text import decode
from yomi.errors import InputError


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name;HP\nMałgorzata;9\nŚwiętosław;12\n", "cp1250"),
        ("Name;HP\nJiří;9\nPřemysl;12\n", "cp1250"),
        ("Имя;HP\nОльга;9\nТролль;12\n", "cp1251"),
        ("Name;HP\nSøren;9\nBjørn;12\n", "cp1252"),
        ("Name,HP\nZoë,9\n", "utf-8"),
        ("\x1b[31mZoë\x1b[0m: HP 9\n", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_names_survive_any_usual_encoding(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_at_the_end_of_a_long_file(encoding):
    assert decode(("Rat,1\n" * 50_000 + "François,9").encode(encoding), "f").endswith("François,9")


def test_other_bytes_are_refused():
    with pytest.raises(InputError, match="is not a text file"):
        decode(bytes(range(256)), "f")
