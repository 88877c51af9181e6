"""The score of a stage. A tree's score is the sum over its stages, which every search relies on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import combinations
from math import prod
from typing import Self

import numpy as np

from cstree_alg.numeric.table import Table, group_rows

_CELLS_AT_ONCE = 1 << 17


def log_likelihoods(counts: np.ndarray) -> np.ndarray:
    """The log-likelihood at the MLE, for counts whose last two axes are outcomes and stages."""
    totals = counts.sum(axis=-2)
    cells = (counts * np.log(np.maximum(counts, 1))).sum(axis=-2)
    return cells - totals * np.log(np.maximum(totals, 1))


@cache
def regime_subsets(n_regimes: int, size: int) -> np.ndarray:
    """One row of zeros and ones for each set of `size` regimes without the first."""
    chosen = np.array(list(combinations(range(1, n_regimes), size)), int)
    return np.eye(n_regimes)[chosen].sum(axis=1)


def targeted_scores(counts: np.ndarray, penalty: float, subsets: np.ndarray) -> np.ndarray:
    """The score of each stage when each row of `subsets` targets it.

    `counts` has the axes regime, outcome and stage. A regime that targets a stage pays for its own
    parameters there, and the other regimes share the observational ones.
    """
    cost = penalty * (counts.shape[1] - 1)
    pooled = (1 - subsets) @ counts.reshape(len(counts), -1)
    shared = log_likelihoods(pooled.reshape(len(subsets), *counts.shape[1:]))
    return shared - cost + subsets @ (log_likelihoods(counts) - cost)


def stage_scores(counts: np.ndarray, penalty: float) -> np.ndarray:
    """The score of each stage with its best targets; the axes are as in `targeted_scores`.

    No targets fit better than all of them, so most stages soon cannot pay for one more.
    """
    cost = penalty * (counts.shape[1] - 1)
    if len(counts) == 1:
        return log_likelihoods(counts[0]) - cost
    best, apart = log_likelihoods(counts.sum(axis=0)) - cost, log_likelihoods(counts).sum(axis=0)
    for size in range(1, len(counts) - 1):
        hopeful = np.flatnonzero(apart - (size + 1) * cost > best)
        if not len(hopeful):
            break
        subsets = regime_subsets(len(counts), size)
        step = 1 + _CELLS_AT_ONCE // (len(subsets) * counts.shape[1])
        for start in range(0, len(hopeful), step):
            own = hopeful[start : start + step]
            found = targeted_scores(counts[..., own], penalty, subsets).max(axis=0)
            best[own] = np.maximum(best[own], found)
    return np.maximum(best, apart - len(counts) * cost)


@dataclass(frozen=True, eq=False)
class Scorer:
    """A table in integers, and the price of one parameter. Regime 0 is the observational one."""

    cards: tuple[int, ...]
    columns: np.ndarray
    """For each variable, its outcome in each distinct row."""
    weights: np.ndarray
    regimes: np.ndarray
    n_regimes: int
    penalty: float
    _scores: dict[tuple[int, tuple[int, ...]], np.ndarray] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, table: Table, penalty: float) -> Self:
        """The scorer of a table's distinct rows."""
        columns, weights = np.ascontiguousarray(table.codes.T), table.counts.astype(float)
        n_regimes = max(1, len(table.regimes))
        return cls(table.cards, columns, weights, table.regime_codes, n_regimes, penalty)

    def on(self, variables: Sequence[int]) -> Self:
        """A quicker scorer that is right only for `variables`: rows that agree there are merged."""
        keys = [self.regimes, *(self.columns[i] for i in variables)]
        rows, groups = group_rows(keys, len(self.weights))
        weights = np.bincount(groups, self.weights)
        return replace(
            self, columns=self.columns[:, rows], weights=weights, regimes=self.regimes[rows]
        )

    @cached_property
    def tolerance(self) -> float:
        """The difference below which two scores of one level are taken as equal."""
        return 1e-7 + 1e-12 * float(self.weights.sum())

    def counts(self, variable: int, given: Sequence[int]) -> np.ndarray:
        """Counts by regime, outcome of `variable`, and outcome of `given`, the last fastest."""
        cells = self.regimes.astype(np.intp)
        for other in (variable, *given):
            cells *= self.cards[other]
            cells += self.columns[other]
        shape = (self.n_regimes, self.cards[variable], prod(self.cards[i] for i in given))
        return np.bincount(cells, self.weights, prod(shape)).reshape(shape)

    def scores(self, variable: int, given: tuple[int, ...]) -> np.ndarray:
        """The score of each context that fixes exactly `given`, as a stage of `variable`."""
        key = (variable, given)
        if key not in self._scores:
            self._scores[key] = stage_scores(self.counts(variable, given), self.penalty)
        return self._scores[key]
