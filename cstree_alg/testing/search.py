"""Asking a strategy for its simplest value of some kind."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from hypothesis import Phase, find, settings
from hypothesis.strategies import SearchStrategy

Value = TypeVar("Value")


def simplest(
    strategy: SearchStrategy[Value],
    condition: Callable[[Value], object] = lambda _: True,
    *,
    tries: int = 2000,
    seed: int = 0,
) -> Value:
    """A value that meets a condition and shrinks no further: Hypothesis's `find`, made repeatable.

    It need not be the smallest of all. `NoSuchExample` is raised after `tries` draws, which proves
    nothing; `cstree_alg.verify` settles a whole space.

    >>> from cstree_alg.testing import stagings
    >>> simplest(stagings(2)).n_stages
    1
    """
    phases = [Phase.generate, Phase.shrink]
    options = settings(max_examples=tries, phases=phases, database=None, deadline=None)
    return find(
        strategy, lambda value: bool(condition(value)), settings=options, random=Random(seed)
    )
