"""A quick seeded pass over the fuzz targets, without coverage guidance."""

from random import Random

import pytest
from hypothesis import settings

from tests.fuzz.harness import TARGETS, attempt, target_named


def spliced(data, rng):
    start = rng.randrange(len(data) + 1)
    return data[:start] + rng.randbytes(rng.randrange(3)) + data[start + rng.randrange(3) :]


@pytest.mark.parametrize("name", TARGETS)
def test_edited_inputs_give_a_right_result_or_our_own_error(name, tmp_path):
    target, rng, path = target_named(name), Random(0), tmp_path / "input"
    corpus = target.seeds()
    assert all(attempt(target, seed, path) for seed in corpus)
    outcomes = set()
    for _ in range(5 * settings().max_examples):
        edit = spliced if rng.random() < target.BLIND else target.mutate
        data = edit(rng.choice(corpus), rng)
        outcomes.add(accepted := attempt(target, data, path))
        corpus += [data] * accepted
    assert outcomes == {True, False}
