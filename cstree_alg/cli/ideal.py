"""`cstree-alg ideal`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from cstree_alg.algebra.deadline import TIME_LIMIT
from cstree_alg.cli.options import Json
from cstree_alg.cli.output import print_json
from cstree_alg.errors import InputError

if TYPE_CHECKING:
    from cstree_alg.algebra.ideal import Ideal
    from cstree_alg.model.measures import Model


def ideal(
    model: Path,
    /,
    *,
    kind: Literal["vanishing", "stages", "markov", "map"] = "vanishing",
    statement: Annotated[list[str] | None, Parameter(consume_multiple=False)] = None,
    saturate: bool = False,
    export: Literal["macaulay2", "singular"] | None = None,
    output: Annotated[Path | None, Parameter(name=("-o", "--output"))] = None,
    engine: Literal["flint", "singular"] = "flint",
    time_limit: float = TIME_LIMIT,
    json: Json = False,
) -> None:
    """Compute a model's vanishing ideal, or export an ideal or map as a script.

    Parameters
    ----------
    model
        A model file: a CStree, with or without targets, or a general staged tree.
    kind
        The prime ideal, the stages' quadrics, the context graphs' Markov ideal, or (with --export)
        the polynomial map.
    statement
        Take the ideal of this statement about the model's variables instead. May be repeated.
    saturate
        Saturate by all marginal probabilities.
    export
        Print a script for this system instead.
    output
        Write the script to this file.
    engine
        What finds the vanishing ideal. Singular must be installed to be used.
    time_limit
        Seconds that each computation may take before it is undecided.
    """
    import cstree_alg
    from cstree_alg.files import check_writable, write_file
    from cstree_alg.io.model_file import load_structure

    if export is None and (output or kind == "map"):
        raise InputError("-o and --kind map write a script; add --export macaulay2 or singular.")
    if export and json:
        raise InputError("--export prints a script, so leave out --json.")
    if statement and kind != "vanishing":
        raise InputError("Give only one of --statement and --kind.")
    if engine != "flint" and (statement or kind != "vanishing"):
        raise InputError("--engine applies to the vanishing ideal only.")
    check_writable(output, model)
    tree: Any = load_structure(model)
    if kind == "map":
        result: Any = cstree_alg.parametrization(tree)
    elif statement:
        result = cstree_alg.ci_ideal(statement, tree, time_limit=time_limit)
    elif kind == "vanishing":
        result = cstree_alg.vanishing_ideal(tree, engine=engine, time_limit=time_limit)
    else:
        build = cstree_alg.stage_ideal if kind == "stages" else cstree_alg.markov_ideal
        result = build(tree, time_limit=time_limit)
    if saturate and (statement or kind in ("stages", "markov")):  # a kernel is saturated
        result = result.saturate()
    if export and output:
        write_file(output, result.script(export))
    elif export:
        print(result.script(export), end="")
    else:
        (print_json if json else _print_summary)(_summary(result.minimized(), tree))


def _summary(found: Ideal, tree: Model) -> dict[str, Any]:
    from cstree_alg.algebra.balance import find_imbalance

    imbalance = find_imbalance(tree)
    return {
        "dimension": found.dimension,
        "degree": found.degree,
        "generators": found.generator_texts(),
        "generator_degrees": {str(degree): n for degree, n in found.generator_degrees.items()},
        "balanced": imbalance is None,
        "imbalance": imbalance and str(imbalance),
        "symbols": found.ring.legend,
    }


def _print_summary(summary: dict[str, Any]) -> None:
    from cstree_alg.model.context import Context

    counts = [f"{n} of degree {degree}" for degree, n in summary["generator_degrees"].items()]
    print(f"Dimension {summary['dimension']}, degree {summary['degree']}.")
    how = "balanced." if summary["balanced"] else f"not balanced. {summary['imbalance']}"
    print(f"The tree is {how}")
    print(f"Minimal generators: {', '.join(counts) or 'none'}.")
    for generator in summary["generators"]:
        print(f"  {generator}")
    name, outcome = list(summary["symbols"].items())[-1]
    shown = Context(outcome) if isinstance(outcome, dict) else f"the leaf {tuple(outcome)!r}"
    print(f"Indices are positions of outcomes: {name} is the probability of {shown}.")
