"""Each limit of the checker lets its largest case through, and refuses the next."""

from fractions import Fraction

import pytest

from cstree_alg.verification.certificates.checker import balance, derivations, refutations, trees
from cstree_alg.verification.certificates.checker.certificate import check
from cstree_alg.verification.certificates.checker.distributions import (
    Distribution,
    read_distribution,
)
from cstree_alg.verification.certificates.checker.reading import TooLarge
from tests.certificates.examples import stored


def tree_with(*cards):
    variables = [{"name": f"X{i}", "outcomes": list(range(n))} for i, n in enumerate(cards)]
    return trees.read_tree({"format": "cstree-alg/1", "variables": variables}, "model", False)


def test_variables_outcomes_and_contexts():
    for largest, beyond in [([2] * 7, [2] * 8), ([20], [21]), ([19, 19, 9, 3], [19, 19, 8, 4])]:
        assert len(tree_with(*largest).outcomes) == len(largest)
        with pytest.raises(TooLarge) as caught:
            tree_with(*beyond)
        assert str(caught.value) == (
            "a certificate has at most 7 variables, with 20 outcomes each "
            "and 16,000 contexts in all"
        )


def test_digits():
    tree = tree_with(2)

    def point(n):
        return Distribution(tree, {("X0", frozenset()): [Fraction(1, n), Fraction(n - 1, n)]})

    assert read_distribution(tree, point(10**29).written(), "f").mass[frozenset()] == 10**29
    largest = point(10**30).written()
    with pytest.raises(TooLarge, match=r"^a parameter has at most 30 digits .* bar$"):
        read_distribution(tree, largest, "f")
    with pytest.raises(TooLarge, match=r"^parameters need a common denominator of at most 10\^30$"):
        point(10**30 + 1)


@pytest.mark.parametrize(
    ("module", "limit", "claim", "size", "message"),
    [
        (derivations, "MAX_STEPS", "proposition-4.5-if", 1, "a derivation has at most 0 steps"),
        (refutations, "MAX_FACTORS", "remark-3.1", 2, "a product has at most 1 leaves"),
        (balance, "MAX_LEAVES", "balanced-implies-perfect", 16, "balance is .* at most 15 leaves"),
    ],
)
def test_steps_factors_and_leaves(monkeypatch, module, limit, claim, size, message):
    monkeypatch.setattr(module, limit, size)
    check(stored(claim))
    monkeypatch.setattr(module, limit, size - 1)
    with pytest.raises(TooLarge, match=f"^{message}$"):
        check(stored(claim))
