"""What is true of a model, read off its polynomial map at a random point modulo a large prime.

A minor that is not 0 there is not the zero polynomial. One that is 0 there is, but for a chance
below 2**-50. Nothing here uses the package's independence code.
"""

from functools import lru_cache
from itertools import combinations, permutations, product
from random import Random

from cstree_alg import CStree, InterventionalCStree, Statement

PRIME = 2**61 - 1


class Point:
    """One generic member of a model. A context is a frozenset of pairs (name, outcome)."""

    def __init__(self, model):
        self.tree = tree = getattr(model, "tree", model)
        self.random = Random(0)
        self.outcomes = {v.name: v.outcomes for v in tree.variables}
        shared = {(n, s): self._vector(n) for n in tree.names for s in tree.stages_of(n)}
        self.margins = {None: self._margins(shared)}
        for regime, target in getattr(model, "targets", {}).items():
            own = {(n, s): self._vector(n) for n, stages in target.items() for s in stages}
            self.margins[regime] = self._margins(shared | own)

    def _vector(self, name):
        free = [self.random.randrange(PRIME) for _ in self.outcomes[name][1:]]
        return [*free, 1 - sum(free)]

    def _margins(self, vectors):
        joint = {frozenset(): 1}
        for name in self.tree.names:
            own = [(frozenset(s.items()), v) for (n, s), v in vectors.items() if n == name]
            joint = {
                node | {(name, x)}: p * q % PRIME
                for node, p in joint.items()
                for x, q in zip(
                    self.outcomes[name], next(v for s, v in own if s <= node), strict=True
                )
            }
        for name in self.tree.names:
            first = {(name, self.outcomes[name][0])}
            for rest in [context - first for context in joint if first <= context]:
                joint[rest] = sum(joint[rest | {(name, x)}] for x in self.outcomes[name]) % PRIME
        return joint

    def cells(self, names):
        return [frozenset(x) for x in product(*([(n, x) for x in self.outcomes[n]] for n in names))]

    def satisfies(self, statement):
        p, context = self.margins[None], frozenset(statement.context.items())
        return all(
            (p[x | y | s] * p[s] - p[x | s] * p[y | s]) % PRIME == 0
            for s in (context | cell for cell in self.cells(statement.given))
            for x, y in product(self.cells(statement.a), self.cells(statement.b))
        )

    def is_invariant(self, invariance):
        p, q = self.margins[None], self.margins[invariance.regime]
        context = frozenset(invariance.context.items())
        return all(
            (p[x | s] * q[s] - q[x | s] * p[s]) % PRIME == 0
            for s in (context | cell for cell in self.cells(invariance.given))
            for x in self.cells(invariance.a)
        )

    def conditional(self, name, node, regime=None):
        p = self.margins[regime]
        inverse = _inverse(p[node])
        return tuple(p[node | {(name, x)}] * inverse % PRIME for x in self.outcomes[name])

    def lies_in(self, model):
        """Whether nodes of one stage have one conditional, across the regimes that share it."""
        tree, targets = getattr(model, "tree", model), getattr(model, "targets", {})
        seen = {}
        for level, name in enumerate(tree.names):
            for stage, regime in product(tree.stages_of(name), [None, *targets]):
                owner = regime if stage in targets.get(regime, {}).get(name, ()) else None
                for free in self.cells(n for n in tree.names[:level] if n not in stage):
                    vector = self.conditional(name, free.union(stage.items()), regime)
                    if seen.setdefault((name, stage, owner), vector) != vector:
                        return False
        return True

    def model_in(self, order):
        """The smallest model in an order that holds the point, if its stages are all contexts."""
        stages, targets = {}, {regime: {} for regime in self.margins if regime}
        for level, name in enumerate(order):
            blocks = {}
            for node in self.cells(order[:level]):
                blocks.setdefault(self.conditional(name, node), []).append(node)
            for vector, nodes in blocks.items():
                stage = dict(frozenset.intersection(*nodes))
                if len(nodes) != len(self.cells(n for n in order[:level] if n not in stage)):
                    return None
                stages.setdefault(name, []).append(stage)
                for regime, target in targets.items():
                    if self.conditional(name, nodes[0], regime) != vector:
                        target.setdefault(name, []).append(stage)
        tree = CStree({name: self.outcomes[name] for name in order}, stages)
        return InterventionalCStree(tree, targets) if targets else tree


@lru_cache(maxsize=4096)
def _inverse(value):
    return pow(value, -1, PRIME)


def class_by_trying_every_order(model):
    point = Point(model)
    found = filter(None, map(point.model_in, permutations(point.tree.names)))
    return {m for m in found if m.dimension == model.dimension and point.lies_in(m)}


def true_edges(point, context):
    free = [name for name in point.tree.names if name not in context]
    return [
        (i, j)
        for i, j in combinations(free, 2)
        if not point.satisfies(
            Statement([i], [j], given=set(free[: free.index(j)]) - {i}, context=context)
        )
    ]
