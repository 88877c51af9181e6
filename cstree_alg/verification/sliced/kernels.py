"""The compiled loops of a sweep. They see only arrays, and know nothing about trees."""

import numpy as np
from numpy.typing import NDArray

from cstree_alg.compiled import kernel

Words = NDArray[np.uint64]
Indices = NDArray[np.int32]

BLOCK = 32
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
    for start in range(0, inputs.shape[1], BLOCK):
        width = min(BLOCK, inputs.shape[1] - start)
        state.fill(0)
        for row in range(inputs.shape[0]):
            for w in range(width):
                state[row, w] = inputs[row, start + w]
        while True:
            news = np.uint64(0)
            for rule in range(0, len(bounds) - 1, 2):
                fired.fill(~np.uint64(0))
                for at in range(bounds[rule], bounds[rule + 1]):
                    wire = wires[at]
                    for w in range(width):
                        fired[w] &= state[wire, w]
                for at in range(bounds[rule + 1], bounds[rule + 2]):
                    wire = wires[at]
                    for w in range(width):
                        news |= fired[w] & ~state[wire, w]
                        state[wire, w] |= fired[w]
            if not (fixpoint and news):
                break
        for row in range(len(outputs)):
            wire = outputs[row]
            for w in range(width):
                result[row, start + w] = state[wire, w]


@kernel
def take_bits(rows: Words, columns: NDArray[np.int64], result: Words) -> None:
    """Bit t of each row of the result is bit `columns[t]` of that row."""
    for row in range(rows.shape[0]):
        for word in range(result.shape[1]):
            gathered = np.uint64(0)
            for t in range(min(64, len(columns) - 64 * word)):
                column = np.uint64(columns[64 * word + t])
                bit = rows[row, column >> np.uint64(6)] >> (column & np.uint64(63))
                gathered |= (bit & np.uint64(1)) << np.uint64(t)
            result[row, word] = gathered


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
