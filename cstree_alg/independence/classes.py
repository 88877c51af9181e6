"""Equivalence classes: the orders in which a model is a CStree, and its tree in each of them.

The last variable of a tree can be read off its signature: the contexts that fix it are its stages,
each with every outcome and the count +1. Taking that level away leaves the signature of the other
variables' tree. So a class is a set of paths through the subsets of the variables, and it has at
most one tree in each order.
"""

from collections.abc import Iterable, Iterator
from math import comb
from typing import TypeVar, overload

from cstree_alg.errors import LimitError
from cstree_alg.independence.atoms import extensions
from cstree_alg.independence.diagrams import Diagram, Diagrams, Node, renumbered, support
from cstree_alg.independence.inputs import as_cstree, as_structure
from cstree_alg.independence.signatures import Signature, add_term, signatures
from cstree_alg.model.cstree import CStree
from cstree_alg.model.interventional import InterventionalCStree
from cstree_alg.model.measures import Model
from cstree_alg.model.staged_tree import StagedTree
from cstree_alg.model.staging import Face, Staging, set_bits

MAX_SUBSETS = 200_000
"""The most sets of variables that are visited in counting one class."""

Structure = TypeVar("Structure", CStree, InterventionalCStree)


def _is_set(f: Diagram) -> bool:
    return all(map(_is_set, set(f.children))) if isinstance(f, Node) else f in (0, 1)


