"""What a check finds: tallies of cases, counterexamples, and verdicts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from cstree_alg.model.cstree import CStree
from cstree_alg.model.display import Displayable
from cstree_alg.model.interventional import InterventionalCStree

Case = tuple[CStree | InterventionalCStree, ...]
"""One model, or two that a claim compares."""


def case_size(case: Case) -> tuple[int, int, int, int, int, str]:
    """The order in which one counterexample is smaller than another.

    Fewer variables come first, then fewer outcomes, fewer targeted stages, and fewer stages that
    state an independence. The last two entries only break ties, so that every run picks the same.
    """
    trees = [m.tree if isinstance(m, InterventionalCStree) else m for m in case]
    targets = case[0].target_faces if isinstance(case[0], InterventionalCStree) else ()
    return (
        len(trees[0].variables),
        sum(trees[0].cards),
        sum(len(stages) for _, stages in targets),
        sum(len(staging.faces) for staging in trees[0].stagings),
        trees[0].dimension,
        repr(case),
    )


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
            min(filter(None, (self.smallest, other.smallest)), key=case_size, default=()),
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
    """The smallest counterexample in words."""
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
        return "\n".join(filter(None, (head, self.note, self.explanation)))
