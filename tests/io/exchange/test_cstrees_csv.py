import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from tests.io.exchange.helpers import AWKWARD, assert_same_probabilities, noted, round_trip
from tests.support import case

TABLE = """\
A,B,C,PROB_0,PROB_1,PROB_2
3,2,2,,,
0,-,-,0.25,0.75,
1,-,-,0.5,0.5,
2,-,-,0.125,0.875,
0,*,-,0.1,0.9,
1,*,-,0.2,0.8,
2,0,-,0.3,0.7,
2,1,-,0.4,0.6,
-,-,-,0.5,0.25,0.25
"""


def read(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "m.csv").write_bytes(text.encode(encoding))
    return noted(ca.import_model, tmp_path / "m.csv", **options)


def test_a_table_gives_its_stages_and_probabilities(tmp_path):
    distribution, notes = read(tmp_path, TABLE)
    assert distribution.model == ca.CStree({"A": 3, "B": 2, "C": 2}, {"C": [{"A": 0}, {"A": 1}]})
    assert ca.joint(distribution)[2, 1, 0] == 0.25 * 0.875 * 0.4
    ca.export_model(distribution, tmp_path / "again.csv")
    assert ((tmp_path / "again.csv").read_text(), notes) == (TABLE, "")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE.replace("\n", "\r\n"), "utf-8-sig"),
        (TABLE.replace(",", "\t"), "utf-16"),
        (TABLE.replace(",", ";").replace(".", ","), "cp1252"),
        ("My model\n\n" + TABLE.replace(",", " , ").replace("\n1", "\n\n1"), "utf-8"),
        (TABLE.replace("3,2,2", "3.0,2.0,2.0").replace(",\n", ",NaN\n"), "utf-8"),
        ("".join(f"{n or ''},{line}\n" for n, line in enumerate(TABLE.split())), "utf-8"),
    ],
)
def test_ordinary_ways_of_saving_give_the_same_model(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, TABLE)


@given(testing.cstrees(min_variables=1, max_variables=4, min_outcomes=1), st.booleans())
def test_round_trip(tmp_path_factory, tree, with_probabilities):
    value = ca.random_distribution(tree, rng=1) if with_probabilities else tree
    assert round_trip(value, tmp_path_factory.mktemp("csv") / "m.csv") == (value, "")


def test_labels_are_lost_with_a_note_and_can_be_given_back(tmp_path):
    distribution = ca.random_distribution(AWKWARD, rng=2)
    bare, notes = round_trip(distribution, tmp_path / "m.csv")
    assert "has no labels, so the outcomes of P. Work" in notes
    assert_same_probabilities(distribution, bare)
    assert (tmp_path / "m.csv").read_text("utf-8").startswith("P. Work,'=1+1,")
    assert ca.import_model(tmp_path / "m.csv", labels=AWKWARD.variables) == distribution
    with pytest.raises(ca.InputError, match="A has 3 outcomes but 2 labels"):
        read(tmp_path, TABLE, labels={"A": 2, "B": 2, "C": 2})
    with pytest.raises(ca.InputError, match="no labelled variable C"):
        read(tmp_path, TABLE, labels={"A": 3, "B": 2})


