"""Predicting one variable in each row of a table from whatever else the row holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cstree_alg.errors import InputError, listing
from cstree_alg.model.interventional import OBSERVATIONAL
from cstree_alg.model.variables import Outcome, Variable, quoted, unknown_name
from cstree_alg.numeric.counting import regime_rows
from cstree_alg.numeric.distribution import Distribution, as_distribution
from cstree_alg.numeric.elimination import Network
from cstree_alg.numeric.table import (
    MISSING,
    Table,
    as_table,
    group_rows,
    index_type,
    refuse_new_bins,
)


@dataclass(frozen=True, eq=False)
class Prediction:
    """The distribution of one variable in each row of a table."""

    variable: Variable
    probabilities: np.ndarray
    """Floats, rows by outcomes. They are NaN where the model gives the row probability 0."""

    @property
    def codes(self) -> np.ndarray:
        """The index of each row's most probable outcome, the first of equals, or `MISSING`."""
        best = self.probabilities.argmax(axis=1)
        return np.where(np.isnan(self.probabilities[:, 0]), MISSING, best)

    @property
    def labels(self) -> list[Outcome | None]:
        """Each row's most probable outcome, or None if the row is impossible."""
        return np.array([*self.variable.outcomes, None], object)[self.codes].tolist()


def evidence_table(fitted: Distribution, data: object, **options: Any) -> Table:
    """The data in all of a model's columns; one that the data lacks is empty."""
    refuse_new_bins(fitted, data, options)
    layout = as_distribution(fitted).layout
    if not isinstance(data, Table):
        options = {"missing": "keep", "variables": layout.variables} | options
    table = as_table(data, **options)
    spare = [*table.reading.unused, *(name for name in table.names if name not in layout.names)]
    if layout.regimes[1:] and not table.regimes and spare:
        unused = listing(map(quoted, spare))
        raise InputError(
            f"The model has targets, and does not use {unused}; name the column of regimes with "
            "--regime or, if there is none, list these in --drop (in Python: regime=, drop=)."
        )
    present = [k for k, name in enumerate(layout.names) if name in table.names]
    if not present:
        raise unknown_name(layout.names[0], table.names, "column")
    rows = np.full((len(table.rows), len(layout.names)), MISSING, index_type(layout.cards), "F")
    rows[:, present] = table.aligned_with([layout.variables[k] for k in present]).rows
    return table.with_rows(layout.variables, rows)


def _batches(
    distribution: Distribution, table: Table, rows: np.ndarray
) -> Iterator[tuple[Network, np.ndarray, np.ndarray | slice, np.ndarray]]:
    """For each regime: its network, its distinct rows, its rows, and which distinct one each is."""
    everything = [(OBSERVATIONAL, slice(None))]
    for regime, chosen in regime_rows(distribution.layout, table) if table.regimes else everything:
        own = np.asfortranarray(rows[chosen])
        members, groups = group_rows(own.T, len(own))
        yield Network(distribution, regime, numbers=float), own[members], chosen, groups


def _shares(weights: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return (weights / weights.sum(axis=0)).T


def predict(distribution: Distribution, data: object, target: str, **options: Any) -> Prediction:
    """P(target | the rest of the row) for each row. Empty cells and absent columns are summed out.

    The target's own column, if there is one, takes no part. `options` are those of
    `read_table`. Equal rows are answered once, and rows are eliminated together.

    >>> from cstree_alg import CStree, fit
    >>> d = fit(CStree({"A": 2, "B": ["n", "y"]}), {"A": [0, 0, 1], "B": ["n", "n", "y"]})
    >>> predict(d, {"A": [1, None]}, "B").labels
    ['y', 'n']
    """
    level = as_distribution(distribution).layout.position(target)
    table = evidence_table(distribution, data, **options)
    distribution = as_distribution(distribution)
    evidence = table.rows.copy(order="F")
    evidence[:, level] = MISSING
    shares = np.empty((len(evidence), table.cards[level]))
    for network, rows, chosen, groups in _batches(distribution, table, evidence):
        shares[chosen] = _shares(network.conditional([level], rows))[groups]
    return Prediction(table.variables[level], shares)


def predict_missing(distribution: Distribution, data: object, **options: Any) -> list[Prediction]:
    """A prediction of each variable that has an empty cell or no column. Given cells stand.

    All of a row's variables together cost about as much as three calls of `predict`.

    >>> from cstree_alg import CStree, fit
    >>> d = fit(CStree({"A": 2, "B": ["n", "y"]}), {"A": [0, 0, 1], "B": ["n", "n", "y"]})
    >>> [p.labels for p in predict_missing(d, {"A": [1, None], "B": [None, "n"]})]
    [[1, 0], ['y', 'n']]
    """
    table = evidence_table(distribution, data, **options)
    distribution = as_distribution(distribution)
    shares = {
        k: np.empty((len(column), table.cards[k]))
        for k, column in enumerate(table.rows.T)
        if (column == MISSING).any()
    }
    for network, rows, chosen, groups in (
        _batches(distribution, table, table.rows) if shares else ()
    ):
        posteriors = network.posteriors(rows)
        for k, own in shares.items():
            given = np.arange(table.cards[k])[:, None] == rows[:, k]
            weights = np.where(rows[:, k] == MISSING, posteriors.get(k, 0), given)
            own[chosen] = _shares(weights)[groups]
    return [Prediction(table.variables[k], own) for k, own in shares.items()]


def filled(table: Table, predictions: list[Prediction]) -> Table:
    """A table with the predicted outcomes in place of those variables' columns."""
    rows = table.rows.copy()
    for prediction in predictions:
        rows[:, table.position(prediction.variable.name)] = prediction.codes
    return table.with_rows(table.variables, rows)
