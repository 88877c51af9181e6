"""The command line explains itself, and the manual names all of it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cstree_alg
from cstree_alg.cli.main import COMMANDS
from tests.support import case_path, cli

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_described(name):
    assert re.search(rf"\b{name} +[A-Z]\w+ \w", cli("--help").out)
    assert f"| `{name}" in (DOCS / "commands.md").read_text(encoding="utf-8")


def test_the_help_shows_a_statement_as_it_is_typed():
    assert "_||_" in cli("holds", "--help").out


def test_the_api_page_lists_every_public_name():
    listed = set(re.findall(r"`(\w+)`", (DOCS / "api.md").read_text(encoding="utf-8")))
    assert set(cstree_alg.__all__) - listed == set()


def test_output_is_utf_8_in_any_locale():
    words = [sys.executable, "-m", "cstree_alg", "holds", case_path("figure-1"), "X1 _||_ X3"]
    out = subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "⊥" in out.decode()
