"""Runs every example in the README and in docs/, each page from top to bottom in an empty folder.

A `pycon` block is a doctest. In a `console` block, each `$ cstree-alg` line must exit with status
0, or with the status in a closing `# exit N`. A block after `<!-- file: NAME -->` is saved as NAME.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.support import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def run_command(line):
    words = shlex.split(line, comments=True)[2:]
    target = None
    if ">" in words:
        *words, _, target = words
    expected = re.search(r"# exit (\d)", line)
    ran = cli(*words)
    assert ran.status == (int(expected[1]) if expected else 0), f"{line}\n{ran.err}"
    if target:
        Path(target).write_text(ran.out, encoding="utf-8")


def run_python(text, names, page):
    test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    return test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for file, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        assert file or language != "python", "write Python examples as pycon, so that they run"
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "pycon":
            names = run_python(text, names, page)
        elif language == "console":
            for line in re.findall(r"^\$ cstree-alg .*", text, re.MULTILINE):
                run_command(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
