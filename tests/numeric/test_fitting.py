from fractions import Fraction
from math import erfc, log, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.numeric import layout
from tests.numeric.trees import split_tree
from tests.numeric.twins import CSTREES, MODELS, edge_names, literal_counts, literal_joint, outcomes
from tests.support import case


def regimes_of(model):
    return getattr(model, "regimes", ("observational",))


@st.composite
def observed(draw, models=MODELS):
    model = draw(models)
    pair = st.tuples(st.sampled_from(regimes_of(model)), st.sampled_from(outcomes(model)))
    return model, draw(st.lists(pair, min_size=1, max_size=25))


def fitted(model, observations, **options):
    columns = {v.name: [x[i] for _, x in observations] for i, v in enumerate(model.variables)}
    return ca.fit(model, columns | {"arm": [r for r, _ in observations]}, regime="arm", **options)


@given(observed())
def test_the_estimate_is_each_edges_share_of_its_stage(drawn):
    model, observations = drawn
    result, (edges, stages) = fitted(*drawn, exact=True), literal_counts(*drawn)
    wanted = sum(count * log(count / stages[stage]) for (stage, _), count in edges.items())
    assert result.log_likelihood == pytest.approx(wanted)
    assert result.bic == pytest.approx(wanted - model.dimension / 2 * log(len(observations)))
    assert result.aic == pytest.approx(wanted - model.dimension)
    assert ca.log_likelihood(result, result.table) == pytest.approx(wanted)
    assert len(result.distribution.unobserved) == len(result.layout.sizes) - len(stages)
    joints = {regime: literal_joint(result.distribution, regime) for regime in regimes_of(model)}
    for regime, x in observations:
        p = Fraction(1)
        for edge in edge_names(model, x, regime):
            p *= Fraction(edges[edge], stages[edge[0]])
        assert joints[regime][x] == p
    assert {sum(joint.values()) for joint in joints.values()} == {1}


@given(observed(), st.integers(0, 99))
def test_no_distribution_in_the_model_is_more_likely(drawn, seed):
    result = fitted(*drawn)
    other = ca.random_distribution(drawn[0], rng=seed)
    assert ca.log_likelihood(other, result.table) <= result.log_likelihood + 1e-9


@given(observed(), st.sampled_from([0.5, 1, 10]))
def test_bdeu_and_the_posterior_mean_follow_an_urn_of_imaginary_rows(drawn, size):
    model, observations = drawn
    cells = [(regime, x) for regime in regimes_of(model) for x in outcomes(model)]
    edges, stages = literal_counts(model, cells)
    real_row, score = len(cells) / size, 0
    for regime, x in observations:
        for edge in edge_names(model, x, regime):
            score += log(edges[edge] / stages[edge[0]])
            edges[edge] += real_row
            stages[edge[0]] += real_row
    result = fitted(*drawn, prior=size)
    assert result.bdeu(size) == pytest.approx(score)
    regime, x = observations[0]
    wanted = sum(log(edges[edge] / stages[edge[0]]) for edge in edge_names(model, x, regime))
    assert log(ca.joint(result, regime=regime)[x]) == pytest.approx(wanted, abs=1e-12)


@given(observed(CSTREES | testing.interventional_cstrees(CSTREES)))
def test_scores_are_the_same_when_single_nodes_are_not_listed(drawn):
    listed = fitted(*drawn)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "MAX_PARAMETERS", 0)
        unlisted = fitted(*drawn)
    assert not unlisted.layout.complete
    assert (unlisted.bic, unlisted.bdeu(2)) == pytest.approx((listed.bic, listed.bdeu(2)))


def test_a_saturated_tree_on_60_variables_is_scored_but_has_no_distribution():
    rows = ca.sample(ca.random_distribution(split_tree(60, 1, seed=1), rng=1), 200, rng=1)
    result = ca.fit(ca.CStree(rows.variables), rows)
    assert result.log_likelihood == pytest.approx(sum(c * log(c / 200) for c in rows.counts))
    assert result.dimension == 2**60 - 1
    with pytest.raises(ca.LimitError, match="too many to hold"):
        ca.sample(result, 1, rng=1)


