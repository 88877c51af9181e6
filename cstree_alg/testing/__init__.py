"""Hypothesis strategies and assertions for testing code that works with CStrees."""

from cstree_alg.testing.levels import stagings
from cstree_alg.testing.trees import (
    cstrees,
    general_staged_trees,
    staged_trees,
    statements,
    variables,
)

__all__ = ["cstrees", "general_staged_trees", "staged_trees", "stagings", "statements", "variables"]
