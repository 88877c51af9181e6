"""The stagings of one level, listed and ranked, against literal searches."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cstree_alg import InputError, LimitError, Staging, all_stagings, count_stagings
from cstree_alg.enumeration.stagings import Stagings, fixed_masks
from tests.enumeration import twins

BOXES = [(), (2,), (1, 3), (3, 2), (2, 3), (2, 2, 2), (2, 1, 2, 2), (2, 3, 2), (3, 2, 3)]
BOUNDED = [(box, bound) for box in BOXES[2:] for bound in (0, 1, 2)] + [
    ((2, 2, 2, 2), 2),
    ((2, 2, 2, 2), 3),
    ((3, 3, 3), 2),
    ((2, 4, 3, 2), 2),
    ((9, 8), None),
]


@pytest.mark.parametrize("cards", [(), (3,), (2, 2), (3, 2), (2, 1, 3), (2, 2, 2)])
def test_stagings_are_the_partitions_into_faces(cards):
    expected = twins.by_partitions(cards)
    assert set(all_stagings(cards)) == set(twins.stagings(cards)) == set(expected)
    assert len(all_stagings(cards)) == len(expected)


@pytest.mark.parametrize(("cards", "bound"), [(box, None) for box in BOXES] + BOUNDED, ids=str)
def test_each_staging_is_listed_once_and_at_its_rank(cards, bound):
    family = all_stagings(cards, max_context=bound)
    listed, expected = list(family), twins.stagings(cards, bound)
    assert len(listed) == len(family) == len(expected) == count_stagings(cards, max_context=bound)
    assert set(listed) == set(expected)
    assert listed[0].n_stages == 1
    fresh = Stagings(family.cards, family.bound)  # it has kept no list
    for rank in range(0, len(listed), 1 + len(listed) // 300):
        assert fresh[rank] == listed[rank]
        assert fresh.rank(listed[rank]) == rank


def test_stagings_that_no_decision_tree_gives_are_listed():
    odd = [staging for staging in all_stagings(3) if not twins.is_recursive(staging.stages)]
    assert len(odd) == 8
    assert Staging((2, 2, 2), [((0, 0), (1, 1)), ((1, 0), (2, 1)), ((0, 1), (2, 0))]) in odd


@given(
    st.sampled_from(
        [(5, None), (6, 3), (7, 3), (100, 2), (100, 1), ((3, 5, 2, 4) * 5, 2), ((70, 2), None)]
    ),
    st.data(),
)
def test_large_levels_rank_and_iterate_from_anywhere(level, data):
    family = all_stagings(level[0], max_context=level[1])
    assert family.size == count_stagings(level[0], max_context=level[1])
    start = data.draw(st.integers(0, family.size - 1))
    run = list(family.between(start, start + 8))
    assert len(run) == min(8, family.size - start)
    for rank, staging in enumerate(run, start):
        assert staging == family[rank] == Staging(family.cards, staging.faces)
        assert family.rank(staging) == rank


def test_every_range_of_bounded_stagings_is_a_slice_of_the_list():
    listed = list(all_stagings((2, 3, 2), max_context=2))
    for start in range(len(listed)):
        for stop in (start, start + 1, start + 7, 1000):
            assert list(Stagings((2, 3, 2), 2).between(start, stop)) == listed[start:stop]


def test_a_level_behaves_as_a_sequence():
    family = all_stagings(5)
    assert family[-1].n_stages == 32
    assert family[3:9:2] == [family[3], family[5], family[7]]
    with pytest.raises(IndexError):
        family[family.size]
    assert repr(family) == "all_stagings((2, 2, 2, 2, 2))"
    assert repr(all_stagings(2, max_context=1)) == "all_stagings((2, 2), max_context=1)"


@pytest.mark.parametrize(
    "stranger", [Staging((2, 2, 2)), Staging((2, 2), [()]), all_stagings(3)[-2], "X1"], ids=str
)
def test_a_staging_of_another_family_has_no_rank(stranger):
    family = all_stagings(3, max_context=2)
    assert stranger not in family
    with pytest.raises(InputError, match="not a staging after 3 binary variables"):
        family.rank(stranger)


@pytest.mark.parametrize("cards", [(), (2, 2, 2), (2, 3, 2), (70,), (8, 9)])
def test_masks_say_what_each_stage_fixes(cards):
    expected = [
        [sum(1 << i for i, _ in staging.stage_of(node)) for node in twins.nodes_of(cards)]
        for staging in all_stagings(cards)
    ]
    assert np.array_equal(fixed_masks(cards), expected)


@pytest.mark.parametrize("cards", [6, 11, (400, 400), 10_001, (100_000,) * 3])
def test_levels_past_the_limit_are_refused(cards):
    with pytest.raises(LimitError):
        all_stagings(cards)


@pytest.mark.parametrize(
    ("cards", "bound"), [(-1, None), (2.0, None), (True, None), ("22", None), ((2, 0), 1), (3, -1)]
)
def test_bad_arguments_are_named(cards, bound):
    with pytest.raises(InputError, match="must be a whole number"):
        all_stagings(cards, max_context=bound)
