"""Strategies for variables, CStrees, staged trees and statements."""

from math import prod

from hypothesis import strategies as st

from cstree_alg.enumeration.boxes import as_bound
from cstree_alg.enumeration.spaces import SpaceLike, space_variables
from cstree_alg.errors import InputError, whole
from cstree_alg.model.cstree import CStree
from cstree_alg.model.staged_tree import Node, StagedTree
from cstree_alg.model.statements import Statement
from cstree_alg.model.variables import Outcome, Variable, label_text
from cstree_alg.testing.levels import stagings

Variables = tuple[Variable, ...]
Spaces = SpaceLike | st.SearchStrategy[Variables]

_ODDS = {1: 1, 2: 1, 3: 3}
"""Against 6 for each larger number of variables, since small spaces have few trees."""
_AWKWARD = ("yes", "a_b", "P. Work", "<140", "50%", '"x"', "=1+1", "a,b", "None", "NA", "01", "é")
_TEXTS = st.sampled_from(_AWKWARD) | st.text(st.characters(categories=["L", "N"]), min_size=1)
_LABELS: st.SearchStrategy[Outcome] = st.integers(2, 99) | st.booleans() | _TEXTS


@st.composite
def _variables(draw: st.DrawFn, sizes: range, cards: range, labelled: bool) -> Variables:
    most = draw(st.sampled_from(cards))  # so that all-binary spaces stay common
    sides = [draw(st.integers(cards.start, most)) for _ in range(sizes[-1])]
    p = draw(st.sampled_from([p for p in sizes for _ in range(_ODDS.get(p, 6))]))
    del sides[p:]  # the number of choices does not depend on p, so p can shrink alone
    if not labelled:
        return space_variables(sides)
    names = draw(st.lists(_TEXTS, min_size=p, max_size=p, unique=True))
    return tuple(
        Variable(name, draw(st.lists(_LABELS, min_size=n, max_size=n, unique_by=label_text)))
        for name, n in zip(names, sides, strict=True)
    )


def variables(
    *,
    min_variables: int = 2,
    max_variables: int = 5,
    min_outcomes: int = 2,
    max_outcomes: int = 3,
    labelled: bool = False,
) -> st.SearchStrategy[Variables]:
    """Tuples of variables X1, X2, …; with `labelled`, of awkward names and labels of mixed types.

    >>> from cstree_alg.testing import simplest
    >>> simplest(variables())
    (Variable('X1', [0, 1]), Variable('X2', [0, 1]))
    """
    fewest = whole(min_variables, "min_variables", 1)
    least = whole(min_outcomes, "min_outcomes", 1)
    return _variables(
        range(fewest, whole(max_variables, "max_variables", fewest) + 1),
        range(least, whole(max_outcomes, "max_outcomes", least) + 1),
        labelled,
    )


def spaces(
    space: Spaces | None, sizes: dict[str, int], most: int = 5
) -> st.SearchStrategy[Variables]:
    """The variables that a strategy's `space` argument stands for."""
    if space is None:
        sizes.setdefault("max_variables", max(most, sizes.get("min_variables", 0)))
        return variables(**sizes)  # type: ignore[arg-type]
    if sizes:
        raise InputError(f"Give either a space or {', '.join(sizes)}, not both.")
    if isinstance(space, st.SearchStrategy):
        return space.map(space_variables)
    return st.just(space_variables(space))


def _order(draw: st.DrawFn, listed: Variables) -> Variables:
    """A causal order. The listed one takes a single choice, whatever the number of variables."""
    return tuple(draw(st.permutations(listed))) if draw(st.integers(0, 7)) else listed


@st.composite
def _cstrees(
    draw: st.DrawFn, space: st.SearchStrategy[Variables], max_context: int | None, any_order: bool
) -> CStree:
    """The last level is drawn first, so its choices keep their meaning as the space shrinks."""
    order = _order(draw, draw(space)) if any_order else draw(space)
    cards = [variable.card for variable in order]
    prefixes = [cards[:k] for k in reversed(range(len(cards)))]
    levels = [draw(stagings(before, max_context=max_context)) for before in prefixes]
    return CStree.from_stagings(order, reversed(levels))


