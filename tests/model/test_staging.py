"""Stagings against the sets of nodes that they stand for."""

import pickle
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cstree_alg import InputError, LimitError, Staging, testing
from cstree_alg.model.staging import OverlapError

boxes = st.lists(st.integers(1, 3), max_size=4).map(tuple)


def nodes_of(cards, face):
    return {x for x in product(*map(range, cards)) if all(x[i] == value for i, value in face)}


@given(boxes.flatmap(testing.stagings))
def test_stages_partition_the_level(staging):
    nodes = list(product(*map(range, staging.cards)))
    parts = [nodes_of(staging.cards, stage) for stage in staging.stages]
    assert sorted(node for part in parts for node in part) == nodes
    assert len(parts) == staging.n_stages
    assert staging.parents == tuple(sorted({i for stage in staging.stages for i, _ in stage}))
    for node, number in zip(nodes, staging.stage_vector, strict=True):
        assert node in parts[number]
        assert staging.stage_of(node) == staging.stages[number]
    assert Staging(staging.cards, reversed(staging.stages)) == staging
    assert pickle.loads(pickle.dumps(staging)) == staging


@given(st.data())
def test_exactly_the_overlapping_lists_are_refused(data):
    cards = (2, 3, 2)
    face = st.tuples(*(st.none() | st.integers(0, card - 1) for card in cards))
    listed = data.draw(st.sets(face, max_size=4))
    faces = [tuple((i, x) for i, x in enumerate(f) if x is not None) for f in listed]
    if any(nodes_of(cards, a) & nodes_of(cards, b) for a, b in combinations(faces, 2)):
        with pytest.raises(OverlapError):
            Staging(cards, faces)
    else:
        staging = Staging(cards, faces)
        assert all(map(staging.is_stage, faces))
        assert staging.is_stage(()) == (faces == [()])


@pytest.mark.parametrize("face", [[(2, 0)], [(0, 2)], [(-1, 0)], [(0, 0), (0, 1)]])
def test_a_face_must_fit_the_box(face):
    with pytest.raises(InputError, match="not a face"):
        Staging((2, 2), [face])


def test_a_huge_level_is_counted_but_not_listed():
    staging = Staging((2,) * 99, [[(7, 0)]])
    assert staging.n_stages == 2**98 + 1
    with pytest.raises(LimitError):
        staging.stages  # noqa: B018
