"""The ideal of the global Markov property of a tree's context graphs."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import networkx as nx

from cstree_alg.algebra.deadline import TIME_LIMIT, Deadline
from cstree_alg.algebra.ideal import Ideal
from cstree_alg.algebra.matrices import statement_matrices
from cstree_alg.algebra.quadrics import ideal_ring, rank_one_ideal
from cstree_alg.independence.graphs import Family
from cstree_alg.interventions.graphs import as_interventional, context_i_dags
from cstree_alg.model.context import Context
from cstree_alg.model.cstree import CStree
from cstree_alg.model.interventional import InterventionalCStree
from cstree_alg.model.statements import Invariance, Statement


def _largest_sides(
    graph: nx.DiGraph, names: Sequence[str], given: set[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """The d-separated pairs of sets to which nothing can be added. The others follow linearly."""
    apart: dict[str, set[str]] = {name: set() for name in names}
    for a, b in combinations(names, 2):
        if nx.is_d_separator(graph, a, b, given):
            apart[a].add(b)
            apart[b].add(a)
    sides: set[frozenset[str]] = set()
    for others in map(frozenset, apart.values()):
        sides |= {others, *(others & side for side in sides)}
    for side in sorted(filter(None, sides), key=sorted):
        opposite = [name for name in names if side <= apart[name]]
        if min(side) < min(opposite):
            yield [name for name in names if name in side], opposite


def _separations(
    model: InterventionalCStree, context: Context, graph: nx.DiGraph, deadline: Deadline
) -> Iterator[Statement | Invariance]:
    names = [v.name for v in model.variables if v.name not in context and v.card > 1]
    targets = {model.regime_name(regime): regime for regime in model.regimes[1:]}
    for given in chain.from_iterable(combinations(names, size) for size in range(len(names))):
        deadline.check()
        rest, blocked = [name for name in names if name not in given], {*given, *targets}
        for a, b in _largest_sides(graph, rest, blocked):
            yield Statement(a, b, given=given, context=context)
        for node, regime in targets.items():
            if a := [v for v in rest if nx.is_d_separator(graph, v, node, blocked - {node})]:
                yield Invariance(regime, a, given=given, context=context)


def markov_ideal(
    model: CStree | InterventionalCStree,
    *,
    contexts: Family = "stagewise",
    time_limit: float = TIME_LIMIT,
) -> Ideal:
    """The sum of the ideals of all d-separations in the stagewise or minimal context graphs.

    With targets it is the ideal of the I-Markov property (Definition 4.2), which need not cut out
    the model. Costs one pass over the graph for each context, pair and conditioning set.

    >>> from cstree_alg import figure_1, vanishing_ideal
    >>> markov_ideal(figure_1()) == vanishing_ideal(figure_1())
    True
    """
    deadline, targeted = Deadline(time_limit), as_interventional(model)
    ring = ideal_ring(model)
    matrices = (
        matrix
        for context, graph in context_i_dags(targeted, contexts=contexts).items()
        for statement in _separations(targeted, context, graph, deadline)
        for matrix in statement_matrices(statement, model)
    )
    return rank_one_ideal(ring, matrices, deadline)
