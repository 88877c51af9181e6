"""Equation (3) against the definition of M_I(T).

A pair of distributions is a conditional distribution at each node of each regime. The definition
makes some of these equal, and so does equation (3), by using one factor for several nodes. The two
describe the same pairs when they tie the same nodes together.
"""

import numpy as np

from cstree_alg.verification.section_4.cases import Cases
from cstree_alg.verification.section_4.families import Blocks, all_targets
from cstree_alg.verification.sliced.bits import Flags
from cstree_alg.verification.sliced.layout import without


def factors(cases: Cases) -> Blocks:
    """By regime and node, the factor that (3) uses: the stage's own, or a new one if targeted."""
    stages = all_targets(cases.batch)
    return np.stack([stages, np.where(cases.targeted, stages + len(stages), stages)])


def tied_nodes(cases: Cases) -> Blocks:
    """By regime and node, the first node that the definition's equations tie it to.

    Stages are faces, so one pass from the first node to the last is enough.
    """
    batch, regimes = cases.batch, cases.regimes
    layout, stated = batch.layout, batch.flags(cases.stage_atoms)
    rows = {key: row for row, key in enumerate(layout.tree_nodes)}
    first: Blocks = np.tile(np.arange(2 * len(rows), dtype=np.int16).reshape(2, -1, 1), len(batch))
    for (k, node), row in rows.items():
        for own, within in zip(first, regimes.within, strict=True):
            for j in (j for j, x in node if x):
                earlier = rows[k, tuple(sorted((*without(node, j), (j, 0))))]
                tied = stated[within[layout.line(k, j, node)]]
                np.minimum(own[row], own[earlier], out=own[row], where=tied)
        invariant = stated[regimes.across[regimes.tree_nodes[row]]]
        np.minimum(first[1, row], first[0, row], out=first[1, row], where=invariant)
    return first


def factorises_otherwise(cases: Cases) -> Flags:
    """Where equation (3) and the definition do not give the same pairs of distributions."""
    return np.logical_or.reduce(factors(cases) != tied_nodes(cases), axis=(0, 1))
