"""`fit`, `sample` and `predict`."""

import pytest

import cstree_alg as ca
from tests.support import case, case_path, cli

PAPER = case_path("coronary-paper")


@pytest.fixture
def fitted(tmp_path):
    assert cli("fit", PAPER, "coronary", "-o", tmp_path / "fitted.json").status == 0
    return tmp_path / "fitted.json"


def test_fit_reports_the_papers_scores(fitted):
    report = cli("fit", PAPER, "coronary", "--json").json
    assert (round(report["bic"], 4), round(report["log_likelihood"], 4)) == (-6694.7716, -6634.6271)
    assert (report["dimension"], report["n"]) == (16, 1841)
    assert "-6694.7716" in cli("fit", PAPER, "coronary").out
    assert ca.load(fitted) == ca.fit(case("coronary-paper"), ca.coronary()).distribution


def test_fit_tests_against_a_larger_model(tmp_path):
    ca.save(full := ca.CStree(ca.coronary().variables), tmp_path / "full.json")
    test = cli("fit", PAPER, "coronary", "--against", tmp_path / "full.json", "--json").json["test"]
    assert test == ca.likelihood_ratio_test(case("coronary-paper"), full, ca.coronary())._asdict()
    assert test["degrees_of_freedom"] == 63 - 16


def test_sample_prints_the_librarys_rows(fitted, tmp_path):
    ca.write_table(ca.sample(ca.load(fitted), 50, rng=7), tmp_path / "library.csv")
    cli("sample", fitted, "-n", 50, "--seed", 7, "-o", tmp_path / "command.csv")
    texts = {(tmp_path / name).read_text() for name in ("library.csv", "command.csv")}
    assert texts == {cli("sample", fitted, "-n", 50, "--seed", 7).out}


def test_regimes_go_from_sample_to_fit(tmp_path):
    model = ca.InterventionalCStree(ca.figure_1(), {"drug": {"X3": [{"X2": 0}]}})
    ca.save(truth := ca.random_distribution(model, rng=1), path := tmp_path / "truth.json")
    cli("sample", path, "-n", 5000, "--seed", 1, "-o", rows := tmp_path / "rows.csv")
    ran = cli("fit", path, rows, "--regime", "regime", "--prior", 1, "-o", path, "--json")
    assert (ran.json["n"], ran.json["dimension"]) == (10_000, 12)
    assert max(ca.kl_divergence(truth, ca.load(path), regime=r) for r in model.regimes) < 0.01
    ran = cli("sample", path, "--regime", "placebo")
    assert (ran.status, ran.out) == (2, "") and "regimes are observational, drug" in ran.err


def test_a_model_without_probabilities_says_how_to_get_them():
    ran = cli("sample", PAPER)
    assert ran.status == 2 and "cstree-alg fit" in ran.err
    assert cli("sample", PAPER, "--random-parameters", "-n", 4).out.count("\n") == 5


def test_predict_leaves_an_impossible_row_empty(write, tmp_path):
    ca.save(ca.fit(ca.CStree({"A": 2, "B": 2}), {"A": [0], "B": [1]}), model := tmp_path / "d.json")
    ran = cli("predict", model, write("A\n0\n1\n"))
    assert ran.out == "A,B,P(B=0),P(B=1)\n0,1,0.0,1.0\n1,,,\n"
    assert "--prior" in ran.err


def test_predict_does_not_take_a_misspelt_column_for_an_absent_one(fitted, write):
    ran = cli("predict", fitted, write("Smoking,M..Work\nno,no\n"))
    assert ran.status == 2 and "no column M. Work, but there is M..Work" in ran.err


def test_the_model_learned_from_alarm_is_sampled_and_queried(data_dir, tmp_path):
    table, model = data_dir / "alarm_5000.csv", tmp_path / "alarm.json"
    assert cli("learn", table, "--time-limit", 1, "--prior", 1, "-o", model).status == 0
    assert cli("sample", model, "-n", 100).out.count("\n") == 101
    assert cli("predict", model, table, "--target", "HYP").out.count("\n") == 5001
    d, evidence = ca.load(model), "BP=LOW, HR=HIGH"
    estimate = ca.estimate_probability(d, "HYP=TRUE", evidence, n=100_000, rng=1)
    assert estimate.low < ca.probability(d, "HYP=TRUE", evidence) < estimate.high
