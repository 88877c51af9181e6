"""Causal orders as paths through sets of variables.

A variable's best staging depends on which variables precede it, but not on their order. So the best
order is a longest path from the empty set to the full one, adding one variable at each step.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, pairwise
from operator import or_

import numpy as np

from cstree_alg.errors import InputError, LimitError
from cstree_alg.model.variables import quoted, unknown_name

MAX_STEPS = 20 << 19
"""The most pairs (variable, set of predecessors): all those of 20 variables."""


def precedence(
    names: Sequence[str], order: Iterable[str], before: Iterable[tuple[str, str]]
) -> list[int]:
    """For each column, a mask of the columns that must precede it."""
    if isinstance(order, str):
        raise InputError(f"Give the order as a list of names, not as the text {order!r}.")
    chain, pairs = list(map(str, order)), list(before)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"`before` lists pairs (earlier, later) of names, not {pair!r}.")
    pairs = [*((str(earlier), str(later)) for earlier, later in pairs), *pairwise(chain)]
    for name in (*chain, *(name for pair in pairs for name in pair)):
        if name not in names:
            raise unknown_name(name, names, "column")
    sorter, required = TopologicalSorter[str](), [0] * len(names)
    for earlier, later in pairs:
        sorter.add(later, earlier)
        required[names.index(later)] |= 1 << names.index(earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " before ".join(map(quoted, error.args[1]))
        raise InputError(f"No order has {cycle}; list each variable once.") from None
    return required


def constants_last(required: Sequence[int], cards: Sequence[int]) -> list[int]:
    """`required`, with a fixed place for each constant column that nothing has to follow.

    Its place does not change any score, and leaving it free would double the search.
    """
    followed = reduce(or_, required)
    last = [v for v, card in enumerate(cards) if card == 1 and not followed >> v & 1]
    earlier, pinned = (1 << len(cards)) - 1 - sum(1 << v for v in last), list(required)
    for variable in last:
        pinned[variable] = earlier
        earlier |= 1 << variable
    return pinned


def first_order(required: Sequence[int]) -> list[int]:
    """The order of the columns, as far as `required` allows."""
    order, waiting, placed = [], list(range(len(required))), 0
    while waiting:
        order.append(next(v for v in waiting if not required[v] & ~placed))
        waiting.remove(order[-1])
        placed |= 1 << order[-1]
    return order


def prefixes(order: Sequence[int]) -> dict[int, int]:
    """For each variable of an order, the mask of its predecessors."""
    return dict(zip(order, accumulate((1 << v for v in order), initial=0), strict=False))


class Orders:
    """The orders in which each variable `v` comes after those in the mask `required[v]`.

    Step `s` adds `variables[s]` to the set `masks[s]`.
    """

    def __init__(self, required: Sequence[int], most_steps: int = MAX_STEPS) -> None:
        sets = np.zeros(1, np.int32 if len(required) < 31 else object)
        self._layers: list[tuple[slice, np.ndarray, np.ndarray, np.ndarray]] = []
        masks, variables, start = [], [], 0
        for _ in required:
            ready = [np.flatnonzero(sets & (r | 1 << v) == r) for v, r in enumerate(required)]
            sources = np.concatenate(ready).astype(np.int32)
            if start + len(sources) > most_steps:
                raise LimitError(
                    f"These orders have more than {most_steps:,} pairs of a variable and its "
                    "predecessors; fix more of the order, or use the method local."
                )
            added = np.repeat(np.arange(len(ready), dtype=np.int16), list(map(len, ready)))
            reached = np.concatenate([sets[own] | 1 << v for v, own in enumerate(ready)])
            by_target = np.argsort(reached, kind="stable")
            sources, reached = sources[by_target], reached[by_target]
            ends = np.flatnonzero(np.r_[True, reached[1:] != reached[:-1], True])
            self._layers.append((slice(start, start + len(sources)), sources, ends[:-1], ends[1:]))
            masks.append(sets[sources])
            variables.append(added[by_target])
            sets, start = reached[ends[:-1]], start + len(sources)
        self.masks, self.variables = np.concatenate(masks), np.concatenate(variables)
        by_variable = np.argsort(self.variables, kind="stable")
        self.steps_of = np.split(by_variable, np.cumsum(np.bincount(self.variables))[:-1])

    @property
    def pools(self) -> list[int]:
        """For each variable, the mask of all that may precede it."""
        return [int(np.bitwise_or.reduce(self.masks[steps])) for steps in self.steps_of]

    def best(self, scores: np.ndarray) -> list[int]:
        """The steps of the order whose steps' scores have the greatest sum."""
        values = [np.zeros(1)]
        for steps, sources, starts, _ in self._layers:
            values.append(np.maximum.reduceat(values[-1][sources] + scores[steps], starts))
        path, target = [], 0
        for (steps, sources, starts, ends), before in zip(
            self._layers[::-1], values[-2::-1], strict=True
        ):
            into = slice(starts[target], ends[target])
            totals = before[sources[into]] + scores[steps][into]
            # Among ties, the last column goes last.
            step = into.start + int(np.flatnonzero(totals >= totals.max() - 1e-9)[-1])
            path.append(steps.start + step)
            target = sources[step]
        return path[::-1]
