"""Buchberger's algorithm for homogeneous ideals: exact over the rationals, one degree at a time.

Where the Hilbert series is known beforehand, it says how many elements each degree lacks, and the
remaining S-pairs of that degree are never formed. That removes nearly all reductions to zero.

python-flint supplies the rationals and the series, but its `buchberger_naive` is not used. It takes
no Hilbert series and no degree bound, so on `b5_dag_diamondtail` it needs 8.6 s against 0.2 s here
(`benchmarks/algebra.py`). It is also one call into C, which no time limit or Ctrl-C can stop, and
it gives neither minimal generators nor cofactors. The tests compare this module with sympy,
Singular and Macaulay2.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from heapq import heapify, heappop, heappush
from math import inf
from operator import mul
from typing import Self

from flint import fmpz_poly

from cstree_alg.algebra import packed
from cstree_alg.algebra.deadline import Deadline
from cstree_alg.algebra.packed import Coefficient, Polynomial, check_size, quotient, variable
from cstree_alg.algebra.staircase import Exponents, Series, Staircase

Pair = tuple[int, int]


class Basis:
    """Monic polynomials with distinct leading monomials, homogeneous for the given weights.

    With `eliminate`, the last variable outranks all the others: its monomial is a negative integer.
    Terms from `self.tag` upwards are never reduced, so they can record where a polynomial is from.
    """

    def __init__(self, weights: Sequence[int], *, eliminate: bool = False) -> None:
        self.width = len(weights)
        self.units = [variable(number) for number in range(self.width)]
        self.tag = variable(self.width)
        if eliminate:
            self.units[-1] -= self.tag
        self.stairs = Staircase(weights)
        self.leads: list[int] = []
        self._tails: list[list[tuple[int, Coefficient]]] = []
        """The other terms of each element, as differences from its leading monomial."""
        self._size = 0

    def copy(self) -> Self:
        """A basis that can grow without changing this one."""
        other = copy(self)
        other.stairs, other.leads, other._tails = self.stairs.copy(), self.leads[:], self._tails[:]
        return other

    def __iter__(self) -> Iterator[Polynomial]:
        for lead, tail in zip(self.leads, self._tails, strict=True):
            yield {lead: 1} | {lead + step: coefficient for step, coefficient in tail}

    def exponents(self, monomial: int) -> Exponents:
        """The exponent of each variable."""
        return monomial.to_bytes(self.width + 1, "little", signed=True)[:-1]

    def reduce(self, polynomial: Polynomial, deadline: Deadline) -> Polynomial:
        """The remainder of a homogeneous polynomial, leading term first."""
        work, heap, remainder = dict(polynomial), list(polynomial), {}
        heapify(heap)
        divisors, size, tag = self.stairs.divisors, self.width + 1, self.tag
        while heap:
            monomial = heappop(heap)
            coefficient = work.pop(monomial)
            if not coefficient:
                continue
            found = monomial < tag and divisors(monomial.to_bytes(size, "little", signed=True))
            if not found:
                remainder[monomial] = coefficient
                continue
            deadline.check()
            for term, factor in self._tails[(found & -found).bit_length() - 1]:
                term += monomial
                if term in work:
                    work[term] -= factor * coefficient
                else:
                    work[term] = -factor * coefficient
                    heappush(heap, term)
            check_size(len(work) + len(remainder), size)
        return remainder

    def add(self, remainder: Polynomial, deadline: Deadline) -> list[tuple[int, Pair]]:
        """Add a non-zero remainder, and return its S-pairs with their degrees."""
        deadline.check()
        (lead, scale), *rest = remainder.items()
        if scale in (1, -1):
            tail = [(monomial - lead, c * scale) for monomial, c in rest]
        else:
            tail = [(monomial - lead, quotient(c, scale)) for monomial, c in rest]
        syzygies = self.stairs.add(self.exponents(lead))
        self._size += len(remainder) + len(syzygies)
        check_size(self._size, self.width)
        self.leads.append(lead)
        self._tails.append(tail)
        return [(degree, (other, len(self.leads) - 1)) for degree, other in syzygies]

    def s_polynomial(self, pair: Pair) -> Polynomial:
        """The S-polynomial; or nothing, if the leading monomials are coprime."""
        first, second = pair
        corners = self.stairs.corners
        common = sum(map(mul, map(max, corners[first], corners[second]), self.units))
        if common == self.leads[first] + self.leads[second]:
            return {}
        result = {common + step: c for step, c in self._tails[first]}
        for step, c in self._tails[second]:
            result[common + step] = result.get(common + step, 0) - c
        return result

    def is_eliminated(self, pair: Pair) -> bool:
        """Whether neither element has the variable that is being eliminated."""
        return self.leads[pair[0]] >= 0 and self.leads[pair[1]] >= 0

    def reduced(self, deadline: Deadline) -> list[Polynomial]:
        """The elements with their tails reduced: for a Gröbner basis, the unique reduced one."""
        return [
            {lead: polynomial.pop(lead)} | self.reduce(polynomial, deadline)
            for lead, polynomial in zip(self.leads, self, strict=True)
        ]

    def extend(
        self,
        inputs: Iterable[Polynomial],
        deadline: Deadline,
        *,
        numerator: fmpz_poly | None = None,
        up_to: float = inf,
    ) -> Iterator[tuple[Polynomial | Pair, Polynomial]]:
        """Grow a Gröbner basis into that of a larger ideal, whose `numerator` may be known.

        Yields the source and the remainder of each new element. In each degree, pairs without the
        eliminated variable come first, then the other pairs, then inputs. So the inputs that are
        yielded are minimal generators.
        """
        waiting: dict[int, tuple[list[Pair], list[Pair], list[Polynomial]]] = {}
        for polynomial in inputs:
            degree = self.stairs.degree(self.exponents(min(polynomial)))
            waiting.setdefault(degree, ([], [], []))[2].append(polynomial)
        while waiting and (degree := min(waiting)) <= up_to:
            plain, mixed, given = waiting.pop(degree)
            lacking = inf
            if numerator is not None:
                lacking = int(self.stairs.numerator(deadline)[degree] - numerator[degree])
            sources: list[Polynomial | Pair] = [*plain, *mixed, *given]
            for source in sources:
                if not lacking:
                    break
                deadline.check()
                polynomial = source if isinstance(source, dict) else self.s_polynomial(source)
                remainder = self.reduce(polynomial, deadline)
                if next(iter(remainder), self.tag) < self.tag:
                    lacking -= 1
                    for later, pair in self.add(remainder, deadline):
                        queues = waiting.setdefault(later, ([], [], []))
                        (queues[0] if self.is_eliminated(pair) else queues[1]).append(pair)
                    yield source, remainder
        if not waiting and numerator is not None and numerator != self.stairs.numerator(deadline):
            raise AssertionError("The Gröbner basis does not have the predicted Hilbert series.")


def groebner(
    generators: Iterable[Polynomial],
    width: int,
    deadline: Deadline,
    *,
    series: Series | None = None,
    up_to: float = inf,
) -> tuple[Basis, list[Polynomial]]:
    """A basis in grevlex, complete up to a degree, and a minimal subset of the generators."""
    basis = Basis([1] * width)
    numerator = series(deadline) if series and up_to > 2 else None
    steps = basis.extend(generators, deadline, numerator=numerator, up_to=up_to)
    return basis, [source for source, _ in steps if isinstance(source, dict)]


def minimal_subset(
    generators: Sequence[Polynomial],
    width: int,
    deadline: Deadline,
    series: Series | None = None,
) -> list[Polynomial]:
    """As few of the generators as suffice, lowest degree first."""
    top = max(map(packed.degree, generators), default=0)
    return groebner(generators, width, deadline, series=series, up_to=top)[1]
