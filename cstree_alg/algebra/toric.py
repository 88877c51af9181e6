"""The monomial map of a staged tree: its matrix, and a Markov basis when the tree is balanced."""

from __future__ import annotations

from collections import Counter
from itertools import chain, combinations_with_replacement
from typing import TYPE_CHECKING

from cstree_alg.algebra.balance import find_imbalance
from cstree_alg.algebra.florets import path_labels, stage_labels
from cstree_alg.algebra.quadrics import ideal_ring
from cstree_alg.errors import InputError
from cstree_alg.model.measures import Model
from cstree_alg.model.staged_tree import Node

if TYPE_CHECKING:
    import sympy


def toric_matrix(model: Model) -> sympy.ImmutableMatrix:
    """A row of ones, then a row for each label that counts its uses on the way to each outcome.

    Columns are in the order of the ring's outcomes, and labels come stage by stage.

    >>> from cstree_alg.model.cstree import CStree
    >>> toric_matrix(CStree({"A": 2, "B": 2}, stages={"B": [{}]})).tolist()
    [[1, 1, 1, 1], [1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]]
    """
    import sympy

    tree = ideal_ring(model).tree
    columns = [Counter(path_labels(tree, leaf)) for leaf in tree.leaves]
    rows = ([column[label] for column in columns] for label in chain(*stage_labels(tree)))
    return sympy.ImmutableMatrix([[1] * len(columns), *rows])


def markov_basis(model: Model) -> list[dict[Node, int]]:
    """A minimal set of moves that connects all tables with equal counts for each label.

    A move maps outcomes to the change in their counts. The tree must be balanced. Its toric ideal
    is then its vanishing ideal, and is generated in degrees one and two, so the moves are found by
    sorting pairs of outcomes by their labels. Costs the square of the number of outcomes.

    >>> from cstree_alg.model.cstree import CStree
    >>> markov_basis(CStree({"A": 2, "B": 2}, stages={"B": [{}]}))
    [{(0, 1): 1, (1, 0): 1, (0, 0): -1, (1, 1): -1}]
    """
    tree = ideal_ring(model).tree
    if imbalance := find_imbalance(model):
        raise InputError(f"The tree is not balanced, so use `vanishing_ideal`. {imbalance}")
    paths = {leaf: path_labels(tree, leaf) for leaf in tree.leaves}
    moves: list[dict[Node, int]] = []
    distinct = list(tree.leaves)
    for size in (1, 2):
        firsts: dict[tuple[str, ...], tuple[Node, ...]] = {}
        for leaves in combinations_with_replacement(distinct, size):
            labels = tuple(sorted(chain.from_iterable(map(paths.__getitem__, leaves))))
            first = firsts.setdefault(labels, leaves)
            if first is not leaves:
                move = Counter(leaves)
                move.subtract(first)
                moves.append(dict(move))
        distinct = [first[0] for first in firsts.values()]
    return moves
