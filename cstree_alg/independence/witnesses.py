"""Non-empty sets of outcomes that are known by one face, and worked out in full only on demand.

Elimination builds each set as a union of intersections of earlier ones. Mostly it matters only that
a set is not empty, and two faces that agree show that at the cost of a few integer operations.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from cstree_alg.independence.diagrams import Diagram, Diagrams, Node

Terms = Callable[[], Iterable[tuple["Region", "Region"]]]


class Region:
    """A non-empty set: the union of the intersections in `terms()`, freed of some variables.

    `face` lies in it, and has one bit for each fixed outcome.
    """

    __slots__ = ("diagram", "face", "freed", "terms")

    def __init__(self, face: int, diagram: Diagram | None, terms: Terms = tuple, freed: int = 0):
        self.face, self.diagram, self.terms, self.freed = face, diagram, terms, freed


EVERYWHERE = Region(0, 1)


class Regions:
    """Makes regions. In a face, each variable has a field: a bit for each outcome, then a guard."""

    def __init__(self, diagrams: Diagrams) -> None:
        self.diagrams, cards = diagrams, diagrams.cards
        self.starts = [0, *accumulate(card + 1 for card in cards)]
        self.fields = [(1 << card) - 1 << at for card, at in zip(cards, self.starts, strict=False)]
        self._ones = sum(1 << start for start in self.starts[:-1])
        self._guards = sum(1 << start - 1 for start in self.starts[1:])
        self._known: dict[Diagram, Region] = {1: EVERYWHERE}

    def of(self, f: Diagram) -> Region:
        """The region of a diagram other than 0."""
        if f not in self._known:
            assert isinstance(f, Node)
            start = self.starts[f.variable]
            faces = [self.of(g).face | 1 << start + x for x, g in enumerate(f.children) if g]
            self._known[f] = Region(min(faces, key=int.bit_count), f)
        return self._known[f]

    def outcomes(self, region: Region) -> dict[int, int]:
        """A context that lies in a region."""
        fixed = ((i, region.face & field) for i, field in enumerate(self.fields))
        return {i: bit.bit_length() - 1 - self.starts[i] for i, bit in fixed if bit}

    def union(self, terms: Terms, freed: int, fields: int) -> Region | None:
        """The region that `terms` describes, or None if it is empty.

        `freed` masks the variables that are quantified away, and `fields` is their fields.
        """
        faces = []
        for first, second in terms():
            face = first.face | second.face
            if not ((face | self._guards) - self._ones) & face:  # no field has two bits
                faces.append(face & ~fields)
                if not faces[-1]:
                    return EVERYWHERE
        if faces:  # the largest face agrees with the most others
            return Region(min(faces, key=int.bit_count), None, terms, freed)
        for first, second in terms():
            if f := self._meet(self.diagram(first), self.diagram(second), freed):
                return Region(self.of(f).face, None, terms, freed)
        return None

    def meeting(self, first: Region, second: Region) -> Region | None:
        """The intersection of two regions, or None if it is empty."""
        return self.union(lambda: [(first, second)], 0, 0)

    def _meet(self, f: Diagram, g: Diagram, freed: int) -> Diagram:
        return self.diagrams.exists(self.diagrams.both(f, g), freed)

    def diagram(self, region: Region) -> Diagram:
        """The whole of a region. A stack replaces recursion, which would be as deep as the tree."""
        pending = [self._work_out(region)] if region.diagram is None else []
        while pending:
            needed = next(pending[-1], None)
            if needed is None:
                pending.pop()
            else:
                pending.append(self._work_out(needed))
        assert region.diagram is not None
        return region.diagram

    def _work_out(self, region: Region) -> Iterator[Region]:
        """Set a region's diagram, yielding each other region whose diagram is needed first."""
        union: Diagram = 0
        for term in region.terms():
            yield from (factor for factor in term if factor.diagram is None)
            first, second = map(self.diagram, term)
            union = self.diagrams.either(union, self._meet(first, second, region.freed))
            if union == 1:
                break
        region.diagram = union
