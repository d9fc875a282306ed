"""Run the examples in the README and the manual.

A `pycon` block is a doctest. In a `console` block, each `$ yomi ...` line is run and must print the
lines under it, where `...` matches anything. A block with `title="name"` is first saved as that file.
Commands, flags and source files that are only mentioned must exist.
"""

import doctest
import importlib
import re
import shlex
from pathlib import Path

import click
import pytest

from yomi.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
RUN = ("console", "pycon")
CONTEXT = click.Context(main)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def each_page(having):
    """A page with nothing to check gets no test, rather than one that always passes."""
    return pytest.mark.parametrize("page", list(filter(having, PAGES)), ids=lambda page: page.name)


def check_console(run, block):
    before, *examples = re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)
    assert examples and not before, f"a console block starts with `$ `:\n{block}"
    for example in examples:
        command, _, expected = example.partition("\n")
        assert expected.strip(". \n"), f"any output would pass: {command}"
        words, typed = shlex.split(command, comments=True), None
        if words[0] == "printf":
            typed, words = words[1].replace("\\n", "\n"), words[3:]
        assert words[0] == "yomi", f"only yomi commands can be checked: {command}"
        refused = expected.startswith("Error:")
        result = run(*words[1:], input=typed, status=2 if refused else 0)
        printed = result.stderr if refused else result.stdout
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"$ {command}\n{printed}"


@each_page(lambda page: any(language in RUN for language, _, _ in blocks(page)))
def test_examples_print_what_the_page_says(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    names = {"__name__": "__main__"}
    for language, info, block in blocks(page):
        if title := re.search(r'title="(.+)"', info):
            Path(title[1]).write_text(block, encoding="utf-8")
        if language == "console":
            check_console(run, block)
        if language == "pycon":
            examples = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(examples, clear_globs=False)
            assert tried and not failed
            names = examples.globs


def test_no_example_escapes_being_run():
    others = [(page.name, text) for page in PAGES for kind, _, text in blocks(page) if kind not in RUN]
    assert [each for each in others if re.search(r"^(\$|>>>) ", each[1], re.MULTILINE)] == []
    assert [page.name for page in PAGES if "```" in prose(page)] == []


def test_commands_that_are_only_shown_have_those_flags():
    shown = [span for page in PAGES for span in re.findall(r"`(yomi [^`]+)`", prose(page))]
    scripts = "".join(text for page in PAGES for kind, _, text in blocks(page) if kind == "sh")
    shown += re.findall(r"\byomi [^#|>\n]+", scripts.replace("\\\n", ""))
    assert shown
    for line in shown:
        _, name, *words = line.split()
        if name.islower() and not name.startswith("-"):
            assert name in main.list_commands(CONTEXT), line
            known = {
                flag for each in main.get_command(CONTEXT, name).get_params(CONTEXT) for flag in flags(each)
            }
            assert {word for word in words if re.fullmatch(r"--[a-z-]+", word)} <= known, line


def flags(parameter):
    return *parameter.opts, *parameter.secondary_opts


def test_source_files_that_are_named_exist():
    path = r"`((?:yomi|solver|trainer|tests|benchmarks|scripts|data|\.ci)/[\w./-]*)`"
    named = [(page.name, found) for page in PAGES for found in re.findall(path, prose(page))]
    assert named
    # In a checkout, the data is beside the package.
    assert [each for each in named if not (ROOT / each[1].replace("yomi/data", "data")).exists()] == []


@each_page(lambda page: LINK.search(prose(page)))
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("package", ["solver", "trainer", "yomi", "yomi.importers", "yomi.design"])
def test_every_public_name_exists_and_is_shown_as_code(package):
    """As a whole word, and not in a command line: prose that says "report" or `yomi sweep` shows nothing."""
    module = importlib.import_module(package)
    code = [span for page in PAGES for span in re.findall(r"`([^`]+)`", prose(page))]
    code += [text for page in PAGES for kind, _, text in blocks(page) if kind in ("pycon", "python")]
    words = set(re.findall(r"\w+", " ".join(each for each in code if not each.startswith(("yomi ", "-")))))
    assert [name for name in module.__all__ if name not in words or not hasattr(module, name)] == []
