"""What `sample` and `predict` share: a fitted model in, and CSV out."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from cstree_alg.errors import InputError

if TYPE_CHECKING:
    from cstree_alg.numeric.distribution import Distribution

CsvOutput = Annotated[
    Path | None, Parameter(name=["--output", "-o"], help="Write the CSV to this file.")
]


def load_distribution(path: Path, *, otherwise: str = "") -> Distribution:
    """The distribution in a model file, which must have parameters."""
    from cstree_alg.io.model_file import load
    from cstree_alg.numeric.distribution import Distribution

    if isinstance(value := load(path), Distribution):
        return value
    raise InputError(
        f"{path} has no probabilities; estimate them with "
        f"`cstree-alg fit {path} TABLE -o FITTED.json`{otherwise}."
    )


def emit(chunks: Iterable[str], output: Path | None) -> None:
    """Write text to a file, or print it."""
    from cstree_alg.io.tables import write_chunks

    if output is None:
        sys.stdout.writelines(chunks)
    else:
        write_chunks(chunks, output)
