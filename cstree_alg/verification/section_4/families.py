"""Families of targets. Each is the set of non-empty unions of some disjoint blocks of nodes.

A family gives, for each node of a batch (rows `layout.tree_nodes`) and each tree, the first row of
the node's block, or NONE where the node cannot be targeted.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import Flags

Blocks = NDArray[np.int16]
Family = Callable[[Batch], Blocks]

NONE = np.iinfo(np.int16).max
MAX_TARGETS = 1 << 19
"""The most targets that are tried on one tree. A tree with more is left undecided."""


def _joined(batch: Batch, groups: list[tuple[int, set[tuple[int, int]], Flags]]) -> Blocks:
    """The blocks when, for each (k, face, flags), the flagged trees join k's nodes in the face."""
    nodes = batch.layout.tree_nodes
    blocks = np.full((len(nodes), len(batch)), NONE, np.int16)
    members = [
        [row for row, (level, node) in enumerate(nodes) if level == k and face <= set(node)]
        for k, face, _ in groups
    ]
    while True:
        before = blocks.copy()
        for rows, (_, _, flags) in zip(members, groups, strict=True):
            if rows:
                first = np.minimum(blocks[rows].min(axis=0), rows[0])
                blocks[rows] = np.where(flags, first, blocks[rows])
        if (blocks == before).all():
            return blocks


def complete_targets(batch: Batch) -> Blocks:
    """The paper's complete targets: overlapping minimal contexts are targeted together."""
    layout, minimal = batch.layout, batch.flags(batch.derived.minimal_contexts)
    pairs = zip(layout.contexts, minimal, strict=True)
    return _joined(
        batch, [(k, set(face), flags) for face, flags in pairs for k in layout.positions]
    )


def dag_node_targets(batch: Batch) -> Blocks:
    """Sets of whole variables, on the trees of DAGs only."""
    return _joined(batch, [(k, set(), batch.is_dag) for k in batch.layout.positions])


def all_targets(batch: Batch) -> Blocks:
    """Any set of stages."""
    layout = batch.layout
    rows = {key: row for row, key in enumerate(layout.tree_nodes)}
    blocks = []
    for (k, node), masks in zip(layout.tree_nodes, batch.masks, strict=True):
        corners = [tuple((j, x * (mask >> j & 1)) for j, x in node) for mask in range(1 << k)]
        blocks.append(np.array([rows[k, corner] for corner in corners], np.int16)[masks])
    return np.array(blocks)


class Unions:
    """The (tree, target) pairs of a batch, numbered so that any range of them can be built."""

    def __init__(self, blocks: Blocks) -> None:
        first = blocks == np.arange(len(blocks))[:, None]
        self._usable = blocks != NONE
        self._bits = np.take_along_axis(first.cumsum(axis=0) - 1, blocks * self._usable, axis=0)
        counts = (1 << first.sum(axis=0)) - 1
        self.skipped = counts * (counts > MAX_TARGETS)
        counts -= self.skipped
        self._ends = counts.cumsum()
        self._starts = self._ends - counts
        self.count = int(counts.sum())

    def between(self, start: int, stop: int) -> tuple[NDArray[np.intp], Flags]:
        """For each pair in the range, its tree and which nodes are targeted."""
        pairs = np.arange(start, min(stop, self.count))
        trees = np.searchsorted(self._ends, pairs, side="right")
        chosen = pairs - self._starts[trees] + 1
        return trees, self._usable[:, trees] & (chosen >> self._bits[:, trees] & 1 == 1)
