import sys
import warnings

import pytest

import cstree_alg as ca
from tests.io.exchange.helpers import noted, round_trip
from tests.support import case, case_path, cli


def test_the_command_converts_both_ways_and_says_what_is_lost(tmp_path):
    original, table, back = case_path("coronary-paper"), tmp_path / "m.CSV", tmp_path / "m.json"
    ran = cli("convert", original, table)
    assert (ran.status, ran.out) == (0, "")
    assert ran.err.startswith("note: This format has no labels")
    ran = cli("convert", table, back, "--labels", original, "--json")
    assert (ran.json, ran.err) == ({"written": str(back), "notes": []}, "")
    assert ca.load(back) == case("coronary-paper")


def test_formats_can_be_named(tmp_path):
    first, second = tmp_path / "first.txt", tmp_path / "second"
    assert cli("convert", case_path("figure-1"), first, "--to", "csv").status == 0
    assert cli("convert", first, second, "--from", "csv", "--to", "json").status == 0
    assert ca.equivalent(ca.load(second), case("figure-1"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["out.txt"], "ends in none of .json, .csv"),
        (["out.csv", "--to", "xml"], "no format xml"),
        (["out.csv", "--labels", case_path("figure-1")], "Only a CSV file lacks labels"),
        (["out.json", "--from", "csv"], "figure-1.json: "),
        (["out.json", "--from", "graphml"], "not a GraphML graph"),
        (["out.bif"], "needs probabilities"),
        (["missing/out.csv"], "Cannot write"),
    ],
)
def test_bad_requests_exit_2_and_write_nothing(tmp_path, arguments, message):
    ran = cli("convert", case_path("figure-1"), tmp_path / arguments[0], *arguments[1:])
    assert (ran.status, len(ran.err.splitlines())) == (2, 1)
    assert message in ran.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["json", "csv", "rds", "bif", "graphml"])
def test_a_missing_or_garbled_file_exits_2(tmp_path, suffix):
    source = tmp_path / f"m.{suffix}"
    assert "Cannot read" in cli("convert", source, tmp_path / "out.json").err
    for contents in (b"", b"\x1f\x8b\x00\xff"):
        source.write_bytes(contents)
        assert cli("convert", source, tmp_path / "out.json").status == 2


def test_a_file_past_the_limit_exits_3(tmp_path):
    with open(tmp_path / "m.bif", "wb") as stream:
        stream.truncate(65 << 20)
    assert cli("convert", tmp_path / "m.bif", tmp_path / "m.json").status == 3


def test_a_missing_library_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdata", None)
    ran = cli("convert", case_path("figure-1"), tmp_path / "m.rds")
    assert ran.status == 2 and "pip install '.[exchange]'" in ran.err


def test_targets_fractions_and_probabilities_are_dropped_with_a_note(tmp_path):
    exact = ca.random_distribution(case("proposition-4.5-if"), rng=1, exact=True)
    back, notes = round_trip(exact, tmp_path / "m.csv")
    assert "only the observational regime is kept, not I" in notes and "rounded to floats" in notes
    assert list(ca.joint(back).values()) == pytest.approx(list(ca.joint(exact).values()))
    assert "no probabilities" in round_trip(exact, tmp_path / "m.graphml")[1]


def test_a_fit_is_written_with_a_note_on_its_unobserved_stages(tmp_path):
    fit = ca.fit(ca.CStree(ca.coronary().variables), ca.coronary())
    ca.export_model(fit, tmp_path / "m.json")
    assert ca.import_model(tmp_path / "m.json") == fit.distribution
    (tmp_path / "rows.csv").write_text("A,B\n0,0\n0,1\n")
    fit = ca.fit(ca.CStree({"A": 2, "B": 2}), tmp_path / "rows.csv")
    assert "unobserved: B given A=1" in noted(ca.export_model, fit, tmp_path / "m.csv")[1]


def test_a_staged_tree_is_written_as_a_cstree_if_it_is_one(tmp_path):
    tree = ca.CStree({"A": 2, "B": 2, "C": 2}, {"C": [{"B": 1}]})
    distribution = ca.random_distribution(ca.as_staged_tree(tree), rng=1)
    back, _ = round_trip(distribution, tmp_path / "m.csv")
    assert back.model == tree and ca.joint(back) == pytest.approx(ca.joint(distribution))
    parity = ca.StagedTree.from_stage_vectors(tree.variables, [[0], [0, 1], [0, 1, 1, 0]])
    with pytest.raises(ca.InputError, match="not a CStree"):
        ca.export_model(parity, tmp_path / "m.csv")


def test_a_loss_can_be_made_an_error_before_anything_is_written(tmp_path):
    strict = warnings.catch_warnings(action="error", category=ca.ConversionWarning)
    with strict, pytest.raises(ca.ConversionWarning, match="context-specific stages of X3, X4"):
        ca.convert(case_path("figure-1"), tmp_path / "m.graphml")
    assert not list(tmp_path.iterdir())
