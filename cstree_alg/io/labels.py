"""A column of labels: which cells are missing, and in what order the outcomes come."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from decimal import Decimal
from itertools import count
from typing import Any
from unicodedata import normalize

import numpy as np

from cstree_alg.errors import InputError
from cstree_alg.io.blocks import CodedCells
from cstree_alg.io.csv_text import NOT_A_NUMBER, unguarded
from cstree_alg.io.sheets import Cells
from cstree_alg.model.variables import Outcome, label_text, quoted
from cstree_alg.numeric.table import MISSING, index_type

_FEW = 16
NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d{1,3})?")


def cell_label(cell: Any, *, is_text: bool) -> Outcome | None:
    """The label in a cell, or None if it is missing. Text is never retyped."""
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, bytes):
        cell = cell.decode(errors="replace")
    if is_text:
        cell = cell.strip()
        return None if cell in ("", *NOT_A_NUMBER) else unguarded(cell)
    if isinstance(cell, str):
        return str(cell) if cell.strip() else None
    if cell is None or isinstance(cell, int):
        return cell
    if (cell != cell) is not False:  # NaN, and the missing values of pandas
        return None
    return int(cell) if isinstance(cell, float) and cell.is_integer() else str(cell)


def are_numbers(labels: Sequence[Outcome]) -> bool:
    """Whether every label is a number or spells one."""
    return all(isinstance(label, int) or NUMBER.fullmatch(label) for label in labels)


def in_natural_order(labels: Sequence[Outcome]) -> list[Outcome]:
    """Numbers and booleans from low to high; anything else in the order given."""
    if not are_numbers(labels):
        return list(labels)
    return sorted(labels, key=lambda x: Decimal(x.replace(",", ".") if isinstance(x, str) else x))


def _are_small_codes(cells: Cells) -> bool:
    if not (isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" and len(cells)):
        return False
    return 0 <= np.bitwise_or.reduce(cells) < _FEW


class LabelColumn:
    """Collects a column chunk by chunk, as one number for each distinct cell."""

    def __init__(self, name: str, *, is_text: bool, declared: Sequence[Any] = ()) -> None:
        self.name, self._is_text = name, is_text
        self.declared = [x for c in declared if (x := cell_label(c, is_text=False)) is not None]
        self._numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
        self._chunks: list[np.ndarray] = []

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, cells: Cells) -> None:
        """Take the next cells."""
        if isinstance(cells, CodedCells):
            numbers = self._numbered(cells.distinct).take(cells.codes)
        elif _are_small_codes(cells):
            codes = np.asarray(cells, np.int8)
            seen, places = seen_labels(range(codes.max() + 1), codes), np.zeros(_FEW, np.int32)
            places[seen] = self._numbered(seen)
            numbers = places.take(codes)
        elif isinstance(cells, np.ndarray) and cells.dtype.kind in "iubf":
            cells = np.ascontiguousarray(cells)
            distinct = np.unique(cells)
            numbers = self._numbered(distinct.tolist())[np.searchsorted(distinct, cells)]
        else:
            numbers = self._numbered(cells.tolist() if isinstance(cells, np.ndarray) else cells)
        self._chunks.append(numbers.astype(index_type([len(self)])))

    def _numbered(self, cells: Sequence[Any]) -> np.ndarray:
        try:
            return np.fromiter(map(self._numbers.__getitem__, cells), np.int32, len(cells))
        except TypeError:
            raise InputError(f"Column {quoted(self.name)} holds lists, not labels.") from None

    def finish(self) -> tuple[list[Outcome], np.ndarray]:
        """The labels in order of appearance, and for each row its label's place or `MISSING`."""
        places: dict[Outcome, int] = {}
        labels = (cell_label(cell, is_text=self._is_text) for cell in self._numbers)
        if self._is_text:  # é is one character or two, depending on what saved it
            first: dict[str, Outcome] = {}
            labels = (x and first.setdefault(normalize("NFC", str(x)), x) for x in list(labels))
        recode = [MISSING if x is None else places.setdefault(x, len(places)) for x in labels]
        return list(places), recoded(np.concatenate(self._chunks), [*recode, MISSING])


def recoded(codes: np.ndarray, recode: list[int]) -> np.ndarray:
    """`recode[code]` for each code. The last entry of `recode` is for `MISSING`."""
    if recode == [*range(len(recode) - 1), MISSING]:
        return codes
    return np.array(recode, index_type([max(recode) + 1])).take(codes)


def seen_labels(labels: Sequence[Outcome], codes: np.ndarray) -> list[int]:
    """The places of the labels that occur in `codes`."""
    if len(labels) <= _FEW:
        return [place for place in range(len(labels)) if place in codes]
    return np.flatnonzero(np.bincount(codes[codes != MISSING], minlength=len(labels))).tolist()


def same_text(labels: Sequence[Outcome], wanted: object) -> list[int]:
    """The places of the labels that are typed like `wanted`."""
    label = cell_label(wanted, is_text=False)
    texts = () if label is None else (label_text(label), str(label))
    return [i for i, x in enumerate(labels) if label_text(x) in texts or str(x) in texts]
