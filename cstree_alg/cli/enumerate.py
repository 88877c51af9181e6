"""`cstree-alg enumerate`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import cache
from itertools import groupby, islice
from json import dumps
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from cstree_alg.cli.options import Binary, Cards, Json, read_space
from cstree_alg.cli.output import progress_bar
from cstree_alg.errors import InputError, LimitError, whole
from cstree_alg.files import atomic_file
from cstree_alg.model.cstree import CStree
from cstree_alg.progress import no_progress

MAX_LISTED = 10**11
"""The largest space that is listed without `--limit`."""

_STEP = 1024


def enumerate_trees(
    *,
    p: Binary = None,
    cards: Cards = None,
    max_context: int | None = None,
    up_to: Literal["equivalence", "symmetry"] | None = None,
    start: int = 0,
    limit: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    output: Annotated[Path | None, Parameter(name=["-o", "--output"])] = None,
    json: Json = False,
) -> None:
    """List or sample the CStrees of a space, over all causal orders.

    Parameters
    ----------
    max_context
        The most variables that a stage may fix.
    up_to
        List one tree for each model, or for each orbit under renaming variables and outcomes.
    start
        Begin at the tree with this rank.
    limit
        Stop after this many trees.
    sample
        Draw this many trees, independently and exactly uniformly.
    seed
        Makes a sample repeatable.
    output
        Write the trees to this file, as JSON Lines.
    json
        Print one model file a line.
    """
    from cstree_alg.enumeration.boxes import describe
    from cstree_alg.enumeration.spaces import cstrees
    from cstree_alg.numeric.seeds import generator

    if (up_to is not None) + (sample is not None) + (start != 0) > 1:
        raise InputError("Give only one of --up-to, --sample and --start.")
    if seed is not None and sample is None:
        raise InputError("--seed belongs to a sample; add --sample N.")
    sizes = [
        whole(n, f"--{k}", 1) for k, n in [("limit", limit), ("sample", sample)] if n is not None
    ]
    space = cstrees(read_space(p, cards), max_context=max_context)
    if whole(start, "--start", 0) >= space.count:
        raise InputError(f"--start must be less than the number of trees, {space.count}.")
    most = space.up_to(up_to).most if up_to else space.count - start
    total = min(sizes if sample else [*sizes, most])
    if total > MAX_LISTED:
        raise LimitError(
            f"Listing more than {MAX_LISTED:,} CStrees on {describe(space.cards)} would not "
            "finish; take fewer with --limit N or --sample N."
        )
    with (
        progress_bar("Listing") as bar,
        atomic_file(output) if output else nullcontext() as file,
    ):
        trees: Iterator[CStree]
        if sample:
            rng = generator(seed)
            trees = (space.sample(rng) for _ in range(total))
        elif up_to:
            trees = space.up_to(up_to).trees(progress=no_progress if limit else bar)
        else:
            trees = space.between(start, start + total)
        lines, done = islice(_json_lines(trees) if json or output else map(str, trees), total), 0
        while chunk := list(islice(lines, min(done + 1, _STEP))):
            text = "\n".join(chunk) + "\n"
            file.write(text.encode()) if file else sys.stdout.write(text)
            done += len(chunk)
            if limit or not up_to:
                bar(done, total)


def _json_lines(trees: Iterable[CStree]) -> Iterator[str]:
    """Each tree's `to_document` as text. Trees in one order share the text of their contexts."""
    from cstree_alg.io.model_file import to_document

    for variables, group in groupby(trees, attrgetter("variables")):
        blank = CStree(variables)
        opening = dumps(to_document(blank)).removesuffix("}")
        keys = [f"{dumps(name)}: [" for name in blank.names]
        context = cache(lambda face, blank=blank: dumps(dict(blank.context(face))))
        for tree in group:
            levels = [
                f"{key}{', '.join(map(context, staging.faces))}]"
                for key, staging in zip(keys, tree.stagings, strict=True)
                if staging.faces
            ]
            yield f'{opening}, "stages": {{{", ".join(levels)}}}}}' if levels else opening + "}"
