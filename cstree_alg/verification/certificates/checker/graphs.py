"""Minimal contexts, context graphs and complete targets, from the atoms of J(T)."""

from collections.abc import Set
from functools import cache
from itertools import combinations
from typing import Any

from .derivations import Atom, Statement
from .trees import EMPTY, Context, Names, Tree, agree, fixed, smallest_first, subsets, written

Graph = dict[str, set[str]]
"""A DAG, as the parents of each node."""


def minimal_contexts(tree: Tree, atoms: Set[Atom]) -> dict[Context, Statement]:
    """Each minimal context, with a smallest statement of J(T) that cannot be absorbed in it."""
    by_pair: dict[Names, set[Context]] = {}
    for pair, context in atoms:
        by_pair.setdefault(pair, set()).add(context)

    @cache
    def where(a: Names, b: Names, given: Names) -> set[Context]:
        """The contexts in which `a ⊥ b | given` is in J(T)."""
        if len(a) > len(b):
            return where(b, a, given)
        if len(b) > 1:  # by contraction; conversely, by decomposition and weak union
            d = frozenset([min(b)])
            return where(a, d, given) & where(a, b - d, given | d)
        if given:  # by absorption; conversely, by specialization
            inner = where(a, b, given - {min(given)})
            first, *others = tree.assignments([min(given)])
            outer = (x - first for x in inner if first <= x)
            return {x for x in outer if all(x | y in inner for y in others)}
        return by_pair.get(a | b, set())

    found: dict[Context, Statement] = {}
    for used in subsets(tree.outcomes):
        for given in subsets(used):
            for a in subsets(used - given)[1:-1]:
                b = used - given - a
                for x in where(a, b, given) - found.keys():
                    if not any(x - {pair} in where(a, b, given | {pair[0]}) for pair in x):
                        found[x] = Statement(a, b, given, x)
    return {x: found[x] for x in sorted(found, key=smallest_first)}


def context_graph(tree: Tree, atoms: Set[Atom], context: Context) -> Graph:
    """The minimal I-map in a context, with the target's node if the tree has a target."""
    graph: Graph = {}
    for j in (name for name in tree.outcomes if name not in fixed(context)):
        parents = set()
        for i in graph:
            others = tree.assignments(graph.keys() - {i})
            if not all((frozenset([i, j]), context | x) in atoms for x in others):
                parents.add(i)
        graph[j] = parents
    if tree.regime is not None:
        for j, stage in tree.target:
            if j in graph and agree(stage, context):
                graph[j].add(tree.regime)
        graph[tree.regime] = set()
    return graph


def d_separated(graph: Graph, i: str, j: str, given: Set[str]) -> bool:
    """Whether `given` separates i from j in the moral graph of the ancestors of all three."""
    ancestors, reached = {i, j, *given}, {i}
    for _ in graph:
        ancestors = ancestors.union(*(graph[node] for node in ancestors))
    families = [({node} | graph[node]) - given for node in ancestors]
    for _ in graph:
        reached = reached.union(*(family for family in families if family & reached))
    return j not in reached


def separated_atoms(tree: Tree, graphs: dict[Context, Graph]) -> set[Atom]:
    """The atoms that the graphs, less any target's node, give by d-separation and specialization.

    That node has no parent, so to condition on it is to delete it.
    """
    return {
        (frozenset([i, j]), context | x)
        for context, graph in graphs.items()
        for i, j in combinations(graph.keys() & tree.outcomes, 2)
        for given in subsets(graph.keys() - {i, j, tree.regime})
        if d_separated(graph, i, j, given | (graph.keys() - tree.outcomes))
        for x in tree.assignments(given)
    }


def skeleton(graph: Graph) -> set[tuple[str, ...]]:
    """The adjacent pairs."""
    return {tuple(sorted([i, j])) for j in graph for i in graph[j]}


def v_structures(graph: Graph) -> set[tuple[str, ...]]:
    """The triples (i, k, j) with i → k ← j, where i and j are not adjacent."""
    triples = ((i, k, j) for k in graph for i, j in combinations(sorted(graph[k]), 2))
    return {(i, k, j) for i, k, j in triples if i not in graph[j] and j not in graph[i]}


class Side:
    """One model of a counterexample, whose J(T) has exactly these atoms."""

    def __init__(self, tree: Tree, atoms: Set[Atom]) -> None:
        self.tree, self.atoms = tree, atoms
        self.minimal = minimal_contexts(tree, atoms)
        contexts = [EMPTY] * (tree.regime is not None) + list(self.minimal)
        self.graphs = {context: context_graph(tree, atoms, context) for context in contexts}

    def has_complete_target(self) -> bool:
        """The two conditions before Proposition 4.5."""
        tree = self.tree
        targeted = {(k, node) for k, stage in tree.target for node in tree.nodes(k, stage)}
        around = {(k, node): [x for x in self.minimal if x <= node] for k, node in targeted}
        needed = {(k, x) for (k, _), contexts in around.items() for x in contexts}
        closed = all((k, node) in targeted for k, x in needed for node in tree.nodes(k, x))
        return all(around.values()) and closed

    def written(self) -> list[dict[str, Any]]:
        """Each context, the statement that makes it minimal, and its graph, as JSON."""
        return [
            {
                "context": written(x),
                "minimal_by": self.minimal[x].written() if x in self.minimal else None,
                "edges": sorted([i, j] for j in graph for i in graph[j]),
            }
            for x, graph in self.graphs.items()
        ]
