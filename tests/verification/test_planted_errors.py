"""No check is one that cannot fail: each claim of Sections 2 and 3 catches a planted error."""

import numpy as np
import pytest

import cstree_alg as ca
from cstree_alg.verification.claims import counts, dags, likelihood, markov, subtrees
from cstree_alg.verification.sliced import trees
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import ALL
from cstree_alg.verification.sliced.graphs import Graphs
from cstree_alg.verification.sliced.independences import Independences


def altered(owner, name, change):
    """The error that passes a cached fact through `change(self, value)`."""
    original = vars(owner)[name]
    compute = getattr(original, "func", None) or original.fget
    return owner, name, property(lambda self: change(self, compute(self)))


def wrapped(module, name, change):
    original = getattr(module, name)
    return module, name, lambda *arguments: change(original(*arguments))


def only_the_ends(batch, orders):
    orders[1:-1] = 0
    return orders


def with_an_extra_atom(self, closure):
    return Independences(
        self.layout, closure.atoms | (np.arange(len(self.atoms)) == 0)[:, None] * ALL
    )


def one_stage_a_level(tree):
    return ca.CStree(tree.variables, {name: [{}] for name in tree.names})


NO_AXIOMS = altered(Independences, "closure", lambda self, _: self)
AN_UNSOUND_AXIOM = altered(Independences, "closure", with_an_extra_atom)
NO_CONTEXT = altered(Independences, "minimal_contexts", lambda _, rows: rows & 0)
EVERY_CONTEXT = altered(Independences, "minimal_contexts", lambda _, rows: rows | ALL)
NO_EDGE = wrapped(trees, "context_edges", lambda rows: rows & 0)
EVERY_EDGE = wrapped(trees, "context_edges", lambda rows: rows | ALL)
NO_V_STRUCTURE = altered(Graphs, "v_structures", lambda _, rows: rows & 0)
NO_SEPARATION = altered(Graphs, "separations", lambda g, s: Independences(g.layout, s.atoms & 0))
EVERY_ORDER = altered(Batch, "class_orders", lambda _, rows: rows | ALL)

PLANTED = [
    ("theorem-2.1", NO_SEPARATION),
    (
        "theorem-2.1",
        wrapped(dags, "dag_graphs", lambda g: Graphs(g.layout, g.contexts, g.edges & 0)),
    ),
    ("theorem-2.2", NO_V_STRUCTURE),
    ("theorem-2.2", altered(Graphs, "apart", lambda _, rows: rows & 0)),
    ("lemma-3.1", wrapped(markov, "stage_statements", lambda found: [*found, "X1 _||_ X2"])),
    ("axioms-sound", AN_UNSOUND_AXIOM),
    ("axioms-complete", NO_AXIOMS),
    ("lemma-3.2-cover", NO_CONTEXT),
    ("lemma-3.2-subcontext", EVERY_CONTEXT),
    ("dag-iff-empty-context", NO_CONTEXT),
    ("dag-iff-empty-context", EVERY_CONTEXT),
    ("theorem-3.3", NO_EDGE),
    ("theorem-3.3", NO_SEPARATION),
    (
        "theorem-3.3",
        altered(Graphs, "factorisations", lambda g, s: Independences(g.layout, s.atoms & 0)),
    ),
    ("d-separation-complete", EVERY_EDGE),
    ("stagewise-contexts-suffice", altered(trees.Trees, "stagewise_contexts", lambda _, r: r & 0)),
    (
        "stagewise-contexts-suffice",
        altered(trees.Trees, "stagewise_contexts", lambda _, r: r | ALL),
    ),
    ("remark-3.1", wrapped(subtrees, "context_subtree", one_stage_a_level)),
    ("remark-3.1-repaired", wrapped(subtrees, "context_subtree", one_stage_a_level)),
    ("remark-3.1-repaired", wrapped(subtrees, "context_subtree", lambda t: ca.CStree(t.variables))),
    ("lemma-3.4", EVERY_ORDER),
    ("theorem-3.5-if", altered(Batch, "class_orders", only_the_ends)),
    ("theorem-3.5-if", NO_V_STRUCTURE),
    ("theorem-3.5-only-if", EVERY_ORDER),
    ("equivalence-by-closure", NO_AXIOMS),
    ("equivalence-by-closure", EVERY_ORDER),
    ("one-tree-per-order", altered(Batch, "true", lambda b, true: with_an_extra_atom(true, true))),
    ("classes-swap-connected", altered(Batch, "class_orders", only_the_ends)),
    ("stagewise-contexts-invariant", EVERY_ORDER),
    ("proposition-3.7", wrapped(likelihood, "closed_form", lambda pair: (pair[0], ()))),
    ("score-equivalence", altered(Batch, "closure_orders", lambda _, rows: rows | ALL)),
    ("proposition-3.8", AN_UNSOUND_AXIOM),
    ("proposition-3.8", wrapped(likelihood, "gain", lambda gain: -gain)),
    ("proposition-3.9", wrapped(counts, "fixed_masks", lambda masks: masks[:7])),
    ("proposition-3.9", wrapped(counts, "fixed_masks", lambda m: np.roll(m, 1, axis=1))),
    ("proposition-3.9", wrapped(counts, "count_dags", lambda count: count + 1)),
]


@pytest.mark.parametrize(("claim", "error"), PLANTED, ids=[claim for claim, _ in PLANTED])
def test_a_planted_error_is_caught(claim, error, monkeypatch):
    assert ca.verify(claim, over=3).verdict == "holds"
    monkeypatch.setattr(*error)
    verdict = ca.verify(claim, over=3, certify=False)
    assert verdict.verdict == "refuted"
    assert verdict.contradicts_record


@pytest.mark.parametrize(
    ("claim", "error"), [("proposition-3.8", NO_AXIOMS), ("theorem-3.5-if", EVERY_EDGE)]
)
def test_a_check_that_loses_its_footing_does_not_say_holds(claim, error, monkeypatch):
    monkeypatch.setattr(*error)
    verdict = ca.verify(claim, over=3, certify=False)
    assert verdict.tally.undecided
    assert not verdict


def test_a_false_refutation_gets_no_certificate(monkeypatch):
    monkeypatch.setattr(*EVERY_EDGE)
    verdict = ca.verify("d-separation-complete", over=3)
    assert verdict.certificate is None
    assert "could not be certified" in verdict.note


def test_a_missed_refutation_contradicts_the_record(monkeypatch):
    monkeypatch.setattr(*NO_V_STRUCTURE)
    verdict = ca.verify("theorem-3.5-only-if", over=4)
    assert (verdict.verdict, verdict.contradicts_record) == ("holds", True)
