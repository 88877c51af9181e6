"""A quick seeded pass over the fuzz targets, without coverage guidance."""

from random import Random

import pytest
from hypothesis import settings

from tests.certificates.examples import stored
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


@pytest.mark.parametrize(
    ("proved", "claimed"),
    [
        ("proposition-4.5-if", "proposition-4.5-only-if"),
        ("theorem-4.6-only-if", "theorem-4.6-if"),
        ("d-separation-complete", "lemma-3.2-subcontext"),
        ("lemma-3.2-subcontext", "d-separation-complete"),
    ],
)
def test_the_library_would_expose_a_wrongly_accepted_certificate(proved, claimed):
    document = stored(proved) | {"claim": claimed}
    if claimed == "d-separation-complete":
        document["failure"] = {"a": ["X1"], "b": ["X2"], "context": {}}
    with pytest.raises(AssertionError):
        target_named("certificates").confirm(document, None)
