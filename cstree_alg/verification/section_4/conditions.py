"""Conditions under which a refuted statement might be true after all: on trees, or on targets."""

from collections.abc import Callable
from functools import cache

import numpy as np

from cstree_alg.algebra.balance import is_balanced
from cstree_alg.verification.section_4.regimes import Regimes, agree
from cstree_alg.verification.section_4.targeted import Targeted, nodes_in_contexts
from cstree_alg.verification.sliced.bits import ALL, Bits, any_of, pack
from cstree_alg.verification.sliced.circuit import Circuit, Rule
from cstree_alg.verification.sliced.layout import Layout
from cstree_alg.verification.sliced.trees import Trees

TreeCondition = Callable[[Trees], Bits]
Condition = Callable[[Targeted], Bits]


def balanced(trees: Trees) -> Bits:
    """The tree is balanced. Each distinct tree is asked in turn, so this is slow."""
    keys = np.vstack([trees.orders, np.packbits(trees.flags(trees.stages.atoms), axis=0)])
    _, firsts, places = np.unique(keys, axis=1, return_index=True, return_inverse=True)
    return pack(np.array([is_balanced(trees.tree(t)) for t in firsts.tolist()], np.bool_)[places])


def perfect(trees: Trees) -> Bits:
    """No minimal context's graph has a v-structure."""
    return ~any_of(trees.graphs.v_structures)


@cache
def _nested(layout: Layout) -> Circuit:
    faces = layout.contexts
    rules: list[Rule] = [([a, b], ["nested"]) for a in faces for b in faces if set(a) < set(b)]
    return Circuit(faces, rules, ["nested"])


def unnested(trees: Trees) -> Bits:
    """No minimal context is a subcontext of another."""
    return ~_nested(trees.layout)(trees.derived.minimal_contexts)[0]


def always(models: Targeted) -> Bits:
    """The condition that every model meets."""
    return models.target[0] | ALL


def _left_out(models: Targeted) -> Bits:
    """The untargeted nodes of the variables that have a targeted one."""
    in_empty_context = [models.regimes.children.index(((), k)) for k, _ in models.regimes.nodes]
    return models.untargeted & models.children[in_empty_context]


def whole(models: Targeted) -> Bits:
    """Each variable is targeted at all its stages or at none."""
    return ~any_of(_left_out(models))


def covered(models: Targeted) -> Bits:
    """Each untargeted node of a targeted variable lies in a minimal context."""
    inside = nodes_in_contexts(models.trees, np.full_like(models.children, ALL))
    return ~any_of(_left_out(models) & ~inside)


@cache
def _upstream(regimes: Regimes) -> Circuit:
    rules: list[Rule] = [
        ([face, ("node", k, node)], ["upstream"])
        for face in regimes.base.contexts
        for k, node in regimes.nodes
        if agree(face, node) and not set(face) <= set(node)
    ]
    nodes = [("node", *key) for key in regimes.nodes]
    return Circuit([*regimes.base.contexts, *nodes], rules, ["upstream"])


def downstream(models: Targeted) -> Bits:
    """A minimal context that agrees with a targeted node of k fixes only variables before k."""
    return ~_upstream(models.regimes)(models.trees.derived.minimal_contexts, models.target)[0]


ON_TREES: dict[str, TreeCondition] = {f.__name__: f for f in (balanced, perfect, unnested)}
ON_TARGETS: dict[str, Condition] = {f.__name__: f for f in (whole, covered, downstream)}


def meets(names: tuple[str, ...], models: Targeted) -> Bits:
    """The models that meet all the named conditions."""
    rows = [ON_TREES[n](models.trees) if n in ON_TREES else ON_TARGETS[n](models) for n in names]
    return np.bitwise_and.reduce(rows)
