"""No check is one that cannot fail: each claim of Section 4, and each repair, catches an error."""

import numpy as np
import pytest

import cstree_alg as ca
from cstree_alg.verification.claims import interventional, repairs
from cstree_alg.verification.section_4 import conditions, factorisation, stage_graphs
from cstree_alg.verification.section_4.cases import Cases
from cstree_alg.verification.section_4.targeted import Targeted
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import ALL
from cstree_alg.verification.sliced.graphs import Graphs
from tests.verification.test_planted_errors import (
    NO_AXIOMS,
    NO_V_STRUCTURE,
    altered,
    only_the_ends,
    wrapped,
)


def with_targets(change):
    """The error that builds the interventional staged tree for another target."""
    build = vars(Cases)["regime"].func
    return Cases, "regime", property(lambda c: build(Cases(c.batch, change(c.targeted))))


def stage_edges(change):
    original = stage_graphs._graphs

    def graphs(trees, *, outcomes):
        found = original(trees, outcomes=outcomes)
        return Graphs(found.layout, found.contexts, change(found.all_edges))

    return stage_graphs, "_graphs", graphs


def met_by_all(table, name):
    """The error that drops a condition."""
    rows = {"ON_TREES": lambda trees: trees.levels[0] | ALL, "ON_TARGETS": conditions.always}
    return getattr(conditions, table), name, rows[table]


NO_CHILD = altered(Targeted, "children", lambda _, rows: rows & 0)
EVERY_CHILD = altered(Targeted, "children", lambda _, rows: rows | ALL)
NOTHING_TARGETED = with_targets(np.zeros_like)
ALL_TARGETED = with_targets(np.ones_like)
NO_STAGE_EDGE = stage_edges(lambda rows: rows & 0)
EVERY_STAGE_EDGE = stage_edges(lambda rows: rows | ALL)
ORDERS_COMPARED = altered(Targeted, "signature", lambda m, rows: np.vstack([rows, m.trees.levels]))
ARROWS_COMPARED = altered(Graphs, "signature", lambda g, rows: np.vstack([rows, g.all_edges]))
FEWER_ORDERS = altered(Batch, "class_orders", only_the_ends)

PLANTED = [
    ("theorem-4.1", 3, NO_CHILD),
    ("theorem-4.1", 3, EVERY_CHILD),
    ("theorem-4.2", 3, NO_V_STRUCTURE),
    ("theorem-4.2", 3, altered(Graphs, "apart", lambda _, rows: rows & 0)),
    ("theorem-4.3", 3, NOTHING_TARGETED),
    ("theorem-4.3", 3, ALL_TARGETED),
    ("lemma-4.4", 3, altered(Targeted, "untargeted", lambda _, rows: rows & 0)),
    ("lemma-4.4", 3, wrapped(factorisation, "factors", lambda both: both[[0, 0]])),
    ("proposition-4.5-only-if", 3, NO_CHILD),
    ("proposition-4.5-if", 2, EVERY_CHILD),
    ("theorem-4.6-only-if", 2, ORDERS_COMPARED),
    ("theorem-4.6-if", 3, NO_V_STRUCTURE),
    ("interventional-equivalence-by-regime", 3, NO_AXIOMS),
    ("interventional-equivalence-by-regime", 3, FEWER_ORDERS),
    *(
        (f"repaired-{name}", 3, error)
        for name in ("theorem-3.5", "theorem-4.6", "theorem-4.6-any-target")
        for error in (NO_V_STRUCTURE, NO_STAGE_EDGE, FEWER_ORDERS, ARROWS_COMPARED)
    ),
    *(
        (f"repaired-{name}", 3, error)
        for name in ("proposition-4.5", "proposition-4.5-any-target")
        for error in (NO_STAGE_EDGE, EVERY_STAGE_EDGE)
    ),
    ("repaired-balanced-iff-perfect", 3, NO_V_STRUCTURE),
    ("restricted-theorem-3.5-only-if-unnested", 4, met_by_all("ON_TREES", "unnested")),
    ("restricted-theorem-3.5-only-if-perfect", 4, met_by_all("ON_TREES", "perfect")),
    ("restricted-proposition-4.5-only-if-downstream", 4, met_by_all("ON_TARGETS", "downstream")),
    ("restricted-proposition-4.5-if-covered", 3, met_by_all("ON_TARGETS", "covered")),
    ("restricted-theorem-4.6-only-if-unnested-whole", 4, met_by_all("ON_TARGETS", "whole")),
    ("restricted-theorem-4.6-only-if-unnested-whole", 4, met_by_all("ON_TREES", "unnested")),
    ("restricted-theorem-4.6-if-covered", 4, met_by_all("ON_TARGETS", "covered")),
    ("restricted-theorem-4.6-if-downstream", 4, met_by_all("ON_TARGETS", "downstream")),
]


@pytest.mark.parametrize(("claim", "p", "error"), PLANTED, ids=[claim for claim, *_ in PLANTED])
def test_a_planted_error_is_caught(claim, p, error, monkeypatch):
    assert ca.verify(claim, over=p, workers=1).verdict == "holds"
    (monkeypatch.setitem if isinstance(error[0], dict) else monkeypatch.setattr)(*error)
    verdict = ca.verify(claim, over=p, workers=1, certify=False)
    assert (verdict.verdict, verdict.contradicts_record) == ("refuted", True)


def test_a_missed_refutation_contradicts_the_record(monkeypatch):
    monkeypatch.setattr(*NO_V_STRUCTURE)
    verdict = ca.verify("theorem-4.6-only-if", over=3, workers=1)
    assert (verdict.verdict, verdict.contradicts_record) == ("holds", True)


def test_every_claim_has_one():
    assert {claim for claim, *_ in PLANTED} == {
        c.id for c in interventional.CLAIMS + repairs.CLAIMS
    }
