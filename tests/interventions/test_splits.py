"""Which targets split a class, against equivalence of the members' own interventional models."""

import pytest
from hypothesis import given

import cstree_alg as ca
from cstree_alg import testing
from cstree_alg.interventions import splits
from tests.interventions import twins
from tests.interventions.twins import SMALL

TREES = testing.cstrees(min_variables=3, max_variables=4)


def same_experiment(tree, target):
    met = {
        name: [own for own in tree.stages_of(name) if any(map(own.agrees_with, stages))]
        for name, stages in target.items()
    }
    return ca.InterventionalCStree(tree, {"I": met})


def literal_parts(tree, target):
    parts = []
    for member in ca.equivalence_class(tree):
        model = same_experiment(member, target)
        part = next((part for first, part in parts if ca.equivalent(first, model)), None)
        if part is None:
            parts.append((model, part := []))
        part.append(member)
    return tuple(tuple(part) for _, part in parts)


@given(testing.interventional_cstrees(TREES))
def test_the_parts_are_the_members_with_one_interventional_model(model):
    tree, targets = model.tree, list(model.targets.values())
    found = ca.target_splits(tree, candidates=targets)
    assert [split.remaining for split in found] == sorted(split.remaining for split in found)
    for regime, target in model.targets.items():
        parts = literal_parts(tree, target)
        own = [split.parts for split in found if split.target == target]
        assert own == [parts] * targets.count(target) * (len(parts) > 1), regime
        assert len(parts[0]) == ca.class_size(same_experiment(tree, target))


@given(TREES | testing.interventional_cstrees(TREES, max_targets=1))
def test_a_class_that_is_only_counted_gives_the_same_numbers(model):
    listed = ca.target_splits(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splits, "MAX_SORTED", 0)
        counted = ca.target_splits(model)
    assert [(s.target, s.remaining, None) for s in listed] == [
        (s.target, s.remaining, s.parts) for s in counted
    ]


@pytest.mark.parametrize(
    ("candidates", "expected"),
    [
        ("variables", lambda tree: [{name: tree.stages_of(name)} for name in tree.names]),
        ("stages", lambda t: [x for x in twins.every_target(t) if sum(map(len, x.values())) == 1]),
        ("complete", ca.complete_targets),
    ],
)
def test_the_named_candidates(candidates, expected):
    tree = ca.figure_1() if candidates == "complete" else SMALL
    found = ca.target_splits(tree, candidates=candidates)
    assert found
    assert found == ca.target_splits(tree, candidates=expected(tree))


def test_bad_candidates_are_refused(monkeypatch):
    with pytest.raises(ca.InputError, match="contexts, variables, stages, complete"):
        ca.target_splits(SMALL, candidates="nodes")
    with pytest.raises(ca.InputError, match="its stages are X1=0; X1=1"):
        ca.target_splits(SMALL, candidates=[{"X2": [{}]}])
    monkeypatch.setattr(splits, "MAX_CANDIDATES", 3)
    with pytest.raises(ca.LimitError, match="more than 3 candidate"):
        ca.target_splits(SMALL, candidates="stages")
