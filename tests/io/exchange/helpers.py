"""Conversions with their notes, and the joint distribution by names and labels."""

import warnings

import pytest

from cstree_alg import ConversionWarning, CStree, export_model, import_model, joint

AWKWARD = CStree(
    {
        "P. Work": ["<140", ">140", "50%"],
        "=1+1": ['"x"', "a,b"],
        "table": [0, "zero"],
        "é & <b>": [True, False],
        "TABLE": ["=1+1", "NA"],
    },
    stages={"table": [{"P. Work": "<140"}], "é & <b>": [{}], "TABLE": [{"table": 0}]},
)


def noted(call, *arguments, **options):
    """The result of a call, and its notes as one text."""
    with warnings.catch_warnings(record=True, action="always", category=ConversionWarning) as seen:
        result = call(*arguments, **options)
    return result, "\n".join(str(w.message) for w in seen if w.category is ConversionWarning)


def round_trip(value, path, **options):
    _, written = noted(export_model, value, path)
    result, read = noted(import_model, path, **options)
    return result, written + read


def assert_same_probabilities(first, second):
    """Two distributions agree outcome by outcome, by position, whatever their labels."""
    assert [v.name for v in first.variables] == [v.name for v in second.variables]
    expected = list(map(float, joint(first).values()))
    assert list(joint(second).values()) == pytest.approx(expected, rel=1e-12)
