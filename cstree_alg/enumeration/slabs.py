"""Counting the tilings of a box by cutting it into slabs.

Let t(U) count the tilings of a set of nodes U by faces, and write the box as c copies of a smaller
box B. The faces that cross all copies cover the same set W in each, and the copies are otherwise
independent, so the count is the sum over W ⊆ B of t(W) t(B − W)^c.

For the 6-cube, B has 2^32 subsets. So B is cut once more, into a *head* and a last slab, the
*tail*. One array holds t for a fixed part of the head and every part of the tail, and only one head
from each orbit of the symmetries is needed: 402 arrays of 65,536 numbers.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from math import prod
from typing import Any, NamedTuple

import numpy as np

from cstree_alg.enumeration.boxes import Cards, box_faces, face_nodes
from cstree_alg.progress import Progress

MAX_CELLS = 1 << 25
"""The most values of t that are held, at 8 bytes each."""
MAX_POLYNOMIAL_CELLS = 1 << 22
"""The same when they are polynomials that count by number of stages."""
MAX_POWER_WORK = 1 << 28
"""The most values of t times the number of copies, which is the exponent."""

_MOST_HEAD_NODES = 24
_MOST_PERMUTED = 6
_ROW_OVERHEAD = 512
"""An array counts as this many values more than it holds."""


class Cut(NamedTuple):
    """The size of the table, the sides of B with the one that is cut first, and the two parts."""

    cells: int
    sides: Cards
    head: int
    tail: int


def _symmetries(sides: Cards) -> np.ndarray:
    """A group of permutations of the nodes of B that keep faces, head and tail."""
    nodes = np.arange(prod(sides)).reshape(sides)
    turned = (nodes.transpose(0, *order) for order in permutations(range(1, len(sides))))
    group = np.array([image.ravel() for image in turned if image.shape == sides])
    for axis, side in enumerate(sides):
        moved = min(side - (axis == 0), _MOST_PERMUTED)
        orders = ((*order, *range(moved, side)) for order in permutations(range(moved)))
        factor = np.array([nodes.take(order, axis=axis).ravel() for order in orders])
        group = factor[:, group].reshape(-1, nodes.size)
    return group


def _n_subset_orbits(group: np.ndarray) -> int:
    """Burnside's lemma: a permutation fixes 2^(its cycles) subsets."""
    points = np.arange(group.shape[1])
    least = np.broadcast_to(points, group.shape)
    for _ in range(len(points).bit_length()):
        least = np.minimum(least, np.take_along_axis(least, group, axis=1))
        group = np.take_along_axis(group, group, axis=1)
    return int((1 << (least == points).sum(axis=1)).sum()) // len(group)


