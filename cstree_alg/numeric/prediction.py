"""Predicting one variable in each row of a table from whatever else the row holds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cstree_alg.model.interventional import OBSERVATIONAL
from cstree_alg.model.variables import Outcome, Variable, unknown_name
from cstree_alg.numeric.counting import regime_rows
from cstree_alg.numeric.distribution import Distribution, as_distribution
from cstree_alg.numeric.elimination import Network
from cstree_alg.numeric.layout import Layout
from cstree_alg.numeric.table import MISSING, Table, as_table, group_rows, index_type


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


def evidence_table(layout: Layout, data: object, **options: Any) -> Table:
    """The data in all of a model's columns; one that the data lacks is empty."""
    if not isinstance(data, Table):
        options = {"missing": "keep", "variables": layout.variables} | options
    table = as_table(data, **options)
    present = [k for k, name in enumerate(layout.names) if name in table.names]
    if not present:
        raise unknown_name(layout.names[0], table.names, "column")
    rows = np.full((len(table.rows), len(layout.names)), MISSING, index_type(layout.cards), "F")
    rows[:, present] = table.aligned_with([layout.variables[k] for k in present]).rows
    return table.with_rows(layout.variables, rows)


def _predicted(
    distribution: Distribution, table: Table, level: int, wanted: np.ndarray
) -> Prediction:
    """Predict the wanted rows; the others are certain of their own cell."""
    layout = distribution.layout
    shares = (table.rows[:, level, None] == np.arange(layout.cards[level])).astype(float)
    regimes = regime_rows(layout, table) if table.regimes else [(OBSERVATIONAL, slice(None))]
    for regime, in_regime in regimes:
        chosen = np.arange(len(wanted))[in_regime][wanted[in_regime]]
        rows = table.rows[chosen]
        rows[:, level] = MISSING
        members, groups = group_rows(np.asfortranarray(rows).T, len(rows))
        parts = Network(distribution, regime).scaled_marginal([level], rows[members]).astype(float)
        with np.errstate(invalid="ignore"):
            shares[chosen] = (parts / parts.sum(axis=0)).T[groups]
    return Prediction(layout.variables[level], shares)


def predict(distribution: Distribution, data: object, target: str, **options: Any) -> Prediction:
    """P(target | the rest of the row) for each row. Empty cells and absent columns are summed out.

    The target's own column, if there is one, is not looked at. `options` are those of
    `read_table`. Equal rows are answered once, and rows are eliminated together.

    >>> from cstree_alg import CStree, fit
    >>> d = fit(CStree({"A": 2, "B": ["n", "y"]}), {"A": [0, 0, 1], "B": ["n", "n", "y"]})
    >>> predict(d, {"A": [1, None]}, "B").labels
    ['y', 'n']
    """
    distribution = as_distribution(distribution)
    level = distribution.layout.position(target)
    table = evidence_table(distribution.layout, data, **options)
    return _predicted(distribution, table, level, np.ones(len(table.rows), bool))


def predict_missing(distribution: Distribution, data: object, **options: Any) -> list[Prediction]:
    """A prediction of each variable that has an empty cell or no column. Given cells stand."""
    distribution = as_distribution(distribution)
    table = evidence_table(distribution.layout, data, **options)
    gaps = enumerate(table.rows.T == MISSING)
    return [_predicted(distribution, table, level, empty) for level, empty in gaps if empty.any()]


def filled(table: Table, predictions: list[Prediction]) -> Table:
    """A table with the predicted outcomes in place of those variables' columns."""
    rows = table.rows.copy()
    for prediction in predictions:
        rows[:, table.position(prediction.variable.name)] = prediction.codes
    return table.with_rows(table.variables, rows)
