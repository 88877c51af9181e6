"""A batch: weighted trees in the order X1, X2, …, with what their polynomials say."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cstree_alg.algebra.expansion import PolynomialMap
from cstree_alg.model.cstree import CStree
from cstree_alg.verification.results import Case, Tally
from cstree_alg.verification.sliced.bits import ALL, Bits, Flags, column, differs, exceeds, pack
from cstree_alg.verification.sliced.independences import Independences
from cstree_alg.verification.sliced.layout import layout_of
from cstree_alg.verification.sliced.minors import vanishing_atoms
from cstree_alg.verification.sliced.stagings import dimensions, tiling_orders
from cstree_alg.verification.sliced.trees import Partners, Trees
from cstree_alg.verification.sweeps.scopes import tree_masks


class Batch(Trees):
    """Trees that each stand for `weights[t]` labelled trees of a space.

    `masks` has a row for each node, level by level, and a column for each tree. Bit j of an entry
    says that the node's stage fixes variable j.
    """

    def __init__(
        self, cards: Sequence[int], masks: NDArray[np.uint8], weights: NDArray[np.int64]
    ) -> None:
        layout = layout_of(tuple(cards))
        self.masks, self.weights = np.ascontiguousarray(masks), weights
        joined = np.zeros((len(layout.atoms), len(weights)), np.bool_)
        for row, (k, node) in enumerate(layout.tree_nodes):
            for j, x in node:
                if x == 0:  # once for each line
                    joined[layout.line(k, j, node)] = self.masks[row] & (1 << j) == 0
        super().__init__(layout, np.zeros(len(weights), np.int64), pack(joined))

    @classmethod
    def of_trees(cls, trees: Sequence[CStree]) -> Self:
        """Trees with the same `cards`, each with weight 1, their variables renamed by position."""
        masks = list(map(tree_masks, trees))
        return cls(trees[0].cards, np.array(masks, np.uint8).T, np.ones(len(trees), np.int64))

    def subset(self, chosen: Flags) -> "Batch":
        """The batch of the chosen trees."""
        return Batch(self.layout.cards, self.masks[:, chosen], self.weights[chosen])

    @cached_property
    def level_masks(self) -> list[NDArray[np.uint8]]:
        """`masks`, level by level."""
        sizes = (prod(self.layout.cards[:k]) for k in self.layout.positions)
        return np.split(self.masks, list(accumulate(sizes))[:-1])

    @cached_property
    def is_dag(self) -> Flags:
        """Whether, in each level, all stages fix the same variables."""
        return np.all([(masks == masks[0]).all(axis=0) for masks in self.level_masks], axis=0)

    @cached_property
    def trees(self) -> list[CStree]:
        """Every tree as a value."""
        return [self.tree(t) for t in range(len(self))]

    @cached_property
    def true(self) -> Independences:
        """Exactly the atoms that hold on each model.

        Since closure ⊆ true atoms ⊆ atoms that vanish at a point, the answer is proved where the
        two ends meet. Elsewhere a second point is tried, and then the polynomials are expanded.
        """
        atoms = vanishing_atoms(self.layout, self.masks, seed=0)
        if self.flags(differs(atoms, self.derived.atoms)).any():
            atoms &= vanishing_atoms(self.layout, self.masks, seed=1)
        for t in np.flatnonzero(self.flags(exceeds(atoms, self.derived.atoms))).tolist():
            polynomials = PolynomialMap(self.tree(t))
            for atom in np.flatnonzero(column(atoms, t) & ~column(self.derived.atoms, t)):
                if not polynomials.atom_vanishes(*self.layout.table.atoms[atom]):
                    atoms[atom, t >> 6] &= ~np.uint64(1 << (t & 63))
        if self.flags(differs(atoms, self.derived.atoms)).any():
            return Independences(self.layout, atoms)
        return self.derived

    @cached_property
    def class_orders(self) -> Bits:
        """Which of `layout.orders` have a tree with the same model.

        The true atoms give the smallest model in that order that contains this one. Models are
        irreducible, so the two are equal exactly when their dimensions are.
        """
        own = dimensions(self.layout, self.stages.atoms, len(self))[0]
        same = dimensions(self.layout, self.true.atoms, len(self)) == own
        return pack(same) & tiling_orders(self.layout, self.true.atoms)

    @cached_property
    def closure_orders(self) -> Bits:
        """The orders with a tree T′ such that each of T and T′ has its stages in the other's J."""
        orders = tiling_orders(self.layout, self.derived.atoms)
        for order, own in enumerate(self.layout.order_atoms):
            other = Independences(self.layout, self.derived.atoms & (own * ALL)[:, None])
            orders[order] &= ~exceeds(self.stages.atoms, other.closure.atoms)
        return orders

    @cached_property
    def partners(self) -> Partners:
        """The other trees of each tree's class."""
        return Partners(self.layout, self.true.atoms, self.class_orders, len(self))

    def weight(self, chosen: Flags) -> int:
        """The number of labelled trees that the chosen ones stand for."""
        return int(self.weights[chosen].sum())

    def smallest(self, trees: NDArray[np.intp]) -> int:
        """The place in `trees` of one with the fewest joined stages, then the least dimension."""
        size = np.zeros(len(trees), np.int64)
        for row, (k, node) in enumerate(self.layout.tree_nodes):
            masks, nonzero = self.masks[row, trees], sum(1 << j for j, x in node if x)
            corner = masks & nonzero == nonzero
            size += corner * ((masks != (1 << k) - 1) * (1 << 20) + self.layout.cards[k] - 1)
        return int(size.argmin())

    def tally(self, failing: Flags, *, undecided: Flags | None = None) -> Tally:
        """The tally in which a case is one tree."""
        bad = np.flatnonzero(failing)
        return Tally(
            cases=int(self.weights.sum()),
            failures=self.weight(failing),
            visited=len(self),
            undecided=0 if undecided is None else self.weight(undecided & ~failing),
            smallest=(self.tree(int(bad[self.smallest(bad)])),) if len(bad) else (),
        )

    def pair_tally(self, partners: Partners, failing: Flags, *, by_tree: bool = True) -> Tally:
        """The tally of a claim about a tree and a partner.

        A case is one tree, which fails if any partner does; or else one ordered pair.
        """
        bad = np.flatnonzero(failing)
        sources = partners.source[bad]
        smallest: Case = ()
        if len(bad):
            t = int(bad[self.smallest(sources)])
            smallest = (self.tree(int(partners.source[t])), partners.tree(t))
        cases = self.weights if by_tree else self.weights[partners.source]
        failures = self.weights[np.unique(sources) if by_tree else sources]
        return Tally(int(cases.sum()), int(failures.sum()), len(self), smallest=smallest)
