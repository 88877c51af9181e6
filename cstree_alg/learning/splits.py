"""The scores of all ways to split one context on one more variable, counted with bit sets.

A set of rows has one bit for each. A row that stands for `w` observations is listed once for each
one in the binary expansion of `w`, so that all the rows in a machine word have the same weight.
"""

import numpy as np

from cstree_alg.learning.scoring import Scorer, stage_scores

_WORDS_AT_ONCE = 1 << 18


class Splits:
    """Numbers the pairs (variable, outcome) from `starts[variable]`, and counts rows by them."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.starts = np.cumsum([0, *scorer.cards])
        weights = scorer.weights.astype(np.int64)
        planes = [np.flatnonzero(weights >> b & 1) for b in range(int(weights.max()).bit_length())]
        planes = [np.append(rows, np.full(-len(rows) % 64, -1)) for rows in planes]
        rows = np.concatenate(planes)

        def row_sets(column: np.ndarray, card: int) -> list[np.ndarray]:
            listed = column[rows]
            return [np.packbits(listed == x).view(np.uint64) for x in range(card)]

        columns = map(row_sets, scorer.columns, scorer.cards)
        self._by_pair = np.array([bits for column in columns for bits in column])
        self._by_word = np.ascontiguousarray(self._by_pair.T)
        self._real = np.packbits(rows >= 0).view(np.uint64)
        self._regimes = np.array(row_sets(scorer.regimes, scorer.n_regimes))
        self._weights = np.repeat(2.0 ** np.arange(len(planes)), [len(r) // 64 for r in planes])

    def scores(self, variable: int, context: list[int]) -> np.ndarray:
        """For each pair, the score of `context` and that pair together as a stage of `variable`."""
        rows = self._real
        for pair in context:
            rows = rows & self._by_pair[pair]
        words = rows.nonzero()[0]
        pairs, weights = self._by_word[words], self._weights[words]
        outcomes = self._by_pair[self.starts[variable] : self.starts[variable + 1], words]
        groups = (self._regimes[:, words] & rows[words])[:, None] & outcomes
        counts = np.empty((*groups.shape[:2], pairs.shape[1]))
        step = max(1, _WORDS_AT_ONCE // max(1, len(groups) * pairs.size))
        for start in range(0, len(outcomes), step):
            chunk = slice(start, start + step)
            counts[:, chunk] = weights @ np.bitwise_count(groups[:, chunk, :, None] & pairs)
        return stage_scores(counts, self.scorer.penalty)

    def totals(self, scores: np.ndarray) -> np.ndarray:
        """For each variable, the sum over its outcomes along the first axis."""
        return np.add.reduceat(scores, self.starts[:-1])
