"""All CStrees on some variables, over all causal orders, as a family that is never stored."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import prod
from typing import TYPE_CHECKING, Any

from cstree_alg.enumeration.boxes import Cards, as_bound, as_cards
from cstree_alg.enumeration.orders import order_sums
from cstree_alg.enumeration.stagings import Stagings, level_stagings
from cstree_alg.errors import InputError, expect_model, whole
from cstree_alg.model.cstree import CStree
from cstree_alg.model.staging import Staging
from cstree_alg.model.variables import Variable, VariablesLike, as_variables, numbered_variables
from cstree_alg.numeric.seeds import Rng, generator

if TYPE_CHECKING:
    from cstree_alg.enumeration.canonical import Relation
    from cstree_alg.enumeration.representatives import Representatives

SpaceLike = int | Iterable[int] | VariablesLike
"""A number of binary variables, numbers of outcomes, or named variables."""


def space_variables(space: SpaceLike) -> tuple[Variable, ...]:
    """The variables of a space; X1, X2, … unless they are named."""
    if isinstance(space, CStrees) and space.max_context is not None:
        raise InputError("Give this family's `.variables` as the space, and its bound separately.")
    if isinstance(space, Mapping | CStrees):
        return as_variables(space)
    given: Any = list(space) if isinstance(space, Iterable) else space
    if isinstance(given, list) and any(isinstance(item, Variable) for item in given):
        return as_variables(given)
    return numbered_variables(as_cards(given, least=1))


def space_cards(space: SpaceLike) -> Cards:
    """The numbers of outcomes of a space's variables."""
    return tuple(variable.card for variable in space_variables(space))


def trees_of(
    variables: tuple[Variable, ...], rows: Iterable[tuple[Staging, ...]]
) -> Iterator[CStree]:
    """A tree for each row of stagings, which must fit the variables: nothing is checked."""
    new = CStree.__new__
    for stagings in rows:
        tree = new(CStree)
        fields = tree.__dict__
        fields["variables"], fields["stagings"] = variables, stagings
        yield tree


def _digits(number: int, levels: Sequence[Stagings]) -> list[int]:
    digits = []
    for level in reversed(levels):
        number, digit = divmod(number, level.size)
        digits.append(digit)
    return digits[::-1]


