import numpy as np
import pytest

import cstree_alg as ca
from tests.learning.twins import brute_force, random_table, subsets, variables


def all_targets(tree):
    stages = [(k, face) for k, staging in enumerate(tree.stagings) for face in staging.stages]
    return (ca.InterventionalCStree.from_faces(tree, {"drug1": s}) for s in subsets(stages))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("cards", "regimes", "most"),
    [((2, 2, 2, 2), 2, None), ((3, 2, 2), 4, None), ((2, 3, 2, 2), 3, 1), ((2, 2, 2, 2), 2, 2)],
)
def test_the_joint_search_agrees_with_brute_force(cards, regimes, most, seed):
    table = random_table(cards, seed, 300, regimes=regimes)
    result, (best, trees) = ca.learn(table, max_context=most), brute_force(table, most)
    assert result.optimal
    assert result.bic == pytest.approx(best)
    assert result.model.tree in trees


def test_the_joint_optimum_is_the_best_fit_of_every_tree_with_every_target():
    table = random_table((2, 3), 1, 300, regimes=2)
    models = [model for tree in ca.cstrees(variables((2, 3))) for model in all_targets(tree)]
    assert ca.learn(table).bic == pytest.approx(max(ca.fit(model, table).bic for model in models))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("targets", ["any", "complete"])
def test_two_step_tries_every_target_in_the_observational_class(targets, seed):
    table = random_table((2, 2, 2), seed, 200, regimes=2)
    trees = ca.learn(table.in_regime("control")).equivalence_class()
    models = [model for tree in trees for model in all_targets(tree)]
    if targets == "complete":
        models = [model for model in models if ca.is_complete(model)]
    scores = {model: ca.fit(model, table).bic for model in models}
    result = ca.learn(table, method="two-step", targets=targets)
    assert result.bic == pytest.approx(max(scores.values()))
    assert set(result.ties) == {m for m, own in scores.items() if own > result.bic - 1e-8}
    assert not result.optimal
    assert result.bic <= ca.learn(table).bic + 1e-8


def test_two_step_keeps_the_constraints_within_the_class():
    table = random_table((2, 2, 2), 1, 2000, regimes=2)
    result = ca.learn(table, method="two-step", order=["X3", "X1"])
    assert all(m.tree.position("X3") < m.tree.position("X1") for m in result.ties)


@pytest.mark.parametrize("method", ["auto", "local", "bhc-cs-perm", "two-step"])
def test_planted_targets_are_recovered(method):
    targets = {"a": {"X4": [{"X1": 0, "X3": 0}]}, "b": {"X2": [{"X1": 1}]}, "c": {}}
    truth = ca.InterventionalCStree(ca.figure_1(), targets)
    # These parameters lie close to another tree's model, so the rows must be many.
    table = ca.sample(ca.random_distribution(truth, rng=2), 10**6, rng=2)
    assert ca.equivalent(ca.learn(table, method=method, time_limit=600).model, truth)


def test_the_bootstrap_refits_resamples_that_keep_each_regimes_size():
    table = random_table((2, 2), 3, 50, regimes=2)
    models = list(all_targets(ca.CStree(variables((2, 2)))))
    result, random = ca.bootstrap(models, table, rng=4, replicates=5), np.random.default_rng(4)
    for scores in result.scores:
        parts = [table.counts[table.regime_codes == r] for r in (0, 1)]
        counts = np.concatenate([random.multinomial(50, part / 50) for part in parts])
        resample = ca.Table(
            table.variables,
            table.codes,
            counts,
            regimes=table.regimes,
            row_regimes=table.regime_codes,
        )
        assert scores == pytest.approx([ca.fit(model, resample).bic for model in models])


def test_the_bootstrap_cannot_tell_equivalent_models_apart():
    best = ca.learn(ca.coronary())
    twin = next(tree for tree in best.equivalence_class() if tree != best.model)
    saturated = ca.CStree(best.model.variables)
    result = ca.bootstrap([best, twin, saturated], ca.coronary(), rng=0, replicates=30)
    assert result.difference(0, 1) == pytest.approx((0, 0), abs=1e-8)
    assert result.wins == [1, 1, 0]
    assert result.means[0] - result.means[2] == pytest.approx(result.difference(0, 2)[0])


@pytest.mark.parametrize(
    ("models", "replicates", "error"),
    [([], 9, ca.InputError), (None, 1, ca.InputError), (None, 10**7, ca.LimitError)],
)
def test_the_bootstrap_refuses(models, replicates, error):
    models = [ca.CStree(variables((2, 2)))] if models is None else models
    with pytest.raises(error):
        ca.bootstrap(models, random_table((2, 2), 0), rng=0, replicates=replicates)