def cstrees(
    space: Spaces | None = None,
    *,
    max_context: int | None = None,
    any_order: bool = True,
    **sizes: int,
) -> st.SearchStrategy[CStree]:
    """CStrees. They shrink to few variables, few outcomes, few stages and the listed order.

    `space` is a number of binary variables, numbers of outcomes, named variables, or a strategy for
    one of those. Without it, `sizes` are the options of `variables`.

    >>> from cstree_alg.testing import simplest
    >>> simplest(cstrees(max_variables=7), lambda tree: not tree.is_dag()).cards
    (2, 2, 2)
    """
    as_bound(max_context, 0)
    return _cstrees(spaces(space, sizes), max_context, any_order)


def _partition(draw: st.DrawFn, size: int) -> list[int]:
    """A set partition, as each element's block."""
    blocks, used = [0], 1
    for _ in range(size - 1):
        blocks.append(draw(st.integers(0, used)))
        used = max(used, blocks[-1] + 1)
    return blocks


@st.composite
def _event_trees(draw: st.DrawFn, space: st.SearchStrategy[Variables]) -> StagedTree:
    order = _order(draw, draw(space))
    vectors = [_partition(draw, prod(v.card for v in order[:k])) for k in range(len(order))]
    return StagedTree.from_stage_vectors(order, vectors)


def staged_trees(space: Spaces | None = None, **sizes: int) -> st.SearchStrategy[StagedTree]:
    """Compatibly labelled staged trees: any partition of each level. Arguments as for `cstrees`.

    >>> from cstree_alg.testing import simplest
    >>> len(simplest(staged_trees(), lambda tree: not tree.is_cstree()).leaves) <= 8
    True
    """
    return _event_trees(spaces(space, sizes, most=4))


@st.composite
def _rooted_trees(draw: st.DrawFn, max_florets: int, max_outcomes: int) -> StagedTree:
    labels: dict[Node, str] = {}
    leaves: list[Node] = [()]
    florets: list[list[str]] = []
    for stage in _partition(draw, draw(st.integers(1, max_florets))):
        if stage == len(florets):
            florets.append([f"t{stage}_{i}" for i in range(draw(st.integers(2, max_outcomes)))])
        node = leaves.pop(draw(st.integers(0, len(leaves) - 1)))
        for outcome, label in enumerate(draw(st.permutations(florets[stage]))):
            labels[(*node, outcome)] = label
            leaves.append((*node, outcome))
    return StagedTree(labels)


def general_staged_trees(
    *, max_florets: int = 7, max_outcomes: int = 3
) -> st.SearchStrategy[StagedTree]:
    """Staged trees of any shape (Definition 2.1): stages may cross levels and permute labels.

    >>> from cstree_alg.testing import simplest
    >>> len(simplest(general_staged_trees(), lambda tree: not tree.is_stratified()).leaves)
    3
    """
    return _rooted_trees(
        whole(max_florets, "max_florets", 1), whole(max_outcomes, "max_outcomes", 2)
    )


@st.composite
def _statements(draw: st.DrawFn, listed: Variables, tree: CStree | None) -> Statement:
    names = [variable.name for variable in listed]
    stages = [(n, c) for n, contexts in (tree.stages.items() if tree else ()) for c in contexts]
    if tree and stages and draw(st.booleans()):  # a consequence of one stage
        name, stage = draw(st.sampled_from(stages))
        a, context = [name], dict(stage)
        rest = [other for other in names[: tree.position(name)] if other not in context]
        roles = ["out", "given", "context", "b"]
    else:
        a, context, rest = [names.pop(draw(st.integers(0, len(names) - 1)))], {}, names
        roles = ["out", "given", "context", "b", "a"]
    groups = {"a": a, "b": [rest.pop(draw(st.integers(0, len(rest) - 1)))], "given": []}
    for variable in listed:
        role = draw(st.sampled_from(roles)) if variable.name in rest else "out"
        if role == "context":
            context[variable.name] = draw(st.sampled_from(variable.outcomes))
        elif role != "out":
            groups[role].append(variable.name)
    return Statement(a, groups["b"], given=groups["given"], context=context)


def statements(about: CStree | SpaceLike) -> st.SearchStrategy[Statement]:
    """Statements about a tree or a space. They shrink to `X1 ⊥ X2`.

    For a tree, some are drawn as consequences of one of its stages, so true ones are common.

    >>> from cstree_alg.testing import simplest
    >>> print(simplest(statements(4), lambda statement: len(statement.given) == 2))
    X1 ⊥ X2 | X3, X4
    """
    listed = about.variables if isinstance(about, CStree) else space_variables(about)
    if len(listed) < 2:
        raise InputError("A statement needs at least two variables.")
    return _statements(listed, about if isinstance(about, CStree) else None)
