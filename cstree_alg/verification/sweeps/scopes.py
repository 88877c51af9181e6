"""What a sweep ranges over, and how that is cut into portions that can be run anywhere.

A portion is a few numbers from which its trees are rebuilt, the same on every machine.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import factorial, prod

import numpy as np

from cstree_alg.enumeration.boxes import Cards, describe
from cstree_alg.enumeration.orbits import MOST_PERMUTED, SHARD_SIZE, outcome_orbits
from cstree_alg.enumeration.orders import arrangements
from cstree_alg.enumeration.spaces import CStrees
from cstree_alg.enumeration.stagings import all_stagings, fixed_masks
from cstree_alg.model.cstree import CStree

MAX_LISTED_NODES = 27
"""Past this many nodes in a level of three or more predecessors, a space is not even counted."""

SAMPLES_PER_PORTION = 256

ORBITS_PER_TREE = 100
"""About how many orbits are listed, as arrays, in the time that one tree takes as a value."""

Masks = tuple[Cards, np.ndarray, np.ndarray]
"""The arguments of a `Batch`: cards, masks and weights."""


@dataclass(frozen=True)
class Orbits:
    """One part of a shard of the trees in one arrangement of the numbers of outcomes."""

    family: CStrees
    cards: Cards
    shard: int
    part: int
    parts: int

    def _rows(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        ranks, weights = outcome_orbits(self.cards).shard(self.shard)
        ranks, weights = ranks[self.part :: self.parts], weights[self.part :: self.parts]
        levels = range(len(self.cards))
        masks = np.concatenate([fixed_masks(self.cards[:k])[ranks[:, k]].T for k in levels])
        if self.family.max_context is not None:
            kept = (np.bitwise_count(masks) <= self.family.max_context).all(axis=0)
            ranks, masks, weights = ranks[kept], masks[:, kept], weights[kept]
        orders = prod(map(factorial, Counter(self.cards).values()))
        return ranks, masks, weights * orders

    def masks(self) -> Iterator[Masks]:
        """The trees as arrays."""
        _, masks, weights = self._rows()
        yield self.cards, masks, weights

    def weighted_trees(self) -> Iterator[tuple[CStree, int]]:
        """The trees as values, each with the number of labelled trees that it stands for."""
        unused = list(self.family.variables)
        variables = tuple(unused.pop([v.card for v in unused].index(c)) for c in self.cards)
        levels = [all_stagings(self.cards[:k]) for k in range(len(self.cards))]
        ranks, _, weights = self._rows()
        for row, weight in zip(ranks.tolist(), weights.tolist(), strict=True):
            stagings = (level[rank] for level, rank in zip(levels, row, strict=True))
            yield CStree.from_stagings(variables, stagings), weight


def tree_masks(tree: CStree) -> list[int]:
    """For each node, level by level, the variables that its stage fixes, as bits."""
    masks = []
    for staging in tree.stagings:
        fixed = [sum(1 << j for j, _ in stage) for stage in staging.stages]
        masks += [fixed[number] for number in staging.stage_vector]
    return masks


class _Listed:
    """A portion of labelled trees, each of which stands for itself."""

    def trees(self) -> Iterator[CStree]:
        raise NotImplementedError

    def masks(self) -> Iterator[Masks]:
        """The trees as arrays, with the variables of each renamed by position."""
        groups: dict[Cards, list[list[int]]] = {}
        for tree in self.trees():
            groups.setdefault(tree.cards, []).append(tree_masks(tree))
        for cards, rows in groups.items():
            yield cards, np.array(rows, np.uint8).T, np.ones(len(rows), np.int64)

    def weighted_trees(self) -> Iterator[tuple[CStree, int]]:
        """The trees as values, each with weight 1."""
        return ((tree, 1) for tree in self.trees())


@dataclass(frozen=True)
class Ranks(_Listed):
    """The trees in a range of ranks."""

    family: CStrees
    start: int
    stop: int

    def trees(self) -> Iterator[CStree]:
        return self.family.between(self.start, self.stop)


@dataclass(frozen=True)
class Draws(_Listed):
    """Uniformly random trees from one stream of a seed."""

    family: CStrees
    seed: int
    stream: int
    n: int

    def trees(self) -> Iterator[CStree]:
        rng = np.random.default_rng([self.seed, self.stream])
        return (self.family.sample(rng) for _ in range(self.n))


@dataclass(frozen=True)
class Given(_Listed):
    """Trees that are spelled out."""

    listed: tuple[CStree, ...]

    def trees(self) -> Iterator[CStree]:
        return iter(self.listed)


Portion = Orbits | Ranks | Draws | Given


@dataclass(frozen=True)
class Scope:
    """A space of trees, in full or as a sample. With `symmetry`, only one tree of each orbit."""

    family: CStrees
    symmetry: bool = True
    sample: int | None = None
    seed: int = 0

    def __str__(self) -> str:
        cards, bound = self.family.cards, self.family.max_context
        text = "1 binary variable" if cards == (2,) else describe(cards)
        if bound is not None:
            text += f", contexts of at most {bound}"
        if self.sample is None:
            return text
        return f"a sample of {self.sample:,} on {text} (seed {self.seed})"

    @cached_property
    def size(self) -> float:
        """About how many trees are visited. Infinite if the space is too large to count quickly."""
        if self.sample is not None:
            return self.sample
        cards = sorted(self.family.cards)
        huge = len(cards) > 3 and prod(cards[1:]) > MAX_LISTED_NODES
        if huge and (self.symmetry or self.family.max_context is None):
            return float("inf")
        if not self.symmetry:
            return self.family.count
        permuted = (card for card in cards[1:] if card <= MOST_PERMUTED)
        relabellings = prod(map(factorial, [*Counter(cards).values(), *permuted]))
        return CStrees(self.family.variables).count // relabellings + 1

    def cheapest(self) -> "Scope":
        """Without symmetry, if that is quicker: orbits are listed before the bound applies."""
        if self.family.max_context is None or self.sample is not None:
            return self
        plain = replace(self, symmetry=False)
        return plain if plain.size * ORBITS_PER_TREE < self.size else self

    def portions(self, per_task: int) -> Iterator[tuple[Portion, int]]:
        """Portions of at most `per_task` trees, each with its size."""
        if self.sample is not None:
            for stream, start in enumerate(range(0, self.sample, SAMPLES_PER_PORTION)):
                n = min(SAMPLES_PER_PORTION, self.sample - start)
                yield Draws(self.family, self.seed, stream, n), n
        elif self.symmetry:
            yield from self._orbits(per_task)
        else:
            for start in range(0, self.family.count, per_task):
                stop = min(start + per_task, self.family.count)
                yield Ranks(self.family, start, stop), stop - start

    def _orbits(self, per_task: int) -> Iterator[tuple[Portion, int]]:
        for cards in arrangements(self.family.cards):
            total = outcome_orbits(cards).n_representatives
            for shard, start in enumerate(range(0, total, SHARD_SIZE)):
                size = min(SHARD_SIZE, total - start)
                parts = -(-size // per_task)
                for part in range(parts):
                    yield Orbits(self.family, cards, shard, part, parts), -(-size // parts)
