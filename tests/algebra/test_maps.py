"""Polynomial maps, the ideals of statements, and exact vanishing."""

from itertools import combinations, product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from tests.algebra.references import COLLIDER, DRUG, UNTIL_HEADS, chain
from tests.support import case

TREES = testing.cstrees(max_variables=4, max_outcomes=2) | testing.cstrees((3, 2, 2))
QUESTIONS = TREES.flatmap(lambda tree: st.tuples(st.just(tree), testing.statements(tree)))


def literal_minors(statement, tree):
    ring = ca.ProbabilityRing(tree)
    outcomes = {variable.name: variable.outcomes for variable in tree.variables}

    def events(names):
        return [dict(pairs) for pairs in product(*([(n, x) for x in outcomes[n]] for n in names))]

    for s in events(statement.given):
        for a, b in product(
            *(combinations(events(side), 2) for side in (statement.a, statement.b))
        ):
            entries = [[{**x, **y, **s, **statement.context} for y in b] for x in a]
            (p, q), (r, t) = (map(ring.probability, row) for row in entries)
            yield p * t - q * r


@settings(max_examples=20)
@given(QUESTIONS)
def test_the_ideal_of_a_statement_is_its_minors(question):
    tree, statement = question
    ideal = ca.ci_ideal(statement, tree)
    assert ideal == ca.Ideal(ideal.ring, literal_minors(statement, tree))


@given(QUESTIONS)
def test_every_route_to_vanishing_agrees(question):
    tree, statement = question
    ideal, answer = ca.ci_ideal(statement, tree), ca.vanishes(statement, tree)
    assert answer == ca.vanishes(statement, ca.as_staged_tree(tree))
    assert answer == ca.parametrization(tree).vanishes(ideal)
    assert answer == (ideal <= ca.vanishing_ideal(tree))
    assert answer == bool(ca.holds(tree, statement))


@settings(max_examples=15)
@given(testing.general_staged_trees(max_florets=5))
def test_the_probabilities_of_any_staged_tree_sum_to_one(tree):
    phi = ca.parametrization(tree)
    total = sum(phi.ring.symbols)
    assert phi(total) == 1
    assert phi.vanishes(total - 1) and not phi.vanishes(total)
    assert len(phi.parameters) - len(phi.constraints) == tree.dimension


def test_a_map_that_uses_one_label_repeatedly():
    phi = ca.parametrization(UNTIL_HEADS)
    heads, tails = phi.parameters
    expected = [heads, heads * tails, heads * tails**2, tails**3]
    assert list(phi.probabilities.values()) == expected
    assert phi(phi.ring.symbols[-1]) == sympy.expand((1 - heads) ** 3)


def test_each_regime_is_a_distribution():
    phi = ca.parametrization(DRUG)
    assert [phi(phi.ring.probability({"regime": name})) for name in DRUG.regimes] == [1, 1]
    assert ca.vanishes("X1 _||_ w_drug", DRUG) and not ca.vanishes("X2 _||_ w_drug", DRUG)


def test_a_staged_tree_that_is_no_cstree():
    parity = ca.StagedTree.from_stage_vectors({"A": 2, "B": 2, "C": 2}, [[0], [0, 0], [0, 1, 1, 0]])
    assert ca.vanishes("A _||_ B", parity) and not ca.vanishes("A _||_ C | B=0", parity)
    with pytest.raises(ca.InputError, match="no variables"):
        ca.vanishes("A _||_ B", UNTIL_HEADS)


def test_vanishing_on_a_long_chain_expands_only_what_it_needs():
    assert ca.vanishes("X1 _||_ X3 | X2", chain(100))
    assert not ca.vanishes("X1 _||_ X3", chain(100))
    assert ca.vanishes("X1 _||_ X12 | X6", chain(12))
    assert not ca.vanishes("X1 _||_ X7 | X12", chain(12))
    with pytest.raises(ca.LimitError, match="too large to expand"):
        ca.vanishes("X1 _||_ X40 | X20", chain(40))
    with pytest.raises(ca.LimitError, match="did not finish"):
        ca.vanishes("X1 _||_ X3 | X2", chain(3), time_limit=1e-9)


@given(TREES)
def test_the_stage_ideal_is_that_of_the_stage_statements(tree):
    assert ca.stage_ideal(tree) == ca.ci_ideal(ca.stage_statements(tree), tree)


@settings(max_examples=15)
@given(testing.cstrees(4), st.sampled_from(["stagewise", "minimal"]))
def test_the_markov_ideal_lies_between_the_stage_and_vanishing_ideals(tree, contexts):
    assert (
        ca.stage_ideal(tree) <= ca.markov_ideal(tree, contexts=contexts) <= ca.vanishing_ideal(tree)
    )


def test_markov_ideals_of_dags():
    assert ca.markov_ideal(COLLIDER) == ca.ci_ideal("X1 _||_ X2", COLLIDER)
    separations = ["X1 _||_ X3, X4 | X2", "X1, X2 _||_ X4 | X3"]
    assert (
        ca.markov_ideal(chain(4)) == ca.ci_ideal(separations, chain(4)) != ca.stage_ideal(chain(4))
    )


def test_the_i_markov_ideal_shows_both_faults_of_proposition_4_5():
    too_weak, too_strong = case("proposition-4.5-if"), case("proposition-4.5-only-if")
    assert ca.markov_ideal(too_weak).saturate().dimension > too_weak.dimension
    assert not ca.parametrization(too_strong).vanishes(ca.markov_ideal(too_strong))


@pytest.mark.parametrize("statement", ["X1 _||_ Z", "X1 _||_ X2 | X3=7", "X1 X2", 5])
def test_bad_statements(statement):
    with pytest.raises(ca.InputError):
        ca.ci_ideal(statement, COLLIDER)
    with pytest.raises(ca.InputError):
        ca.vanishes(statement, COLLIDER)
