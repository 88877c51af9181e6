"""`cstree-alg targets`."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from cstree_alg.cli.options import Json
from cstree_alg.cli.output import print_json, progress_bar
from cstree_alg.errors import InputError, LimitError, listing

if TYPE_CHECKING:
    from cstree_alg.interventions.complete import Stages
    from cstree_alg.interventions.splits import Split
    from cstree_alg.model.cstree import CStree

_MORE = "  … (--limit lists more)"


def targets(
    model: Path,
    /,
    *,
    candidates: Literal["contexts", "variables", "stages", "complete", "none"] = "contexts",
    limit: int = 20,
    json: Json = False,
) -> None:
    """List a tree's complete targets, and the single targets that would split its class.

    Parameters
    ----------
    model
        A model file. If it has targets, they are tested for completeness, and its class is the
        interventional one.
    candidates
        The targets to try on the class: each variable within each stagewise context, whole
        variables, single stages, every complete target, or none.
    limit
        The most complete targets, splits, parts and members of a part to list.
    """
    from cstree_alg.independence.classes import class_size
    from cstree_alg.interventions.complete import complete_blocks, complete_targets, is_complete
    from cstree_alg.interventions.graphs import as_interventional
    from cstree_alg.interventions.splits import target_splits
    from cstree_alg.io.model_file import load_structure
    from cstree_alg.model.variables import quoted

    if limit < 1:
        raise InputError(f"--limit takes a number from 1 up; got {limit}.")
    structure = load_structure(model)
    given = as_interventional(structure)
    answers = {regime: is_complete(given, regime=regime) for regime in given.regimes[1:]}
    reasons = {regime: answer.evidence.explanation for regime, answer in answers.items()}
    blocks = len(complete_blocks(given.tree))
    listed = list(islice(complete_targets(given.tree), min(limit, 1 << 62)))
    report: dict[str, Any] = {
        "targets": {r: {"complete": bool(a), "reason": reasons[r]} for r, a in answers.items()},
        "blocks": blocks,
        "complete_targets": list(map(_written, listed)),
    }
    if not json:
        for regime, answer in answers.items():
            print(f"Target {quoted(regime)} is complete." if answer else reasons[regime])
        _print_complete(given.tree, blocks, listed)
    if candidates != "none":
        try:
            size = class_size(structure)
        except LimitError as error:
            raise LimitError(f"{error} With --candidates none, it is not counted.") from None
        with progress_bar("Splitting the class") as progress:
            splits = target_splits(structure, candidates=candidates, progress=progress)
        shown = [_split(split, limit) for split in splits[:limit]]
        report |= {"class_size": size, "n_splits": len(splits), "splits": shown}
        if not json:
            _print_splits(given.tree, size, splits, limit)
    if json:
        print_json(report)


def _written(target: Stages) -> dict[str, list[dict[str, Any]]]:
    """A target as a model file has it."""
    return {name: list(map(dict, stages)) for name, stages in target.items()}


def _split(split: Split, limit: int) -> dict[str, Any]:
    parts = split.parts and [
        {"size": len(part), "orders": [[v.name for v in m.variables] for m in part[:limit]]}
        for part in split.parts
    ]
    return {"target": _written(split.target), "remaining": split.remaining, "parts": parts}


def _text(tree: CStree, target: Stages) -> str:
    """A variable that is targeted at every stage is just named."""
    from cstree_alg.model.variables import quoted

    return " and ".join(
        quoted(name)
        if len(stages) == tree.stagings[tree.position(name)].n_stages
        else f"{quoted(name)} at {listing(stages, most=8, separator='; ')}"
        for name, stages in target.items()
    )


def _print_complete(tree: CStree, blocks: int, listed: list[Stages]) -> None:
    print("Complete targets:", f"{2**blocks - 1:,}" if blocks < 40 else f"2^{blocks} − 1")
    for target in listed:
        print(f"  {_text(tree, target)}")
    if len(listed) < 2**blocks - 1:
        print(_MORE)


def _print_splits(tree: CStree, size: int, splits: list[Split], limit: int) -> None:
    from cstree_alg.model.variables import quoted

    print(f"Single targets that split the class of {size:,}: {len(splits):,}")
    for split in splits[:limit]:
        print(f"  {_text(tree, split.target)}: leaves {split.remaining:,}")
        for part in (split.parts or ())[:limit]:
            orders = (" < ".join(quoted(v.name) for v in member.variables) for member in part)
            print(f"    part of {len(part):,}: {listing(orders, most=2, separator='; ')}")
        if len(split.parts or ()) > limit:
            print(f"  {_MORE}")
    if len(splits) > limit:
        print(_MORE)
