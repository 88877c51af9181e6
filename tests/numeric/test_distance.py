from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

import cstree_alg as ca
from cstree_alg import testing
from tests.numeric.trees import split_tree
from tests.numeric.twins import CSTREES


def literal_distance(a, b):
    """Every node of every level is listed, and stages are paired off as well as they can be."""
    distance = 0
    vectors = (ca.as_staged_tree(tree).stage_vectors() for tree in (a, b))
    for variable, first, second in zip(a.variables, *vectors, strict=True):
        shared = np.zeros((len(first), len(second)), int)
        for pair, count in Counter(zip(first, second, strict=True)).items():
            shared[pair] = count
        if variable.card > 1:
            distance += len(first) - shared[linear_sum_assignment(shared, maximize=True)].sum()
    return distance


@given(CSTREES, st.data())
def test_the_distance_counts_nodes_that_must_move(a, data):
    b = data.draw(testing.staged_trees(a.variables) | testing.cstrees(a.variables))
    if b.variables != a.variables:
        with pytest.raises(ca.InputError, match="one causal order"):
            ca.structural_hamming_distance(a, b)
        return
    assert ca.structural_hamming_distance(a, b) == literal_distance(a, b)
    assert ca.structural_hamming_distance(b, a) == literal_distance(a, b)


@pytest.mark.parametrize("seed", range(4))
def test_levels_with_predecessors_that_neither_tree_mentions(seed):
    a, b = (split_tree([2, 3, 2, 2, 3, 2, 2], 2, seed + 9 * k, stop=0.3) for k in range(2))
    assert ca.structural_hamming_distance(a, b) == literal_distance(a, b) > 0


def test_outcomes_are_matched_by_label():
    a = ca.CStree({"A": 2, "B": 2, "C": 2}, {"C": [{"A": 0}]})
    b = ca.CStree({"A": [1, 0], "B": 2, "C": 2}, {"C": [{"A": 0}]})
    assert ca.structural_hamming_distance(a, b) == 0


def test_a_hundred_variables():
    names = [f"X{i}" for i in range(100)]
    apart = {name: [{}] for name in names}
    a = ca.CStree(dict.fromkeys(names, 2), apart)
    b = ca.CStree(a.variables, apart | {"X99": [{"X0": 0}, {"X0": 1}]})
    assert ca.structural_hamming_distance(a, b) == 2**98
