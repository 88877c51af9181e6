"""`cstree-alg sample`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from cstree_alg.cli.rows import CsvOutput, emit, load_distribution
from cstree_alg.files import check_writable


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
    from cstree_alg.numeric.distribution import random_distribution
    from cstree_alg.numeric.sampling import sample_batches
    from cstree_alg.numeric.seeds import generator

    check_writable(output, model)
    rng = generator(seed)
    if random_parameters:
        distribution = random_distribution(load_structure(model), rng=rng)
    else:
        distribution = load_distribution(model, otherwise=", or add --random-parameters")
    emit(csv_chunks(sample_batches(distribution, n, rng=rng, regime=regime)), output)
