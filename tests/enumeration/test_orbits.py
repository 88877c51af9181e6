"""Orbits, classes and canonical forms, against applying every relabelling or every comparison."""

import pickle
from collections import Counter
from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.enumeration import orbits
from cstree_alg.enumeration.orders import arrangements
from cstree_alg.model.variables import numbered_variables
from tests.enumeration import twins


def weighted_trees(table):
    variables = numbered_variables(table.cards)
    levels = [ca.all_stagings(table.cards[:k]) for k in range(len(variables))]
    for ranks, weights in map(table.shard, range(table.n_shards)):
        for row, weight in zip(ranks.tolist(), weights.tolist(), strict=True):
            stagings = (level[rank] for level, rank in zip(levels, row, strict=True))
            yield ca.CStree.from_stagings(variables, stagings), weight


def in_listed_order(cards):
    levels = [twins.stagings(cards[:k]) for k in range(len(cards))]
    return [ca.CStree.from_stagings(numbered_variables(cards), row) for row in product(*levels)]


@pytest.mark.parametrize("cards", [(2,), (2, 2, 2), (3, 2, 2), (2, 4, 2), (2, 2, 2, 2)], ids=str)
def test_each_orbit_has_one_representative_weighted_by_its_size(cards, monkeypatch):
    monkeypatch.setattr(orbits, "SHARD_SIZE", 11)
    sizes = Counter(map(twins.orbit, in_listed_order(cards)))
    found = [(twins.orbit(t), n) for t, n in weighted_trees(orbits.OutcomeOrbits(cards, True))]
    assert len(found) == len(sizes)
    assert dict(found) == sizes


def test_without_reduction_every_tree_has_weight_one():
    found = weighted_trees(orbits.outcome_orbits((3, 2, 2), reduce=False))
    assert Counter(found) == {(tree, 1): 1 for tree in in_listed_order((3, 2, 2))}


@pytest.mark.parametrize(("cards", "exact"), [((2,) * 5, True), ((7, 2, 2), False)])
def test_weights_add_up_to_the_trees_in_one_order(cards, exact):
    table = pickle.loads(pickle.dumps(orbits.outcome_orbits(cards)))
    total = 1
    for k in range(len(cards)):
        total *= ca.count_stagings(cards[:k])
    assert sum(int(table.shard(n)[1].sum()) for n in range(table.n_shards)) == total
    assert table.exact == exact


@pytest.mark.parametrize(
    ("cards", "bound"),
    [((2, 2, 2), None), ((2, 3, 2), None), ((2, 1, 2), None), ((2, 2, 2, 2), 1), ((3, 2, 2), 1)],
    ids=str,
)
def test_one_tree_for_each_orbit_and_for_each_model(cards, bound):
    space, trees = ca.cstrees(cards, max_context=bound), twins.trees(cards, bound)
    listed = list(space.up_to("symmetry"))
    assert Counter(map(twins.orbit, listed)) == Counter(set(map(twins.orbit, trees)))
    members = [m for tree in space.up_to("equivalence") for m in ca.equivalence_class(tree)]
    assert Counter(members) == Counter(trees)


@pytest.mark.parametrize(
    ("space", "classes"), [(1, 1), (2, 2), (3, 29), ((3, 2, 2), 41), ((3, 3, 3), 65), (4, 16_193)]
)
def test_the_numbers_of_classes(space, classes):
    assert sum(1 for _ in ca.cstrees(space).up_to("equivalence")) == classes


@pytest.mark.parametrize("relation", ["symmetry", "equivalence"])
@pytest.mark.parametrize("bound", [None, 1, 0])
def test_progress_accounts_for_every_tree(relation, bound):
    space, reports = ca.cstrees((2, 3, 2), max_context=bound), []
    list(space.up_to(relation).trees(progress=lambda *report: reports.append(report)))
    assert reports[-1] == (space.count, space.count)


@pytest.mark.parametrize("relation", ["symmetry", "equivalence"])
@pytest.mark.parametrize(("space", "bound"), [(6, None), (40, 2)])
def test_representatives_of_a_huge_space_come_lazily(relation, space, bound):
    first = list(islice(ca.cstrees(space, max_context=bound).up_to(relation), 10))
    assert len({ca.canonical_form(tree, up_to=relation) for tree in first}) == 10


@pytest.mark.parametrize("cards", [(2, 2, 2, 2), (3, 3, 2), (2, 4, 2)], ids=str)
def test_trees_share_a_canonical_form_exactly_when_they_share_an_orbit(cards):
    forms = {(twins.orbit(tree), ca.canonical_form(tree)) for tree in in_listed_order(cards)}
    assert len(forms) == len(dict(forms))
    assert all(twins.orbit(form) == orbit for orbit, form in forms)


@given(testing.cstrees(max_variables=7, max_outcomes=4, labelled=True), st.data())
def test_relabelling_keeps_the_canonical_form(tree, data):
    maps = [data.draw(st.permutations(range(card))) for card in tree.cards]
    levels = zip(tree.stagings, twins.relabelled(tree, maps), strict=True)
    stagings = [ca.Staging(old.cards, faces) for old, faces in levels]
    other = ca.CStree.from_stagings(numbered_variables(tree.cards), stagings)
    assert ca.canonical_form(other) == ca.canonical_form(tree)


def test_there_is_one_canonical_form_for_each_model():
    forms = {tree: ca.canonical_form(tree, up_to="equivalence") for tree in ca.cstrees((3, 2, 2))}
    assert len(set(forms.values())) == 41
    assert all(ca.equivalent(tree, form) for tree, form in forms.items())


@given(testing.equivalent_pairs(testing.cstrees(labelled=True)))
def test_equivalent_trees_share_a_form_in_whatever_sequence_outcomes_are_listed(pair):
    first, second = pair
    second = second.aligned_with([ca.Variable(v.name, v.outcomes[::-1]) for v in second.variables])
    forms = [ca.canonical_form(tree, up_to="equivalence") for tree in (first, second)]
    assert forms[0] == forms[1]


def test_a_class_of_any_size_has_a_canonical_form():
    names = [f"X{i}" for i in range(60)]
    trees = [ca.CStree(dict.fromkeys(o, 2), {n: [{}] for n in o}) for o in (names, names[::-1])]
    assert len({ca.canonical_form(tree, up_to="equivalence") for tree in trees}) == 1


def test_bad_input():
    with pytest.raises(ca.InputError, match="'order'"):
        ca.canonical_form(ca.figure_1(), up_to="order")
    with pytest.raises(ca.InputError, match="StagedTree"):
        ca.canonical_form(ca.as_staged_tree(ca.figure_1()))


def test_arrangements():
    assert list(arrangements((3, 2, 2))) == [(2, 2, 3), (2, 3, 2), (3, 2, 2)]
