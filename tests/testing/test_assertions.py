"""Each assertion passes on a truth, and fails on a falsehood with a message that locates it."""

from fractions import Fraction

import pytest

import cstree_alg as ca
from cstree_alg import testing
from tests.support import case

TREE = ca.CStree({"A": 2, "B": 2, "C": 2}, stages={"C": [{"B": 0}]})
FULL = ca.CStree({"C": 2, "B": 2, "A": 2})


def test_statements():
    testing.assert_holds(TREE, "A _||_ C | B=0")
    testing.assert_not_holds(TREE, "A _||_ C | B=1")
    with pytest.raises(AssertionError, match=r"(?s)B=1 does not hold.*CStree\("):
        testing.assert_holds(TREE, "A _||_ C | B=1")
    with pytest.raises(AssertionError, match="B=0 holds"):
        testing.assert_not_holds(TREE, "A _||_ C | B=0")


def test_a_mistyped_statement_is_not_taken_for_a_false_one():
    with pytest.raises(ca.InputError, match="no variable D"):
        testing.assert_not_holds(TREE, "A _||_ D")


def test_models():
    testing.assert_equivalent(case("theorem-3.5-a"), case("theorem-3.5-b"))
    testing.assert_submodel(TREE, FULL)
    with pytest.raises(AssertionError, match="differ") as failure:
        testing.assert_equivalent(TREE, FULL)
    assert str(failure.value).splitlines()[-2:] == [repr(TREE), repr(FULL)]
    with pytest.raises(AssertionError, match="not within"):
        testing.assert_submodel(FULL, TREE)


@pytest.mark.parametrize(("number", "error"), [(Fraction, Fraction(1, 10**30)), (float, 1e-5)])
def test_distributions(number, error):
    exact = ca.joint(ca.random_distribution(TREE, rng=0, exact=True))
    joint = {outcome: number(value) for outcome, value in exact.items()}
    testing.assert_in_model(joint, TREE)
    joint[0, 0, 0] += error
    with pytest.raises(AssertionError, match="sum to"):
        testing.assert_in_model(joint, TREE)
    joint[0, 0, 1] -= error
    with pytest.raises(AssertionError, match="not in the model"):
        testing.assert_in_model(joint, TREE)


def test_enumerations():
    space = ca.cstrees(3, max_context=1)
    trees = list(space)
    testing.assert_enumerates(iter(trees[::-1]), space)
    with pytest.raises(AssertionError, match="Only 35 of 36") as failure:
        testing.assert_enumerates(trees[:7] + trees[8:], space)
    assert repr(trees[7]) in str(failure.value)
    with pytest.raises(AssertionError, match="twice"):
        testing.assert_enumerates([*trees, trees[3]], space)
    with pytest.raises(AssertionError, match="not in the space"):
        testing.assert_enumerates(ca.cstrees(3), space)
