"""A column of measurements, and its discretisation."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from cstree_alg.errors import InputError
from cstree_alg.io.blocks import CodedCells
from cstree_alg.io.labels import NUMBER, cell_label
from cstree_alg.io.sheets import Cells
from cstree_alg.model.variables import quoted

_GAPS = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[,'\s]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[.'\s]\d{3})+(?:,\d*)?"),
}


class NumberColumn:
    """Collects a column as floats. Without `decimal`, the column must show which mark it uses."""

    def __init__(self, name: str, *, decimal: str | None) -> None:
        self.name, self._decimal = name, decimal
        self._chunks: list[np.ndarray] = []
        self._examples: dict[str, str] = {}

    def add(self, cells: Cells) -> None:
        """Take the next cells."""
        cells = list(cells) if isinstance(cells, CodedCells) else cells
        if self._decimal != ",":
            with suppress(ValueError, TypeError, OverflowError):
                numbers = np.array(cells, float)
                if len(numbers) and isinstance(cells[0], str):
                    for place in {0, int((numbers != np.round(numbers)).argmax())}:
                        self._number(cells[place])
                return self._chunks.append(numbers)
        return self._chunks.append(np.array(list(map(self._number, cells)), float))

    def _number(self, cell: object) -> float:
        if isinstance(cell, float):
            return cell
        label = cell_label(cell, is_text=isinstance(cell, str))
        if label is None or label in _GAPS:
            return np.nan
        text = str(label).replace("−", "-")
        if self._decimal and _GROUPED[self._decimal].fullmatch(text):
            text = re.sub(rf"[^\d+\-{self._decimal}]", "", text)
        mark = "," if "," in text else "." if "." in text else ""
        if not NUMBER.fullmatch(text) or (self._decimal and mark not in ("", self._decimal)):
            grouped = any(pattern.fullmatch(text) for pattern in _GROUPED.values())
            fix = "give its decimal mark with --decimal (decimal=...)" if grouped else "correct it"
            raise InputError(
                f"Column {quoted(self.name)} has {cell!r}, which is not a plain number; {fix}."
            )
        doubtful = mark == "," and _GROUPED["."].fullmatch(text)
        self._examples.setdefault("?" if doubtful else mark, text)
        return float(text.replace(",", "."))

    def finish(self) -> np.ndarray:
        """The numbers, with NaN where one is missing."""
        seen = self._examples
        comma = seen.get(",") or seen.get("?")
        other = seen.get(".") or (None if "," in seen else seen.get(""))
        if comma and other and not self._decimal:
            raise InputError(
                f"Column {quoted(self.name)} has both {comma} and {other}, so its decimal mark is "
                "unclear; give it with --decimal (decimal=...)."
            )
        return np.concatenate(self._chunks)


def looks_continuous(cells: Cells) -> bool:
    """Whether the cells are numbers, with more than ten distinct values."""
    labels = {cell_label(cell, is_text=isinstance(cell, str)) for cell in cells[:2000]}
    texts = {str(label) for label in labels - {None, *_GAPS}}
    return len(texts) > 10 and all(re.fullmatch(r"[+−-]?[\d.,'\s]+([eE].\d*)?", t) for t in texts)


def bin_labels(bins: int) -> list[str]:
    """The outcomes of a discretised column.

    >>> bin_labels(2), bin_labels(4)
    (['low', 'high'], ['q1', 'q2', 'q3', 'q4'])
    """
    named = {2: ["low", "high"], 3: ["low", "medium", "high"]}
    return named.get(bins, [f"q{i + 1}" for i in range(bins)])


def quantile_cuts(values: np.ndarray, weights: np.ndarray, bins: int) -> Sequence[float]:
    """The largest value of each bin but the last, if every value is repeated `weights` times.

    Ties never leave the last bin empty, unless all values are equal.

    >>> quantile_cuts(np.array([4.0, 1.0, 2.0, 3.0]), np.ones(4, int), 2)
    [2.0]
    """
    order = np.argsort(values)
    reached = weights[order].cumsum()
    ranks = [(int(reached[-1]) - 1) * k // bins for k in range(1, bins)]
    cuts = values[order[np.searchsorted(reached, ranks, side="right")]]
    seen = values[weights > 0]
    below = seen[seen < seen.max(initial=values.min())]
    return (np.minimum(cuts, below.max()) if len(below) else cuts).tolist()
