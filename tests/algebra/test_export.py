"""Exported scripts run as they are, and each system's own kernel of the map is our ideal."""

import json

import pytest

import cstree_alg as ca
from tests.algebra.references import AWKWARD, DRUG, TWO_FLIPS, UNTIL_HEADS, reference, staged
from tests.algebra.systems import needs, run_script

LABELS = ca.StagedTree(
    {("<",): "1; quit;", (">",): "a_b\n", (">", 0): "a_b\n", (">", 1): "1; quit;"}
)
MODELS = [
    ca.figure_1(),
    *map(reference, ["b3_00", "b3_09", "c223_3"]),
    AWKWARD,
    LABELS,
    DRUG,
    TWO_FLIPS,
    UNTIL_HEADS,
    staged(a=["", "10"], b=["0", "1"]),
    ca.CStree({"A": 11, "K": 1}),
    ca.CStree({"K": 1}),
]


def invariants(ideal):
    return f"{ideal.krull_dimension} {ideal.degree} {len(ideal.generators)}"


@needs("singular")
def test_singular(tmp_path):
    script, expected = "", []
    for model in MODELS:
        ideal = ca.vanishing_ideal(model)
        script += ca.parametrization(model).script("singular")
        script += "setring R; ideal K = kernel(S, phi); def Old = R; kill R, S;\n"
        script += ideal.script("singular")
        script += """
            ideal K = std(fetch(Old, K));
            int same = size(reduce(I, K)) + size(reduce(K, std(I))) == 0;
            print(sprintf("%s %s %s %s", same, dim(K), mult(K), size(minbase(K))));
            kill same, Old, R;
        """
        expected.append(f"1 {invariants(ideal)}")
    assert run_script("singular", script, tmp_path) == expected


@needs("macaulay2")
def test_macaulay2(tmp_path):
    script, expected = "", []
    for model in MODELS:
        ideal = ca.vanishing_ideal(model)
        script += ca.parametrization(model).script("macaulay2") + ideal.script("macaulay2")
        script += """
            K = substitute(ker phi, vars R);
            print demark(" ", toString \\ {K == I, dim K, degree K, numgens trim K});
        """
        expected.append(f"true {invariants(ideal)}")
    assert run_script("macaulay2", script, tmp_path) == expected


@pytest.mark.parametrize(("language", "mark"), [("macaulay2", "-- "), ("singular", "// ")])
def test_labels_are_only_in_comments_and_can_be_read_back(language, mark):
    ideal = ca.vanishing_ideal(AWKWARD)
    script = ideal.script(language)
    assert script.isascii()
    comments = [line[3:].split(": ", 1) for line in script.splitlines()[1:] if line[:3] == mark]
    assert {name: json.loads(meaning) for name, meaning in comments} == ideal.ring.legend
    plain = ca.vanishing_ideal(ca.CStree({"A": 2, "B": 2, "C": 2}, {"C": [{"A": 1}]}))
    assert script.splitlines()[9:] == plain.script(language).splitlines()[9:]


@pytest.mark.parametrize(
    ("language", "check"),
    [
        pytest.param("singular", "int(I[1] == {});\n", marks=needs("singular")),
        pytest.param("macaulay2", "print(if I_0 == {} then 1 else 0)\n", marks=needs("macaulay2")),
    ],
)
def test_a_long_polynomial_keeps_its_value(language, check, tmp_path):
    ideal = ca.ci_ideal("A _||_ B", {"A": 2, "B": 2, "C": 9})
    script = ideal.script(language) + check.format(*ideal.generator_texts())
    assert run_script(language, script, tmp_path) == ["1"]


def test_an_unknown_language():
    with pytest.raises(ca.InputError, match="macaulay2, singular"):
        ca.stage_ideal(AWKWARD).script("magma")
