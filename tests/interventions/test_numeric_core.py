"""Models with two targets on four or five variables, against distributions, samples and fits."""

from itertools import islice, permutations
from math import isclose, log

from hypothesis import given, settings
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from tests.interventions import twins

TREES = testing.cstrees(4) | testing.cstrees((2, 3, 2, 2))
MODELS = testing.interventional_cstrees(TREES, min_targets=2)
LARGER = testing.interventional_cstrees(TREES | testing.cstrees(5), min_targets=2)


@settings(max_examples=settings().max_examples // 2)
@given(MODELS)
def test_the_class_is_the_models_of_the_same_dimension_through_a_generic_point(model):
    tree, joints, expected = model.tree, twins.generic_joints(model), set()
    cards = dict(zip(tree.names, tree.cards, strict=True))
    for order in permutations(tree.names):
        by_regime = [twins.florets(tree.names, joint, order) for joint in joints.values()]
        dimension, description = twins.smallest_model(order, cards, by_regime)
        if dimension == model.dimension:
            expected.add(description)
    assert set(map(twins.description, ca.equivalence_class(model))) == expected
    assert ca.class_size(model) == len(expected)


@given(LARGER, st.data())
def test_an_invariance_holds_iff_it_does_at_a_generic_point(model, data):
    names, joints = model.tree.names, twins.generic_joints(model)
    for regime in model.regimes[1:]:
        a, *others = data.draw(st.permutations(model.variables))
        roles = {v: data.draw(st.sampled_from("SC-")) for v in others}
        given = [v.name for v in others if roles[v] == "S"]
        context = {v.name: v.outcomes[-1] for v in others if roles[v] == "C"}
        before, after = (
            twins.conditionals(names, joints[r], [a.name], given, context)
            for r in ("observational", regime)
        )
        invariance = ca.Invariance(regime, [a.name], given=given, context=context)
        assert bool(ca.holds(model, invariance)) == (before == after)


@given(LARGER)
def test_equivalent_models_have_one_fit_over_the_regimes(model):
    rows = ca.sample(ca.random_distribution(model, rng=1), 200, rng=2)
    first, *others = (ca.fit(m, rows) for m in islice(ca.equivalence_class(model), 4))
    assert ca.lies_in_model(model, twins.generic_joints(model))
    assert isclose(first.bic, first.log_likelihood - model.dimension / 2 * log(600))
    assert all(isclose(other.bic, first.bic) for other in others)


@given(testing.equivalent_pairs(MODELS), st.data())
def test_stage_graphs_decide_equivalence(pair, data):
    model, member = pair
    moved = {**member.targets, "I2": data.draw(testing.targets(member.tree))}
    patterns = twins.outcome_patterns(model)
    for other in (member, ca.InterventionalCStree(member.tree, moved)):
        assert (twins.outcome_patterns(other) == patterns) == bool(ca.equivalent(model, other))
