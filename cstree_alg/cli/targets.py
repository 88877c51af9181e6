"""`cstree-alg targets`."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from cstree_alg.cli.options import Json
from cstree_alg.cli.output import print_json, progress_bar
from cstree_alg.errors import InputError, listing

if TYPE_CHECKING:
    from cstree_alg.interventions.complete import Stages
    from cstree_alg.interventions.splits import Split


def targets(
    model: Path,
    /,
    *,
    candidates: Literal["contexts", "variables", "stages", "complete"] = "contexts",
    contexts: Literal["minimal", "stagewise"] = "minimal",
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
        variables, single stages, or every complete target.
    contexts
        The contexts that define a complete target. The paper's are the minimal ones; the stagewise
        ones are cheap on large trees.
    limit
        The most complete targets, splits, and members of a part to list.
    """
    from cstree_alg.independence.classes import class_size
    from cstree_alg.interventions.complete import complete_blocks, complete_targets, is_complete
    from cstree_alg.interventions.graphs import as_interventional
    from cstree_alg.interventions.splits import target_splits
    from cstree_alg.io.model_file import load_structure

    if limit < 1:
        raise InputError(f"--limit takes a number from 1 up; got {limit}.")
    structure = load_structure(model)
    given = as_interventional(structure)
    answers = {r: is_complete(given, regime=r, contexts=contexts) for r in given.regimes[1:]}
    blocks = len(complete_blocks(given.tree, contexts=contexts))
    with progress_bar("Splitting the class") as progress:
        splits = target_splits(structure, candidates=candidates, progress=progress)
    report = {
        "targets": {
            regime: {"complete": bool(answer), "reason": answer.evidence.explanation}
            for regime, answer in answers.items()
        },
        "contexts": contexts,
        "blocks": blocks,
        "complete_targets": list(
            map(_written, islice(complete_targets(given.tree, contexts=contexts), limit))
        ),
        "class_size": class_size(structure),
        "n_splits": len(splits),
        "splits": [_split(split, limit) for split in splits[:limit]],
    }
    if json:
        print_json(report)
    else:
        _print_complete(report)
        _print_splits(report)


def _written(target: "Stages") -> dict[str, list[dict[str, Any]]]:
    """A target as a model file has it."""
    return {name: list(map(dict, stages)) for name, stages in target.items()}


def _split(split: "Split", limit: int) -> dict[str, Any]:
    parts = split.parts and [
        {"size": len(part), "orders": [[v.name for v in m.variables] for m in part[:limit]]}
        for part in split.parts
    ]
    return {"target": _written(split.target), "remaining": split.remaining, "parts": parts}


def _text(target: dict[str, list[dict[str, Any]]]) -> str:
    from cstree_alg.model.context import Context
    from cstree_alg.model.variables import quoted

    return " and ".join(
        f"{quoted(name)} at {listing(map(Context, stages), most=8, separator='; ')}"
        for name, stages in target.items()
    )


def _print_complete(report: dict[str, Any]) -> None:
    from cstree_alg.model.variables import quoted

    for regime, answer in report["targets"].items():
        print(f"Target {quoted(regime)} is complete." if answer["complete"] else answer["reason"])
    blocks, listed = report["blocks"], report["complete_targets"]
    count = f"{2**blocks - 1:,}" if blocks < 40 else f"2^{blocks} − 1"
    print(f"Complete targets, by the {report['contexts']} contexts: {count}")
    for target in listed:
        print(f"  {_text(target)}")
    if len(listed) < 2**blocks - 1:
        print("  … (--limit lists more)")


def _print_splits(report: dict[str, Any]) -> None:
    from cstree_alg.model.variables import quoted

    print(f"Single targets that split the class of {report['class_size']:,}: {report['n_splits']}")
    for split in report["splits"]:
        print(f"  {_text(split['target'])} leaves {split['remaining']:,}")
        for part in split["parts"] or ():
            orders = [" < ".join(map(quoted, order)) for order in part["orders"][:2]]
            more = ["…"] * (part["size"] > len(orders))
            print(f"    part of {part['size']:,}: {'; '.join(orders + more)}")
    if len(report["splits"]) < report["n_splits"]:
        print("  … (--limit lists more)")
