import random
from contextlib import suppress

import pytest

from yomi.design.axes import read_values
from yomi.errors import InputError, TooLargeError


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("8..11", "8 9 10 11"),
        ("10 .. 17 : 3", "10 13 16"),
        ("2..−1", "2 1 0 -1"),
        ("90..110:10", "90 100 110"),
        ("0.1..0.3", "0.1 0.2 0.3"),
        ("0…1:0.5", "0 0.5 1"),
        ("0,1..0,3;0,5", "0.1 0.2 0.3 0,5"),
        ("5%..15%:5", "5% 10% 15%"),
        ("1,4..5,9,", "1 4 5 9"),
        ("3..3", "3"),
        ("d4..d12", "d4 d6 d8 d10 d12"),
        ("1D6..3d6", "d6 2d6 3d6"),
        ("d6-1..d6+1", "d6-1 d6 d6+1"),
        ("small, Large", "small Large"),
    ],
)
def test_ranges_and_lists(text, labels):
    assert [label for label, _ in read_values(text)] == labels.split()


def test_tables_stay_whole_and_none_unsets():
    values = [value for _, value in read_values('{name="axe, big",damage="d8"},None,[8,5]')]
    assert values == [{"name": "axe, big", "damage": "d8"}, None, [8, 5]]


@pytest.mark.parametrize(
    ("text", "mend"),
    [
        ("8-18", "8..18"),
        ("1..5:0", "above 0"),
        ("1..", "not a range"),
        ("small..huge", "not a range"),
        ("d4..2d6", "more than one thing"),
        ("1m..5ft", "one unit"),
    ],
)
def test_unclear_ranges_are_refused(text, mend):
    with pytest.raises(InputError, match=mend):
        read_values(text)


@pytest.mark.parametrize("text", ["1..999999999", "1..9000,1..9000", "0..999999999:0.000000001"])
def test_too_many_values(text):
    with pytest.raises(TooLargeError):
        read_values(text)


def test_any_text_is_read_or_refused():
    rng = random.Random(1)
    pieces = [*"019d.,;:-+% {}[]\"'=", "..", "..", "d6", "ft", "²", "٣"]
    read = 0
    for _ in range(5_000):
        with suppress(InputError):
            read += bool(read_values("".join(rng.choices(pieces, k=rng.randint(0, 7)))))
    assert 1_000 < read < 5_000
