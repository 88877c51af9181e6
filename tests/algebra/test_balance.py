"""Balance against its definition, and Markov bases against the tables that they must connect."""

from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given, settings

import cstree_alg as ca
from cstree_alg import testing
from tests.algebra.references import COLLIDER, DRUG, TWO_FLIPS, chain, dag_tree, reference

TREES = testing.cstrees(3) | testing.staged_trees(3) | testing.general_staged_trees(max_florets=6)


def gap(tree, v_i, w_j, w_i, v_j):
    a, b, c, d = (ca.interpolating_polynomial(tree, node) for node in (v_i, w_j, w_i, v_j))
    return sympy.expand(a * b - c * d)


def is_balanced_by_definition(tree):
    for stage in tree.stages:
        florets = [{tree.labels[child]: child for child in tree.children[node]} for node in stage]
        for v, w in combinations(florets, 2):
            if any(gap(tree, v[i], w[j], w[i], v[j]) for i, j in combinations(v, 2)):
                return False
    return True


@settings(max_examples=80)
@given(TREES)
def test_balance_follows_its_definition_and_has_a_witness(model):
    tree, witness = ca.as_staged_tree(model), ca.find_imbalance(model)
    assert ca.is_balanced(model) == is_balanced_by_definition(tree) == (witness is None)
    if witness:
        (v, w), (i, j) = witness.nodes, witness.labels
        edges = [(child[:-1], tree.labels[child]) for child in witness.children]
        assert edges == [(v, i), (w, j), (w, i), (v, j)]
        assert gap(tree, *witness.children) != 0


def test_different_subtrees_can_have_one_interpolating_polynomial():
    labels = {}
    for start, first, second in (("0", "a", "b"), ("1", "b", "a")):
        labels[(start,)] = "r" + start
        for x in "01":
            labels[(start, x)] = "s" + x
        for x in "01":
            labels[(start, "0", x)] = first + x
            labels.update({(start, "0", x, y): second + y for y in "01"})
    tree = ca.StagedTree(labels)
    assert ca.is_balanced(tree) and is_balanced_by_definition(tree)
    assert ca.vanishing_ideal(tree) == ca.stage_ideal(tree).saturate()


def test_imbalance_in_a_large_tree_needs_no_expansion():
    tree = dag_tree((), (), [1, 2], *([k] for k in range(3, 12)))
    assert ca.find_imbalance(tree).nodes == ((0,), (1,))


def test_interpolating_polynomials():
    heads, tails = sympy.symbols("a0 a1")
    assert sympy.factor(ca.interpolating_polynomial(TWO_FLIPS)) == (heads + tails) ** 2
    assert ca.interpolating_polynomial(TWO_FLIPS, ("0", "1")) == 1
    with pytest.raises(ca.InputError, match="no node"):
        ca.interpolating_polynomial(TWO_FLIPS, ("2",))


@pytest.mark.parametrize("model", [chain(4), reference("b4_bal_1"), TWO_FLIPS, DRUG])
def test_a_markov_basis_connects_all_tables_of_three_observations(model):
    outcomes, moves = ca.ProbabilityRing(model).outcomes, ca.markov_basis(model)
    columns = dict(zip(outcomes, np.array(ca.toric_matrix(model), int).T, strict=True))
    graph, fibres = nx.Graph(), defaultdict(set)
    for observations in combinations_with_replacement(outcomes, 3):
        table = frozenset(Counter(observations).items())
        fibres[tuple(sum(map(columns.get, observations)))].add(table)
        graph.add_node(table)
        for move in moves:
            moved = Counter(observations)
            moved.update(move)
            if min(moved.values()) >= 0:
                graph.add_edge(table, frozenset((+moved).items()))
    assert set(map(frozenset, nx.connected_components(graph))) == set(
        map(frozenset, fibres.values())
    )
    assert len(moves) == len(ca.stage_ideal(model).saturate().minimal_generators())


def test_the_toric_matrix_has_excess_rank_when_the_tree_is_not_balanced():
    assert ca.toric_matrix(chain(4)).rank() == chain(4).dimension + 1
    assert ca.toric_matrix(COLLIDER).rank() > COLLIDER.dimension + 1
    with pytest.raises(ca.InputError, match="not balanced"):
        ca.markov_basis(COLLIDER)
