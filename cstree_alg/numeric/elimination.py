"""Marginals by variable elimination, for many rows of evidence at once, in floats or fractions.

Only the levels that the question depends on take part, and of them only the stages that agree with
the evidence. A level is a product of small factors, not one table over all that its stages mention.
Where the tables would still be too large, the rows are parted by what they leave empty, and at last
a variable is fixed to each of its outcomes in turn, which removes more stages.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod
from operator import mul
from typing import NamedTuple

import numpy as np

from cstree_alg.errors import LimitError
from cstree_alg.model.staging import set_bits
from cstree_alg.numeric.distribution import Distribution
from cstree_alg.numeric.levels import Level
from cstree_alg.numeric.ordering import elimination_order
from cstree_alg.numeric.table import MISSING

MAX_WORK = 1 << 32
"""The most table entries that are computed for one row of evidence."""

MAX_TABLE = 1 << 24
"""The most entries that are held in one table."""

_MAX_PLANNING = 20_000  # factors, over all the plans for one row
_FRACTION_COST = 512  # an exact entry, in float entries
_PLAN_COST = 1 << 19  # making and starting a plan, in float entries
_BATCH_TABLE = 1 << 18


class _Factor(NamedTuple):
    level: int
    cells: Level | None
    """None for the factor that is 1 at a row's own outcome, or everywhere if it has none."""
    scope: int


