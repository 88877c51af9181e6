"""Complete targets, against the two conditions read on nodes and minimal contexts."""

from itertools import islice

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.interventions.complete import complete_blocks, named_stages
from tests.drawing.models import sparse
from tests.interventions import twins
from tests.interventions.twins import SMALL
from tests.support import case


def targeted(tree, target):
    return ca.InterventionalCStree(tree, {"I": target})


@pytest.mark.parametrize("cards", [(2, 2), (2, 2, 2), (2, 3, 2)])
def test_the_listed_targets_are_the_complete_ones_among_all(cards):
    for tree in islice(ca.cstrees(cards), 0, None, 5):
        listed = [targeted(tree, target) for target in ca.complete_targets(tree)]
        assert len(set(listed)) == len(listed)
        for target in filter(None, twins.every_target(tree)):
            model, expected = targeted(tree, target), twins.is_complete(tree, target)
            assert bool(ca.is_complete(model)) == (model in listed) == expected


@pytest.mark.parametrize(("p", "count"), [(1, 0), (2, 6), (3, 510)])
def test_the_number_of_trees_with_a_complete_target(p, count):
    assert sum(1 for tree in ca.cstrees(p) for _ in ca.complete_targets(tree)) == count


@given(testing.cstrees(min_variables=4, max_variables=5), st.randoms())
@example(case("lemma-3.2"), None)
def test_stagewise_contexts_give_the_blocks_of_the_minimal_ones(tree, rng):
    blocks, stagewise = complete_blocks(tree), ca.stagewise_contexts(tree)
    for context in ca.minimal_contexts(tree):
        assert any(smaller.is_subcontext_of(context) for smaller in stagewise)
    for block in blocks:
        assert twins.is_complete(tree, named_stages(tree, block))
        if len(block) > 1:
            part = rng.sample(sorted(block), rng.randrange(1, len(block))) if rng else [min(block)]
            assert not twins.is_complete(tree, named_stages(tree, part))
    for k, staging in enumerate(tree.stagings):
        if rest := {(k, stage) for stage in staging.stages}.difference(*blocks):
            assert not twins.is_complete(tree, named_stages(tree, [min(rest)]))


def test_the_reason_names_the_stage_and_the_condition():
    outside = ca.is_complete(targeted(SMALL, {"X2": [{"X1": 1}]})).evidence.explanation
    assert "stage X1=1 of X2 lies in no minimal context" in outside
    assert "condition 1" in outside
    partial = ca.is_complete(targeted(ca.figure_1(), {"X3": [{"X2": 0}]})).evidence.explanation
    assert "context X1=0 it targets the stage X2=0 of X3, but not the stage X1=0, X2=1" in partial


def test_one_target_can_be_asked_about_and_an_unknown_one_lists_the_others():
    model = ca.InterventionalCStree(SMALL, {"good": {"X2": [{"X1": 0}]}, "bad": {"X1": [{}]}})
    assert ca.is_complete(model, regime="good")
    assert not ca.is_complete(model)
    with pytest.raises(ca.InputError, match="observational, bad, good"):
        ca.is_complete(model, regime="other")


def test_a_target_that_is_no_stage_lists_the_stages():
    with pytest.raises(ca.InputError, match="its stages are X1=0; X1=1, X2=0; X1=1, X2=1"):
        targeted(SMALL, {"X3": [{"X1": 1}]})


def test_a_hundred_variables_need_no_closure():
    tree = sparse(100, 1)
    assert len(complete_blocks(tree)) == 100  # the empty context is minimal
    assert ca.is_complete(targeted(tree, next(ca.complete_targets(tree))))