class _Orders:
    """Which variables can come last among which, and with what stages. Sets are bit masks."""

    def __init__(self, model: CStree | InterventionalCStree) -> None:
        self.model, self.tree = model, as_cstree(model)
        p = len(self.tree.cards)
        self.everything = (1 << p) - 1
        self.diagrams = Diagrams(self.tree.cards)
        whole = signatures(self.diagrams, model, range(p))
        self.near = [1 << k for k in range(p)]
        """For each variable, those that share a context with it. No other affects its stages."""
        terms: list[list[Signature]] = [[{} for _ in whole] for _ in range(p)]
        for number, signature in enumerate(whole):
            for variables, counts in signature.items():
                for k in set_bits(variables):
                    self.near[k] |= variables
                    terms[k][number][variables] = counts
        self._terms = {(k, self.near[k]): terms[k] for k in range(p)}
        self._fits: dict[tuple[int, int], bool] = {}

    def terms(self, k: int, among: int) -> list[Signature]:
        """The terms that fix k, once all variables outside `among` have been taken from the end.

        Taking a last level away amounts to putting its first outcome into each term.
        """
        among &= self.near[k]
        taken = []
        while (k, among) not in self._terms:
            taken.append(next(set_bits(self.near[k] & ~among)))
            among |= 1 << taken[-1]
        for m in reversed(taken):
            smaller: list[Signature] = []
            for signature in self._terms[k, among]:
                smaller.append({})
                for variables, counts in signature.items():
                    rest = self.diagrams.restrict(counts, {m: 0}, 1 << m)
                    add_term(self.diagrams, smaller[-1], variables & ~(1 << m), rest)
            among ^= 1 << m
            self._terms[k, among] = smaller
        return self._terms[k, among]

    def fits(self, k: int, among: int) -> bool:
        """Whether k's terms are those of a last level: its stages, and some of them for a target."""
        key = (k, among & self.near[k])
        if key not in self._fits:
            terms, both = self.terms(k, among), self.diagrams.both
            self._fits[key] = all(
                not support(f) >> k & 1 and _is_set(f) and both(f, terms[0].get(variables, 0)) == f
                for signature in terms
                for variables, f in signature.items()
            )
        return self._fits[key]

    def orders(self) -> Iterator[list[int]]:
        """Depth first from the end, the tree's own order first."""
        dead: set[int] = set()
        found, tail = 0, list[int]()
        pending = [(self.everything, self.everything, found)]
        while pending:
            among, untried, found_before = pending.pop()
            del tail[len(pending) :]
            if not among:
                found += 1
                yield tail[::-1]
            elif untried:
                k = untried.bit_length() - 1
                pending.append((among, untried ^ 1 << k, found_before))
                if (rest := among ^ 1 << k) not in dead and self.fits(k, among):
                    tail.append(k)
                    pending.append((rest, rest, found))
            elif found == found_before:
                dead.add(among)

    def _faces(self, k: int, terms: Iterable[tuple[int, Diagram]]) -> Iterator[Face]:
        for variables, f in terms:
            for face in self.diagrams.faces(f):
                free = set(set_bits(variables)) - {k} - dict(face).keys()
                yield from extensions(self.tree.cards, face, free)

    def member(self, order: list[int]) -> CStree | InterventionalCStree:
        """The model in an order that fits."""
        places = {k: level for level, k in enumerate(order)}
        cards = tuple(self.tree.cards[k] for k in order)
        stagings, among, varying = [], 0, 0
        targets: dict[str, list[tuple[int, Face]]] = {}
        for level, k in enumerate(order):
            among |= 1 << k
            varying |= (cards[level] > 1) << k
            own, *targeted = self.terms(k, among)
            large = self._faces(k, (term for term in own.items() if term[0] != varying))
            stagings.append(Staging(cards[:level], (renumbered(face, places) for face in large)))
            if isinstance(self.model, InterventionalCStree):
                for (name, old), terms in zip(self.model.target_faces, targeted, strict=True):
                    constant = cards[level] == 1 and (k, ()) in old
                    faces = [()] if constant else self._faces(k, terms.items())
                    stages = [(level, renumbered(face, places)) for face in faces]
                    targets.setdefault(name, []).extend(stages)
        tree = CStree.from_stagings(tuple(self.tree.variables[k] for k in order), stagings)
        if isinstance(self.model, InterventionalCStree):
            return InterventionalCStree.from_faces(tree, targets)
        return tree

    def _part(self, among: int) -> int:
        """The variables that are connected to the first one."""
        part = frontier = among & -among
        while frontier:
            reached = 0
            for k in set_bits(frontier):
                reached |= self.near[k]
            frontier = reached & among & ~part
            part |= frontier
        return part

    def count(self, among: int, known: dict[int, int]) -> int:
        """The number of orders that fit. Unconnected parts interleave freely."""
        if among not in known:
            if len(known) > MAX_SUBSETS:
                raise LimitError(
                    f"Counting this class takes more than {MAX_SUBSETS:,} sets of variables; "
                    "its members can still be listed one by one."
                )
            part = self._part(among)
            if part != among:
                ways = comb(among.bit_count(), part.bit_count())
                known[among] = ways * self.count(part, known) * self.count(among ^ part, known)
            else:
                last = [k for k in set_bits(among) if self.fits(k, among)]
                known[among] = sum([self.count(among ^ 1 << k, known) for k in last])
        return known[among]


@overload
def equivalence_class(model: Structure) -> Iterator[Structure]: ...
@overload
def equivalence_class(model: StagedTree) -> Iterator[CStree]: ...
def equivalence_class(model: Model) -> Iterator[CStree | InterventionalCStree]:
    """Every CStree with the same model, lazily and the given one first.

    An interventional model's members have the targets that they need in their own order. Each member
    costs about as much as building it, however large the class is.

    >>> from cstree_alg.model.examples import figure_1
    >>> [" ".join(tree.names) for tree in equivalence_class(figure_1())]
    ['X1 X2 X3 X4', 'X2 X1 X3 X4', 'X2 X3 X1 X4', 'X3 X2 X1 X4']
    """
    orders = _Orders(as_structure(model))
    return map(orders.member, orders.orders())


def class_size(model: Model) -> int:
    """The number of CStrees with the same model, counted over sets of variables and not orders.

    >>> class_size(CStree({f"X{i}": 2 for i in range(20)}, {f"X{i}": [{}] for i in range(20)}))
    2432902008176640000
    """
    orders = _Orders(as_structure(model))
    return orders.count(orders.everything, {0: 1})
