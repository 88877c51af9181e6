"""A distribution as a product of small tables. Sets of variables are bit masks."""

from functools import cached_property

import numpy as np

from cstree_alg.numeric.levels import FREE, Level

_REMEMBERED = 256


class Factor:
    """Some cells of a level: the probability of its variable in them, and 1 outside them."""

    def __init__(self, level: int, cells: Level, probabilities: np.ndarray) -> None:
        """`probabilities` has a row for each cell of the whole level, and then a row of ones."""
        self.level, self.cells, self._probabilities = level, cells, probabilities
        self.variables = (*cells.parents, level)
        self.scope = sum(1 << v for v in self.variables)
        self._restricted: dict[tuple[int | None, ...], Factor | None] = {}

    def given(self, fixed: dict[int, int]) -> "Factor | None":
        """The factor of the cells that agree with `fixed`, if there are any."""
        key = tuple(map(fixed.get, self.cells.parents))
        if key in self._restricted:
            return self._restricted[key]
        cells = self.cells.given(fixed)
        factor = Factor(self.level, cells, self._probabilities) if len(cells.numbers) else None
        if len(self._restricted) < _REMEMBERED and len(cells.numbers) < _REMEMBERED:
            self._restricted[key] = factor
        return factor

    @cached_property
    def fixings(self) -> dict[int, int]:
        """For each variable, the number of cells that fix it."""
        counts = (self.cells.values != FREE).sum(axis=0).tolist()
        return dict(zip(self.variables, [*counts, 0], strict=True))

    @cached_property
    def _dense(self) -> np.ndarray:
        return self._probabilities[self.cells.table]

    def table(self, axes: list[int], cards: tuple[int, ...], rows: np.ndarray) -> np.ndarray:
        """The values with an axis for each of `axes`, and one for the rows, which give the rest."""
        if self.cells.size <= _REMEMBERED and (len(rows) == 1 or len(axes) == len(self.variables)):
            row = rows[0]
            left = [v for v in self.variables if v in axes]
            index = (slice(None) if v in axes else row[v] for v in self.variables)
            return self._dense[*index, None].transpose(*map(left.index, axes), -1)
        columns = {v: rows[:, v] for v in self.variables}
        for place, v in enumerate(axes):
            columns[v] = np.arange(cards[v]).reshape(-1, *[1] * (len(axes) - place))
        shape = np.broadcast_shapes((1,), *(columns[v].shape for v in self.cells.parents))
        return self._probabilities[self.cells.locate(columns, shape), columns[self.level]]


def level_factors(level: int, cells: Level, probabilities: np.ndarray) -> list[Factor]:
    """Factors whose product is the probability of a variable given its predecessors."""
    padded = np.vstack([probabilities, np.ones_like(probabilities[:1])])
    return [Factor(level, group, padded) for group in cells.groups]
