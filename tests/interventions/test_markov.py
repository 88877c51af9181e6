"""The I-Markov property and membership of given distributions."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from tests.interventions import twins
from tests.interventions.twins import SMALL
from tests.support import case

TREES = testing.cstrees(3) | testing.cstrees((2, 3, 2))
MODEL = ca.InterventionalCStree(SMALL, {"I": {"X2": [{"X1": 0}]}})


@st.composite
def models_and_sources(draw):
    """A model, and another on the same variables in the same order, often with the same tree."""
    model = draw(testing.interventional_cstrees(TREES))
    other = testing.cstrees(model.variables, any_order=False)
    n, trees = len(model.targets), st.just(model.tree) | other
    sources = testing.interventional_cstrees(trees, min_targets=n, max_targets=n)
    return model, draw(st.just(model) | sources)


@given(models_and_sources())
def test_the_local_test_is_definition_4_2_and_membership_is_containment(pair):
    model, source = pair
    joints = twins.generic_joints(source)
    floats = {r: {x: float(p) for x, p in joint.items()} for r, joint in joints.items()}
    markov, inside = twins.is_i_markov(model, joints), bool(ca.is_submodel(source, model))
    for tables, kind in ((joints, "exact"), (floats, "tolerance")):
        answers = ca.is_i_markov(model, tables), ca.lies_in_model(model, tables)
        assert tuple(map(bool, answers)) == (markov, inside)
        assert {answer.evidence.kind for answer in answers} == {kind}


def test_a_point_of_the_model_can_lack_the_property():
    model = case("proposition-4.5-only-if")
    joints = twins.generic_joints(model)
    assert ca.lies_in_model(model, joints)
    assert not twins.is_i_markov(model, joints)
    assert ca.is_i_markov(model, joints).evidence.details["statement"] == "X1 ⊥ w_I | X3=0"


def test_fractions_get_no_tolerance():
    joints = twins.generic_joints(MODEL)
    joints["I"][1, 1, 1] += Fraction(1, 10**30)
    assert not ca.lies_in_model(MODEL, joints)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda joints: joints.pop("I"), "no given regime I"),
        (lambda joints: joints.update(J=joints["I"]), "regimes are observational, I"),
        (lambda joints: joints.update(I=[0.5]), "a mapping from outcomes"),
        (lambda joints: joints["I"].pop((0, 0, 0)), "needs a positive one"),
        (lambda joints: joints["I"].update({(0, 0, 0): float("nan")}), "needs a positive one"),
        (lambda joints: joints["I"].update({(0, 0, 2): 0.5}), "not an outcome"),
    ],
)
def test_bad_tables_are_refused(change, message):
    joints = twins.generic_joints(MODEL)
    change(joints)
    with pytest.raises(ca.InputError, match=message):
        ca.is_i_markov(MODEL, joints)


def test_a_huge_table_is_refused_before_it_is_read():
    names = [f"X{k}" for k in range(21)]
    tree = ca.CStree(dict.fromkeys(names, 2), {name: [{}] for name in names})
    with pytest.raises(ca.LimitError, match="1,048,576"):
        ca.lies_in_model(tree, {})
