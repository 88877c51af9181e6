"""Claims about ideals: balance, the axioms, and the algebra behind Theorem 3.3 and Lemma 3.4."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cstree_alg.algebra.balance import is_balanced
from cstree_alg.algebra.deadline import Deadline
from cstree_alg.algebra.ideal import Ideal
from cstree_alg.algebra.markov import markov_ideal
from cstree_alg.algebra.matrices import face_matrix, faces_on
from cstree_alg.algebra.quadrics import rank_one_ideal, stage_ideal
from cstree_alg.algebra.vanishing import kernel_by_elimination, vanishing_ideal
from cstree_alg.independence.atoms import Atom
from cstree_alg.model.cstree import CStree
from cstree_alg.verification.claim import ONE_BY_ONE, Claim, Reach, WholeSpace, per_tree
from cstree_alg.verification.claims.algebraic_axioms import check_axioms
from cstree_alg.verification.results import Tally
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import Flags, any_of, column

QUICK_IDEALS = Reach(routine=500, most=10_000, per_task=1 << 6, outcomes=32)
SLOW_IDEALS = replace(QUICK_IDEALS, routine=100, routine_outcomes=12, per_task=1 << 4)


def _balanced_iff_binomial(tree: CStree) -> bool:
    return is_balanced(tree) == kernel_by_elimination(tree).is_binomial()


def _perfect(batch: Batch) -> Flags:
    """A DAG is perfect when the parents of each node are adjacent: it has no v-structure."""
    return ~batch.flags(any_of(batch.graphs.v_structures))


def _balanced(batch: Batch) -> Flags:
    return np.array([is_balanced(tree) for tree in batch.trees], np.bool_)


def _implies(
    premise: Callable[[Batch], Flags], conclusion: Callable[[Batch], Flags]
) -> Callable[[Batch], Tally]:
    return lambda batch: batch.tally(premise(batch) & ~conclusion(batch))


def _saturates_to(ideal: Ideal, prime: Ideal) -> bool:
    """`prime` has no marginal, so it contains the saturation as soon as it contains `ideal`."""
    return ideal <= prime and ideal.saturation_contains(prime)


def _theorem_3_3(tree: CStree) -> bool:
    prime = vanishing_ideal(tree)
    ideals = stage_ideal(tree), markov_ideal(tree, contexts="minimal")
    return all(_saturates_to(ideal, prime) for ideal in ideals)


def _atom_lies_in(atom: Atom, prime: Ideal) -> bool:
    (i, j, face), cards = atom, prime.ring.cards
    matrix = face_matrix(faces_on([i], cards), faces_on([j], cards), face)
    return rank_one_ideal(prime.ring, [matrix], Deadline()) <= prime


def _lemma_3_4(batch: Batch) -> Tally:
    numbers = {tree: t for t, tree in enumerate(batch.trees)}

    def holds(tree: CStree) -> bool:
        t, prime = numbers[tree], vanishing_ideal(tree)
        partners = map(batch.partners.tree, np.flatnonzero(batch.partners.source == t).tolist())
        members = [_atom_lies_in(atom, prime) for atom in batch.layout.table.atoms]
        return members == column(batch.derived.atoms, t).tolist() and all(
            vanishing_ideal(partner) == prime for partner in partners
        )

    return per_tree(holds)(batch)


CLAIMS = (
    Claim(
        "axioms-as-ideals",
        "Each CSI axiom, and each rule on atoms, is an ideal membership after saturation.",
        "The conclusions' minors, reduced by a Gröbner basis of the premises' saturated ideal.",
        WholeSpace(check_axioms),
        unit="instance",
        reach=replace(QUICK_IDEALS, routine_outcomes=18, most=20_000_000),
    ),
    Claim(
        "theorem-3.3-ideals",
        "The ideals of the stages and of the context graphs both saturate to the vanishing ideal.",
        "Two saturations by marginals, against the kernel of the map.",
        per_tree(_theorem_3_3),
        reach=SLOW_IDEALS,
    ),
    Claim(
        "lemma-3.4-ideals",
        "Equivalent trees have one saturated ideal, and it contains just the statements of J(T).",
        "Each order's own prime ideal, against the class from the minors and J(T) from the axioms.",
        _lemma_3_4,
        reach=SLOW_IDEALS,
    ),
    Claim(
        "balanced-iff-binomial",
        "The vanishing ideal is binomial exactly when the tree is balanced (Duarte and Görgen).",
        "The reduced Gröbner basis, against the identities of the interpolating polynomials.",
        per_tree(_balanced_iff_binomial),
        reach=QUICK_IDEALS,
    ),
    Claim(
        "perfect-implies-balanced",
        "A tree whose minimal context graphs are all perfect is balanced.",
        "The graphs from the closure, against the identities of the interpolating polynomials.",
        _implies(_perfect, _balanced),
        reach=ONE_BY_ONE,
    ),
    Claim(
        "balanced-implies-perfect",
        "All minimal context graphs of a balanced tree are perfect.",
        "The identities of the interpolating polynomials, against the graphs from the closure.",
        _implies(_balanced, _perfect),
        reach=ONE_BY_ONE,
        fails_from=4,
    ),
)
