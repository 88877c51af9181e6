"""Finding a table's header below its titles. A row is skipped only if it cannot be the header."""

import re
from collections.abc import Collection, Iterator
from itertools import chain, islice

from cstree_alg.errors import InputError
from cstree_alg.io.csv_text import unguarded

Line = tuple[int, list[str]]

WORD = re.compile(r"(?![+-]?[\d.,]+[eE][+-]?\d+$).*[^\W\d_]")
"""Matches a cell that could be a name: it has a letter, and is no number."""

_HEAD_ROWS = 60


def filled(row: list[str]) -> list[int]:
    """The places of the cells that are not empty."""
    return [i for i, cell in enumerate(row) if cell.strip()]


def _looks_like_names(rows: list[list[str]]) -> bool:
    """Whether the first row is words, none of which occurs again in its column."""
    return len(rows) > 2 and all(
        WORD.match(name) and all(row[i : i + 1] != [name] for row in rows[1:])
        for i, name in enumerate(rows[0])
    )


def _first_that_is_no_title(rows: list[list[str]]) -> int:
    """A title leaves columns empty, and is short, stands apart, or has names below it."""
    fills = list(map(filled, rows))
    widths = sorted(len(fill) for fill in fills if fill)
    if not widths:
        raise InputError("The table is empty.")
    width = widths[len(widths) * 3 // 4]
    for place, fill in enumerate(fills[:-1]):
        under_index = len(rows[place]) > 1 and fill == list(range(1, len(rows[place])))
        if (under_index and len(rows[place]) == width) or len(fill) >= width:
            return place
        below = [row for row in rows[place + 1 :] if filled(row)]
        if fills[place + 1] and 2 * len(fill) > width and not _looks_like_names(below):
            return place
    return len(rows) - 1


def find_header(
    lines: Iterator[Line], expected: Collection[str]
) -> tuple[list[str], Iterator[Line]]:
    """The columns' names, and the rows after them. `expected` are names that the caller knows."""
    head = list(islice(lines, _HEAD_ROWS))
    rows = [[cell.strip() for cell in row] for _, row in head]
    place = _first_that_is_no_title(rows)
    later = [i for i in range(place + 1, len(rows)) if filled(rows[i])]
    if expected and later and set(expected).isdisjoint(map(unguarded, rows[place])):
        named = set(expected) <= set(map(unguarded, rows[later[0]]))
        place = later[0] if named and _looks_like_names([rows[i] for i in later]) else place
    header, body = rows[place], head[place + 1 :]
    while not header[-1] and not any("".join(row[len(header) - 1 :]).strip() for _, row in body):
        header.pop()
    return header, chain(body, lines)
