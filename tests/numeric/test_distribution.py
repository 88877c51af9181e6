import pickle
from fractions import Fraction

import pytest
from hypothesis import given

import cstree_alg as ca
from cstree_alg import Context, testing
from tests.numeric.twins import CSTREES, MODELS, literal_joint


@given(testing.exact_distributions(MODELS | testing.general_staged_trees(), positive=False))
def test_the_joint_is_the_product_along_each_path(d):
    for regime in d.regimes:
        assert ca.joint(d, regime=regime) == literal_joint(d, regime)
        assert sum(ca.joint(d, regime=regime).values()) == 1


@given(testing.exact_distributions(testing.interventional_cstrees(CSTREES)))
def test_a_regime_is_a_distribution_of_the_plain_tree(d):
    for regime in d.regimes:
        assert d.in_regime(regime).model == d.model.tree
        assert ca.joint(d.in_regime(regime)) == literal_joint(d, regime)


@given(testing.exact_distributions(MODELS | testing.general_staged_trees()))
def test_repr_and_pickle_rebuild_the_value(d):
    names = {name: getattr(ca, name) for name in ("CStree", "InterventionalCStree", "StagedTree")}
    names |= {"Distribution": ca.Distribution, "Context": Context, "Fraction": Fraction}
    assert eval(repr(d), names) == d == pickle.loads(pickle.dumps(d))
    assert len(str(d).splitlines()) == len(list(d.items()))


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ({}, "No probabilities for B given ∅"),
        ({Context(): [0.5, 0.6]}, "sum to 1.1"),
        ({Context(): [Fraction(1, 3), Fraction(1, 2)]}, "not exactly to 1"),
        ({Context(): [1.5, -0.5]}, "not a number from 0 to 1"),
        ({Context(): [float("nan"), 1]}, "not a number from 0 to 1"),
        ({Context(): [1]}, "needs 2 probabilities"),
        ({Context({"A": 0}): [0.5, 0.5]}, "not a stage of the model; .* are ∅"),
    ],
)
def test_bad_probabilities(stages, message):
    tree = ca.CStree({"A": 2, "B": 2}, {"B": [{}]})
    with pytest.raises(ca.InputError, match=message):
        ca.Distribution(tree, {"A": {Context(): [0.5, 0.5]}, "B": stages})


def test_a_context_must_lie_in_one_stage():
    d = ca.random_distribution(ca.figure_1(), rng=1)
    assert d.probabilities("X3", {"X2": 0}) == d.probabilities("X3", {"X1": 1, "X2": 0})
    with pytest.raises(ca.InputError, match="does not lie in one stage"):
        d.probabilities("X3", {"X2": 1})
    with pytest.raises(ca.InputError, match="no regime drug; the regimes are observational"):
        ca.joint(d, regime="drug")
