"""The trees that a set of atoms describes, in every causal order.

For a variable and a set of predecessors, an atom joins the nodes along one line. If the joined
nodes form faces, they are the stages of a CStree's level.
"""

from functools import cache
from itertools import permutations
from math import prod

import numpy as np
from numpy.typing import NDArray

from cstree_alg.verification.sliced.bits import Bits, unpack
from cstree_alg.verification.sliced.circuit import Circuit, Rule, tagged
from cstree_alg.verification.sliced.layout import Layout, without


@cache
def _crooked(layout: Layout) -> Circuit:
    """A stage is no face when a node is free in two directions, and a neighbour is not."""
    rules: list[Rule] = []
    for k, before in layout.levels:
        for node in layout.nodes(before):
            for i, j in permutations(before, 2):
                both = [layout.line(k, i, node), layout.line(k, j, node)]
                for other in layout.nodes([i], without(node, i)):
                    if other != node:
                        rules.append(([*both, ("not", layout.line(k, j, other))], [(k, before)]))
    for order in layout.orders:
        rules += [([(k, tuple(sorted(order[:n])))], [order]) for n, k in enumerate(order)]
    return Circuit([*layout.atoms, *tagged("not", layout.atoms)], rules, layout.orders)


def tiling_orders(layout: Layout, atoms: Bits) -> Bits:
    """Which of `layout.orders` get a CStree from the atoms."""
    return ~_crooked(layout)(atoms, ~atoms)


@cache
def _corners(layout: Layout) -> Circuit:
    """Each stage has one corner: the node at which all its free variables take outcome 0."""
    nodes = [(k, node) for k, before in layout.levels for node in layout.nodes(before)]
    rules = [([layout.line(k, j, y) for j, x in y if x], [(k, y)]) for k, y in nodes]
    return Circuit(layout.atoms, rules, nodes)


def dimensions(layout: Layout, atoms: Bits, n: int) -> NDArray[np.int16]:
    """For each order and each of the `n` trees, the dimension of that CStree, if there is one."""
    corners, start = _corners(layout)(~atoms), 0
    result = np.zeros((len(layout.orders), n), np.int16)
    for level, (k, before) in enumerate(layout.levels):
        stop = start + prod(layout.cards[j] for j in before)
        stages = unpack(corners[start:stop], n).sum(axis=0, dtype=np.int16)
        stages *= layout.cards[k] - 1
        for order in np.flatnonzero(layout.order_levels[:, level]):
            result[order] += stages
        start = stop
    return result