@given(testing.equivalent_pairs(CSTREES), st.data())
def test_equivalent_trees_have_equal_scores(pair, data):
    table = data.draw(testing.tables(pair[0].variables))
    first, second = (ca.fit(tree, table) for tree in pair)
    assert (first.bic, first.bdeu()) == pytest.approx((second.bic, second.bdeu()))


def test_the_papers_coronary_tree():
    result = ca.fit(case("coronary-paper"), ca.coronary())
    assert (result.n, result.dimension) == (1841, 16)
    assert (round(result.log_likelihood, 4), round(result.bic, 4)) == (-6634.6271, -6694.7716)


def test_the_shipped_counts_are_those_of_the_published_rows(data_dir):
    ours = ca.coronary()
    theirs = ca.read_table(data_dir / "coronary.csv", variables=ours.variables)
    assert (ours.codes == theirs.codes).all() and (ours.counts == theirs.counts).all()


def test_a_row_that_is_no_path_is_named():
    flips = ca.StagedTree({("H",): "h", ("T",): "t", ("H", "H"): "h", ("H", "T"): "t"})
    result = ca.fit(flips, {"X1": ["H", "T"], "X2": ["H", "(end)"]}, exact=True)
    assert result.distribution.probabilities("X1") == (Fraction(2, 3), Fraction(1, 3))
    with pytest.raises(ca.InputError, match="X1=T, X2=H, which is no path"):
        ca.fit(flips, {"X1": ["T"], "X2": ["H"]})


DRUG = ca.InterventionalCStree(ca.CStree({"A": 2}), {"drug": {"A": [{}]}})


def test_the_one_label_that_names_no_target_is_observational():
    d = ca.fit(DRUG, {"A": [0, 1], "arm": ["control", "drug"]}, regime="arm").distribution
    assert (d.probabilities("A"), d.probabilities("A", regime="drug")) == ((1, 0), (0, 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--regime"),
        ({"regime": "arm"}, "regimes are observational, drug"),
        ({"prior": -1}, "from 0"),
        ({"prior": 1, "exact": True}, "leave out the prior"),
    ],
)
def test_bad_fits(options, message):
    with pytest.raises(ca.InputError, match=message):
        ca.fit(DRUG, {"A": [0, 1], "arm": ["control", "Drug"]}, **options)


APART, FULL = ca.CStree({"A": 2, "B": 2}, {"B": [{}]}), ca.CStree({"B": 2, "A": 2})
TWO_BY_TWO = ca.Table({"A": 2, "B": 2}, [[0, 0], [0, 1], [1, 0], [1, 1]], [30, 10, 20, 40])
G = 2 * (30 * log(30 / 20) + 10 * log(10 / 20) + 20 * log(20 / 30) + 40 * log(40 / 30))


@pytest.mark.parametrize("form", [lambda tree: tree, ca.as_staged_tree], ids=["CStree", "staged"])
def test_the_likelihood_ratio_is_the_g_test_of_a_two_by_two_table(form):
    test = ca.likelihood_ratio_test(form(APART), form(FULL), TWO_BY_TWO)
    assert test == pytest.approx((G, 1, erfc(sqrt(G / 2))))


def test_the_likelihood_ratio_tests_whether_an_intervention_has_an_effect():
    columns = {"A": [0, 0, 1, 1], "arm": ["control", "drug"] * 2, "k": [30, 10, 20, 40]}
    no_effect = ca.InterventionalCStree(DRUG.tree, {"drug": {}})
    test = ca.likelihood_ratio_test(no_effect, DRUG, columns, regime="arm", counts="k")
    assert test[:2] == pytest.approx((G, 1))


def test_the_likelihood_ratio_needs_nested_models():
    assert ca.likelihood_ratio_test(FULL, FULL, TWO_BY_TWO) == (0, 0, 1)
    with pytest.raises(ca.InputError, match="not contained"):
        ca.likelihood_ratio_test(FULL, APART, TWO_BY_TWO)
