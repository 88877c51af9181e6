"""Section 5: the random trees, and what Figures 9 and 10 show.

The trends are checked on three merging probabilities; benchmarks/learning.py runs the full sizes.
"""

from statistics import fmean

import pytest

import cstree_alg as ca

PROBABILITIES = (0.2, 0.5, 0.9)


def mean(trials, field, **fixed):
    chosen = (t for t in trials if all(getattr(t, key) == value for key, value in fixed.items()))
    return fmean(getattr(trial, field) for trial in chosen)


@pytest.fixture(scope="module")
def figure_9():
    return ca.figure_9(rng=0, probabilities=PROBABILITIES)


@pytest.fixture(scope="module")
def figure_10():
    return ca.figure_10(rng=0, probabilities=PROBABILITIES)


def test_figure_9a_each_success_takes_away_one_stage(figure_9):
    for p in PROBABILITIES:
        assert mean(figure_9, "stages", merge_probability=p) == pytest.approx(127 - 126 * p, abs=6)


def test_figure_9b_bhc_s_comes_closer_to_a_sparse_staged_tree(figure_9):
    general, contexts = (
        mean(figure_9, "distance", method=method, merge_probability=0.9)
        for method in ("bhc-s", "bhc-cs")
    )
    assert general < contexts


def test_figure_9c_cstrees_predict_as_well_as_staged_trees(figure_9):
    general, contexts = (mean(figure_9, "accuracy", method=m) for m in ("bhc-s", "bhc-cs"))
    assert contexts > 0.7
    assert contexts == pytest.approx(general, abs=0.02)


def test_figure_10a_more_merging_leaves_fewer_stages(figure_10):
    dense, middling, sparse = (
        mean(figure_10, "stages", merge_probability=p) for p in PROBABILITIES
    )
    assert 63 > dense > middling > sparse >= 6


@pytest.mark.parametrize("p", PROBABILITIES)
def test_figure_10b_more_rows_bring_bhc_cs_closer(figure_10, p):
    few, some, many = (
        mean(figure_10, "distance", merge_probability=p, n=n) for n in (1_000, 10_000, 100_000)
    )
    assert few >= some >= many
    assert few > many


def test_figure_10c_most_sparse_trees_are_learned_exactly_from_100000_rows(figure_10):
    exact = [t.distance == 0 for t in figure_10 if t.stages <= 21 and t.n == 100_000]
    assert fmean(exact) > 0.5


@pytest.mark.parametrize("experiment", [ca.figure_9, ca.figure_10])
def test_a_seed_fixes_an_experiment(experiment):
    first, again, other = (experiment(rng=seed, probabilities=[0.3], trees=2) for seed in (1, 1, 2))
    assert first == again != other


def test_the_first_generator_leaves_the_cstrees_and_the_second_reaches_them_all():
    assert not ca.random_staged_tree(5, 0.5, rng=0).is_cstree()
    drawn = {ca.random_cstree(3, q, rng=s) for q in (0.5, 0.8) for s in range(40)}
    assert len({tree.stagings[2] for tree in drawn}) >= 6


@pytest.mark.parametrize("generate", [ca.random_cstree, ca.random_staged_tree])
def test_the_generators_take_any_outcomes_and_refuse_nonsense(generate):
    assert generate({"A": 3, "B": 2, "C": 4}, 0, rng=0).dimension == 23
    assert generate({"A": 3, "B": 2, "C": 4}, 1, rng=0).dimension == 6
    with pytest.raises(ca.InputError, match="from 0 to 1"):
        generate(3, 1.5, rng=0)
    with pytest.raises(ca.LimitError, match="leaves"):
        generate(17, 0.5, rng=0)