def _mask(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class _Plan:
    """One elimination, for rows whose tables have the same axes. The last axis is the row."""

    def __init__(self, network: "Network", keep: Sequence[int], rows: np.ndarray, scaled: bool):
        self.network, self.keep, self.rows = network, keep, rows
        cards, kept = network.cards, sum(1 << v for v in keep)
        low, high = rows.min(axis=0), rows.max(axis=0)
        free, seen = _mask(low == MISSING) | kept, _mask(high != MISSING)
        self.mixed = _mask(low == MISSING) & seen
        fixed = {v: int(low[v]) for v in set_bits(_mask(low == high) & ~free)}
        self.factors = [_Factor(v, None, 1 << v) for v in set_bits(seen & free)]
        needed = seen | kept
        for k in reversed(range(needed.bit_length())):
            for cells in network.levels[k].groups if needed >> k & 1 else ():
                if any(free >> parent & 1 for parent in cells.parents):
                    cells = cells.given(fixed)
                if len(cells.numbers):
                    scope = sum(1 << v for v in (k, *cells.parents)) & free
                    self.factors.append(_Factor(k, cells, scope))
                    needed |= scope
        if scaled:
            self._drop_constants(kept)
        self.order = elimination_order({f.scope for f in self.factors}, ~kept, cards)
        self.sizes = [*self.order.sizes, prod(cards[v] for v in keep)]

    def _drop_constants(self, reached: int) -> None:
        """Leave out the factors that no chain of free variables joins to the kept ones."""
        scopes = {factor.scope for factor in self.factors}
        while joined := {scope for scope in scopes if scope & reached}:
            reached = reduce(int.__or__, joined, reached)
            scopes -= joined
        self.factors = [factor for factor in self.factors if factor.scope & reached]

    def heaviest(self, among: int) -> int | None:
        """The variable that is an axis of the most entries, and then of the most factors."""
        weights: Counter[int] = Counter()
        for scope, size in zip(self.order.scopes, self.order.sizes, strict=True):
            weights.update(dict.fromkeys(set_bits(scope & among), size))
        weights.update(v for factor in self.factors for v in set_bits(factor.scope & among))
        return max(weights, key=weights.__getitem__, default=None)

    def _table(self, factor: _Factor, axes: list[int], rows: np.ndarray) -> np.ndarray:
        cards, k = self.network.cards, factor.level
        if factor.cells is None:
            return (np.arange(cards[k])[:, None] == rows[:, k]) | (rows[:, k] == MISSING)
        columns = {v: rows[:, v] for v in (k, *factor.cells.parents)}
        for place, v in enumerate(axes):
            columns[v] = np.arange(cards[v]).reshape(-1, *[1] * (len(axes) - place))
        shape = np.broadcast_shapes((1,), *(columns[v].shape for v in factor.cells.parents))
        return self.network.probabilities(k)[factor.cells.locate(columns, shape), columns[k]]

    def run(self) -> np.ndarray:
        """The marginal, with an axis for each kept variable and then one for the rows."""
        step = max(_BATCH_TABLE // max(self.sizes), 1)
        parts = [self._run(self.rows[at : at + step]) for at in range(0, len(self.rows), step)]
        return np.concatenate(parts, axis=-1)

    def _run(self, rows: np.ndarray) -> np.ndarray:
        cards, hidden = self.network.cards, self.order.variables
        ranks = {v: rank for rank, v in enumerate((*hidden, *self.keep))}
        buckets: list[list[tuple[list[int], np.ndarray]]] = [[] for _ in range(len(hidden) + 1)]

        def file(axes: list[int], table: np.ndarray) -> None:
            buckets[min(ranks[axes[0]], len(hidden)) if axes else -1].append((axes, table))

        def spread(axes: Sequence[int]) -> list[np.ndarray]:
            tables = sorted(buckets[min(ranks[axes[0]], len(hidden)) if axes else -1], key=_entries)
            return [
                t.reshape(*(cards[v] if v in own else 1 for v in axes), -1) for own, t in tables
            ]

        for factor in self.factors:
            axes = sorted(set_bits(factor.scope), key=ranks.__getitem__)
            file(axes, self._table(factor, axes, rows))
        for rank, scope in enumerate(self.order.scopes):
            axes = sorted(set_bits(scope), key=ranks.__getitem__)
            file(axes[1:], _summed(spread(axes)))
            buckets[rank].clear()
        ones = np.ones((*(cards[v] for v in self.keep), len(rows)), self.network.dtype)
        return reduce(mul, spread(self.keep), ones)


def _entries(pair: tuple[list[int], np.ndarray]) -> int:
    return pair[1].size


def _summed(tables: list[np.ndarray]) -> np.ndarray:
    """The product of tables, smallest first, summed over the first axis."""
    *others, largest = tables
    if not others:
        return largest.sum(axis=0)
    rest = reduce(mul, others)
    if len(largest) > 4:
        return (rest * largest).sum(axis=0)
    total = rest[0] * largest[0]
    for x in range(1, len(largest)):
        total += rest[x] * largest[x]
    return total


class Network:
    """One regime of a distribution, ready for queries.

    >>> from cstree_alg import figure_1, random_distribution
    >>> network = Network(random_distribution(figure_1(), rng=1, exact=True), "observational")
    >>> network.marginal([3, 0], network.blank_rows(1)).sum()
    Fraction(1, 1)
    """

    def __init__(self, distribution: Distribution, regime: str) -> None:
        distribution.layout.check_regime(regime)
        self.distribution, self.regime = distribution, regime
        self.cards, self.levels = distribution.layout.cards, distribution.layout.levels
        self.dtype = distribution.values.dtype
        self._cost = _FRACTION_COST if distribution.is_exact else 1
        self._probabilities: dict[int, np.ndarray] = {}

    def probabilities(self, level: int) -> np.ndarray:
        """A row for each cell of a level, and then a row of ones, for outside a factor's cells."""
        if level not in self._probabilities:
            own = self.distribution.level_probabilities(level, self.regime)
            self._probabilities[level] = np.vstack([own, np.ones_like(own[:1])])
        return self._probabilities[level]

    def blank_rows(self, count: int) -> np.ndarray:
        """Rows of evidence that say nothing yet."""
        return np.full((count, len(self.cards)), MISSING, np.int32)

    def marginal(self, keep: Sequence[int], rows: np.ndarray) -> np.ndarray:
        """P(kept variables, row), with an axis for each kept variable and then one for the rows."""
        return self._solve(keep, rows, scaled=False)

    def scaled_marginal(self, keep: Sequence[int], rows: np.ndarray) -> np.ndarray:
        """`marginal`, up to a positive factor for each row. This is often far cheaper."""
        return self._solve(keep, rows, scaled=bool(self.distribution.values.all()))

    def _solve(self, keep: Sequence[int], rows: np.ndarray, *, scaled: bool) -> np.ndarray:
        result = np.zeros((*(self.cards[v] for v in keep), len(rows)), self.dtype)
        pending = [np.arange(len(rows))] if len(rows) else []
        while pending:
            chosen = pending.pop()
            plan = _Plan(self, keep, rows[chosen], scaled)
            costly = sum(plan.sizes) * self._cost * len(chosen) > 4 * _PLAN_COST
            if costly and (v := plan.heaviest(plan.mixed)) is not None:
                empty = rows[chosen, v] == MISSING
                pending += [chosen[empty], chosen[~empty]]
            elif self._fits(plan):
                result[..., chosen] = plan.run()
            elif len(chosen) > 1:
                pending += np.array_split(chosen, len(chosen))
            else:
                result[..., chosen] = sum(part.run() for part in list(self._cases(plan)))
        return result

    def _fits(self, plan: _Plan) -> bool:
        """Whether to run a plan as it is. Fixing a variable often saves work well before that."""
        return max(plan.order.sizes, default=0) * self._cost <= MAX_TABLE

    def _cases(self, whole: _Plan) -> Iterator[_Plan]:
        """Plans that fit, for the outcomes of some fixed variables. Their results add up."""
        pending, work, planning = [whole], 0, 0
        while pending:
            plan = pending.pop()
            if self._fits(plan):
                work += sum(plan.sizes) * self._cost
                yield plan
            elif (v := plan.heaviest(~sum(1 << v for v in plan.keep))) is not None:
                for x in range(self.cards[v]):
                    rows = plan.rows.copy()
                    rows[:, v] = x
                    pending.append(_Plan(self, plan.keep, rows, scaled=False))
                    planning += len(pending[-1].factors)
                    if work > MAX_WORK or planning > _MAX_PLANNING:
                        raise LimitError(
                            "Too many hidden variables interact in this query to sum them out; "
                            "give more evidence, or estimate the answer from a sample."
                        )
