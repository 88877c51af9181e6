"""The compiled loops of a sweep. They see only arrays, and know nothing about trees."""

import numpy as np
from numpy.typing import NDArray

from cstree_alg.compiled import kernel

Words = NDArray[np.uint64]
Indices = NDArray[np.uint32]

BLOCK = 64
"""Words handled together: enough for vector instructions, and few enough to stay in cache."""


@kernel
def run_rules(
    inputs: Words,
    n_wires: int,
    bounds: Indices,
    wires: Indices,
    fixpoint: bool,
    outputs: Indices,
    result: Words,
) -> None:
    """Wherever all of a rule's premises are set, set its conclusions.

    Rule r reads `wires[bounds[2r]:bounds[2r+1]]` and writes `wires[bounds[2r+1]:bounds[2r+2]]`.
    """
    state = np.empty((n_wires, BLOCK), np.uint64)
    fired = np.empty(BLOCK, np.uint64)
    news = np.empty(BLOCK, np.uint64)
    for start in range(0, inputs.shape[1], BLOCK):
        width = min(BLOCK, inputs.shape[1] - start)
        state.fill(0)
        for row in range(inputs.shape[0]):
            given = inputs[row, start:]
            for w in range(width):
                state[row, w] = given[w]
        while True:
            news.fill(0)
            for rule in range(0, len(bounds) - 1, 2):
                for w in range(BLOCK):
                    fired[w] = ~np.uint64(0)
                for at in range(bounds[rule], bounds[rule + 1]):
                    wire = wires[at]
                    for w in range(BLOCK):
                        fired[w] &= state[wire, w]
                for at in range(bounds[rule + 1], bounds[rule + 2]):
                    wire = wires[at]
                    for w in range(BLOCK):
                        news[w] |= fired[w] & ~state[wire, w]
                        state[wire, w] |= fired[w]
            if not (fixpoint and news.any()):
                break
        for row in range(len(outputs)):
            wire, found = outputs[row], result[row, start:]
            for w in range(width):
                found[w] = state[wire, w]


@kernel
def _transpose(tiles: Words) -> None:
    """Transpose each column, a 64 × 64 matrix of bits, by swapping ever smaller blocks."""
    size, mask = 32, np.uint64(0xFFFFFFFF)
    while size:
        shift = np.uint64(size)
        for row in range(64):
            if not row & size:
                upper, lower = tiles[row], tiles[row + size]
                for w in range(len(upper)):
                    swap = ((upper[w] >> shift) ^ lower[w]) & mask
                    lower[w] ^= swap
                    upper[w] ^= swap << shift
        size >>= 1
        mask ^= mask << np.uint64(size)


@kernel
def take_bits(rows: Words, columns: NDArray[np.int64], result: Words) -> None:
    """Bit t of each row of the result is bit `columns[t]` of that row.

    64 rows at a time are turned into one word for each tree, gathered, and turned back.
    """
    source = np.zeros((64, rows.shape[1] | 1), np.uint64)  # an odd stride spreads over the cache
    tiles = np.zeros((64, BLOCK), np.uint64)
    for first in range(0, len(rows), 64):
        height = min(64, len(rows) - first)
        for row in range(height):
            for w in range(rows.shape[1]):
                source[row, w] = rows[first + row, w]
        _transpose(source)
        for start in range(0, len(columns), 64 * BLOCK):
            for t in range(min(64 * BLOCK, len(columns) - start)):
                tiles[t & 63, t >> 6] = source[columns[start + t] & 63, columns[start + t] >> 6]
            _transpose(tiles)
            for row in range(height):
                for w in range(min(BLOCK, result.shape[1] - start // 64)):
                    result[first + row, start // 64 + w] = tiles[row, w]


@kernel
def vanishing_minors(
    masks: NDArray[np.uint8],
    edges: Indices,
    parameters: Words,
    sums: Indices,
    minors: Indices,
    n_faces: int,
    result: Words,
) -> None:
    """Evaluate every marginal and minor modulo 2**64, and clear an atom where a minor is not zero.

    Face 0 is everything. An edge (node, parent, child) multiplies by `parameters[edge, mask]`, a
    sum (whole, part) adds one face to another, and a minor (atom, a, b, c, d) is ab − cd.
    """
    values = np.empty((n_faces, 64), np.uint64)
    for word in range(result.shape[1]):
        width = min(64, masks.shape[1] - 64 * word)
        values.fill(0)
        values[0].fill(1)
        for edge in range(len(edges)):
            node, parent, child = edges[edge, 0], edges[edge, 1], edges[edge, 2]
            for t in range(width):
                values[child, t] = values[parent, t] * parameters[edge, masks[node, 64 * word + t]]
        for step in range(len(sums)):
            whole, part = sums[step, 0], sums[step, 1]
            for t in range(width):
                values[whole, t] += values[part, t]
        for step in range(len(minors)):
            a, b, c, d = minors[step, 1], minors[step, 2], minors[step, 3], minors[step, 4]
            zero = np.uint64(0)
            for t in range(width):
                equal = values[a, t] * values[b, t] == values[c, t] * values[d, t]
                zero |= np.uint64(equal) << np.uint64(t)
            result[minors[step, 0], word] &= zero
