"""`cstree-alg sample`."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from cstree_alg.errors import InputError
from cstree_alg.files import check_writable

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


def sample(
    model: Path,
    /,
    *,
    n: Annotated[int, Parameter(name=["--rows", "-n"])] = 1000,
    seed: int | None = None,
    regime: str | None = None,
    random_parameters: bool = False,
    output: CsvOutput = None,
) -> None:
    """Draw independent rows from a fitted model, as CSV.

    Args:
        model: A model file with probabilities, such as `fit -o` writes.
        n: The number of rows; of each regime, for an interventional model.
        seed: The same seed gives the same rows.
        regime: Draw from this regime only.
        random_parameters: Draw the probabilities too, uniformly for each stage.
    """
    from cstree_alg.io.model_file import load_structure
    from cstree_alg.io.tables import csv_chunks
    from cstree_alg.numeric.distribution import generator, random_distribution
    from cstree_alg.numeric.sampling import sample_batches

    check_writable(output, model)
    rng = generator(seed)
    if random_parameters:
        distribution = random_distribution(load_structure(model), rng=rng)
    else:
        distribution = load_distribution(model, otherwise=", or add --random-parameters")
    emit(csv_chunks(sample_batches(distribution, n, rng=rng, regime=regime)), output)
