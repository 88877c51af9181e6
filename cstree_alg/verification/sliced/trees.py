"""CStrees on the same variables, each in its own order, and their combinatorial facts."""

from functools import cache, cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cstree_alg.model.cstree import CStree
from cstree_alg.model.staging import Staging
from cstree_alg.model.variables import numbered_variables
from cstree_alg.verification.sliced.bits import Bits, Flags, column, pack, take, unpack
from cstree_alg.verification.sliced.graphs import Graphs, context_edges
from cstree_alg.verification.sliced.independences import Independences
from cstree_alg.verification.sliced.layout import Layout, Positions

_variables = cache(numbered_variables)


@cache
def _lines(layout: Layout, k: int, before: Positions) -> list[int]:
    """For each node of k, the last predecessor varying fastest, the atom of each predecessor."""
    return [layout.line(k, j, node) for node in layout.nodes(before) for j in before]


@lru_cache(maxsize=1 << 14)
def _staging(cards: tuple[int, ...], free: tuple[bool, ...]) -> Staging:
    """The level whose lines, as `_lines` lists them, are joined. Many trees share each one."""
    flags, nodes = iter(free), product(*map(range, cards))
    return Staging(cards, {tuple(p for p in enumerate(node) if not next(flags)) for node in nodes})


class Trees:
    """Tree t has the order `layout.orders[orders[t]]`, and the stages that its atoms give."""

    def __init__(self, layout: Layout, orders: NDArray[np.int64], stage_atoms: Bits) -> None:
        self.layout = layout
        self.orders = orders
        # Only the atoms of `layout.order_atoms`: along which lines the stages run.
        self.stages = Independences(layout, stage_atoms)

    def __len__(self) -> int:
        return len(self.orders)

    def flags(self, bits: Bits) -> Flags:
        """Rows of bits as booleans, one for each tree."""
        return unpack(bits, len(self))

    @property
    def derived(self) -> Independences:
        """J(T): the closure of the stage statements."""
        return self.stages.closure

    @cached_property
    def levels(self) -> Bits:
        """Which of `layout.levels` each tree's order is made of."""
        return take(pack(self.layout.order_levels.T), self.orders)

    @cached_property
    def graphs(self) -> Graphs:
        """The graphs of the minimal contexts."""
        edges = context_edges(self.derived, self.levels)
        return Graphs(self.layout, self.derived.minimal_contexts, edges)

    @property
    def stagewise_contexts(self) -> Bits:
        """The contexts that are minimal before any axiom joins two stage statements."""
        return self.stages.minimal_contexts

    def tree(self, t: int) -> CStree:
        """One of the trees as a value, on the variables X1, X2, …"""
        layout, joined = self.layout, column(self.stages.atoms, t).tolist()
        order, variables = layout.orders[self.orders[t]], _variables(layout.cards)
        stagings = []
        for level, k in enumerate(order):
            free = tuple(map(joined.__getitem__, _lines(layout, k, order[:level])))
            stagings.append(_staging(tuple(layout.cards[j] for j in order[:level]), free))
        return CStree.from_stagings(tuple(variables[k] for k in order), stagings)


class Partners(Trees):
    """Trees in other orders, each made from the atoms of the tree `source[t]` of another batch."""

    def __init__(self, layout: Layout, atoms: Bits, chosen: Bits, n: int) -> None:
        """`chosen` says which of `layout.orders` to build for each of the `n` source trees."""
        orders, self.source = np.nonzero(unpack(chosen[1:], n))
        orders += 1
        own = take(pack(layout.order_atoms.T), orders)
        super().__init__(layout, orders, self.of_source(atoms) & own)

    def of_source(self, rows: Bits) -> Bits:
        """Rows of the source batch, lined up with these trees."""
        return take(rows, self.source)
