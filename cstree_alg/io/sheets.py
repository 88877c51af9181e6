"""Text tables and workbooks as a header and chunks of cells."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from cstree_alg.errors import InputError, listing
from cstree_alg.files import PathLike, read_bytes
from cstree_alg.io.blocks import Block
from cstree_alg.io.headers import Line, filled, find_header
from cstree_alg.io.text import decoded
from cstree_alg.model.variables import unknown_name

Cells = Sequence[Any] | np.ndarray
Chunk = tuple[np.ndarray, Callable[[int], Cells]]

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SEPARATORS = [",", ";", "\t", "|"]
MAX_TABLE_BYTES = 1 << 30
_CHUNK_CELLS = 1 << 15
_BLOCK_BYTES = 1 << 19
_QUOTED = re.compile(r"""(?<![^,;|\s])"(?:[^"]|"")*+"|['~\\]""")
"""Quoted cells, and marks that the sniffer might take for quotes or escapes, which we never do."""


@dataclass(frozen=True)
class Sheet:
    """A table before its cells are interpreted."""

    header: list[str]
    chunks: Iterator[Chunk]
    """Consecutive rows: their numbers in the source, and a function that gives a column's cells."""
    unit: str = "line"
    is_text: bool = True
    declared: Mapping[int, Sequence[Any]] = field(default_factory=dict)
    """The categories of the columns that list them."""


def _separator(text: bytes, given: str | None) -> str:
    head = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="").readlines(1 << 12)
    if any("\0" in line for line in head):
        raise InputError("This is not a text table: it has NUL bytes; save it as CSV in UTF-8.")
    if given is not None:
        if len(given) != 1 or given in '"\r\n':
            raise InputError(f"A separator is one character, such as ';', not {given!r}.")
        return given
    from clevercsv import Sniffer

    dialect = Sniffer().sniff(_QUOTED.sub("x", "".join(head))[: 1 << 14], SEPARATORS)
    if dialect is None and any(map(str.strip, head)):
        raise InputError("The separator is unclear; give it with --separator (separator=...).")
    return (dialect and dialect.delimiter) or ","


def _text_lines(text: bytes, separator: str, offset: int = 0, before: int = 0) -> Iterator[Line]:
    """The rows from a byte `offset` on, where `before` lines have gone by."""
    (buffer := io.BytesIO(text)).seek(offset)
    stream = io.TextIOWrapper(buffer, "utf-8", newline="")
    reader = csv.reader(chain(stream, "\n"), delimiter=separator, skipinitialspace=True)
    number = start = before
    try:
        for row in reader:
            start, number = number + 1, before + reader.line_num
            yield start, row
    except csv.Error as error:
        raise InputError(f"Line {number + 1} is not valid CSV: {error}.") from None
    if row:  # it has swallowed the blank line that was added at the end
        raise InputError(f"Line {start} opens a double quote that is never closed.")


def _shown(cell: object) -> str:
    """A workbook's cell as the text that it would be in a CSV file."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)


def _workbook_lines(raw: bytes, name: str | None) -> Iterator[Line]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        if name is not None and name not in book.sheet_names:
            raise unknown_name(name, book.sheet_names, "sheet")
        names = book.sheet_names if name is None else [name]
        sheets = (book.get_sheet_by_name(own, load_merged_cells=False) for own in names)
        tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width]
        tables = [sheet for sheet in tables if sheet.width > 1] or tables
        if len(tables) > 1:
            raise InputError(
                f"The sheets {listing(sheet.name for sheet in tables)} all hold tables; "
                "choose one with --sheet NAME (sheet=...)."
            )
        for sheet in tables:
            for number, row in enumerate(sheet.iter_rows(), start=1):
                yield number, list(map(_shown, row))
    except CalamineError as error:
        raise InputError(f"This is not a workbook that can be read: {error}.") from None


def _chunks(lines: Iterable[Line], width: int, unit: str, keep_empty: bool) -> Iterator[Chunk]:
    def chunk(numbers: list[int], cells: list[str]) -> Chunk:
        return np.array(numbers, int), lambda column: cells[column::width]

    numbers: list[int] = []
    cells: list[str] = []
    empty: list[int] = []
    most = max(_CHUNK_CELLS // width, 256)
    for number, row in lines:
        if len(row) != width or not row[0].strip():
            fill = filled(row)
            if not fill and not (width == 1 and row == [""]):
                empty += [number] * (keep_empty and len(row) == width)
                continue
            if len(row) < width or (fill and fill[-1] >= width):
                hint = ", and row names a header cell too" * (len(row) == width + 1)
                raise InputError(
                    f"{unit.capitalize()} {number} has {len(row)} cells, but the header has "
                    f"{width}; give every row one cell for each column{hint}."
                )
            del row[width:]
        if empty:
            cells += [""] * width * len(empty)
            numbers += empty
            empty = []
        cells += row
        numbers.append(number)
        if len(numbers) >= most:
            yield chunk(numbers, cells)
            numbers, cells = [], []
    yield chunk(numbers, cells)


def _text_chunks(
    text: bytes, separator: str, lines: Iterator[Line], width: int, keep_empty: bool
) -> Iterator[Chunk]:
    """One chunk row by row, then whole blocks for as long as they are regular."""
    chunks = _chunks(lines, width, "line", keep_empty)
    yield next(chunks)
    if separator not in SEPARATORS:
        yield from chunks
    elif following := next(lines, None):
        before = following[0] - 1
        last = next(islice(re.finditer(rb"\r\n?|\n|\Z", text), before - 1, None))
        offset = last.end()
        size = max(_BLOCK_BYTES, offset // before * 1024)  # enough rows, however wide they are
        while (end := text.find(b"\n", offset + size) + 1 or len(text)) > offset and (
            block := Block.of(text[offset:end], separator, width)
        ):
            yield before + 1 + np.arange(block.height), block.column
            offset, before = end, before + block.height
        yield from _chunks(_text_lines(text, separator, offset, before), width, "line", keep_empty)


def read_sheet(
    path: PathLike,
    *,
    names: Sequence[str] | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    expected: Collection[str] = (),
    keep_empty: bool = False,
) -> Sheet:
    """Open a CSV, TSV or workbook. With `names`, it has no header.

    Blank lines are skipped, and so are rows of empty cells, but for those that `keep_empty`
    keeps between other rows.
    """
    if Path(path).suffix.lower() in WORKBOOKS:
        lines = _workbook_lines(read_bytes(path, limit=MAX_TABLE_BYTES), sheet)
        header, lines = find_header(lines, expected) if names is None else (list(names), lines)
        return Sheet(header, _chunks(lines, len(header), "row", keep_empty), "row")
    text = decoded(read_bytes(path, limit=MAX_TABLE_BYTES)).encode()
    separator = _separator(text, separator)
    lines = _text_lines(text, separator)
    header, lines = find_header(lines, expected) if names is None else (list(names), lines)
    return Sheet(header, _text_chunks(text, separator, lines, len(header), keep_empty))
