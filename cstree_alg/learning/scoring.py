"""The score of a stage. A tree's score is the sum over its stages, which every search relies on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import prod
from typing import Self

import numpy as np

from cstree_alg.numeric.table import Table

_CELLS_AT_ONCE = 1 << 20


def log_likelihoods(counts: np.ndarray) -> np.ndarray:
    """The log-likelihood at the MLE, for counts whose last two axes are outcomes and stages."""
    totals = counts.sum(axis=-2)
    cells = (counts * np.log(np.maximum(counts, 1))).sum(axis=-2)
    return cells - totals * np.log(np.maximum(totals, 1))


@cache
def regime_subsets(n_regimes: int) -> np.ndarray:
    """One row of zeros and ones for each set of regimes without the first, the empty set first."""
    return (2 * np.arange(1 << (n_regimes - 1))[:, None] >> np.arange(n_regimes) & 1).astype(float)


def targeted_scores(counts: np.ndarray, penalty: float) -> np.ndarray:
    """The score of each stage when each row of `regime_subsets` targets it.

    `counts` has the axes regime, outcome and stage. A regime that targets a stage pays for its own
    parameters there, and the other regimes share the observational ones.
    """
    subsets, cost = regime_subsets(len(counts)), penalty * (counts.shape[1] - 1)
    shared = log_likelihoods(np.tensordot(1 - subsets, counts, 1))
    return shared - cost + subsets @ (log_likelihoods(counts) - cost)


def stage_scores(counts: np.ndarray, penalty: float) -> np.ndarray:
    """The score of each stage with its best targets; the axes are as in `targeted_scores`."""
    if len(counts) == 1:
        return log_likelihoods(counts[0]) - penalty * (counts.shape[1] - 1)
    step = max(1, (_CELLS_AT_ONCE >> len(counts)) // counts.shape[1])
    chunks = (counts[..., start : start + step] for start in range(0, counts.shape[2], step))
    return np.concatenate([targeted_scores(chunk, penalty).max(axis=0) for chunk in chunks])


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
