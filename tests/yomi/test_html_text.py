"""Pasted HTML, as the importers and the reader of matrices see it."""

import pytest

from yomi.core.html_text import html_rows
from yomi.importers.text.markup import plain_line


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('<h1><img src="x.png" alt="pic"><font color=red>Goblin</font></h1>', "Goblin"),
        ('<style>p {color: red}</style><a title="a>b">Goblin</a><o:p></o:p>', "Goblin"),
        ("<dt>Hit Points</dt><dd>7<sup>1</sup> (2d6)</dd>", "Hit Points 7 (2d6)"),
        ("flees if hp <half, bite <d6>", "flees if hp <half, bite <d6>"),
        ("&lt;b&gt;R&amp;D", "<b>R&D"),
        ('[Goblin](https://example.org/Goblin_(5e) "A goblin")', "Goblin"),
        ("Goblin ![a](my pic.png){top:3px}", "Goblin"),
        ("AC 3 [16](shield)", "AC 3 [16](shield)"),
    ],
)
def test_a_line_loses_its_markup_and_none_of_its_words(source, shown):
    assert plain_line(source) == shown


def test_a_table_gives_its_cells_with_their_spans_and_lines():
    table = "<table>\n<tr><th colspan='2'><img alt=Ansa></th> x\n<tr><td rowspan=3>6<ref>1</ref>0<td>a<br>b"
    rows = [(line, [(c.text, c.columns, c.rows) for c in cells]) for line, cells in html_rows(table)]
    assert rows == [(1, [("Ansa", 2, 1)]), (2, [("60", 1, 3), ("a b", 1, 1)])]
