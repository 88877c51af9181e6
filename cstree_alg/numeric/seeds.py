"""Randomness is passed in, as a seed or a generator."""

import numpy as np

from cstree_alg.errors import InputError

Rng = np.random.Generator | int | None


def generator(rng: Rng) -> np.random.Generator:
    """A numpy generator, from one or from a seed."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(f"A seed is a whole number from 0 up, not {rng!r}.") from None
