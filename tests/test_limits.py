"""Past a limit, and after Ctrl-C, a command says one line and leaves nothing behind."""

import sys

import pytest

import cstree_alg as ca
from tests.oversized import ENDLESS, REFUSED, press_ctrl_c, start, wait_for, write_inputs
from tests.support import cli

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files and signals")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_inputs(path := tmp_path_factory.mktemp("inputs"))
    return path


@pytest.mark.parametrize("line", REFUSED)
def test_a_refusal_is_one_line(line, folder, monkeypatch):
    monkeypatch.chdir(folder)
    before = set(folder.iterdir())
    ran = cli(*line.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (3, "", 1)
    assert {path.name for path in set(folder.iterdir()) - before} <= {"__pycache__"}


@pytest.mark.parametrize("line", [line for line in ENDLESS if line.startswith(("enum", "sample"))])
def test_ctrl_c_while_writing_leaves_no_file(line, folder):
    before = set(folder.iterdir())
    process = start(line, folder)
    wait_for(lambda: any(path.stat().st_size for path in set(folder.iterdir()) - before))
    assert (press_ctrl_c(process), process.returncode) == ("error: Interrupted.\n", 130)
    assert set(folder.iterdir()) == before


def test_a_family_given_for_its_variables_is_not_listed():
    family = ca.cstrees(5)
    assert ca.count_cstrees(family) == family.count
    assert ca.cstrees(family, max_context=2) == ca.cstrees(5, max_context=2)
    assert len(ca.ci_ideal("X1 _||_ X2", family).generators) == 1
    with pytest.raises(ca.InputError, match="its bound separately"):
        ca.count_cstrees(ca.cstrees(5, max_context=1))
