"""Section 3.5: the cubical Bell numbers, Figure 2, and its two question marks."""

from decimal import Decimal
from math import factorial, prod

import pytest

import cstree_alg as ca
from proofs_checks.six_cube import count_by_square
from tests.support import cli

CUBICAL_BELL = [1, 2, 8, 154, 89_512, 71_319_425_714]
PRINTED = [
    (1, 1, 1, 1),
    (2, 3, 4, 4),
    (3, 25, 96, 180),
    (4, 543, 59_136, 2_980_800),
    (5, 29_281, 26_466_908_160, 156_196_038_558_888_000),
    (6, 3_781_503, "1.1326e+22", "1.20019e+44"),
    (7, 1_138_779_265, "?", "1.44616e+110"),
    (8, 783_702_329_343, "?", "1.29814e+269"),
]


@pytest.fixture(scope="module")
def rows():
    return cli("count", "--json", "--runs", 10, "--seed", 0).json["rows"]


def test_the_published_cubical_bell_numbers():
    assert [ca.count_stagings(n) for n in range(6)] == CUBICAL_BELL
    assert [count_by_square(n) for n in range(2, 6)] == CUBICAL_BELL[2:]


def test_the_next_cubical_bell_number_by_two_decompositions_and_an_estimate():
    count = ca.count_stagings(6)
    assert count == count_by_square(6) == 216_009_178_641_968_077_129_336
    estimate = ca.estimate_stagings(6, confidence=0.999, rng=0)
    assert count in estimate
    assert estimate.high < 1.1 * estimate.low


@pytest.mark.parametrize("printed", PRINTED, ids=lambda row: f"p={row[0]}")
def test_figure_2_is_right_to_every_printed_digit(rows, printed):
    row = rows[printed[0] - 1]
    for key, entry in zip(("p", "dags", "cstrees", "staged_trees"), printed, strict=True):
        if isinstance(entry, int):
            assert row[key] == entry
        elif entry != "?":
            assert f"{Decimal(row[key]):.{entry.index('e') - 2}e}" == entry


def test_the_question_mark_for_7_variables_is_a_count(rows):
    assert rows[6]["cstrees"] == factorial(7) * prod(CUBICAL_BELL) * ca.count_stagings(6)


def test_the_question_mark_for_8_variables_is_an_estimate(rows):
    estimate = rows[7]["cstrees_estimate"]
    assert rows[7]["cstrees"] is None
    assert 4e96 < estimate["low"] < estimate["value"] < estimate["high"] < 5.3e96


def test_the_printed_figure_marks_its_estimate():
    lines = cli("count", "--runs", 10, "--seed", 0).out.splitlines()
    assert lines[4].split() == ["4", "543", "59,136", "2,980,800"]
    assert ["≈" in line for line in lines[1:9]] == [False] * 7 + [True]
    assert "confidence interval" in lines[10]
