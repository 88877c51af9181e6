"""The scores of all ways to split one context on one more variable.

A set of rows has one bit for each. A row that stands for `w` observations is listed once for each
one in the binary expansion of `w`, so that all the rows in a machine word have the same weight.
Large contexts are counted a word at a time; small ones, and those with many outcomes, by rows.
"""

from functools import cached_property

import numpy as np

from cstree_alg.learning.scoring import Scorer, stage_scores

_AT_ONCE = 1 << 17
_WORDS_PER_CELL = 3
"""Counting one cell of a row costs about as much as counting the bits of so many words."""


class Splits:
    """Numbers the pairs (variable, outcome) from `starts[variable]`, and counts rows by them."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.starts = np.cumsum([0, *scorer.cards])
        weights = scorer.weights.astype(np.int64)
        planes = [np.flatnonzero(weights >> b & 1) for b in range(int(weights.max()).bit_length())]
        planes = [np.append(rows, np.full(-len(rows) % 64, -1)) for rows in planes]
        rows = np.concatenate(planes)
        self._columns, self._regimes = scorer.columns.take(rows, axis=1), scorer.regimes[rows]
        self._real = _row_set(rows >= 0)
        self._by_regime = np.array([_row_set(self._regimes == r) for r in range(scorer.n_regimes)])
        self._weights = np.repeat(2.0 ** np.arange(len(planes)), [len(r) // 64 for r in planes])
        self._by_pair: dict[int, np.ndarray] = {}

    def _rows_with(self, pair: int) -> np.ndarray:
        if pair not in self._by_pair:
            variable = self.starts.searchsorted(pair, "right") - 1
            outcome = int(pair - self.starts[variable])
            self._by_pair[pair] = _row_set(self._columns[variable] == outcome)
        return self._by_pair[pair]

    @cached_property
    def _by_word(self) -> np.ndarray:
        return np.stack([self._rows_with(pair) for pair in range(self.starts[-1])], axis=1)

    @cached_property
    def _by_row(self) -> np.ndarray:
        return np.ascontiguousarray(self._columns.T)

    def scores(self, variable: int, context: list[int]) -> np.ndarray:
        """For each pair, the score of `context` and that pair together as a stage of `variable`."""
        rows = self._real
        for pair in context:
            rows = rows & self._rows_with(pair)
        words = rows.nonzero()[0]
        rows, cards = rows[words], self.scorer.cards
        counts = np.zeros((self.scorer.n_regimes, cards[variable], self.starts[-1]))
        cells = int(np.bitwise_count(rows).sum()) * len(cards)
        by_words = len(words) * counts.size <= _WORDS_PER_CELL * cells
        (self._count_words if by_words else self._count_rows)(variable, words, rows, counts)
        return stage_scores(counts, self.scorer.penalty)

    def _count_words(
        self, variable: int, words: np.ndarray, rows: np.ndarray, counts: np.ndarray
    ) -> None:
        step = 1 + _AT_ONCE // counts.size
        for start in range(0, len(words), step):
            own = words[start : start + step]
            pairs = self._by_word[own]
            outcomes = pairs.T[self.starts[variable] : self.starts[variable + 1]]
            groups = (self._by_regime[:, own] & rows[start : start + step])[:, None] & outcomes
            counts += self._weights[own] @ np.bitwise_count(groups[..., None] & pairs)

    def _count_rows(
        self, variable: int, words: np.ndarray, rows: np.ndarray, counts: np.ndarray
    ) -> None:
        bits = np.unpackbits(rows.view(np.uint8)).view(bool).nonzero()[0]
        listed, width = words[bits >> 6] << 6 | bits & 63, len(self.scorer.cards)
        step = 1 + max(_AT_ONCE, counts.size) // width
        for start in range(0, len(listed), step):
            own = listed[start : start + step]
            cells = self._by_row[own] + self.starts[:-1]
            groups = self._regimes[own].astype(np.intp) * counts.shape[1]
            cells += (groups + self._columns[variable, own])[:, None] * counts.shape[2]
            weights = self._weights[own >> 6].repeat(width)
            counts += np.bincount(cells.ravel(), weights, counts.size).reshape(counts.shape)

    def totals(self, scores: np.ndarray) -> np.ndarray:
        """For each variable, the sum over its outcomes along the first axis."""
        return np.add.reduceat(scores, self.starts[:-1])


def _row_set(chosen: np.ndarray) -> np.ndarray:
    return np.packbits(chosen).view(np.uint64)
