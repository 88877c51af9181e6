"""Trees in any order with one target each, and what the paper's definitions say of them."""

from functools import cache, cached_property

import numpy as np

from cstree_alg.model.interventional import InterventionalCStree
from cstree_alg.verification.section_4.regimes import Regimes, agree, regimes_of, shifted
from cstree_alg.verification.sliced.bits import ALL, Bits, any_of, column
from cstree_alg.verification.sliced.circuit import Circuit, Rule
from cstree_alg.verification.sliced.graphs import Graphs
from cstree_alg.verification.sliced.trees import Trees


@cache
def _children(regimes: Regimes) -> Circuit:
    """w → k in a minimal context, or the empty one, that a targeted node of k agrees with."""
    rules: list[Rule] = [
        ([("node", k, node), face], [(face, k)])
        for face, k in regimes.children
        for other, node in regimes.nodes
        if other == k and agree(face, node)
    ]
    nodes = [("node", *key) for key in regimes.nodes]
    return Circuit([*regimes.base.contexts, *nodes], rules, regimes.children)


@cache
def _inside(regimes: Regimes) -> Circuit:
    """The nodes of k that lie in a minimal context which is marked for k."""
    rules: list[Rule] = [
        ([face, (face, k)], [("node", k, node)])
        for face, k in regimes.children
        for other, node in regimes.nodes
        if other == k and set(face) <= set(node)
    ]
    nodes = [("node", *key) for key in regimes.nodes]
    return Circuit([*regimes.base.contexts, *regimes.children], rules, nodes)


@cache
def _i_dags(regimes: Regimes) -> tuple[Circuit, Circuit]:
    """The contexts and the edges of the I-DAGs, as rows of the regime tree."""
    base, layout = regimes.base, regimes.layout
    contexts: list[Rule] = [([("own", face)], [shifted(face)]) for face in base.contexts]
    edges: list[Rule] = [
        ([("own", c, i, j)], [(shifted(c), i + 1, j + 1)]) for c, i, j in base.edges
    ]
    edges += [([(face, k)], [(shifted(face), 0, k + 1)]) for face, k in regimes.children]
    return (
        Circuit([("own", face) for face in base.contexts], contexts, layout.contexts),
        Circuit([*(("own", *e) for e in base.edges), *regimes.children], edges, layout.edges),
    )


def own_nodes(trees: Trees) -> Bits:
    """Which of `Regimes.nodes` each tree has, in its order."""
    return trees.levels[regimes_of(trees.layout).node_levels]


def nodes_in_contexts(trees: Trees, marked: Bits) -> Bits:
    """The nodes of each k within the minimal contexts that `marked`, as `children`, gives for k."""
    inside = _inside(regimes_of(trees.layout))
    return inside(trees.derived.minimal_contexts, marked) & own_nodes(trees)


class Targeted:
    """Tree t of `trees`, with the nodes that have bit t in `target` (rows `Regimes.nodes`)."""

    def __init__(self, trees: Trees, target: Bits) -> None:
        self.trees, self.target = trees, target
        self.regimes = regimes_of(trees.layout)

    @cached_property
    def untargeted(self) -> Bits:
        """The other nodes of each tree."""
        return own_nodes(self.trees) & ~self.target

    @cached_property
    def stage_atoms(self) -> Bits:
        """The definition of M_I(T): the tree's stages in both regimes, and the invariances."""
        return self.regimes.atoms(self.trees.stages.atoms, self.trees.stages.atoms, self.untargeted)

    @cached_property
    def _contexts(self) -> Bits:
        contexts = self.trees.derived.minimal_contexts.copy()
        contexts[0] = ALL
        return contexts

    @cached_property
    def children(self) -> Bits:
        """The edges from the target's node, as rows of `Regimes.children`."""
        return _children(self.regimes)(self._contexts, self.target)

    @cached_property
    def i_dags(self) -> Graphs:
        """The I-DAGs of the minimal contexts and the empty one. The target's node is variable 0."""
        contexts, edges = _i_dags(self.regimes)
        own = self.trees.graphs.all_edges
        return Graphs(self.regimes.layout, contexts(self._contexts), edges(own, self.children))

    @cached_property
    def signature(self) -> Bits:
        """All that Definition 4.4 compares."""
        return np.concatenate([self.trees.derived.minimal_contexts, self.i_dags.signature])

    @cached_property
    def is_complete(self) -> Bits:
        """Whether the target is the union of the minimal contexts that it meets, and not empty."""
        filled = nodes_in_contexts(self.trees, self.children)
        return any_of(self.target) & ~any_of(filled ^ self.target)

    def model(self, t: int) -> InterventionalCStree:
        """One of the models as a value. Its target is named I."""
        tree, order = self.trees.tree(t), self.trees.layout.orders[self.trees.orders[t]]
        stages = set()
        for row in np.flatnonzero(column(self.target, t)):
            k, node = self.regimes.nodes[row]
            level, values = order.index(k), dict(node)
            stages.add((level, tree.stagings[level].stage_of([values[j] for j in order[:level]])))
        return InterventionalCStree.from_faces(tree, {"I": stages})
