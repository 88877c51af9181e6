"""The bit-sliced facts against their slow twins, tree by tree."""

from itertools import combinations
from math import prod

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.algebra.expansion import PolynomialMap
from cstree_alg.independence.graphs import context_edges
from cstree_alg.verification.results import Tally
from cstree_alg.verification.sliced import batch as batch_module
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import ALL, column, pack, unpack
from cstree_alg.verification.sliced.independences import Independences
from cstree_alg.verification.sliced.layout import layout_of
from cstree_alg.verification.sliced.minors import vanishing_atoms
from cstree_alg.verification.sliced.stagings import dimensions, tiling_orders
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


def in_order(cards):
    return [t for t in ca.cstrees(cards) if t.names == tuple(sorted(t.names))]


@pytest.mark.parametrize(
    ("cards", "step"), [((2, 2, 3), 1), ((2, 2, 2, 2), 41), ((2, 2, 3, 2), 149)]
)
def test_the_smallest_failure_is_found_in_every_pair_of_trees(cards, step):
    family = ca.cstrees(cards)
    ranks = range(0, prod(level.size for level in family.levels(family.variables)), step)
    batch = Batch.of_trees(trees := list(map(family.unrank, ranks)))
    sizes = [(sum(map(len, tree.stages.values())), tree.dimension) for tree in trees]
    for pair in map(np.array, combinations(range(len(trees)), 2)):
        assert sizes[pair[batch.smallest(pair)]] == min(sizes[t] for t in pair)


@pytest.mark.parametrize("cards", [(2, 2, 2), (3, 3, 2), (2, 3, 3)], ids=str)
def test_one_point_alone_finds_the_vanishing_atoms(cards):
    batch = Batch.of_trees(in_order(cards))
    found = batch.flags(vanishing_atoms(batch.layout, batch.masks, seed=0))
    assert (found == batch.flags(batch.derived.atoms)).all()


@pytest.mark.parametrize("unlucky", [0, 1])
def test_one_lucky_point_of_the_two_spares_the_expansion(unlucky, monkeypatch):
    def at(layout, masks, seed):
        return vanishing_atoms(layout, masks, seed) | ALL * (seed == unlucky)

    monkeypatch.setattr(batch_module, "vanishing_atoms", at)
    monkeypatch.setattr(batch_module, "PolynomialMap", None)
    batch = Batch.of_trees(in_order((2, 2, 2)))
    assert batch.true is batch.derived


def test_atoms_beyond_a_weak_closure_keep_their_layout(monkeypatch):
    monkeypatch.setattr(Independences, "closure", property(lambda self: self))
    batch = Batch.of_trees(in_order((2, 2, 2)))
    assert batch.true is not batch.derived
    assert batch.true.layout is batch.layout


def literal_staging(layout, k, before, atoms):
    """The components of the nodes under the joined lines, or None if one is not a face."""
    graph = nx.empty_graph(layout.nodes(before))
    for node in list(graph):
        for j in before:
            if atoms[layout.line(k, j, node)]:
                rest = tuple(pair for pair in node if pair[0] != j)
                graph.add_edges_from((node, other) for other in layout.nodes([j], rest))
    stages = list(nx.connected_components(graph))
    for stage in stages:
        fixed = tuple(sorted(set.intersection(*map(set, stage))))
        free = [j for j in before if j not in dict(fixed)]
        lines = (layout.line(k, j, node) for node in layout.nodes(free, fixed) for j in free)
        if not all(atoms[line] for line in lines):
            return None
    return stages


@pytest.mark.parametrize("cards", [(2, 2, 2), (2, 3, 2)], ids=str)
def test_any_set_of_atoms_gives_a_tree_exactly_when_its_lines_form_faces(cards):
    layout = layout_of(cards)
    atoms = np.random.default_rng(0).random((len(layout.atoms), 40)) < 0.4
    tiling, sizes = (
        unpack(tiling_orders(layout, pack(atoms)), 40),
        dimensions(layout, pack(atoms), 40),
    )
    assert 0 < tiling.mean() < 1
    for n, order in enumerate(layout.orders):
        for t in range(40):
            levels = {
                k: literal_staging(layout, k, order[:i], atoms[:, t]) for i, k in enumerate(order)
            }
            assert tiling[n, t] == (None not in levels.values())
            if tiling[n, t]:
                assert sizes[n, t] == sum((cards[k] - 1) * len(s) for k, s in levels.items())


def test_an_order_without_a_tree_is_in_no_class(monkeypatch):
    batch = Batch.of_trees([ca.figure_1()])
    monkeypatch.setattr(batch_module, "tiling_orders", lambda *_: np.zeros((24, 1), np.uint64))
    assert not batch.flags(batch.class_orders | batch.closure_orders).any()


def test_tallies_weigh_trees_and_pairs():
    trees = [
        ca.CStree({"X1": 2, "X2": 2, "X3": 2}, s) for s in ({"X3": [{"X1": 0}]}, {}, {"X2": [{}]})
    ]
    batch = Batch(trees[0].cards, Batch.of_trees(trees).masks, np.array([1, 100, 10_000]))
    yes = np.array([True, True, False])
    assert batch.tally(~yes, undecided=np.array([False, True, True])) == Tally(
        10_101, 10_000, 3, 100, (trees[2],)
    )
    partners = batch.partners
    others = [ca.class_size(tree) - 1 for tree in trees]
    assert others == [3, 5, 1]
    failing = partners.source < 2
    by_tree, by_pair = (batch.pair_tally(partners, failing, by_tree=b) for b in (True, False))
    assert (by_tree.cases, by_tree.failures, by_tree.visited) == (10_101, 101, 3)
    assert (by_pair.cases, by_pair.failures) == (10_503, 503)
    first, second = by_pair.smallest
    assert first == trees[1] != second
    assert ca.equivalent(first, second)
    assert batch.pair_tally(partners, failing & False) == Tally(10_101, 0, 3)


def test_one_variable_has_only_the_empty_context():
    assert layout_of((2,)).contexts == layout_of((2, 2)).contexts == ((),)
