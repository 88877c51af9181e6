"""Many lines of CSV at once, without a Python string for each cell.

A column of a discrete table repeats a few labels, so its cells are compared as machine words and
only the distinct ones become text. A block with anything unusual in it is declined.
"""

import csv
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

_MOST_LABELS = 40
_LONGEST_LABEL = 64
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_NEWLINE, _QUOTE = b'\n"'


class CodedCells(Sequence[Any]):
    """Cells as their distinct values, in order of appearance, and each cell's place among those."""

    def __init__(self, distinct: list[Any], codes: np.ndarray) -> None:
        self.distinct, self.codes = distinct, codes

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, place: Any) -> Any:
        return np.array(self.distinct, object)[self.codes[place]]

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:])


class Block:
    """Whole lines that all have the same number of cells.

    >>> block = Block.of(b'a,"x"\\nb, y\\na,"x"\\n', ",", 2)
    >>> block.column(1).distinct, block.column(1).codes.tolist()
    (['x', 'y'], [0, 1, 0])
    """

    def __init__(self, text: bytes, ends: np.ndarray, separator: str, width: int) -> None:
        self._text, self._ends, self._separator, self._width = text, ends, separator, width
        self.height = len(ends) // width
        self._words = np.ndarray(len(text), "<u8", text + bytes(8), strides=1)

    @classmethod
    def of(cls, text: bytes, separator: str, width: int) -> Self | None:
        """None if a line is ragged or may be blank, or quotes may hide the end of a cell."""
        text = text.replace(b"\r\n", b"\n") if b"\r" in text else text
        if b"\r" in text or not text.endswith(b"\n"):
            return None
        codes = np.frombuffer(text, np.uint8)
        newlines = codes == _NEWLINE
        ends = np.flatnonzero(newlines | (codes == ord(separator)))
        if len(ends) != width * np.count_nonzero(newlines):
            return None
        if not newlines[ends[width - 1 :: width]].all():
            return None
        if len(text) > (most := csv.field_size_limit()) and np.diff(ends, prepend=0).max() >= most:
            return None
        if b'"' in text and np.logical_xor.accumulate(codes == _QUOTE)[ends].any():
            return None
        block = cls(text, ends, separator, width)
        first = block.column(0)
        labels = first.distinct if isinstance(first, CodedCells) else first
        return block if all(map(str.strip, labels)) else None

    def column(self, place: int) -> CodedCells | list[str]:
        """The cells of one column."""
        ends = self._ends[place :: self._width]
        if place:
            starts = self._ends[place - 1 :: self._width] + 1
        else:
            starts = np.append(0, self._ends[self._width - 1 : -1 : self._width] + 1)
        lengths = ends - starts
        if (longest := int(lengths.max())) > _LONGEST_LABEL:
            return self._cells(starts, ends)
        keys = [lengths] + [
            self._words[np.minimum(starts + at, ends) if at else starts]
            & _MASKS.take(lengths - at, mode="clip")
            for at in range(0, longest, 8)
        ]
        codes, left = np.zeros(self.height, np.int8), np.ones(self.height, bool)
        firsts: list[int] = []
        while left[first := int(left.argmax())]:
            if len(firsts) == _MOST_LABELS:
                return self._cells(starts, ends)
            firsts.append(first)
            left &= np.logical_or.reduce([key != key[first] for key in keys])
            codes += left
        return CodedCells(self._cells(starts[firsts], ends[firsts]), codes)

    def _cells(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        pieces = map(self._text.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        lines = b"\n".join(pieces).decode().split("\n")
        rows = csv.reader(lines, delimiter=self._separator, skipinitialspace=True)
        return [row[0] if row else "" for row in rows]
