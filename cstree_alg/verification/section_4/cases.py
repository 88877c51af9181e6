"""The cases of an interventional claim: weighted (tree, target) pairs, with their polynomials."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from operator import mul

import numpy as np

from cstree_alg.verification.results import Case, Tally
from cstree_alg.verification.section_4.families import Family, Unions
from cstree_alg.verification.section_4.regimes import regimes_of
from cstree_alg.verification.section_4.targeted import Targeted, nodes_in_contexts, own_nodes
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import Bits, Flags, pack
from cstree_alg.verification.sliced.trees import Partners, Trees

CHUNK = 1 << 15
"""The most pairs that are held at once."""


class Cases(Targeted):
    """Trees in the order X1, X2, …, and for each node of `batch.masks` whether it is targeted."""

    def __init__(self, batch: Batch, targeted: Flags) -> None:
        regimes = regimes_of(batch.layout)
        rows = np.zeros((len(regimes.nodes), len(batch)), np.bool_)
        rows[regimes.tree_nodes] = targeted
        super().__init__(batch, pack(rows))
        self.batch, self.targeted = batch, targeted

    @cached_property
    def regime(self) -> Batch:
        """The interventional staged trees: two copies of each tree, apart at targeted stages."""
        sizes = np.cumsum([len(masks) for masks in self.batch.level_masks])[:-1]
        levels = np.split(self.batch.masks << 1 | self.targeted, sizes)
        root = np.zeros((1, len(self.batch)), np.uint8)
        masks = np.concatenate([root, *(masks for level in levels for masks in (level, level))])
        return Batch(self.regimes.layout.cards, masks, self.batch.weights)

    @cached_property
    def class_orders(self) -> Bits:
        """The orders in which some tree and target have the same model, by the polynomials."""
        return self.regime.class_orders[: len(self.batch.layout.orders)]

    @cached_property
    def equivalents(self) -> tuple[Partners, Targeted]:
        """The other members of each class, as regime trees and as trees with targets."""
        regimes, n = self.regimes, len(self.batch)
        partners = Partners(regimes.layout, self.regime.true.atoms, self.class_orders, n)
        trees = Trees(regimes.base, partners.orders, partners.stages.atoms[regimes.within[0]])
        return partners, Targeted(trees, own_nodes(trees) & ~partners.stages.atoms[regimes.across])

    @cached_property
    def compatibles(self) -> tuple[Partners, Targeted]:
        """Each equivalent tree, with the only complete target that could be compatible.

        A complete target is the union of the minimal contexts in which its node has children.
        """
        partners = self.batch.partners
        target = nodes_in_contexts(partners, partners.of_source(self.children))
        return partners, Targeted(partners, target)

    def _smallest(self, bad: np.ndarray) -> int:
        """The place in `bad` of a case with the fewest targeted stages, then the smallest tree."""
        stages = np.zeros(len(bad), np.int64)
        for row, (_, node) in enumerate(self.batch.layout.tree_nodes):
            nonzero = sum(1 << j for j, x in node if x)
            stages += self.targeted[row, bad] & (self.batch.masks[row, bad] & nonzero == nonzero)
        fewest = np.flatnonzero(stages == stages.min())
        return int(fewest[self.batch.smallest(bad[fewest])])

    def tally(
        self, failing: Bits, *, where: Bits | None = None, undecided: Bits | None = None
    ) -> Tally:
        """The tally over the cases that meet the condition `where`; by default, all."""
        batch = self.batch
        counted = np.ones(len(batch), np.bool_) if where is None else batch.flags(where)
        bad = np.flatnonzero(batch.flags(failing) & counted)
        return Tally(
            cases=batch.weight(counted),
            failures=int(batch.weights[bad].sum()),
            visited=int(counted.sum()),
            undecided=0 if undecided is None else batch.weight(batch.flags(undecided) & counted),
            smallest=(self.model(int(bad[self._smallest(bad)])),) if len(bad) else (),
        )

    def pair_tally(
        self, partners: Partners, others: Targeted, failing: Bits, *, where: Bits | None = None
    ) -> Tally:
        """The same, where a case fails if one of its partners does."""
        bad = np.flatnonzero(partners.flags(failing))
        if where is not None:
            bad = bad[self.batch.flags(where)[partners.source[bad]]]
        sources = partners.source[bad]
        tally = self.tally(pack(np.isin(np.arange(len(self.batch)), sources)), where=where)
        smallest: Case = ()
        if len(bad):
            t = int(bad[self._smallest(sources)])
            smallest = (self.model(int(partners.source[t])), others.model(t))
        return Tally(tally.cases, tally.failures, tally.visited, smallest=smallest)


@lru_cache(maxsize=4)
def _unions(batch: Batch, family: Family) -> Unions:
    return Unions(family(batch))


@lru_cache(maxsize=4)
def _chunk(batch: Batch, family: Family, start: int) -> Cases:
    trees, targeted = _unions(batch, family).between(start, start + CHUNK)
    return Cases(Batch(batch.layout.cards, batch.masks[:, trees], batch.weights[trees]), targeted)


def over_targets(family: Family, check: Callable[[Cases], Tally], batch: Batch) -> Tally:
    """Run a check on every tree of a batch, with every target of a family."""
    unions = _unions(batch, family)
    skipped = sum(map(mul, batch.weights.tolist(), unions.skipped.tolist()))
    tallies = (check(_chunk(batch, family, start)) for start in range(0, unions.count, CHUNK))
    return sum(tallies, Tally(cases=skipped, undecided=skipped))
