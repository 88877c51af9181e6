"""The bit-sliced facts against their slow twins, tree by tree."""

from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.algebra.expansion import PolynomialMap
from cstree_alg.independence.graphs import context_edges
from cstree_alg.verification.sliced import batch as batch_module
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import ALL, column, unpack
from cstree_alg.verification.sliced.independences import Independences
from tests.independence.twins import literal_closure
from tests.support import case

ordered_trees = testing.cstrees(
    st.sampled_from([(2, 2, 2), (3, 2, 2), (2, 3, 3), (2,) * 4, (2, 3, 2, 2), (2,) * 5]),
    any_order=False,
)


def chosen(keys, rows, t=0):
    return {key for key, bit in zip(keys, column(rows, t), strict=True) if bit}


@given(ordered_trees)
def test_a_batch_gives_its_tree_back(tree):
    batch = Batch.of_trees([tree])
    assert batch.tree(0) == tree
    assert batch.is_dag[0] == tree.is_dag()


def test_statements_are_those_of_the_seven_axioms():
    trees = [*ca.cstrees(3).between(0, 16)]
    for group in (trees, [ca.figure_1(), case("d-separation"), case("theorem-3.5-a")]):
        batch = Batch.of_trees(group)
        for t, tree in enumerate(batch.trees):
            named = set()
            for a, b, s, face in chosen(batch.layout.statements, batch.derived.statements, t):
                a, b, s = (frozenset(tree.names[i] for i in side) for side in (a, b, s))
                context = frozenset(tree.context(face).items())
                named |= {(a, b, s, context), (b, a, s, context)}
            assert named == set(literal_closure(tree))


@settings(max_examples=15)
@given(ordered_trees)
def test_true_atoms_are_those_whose_polynomials_vanish(tree):
    batch, polynomials = Batch.of_trees([tree]), PolynomialMap(tree)
    atoms = batch.layout.table.atoms[:: 1 if len(tree.names) < 5 else 7]
    found = chosen(batch.layout.table.atoms, batch.true.atoms)
    assert [a in found for a in atoms] == [polynomials.atom_vanishes(*a) for a in atoms]


def test_an_unlucky_point_or_a_weak_closure_is_settled_by_expansion(monkeypatch):
    trees = [*ca.cstrees(3).between(0, 16)] * 5
    right = Batch.of_trees(trees).true.atoms
    monkeypatch.setattr(batch_module, "vanishing_atoms", lambda *_, seed: np.full_like(right, ALL))
    assert (unpack(Batch.of_trees(trees).true.atoms, 80) == unpack(right, 80)).all()
    monkeypatch.setattr(Independences, "closure", property(lambda self: self))
    assert (unpack(Batch.of_trees(trees).true.atoms, 80) == unpack(right, 80)).all()


@given(ordered_trees)
def test_contexts_graphs_and_classes_are_the_librarys(tree):
    batch = Batch.of_trees([tree])
    layout, partners = batch.layout, batch.partners
    members = [(batch, 0), *((partners, t) for t in range(len(partners)))]
    assert {trees.tree(t) for trees, t in members} == set(ca.equivalence_class(tree))
    assert (column(batch.closure_orders, 0) == column(batch.class_orders, 0)).all()
    for trees, t in (members[0], members[-1]):
        member = trees.tree(t)
        minimal = chosen(layout.contexts, trees.derived.minimal_contexts, t)
        stagewise = chosen(layout.contexts, trees.stagewise_contexts, t)
        assert set(map(tree.context, minimal)) == set(ca.minimal_contexts(member))
        assert set(map(tree.context, stagewise)) == set(ca.stagewise_contexts(member))
        assert {
            (face, tree.names[i], tree.names[j])
            for face, i, j in chosen(layout.edges, trees.graphs.edges, t)
        } == {
            (face, *edge) for face in minimal for edge in context_edges(member, tree.context(face))
        }


@given(ordered_trees)
def test_separations_are_those_of_networkx(tree):
    batch = Batch.of_trees([tree])
    layout, edges = batch.layout, chosen(batch.layout.edges, batch.graphs.edges)
    atoms, colliders = set(), set()
    for face in chosen(layout.contexts, batch.graphs.contexts):
        graph = nx.DiGraph([(i, j) for context, i, j in edges if context == face])
        graph.add_nodes_from(layout.free(face))
        colliders |= {(face, min(i, j), k, max(i, j)) for i, k, j in nx.dag.v_structures(graph)}
        for i, j in combinations(layout.free(face), 2):
            rest = layout.free(face, i, j)
            for s in (s for size in range(len(rest) + 1) for s in combinations(rest, size)):
                if nx.is_d_separator(graph, {i}, {j}, set(s)):
                    atoms.update(layout.table.of_statement([i], [j], s, face))
    assert chosen(layout.atoms, batch.graphs.separations.atoms) == atoms
    assert chosen(layout.triples, batch.graphs.v_structures) == colliders


def test_the_smallest_failure_has_the_fewest_joined_stages():
    trees = [*ca.cstrees(4).between(0, 2464)][::7]
    batch, failing = Batch.of_trees(trees), np.array([t.dimension % 3 == 1 for t in trees])

    def size(tree):
        return sum(map(len, tree.stages.values())), tree.dimension

    tally = batch.tally(failing)
    assert (tally.cases, tally.failures, tally.visited) == (len(trees), failing.sum(), len(trees))
    assert size(*tally.smallest) == min(size(t) for t in trees if t.dimension % 3 == 1)
