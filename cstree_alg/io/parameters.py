"""The parameters in a model file. They are apart so that a plain model is read without numpy."""

from collections.abc import Sequence
from fractions import Fraction

from cstree_alg.io.model_entries import ParameterEntry
from cstree_alg.model.context import Context
from cstree_alg.model.measures import Model
from cstree_alg.numeric.distribution import Distribution
from cstree_alg.numeric.layout import Stage


def parameter_entries(distribution: Distribution) -> list[ParameterEntry]:
    """One entry for each stage."""
    entries = []
    for (stage, vector), seen in zip(distribution.items(), distribution.observed, strict=True):
        numbers = [p if isinstance(p, float) else str(p) for p in vector]
        context = dict(stage.context)
        entries.append(ParameterEntry(stage.variable, context, numbers, stage.regime, not seen))
    return entries


def distribution_from(model: Model, entries: Sequence[ParameterEntry]) -> Distribution:
    """The inverse of `parameter_entries`, for entries in any order."""
    stages = [Stage(entry.variable, Context(entry.context), entry.regime) for entry in entries]
    vectors = ([Fraction(p) if isinstance(p, str) else p for p in e.probabilities] for e in entries)
    unobserved = (stage for stage, entry in zip(stages, entries, strict=True) if entry.unobserved)
    return Distribution.from_items(model, zip(stages, vectors, strict=True), unobserved=unobserved)
