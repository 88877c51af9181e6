"""The algebra behind Section 3: the axioms and Theorem 3.3 as ideals, and balance."""

from functools import cache
from itertools import product

import pytest

import cstree_alg as ca
from tests.support import case

FIGURE_1 = ca.figure_1()


def test_figure_1_is_cut_out_by_the_minors_of_its_four_stage_statements():
    prime = ca.vanishing_ideal(FIGURE_1)
    assert prime == ca.ci_ideal(ca.stage_statements(FIGURE_1), FIGURE_1)
    assert prime == ca.markov_ideal(FIGURE_1, contexts="minimal")
    assert (prime.dimension, prime.degree, prime.is_binomial()) == (11, 16, False)


def test_theorem_3_5_fails_for_two_trees_with_one_prime_ideal():
    a, b = case("theorem-3.5-a"), case("theorem-3.5-b")
    assert ca.vanishing_ideal(a) == ca.vanishing_ideal(b)
    assert not ca.satisfies_corollary_3_6(a, b)


@pytest.mark.parametrize(
    ("claim", "space"),
    [
        ("axioms-as-ideals", 4),
        ("theorem-3.3-ideals", (3, 2, 2)),
        ("lemma-3.4-ideals", (3, 2, 2)),
        ("balanced-iff-binomial", 4),
        ("perfect-implies-balanced", 4),
        ("balanced-implies-perfect", 3),
    ],
)
def test_what_holds(claim, space):
    assert ca.verify(claim, over=space, workers=1).verdict == "holds"


def test_a_balanced_tree_can_have_a_context_graph_that_is_not_perfect():
    verdict = ca.verify("balanced-implies-perfect", over=4, workers=1)
    assert (verdict.failures, verdict.cases) == (96, 59_136)
    tree = verdict.counterexample
    assert ca.vanishing_ideal(tree).is_binomial()
    assert any(
        not (graph.has_edge(a, b) or graph.has_edge(b, a))
        for graph in ca.context_graphs(tree, contexts="minimal").values()
        for node in graph
        for a, b in product(graph.pred[node], repeat=2)
        if a != b
    )


def test_the_census_of_four_binary_variables_in_one_order():
    """Relabelling keeps each property, so one tree of each orbit stands for all of them."""
    prime = cache(ca.vanishing_ideal)

    def trees_with(has):
        verdict = ca.verify(lambda tree: not has(tree), over=4, symmetry=True, workers=1)
        return verdict.failures / 24

    assert trees_with(lambda tree: True) == 2464
    assert trees_with(lambda tree: prime(tree) <= ca.stage_ideal(tree)) == 432
    assert trees_with(ca.is_balanced) == 357
    assert trees_with(lambda tree: 3 in prime(tree).generator_degrees) == 60
    assert trees_with(lambda tree: 4 in prime(tree).generator_degrees) == 56
    assert trees_with(lambda tree: max(prime(tree).generator_degrees, default=0) > 4) == 0