def test_gaps_and_rounding_are_filled_with_a_note(tmp_path):
    text = TABLE.replace("0.4,0.6", ",").replace("0.5,0.25,0.25", "0.33,0.33,0.33")
    distribution, notes = read(tmp_path, text.replace("0.3,0.7", "0,0"))
    assert [dict(stage.context)["B"] for stage in distribution.unobserved] == [0, 1]
    assert distribution.probabilities("A") == pytest.approx([1 / 3] * 3)
    for part in ("marked as unobserved: C given A=2, B=0", "rescaled"):
        assert part in notes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3,2,2", "no,2,2", "Line 2 has 'no' under A; it must be its number of outcomes"),
        ("3,2,2", "3,0,2", "B has no outcome"),
        ("A,B,C", "A,B,A", "Two variables are named A"),
        ("PROB_2", "PROB_7", "last columns"),
        ("2,0,-", "3,0,-", "Line 8 has '3' under A"),
        ("2,0,-", "2,x,-", "Line 8 has 'x' under B"),
        ("2,0,-", "2,-,0", "Line 8 must end"),
        ("2,0,-", "2,0,1", "Line 8 must end"),
        ("2,0,-", "2,1,-", "Line 9 repeats"),
        ("2,0,-", "*,0,-", "Stages .* of C overlap at A=0, B=0"),
        ("2,1,-,0.4,0.6,\n", "", "Some nodes of C are in no row, so they have no probabilities"),
        ("0.3,0.7,", "0.3,0.7", "Line 8 has 5 cells"),
        ("0.3,0.7", "30%,70%", "Line 8 has '30%'"),
        ("0.3,0.7", "0.3,0.6", "sum to 0.9"),
        ("0.3,0.7", "-0.3,1.3", "not a number from 0 to 1"),
        ("0.3,0.7,", "0.3,0.3,0.4", "needs 2 probabilities"),
        (TABLE[TABLE.index("0,-") :], "", "lists no stage"),
    ],
)
def test_a_bad_table_names_its_fault(tmp_path, old, new, message):
    with pytest.raises(ca.InputError, match=f"m.csv: .*{message}"):
        read(tmp_path, TABLE.replace(old, new))


def test_what_the_format_cannot_hold(tmp_path):
    with pytest.raises(ca.InputError, match="cannot hold the name 'PROB_0'"):
        ca.export_model(ca.CStree({"PROB_0": 2}), tmp_path / "m.csv")
    with pytest.raises(ca.LimitError, match="lists every stage"):
        ca.export_model(ca.CStree({f"X{i}": 2 for i in range(60)}), tmp_path / "m.csv")
    assert not list(tmp_path.iterdir())


def test_without_probabilities_a_node_in_no_row_is_a_stage_of_its_own(tmp_path):
    tree, notes = read(tmp_path, "A,B,C\n2,2,2\n*,0,-\n*,-,-\n-,-,-\n")
    assert tree == ca.CStree({"A": 2, "B": 2, "C": 2}, {"B": [{}], "C": [{"B": 0}]})
    assert notes == "Some nodes of C are in no row, so each is a stage of its own."


PEER = """
import itertools, json, random, sys
import numpy as np, pandas as pd
from cstrees import cstree

def joint(tree):
    return [float(tree.pmf(list(x))) for x in itertools.product(*map(range, tree.cards))]

random.seed(1), np.random.seed(1)
own = cstree.sample_cstree([3, 2, 2, 3, 2], max_cvars=2, prob_cvar=0.5, labels=list("ABCDE"))
own.sample_stage_parameters()
own.to_df(write_probs=True).to_csv("theirs.csv", index=False)
own.to_df().to_csv("indexed.csv")
ours = [cstree.df_to_cstree(pd.read_csv(path)) for path in sys.argv[1:]]
json.dump([joint(own), [[tree.labels, joint(tree)] for tree in ours]], open("joints.json", "w"))
"""


def test_the_cstrees_package_reads_our_tables_and_we_read_its(tmp_path, peer_python):
    mixed = ca.CStree({"A": 3, "B": 2, "C": 4, "D": 2}, {"C": [{"A": 1}], "D": [{"C": 3}]})
    trees = [case("figure-1"), case("coronary-paper"), mixed]
    ours = {f"{n}.csv": ca.random_distribution(tree, rng=n) for n, tree in enumerate(trees)}
    for name, distribution in ours.items():
        noted(ca.export_model, distribution, tmp_path / name)
    subprocess.run([peer_python, "-c", PEER, *ours], cwd=tmp_path, check=True, capture_output=True)
    theirs, loaded = json.loads((tmp_path / "joints.json").read_text())
    for distribution, (names, joint) in zip(ours.values(), loaded, strict=True):
        assert names == list(distribution.model.names)
        assert joint == pytest.approx(list(ca.joint(distribution).values()), rel=1e-12)
    imported = ca.import_model(tmp_path / "theirs.csv")
    assert list(ca.joint(imported).values()) == pytest.approx(theirs, rel=1e-12)
    assert ca.import_model(tmp_path / "indexed.csv") == imported.model
