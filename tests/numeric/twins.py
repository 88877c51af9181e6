"""Slow, literal definitions: every outcome is listed, and every row is walked down the tree."""

from collections import Counter
from itertools import product
from math import prod

from hypothesis import strategies as st

from cstree_alg import InterventionalCStree, StagedTree, testing
from cstree_alg.model.interventional import OBSERVATIONAL

SMALL = {"max_variables": 4, "max_outcomes": 3}
CSTREES = testing.cstrees(**SMALL)
EVENT_TREES = CSTREES | testing.staged_trees(**SMALL)
MODELS = EVENT_TREES | testing.interventional_cstrees(CSTREES)


def outcomes(model):
    return list(product(*(variable.outcomes for variable in model.variables)))


def edge_names(model, outcome, regime=OBSERVATIONAL):
    """The (stage, edge) of each step of a path. Edges with one name share their parameter."""
    if isinstance(model, StagedTree):
        nodes = [outcome[:k] for k in range(len(outcome) + 1)]
        return [(frozenset(model.floret(n[:-1])), model.labels[n]) for n in nodes[1:]]
    interventional = isinstance(model, InterventionalCStree)
    tree = model.tree if interventional else model
    targeted = model.targets.get(regime, {}) if interventional else {}
    row, names = dict(zip(tree.names, outcome, strict=True)), []
    for variable in tree.variables:
        (context,) = (c for c in tree.stages_of(variable.name) if c.is_subcontext_of(row))
        own = regime if context in targeted.get(variable.name, ()) else OBSERVATIONAL
        names.append(((variable.name, context, own), variable.index(row[variable.name])))
    return names


def literal_joint(distribution, regime=OBSERVATIONAL):
    model, vectors = distribution.model, dict(distribution.items())
    if isinstance(model, StagedTree):
        labels = {
            label: p
            for stage, vector in vectors.items()
            for label, p in zip(model.floret(tuple(stage.context.values())), vector, strict=True)
        }
        return {x: prod(labels[edge] for _, edge in edge_names(model, x)) for x in model.leaves}
    return {
        x: prod(vectors[stage][edge] for stage, edge in edge_names(model, x, regime))
        for x in outcomes(model)
    }


def mass(joint, fixed):
    """The probability that the variables at some positions have these labels."""
    return sum(p for x, p in joint.items() if all(x[i] == label for i, label in fixed.items()))


def literal_counts(model, observations):
    """Counts of edges and of stages, from pairs (regime, outcome)."""
    edges = Counter(name for regime, x in observations for name in edge_names(model, x, regime))
    stages = Counter()
    for (stage, _), count in edges.items():
        stages[stage] += count
    return edges, stages


def partial_rows(model):
    """Rows of labels in which any cell may be None."""
    return st.tuples(*(st.none() | st.sampled_from(v.outcomes) for v in model.variables))
