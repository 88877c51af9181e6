"""Every way of counting, against a literal list or against another way."""

from collections import Counter
from itertools import combinations, permutations, product
from math import factorial, prod

import networkx as nx
import numpy as np
import pytest
from flint import fmpz_poly
from sympy.utilities.iterables import multiset_partitions

import cstree_alg as ca
from cstree_alg.enumeration.depth_three import count_depth_three
from cstree_alg.enumeration.residues import polynomial_by_residues
from cstree_alg.enumeration.slabs import _power_sum, count_by_slabs, find_cut
from cstree_alg.enumeration.tilings import Tilings
from cstree_alg.progress import no_progress
from tests.enumeration import twins

SPACES = [((2,), None), ((2, 2, 2), None), ((3, 2, 2), None), ((2, 1, 3), None)]
SPACES += [((2, 3, 4), None), ((2, 2, 2, 2), 1), ((2, 2, 3), 1), ((2, 2, 2), 0)]


def test_reference_values():
    assert [ca.count_stagings(box) for box in [(3, 2), (3, 2, 2), (3, 3, 2)]] == [12, 706, 3470]
    assert [ca.count_stagings(n, max_context=2) for n in (1, 2, 3, 4)] == [2, 8, 25, 59]
    spaces = [2, 3, 4, (3, 2, 2), (3, 3, 3)]
    assert list(map(ca.count_cstrees, spaces)) == [4, 96, 59_136, 128, 192]


@pytest.mark.parametrize(
    ("cards", "bound"),
    [
        ((), None),
        ((4, 3), None),
        ((2, 2, 2), None),
        ((2, 3, 1, 2), None),
        ((4, 2, 2), None),
        ((3, 3, 3), None),
        ((2, 2, 2, 2), None),
        ((2, 2, 2, 2), 3),
        ((2, 3, 2, 2), 3),
        ((2, 3, 4, 3), 2),
        ((2, 3, 4, 3), 1),
        ((2, 3), 0),
    ],
    ids=str,
)
def test_stagings_by_number_of_stages(cards, bound):
    expected = Counter(map(len, twins.tilings(cards, bound)))
    assert ca.tabulate_stagings(cards, max_context=bound) == expected
    assert ca.count_stagings(cards, max_context=bound) == expected.total()


@pytest.mark.parametrize(
    ("cards", "bound"),
    [
        ((2,) * 5, 5),
        ((2,) * 5, 4),
        ((2,) * 6, 3),
        ((2,) * 7, 3),
        ((3, 2, 2, 2), 4),
        ((3, 3, 2, 2), 4),
        ((3, 2, 2, 2, 2), 3),
        ((4, 4, 3), 3),
        ((9, 3, 2), 3),
        ((16, 2, 2), 3),
    ],
    ids=str,
)
def test_counts_equal_the_paths_of_the_ranking_graph(cards, bound):
    assert ca.count_stagings(cards, max_context=bound) == Tilings(cards, bound).count


def test_slabs_agree_with_the_formulas_for_small_contexts():
    cut, x = find_cut((2,) * 5, polynomial=False), fmpz_poly([0, 1])
    assert count_by_slabs(cut, 2, 3, x, no_progress) == count_depth_three(5, x)
    assert count_by_slabs(cut, 2, 2, 1, no_progress) == ca.count_stagings(5, max_context=2)


@pytest.mark.parametrize("bound", [4, 5])
def test_interpolation_modulo_primes_gives_the_same_table(bound):
    cut = find_cut((2,) * 5, polynomial=False)
    direct = count_by_slabs(cut, 2, bound, fmpz_poly([0, 1]), no_progress)
    assert polynomial_by_residues(cut, bound, no_progress) == direct


@pytest.mark.parametrize("power", [1, 2, 3, 9])
@pytest.mark.parametrize("bits", [5, 26, 45])
def test_sums_of_powers_are_exact_past_64_bits(power, bits):
    first, second = np.random.default_rng(bits).integers(1 << bits, size=(2, 500))
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    assert _power_sum(first, second, power) == sum(a * b**power for a, b in pairs)


def test_bounded_contexts_on_many_predecessors():
    assert ca.count_stagings(100, max_context=1) == 101
    assert ca.count_stagings(100, max_context=2) == 1 + 100**3 - 100 * 99 // 2
    levels = [ca.all_stagings(n, max_context=2).size for n in range(100)]
    assert ca.count_cstrees(100, max_context=2) == factorial(100) * prod(levels)


@pytest.mark.parametrize(("cards", "bound"), SPACES, ids=str)
def test_trees_by_dimension_and_by_stages(cards, bound):
    trees = twins.trees(cards, bound)
    assert ca.count_cstrees(cards, max_context=bound) == len(trees)
    assert ca.tabulate_cstrees(cards, max_context=bound) == Counter(t.dimension for t in trees)
    by_stages = ca.tabulate_cstrees(cards, by="stages", max_context=bound)
    assert by_stages == Counter(tree.n_stages for tree in trees)


def test_dags_with_few_parents():
    pairs, most_parents = list(combinations(range(4), 2)), []
    for choice in product(*([[], [(a, b)], [(b, a)]] for a, b in pairs)):
        graph = nx.DiGraph([edge for edges in choice for edge in edges])
        if nx.is_directed_acyclic_graph(graph):
            most_parents.append(max((n for _, n in graph.in_degree), default=0))
    for bound in range(5):
        assert ca.count_dags(4, max_context=bound) == sum(n <= bound for n in most_parents)
    assert ca.count_dags(100, max_context=1) == 101**99  # Cayley's rooted forests


def test_staged_trees_are_all_partitions_of_each_level():
    def partitions(n):
        return sum(1 for _ in multiset_partitions(n))

    expected = sum(partitions(a) * partitions(a * b) for a, b, _ in permutations((3, 2, 2)))
    assert ca.count_staged_trees((3, 2, 2)) == expected


def test_progress_ends_at_the_total():
    reports = []
    ca.tabulate_stagings(4, progress=lambda done, total: reports.append((done, total)))
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1]


@pytest.mark.parametrize(
    ("count", "space", "options", "words"),
    [
        (ca.count_stagings, 7, {}, "--estimate"),
        (ca.count_stagings, 100, {}, "--max-context 2"),
        (ca.count_stagings, 100, {"max_context": 4}, "--max-context 2"),
        (ca.count_cstrees, 8, {}, "--estimate"),
        (ca.count_cstrees, 2000, {"max_context": 1}, "Summing over the orders"),
        (ca.count_cstrees, range(2, 20), {"max_context": 1}, "Summing over the orders"),
        (ca.tabulate_stagings, 7, {}, "by number of stages"),
        (ca.tabulate_stagings, (100, 100), {}, "5,000 rows"),
        (ca.tabulate_cstrees, 8, {}, "by number of stages"),
        (ca.tabulate_cstrees, 400, {"max_context": 2}, "too much memory"),
        (ca.count_dags, 401, {}, "at most 400"),
        (ca.count_staged_trees, 16, {}, "16,384 nodes"),
    ],
)
def test_a_refusal_says_what_to_do(count, space, options, words):
    with pytest.raises(ca.LimitError, match=words):
        count(space, **options)


def test_bad_arguments_are_named():
    with pytest.raises(ca.InputError, match="'size'"):
        ca.tabulate_cstrees(3, by="size")
    with pytest.raises(ca.InputError, match="at least 1"):
        ca.count_cstrees(0)
