"""A claim: what it says, how it is checked, how far that reaches, and what is on record."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cstree_alg.enumeration.boxes import Cards
from cstree_alg.errors import LimitError
from cstree_alg.model.cstree import CStree
from cstree_alg.verification.results import Tally
from cstree_alg.verification.sliced.batch import Batch


@dataclass(frozen=True)
class Reach:
    """How much a check can do, in trees up to relabelling.

    There are about 300 on 4 binary variables, 2,400 with outcomes (3,2,2,2), and 14 million on 5
    binary variables.
    """

    routine: int
    """The largest space on which the claim runs without being named."""
    most: int
    """The largest space on which it runs at all."""
    per_task: int
    """The trees in one unit of work, which should take a few seconds at most."""
    outcomes: int = 81
    """The most joint outcomes that the variables may have, in samples too."""
    routine_outcomes: int = 256
    """The most joint outcomes on which the claim runs without being named."""


BITWISE = Reach(routine=20_000_000, most=500_000_000, per_task=1 << 14, outcomes=256)
ONE_BY_ONE = Reach(routine=10_000, most=500_000, per_task=1 << 8)


@dataclass(frozen=True)
class WholeSpace:
    """A check that is run once for a space, given its numbers of outcomes, not tree by tree."""

    run: Callable[[Cards], Tally]


@dataclass(frozen=True)
class Claim:
    """One checkable statement. It must not depend on the names of variables or outcomes."""

    id: str
    statement: str
    basis: str
    """How the two sides are computed, and so what the verdict rests on."""
    check: Callable[[Batch], Tally] | WholeSpace
    unit: str = "tree"
    reach: Reach = BITWISE
    unordered: bool = False
    """The check counts ordered pairs, and a case is an unordered one."""
    fails_from: int | None = None
    """The record: the fewest binary variables on which it fails. It is never used as an answer."""
    stored: Callable[[], CStree] | None = None
    """A counterexample too large for the routine spaces, which is checked again on each run."""


def per_tree(holds: Callable[[CStree], bool]) -> Callable[[Batch], Tally]:
    """The check that asks about each tree in turn. A `LimitError` leaves that tree undecided."""

    def check(batch: Batch) -> Tally:
        failing, undecided = np.zeros((2, len(batch)), np.bool_)
        for t, tree in enumerate(batch.trees):
            try:
                failing[t] = not holds(tree)
            except LimitError:
                undecided[t] = True
        return batch.tally(failing, undecided=undecided)

    return check