@dataclass(frozen=True)
class CStrees:
    """The family that `cstrees` returns.

    Trees are ranked by causal order, lexicographically, and then by their stagings, with the last
    level varying fastest.
    """

    variables: tuple[Variable, ...]
    max_context: int | None = None

    @property
    def cards(self) -> Cards:
        """The numbers of outcomes of `variables`."""
        return tuple(variable.card for variable in self.variables)

    def _level(self, before: Cards, card: int) -> Stagings:
        return level_stagings(before, self.max_context if card > 1 else 0)

    def levels(self, order: Sequence[Variable]) -> list[Stagings]:
        """The stagings that each variable can have in a causal order."""
        cards = tuple(variable.card for variable in order)
        return [self._level(cards[:k], cards[k]) for k in reversed(range(len(cards)))][::-1]

    @cached_property
    def _sums(self) -> dict[Cards, int]:
        return order_sums(self.cards, lambda before, card: self._level(before, card).size)

    @property
    def count(self) -> int:
        """The number of trees."""
        return self._sums[()]

    def _blocks(self, before: Cards, rest: Iterable[Variable]) -> dict[int, tuple[int, int]]:
        """For each card that can come next: its stagings, and the ways to finish after it."""
        return {
            card: (self._level(before, card).size, self._sums[tuple(sorted((*before, card)))])
            for card in {variable.card for variable in rest}
        }

    def _locate(self, rank: int) -> tuple[tuple[Variable, ...], int]:
        """The causal order that holds a rank, and the rank within that order."""
        order: list[Variable] = []
        before: Cards = ()
        rest, scale = list(self.variables), 1
        while rest:
            blocks = self._blocks(before, rest)
            sizes = {card: scale * own * later for card, (own, later) in blocks.items()}
            place = 0
            while rank >= sizes[rest[place].card]:
                rank -= sizes[rest[place].card]
                place += 1
            order.append(rest.pop(place))
            scale *= blocks[order[-1].card][0]
            before += (order[-1].card,)
        return tuple(order), rank

    def unrank(self, rank: int) -> CStree:
        """The tree with a given rank, from 0 to `count` − 1."""
        if whole(rank, "A rank", 0) >= self.count:
            raise InputError("A rank must be less than the `count` of the space.")
        order, offset = self._locate(int(rank))
        levels = self.levels(order)
        pairs = zip(levels, _digits(offset, levels), strict=True)
        return CStree.from_stagings(order, (level[digit] for level, digit in pairs))

    def rank(self, tree: CStree) -> int:
        """The inverse of `unrank`."""
        expect_model(tree, CStree)
        tree = tree.aligned_with(self.variables)
        rest, scale, start, offset = list(self.variables), 1, 0, 0
        for variable, staging in zip(tree.variables, tree.stagings, strict=True):
            blocks, place = self._blocks(staging.cards, rest), rest.index(variable)
            start += scale * sum(prod(blocks[other.card]) for other in rest[:place])
            level = self._level(staging.cards, rest.pop(place).card)
            scale *= level.size
            offset = offset * level.size + level.rank(staging)
        return start + offset

    def sample(self, rng: Rng = None) -> CStree:
        """One exactly uniform tree. Pass one `Generator`, not one seed, to draw several."""
        source, bits = generator(rng), self.count.bit_length()
        while True:
            rank = int.from_bytes(source.bytes(bits // 8 + 1)) % (1 << bits)
            if rank < self.count:
                return self.unrank(rank)

    def between(self, start: int, stop: int) -> Iterator[CStree]:
        """The trees with ranks from `start` up to `stop`, at about a microsecond each."""
        start, stop = whole(start, "start", 0), min(whole(stop, "stop", 0), self.count)
        return chain.from_iterable(self._by_order(start, stop))

    def _by_order(self, start: int, stop: int) -> Iterator[Iterator[CStree]]:
        while start < stop:
            order, offset = self._locate(start)
            levels = self.levels(order)
            length = min(stop - start, prod(level.size for level in levels) - offset)
            yield trees_of(order, staging_rows(levels, offset, offset + length))
            start += length

    def __len__(self) -> int:
        """`count`, as far as Python's limit of 2**63 allows."""
        return self.count

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[CStree]:
        return self.between(0, self.count)

    def __contains__(self, tree: object) -> bool:
        if not isinstance(tree, CStree):
            return False
        try:
            levels = self.levels(tree.aligned_with(self.variables).variables)
        except InputError:
            return False
        return all(staging in level for staging, level in zip(tree.stagings, levels, strict=True))

    def up_to(self, relation: Relation) -> Representatives:
        """One tree from each orbit under relabelling, or from each equivalence class."""
        from cstree_alg.enumeration.representatives import Representatives

        return Representatives(self, relation)


def staging_rows(
    levels: Sequence[Stagings], start: int, stop: int
) -> Iterator[tuple[Staging, ...]]:
    """A range of the product of some levels, the last varying fastest."""
    *earlier, last = levels
    digits, head = [-1] * len(earlier), [Staging(())] * len(earlier)
    for number in range(start // last.size, -(-stop // last.size)):
        for k, digit in enumerate(_digits(number, earlier)):
            if digit != digits[k]:
                digits[k], head[k] = digit, earlier[k][digit]
        base, fixed = number * last.size, tuple(head)
        for staging in last.between(max(start - base, 0), min(stop - base, last.size)):
            yield (*fixed, staging)


def cstrees(space: SpaceLike, *, max_context: int | None = None) -> CStrees:
    """All CStrees on some variables, in every causal order, as a lazy family.

    `space` is a number of binary variables, a list of numbers of outcomes, or named variables. With
    `max_context`, no stage fixes more variables than that. Ranks and samples reach six binary
    variables, and any number when `max_context` is at most 2.

    >>> family = cstrees(3)
    >>> family.count, sum(tree.is_dag() for tree in family)
    (96, 48)
    >>> family.rank(family.unrank(70))
    70
    """
    variables = space_variables(space)
    bound = as_bound(max_context, len(variables) - 1)
    return CStrees(variables, None if bound == len(variables) - 1 else bound)
