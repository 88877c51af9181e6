"""Strategies for what is built on a tree: equivalent trees, targets, parameters and data."""

from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
from hypothesis import strategies as st

from cstree_alg.errors import InputError, whole
from cstree_alg.independence.classes import equivalence_class
from cstree_alg.interventions.complete import Stages, complete_blocks, named_stages
from cstree_alg.model.cstree import CStree
from cstree_alg.model.interventional import InterventionalCStree
from cstree_alg.model.measures import Model
from cstree_alg.numeric.distribution import Distribution
from cstree_alg.numeric.layout import layout_of
from cstree_alg.numeric.table import Table
from cstree_alg.testing.trees import Spaces, Variables, cstrees, spaces

_MEMBERS = 720
"""The second tree of a pair is among this many members of the class: all, up to six variables."""


def _as_strategy(given: object, kind: Any) -> st.SearchStrategy[Any]:
    """A strategy, one fixed model of the right kind, or by default any CStree."""
    if given is None:
        return cstrees()
    if isinstance(given, st.SearchStrategy):
        return given
    if not isinstance(given, kind):
        raise InputError(f"Give a tree or a strategy for trees, such as cstrees(4), not {given!r}.")
    return st.just(given)


@st.composite
def _pairs(draw: st.DrawFn, trees: st.SearchStrategy[Any]) -> tuple[Any, Any]:
    first = draw(trees)
    steps = draw(st.integers(0, 5) | st.integers(0, _MEMBERS - 2))
    others = list(islice(equivalence_class(first), 1, steps + 2))
    return first, others[steps % len(others)] if others else first


def equivalent_pairs(
    trees: CStree | InterventionalCStree | st.SearchStrategy[Any] | None = None,
) -> st.SearchStrategy[tuple[Any, Any]]:
    """Two trees with one model, in different orders unless the first is alone in its class.

    `trees` gives the first, which may be interventional.

    >>> from cstree_alg.testing import simplest
    >>> [tree.names for tree in simplest(equivalent_pairs())]
    [('X1', 'X2'), ('X2', 'X1')]
    """
    return _pairs(_as_strategy(trees, CStree | InterventionalCStree))


def targets(tree: CStree, *, complete: bool = False) -> st.SearchStrategy[Stages]:
    """Non-empty sets of a tree's stages, by variable. They shrink to one early stage.

    With `complete` they are complete targets, and the empty one if the tree has no other.

    >>> from cstree_alg.testing import simplest
    >>> simplest(targets(CStree({"A": 2, "B": 2})), lambda target: "B" in target)
    {'B': [Context({'A': 0})]}
    """
    if not isinstance(tree, CStree):
        raise InputError("Targets belong to one CStree; interventional_cstrees draws both.")
    stages = ((k, face) for k, staging in enumerate(tree.stagings) for face in staging.stages)
    blocks = complete_blocks(tree) if complete else [frozenset({stage}) for stage in stages]
    if not blocks:
        return st.just({})
    chosen = st.lists(st.sampled_from(blocks), min_size=1, max_size=len(blocks))
    return chosen.map(lambda parts: named_stages(tree, frozenset().union(*parts)))


@st.composite
def _interventional(
    draw: st.DrawFn, trees: st.SearchStrategy[CStree], fewest: int, most: int, complete: bool
) -> InterventionalCStree:
    tree = draw(trees)
    drawn = draw(st.lists(targets(tree, complete=complete), min_size=fewest, max_size=most))
    return InterventionalCStree(tree, {f"I{k}": one for k, one in enumerate(drawn, start=1)})


def interventional_cstrees(
    trees: CStree | st.SearchStrategy[CStree] | None = None,
    *,
    min_targets: int = 1,
    max_targets: int = 2,
    complete: bool = False,
) -> st.SearchStrategy[InterventionalCStree]:
    """Trees with `targets` named I1, I2, ….

    >>> from cstree_alg.testing import simplest
    >>> simplest(interventional_cstrees()).targets
    {'I1': {'X1': [Context({})]}}
    """
    fewest = whole(min_targets, "min_targets", 0)
    most = whole(max_targets, "max_targets", fewest)
    return _interventional(_as_strategy(trees, CStree), fewest, most, complete)


@st.composite
def _distributions(
    draw: st.DrawFn, models: st.SearchStrategy[Any], least: int, most: int
) -> Distribution:
    model = draw(models)
    items = []
    for stage, places in layout_of(model).stages():
        weights = [draw(st.integers(least, most)) for _ in places]
        weights[0] += not any(weights)
        items.append((stage, [Fraction(weight, sum(weights)) for weight in weights]))
    return Distribution.from_items(model, items)


def exact_distributions(
    models: Model | st.SearchStrategy[Any] | None = None,
    *,
    positive: bool = True,
    max_weight: int = 20,
) -> st.SearchStrategy[Distribution]:
    """Distributions whose probabilities are fractions. Positive ones shrink to the uniform one.

    In each stage they are proportional to whole numbers up to `max_weight`. Stages often coincide,
    so a statement that fails on the model can still hold on a drawn distribution.

    >>> from cstree_alg.testing import simplest
    >>> simplest(exact_distributions()).probabilities("X1", {})
    (Fraction(1, 2), Fraction(1, 2))
    """
    most = whole(max_weight, "max_weight", 1)
    return _distributions(_as_strategy(models, Model), int(bool(positive)), most)


@st.composite
def _tables(draw: st.DrawFn, space: st.SearchStrategy[Variables], rows: int, count: int) -> Table:
    listed = draw(space)
    row = st.tuples(*(st.integers(0, v.card - 1) for v in listed), st.integers(1, count))
    cells = np.array(draw(st.lists(row, min_size=draw(st.integers(1, rows)), max_size=rows)))
    return Table(listed, cells[:, :-1], cells[:, -1])


def tables(
    space: Spaces | None = None, *, max_rows: int = 30, max_count: int = 50, **sizes: int
) -> st.SearchStrategy[Table]:
    """Frequency tables with at least one row. Empty cells and unseen outcomes are common.

    `space` and `sizes` are as for `cstrees`. With `max_count=1`, each row is one observation.

    >>> from cstree_alg.testing import simplest
    >>> simplest(tables()).to_dict()
    {'X1': [0], 'X2': [0]}
    """
    rows, count = whole(max_rows, "max_rows", 1), whole(max_count, "max_count", 1)
    return _tables(spaces(space, sizes), rows, count)
