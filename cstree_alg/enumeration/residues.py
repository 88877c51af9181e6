"""Counting a cube's tilings by number of faces, when a table of polynomials would not fit.

The polynomial is evaluated at as many points as it has coefficients, modulo a few primes. Each
evaluation costs what the plain count does.
"""

from itertools import count
from math import prod

from flint import fmpz, fmpz_poly, nmod_mat

from cstree_alg.enumeration.slabs import Cut, count_by_slabs
from cstree_alg.progress import Progress, no_progress

_PRIMES_BELOW = 1 << 26
"""Small enough for the quick sum of products in `count_by_slabs`."""


def polynomial_by_residues(cut: Cut, bound: int, progress: Progress) -> fmpz_poly:
    """The coefficient of x^k counts the tilings of two slabs by k faces."""
    total = count_by_slabs(cut, 2, bound, 1, no_progress)
    candidates = (n for n in count(_PRIMES_BELOW, -1) if fmpz(n).is_prime())
    primes: list[int] = []
    while prod(primes) <= total:
        primes.append(next(candidates))
    points, modulus = range(1, 2**bound + 1), prod(primes)
    coefficients = [0] * len(points)
    for number, prime in enumerate(primes):
        values = []
        for x in points:
            values.append([count_by_slabs(cut, 2, bound, x, no_progress, modulus=prime) % prime])
            progress(number * len(points) + x, len(primes) * len(points))
        powers = nmod_mat([[pow(x, k, prime) for k in points] for x in points], prime)
        unit = modulus // prime * pow(modulus // prime, -1, prime)
        for k, residue in enumerate(powers.solve(nmod_mat(values, prime)).entries()):
            coefficients[k] = (coefficients[k] + unit * int(residue)) % modulus
    if sum(coefficients) != total:
        raise ArithmeticError(f"The counts by number of faces do not add up to {total}.")
    return fmpz_poly([0, *coefficients])
