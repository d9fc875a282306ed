import re

import click
import pytest

from yomi.cli import main


def test_the_commands_that_most_people_need_come_first(run):
    first = run("--help").stdout.partition("Start here:")[2].partition("\n\n")[0]
    assert re.findall(r"^  (\w+)", first, re.MULTILINE) == ["serve", "table", "solve", "import", "train"]


@pytest.mark.parametrize("name", main.list_commands(None))
def test_help_has_every_option_once_and_a_long_list_leads_with_the_usual(run, name):
    said = run(name, "--help").stdout
    options = [each for each in main.get_command(None, name).params if isinstance(each, click.Option)]
    for each in options:
        assert len(re.findall(rf"^  (-[-\w]+, )*{each.opts[-1]}[ ,\n]", said, re.MULTILINE)) == 1
    assert ("Usual options:" in said) == (len(options) > 8)
