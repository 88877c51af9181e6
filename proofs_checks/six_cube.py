"""The number of tilings of the 6-cube by faces, by a second decomposition.

Run `python -m proofs_checks.six_cube`. It compares its result with `count_stagings(6)`, with which
it shares no code, and exits with status 1 if they differ.

Write the cube as a smaller cube times a square. Over each node of the smaller cube, the square is
tiled by its nine faces, and the nodes that use one face of the square are tiled among themselves.
Let q be the nodes that use the whole square, a and b those that use its two horizontal sides, c and
d its two vertical sides, and r all but q. No node uses both a horizontal and a vertical side, and a
corner is used where neither of its sides is. With t(U) the number of tilings of U, the count is

    Σ t(q) t(a) t(b) t(c) t(d) t(r − a − c) t(r − a − d) t(r − b − c) t(r − b − d).

The sums over c and over d are equal, and the pairs (q, a ∪ b) are taken up to symmetry.
"""

import sys
from itertools import permutations, product

import numpy as np

from cstree_alg.compiled import kernel

PRIME = 2**31 - 1


def tilings_of_subsets(n):
    """t(U) for every set of nodes of the n-cube: some face covers the first node of U."""
    faces = [
        sum(1 << v for v in range(2**n) if all(x in (v >> i & 1, "*") for i, x in enumerate(word)))
        for word in product((0, 1, "*"), repeat=n)
    ]
    t = [1]
    for nodes in range(1, 2**2**n):
        t.append(sum(t[nodes ^ f] for f in faces if f & nodes & -nodes and f & nodes == f))
    return np.array(t, np.int64)


def symmetries(n):
    """For each symmetry of the n-cube, the image of every set of nodes."""
    sets, nodes = np.arange(2**2**n), range(2**n)
    images = []
    for axes, flips in product(permutations(range(n)), nodes):
        moved = [flips ^ sum((v >> i & 1) << j for i, j in enumerate(axes)) for v in nodes]
        images.append(sum((sets >> v & 1) << moved[v] for v in nodes).astype(np.uint16))
    return np.array(images)


@kernel
def subsets(nodes):
    """In increasing order, so that reading backwards takes complements."""
    size, rest = 1, nodes
    while rest:
        size, rest = 2 * size, rest & rest - 1
    listed = np.zeros(size, np.int64)
    for i in range(1, size):
        listed[i] = (listed[i - 1] - nodes) & nodes
    return listed


@kernel
def sum_over_sides(t, horizontal, vertical):
    """The sum over all a, b with a ∪ b = horizontal, modulo 2**64 and modulo PRIME."""
    sides, columns = subsets(horizontal), subsets(vertical)
    plain = np.empty((len(sides), len(columns)), np.uint32)  # t(r − a − c)
    weighted = np.empty_like(plain)  # t(c) t(r − a − c), which is at most t(r − a)
    for i, a in enumerate(sides):
        for k, c in enumerate(columns):
            plain[i, k] = t[(horizontal ^ a) | (vertical ^ c)]
            weighted[i, k] = t[c] * plain[i, k]
    wrapped = residue = 0
    for i in range(len(sides)):
        needed = j = len(sides) - 1 - i  # b holds all that a lacks
        while j <= i:  # a and b can be exchanged
            inner = 0
            for k in range(len(columns)):
                inner += np.int64(weighted[i, k]) * np.int64(plain[j, k])
            outer, small = (2 - (i == j)) * t[sides[i]] * t[sides[j]], inner % PRIME
            wrapped += outer * inner * inner
            residue += outer % PRIME * (small * small % PRIME) % PRIME
            j = (j + 1) | needed
    return wrapped, residue


def count_by_square(dimension):
    """The tilings of a cube of dimension 2 to 6, modulo 2**64 × PRIME, which is about 4e28."""
    n = dimension - 2
    t, group, everything = tilings_of_subsets(n), symmetries(n), 2**2**n - 1
    wrapped = residue = 0
    for q, q_orbit in zip(*np.unique(group.min(axis=0), return_counts=True), strict=True):
        rest = everything ^ int(q)
        images = group[group[:, q] == q][:, subsets(rest)]
        for h, h_orbit in zip(*np.unique(images.min(axis=0), return_counts=True), strict=True):
            weight = int(q_orbit) * int(h_orbit) * int(t[q])
            low, small = sum_over_sides(t, int(h), rest ^ int(h))
            wrapped, residue = wrapped + weight * low, residue + weight * small
    wrapped %= 2**64
    return wrapped + 2**64 * ((residue - wrapped) * pow(2**64, -1, PRIME) % PRIME)


def main():
    from cstree_alg import count_stagings

    by_square, by_slabs = count_by_square(6), count_stagings(6)
    print(f"by a square: {by_square}\nby slabs:    {by_slabs}")
    return int(by_square != by_slabs)


if __name__ == "__main__":
    sys.exit(main())
