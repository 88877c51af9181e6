"""Tilings whose faces fix at most two variables, for any number of variables.

Disjoint faces fix some variable differently, so the pairs of variables that the faces fix meet one
another. Three pairs that form a triangle leave a node uncovered. So, unless the box is one face,
all faces fix a common *root* variable, and each outcome of the root is a face or is split by one
other variable. A tiling that splits every outcome by the same variable has two roots; it is listed
under the earlier one.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from cstree_alg.enumeration.boxes import Cards
from cstree_alg.model.staging import Face


def count_shallow(cards: Cards, bound: int, weight: Any) -> Any:
    """The sum of `weight` to the number of faces, over the tilings for a `bound` of at most 2."""
    kinds = Counter(cards)
    one_split = sum(n * weight**card for card, n in kinds.items())
    if bound < 2:
        return weight + bound * one_split
    rooted = sum(n * (weight + one_split - weight**card) ** card for card, n in kinds.items())
    repeats = sum(
        (n * m if a < b else n * (n - 1) // 2) * weight ** (a * b)
        for a, n in kinds.items()
        for b, m in kinds.items()
        if a < b or (a == b and n > 1)
    )
    return weight + rooted - repeats


class ShallowTilings:
    """Ranks the tilings for a `bound` of at most 2.

    Under one root, a tiling is a number in base n with a digit for each outcome: 0 leaves the
    outcome whole, and d splits it by the variable d places after the root, cyclically.
    """

    def __init__(self, cards: Cards, bound: int) -> None:
        self._cards = cards
        self._base = len(cards) if bound == 2 else 1
        sizes = [self._base**card - self._n_repeats(root) for root, card in enumerate(cards)]
        self._starts = list(accumulate(sizes if bound else [], initial=1))
        self.count = self._starts[-1]

    def _n_repeats(self, root: int) -> int:
        return root if self._base > 1 else 0

    def _repeats(self, root: int) -> range:
        """The numbers under `root` whose tilings are listed under an earlier root."""
        ones = sum(self._base**x for x in range(self._cards[root]))
        return range((self._base - self._n_repeats(root)) * ones, self._base * ones, ones)

    def unrank(self, rank: int) -> list[Face]:
        """The faces of one tiling."""
        if rank == 0:
            return [()]
        root = bisect_right(self._starts, rank) - 1
        number = rank - self._starts[root]
        for repeat in self._repeats(root):
            number += repeat <= number
        faces: list[Face] = []
        for x in range(self._cards[root]):
            number, digit = divmod(number, self._base)
            other = (root + digit) % len(self._cards)
            for y in range(self._cards[other]) if digit else [x]:
                faces.append(tuple(sorted({(root, x), (other, y)})))
        return faces

    def rank(self, faces: Iterable[Face]) -> int:
        """The inverse of `unrank`."""
        contexts = list(map(dict, faces))
        if contexts == [{}]:
            return 0
        root = min(set(contexts[0]).intersection(*contexts))
        digits = {
            context[root]: max((i - root) % len(self._cards) for i in context)
            for context in contexts
        }
        number = sum(digit * self._base**x for x, digit in digits.items())
        return self._starts[root] + number - sum(repeat < number for repeat in self._repeats(root))
