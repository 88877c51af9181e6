from itertools import permutations

import numpy as np
import pytest

import cstree_alg as ca
from tests.learning.twins import backward_hill_climbing, random_table


def node_sets(model, level):
    stages = ca.as_staged_tree(model).stages
    return {frozenset(stage) for stage in stages if len(stage[0]) == level}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("cards", [(2, 2, 2, 2, 2), (3, 2, 3, 2), (2, 4, 3)])
@pytest.mark.parametrize("method", ["bhc-cs", "bhc-s"])
def test_each_level_is_what_pairwise_merging_gives(method, cards, seed):
    table = random_table(cards, seed, 3000, spread=3)
    result = ca.learn(table, method=method)
    assert (result.method, result.optimal) == (method, False)
    for level in range(len(cards)):
        literal = backward_hill_climbing(table, level, contexts=method == "bhc-cs")
        assert node_sets(result.model, level) == literal


def test_bhc_cs_perm_is_the_best_of_bhc_cs_in_each_allowed_order():
    table = random_table((2, 3, 2, 2), 4, 2000)
    scores = {o: ca.learn(table, method="bhc-cs", order=o).bic for o in permutations(table.names)}
    assert ca.learn(table, method="bhc-cs-perm").bic == pytest.approx(max(scores.values()))
    worst = min(scores, key=scores.get)
    best = max(own for o, own in scores.items() if o.index(worst[0]) < o.index(worst[1]))
    assert ca.learn(table, method="bhc-cs-perm", order=worst[:2]).bic == pytest.approx(best)


def test_bhc_s_finds_a_stage_that_is_no_context():
    rows = list(np.ndindex(2, 2, 2))
    table = ca.Table(dict.fromkeys("ABC", 2), rows, [90 if sum(r) % 2 else 10 for r in rows])
    result = ca.learn(table, method="bhc-s")
    assert node_sets(result.model, 2) == {frozenset({(0, 0), (1, 1)}), frozenset({(0, 1), (1, 0)})}
    assert result.bic > ca.learn(table).bic
    with pytest.raises(ca.InputError, match="general staged tree"):
        result.equivalence_class()


@pytest.mark.parametrize("method", ["bhc-cs", "bhc-cs-perm", "bhc-s"])
def test_a_climb_that_runs_out_of_time_gives_no_half_answer(method):
    with pytest.raises(ca.LimitError, match="did not end"):
        ca.learn(ca.coronary(), method=method, time_limit=1e-9)
