"""Which variables interact in a marginal of a CStree model, decided exactly and without numbers.

Multiply the levels' factors from the last to the first, summing each hidden variable out as its
level is reached. Of the running product g, as a polynomial in the parameters, two things are kept:

    varies(i):       the outcomes of the other variables at which g is not constant in i
    interacts(i, l): those at which g, as a matrix in i and l, has rank above one

Each level has parameters of its own, so nothing cancels, and both sets follow from the previous
ones and the stages alone (docs/independence.md has the proof). At the end, `i ⊥ l | x` holds on the
whole model exactly when x is outside interacts(i, l). The sets are decision diagrams, so the cost
follows the context-specific structure and not the number of outcomes.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from cstree_alg.independence.diagrams import MAX_STEPS, Diagram, Diagrams, mask_of, renumbered
from cstree_alg.model.cstree import CStree
from cstree_alg.model.staging import Face, Staging

Pair = tuple[int, int]


def unfixed_sets(diagrams: Diagrams, staging: Staging, places: Sequence[int]) -> dict[int, Diagram]:
    """For each parent of a level, the nodes whose stage leaves it free. `places` renumbers them."""
    faces = [renumbered(face, places) for face in staging.faces]
    masks = [mask_of(i for i, _ in face) for face in faces]
    return {
        i: diagrams.indicator(f for f, mask in zip(faces, masks, strict=True) if not mask >> i & 1)
        for i in map(places.__getitem__, staging.parents)
    }


class Dependence:
    """The dependence structure of one tree. Questions asked of one object share their work."""

    def __init__(self, tree: CStree, steps: int = MAX_STEPS) -> None:
        self.tree = tree
        self.diagrams = Diagrams(tree.cards, steps)
        self.parents = [mask_of(staging.parents) for staging in tree.stagings]
        self._unfixed: dict[int, dict[int, Diagram]] = {}
        self._fixed: dict[int, dict[int, Diagram]] = {}

    def unfixed(self, level: int) -> dict[int, Diagram]:
        """For each parent of a level, the nodes whose stage leaves it free."""
        if level not in self._unfixed:
            staging = self.tree.stagings[level]
            self._unfixed[level] = unfixed_sets(self.diagrams, staging, range(level))
        return self._unfixed[level]

    def fixed(self, level: int, values: Mapping[int, int], observed: int) -> dict[int, Diagram]:
        """For each parent that matters in a context, the nodes whose stage fixes it."""
        if level not in self._fixed:
            complement = self.diagrams.complement
            self._fixed[level] = {i: complement(f) for i, f in self.unfixed(level).items()}
        sets = self._fixed[level]
        if not self.parents[level] & observed:
            return sets
        restrict = self.diagrams.restrict
        return {
            i: g
            for i, f in sets.items()
            if i not in values and (g := restrict(f, values, observed))
        }

    def interactions(self, a: int, b: int, given: int, face: Face) -> dict[Pair, Diagram]:
        """Where `A ⊥ B | S, x_C` fails, for masks A, B and S.

        For each pair (i in A, j in B) that interacts at all, the outcomes of the statement's other
        variables at which it does. By the intersection axiom, the statement holds iff none does.
        """
        product = _Product(self, a | b | given, face, a, b)
        for level in reversed(range(len(self.parents))):
            product.take(level)
        found = product.watched.items()
        return {pair: self.diagrams.exists(f, product.hidden) for pair, f in found}

    def context_parents(self, face: Face) -> dict[int, list[int]]:
        """For each variable outside a context, its parents in the context's graph."""
        product = _Product(self, 0, face, 0, 0)
        parents = {}
        for level in reversed(range(len(self.parents))):
            neighbours = product.take(level, report=True)
            if level not in product.values:
                parents[level] = sorted(neighbours)
        return parents


class _Product:
    """The running product. Variables are observed, kept or hidden.

    A pair is filed under the hidden member that is summed out first. Pairs of kept variables affect
    nothing else, so only those between `a` and `b` are followed. A summed-out variable is
    quantified away only when a set is next read.
    """

    def __init__(self, dependence: Dependence, kept: int, face: Face, a: int, b: int) -> None:
        self.dependence, self.diagrams = dependence, dependence.diagrams
        self.values = dict(face)
        self.observed = mask_of(self.values)
        self.hidden = ~(kept | self.observed)
        self.a, self.b = a, b
        self.gone = 0
        self.varies: dict[int, Diagram] = {}
        self.interacts: dict[int, dict[int, Diagram]] = {}
        self.watched: dict[Pair, Diagram] = {}

    def take(self, level: int, *, report: bool = False) -> Iterable[int]:
        """Multiply one level in. With `report`, return what interacts with a hidden variable."""
        bit = 1 << level
        if not self.hidden & bit:
            if (self.dependence.parents[level] | bit) & (self.hidden | self.a):
                self._multiply(level)
            return ()
        if level not in self.varies and not report:
            return ()
        fixed = self.dependence.fixed(level, self.values, self.observed)
        if level not in self.varies:
            return fixed
        exists = self.diagrams.exists
        linked = {i: exists(f, self.gone) for i, f in self.interacts.pop(level, {}).items()}
        varies = exists(self.varies.pop(level), self.gone)
        self.gone |= bit
        self._spread(fixed, varies)
        self._mix(fixed, linked)
        return fixed.keys() | linked.keys()

    def _multiply(self, level: int) -> None:
        fixed = self.dependence.fixed(level, self.values, self.observed)
        self._spread(fixed, 1)
        if level not in self.values:
            for i, f in fixed.items():
                self._link(i, level, f)

    def _spread(self, fixed: dict[int, Diagram], where: Diagram) -> None:
        """Wherever a stage's parameters show in the product, all that it fixes interacts."""
        both, exists = self.diagrams.both, self.diagrams.exists
        shown = {i: g for i, f in fixed.items() if (g := both(f, where))}
        for i, f in shown.items():
            if self.hidden >> i & 1:
                self._grow(self.varies, i, exists(f, 1 << i))
        active = self.hidden | self.a
        for i, j in combinations(shown, 2):
            if (pair := 1 << i | 1 << j) & active:
                self._link(i, j, exists(both(shown[i], shown[j]), pair))

    def _mix(self, fixed: dict[int, Diagram], linked: dict[int, Diagram]) -> None:
        """A sum over a variable joins what interacts with it, to each other and to its parents."""
        both, exists = self.diagrams.both, self.diagrams.exists
        for j, g in linked.items():
            free = self.diagrams.complement(fixed.get(j, 0))
            for i, f in fixed.items():
                if i != j:
                    only_i = exists(both(f, free), 1 << i | 1 << j)
                    self._link(i, j, both(only_i, exists(g, 1 << i)))
        for (i, f), (j, g) in combinations(linked.items(), 2):
            self._link(i, j, both(exists(f, 1 << j), exists(g, 1 << i)))

    def _link(self, i: int, j: int, where: Diagram) -> None:
        if not where:
            return
        if i < j:
            i, j = j, i
        if self.hidden >> i & 1:
            self._grow(self.interacts.setdefault(i, {}), j, where)
        elif self.hidden >> j & 1:
            self._grow(self.interacts.setdefault(j, {}), i, where)
        elif self.a >> i & self.b >> j & 1:
            self._grow(self.watched, (i, j), where)
        elif self.a >> j & self.b >> i & 1:
            self._grow(self.watched, (j, i), where)

    def _grow(self, sets: dict, key: int | Pair, more: Diagram) -> None:
        if more:
            known = self.diagrams.exists(sets.get(key, 0), self.gone)
            sets[key] = self.diagrams.either(known, more)
