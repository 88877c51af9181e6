"""Each claim's counts on small spaces, and the failing trees against literal readings."""

import pytest

import cstree_alg as ca

ON_EVERY_TREE = """
    lemma-3.1 axioms-sound axioms-complete lemma-3.2-cover lemma-3.2-subcontext
    dag-iff-empty-context theorem-3.3 d-separation-complete stagewise-contexts-suffice remark-3.1
    remark-3.1-repaired lemma-3.4 theorem-3.5-if equivalence-by-closure one-tree-per-order
    classes-swap-connected stagewise-contexts-invariant proposition-3.7 score-equivalence
    proposition-3.8 proposition-3.9
"""


@pytest.mark.parametrize("cards", [(2, 2, 2), (3, 2, 2)], ids=str)
@pytest.mark.parametrize("claim", ON_EVERY_TREE.split())
def test_a_claim_holds_on_three_variables(claim, cards):
    verdict = ca.verify(claim, over=cards)
    assert (verdict.verdict, verdict.cases) == ("holds", len(list(ca.cstrees(cards))))


@pytest.mark.parametrize("claim", ["theorem-2.1", "theorem-2.2"])
def test_a_classical_theorem_holds_on_every_ordered_dag(claim):
    verdict = ca.verify(claim, over=3)
    assert (verdict.verdict, verdict.cases) == ("holds", 6 * 2**3)
