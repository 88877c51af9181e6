"""`cstree-alg targets`, and the other commands on a model with several targets."""

import pytest

import cstree_alg as ca
from cstree_alg.independence import class_sizes
from tests.interventions.twins import SMALL
from tests.support import case, case_path, cli

MODEL = ca.InterventionalCStree(
    SMALL, {"drug": {"X2": [{"X1": 0}]}, "diet": {"X1": [{}]}, "sham": {}}
)


@pytest.fixture
def path(tmp_path):
    ca.save(MODEL, tmp_path / "model.json")
    return tmp_path / "model.json"


def test_the_report_has_the_complete_targets_and_the_parts():
    tree, report = case("figure-1"), cli("targets", case_path("figure-1"), "--json").json
    assert (report["blocks"], len(report["complete_targets"]), report["class_size"]) == (3, 7, 4)
    for target in report["complete_targets"]:
        assert ca.is_complete(ca.InterventionalCStree(tree, {"I": target}))
    assert len(report["splits"]) == report["n_splits"] == 6
    for split in report["splits"]:
        members = ca.equivalence_class(ca.InterventionalCStree(tree, {"I": split["target"]}))
        assert split["parts"][0]["orders"] == [list(member.tree.names) for member in members]
        assert sum(part["size"] for part in split["parts"]) == 4


def test_the_text_judges_the_targets_and_says_what_it_leaves_out(path):
    lines = cli("targets", path, "--limit", 2).out.splitlines()
    assert lines[0].startswith("Target diet is not complete: the stage ∅ of X1")
    assert lines[1:8] == [
        "Target drug is complete.",
        "Target sham is complete.",
        "Complete targets: 3",
        "  X2 at X1=0",
        "  X3 at X1=0",
        "  … (--limit lists more)",
        "Single targets that split the class of 2: 2",
    ]
    assert lines[8:11] == [
        "  X2: leaves 1",
        "    part of 1: X1 < X2 < X3",
        "    part of 1: X1 < X3 < X2",
    ]


def test_a_class_too_large_to_count_can_be_left_out(path, monkeypatch):
    monkeypatch.setattr(class_sizes, "MAX_COUNTING_STEPS", 1)
    refused = cli("targets", path, "--json")
    assert (refused.status, "--candidates none" in refused.err) == (3, True)
    assert "splits" not in cli("targets", path, "--candidates", "none", "--json").json


@pytest.mark.parametrize("words", [("--limit", 0), ("--candidates", "nodes")])
def test_bad_options_get_one_line(path, words):
    ran = cli("targets", path, *words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)


def test_show_holds_class_and_equivalent_take_incomplete_and_empty_targets(path, tmp_path):
    shown = cli("show", path, "--json").json
    assert shown["dimension"] == 8
    assert shown["contexts"][1] == {"context": {"X1": 0}, "edges": [["w_drug", "X2"]]}
    assert cli("holds", path, "X2 _||_ w_drug | X1=1", "--json").json["holds"]
    assert not cli("holds", path, "X2 _||_ w_diet", "--json").json["holds"]
    assert len(cli("class", path, "--json").lines) == 2
    _, other = ca.equivalence_class(MODEL)
    renamed = dict(zip("zyx", other.targets.values(), strict=True))
    ca.save(ca.InterventionalCStree(other.tree, renamed), second := tmp_path / "other.json")
    assert cli("equivalent", path, second).status == 2
    assert cli("equivalent", path, second, "--match-targets=bijection", "--json").json["equivalent"]


def test_samples_fit_back_and_an_unknown_regime_lists_the_valid_ones(path, tmp_path):
    table, drawing = tmp_path / "rows.csv", ("sample", path, "-n", 50, "--random-parameters")
    cli(*drawing, "--seed", 1, "-o", table)
    fitted = cli("fit", path, table, "--regime", "regime", "--json").json
    assert (fitted["n"], fitted["dimension"]) == (200, 8)
    for ran in (cli(*drawing, "--regime", "other"), cli("holds", path, "X1 _||_ w_other")):
        assert (ran.status, "diet, drug, sham" in ran.err) == (2, True)
