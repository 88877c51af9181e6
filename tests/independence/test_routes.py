"""The routes for large models (elimination and signatures) agree with the closure.

With CSTREE_ALG_EXHAUSTIVE set, the first test visits all 59,136 trees on 4 binary variables.
Otherwise it visits one tree of each orbit under relabelling.
"""

import os
from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.independence.atoms import atom_table
from cstree_alg.independence.diagrams import Diagrams
from cstree_alg.independence.elimination import Dependence
from cstree_alg.independence.graphs import edges_by_context
from cstree_alg.independence.signatures import signatures
from tests.independence.models import mixed_trees, sparse
from tests.independence.points import Point

trees = testing.cstrees(min_variables=5, max_variables=7, max_outcomes=2) | testing.cstrees()


def atoms_by_elimination(tree, table):
    dependence = Dependence(tree)
    return {
        number
        for number, (i, j, face) in enumerate(table.atoms)
        if not any(dependence.interactions(1 << i, 1 << j, 0, face))
    }


def edges_by_closure(tree, derived, context):
    free = [name for name in tree.names if name not in context]
    return {
        (i, j)
        for level, j in enumerate(free)
        for i in free[:level]
        if ca.Statement([i], [j], given=set(free[:level]) - {i}, context=context) not in derived
    }


def in_one_order():
    return [tree for tree in ca.cstrees(4) if tree.names == ("X1", "X2", "X3", "X4")]


def relabelled_least(tree):
    """Whether no flip of outcomes gives a tree with smaller stages."""
    own = [list(staging.faces) for staging in tree.stagings]
    return all(
        own <= [sorted(tuple((i, x ^ flip >> i & 1) for i, x in f) for f in faces) for faces in own]
        for flip in range(8)
    )


def test_every_tree_on_four_variables():
    everything = os.environ.get("CSTREE_ALG_EXHAUSTIVE")
    for tree in ca.cstrees(4) if everything else filter(relabelled_least, in_one_order()):
        derived = ca.closure(tree)
        assert atoms_by_elimination(tree, derived.table) == derived.atoms
        assert ca.stagewise_contexts(tree) == ca.minimal_contexts(tree)
        for context, edges in edges_by_context(tree).items():
            assert set(edges) == edges_by_closure(tree, derived, context)


def test_signatures_and_closures_give_the_same_classes_on_four_variables():
    """Each tree is moved into every order, so all 59,136 are compared."""
    diagrams, table, pairs = Diagrams((2,) * 4), atom_table([2] * 4), set()
    moves = {
        places: [
            table.index(places[i], places[j], tuple(sorted((places[k], x) for k, x in face)))
            for i, j, face in table.atoms
        ]
        for places in permutations(range(4))
    }
    for tree in in_one_order():
        atoms = ca.closure(tree).atoms
        for places, move in moves.items():
            [signature] = signatures(diagrams, tree, places)
            pairs.add((frozenset(signature.items()), frozenset(move[n] for n in atoms)))
    assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}) == 16_193


def test_every_atom_on_five_and_six_variables():
    for tree in [*mixed_trees(5, 12), *(sparse(6, seed, stop=0) for seed in range(3))]:
        derived = ca.closure(tree)
        assert atoms_by_elimination(tree, derived.table) == derived.atoms


@given(trees, st.data())
def test_statements_and_graphs_on_up_to_seven_variables(tree, data):
    derived, point = ca.closure(tree), Point(tree)
    for statement in data.draw(st.lists(testing.statements(tree), min_size=4, max_size=4)):
        answer = ca.holds(tree, statement).value
        assert answer == (statement in derived) == point.satisfies(statement)
    for context, edges in list(edges_by_context(tree).items())[-3:]:
        assert set(edges) == edges_by_closure(tree, derived, context)


@given(testing.equivalent_pairs(trees), st.data())
def test_equivalence_on_up_to_seven_variables(pair, data):
    a, b = pair
    merged = ca.CStree(b.variables, {**b.stages, data.draw(st.sampled_from(b.names)): [{}]})
    own = ca.closure(a)
    for other in b, merged:
        theirs = ca.closure(other)
        inside = all(statement in own for statement in ca.stage_statements(other))
        around = all(statement in theirs for statement in ca.stage_statements(a))
        assert (bool(ca.is_submodel(a, other)), bool(ca.is_submodel(other, a))) == (inside, around)
        assert bool(ca.equivalent(a, other)) == (inside and around)
    assert ca.equivalent(a, b)
