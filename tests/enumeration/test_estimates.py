"""Estimates are unbiased, and their intervals cover exact counts as often as they claim."""

import numpy as np
import pytest

import cstree_alg as ca
from cstree_alg.enumeration.particles import particle_estimate


@pytest.mark.parametrize("cards", [(2, 2, 2), (3, 2)])
def test_even_two_particles_are_unbiased(cards):
    rng = np.random.default_rng(0)
    runs = np.array([particle_estimate(cards, 2, rng) for _ in range(1000)])
    error = runs.std() / len(runs) ** 0.5
    assert abs(runs.mean() - ca.count_stagings(cards)) < 4 * error < 0.07 * runs.mean()


@pytest.mark.parametrize("cards", [5, (3, 3, 3, 3), (3, 2, 3, 2, 2), (5, 5, 5), (40, 2, 2), (9, 8)])
def test_a_narrow_interval_holds_the_exact_count(cards):
    estimate = ca.estimate_stagings(cards, runs=20, confidence=0.999, rng=1)
    assert ca.count_stagings(cards) in estimate
    assert estimate.high < 1.25 * estimate.low


def test_intervals_cover_as_often_as_they_say():
    rng, exact = np.random.default_rng(2), ca.count_stagings(3)
    hits = sum(
        exact in ca.estimate_stagings(3, runs=10, confidence=0.8, rng=rng) for _ in range(100)
    )
    assert 68 <= hits <= 92  # three standard deviations


@pytest.mark.parametrize(
    "space", [1, 2, 5, (3, 2, 2, 3), (2, 1, 3, 2), {"A": 2, "B": ["yes", "no"]}]
)
def test_estimates_of_trees(space):
    estimate = ca.estimate_cstrees(space, runs=10, confidence=0.999, rng=3)
    assert ca.count_cstrees(space) in estimate
    assert estimate.high < 1.25 * estimate.low


def test_a_seed_repeats_an_estimate():
    first, again, other = (ca.estimate_stagings(4, runs=10, rng=seed) for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize(
    "options", [{"runs": 9}, {"confidence": 95}, {"confidence": 1.0}, {"rng": -1}]
)
def test_bad_options(options):
    with pytest.raises(ca.InputError):
        ca.estimate_stagings(3, **options)


def test_limits():
    with pytest.raises(ca.LimitError, match="256 nodes"):
        ca.estimate_stagings(9)
    with pytest.raises(ca.LimitError, match="256 nodes"):
        ca.estimate_cstrees(10)
    with pytest.raises(ca.LimitError, match="floating-point"):
        ca.estimate_cstrees((1,) * 200)
    with pytest.raises(ca.LimitError, match="runs"):
        ca.estimate_stagings(3, runs=10**6)
