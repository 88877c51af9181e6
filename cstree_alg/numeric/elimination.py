"""Marginals by variable elimination, for many rows of evidence at once, in floats or fractions.

Only the levels that the question depends on take part, and of them only the stages that agree with
the evidence. A level is a product of small factors, not one table over all that its stages mention.
Where the tables would still be too large, the rows are parted by what they leave empty, and at last
a variable is fixed to each of its outcomes in turn, which removes more stages.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property, partial
from math import prod

import numpy as np

from cstree_alg.errors import LimitError
from cstree_alg.numeric.distribution import Distribution, Number
from cstree_alg.numeric.factors import Factor, level_factors
from cstree_alg.numeric.plans import FAINT, MAX_TABLE, Plan
from cstree_alg.numeric.table import MISSING, group_rows

MAX_WORK = 1 << 32
"""The most table entries that are computed for one row of evidence."""

_MAX_PLANNING = 25_000  # factors, over all the plans for one row
_FRACTION_COST = 512  # an exact entry, in float entries
_WORTH_PARTING = 1 << 21  # entries that take about as long as a few more plans


def _parted(rows: np.ndarray, groups: np.ndarray) -> list[np.ndarray]:
    return np.split(rows[np.argsort(groups, kind="stable")], np.bincount(groups).cumsum()[:-1])


class Network:
    """One regime of a distribution, ready for queries. It computes in its own `numbers`.

    >>> from cstree_alg import figure_1, random_distribution
    >>> network = Network(random_distribution(figure_1(), rng=1, exact=True), "observational")
    >>> network.marginal([3, 0], network.blank_rows(1)).sum()
    Fraction(1, 1)
    """

    def __init__(
        self, distribution: Distribution, regime: str, *, numbers: type | None = None
    ) -> None:
        self._distribution, self._regime, self._numbers = distribution, regime, numbers
        self.layout = layout = distribution.layout
        layout.check_regime(regime)
        self.dtype = np.dtype(numbers or distribution.values.dtype)
        self._cost = _FRACTION_COST if self.dtype.hasobject else 1
        self._positive = bool(distribution.values.all()) and layout.has_every_path

        @cache
        def factors(k: int) -> list[Factor]:
            return level_factors(k, layout.levels[k], self._probabilities(k))

        self._plan = partial(Plan, factors, layout.cards)

    def _probabilities(self, level: int) -> np.ndarray:
        own = self._distribution.level_probabilities(level, self._regime)
        if self._numbers is Decimal:
            return np.frompyfunc(Decimal, 1, 1)(own.astype(float))
        return own.astype(self.dtype)

    def blank_rows(self, count: int) -> np.ndarray:
        """Rows of evidence that say nothing yet."""
        return np.full((count, len(self.layout.cards)), MISSING, np.int32)

    def marginal(
        self, keep: Sequence[int], rows: np.ndarray, *, scaled: bool = False
    ) -> np.ndarray:
        """P(kept variables, row), with an axis for each kept variable and then one for the rows.

        With `scaled`, each row may be off by a positive factor, which is often far cheaper.
        """
        result = np.zeros((*(self.layout.cards[v] for v in keep), len(rows)), self.dtype)
        planner = partial(self._plan, keep, scaled=scaled and self._positive)
        for chosen, plan in self._batches(planner, rows):
            if self._fits(plan):
                result[..., chosen] = plan.marginal(self.dtype)
                continue
            for place in chosen:
                cases = list(self._cases(planner(rows[[place]])))
                result[..., [place]] = sum(case.marginal(self.dtype) for case in cases)
        return result

    def conditional(self, keep: Sequence[int], rows: np.ndarray) -> np.ndarray:
        """P(kept variables | row), with the axes of `marginal`; zeros if the row is impossible."""
        table = self.marginal(keep, rows, scaled=True)
        totals = table.sum(axis=tuple(range(len(keep))))
        table = table / (totals + (totals == 0))
        if (faint := self._faint(totals)).any():
            table[..., faint] = self._in_decimals.conditional(keep, rows[faint])
        return table

    def ratio(self, part: np.ndarray, whole: np.ndarray) -> Number | None:
        """The probability of one row over that of another, or None if the other is impossible."""
        total = self.marginal([], whole)
        if self._faint(total).any():
            share = self._in_decimals.ratio(part, whole)
            return None if share is None else float(share)
        return (self.marginal([], part) / total).tolist()[0] if total[0] else None

    def posteriors(self, rows: np.ndarray) -> dict[int, np.ndarray]:
        """For each variable with an empty cell, its `conditional` in the rows that lack it."""
        gaps = rows == MISSING
        lacking = np.flatnonzero(gaps.any(axis=0)).tolist()
        result = {v: np.zeros((self.layout.cards[v], len(rows))) for v in lacking}
        singly, totals = np.zeros(len(rows), bool), np.ones(len(rows))
        planner = partial(self._plan, [], scaled=self._positive, everything=True)
        for chosen, plan in self._batches(planner, rows):
            singly[chosen] = too_large = plan.cost * self._cost > MAX_TABLE
            for v, shares in () if too_large else plan.posteriors().items():
                result[v][:, chosen] = shares
                totals[chosen] = shares.sum(axis=0)
        for v in lacking:
            chosen = singly & gaps[:, v]
            result[v][:, chosen] = self.conditional([v], rows[chosen])
        if (faint := self._faint(totals)).any():
            for v, shares in self._in_decimals.posteriors(rows[faint]).items():
                result[v][:, faint] = shares
        return result

    def _faint(self, totals: np.ndarray) -> np.ndarray:
        """The rows whose totals are too small for floats, as those of thousands of cells are."""
        faint = totals < FAINT
        return faint & (not self.dtype.hasobject and faint.any() and self._can_underflow)

    @cached_property
    def _can_underflow(self) -> bool:
        levels = map(self._probabilities, range(len(self.layout.levels)))
        return prod(own[own > 0].min() for own in levels) < FAINT

    @cached_property
    def _in_decimals(self) -> "Network":
        return Network(self._distribution, self._regime, numbers=Decimal)

    def _batches(
        self, planner: Callable[[np.ndarray], Plan], rows: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Plan]]:
        """Plans for sets of rows. A set is parted while its rows' different gaps make it costly."""
        pending = [np.arange(len(rows))] if len(rows) else []
        while pending:
            chosen = pending.pop()
            plan = planner(rows[chosen])
            cost = plan.cost * self._cost
            if cost * len(chosen) <= _WORTH_PARTING or (v := plan.heaviest(plan.mixed)) is None:
                yield chosen, plan
                continue
            gaps = plan.rows.T == MISSING
            hopeless = cost * 64 > _WORTH_PARTING * len(chosen)  # halving would never pay
            pending += _parted(chosen, group_rows(gaps if hopeless else gaps[[v]], len(chosen))[1])

    def _fits(self, plan: Plan) -> bool:
        return plan.largest * self._cost <= MAX_TABLE

    def _cases(self, whole: Plan) -> Iterator[Plan]:
        """Plans that fit, for the outcomes of some fixed variables. Their results add up."""
        pending, work, planning = [whole], 0, 0
        while pending:
            plan = pending.pop()
            if self._fits(plan):
                work += plan.cost * self._cost
                yield plan
            elif (v := plan.heaviest(~sum(1 << v for v in plan.keep))) is not None:
                for x in range(self.layout.cards[v]):
                    rows = plan.rows.copy()
                    rows[:, v] = x
                    pending.append(self._plan(plan.keep, rows))
                    planning += len(pending[-1].factors)
                    if work > MAX_WORK or planning > _MAX_PLANNING:
                        raise LimitError(
                            "Too many hidden variables interact in this query to sum them out; "
                            "give more evidence, or use estimate_probability()."
                        )
