"""No check is one that cannot fail: each claim about ideals catches a planted error."""

import pytest

import cstree_alg as ca
from cstree_alg.verification.claims import algebraic, algebraic_axioms
from tests.verification.test_planted_errors import (
    AN_UNSOUND_AXIOM,
    EVERY_ORDER,
    NO_AXIOMS,
    NO_CONTEXT,
    NO_V_STRUCTURE,
    wrapped,
)


def without_a_premise(instances):
    return ((premises[:-1] or premises, conclusions) for premises, conclusions in instances)


def without_a_generator(ideal):
    return ca.Ideal(ideal.ring, ideal.generators[1:])


def always(answer):
    return algebraic, "is_balanced", lambda tree: answer


def markov_ideal_of(statements):
    return algebraic, "markov_ideal", lambda tree, contexts: ca.ci_ideal(statements, tree)


PLANTED = [
    ("axioms-as-ideals", wrapped(algebraic_axioms, "axiom_instances", without_a_premise)),
    ("axioms-as-ideals", wrapped(algebraic_axioms, "rule_instances", without_a_premise)),
    ("theorem-3.3-ideals", markov_ideal_of([])),
    ("theorem-3.3-ideals", markov_ideal_of(["X1 _||_ X2"])),
    ("theorem-3.3-ideals", wrapped(algebraic, "stage_ideal", lambda i: ca.Ideal(i.ring))),
    ("theorem-3.3-ideals", wrapped(algebraic, "vanishing_ideal", without_a_generator)),
    ("lemma-3.4-ideals", EVERY_ORDER),
    ("lemma-3.4-ideals", NO_AXIOMS),
    ("lemma-3.4-ideals", AN_UNSOUND_AXIOM),
    ("balanced-iff-binomial", always(True)),
    ("balanced-iff-binomial", always(False)),
    ("balanced-iff-binomial", wrapped(algebraic, "kernel_by_elimination", without_a_generator)),
    ("perfect-implies-balanced", NO_V_STRUCTURE),
    ("perfect-implies-balanced", NO_CONTEXT),
    ("perfect-implies-balanced", always(False)),
    ("balanced-implies-perfect", always(True)),
]


@pytest.mark.parametrize(("claim", "error"), PLANTED, ids=[claim for claim, _ in PLANTED])
def test_a_planted_error_is_caught(claim, error, monkeypatch):
    assert ca.verify(claim, over=3, workers=1).verdict == "holds"
    monkeypatch.setattr(*error)
    verdict = ca.verify(claim, over=3, workers=1, certify=False)
    assert (verdict.verdict, verdict.contradicts_record) == ("refuted", True)


def test_every_claim_has_a_planted_error():
    assert {claim for claim, _ in PLANTED} == {claim.id for claim in algebraic.CLAIMS}


@pytest.mark.parametrize("claim", ["axioms-as-ideals", "theorem-3.3-ideals"])
def test_a_check_that_runs_out_of_time_is_undecided(claim, monkeypatch):
    monkeypatch.setattr(
        "cstree_alg.algebra.deadline.monotonic", iter(range(0, 10**9, 100)).__next__
    )
    assert ca.verify(claim, over=3, workers=1).verdict == "undecided"
