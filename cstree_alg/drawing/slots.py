"""The heights in a layered drawing: an order with few crossings, and then level edges."""

from bisect import bisect, insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise, product
from math import inf


@dataclass(eq=False, slots=True)
class Slot:
    """The room of a node, a label or a passing edge in one column."""

    width: float = 0
    above: float = 3
    below: float = 3
    passing: bool = False
    """Whether this is part of an edge."""
    y: float = 0
    before: list["Slot"] = field(default_factory=list)
    after: list["Slot"] = field(default_factory=list)


def _crossings(columns: Sequence[list[Slot]]) -> int:
    total = 0
    for slots in columns:
        seen: list[float] = []
        for slot in slots:
            for y in sorted(other.y for other in slot.after):
                total += len(seen) - bisect(seen, y)
                insort(seen, y)
    return total


def _mean(slots: Sequence[Slot], default: float) -> float:
    if len(slots) == 1:
        return slots[0].y
    return sum(slot.y for slot in slots) / len(slots) if slots else default


def _settle(slots: Sequence[Slot], wishes: Sequence[float]) -> None:
    """Put slots in order as near their wishes as room allows, by pooling adjacent violators."""
    offsets = list(accumulate((a.below + b.above for a, b in pairwise(slots)), initial=0.0))
    pools: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=False):
        total, size = wish - offset, 1
        while pools and pools[-1][0] * size > total * pools[-1][1]:
            last = pools.pop()
            total, size = total + last[0], size + last[1]
        pools.append((total, size))
    shifts = (total / size for total, size in pools for _ in range(size))
    for slot, offset, shift in zip(slots, offsets, shifts, strict=False):
        slot.y = offset + shift


def _swap_neighbours(slots: list[Slot]) -> None:
    """Exchange adjacent slots of a column wherever that removes crossings."""
    heights = [slot.y for slot in slots]
    for i in (*range(len(slots) - 1), *reversed(range(len(slots) - 2))):
        upper, lower = slots[i : i + 2]
        pairs = (*product(upper.before, lower.before), *product(upper.after, lower.after))
        if sum((a.y > b.y) - (a.y < b.y) for a, b in pairs) > 0:
            slots[i : i + 2] = lower, upper
    _settle(slots, heights)


def untangle(columns: list[list[Slot]]) -> None:
    """Order each column to avoid crossings, by the mean height of each slot's neighbours."""
    rounds = max(2, min(12, 20_000 // sum(map(len, columns))))
    for slots in columns:
        _settle(slots, [0] * len(slots))
    best = None
    for sweep in range(rounds):
        for slots in columns[:: -1 if sweep % 2 else 1]:
            wishes = {s: _mean(s.after if sweep % 2 else s.before, s.y) for s in slots}
            slots.sort(key=wishes.__getitem__)
            _settle(slots, [wishes[slot] for slot in slots])
        for slots in columns:
            _swap_neighbours(slots)
        crossings = _crossings(columns)
        if best is None or crossings < best[0]:
            best = crossings, [[(slot, slot.y) for slot in slots] for slots in columns]
        if not crossings:
            break
    assert best is not None
    for slots, kept in zip(columns, best[1], strict=True):
        slots[:] = [slot for slot, _ in kept]
        for slot, y in kept:
            slot.y = y


def _runs(columns: Sequence[list[Slot]]) -> dict[Slot, Slot]:
    """For each slot, the first of its run: a stretch of one edge that crosses no other run."""
    first = {slot: slot for slots in columns for slot in slots}
    for slots in columns:
        lowest = -inf
        for slot in slots:
            if slot.passing and (following := slot.after[0]).passing and following.y > lowest:
                first[following], lowest = first[slot], following.y
    return first


def straighten(columns: Sequence[list[Slot]]) -> None:
    """Make each run level, and bring it near its neighbours without changing any column's order.

    Pushing runs down until none overlaps gives one valid drawing, and pushing them up another.
    Their average is valid too, and favours neither direction.
    """
    first = _runs(columns)
    neighbours: dict[Slot, list[Slot]] = {run: [] for run in first.values()}
    over: dict[Slot, dict[Slot, float]] = {run: {} for run in neighbours}
    for slot, run in first.items():
        neighbours[run] += (first[s] for s in slot.before + slot.after if first[s] is not run)
    for upper, lower in (pair for slots in columns for pair in pairwise(slots)):
        gaps = over[first[lower]]
        gaps[first[upper]] = max(gaps.get(first[upper], 0), upper.below + lower.above)
    runs = list(TopologicalSorter(over).static_order())
    rules = [(upper, lower, gap) for lower in runs for upper, gap in over[lower].items()]
    for _ in range(max(3, min(80, 60_000 // len(runs)))):
        down = {run: (run.y + 2 * _mean(neighbours[run], run.y)) / 3 for run in runs}
        up = dict(down)
        for upper, lower, gap in rules:
            down[lower] = max(down[lower], down[upper] + gap)
        for upper, lower, gap in reversed(rules):
            up[upper] = min(up[upper], up[lower] - gap)
        for run in runs:
            run.y = (down[run] + up[run]) / 2
    for slot, run in first.items():
        slot.y = run.y
