"""Which atoms vanish at one parameter point, for all the trees of a batch.

The arithmetic is modulo 2**64. A minor that is not zero there is not the zero polynomial, so its
atom is certainly false. This route knows nothing of the axioms.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cstree_alg.verification.sliced.bits import ALL, Bits, n_words
from cstree_alg.verification.sliced.kernels import vanishing_minors
from cstree_alg.verification.sliced.layout import Layout, without


@cache
def _program(layout: Layout) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint32]]:
    number = {face: n for n, face in enumerate(layout.faces)}
    edges = [
        (row, number[node], number[child])
        for row, (k, node) in enumerate(layout.tree_nodes)
        for child in layout.nodes([k], node)
    ]
    sums = [
        (number[face], number[part])
        for face in reversed(layout.faces)
        if face and face[-1][0] >= len(face)  # not a node of the tree
        for part in layout.nodes(layout.free(face)[:1], face)
    ]
    minors = []
    for atom, (i, j, face) in enumerate(layout.table.atoms):
        for x, y in product(range(1, layout.cards[i]), range(1, layout.cards[j])):
            both = tuple(sorted((*face, (i, x), (j, y))))
            minors.append(
                (atom, *map(number.get, (both, face, without(both, i), without(both, j))))
            )
    return (
        np.array(edges, np.uint32),
        np.array(sums, np.uint32).reshape(-1, 2),
        np.array(minors, np.uint32).reshape(-1, 5),
    )


@cache
def _point(layout: Layout, seed: int) -> NDArray[np.uint64]:
    """For each edge and each set of variables that its stage may fix, the edge's parameter."""
    rng = np.random.default_rng(seed)
    blocks = []
    for k, card in enumerate(layout.cards):
        florets = {}
        for node in layout.nodes(range(k)):
            block = np.zeros((card, 1 << (len(layout.cards) - 1)), np.uint64)
            for mask in range(1 << k):
                stage = tuple(pair for pair in node if mask >> pair[0] & 1)
                if stage not in florets:
                    free = rng.integers(1 << 64, size=card - 1, dtype=np.uint64).tolist()
                    florets[stage] = [*free, (1 - sum(free)) % (1 << 64)]
                block[:, mask] = florets[stage]
            blocks.append(block)
    return np.concatenate(blocks)


def vanishing_atoms(layout: Layout, masks: NDArray[np.uint8], seed: int) -> Bits:
    """The atoms whose minors are all zero at the point `seed`, for the trees of `Batch.masks`."""
    edges, sums, minors = _program(layout)
    result = np.full((len(layout.atoms), n_words(masks.shape[1])), ALL)
    vanishing_minors(masks, edges, _point(layout, seed), sums, minors, len(layout.faces), result)
    return result
