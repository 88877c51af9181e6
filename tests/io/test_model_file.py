import json
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.io import model_file
from cstree_alg.io.model_file import from_document, model_text, to_document
from tests.support import CASES, cli

STORED = Path(__file__).parent / "stored"
"""Files of format 1. Every later release must open them, so they are never rewritten."""

TREE = ca.CStree(
    {"dose": ["low", "high"], "age group": [1, 2, 3], "ill": [False, True]},
    {"age group": [{}], "ill": [{"dose": "low"}]},
)
TRIAL = ca.InterventionalCStree(TREE, {"drug": {"ill": [{"dose": "low"}]}, "sham": {}})
FLIPS = ca.StagedTree({("H",): "h", ("T",): "t", ("H", "H"): "h", ("H", "T"): "t"})
VALIDATOR = jsonschema.Draft202012Validator(ca.model_schema())

SPACES = testing.variables(max_variables=3, labelled=True)
MODELS = st.one_of(
    testing.cstrees(SPACES),
    testing.interventional_cstrees(testing.cstrees(SPACES)),
    testing.staged_trees(SPACES),
    testing.general_staged_trees(),
)


def test_stored_structures_open():
    opened = [ca.load(STORED / f"{name}.json") for name in ("plain", "interventional", "staged")]
    assert opened == [TREE, TRIAL, FLIPS]


def test_stored_fitted_models_open():
    plain, trial, flips = (
        ca.load(STORED / f"fitted{kind}.json") for kind in ("", "-interventional", "-staged")
    )
    assert (plain.model, trial.model, flips.model) == (TREE, TRIAL, FLIPS)
    assert plain.probabilities("age group") == (0.25, 0.75, 0) and not plain.is_exact
    assert [stage.context["age group"] for stage in plain.unobserved] == [1, 3]
    assert trial.probabilities("ill", {"dose": "low"}) == (Fraction(1, 2), Fraction(1, 2))
    assert trial.probabilities("ill", {"dose": "low"}, "drug") == (0, 1)
    assert ca.joint(flips)["H", "T"] == Fraction(2, 9)


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "docs" / "model.schema.json"
    assert json.loads(published.read_text()) == ca.model_schema(), "write model_schema() to it"
    VALIDATOR.check_schema(ca.model_schema())
    for path in (*STORED.glob("*.json"), *CASES.glob("*.json")):
        VALIDATOR.validate(json.loads(path.read_bytes()))
    assert not VALIDATOR.is_valid({"format": "cstree-alg/1", "variables": [{"name": "A"}]})


@given(MODELS, st.booleans())
def test_what_is_written_reads_back_and_fits_the_schema(model, exact):
    for value in (model, ca.random_distribution(model, rng=1, exact=exact)):
        document = json.loads(model_text(value))
        VALIDATOR.validate(document)
        assert from_document(document) == value


def test_labels_keep_their_type(tmp_path):
    tree = ca.CStree({"A": [0, "0"], "B": [True, "true"], "C": 2}, {"C": [{"A": "0"}]})
    ca.save(
        ca.fit(tree, {"A": [0, "0", "0"], "B": [True] * 3, "C": [0, 1, 1]}), tmp_path / "m.json"
    )
    d = ca.load(tmp_path / "m.json")
    assert [list(map(type, v.outcomes)) for v in d.variables[:2]] == [[int, str], [bool, str]]
    assert d.model.stages["C"] == (ca.Context({"A": "0"}),)
    assert (ca.probability(d, "C=1", "A=0"), ca.probability(d, "C=1", 'A="0"')) == (0, 1)
    assert cli("class", tmp_path / "m.json", "--json").lines[0]["variables"][0]["outcomes"] == [
        0,
        "0",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_ordinary_encoding(tmp_path, encoding, newline):
    tree = ca.CStree({"Größe": ["groß", "5 €"], "é": 2}, {"é": [{}]})
    (tmp_path / "m.json").write_text(model_text(tree), encoding, newline=newline)
    assert ca.load(tmp_path / "m.json") == tree


def changed(name="plain", **parts):
    return json.dumps(json.loads((STORED / f"{name}.json").read_bytes()) | parts)


def parameter(*probabilities):
    return [{"variable": "dose", "context": {}, "probabilities": probabilities}]


BAD = {
    "Not valid JSON at line 1, column 1": "",
    "Not valid JSON at line 2": '{"format":\n,}',
    "Expected `object`": "[]",
    "nested far too deeply": "[" * 100_000,
    "occurs twice": '{"format": "cstree-alg/1", "stages": {"A": [], "A": []}}',
    "upgrade cstree-alg": changed(format="cstree-alg/2"),
    "unknown field `stage`": changed(stage={}),
    "at least one variable": changed(variables=[], stages={}),
    "got `float`": changed(variables=[{"name": "A", "outcomes": [0.5]}]),
    "no variable Dose; the variables are dose": changed(stages={"Dose": [{}]}),
    "no outcome mid; its outcomes are low, high": changed(stages={"ill": [{"dose": "mid"}]}),
    "dose=low and age group=1 of ill overlap": changed(
        stages={"ill": [{"dose": "low"}, {"age group": 1}]}
    ),
    "ill=true of dose fixes ill, which does not come before": changed(
        stages={"dose": [{"ill": True}]}
    ),
    "not a stage of ill; its stages are dose=low": changed(targets={"t": {"ill": [{}]}}),
    "either edges, or stages": changed("staged", stages={"X1": [{}]}),
    "No probabilities for age group": changed(parameters=parameter(0.5, 0.5)),
    "given twice": changed(parameters=parameter(0.5, 0.5) * 2),
    "a number or a fraction": changed(parameters=parameter("1/0", "1")),
    "sum to 0.9": changed(parameters=parameter(0.5, 0.4)),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_named_with_its_fault(tmp_path, message):
    path = tmp_path / "bad.json"
    path.write_text(BAD[message])
    with pytest.raises(ca.InputError, match=f"bad.json: .*{message}"):
        ca.load(path)
    ran = cli("sample", path)
    assert (ran.status, ran.err.count("\n")) == (2, 1) and message in ran.err


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(model_file, "MAX_JSON_BYTES", 100)
    assert cli("sample", STORED / "fitted.json").status == 3


JUNK = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 0.5, 1e400, 10**400, "", "low", "H", "1/2", "drug"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["dose", "ill", "X1", "X2"]), inner, max_size=2)
    ),
    max_leaves=3,
)


def places(value):
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
@given(st.data())
def test_an_altered_file_is_a_model_or_our_own_error(path, data):
    document = json.loads(path.read_bytes())
    holder, key = data.draw(st.sampled_from(list(places(document))))
    if data.draw(st.booleans()):
        holder[key] = data.draw(JUNK)
    else:
        del holder[key]
    try:
        value = from_document(document)
    except ca.InputError:
        return
    assert from_document(to_document(value)) == value
