"""Saturation by marginal probabilities, which removes components on the simplex's boundary.

Change coordinates so that the marginal is the last variable. In grevlex, that variable divides a
homogeneous polynomial as often as it divides the leading monomial. So dividing it out of a Gröbner
basis leaves a Gröbner basis of the saturation (Bayer's method).
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from flint import fmpz_poly

from cstree_alg.algebra.deadline import Deadline
from cstree_alg.algebra.florets import spans
from cstree_alg.algebra.groebner import groebner
from cstree_alg.algebra.matrices import faces_on
from cstree_alg.algebra.packed import Polynomial, degree, linear, substitute, variable
from cstree_alg.algebra.ring import ProbabilityRing
from cstree_alg.algebra.staircase import hilbert_numerator


def marginals(ring: ProbabilityRing) -> Iterator[Sequence[int]]:
    """The leaves below each node, from the root down, and then those of every other context."""
    yield from dict.fromkeys(sorted(spans(ring.tree).values(), key=len, reverse=True))
    if ring.tree.variables:
        varying = [position for position, card in enumerate(ring.cards) if card > 1]
        for size in range(1, len(varying)):
            for positions in combinations(varying, size):
                if list(positions) != varying[:size]:
                    yield from map(ring.leaves_in, faces_on(positions, ring.cards))


def saturations(
    generators: list[Polynomial],
    forms: Iterable[Sequence[int]],
    width: int,
    deadline: Deadline,
    numerator: fmpz_poly | None = None,
) -> Iterator[tuple[list[Polynomial], fmpz_poly]]:
    """Generators and Hilbert numerator after saturating by each sum of variables in turn."""
    last = width - 1
    for form in forms:
        deadline.check()
        pivot = max(form)
        there, back = ([linear([number]) for number in range(width)] for _ in range(2))
        there[last], back[pivot] = linear([pivot]), linear([last])
        there[pivot] = {variable(i): -1 for i in form if i != pivot} | linear([last])
        back[last] = linear(form)
        moved = (substitute(generator, there, deadline) for generator in generators)
        basis, _ = groebner(moved, width, deadline, numerator=numerator)
        numerator = basis.stairs.numerator
        factors = [lead >> 8 * last << 8 * last for lead in basis.leads]
        if any(factors):
            leads = map(int.__sub__, basis.leads, factors)
            numerator = hilbert_numerator(leads, width, deadline)
            larger = generators + [
                substitute({m - factor: c for m, c in element.items()}, back, deadline)
                for element, factor in zip(basis, factors, strict=True)
                if factor
            ]
            top = max(map(degree, larger))
            _, generators = groebner(larger, width, deadline, numerator=numerator, up_to=top)
        yield generators, numerator