@cache
def find_cut(box: Cards, *, polynomial: bool) -> Cut | None:
    """The cheapest way to count a box whose longest side is first, if any is within the limits."""
    base, cuts = box[1:], []
    for side in set(base):
        i, tail = base.index(side), prod(base) // side
        sides, head = (side, *base[:i], *base[i + 1 :]), (side - 1) * tail
        if head <= _MOST_HEAD_NODES:
            rows = _n_subset_orbits(_symmetries(sides)[:, :head])
            cuts.append(Cut(rows * (_ROW_OVERHEAD + (1 << tail)), sides, head, tail))
    most = MAX_POLYNOMIAL_CELLS if polynomial else MAX_CELLS
    most = min(most, MAX_POWER_WORK // box[0] ** (2 if polynomial else 1))
    return min((cut for cut in cuts if cut.cells <= most), default=None)


def _subset_images(images: np.ndarray) -> np.ndarray:
    """The image of every subset, given the image of each element."""
    subsets = np.zeros(1 << len(images), np.intp)
    for i, image in enumerate(images):
        np.add(subsets[: 1 << i], 1 << image, out=subsets[1 << i : 2 << i])
    return subsets


class _HeadOrbits:
    """The subsets of the head, sorted into orbits. Each representative is its orbit's least."""

    def __init__(self, cut: Cut) -> None:
        group = _symmetries(cut.sides)
        self._tail_sources = group[:, cut.head :].argsort(axis=1)
        self.orbit = np.full(1 << cut.head, -1, np.int32)
        self._element = np.zeros(1 << cut.head, np.int32)
        self.heads: list[int] = []
        unseen = bytearray(b"\1") * (1 << cut.head)
        powers, head = 1 << group[:, : cut.head].T.copy(), 0
        while head >= 0:
            images = powers[head >> np.arange(cut.head) & 1 == 1].sum(axis=0)
            self.orbit[images], self._element[images] = len(self.heads), np.arange(len(group))
            np.frombuffer(unseen, np.uint8)[images] = 0
            self.heads.append(head)
            head = unseen.find(1, head)
        self.sizes = np.bincount(self.orbit).tolist()

    def row(self, rows: list[np.ndarray], head: int) -> np.ndarray:
        """The values of t for any head, from the `rows` of the representatives."""
        return rows[self.orbit[head]].take(_subset_images(self._tail_sources[self._element[head]]))


def _rows(
    cut: Cut, orbits: _HeadOrbits, bound: int, weight: Any, modulus: int
) -> Iterator[list[np.ndarray]]:
    """The growing table of t, with faces that fix at most `bound` sides and count `weight` each."""
    masks = [face_nodes(cut.sides, face) for face in box_faces(cut.sides, bound)]
    tails: dict[int, list[int]] = {}
    for mask in masks:
        tails.setdefault(mask % (1 << cut.head), []).append(mask >> cut.head)

    factor = np.zeros(1, np.int64 if isinstance(weight, int) else object)
    factor[0] = weight

    @cache
    def without_and_with(tail: int) -> tuple[np.ndarray, np.ndarray]:
        without = np.flatnonzero(np.arange(1 << cut.tail) & tail == 0)
        return without, without | tail

    def add(row: np.ndarray, source: np.ndarray, tail: int) -> None:
        sources, targets = without_and_with(tail) if tail else (slice(None), slice(None))
        row[targets] += source[sources] * factor

    def reduced(row: np.ndarray) -> np.ndarray:
        return row - row // modulus * modulus if modulus else row  # numpy's % is far slower

    rows = [np.zeros(1 << cut.tail, factor.dtype)]
    rows[0][0] = 1
    for tail in tails.pop(0, []):
        add(rows[0], rows[0], tail)
        rows[0] = reduced(rows[0])
    yield rows
    for head in orbits.heads[1:]:
        fitting = [part for part in tails if not part & ~head]
        through = ([p for p in fitting if p >> v & 1] for v in range(cut.head) if head >> v & 1)
        row = np.zeros_like(rows[0])
        for part in min(through, key=len):  # one of these faces covers that node
            source = orbits.row(rows, head ^ part)
            for tail in tails[part]:
                add(row, source, tail)
        rows.append(reduced(row))
        yield rows


def _power_sum(first: np.ndarray, second: np.ndarray, power: int) -> Any:
    """The exact sum of `first * second**power`."""
    if first.dtype == object:
        return (first * second**power).sum()
    if power < 8:
        rough, low = first.astype(float), first.astype(np.uint64)
        for _ in range(power):
            rough *= second
            low *= second.view(np.uint64)
        if rough.sum() < 2.0**96:  # so the floats are off by far less than 2**63
            residue = int(low.sum())
            return residue + (round((rough.sum() - residue) / 2.0**64) << 64)
    values, places = np.unique(second, return_inverse=True)
    totals = np.zeros(len(values), np.int64)
    np.add.at(totals, places, first)
    return sum(n * value**power for n, value in zip(totals.tolist(), values.tolist(), strict=True))


def count_by_slabs(
    cut: Cut, copies: int, bound: int, weight: Any, progress: Progress, *, modulus: int = 0
) -> Any:
    """The sum of `weight` to the number of faces, over the tilings of `copies` slabs.

    The weight is 1 or a polynomial. With a `modulus` it is any small number, and the result is
    only congruent to the sum.
    """
    orbits = _HeadOrbits(cut)
    n = len(orbits.heads)
    bounds = sorted({min(bound, len(cut.sides)), bound - 1})
    total_work, tables = n * (len(bounds) + 1), []
    for number, most in enumerate(bounds):
        for rows in _rows(cut, orbits, most, weight, modulus):
            progress(number * n + len(rows), total_work)
        tables.append(rows)
    total = 0
    for number, head in enumerate(orbits.heads):
        rest = orbits.row(tables[0], head ^ (1 << cut.head) - 1)[::-1]
        total += orbits.sizes[number] * _power_sum(tables[-1][number], rest, copies)
        progress(total_work - n + number + 1, total_work)
    return total
