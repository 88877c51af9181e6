"""One tree from each orbit or each equivalence class of a space, lazily and in constant memory."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from math import factorial, prod
from operator import itemgetter

from cstree_alg.enumeration.boxes import Cards
from cstree_alg.enumeration.canonical import Relation, check_relation, least_stages, stages_of
from cstree_alg.enumeration.orbits import OutcomeOrbits, outcome_orbits
from cstree_alg.enumeration.orders import arrangements
from cstree_alg.enumeration.spaces import CStrees, staging_rows, trees_of
from cstree_alg.enumeration.stagings import Stagings
from cstree_alg.errors import LimitError
from cstree_alg.independence.orders import Orders
from cstree_alg.model.cstree import CStree
from cstree_alg.model.variables import Variable
from cstree_alg.progress import Progress, no_progress

_STEP = 4096
"""Trees between two reports of progress."""


@dataclass(frozen=True)
class Representatives:
    """What `CStrees.up_to` returns. It can be iterated any number of times.

    >>> from cstree_alg.enumeration.spaces import cstrees
    >>> len(list(cstrees(3).up_to("symmetry"))), len(list(cstrees(3).up_to("equivalence")))
    (12, 29)
    """

    space: CStrees
    relation: Relation

    def __post_init__(self) -> None:
        check_relation(self.relation)

    @cached_property
    def _renamings(self) -> int:
        """The causal orders that share one arrangement of the numbers of outcomes."""
        return prod(map(factorial, Counter(self.space.cards).values()))

    @property
    def most(self) -> int:
        """An upper bound on the number of representatives: the trees that are considered."""
        if self.relation == "symmetry":
            return self.space.count // self._renamings
        return 1 if self.space.max_context == 0 else self.space.count

    def __iter__(self) -> Iterator[CStree]:
        return self.trees()

    def trees(self, *, progress: Progress = no_progress) -> Iterator[CStree]:
        """The representatives, with reports of how many trees of the space they account for."""
        done, total = 0, self.space.count
        batches = self._orbits() if self.relation == "symmetry" else self._classes()
        for trees, covered in batches:
            yield from trees
            done += covered
            progress(done, total)

    def _order(self, cards: Cards) -> tuple[Variable, ...]:
        """The first causal order with these numbers of outcomes."""
        pools = {card: [v for v in self.space.variables if v.card == card] for card in set(cards)}
        return tuple(pools[card].pop(0) for card in cards)

    def _in_order(self, order: tuple[Variable, ...]) -> Iterator[list[CStree]]:
        levels = self.space.levels(order)
        size = prod(level.size for level in levels)
        for start in range(0, size, _STEP):
            yield list(trees_of(order, staging_rows(levels, start, min(start + _STEP, size))))

    def _tabulated(self, cards: Cards) -> OutcomeOrbits | None:
        if self.space.max_context is not None or min(cards) < 2:
            return None
        try:
            orbits = outcome_orbits(cards)
        except LimitError:
            return None
        return orbits if orbits.exact else None

    def _orbits(self) -> Iterator[tuple[Iterator[CStree], int]]:
        """Renaming variables fixes the order, up to its numbers of outcomes."""
        for cards in arrangements(self.space.cards):
            order, orders = self._order(cards), self._renamings
            if orbits := self._tabulated(cards):
                levels = self.space.levels(order)
                for ranks, weights in map(orbits.shard, range(orbits.n_shards)):
                    columns = map(Stagings.take, levels, ranks.T)
                    yield trees_of(order, zip(*columns, strict=True)), orders * int(weights.sum())
            else:
                for trees in self._in_order(order):
                    yield (t for t in trees if least_stages(t) == stages_of(t)), orders * len(trees)

    def _classes(self) -> Iterator[tuple[Iterator[CStree], int]]:
        """A class has at most one tree in an order, so take the tree whose order comes first."""
        listed = self.space.variables
        for trees in self._in_order(listed):
            yield iter(trees), len(trees)
        if self.space.max_context == 0:  # every tree is the model of complete independence
            yield iter(()), self.space.count - 1
            return
        for cards in arrangements(self.space.cards):
            orders = self._later_orders(cards)
            for trees in self._in_order(self._order(cards)):
                for tree in trees:
                    yield self._first_renamings(tree, orders), len(orders)

    def _later_orders(self, cards: Cards) -> dict[tuple[int, ...], tuple[Variable, ...]]:
        """The orders with these cards, but for the listed one, keyed by places in the list."""
        listed = self.space.variables
        return {
            places: tuple(listed[i] for i in places)
            for places in permutations(range(len(listed)))
            if tuple(listed[i].card for i in places) == cards and places != tuple(sorted(places))
        }

    @staticmethod
    def _first_renamings(
        tree: CStree, orders: dict[tuple[int, ...], tuple[Variable, ...]]
    ) -> Iterator[CStree]:
        """Renaming a tree renames its class, so the class is found once for all the orders."""
        fitting = Orders(tree).orders(range(len(tree.cards))) if orders else ()
        moves = [itemgetter(*order) for order in fitting]
        for places, order in orders.items():
            if all(move(places) >= places for move in moves):
                yield from trees_of(order, [tree.stagings])
