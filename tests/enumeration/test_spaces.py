"""Families of CStrees: iteration, ranks and uniform samples."""

import pickle
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import cstree_alg as ca
from tests.enumeration import twins

SMALL = [((2,), None), ((2, 2, 2), None), ((3, 2, 2), None), ((3, 3, 3), None), ((2, 3, 4), None)]
SMALL += [((2, 1, 2, 1), None), ((2, 2, 2, 2), 1), ((2, 3, 1), 1), ((2, 2, 2), 0)]
LARGE = [(5, None), (6, None), ((3, 2, 4, 2), None), (7, 3), (30, 2), ((2, 3, 5) * 4, 2)]


@pytest.mark.parametrize(("cards", "bound"), SMALL, ids=str)
def test_each_tree_is_listed_once_and_at_its_rank(cards, bound):
    space = ca.cstrees(cards, max_context=bound)
    listed = list(space)
    assert set(listed) == twins.trees(cards, bound)
    assert len(listed) == len(set(listed)) == len(space) == space.count
    assert [space.unrank(rank) for rank in range(space.count)] == listed
    assert list(map(space.rank, listed)) == list(range(space.count))


def test_all_trees_on_four_binary_variables_differ():
    trees = set(ca.cstrees(4))
    assert len(trees) == 59_136
    assert ca.figure_1() in trees


@given(st.sampled_from(LARGE), st.data())
def test_large_spaces_rank_and_iterate_from_anywhere(given_space, data):
    space = ca.cstrees(given_space[0], max_context=given_space[1])
    assert space.count == ca.count_cstrees(given_space[0], max_context=given_space[1])
    start = space.rank(space.sample(data.draw(st.integers(0, 1000))))
    for rank, tree in enumerate(space.between(start, start + 3), start):
        assert tree == space.unrank(rank) == ca.CStree(tree.variables, tree.stages)
        assert space.rank(tree) == rank
        assert tree in space


def test_ranges_cross_orders_and_stop_at_the_end():
    space = ca.cstrees((3, 2, 2))
    listed = list(space)
    for start in range(0, 140, 7):
        assert list(space.between(start, start + 31)) == listed[start : start + 31]
    six = ca.cstrees(6)
    last, first = six.between(six.count // 720 - 1, six.count // 720 + 1)
    assert (last.names[-1], last.dimension, first.names[-1], first.dimension) == ("X6", 63, "X5", 6)


def test_samples_are_uniform_although_orders_differ_in_size():
    space, rng = ca.cstrees((3, 2, 2)), np.random.default_rng(0)
    counts = Counter(space.sample(rng) for _ in range(4000))
    assert len(counts) == space.count
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_samples_on_six_variables_follow_the_exact_law_of_dimension():
    table, rng, space = ca.tabulate_cstrees(6), np.random.default_rng(1), ca.cstrees(6)
    mean = sum(d * n for d, n in table.items()) / space.count
    drawn = np.array([space.sample(rng).dimension for _ in range(1000)])
    assert abs(drawn.mean() - mean) < 4 * drawn.std() / 1000**0.5


def test_named_variables_are_matched_by_name_and_label():
    space = ca.cstrees({"Smoking": ["no", "yes"], "Age": ["low", "high"], "Ill": [False, True]})
    variables = {"Age": ["high", "low"], "Smoking": ["yes", "no"], "Ill": [True, False]}
    tree = ca.CStree(variables, {"Ill": [{"Smoking": "no"}]})
    assert tree in space
    found = space.unrank(space.rank(tree))
    assert (found.names, found.stages) == (tree.names, tree.stages)
    assert ca.cstrees(space.variables) == space


def test_membership():
    sparse = ca.cstrees(4, max_context=2)
    assert sum(tree in sparse for tree in islice(ca.cstrees(4), 2464)) == 2 * 8 * 25
    assert ca.figure_1() not in ca.cstrees(3)
    assert "tree" not in sparse


def test_a_space_too_large_for_len_is_still_a_value():
    space = ca.cstrees(100, max_context=2)
    assert space
    assert pickle.loads(pickle.dumps(space)) == space
    assert ca.cstrees(3, max_context=7) == ca.cstrees(3)


@pytest.mark.parametrize(
    "call",
    [
        lambda space: space.unrank(-1),
        lambda space: space.unrank(space.count),
        lambda space: space.unrank(1.5),
        lambda space: space.between(-1, 3),
        lambda space: space.rank("tree"),
        lambda space: space.rank(ca.figure_1()),
        lambda space: space.rank(ca.CStree({"X1": 2, "X2": 2, "X3": 2})),
        lambda space: space.sample("seed"),
        lambda space: space.up_to("isomorphism"),
    ],
)
def test_bad_input(call):
    with pytest.raises(ca.InputError):
        call(ca.cstrees(3, max_context=1))


def test_a_space_past_the_limit_is_refused():
    with pytest.raises(ca.LimitError, match="at most 2 context variables"):
        ca.cstrees(12).sample(0)
