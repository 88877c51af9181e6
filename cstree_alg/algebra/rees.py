"""The vanishing ideal of a staged tree, grown from the root one stage at a time.

Let A be the coordinate ring of the tree so far, in which each node v of the next stage is a
variable m_v. One edge label t of that stage gives new variables q_v = t·m_v. Their relations are
found by eliminating t from the equations q_v − t·m_v. Three facts make that quick:

- The quotient by those equations is A[t], so its Hilbert series is known, and guides the search.
- A relation that no earlier relation gives is a minimal generator, and stays one.
- To go a level down, m_v becomes the sum of v's children. Its first child takes over its variable,
  which outranks those of the other children. So no leading monomial changes, and a Gröbner basis
  stays one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cstree_alg.algebra.deadline import Deadline
from cstree_alg.algebra.florets import Stage, parent
from cstree_alg.algebra.groebner import Basis
from cstree_alg.algebra.packed import Polynomial, check_size, linear, substitute
from cstree_alg.algebra.staircase import Series, hilbert_series, times_one_minus

Round = list[list[tuple[int, ...]]]
"""Stages that can grow side by side. A floret is its children's variables; the first is its own."""

_WEIGHT = 32
_EDGE_WEIGHTS = (1, 4, 11, 6, 15, 9, 2, 19)
"""Any positive weights are correct. Varied ones split each degree into small independent parts."""


class Plan(NamedTuple):
    """One or more rounds of growth, and the leaf for which each variable finally stands."""

    rounds: list[Round]
    leaves: list[int]


class Relations(NamedTuple):
    """Minimal generators in the leaves' variables, and the Hilbert series."""

    generators: list[Polynomial]
    series: Series | None


def plan(stages: Sequence[Stage], width: int) -> Plan | None:
    """None if the stages have no order in which all of a stage's nodes are there before it."""
    children = {parent(floret): floret for stage in stages for floret in stage}
    numbers: dict[range, int] = {}
    leaves: list[int] = []
    pending = [range(width)]
    while pending:
        node = pending.pop()
        numbers[node] = len(leaves)
        if node in children:
            pending += reversed(children[node])
        else:
            leaves.append(node.start)
    reached, rounds = {range(width)}, []
    waiting = [(stage, set(map(parent, stage))) for stage in stages]
    while waiting:
        ready = [stage for stage, nodes in waiting if nodes <= reached]
        if not ready:
            return None
        waiting = [(stage, nodes) for stage, nodes in waiting if not nodes <= reached]
        reached.update(child for stage in ready for floret in stage for child in floret)
        ready.sort(key=len, reverse=True)
        rounds.append([[tuple(numbers[c] for c in floret) for floret in s] for s in ready])
    return Plan(rounds or [[]], leaves)


def descend(
    polynomials: Sequence[Polynomial], grown: Round, names: Sequence[int], deadline: Deadline
) -> list[Polynomial]:
    """Replace each node of a round by the sum of its children, and variable v by `names[v]`."""
    images = [linear([name]) for name in names]
    for floret in (floret for stage in grown for floret in stage):
        images[floret[0]] = linear(names[child] for child in floret)
    results, terms = [], 0
    for polynomial in polynomials:
        results.append(substitute(polynomial, images, deadline))
        terms += len(results[-1])
        check_size(terms, len(names))
    return results


def relations(growth: Plan, deadline: Deadline) -> Relations:
    """The vanishing ideal."""
    width = len(growth.leaves)
    generators: list[Polynomial] = []
    elements: list[Polynomial] = []
    for grown in growth.rounds:
        edges = [
            [(floret[0], floret[label]) for floret in stage]
            for stage in grown
            if len(stage) > 1
            for label in range(1, len(stage[0]))
        ]
        if edges:
            elements = _grow(elements, edges, width, generators, deadline)
        if grown is growth.rounds[-1]:
            generators = descend(generators, grown, growth.leaves, deadline)
        else:
            generators = descend(generators, grown, range(width), deadline)
            elements = descend(elements, grown, range(width), deadline)
    return Relations(generators, hilbert_series(map(min, elements), width, deadline))


def _grow(
    elements: list[Polynomial],
    edges: list[list[tuple[int, int]]],
    width: int,
    generators: list[Polynomial],
    deadline: Deadline,
) -> list[Polynomial]:
    """The Gröbner basis after adjoining each label's pairs (m_v, q_v). Extends `generators`."""
    weights = [_WEIGHT] * (width + 1)
    for number, pairs in enumerate(edges):
        for _, child in pairs:
            weights[child] += _EDGE_WEIGHTS[number % len(_EDGE_WEIGHTS)]
    basis = Basis(weights, eliminate=True)
    for element in elements:
        basis.add(basis.reduce(element, deadline), deadline)
    for pairs in edges:
        weights[width] = weights[pairs[0][1]] - _WEIGHT  # no element of `basis` has this variable
        numerator = basis.stairs.numerator(deadline)
        graph, units = basis.copy(), basis.units
        for _, child in pairs:
            numerator = times_one_minus(numerator, weights[child])
        equations = [{units[node] + units[width]: 1, units[child]: -1} for node, child in pairs]
        for source, remainder in graph.extend(equations, deadline, numerator=numerator):
            if min(remainder) > 0:
                basis.add(remainder, deadline)
                if isinstance(source, dict) or not graph.is_eliminated(source):
                    generators.append(remainder)
    return list(basis)
