"""The `sevt` objects of the R package stagedtrees: as dictionaries, and as RDS files (by rdata).

`tree` lists each variable's levels. `stages` has, for each variable but the first, the name of each
node's stage, the last predecessor varying fastest. `prob` has a vector for each such name.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan, prod
from typing import Any

import numpy as np

from cstree_alg.errors import InputError, LimitError, listing
from cstree_alg.files import PathLike, read_bytes
from cstree_alg.io.exchange.parts import (
    assemble,
    float_vectors,
    note,
    optional,
    parsing,
    split,
    stages_in_order,
)
from cstree_alg.model.cstree import CStree
from cstree_alg.model.staged_tree import MAX_LEAVES, StagedTree
from cstree_alg.model.variables import Variable, as_variables, label_text, quoted
from cstree_alg.numeric.distribution import Distribution
from cstree_alg.numeric.layout import Stage


def _check_size(variables: Sequence[Variable]) -> None:
    if prod(variable.card for variable in variables) > MAX_LEAVES:
        raise LimitError(f"Stage vectors list every node, so allow at most {MAX_LEAVES:,} leaves.")


def to_stagedtrees(model: object) -> dict[str, Any]:
    """A model, distribution or fit as the `tree`, `stages` and `prob` of an R `sevt` object.

    It costs time in proportion to the number of nodes.

    >>> to_stagedtrees(CStree({"A": ["a", "b"], "B": ["x", "y"]}, stages={"B": [{}]}))
    {'tree': {'A': ['a', 'b'], 'B': ['x', 'y']}, 'stages': {'B': ['1', '1']}}
    """
    tree, distribution = split(model)
    variables = tree.variables
    _check_size(variables)
    if isinstance(tree, CStree):
        vectors = tuple(staging.stage_vector for staging in tree.stagings)
    else:
        vectors = tree.stage_vectors()
    levels = {variable.name: list(map(label_text, variable.outcomes)) for variable in variables}
    for name, texts in levels.items():
        if len(set(texts)) < len(texts):
            raise InputError(
                f"Levels in R are text, so two outcomes of {quoted(name)} would clash."
            )
    if retyped := [quoted(v.name) for v in variables if list(v.outcomes) != levels[v.name]]:
        note(f"Levels in R are text, so the outcomes of {listing(retyped)} become text.")
    stages = {v.name: [str(n + 1) for n in x] for v, x in zip(variables, vectors, strict=True)}
    del stages[variables[0].name]
    sevt: dict[str, Any] = {"tree": levels, "stages": stages}
    if distribution is not None:
        sevt["prob"] = {
            name: {str(number): vector for number, vector in enumerate(listed, start=1)}
            for name, listed in float_vectors(distribution).items()
        }
    return sevt


def _stage_names(stages: Mapping[str, Any], name: str, nodes: int) -> list[Hashable]:
    """A whole stage vector. As in R, a shorter one repeats."""
    if name not in stages:
        raise InputError(f"`stages` has no vector for {quoted(name)}.")
    vector = np.atleast_1d(stages[name]).tolist()
    if (
        not vector
        or nodes % len(vector)
        or not all(isinstance(x, str | int | float) for x in vector)
    ):
        raise InputError(f"`stages` must name a stage for the {nodes} nodes of {quoted(name)}.")
    texts: list[Hashable] = [f"{x:.15g}" if isinstance(x, float) else str(x) for x in vector]
    return texts * (nodes // len(vector))


def from_stagedtrees(sevt: Mapping[str, Any]) -> CStree | StagedTree | Distribution:
    """The inverse of `to_stagedtrees`: a CStree if every stage is a context, else a staged tree.

    With `prob`, it is a distribution on that tree. It costs time in proportion to the leaves.

    >>> stages = {"B": ["1", "2"], "C": ["1", "2", "1", "3"]}
    >>> print(from_stagedtrees({"tree": {"A": 2, "B": 2, "C": 2}, "stages": stages}))
    CStree in the order A, B, C
      C: B=0
    """
    with parsing("a sevt object, with `tree`, `stages` and perhaps `prob`"):
        variables = as_variables({str(name): x for name, x in sevt["tree"].items()})
        _check_size(variables)
        names, cards = [v.name for v in variables], [v.card for v in variables]
        prob = {
            name: {str(key): np.ravel(p).astype(float).tolist() for key, p in listed.items()}
            for name, listed in (sevt.get("prob") or {}).items()
        }
        vectors: list[list[Hashable]] = [[next(iter(prob.get(names[0], ())), "1")]]
        for k in range(1, len(names)):
            vectors.append(_stage_names(sevt["stages"], names[k], prod(cards[:k])))
    model: CStree | StagedTree = StagedTree.from_stage_vectors(variables, vectors)
    if isinstance(model, StagedTree) and model.is_cstree():
        model = model.to_cstree()

    def vector_of(stage: Stage) -> list[float] | None:
        level, node = names.index(stage.variable), 0
        for v in variables[:level]:
            node = node * v.card + v.index(stage.context.get(v.name, v.outcomes[0]))
        vector = prob.get(stage.variable, {}).get(str(vectors[level][node]))
        if vector is None:
            raise InputError(f"`prob` has no vector for {stage}.")
        return None if all(map(isnan, vector)) else vector

    return assemble(model, map(vector_of, stages_in_order(model))) if prob else model


@dataclass
class _RValue:
    """A value with R attributes."""

    value: Any
    attributes: dict[str, Any]

    def to_r(self, converter: Any) -> Any:
        result = converter.convert_to_r_object(self.value)
        result.attributes = converter.convert_to_r_attributes(self.attributes)
        result.info.attributes, result.info.object = True, "class" in self.attributes
        return result


def write(value: object) -> bytes:
    """A file that `readRDS` reads as a `sevt` object."""
    rdata, sevt = optional("rdata"), to_stagedtrees(value)
    if any("\0" in text for name, texts in sevt["tree"].items() for text in (name, *texts)):
        raise InputError("R cannot hold a name or a label with a null character; rename it.")
    for key in ("tree", "stages"):
        sevt[key] = {name: np.array(texts, object) for name, texts in sevt[key].items()}
    for name, listed in sevt.get("prob", {}).items():
        attributes = {"names": sevt["tree"][name], "n": np.nan}
        listed.update({key: _RValue(np.array(p), attributes) for key, p in listed.items()})
    whole = _RValue(list(sevt.values()), {"names": np.array(list(sevt)), "class": "sevt"})
    data = rdata.conversion.convert_python_to_r_data(
        whole, constructor_dict={_RValue: _RValue.to_r}
    )
    return rdata.unparser.unparse_data(data)


def read(path: PathLike) -> CStree | StagedTree | Distribution:
    """The `sevt` object that `saveRDS` wrote. Its counts and its score are left out."""
    raw, rdata = read_bytes(path), optional("rdata")
    with parsing("an RDS file"):
        sevt = rdata.conversion.convert(rdata.parser.parse_data(raw, extension=".rds"))
    return from_stagedtrees(sevt)
