"""A growing monomial ideal: its divisors, its syzygies and its Hilbert series.

Adding a monomial m to an ideal L needs the quotient L : m. Its minimal generators are the S-pairs
that Buchberger's algorithm must treat, and they also update the numerator of the Hilbert series:

    N(L + m) = N(L) − z^deg(m) · N(L : m).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from functools import reduce
from operator import getitem, mul, or_
from typing import Self

from flint import fmpz_poly

from cstree_alg.algebra.deadline import Deadline
from cstree_alg.algebra.packed import MAX_DEGREE, check_degree
from cstree_alg.model.staging import set_bits

Exponents = bytes
"""The exponent of each variable."""


def times_one_minus(series: fmpz_poly, power: int) -> fmpz_poly:
    """`series · (1 − z^power)`."""
    return series - series.left_shift(power)


class Staircase:
    """Monomials numbered as they are added. A set of them is an integer with one bit for each."""

    def __init__(self, weights: Sequence[int]) -> None:
        self.weights = weights
        self.corners: list[Exponents] = []
        self.numerator = fmpz_poly([1])
        """The Hilbert series of the quotient ring, times the product of 1 − z^weight."""
        self._everything = 0
        self._above = [[0] * (2 * MAX_DEGREE + 2) for _ in weights]
        """`_above[v][e]` is the set of monomials in which variable v has an exponent over e."""

    def copy(self) -> Self:
        """A staircase that can grow without changing this one."""
        other = copy(self)
        other.corners, other._above = self.corners[:], [row[:] for row in self._above]
        return other

    def divisors(self, exponents: Exponents) -> int:
        """The set of monomials that divide the given one."""
        return self._everything ^ reduce(or_, map(getitem, self._above, exponents))

    def degree(self, exponents: Iterable[int]) -> int:
        """The weighted degree."""
        return sum(map(mul, exponents, self.weights))

    def add(self, exponents: Exponents, deadline: Deadline) -> list[tuple[int, int]]:
        """Add a monomial that no other divides.

        Returns, for each minimal generator of the quotient by it, the degree of the syzygy and the
        number of the other monomial.
        """
        check_degree(sum(exponents))
        own = self.degree(exponents)
        variables, rest = self._linear_quotients(exponents)
        others = self._other_quotients(exponents, rest)
        series = self._numerator(list(others), deadline)
        for number in variables:
            series = times_one_minus(series, self.weights[number])
        self.numerator -= series.left_shift(own)
        bit = 1 << len(self.corners)
        self._everything |= bit
        for row, exponent in zip(self._above, exponents, strict=True):
            for level in range(exponent):
                row[level] |= bit
        self.corners.append(exponents)
        return [(own + self.weights[number], other) for number, other in variables.items()] + [
            (own + self._weight(mask), other) for mask, other in others.items()
        ]

    def _linear_quotients(self, exponents: Exponents) -> tuple[dict[int, int], int]:
        """The variables in the quotient, each with a witness; and the monomials that they miss."""
        once = twice = 0
        columns = list(map(getitem, self._above, exponents))
        for column, row, exponent in zip(columns, self._above, exponents, strict=True):
            if column:
                twice |= once & column | row[exponent + 1]
                once |= column
        exactly_once, rest, variables = once ^ twice, self._everything, {}
        for number, column in enumerate(columns):
            if found := column & exactly_once:
                variables[number] = (found & -found).bit_length() - 1
                rest &= ~column
        return variables, rest

    def _other_quotients(self, exponents: Exponents, rest: int) -> dict[int, int]:
        """The other minimal generators, polarised: bit v + k·n says that x_v^(k+1) divides."""
        found: dict[int, int] = {}
        width = len(exponents)
        while rest:
            other = (rest & -rest).bit_length() - 1
            multiples, mask = rest, 0
            for number, theirs in enumerate(self.corners[other]):
                if theirs and theirs > exponents[number]:
                    multiples &= self._above[number][theirs - 1]
                    for level in range(theirs - exponents[number]):
                        mask |= 1 << number + level * width
            rest ^= multiples
            found = {known: i for known, i in found.items() if known & mask != mask}
            found[mask] = other
        return found

    def _weight(self, mask: int) -> int:
        return sum(self.weights[bit % len(self.weights)] for bit in set_bits(mask))

    def _numerator(self, masks: list[int], deadline: Deadline) -> fmpz_poly:
        """The numerator of a squarefree ideal, by splitting on its commonest variable."""
        total, pending = fmpz_poly(), [(masks, fmpz_poly([1]))]
        while pending:
            deadline.check()
            masks, factor = pending.pop()
            seen = shared = 0
            for mask in masks:
                shared |= seen & mask
                seen |= mask
            for mask in masks:
                if not mask & shared:
                    factor = times_one_minus(factor, self._weight(mask))
            if not shared:
                total += factor
                continue
            counts = Counter(bit for mask in masks for bit in set_bits(mask & shared))
            pivot = 1 << max(counts, key=counts.__getitem__)
            free = [mask for mask in masks if mask & shared and not mask & pivot]
            cut = [mask ^ pivot for mask in masks if mask & pivot]
            kept = [mask for mask in free if all(short & ~mask for short in cut)]
            pending.append((free, times_one_minus(factor, self._weight(pivot))))
            pending.append((cut + kept, factor.left_shift(self._weight(pivot))))
        return total


def hilbert_numerator(monomials: Iterable[int], width: int, deadline: Deadline) -> fmpz_poly:
    """The numerator, over (1 − z)^width, for the ideal of some packed monomials."""
    stairs = Staircase([1] * width)
    for exponents in sorted((m.to_bytes(width, "little") for m in monomials), key=sum):
        if not stairs.divisors(exponents):
            stairs.add(exponents, deadline)
    return stairs.numerator
