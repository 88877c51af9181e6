"""What many tests need: the example models, and a way to run commands in this process."""

import contextlib
import io
import json
from pathlib import Path
from typing import NamedTuple

from cstree_alg.cli.main import run
from cstree_alg.io.model_file import load

CASES = Path(__file__).parent / "cases"


def case_path(name):
    return CASES / f"{name}.json"


def case(name):
    return load(case_path(name))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def cli(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    return Ran(status, out.getvalue(), err.getvalue())
