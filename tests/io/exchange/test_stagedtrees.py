import shutil
import subprocess

import pytest
from hypothesis import given

import cstree_alg as ca
from cstree_alg import testing
from tests.io.exchange.helpers import AWKWARD, assert_same_probabilities, noted, round_trip
from tests.support import case

TREE = {"A": ["a", "b"], "B": ["x", "y", "z"], "C": ["no", "yes"]}


def test_figure_1_has_these_stage_vectors():
    stages = ca.to_stagedtrees(case("figure-1"))["stages"]
    groups = {k: [vector.index(stage) for stage in vector] for k, vector in stages.items()}
    assert groups == {"X2": [0, 1], "X3": [0, 1, 0, 3], "X4": [0, 1, 0, 1, 4, 5, 4, 7]}


@given(testing.cstrees(min_variables=1, max_variables=4) | testing.staged_trees(max_variables=4))
def test_round_trip_keeps_stages_and_probabilities(tree):
    distribution = ca.random_distribution(tree, rng=3)
    sevt, notes = noted(ca.to_stagedtrees, distribution)
    back = ca.from_stagedtrees(sevt)
    assert "become text" in notes
    assert ca.as_staged_tree(back.model).stage_vectors() == ca.as_staged_tree(tree).stage_vectors()
    assert isinstance(back.model, ca.CStree) == ca.as_staged_tree(tree).is_cstree()
    assert_same_probabilities(distribution, back)


def test_a_staged_tree_without_names_is_written_if_it_is_compatibly_labelled():
    labels = {("b",): "q", ("a",): "p", ("a", "x"): "r", ("a", "y"): "s"}
    with pytest.raises(ca.InputError, match="compatibly labelled"):
        ca.to_stagedtrees(ca.StagedTree(labels))
    tree = ca.StagedTree(labels | {("b", "y"): "t", ("b", "x"): "u"})
    distribution = ca.random_distribution(tree, rng=1)
    back = ca.from_stagedtrees(ca.to_stagedtrees(distribution))
    assert ca.joint(back) == pytest.approx(ca.joint(distribution))


def test_a_short_vector_repeats_as_in_r():
    tree = ca.from_stagedtrees({"tree": TREE, "stages": {"B": "1", "C": ["u", "v", "w"]}})
    assert tree == ca.CStree(TREE, {"B": [{}], "C": [{"B": x} for x in "xyz"]})


@pytest.mark.parametrize(
    ("sevt", "message"),
    [
        ([1], "not a sevt object"),
        ({"tree": TREE, "stages": {"B": "1"}}, "no vector for C"),
        ({"tree": TREE, "stages": {"B": "1", "C": [1, 2, 3, 4]}}, "the 6 nodes of C"),
        ({"tree": TREE, "stages": {"B": ["1", None], "C": "1"}}, "the 2 nodes of B"),
        (
            {"tree": TREE, "stages": {"B": "1", "C": "1"}, "prob": {"A": {"1": [0.5, 0.5]}}},
            "`prob` has no vector for B",
        ),
    ],
)
def test_a_bad_object_names_its_fault(sevt, message):
    with pytest.raises(ca.InputError, match=message):
        ca.from_stagedtrees(sevt)


def test_what_r_cannot_hold():
    with pytest.raises(ca.InputError, match="would clash"):
        ca.to_stagedtrees(ca.CStree({"A": [0, "0"]}))
    with pytest.raises(ca.LimitError, match="leaves"):
        ca.to_stagedtrees(ca.CStree({f"X{i}": 2 for i in range(60)}))


@pytest.mark.parametrize("tree", [AWKWARD, ca.CStree({"A": ["only"]})])
def test_an_rds_file_keeps_names_labels_and_probabilities(tmp_path, tree):
    pytest.importorskip("rdata")
    distribution = ca.random_distribution(tree, rng=4)
    back, _ = round_trip(distribution, tmp_path / "m.rds")
    assert_same_probabilities(distribution, back)
    assert back.model.aligned_with(tree.variables) == tree


R = """
ours <- readRDS("ours.rds")
stopifnot(inherits(ours, "sevt"), identical(ours$tree[["P. Work"]], c("<140", ">140", "50%")))
cat(sprintf("%.17g", ours$prob$table[[ours$stages$table[4]]][["zero"]]))
saveRDS(structure(class = "sevt", list(
  tree = list(A = c("a", "b"), B = c("x", "y", "z"), C = c("no", "yes")),
  stages = list(B = as.character(1:2), C = c("1", "2", "2", "2", "1", "UNOBSERVED")),
  ctables = list(B = ftable(table(1:2, 1:2))), call = quote(full(data, lambda = 0)),
  prob = list(
    A = list("NA" = c(a = 0.25, b = 0.75)),
    B = list("1" = c(x = 0.2, y = 0.3, z = 0.5), "2" = c(x = 0.5, y = 0.5, z = 0)),
    C = list("2" = c(no = 0.1, yes = 0.9), "1" = c(0.6, 0.4), UNOBSERVED = c(no = NA, yes = NA))
  )
)), "theirs.rds")
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_our_file_and_we_read_its(tmp_path):
    pytest.importorskip("rdata")
    ours = ca.random_distribution(AWKWARD, rng=5)
    noted(ca.export_model, ours, tmp_path / "ours.rds")
    (tmp_path / "script.R").write_text(R)
    printed = subprocess.check_output(["Rscript", "script.R"], cwd=tmp_path)
    assert float(printed) == ours.probabilities("table", {"P. Work": ">140", "=1+1": "a,b"})[1]
    theirs, notes = noted(ca.import_model, tmp_path / "theirs.rds")
    assert isinstance(theirs.model, ca.StagedTree)
    assert ca.joint(theirs)["b", "x", "yes"] == 0.75 * 0.5 * 0.9
    assert "marked as unobserved: C given A=b, B=z" in notes
