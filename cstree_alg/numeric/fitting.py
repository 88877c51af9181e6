"""Estimates and scores. Both have closed forms in the counts of the stages' edges."""

from dataclasses import dataclass, field
from functools import cached_property
from math import lgamma, log
from numbers import Real
from typing import Any

import numpy as np

from cstree_alg.errors import InputError, LimitError
from cstree_alg.model.display import Displayable
from cstree_alg.model.measures import Model
from cstree_alg.numeric.counting import edge_counts, model_table, tallies
from cstree_alg.numeric.distribution import Distribution, as_distribution, normalised
from cstree_alg.numeric.layout import Layout, layout_of
from cstree_alg.numeric.table import Table, refuse_new_bins

MAX_DIMENSION = 10**300
"""Past this, a score is too large for a float."""


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Displayable):
    """A model fitted to a table. Scores are those of the maximum likelihood; higher is better."""

    model: Model
    table: Table
    """The data, in the model's columns and outcomes."""
    prior: float
    exact: bool
    layout: Layout
    counts: np.ndarray = field(repr=False)
    """How often each edge was taken, in the order of `layout`."""

    @property
    def n(self) -> int:
        """The number of observations, over all regimes."""
        return self.table.n

    @property
    def dimension(self) -> int:
        """The number of free parameters, those of unobserved stages included."""
        return self.model.dimension

    @cached_property
    def log_likelihood(self) -> float:
        """The maximum of the natural logarithm of the likelihood, given each row's regime."""
        return sum(
            float((tally.counts * np.log(tally.counts / tally.totals[tally.stages])).sum())
            for tally in tallies(self.layout, self.table, self.counts)
        )

    @property
    def bic(self) -> float:
        """log L − (dimension / 2) ln n."""
        return self.log_likelihood - self.dimension / 2 * log(self.n)

    @property
    def aic(self) -> float:
        """log L − dimension."""
        return self.log_likelihood - self.dimension

    def bdeu(self, equivalent_sample_size: float = 1.0) -> float:
        """The log marginal likelihood under the Dirichlet prior that `fit` describes.

        On the tree of a DAG this is the DAG's BDeu score.
        """
        _check_prior(equivalent_sample_size)
        if not equivalent_sample_size:
            raise InputError("BDeu needs an equivalent sample size above 0.")
        score = 0.0
        for tally in tallies(self.layout, self.table, self.counts):
            alphas = equivalent_sample_size * tally.masses
            score += _log_rising((alphas / tally.sizes)[tally.stages], tally.counts)
            score -= _log_rising(alphas, tally.totals)
        return score

    @cached_property
    def distribution(self) -> Distribution:
        """The estimate. A stage that no row reaches is uniform, and is marked as unobserved."""
        layout = self.layout
        layout.check_complete()
        observed = np.bincount(layout.owners, self.counts) > 0
        weights = np.where(observed[layout.owners], self.counts, 1)
        if self.prior:
            weights = weights + (self.prior * layout.masses / layout.sizes)[layout.owners]
        values = normalised(layout, weights, exact=self.exact)
        return Distribution.from_values(self.model, layout, values, observed)

    def __repr__(self) -> str:
        return (
            f"<Fit to {self.n:,} observations: log-likelihood {self.log_likelihood:.4f}, "
            f"dimension {self.dimension:,}, BIC {self.bic:.4f}>"
        )


def _log_rising(alphas: np.ndarray, counts: np.ndarray) -> float:
    """The sum of ln Γ(α + count) − ln Γ(α), with each distinct pair computed once."""
    pairs, repeats = np.unique((alphas + 1j * counts)[counts > 0], return_counts=True)
    if len(pairs) and not pairs.real.min():
        raise LimitError("A stage is too small a part of its level for BDeu; use the BIC.")
    terms = [lgamma(pair.real + pair.imag) - lgamma(pair.real) for pair in pairs.tolist()]
    return float((repeats * np.array(terms)).sum())


def _check_prior(size: float) -> None:
    if not isinstance(size, Real) or not 0 <= size <= 1e15:
        raise InputError(f"The prior's sample size must be from 0 to 1e15, not {size!r}.")


def fit(
    model: Model | Distribution | Fit,
    data: object,
    *,
    prior: float = 0,
    exact: bool = False,
    **options: Any,
) -> Fit:
    """Fit a model to a `Table`, a file or a data frame; `options` are those of `read_table`.

    The maximum likelihood estimate of a stage is the share of its rows that take each edge; with
    `exact` it is in fractions. A `prior` above 0 gives the posterior mean instead, for the
    Dirichlet prior that spreads so many imaginary rows evenly over the tree. Costs one pass over
    the rows.

    >>> from cstree_alg import CStree
    >>> result = fit(CStree({"A": 2, "B": 2}), {"A": [0, 0, 1], "B": [0, 1, 0]}, exact=True)
    >>> result.distribution.probabilities("A"), round(result.bic, 4)
    ((Fraction(2, 3), Fraction(1, 3)), -4.9438)
    """
    _check_prior(prior)
    if exact and prior:
        raise InputError("Exact fractions are for the maximum likelihood; leave out the prior.")
    structure = model.model if isinstance(model, Distribution | Fit) else model
    layout = layout_of(structure)
    if structure.dimension > MAX_DIMENSION:
        raise LimitError("The model has more than 1e300 parameters; give it larger stages.")
    table = model_table(layout, data, **options)
    return Fit(structure, table, float(prior), exact, layout, edge_counts(layout, table))


def log_likelihood(distribution: Distribution, data: object, **options: Any) -> float:
    """The natural logarithm of the probability of any table, such as held-out rows.

    It is −∞ if some row is impossible. Costs one pass over the rows.

    >>> from cstree_alg import CStree
    >>> coin = fit(CStree({"A": 2}), {"A": [0, 1]})
    >>> round(log_likelihood(coin, {"A": [1, 1, 1]}), 4)
    -2.0794
    """
    refuse_new_bins(distribution, data, options)
    distribution = as_distribution(distribution)
    counts = edge_counts(distribution.layout, model_table(distribution.layout, data, **options))
    with np.errstate(divide="ignore"):
        logs = np.log(distribution.values[counts > 0].astype(float))
    return float((counts[counts > 0] * logs).sum())
