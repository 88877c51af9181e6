"""What a check finds: tallies of cases, counterexamples, and verdicts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from cstree_alg.model.cstree import CStree
from cstree_alg.model.display import Displayable
from cstree_alg.model.interventional import InterventionalCStree

Case = tuple[CStree | InterventionalCStree, ...]
"""One model, or two that a claim compares."""


def _size(case: Case) -> tuple[int, ...]:
    first = case[0]
    tree = first.tree if isinstance(first, InterventionalCStree) else first
    targets = first.target_faces if isinstance(first, InterventionalCStree) else ()
    return (
        len(tree.variables),
        sum(tree.cards),
        sum(len(stages) for _, stages in targets),
        sum(len(staging.faces) for staging in tree.stagings),
        tree.dimension,
    )


def smallest_case(cases: Iterable[Case]) -> Case:
    """The case with the fewest variables, then outcomes, targeted stages, and joined stages.

    Ties go to the least dimension and then to the text, so the order of `cases` does not matter.
    """
    sized = [(_size(case), case) for case in cases if case]
    least = min((size for size, _ in sized), default=())
    return min((case for size, case in sized if size == least), key=repr, default=())


@dataclass(frozen=True)
class Tally:
    """Counts of labelled cases over part of a space. Tallies add, in any order, to one result."""

    cases: int = 0
    failures: int = 0
    visited: int = 0
    """The representatives that were computed, each standing for its relabellings."""
    undecided: int = 0
    smallest: Case = ()

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.cases + other.cases,
            self.failures + other.failures,
            self.visited + other.visited,
            self.undecided + other.undecided,
            smallest_case((self.smallest, other.smallest)),
        )


@dataclass(frozen=True)
class Verdict(Displayable):
    """The result for one claim. It is truthy only when the claim holds on every case."""

    id: str
    statement: str
    unit: str
    """What one case is, such as "tree"."""
    basis: str
    """How the cases were decided."""
    scopes: Mapping[str, Tally]
    """The tally for each space or sample that was run, by its description."""
    sampled: bool = False
    note: str = ""
    """Why the claim is undecided, or what a sample shows."""
    contradicts_record: bool = False
    explanation: str = ""
    """Why the smallest counterexample is one, in words; empty without a certificate."""
    certificate: dict[str, Any] | None = field(default=None, repr=False)

    @property
    def tally(self) -> Tally:
        """The sum over all scopes."""
        return sum(self.scopes.values(), Tally())

    @property
    def cases(self) -> int:
        """The number of labelled cases."""
        return self.tally.cases

    @property
    def failures(self) -> int:
        """The number of labelled cases in which the claim fails."""
        return self.tally.failures

    @property
    def counterexample(self) -> Any:
        """The smallest failing model, or pair of models; None if there is none."""
        case = self.tally.smallest
        return case[0] if len(case) == 1 else case or None

    @property
    def verdict(self) -> Literal["holds", "refuted", "undecided"]:
        """Only a complete run can say "holds", and then only of its scopes."""
        if self.failures:
            return "refuted"
        return "undecided" if self.sampled or self.tally.undecided or not self.scopes else "holds"

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __str__(self) -> str:
        head = f"{self.id}: {self.verdict} ({self.failures:,} failures in {self.cases:,} cases)"
        lines = (head, self.note, *map(str, self.tally.smallest), self.explanation)
        return "\n".join(filter(None, lines))


def sample_note(tally: Tally, trees: int) -> str:
    """What a uniform sample of `trees` trees shows about the whole space."""
    if tally.failures:
        return "The counts are those of the sample."
    if tally.undecided:
        return f"{tally.undecided:,} cases of the sample were left undecided."
    return (
        "No failure in the sample: with 95% confidence, fewer than "
        f"{100 * (1 - 0.05 ** (1 / trees)):.2g}% of the space's trees have a failing case."
    )
