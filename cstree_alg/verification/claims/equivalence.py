"""Section 3.3, and our own statements about classes of equivalent trees."""

from dataclasses import replace
from functools import cache

from cstree_alg.verification.claim import Claim
from cstree_alg.verification.results import Tally
from cstree_alg.verification.sliced.batch import Batch
from cstree_alg.verification.sliced.bits import Bits, Flags, differs, exceeds
from cstree_alg.verification.sliced.circuit import Circuit, Rule, tagged
from cstree_alg.verification.sliced.layout import Layout
from cstree_alg.verification.sliced.stagings import tiling_orders
from cstree_alg.verification.sliced.trees import Partners


def _varies(batch: Batch, own: Bits, theirs: Bits) -> Flags:
    """For each partner, whether its rows differ from those of the tree that it belongs to."""
    partners = batch.partners
    return partners.flags(differs(partners.of_source(own), theirs))


def _misses_the_tree(batch: Batch, atoms: Bits) -> Flags:
    """Where the atoms, read in the tree's own order, give some other staging."""
    own = batch.layout.order_atoms[0]
    return batch.flags(differs(atoms[own], batch.stages.atoms[own]))


def _lemma_3_4(batch: Batch) -> Tally:
    theirs = batch.partners.derived.minimal_contexts
    return batch.pair_tally(batch.partners, _varies(batch, batch.derived.minimal_contexts, theirs))


def _theorem_3_5_only_if(batch: Batch) -> Tally:
    failing = _varies(batch, batch.graphs.signature, batch.partners.graphs.signature)
    return batch.pair_tally(batch.partners, failing, by_tree=False)


def _theorem_3_5_if(batch: Batch) -> Tally:
    """Build the tree that the skeleta give in each order, and compare those that pass the test.

    No tree is missed, provided that every tree is the one its skeleta give in its own order.
    """
    layout, graphs = batch.layout, batch.graphs
    orders = graphs.orientations & tiling_orders(layout, graphs.apart)
    others = Partners(layout, graphs.apart, orders, len(batch))
    passing = ~others.flags(differs(others.of_source(graphs.signature), others.graphs.signature))
    in_class = batch.flags(batch.class_orders)[others.orders, others.source]
    forced = Partners(layout, batch.true.atoms, orders, len(batch))
    same = in_class & ~others.flags(differs(others.stages.atoms, forced.stages.atoms))
    tally = batch.pair_tally(others, passing & ~same)
    return replace(tally, undecided=batch.weight(_misses_the_tree(batch, graphs.apart)))


def _equivalence_by_closure(batch: Batch) -> Tally:
    failing = batch.flags(differs(batch.closure_orders, batch.class_orders))
    partners = batch.partners
    underived = exceeds(partners.stages.atoms, partners.of_source(batch.derived.atoms))
    failing[partners.source[partners.flags(underived)]] = True
    return batch.tally(failing, undecided=_misses_the_tree(batch, batch.derived.atoms))


def _one_tree_per_order(batch: Batch) -> Tally:
    return batch.tally(_misses_the_tree(batch, batch.true.atoms))


@cache
def _reached_by_swaps(layout: Layout) -> Circuit:
    rules: list[Rule] = [([], [("reached", layout.orders[0])])]
    for order in layout.orders:
        for k in range(len(order) - 1):
            swapped = (*order[:k], order[k + 1], order[k], *order[k + 2 :])
            rules.append(([("reached", order), swapped], [("reached", swapped)]))
    return Circuit(layout.orders, rules, tagged("reached", layout.orders), fixpoint=True)


def _classes_swap_connected(batch: Batch) -> Tally:
    reached = _reached_by_swaps(batch.layout)(batch.class_orders)
    return batch.tally(batch.flags(exceeds(batch.class_orders, reached)))


def _stagewise_contexts_invariant(batch: Batch) -> Tally:
    failing = _varies(batch, batch.stagewise_contexts, batch.partners.stagewise_contexts)
    return batch.pair_tally(batch.partners, failing)


CLAIMS = (
    Claim(
        "lemma-3.4",
        "Equivalent trees have the same minimal contexts.",
        "Classes from the polynomials; each tree's minimal contexts from its own closure.",
        _lemma_3_4,
    ),
    Claim(
        "theorem-3.5-if",
        "Trees with the same minimal contexts and Markov equivalent graphs have one model.",
        "The trees that pass the graphical test against the class from the polynomials.",
        _theorem_3_5_if,
    ),
    Claim(
        "theorem-3.5-only-if",
        "Equivalent trees have Markov equivalent context graphs (so also Corollary 3.6).",
        "Classes from the polynomials; each tree's graphs from its own closure.",
        _theorem_3_5_only_if,
        unit="pair of equivalent trees",
        unordered=True,
        fails_from=4,
    ),
    Claim(
        "equivalence-by-closure",
        "Two trees have one model iff each one's stage statements lie in the other's J.",
        "A closure in every order against the class from the polynomials.",
        _equivalence_by_closure,
    ),
    Claim(
        "one-tree-per-order",
        "A class has at most one tree in each order.",
        "Each tree is rebuilt from its order and the atoms that hold on its polynomials.",
        _one_tree_per_order,
    ),
    Claim(
        "classes-swap-connected",
        "The orders of a class are connected by swaps of adjacent variables.",
        "A search over the orders of the class from the polynomials.",
        _classes_swap_connected,
    ),
    Claim(
        "stagewise-contexts-invariant",
        "Equivalent trees have the same stagewise contexts.",
        "Classes from the polynomials; each tree's contexts from its own stages.",
        _stagewise_contexts_invariant,
    ),
)
