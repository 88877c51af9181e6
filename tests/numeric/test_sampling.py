from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import binom

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.numeric.sampling import sample_batches
from tests.numeric.trees import first_one_tree
from tests.numeric.twins import MODELS, literal_joint


def assert_drawn_from(table, joint):
    """No count is in a binomial tail of 1e-9, and so no impossible outcome occurs."""
    rows = zip(*table.to_dict().values(), strict=True)
    seen = Counter(tuple(x for x in row if x != "(end)") for row in rows)
    assert seen.keys() <= joint.keys()
    counts, p = np.array([seen[x] for x in joint]), np.array(list(joint.values()), float)
    assert np.minimum(binom.cdf(counts, table.n, p), binom.sf(counts - 1, table.n, p)).min() > 1e-9


@given(testing.exact_distributions(MODELS | testing.general_staged_trees(), positive=False))
def test_rows_follow_the_joint_distribution_of_their_regime(d):
    table = ca.sample(d, 4000, rng=1)
    assert table.n == 4000 * len(d.regimes)
    for regime in d.regimes:
        own = table.in_regime(regime) if table.regimes else table
        assert_drawn_from(own, literal_joint(d, regime))


@pytest.mark.parametrize("card", [9, 127, 128, 300])
def test_variables_with_many_outcomes(card):
    d = ca.random_distribution(ca.CStree({"A": 2, "B": card, "C": 2}), rng=1)
    table = ca.sample(d, 40_000, rng=2)
    assert_drawn_from(table, ca.joint(d))
    assert ca.fit(d, table).log_likelihood == pytest.approx(
        sum(table.counts * np.log(table.counts / table.n))
    )


def test_a_level_too_wide_for_one_table():
    def vector(stage):  # the last variable says whether the first 1 is at an even place
        return [0.9, 0.1] if stage.variable != "X60" else np.eye(2)[len(stage.context) % 2]

    rows = ca.sample(ca.Distribution.from_function(first_one_tree(60), vector), 3000, rng=1).rows
    rows = rows[rows[:, :-1].any(axis=1)]
    assert (rows[:, -1] == 1 - rows.argmax(axis=1) % 2).all()


def test_a_seed_gives_the_same_rows_whole_or_in_batches():
    d = ca.random_distribution(ca.figure_1(), rng=1)
    whole = ca.sample(d, 70_000, rng=3).rows
    assert (whole == np.vstack([part.rows for part in sample_batches(d, 70_000, rng=3)])).all()
    assert (whole != ca.sample(d, 70_000, rng=4).rows).any()
    assert ca.sample(d, 0, rng=3).n == 0


def test_bad_samples():
    d = ca.random_distribution(ca.figure_1(), rng=1)
    for arguments, seed, message in [
        ((d, -1), 1, "number of rows"),
        ((d, 2.5), 1, "number of rows"),
        ((d, 1), -1, "seed"),
        ((d.model, 1), 1, "Expected a distribution"),
    ]:
        with pytest.raises(ca.InputError, match=message):
            ca.sample(*arguments, rng=seed)
    with pytest.raises(ca.LimitError, match="sample command"):
        ca.sample(d, 10**9, rng=1)
