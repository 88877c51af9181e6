"""Writing CSV whose labels stay text in a spreadsheet, and read back as the same labels.

A label that a spreadsheet would run as a formula, or that we would read as a missing value, is
written after an apostrophe. So is one that already looks like that.
"""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np

from cstree_alg.errors import InputError
from cstree_alg.model.variables import Outcome, Variable, label_text, quoted

NOT_A_NUMBER = ("NaN", "nan")
_GUARDED = re.compile(r"'*(?:[=@]|[+-](?!\d+(?:\.\d+)?$)|NaN$|nan$)")
_NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n\ufeff]')


def unguarded(text: str) -> str:
    """The label in a cell.

    >>> unguarded("'=1+1"), unguarded("'tis")
    ('=1+1', "'tis")
    """
    return text[1:] if text.startswith("'") and _GUARDED.match(text) else text


def csv_cell(label: Outcome) -> str:
    """A name or label as it is written between commas.

    >>> print(*map(csv_cell, ["=1+1", "a,b", -1, True]))
    '=1+1 "a,b" -1 true
    """
    text = label_text(label).strip()
    text = "'" + text if _GUARDED.match(text) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def outcome_cells(variable: Variable) -> np.ndarray:
    """The cell of each outcome, then the empty cell."""
    cells = [*map(csv_cell, variable.outcomes), ""]
    if len({normalize("NFC", cell) for cell in cells}) < len(cells):
        raise InputError(
            f"The outcomes {list(variable.outcomes)!r} of {quoted(variable.name)} would look "
            "alike, or empty, in CSV; rename them."
        )
    return np.array(cells, object)


def number_cells(numbers: np.ndarray) -> list[str]:
    """The cells of a column of numbers, in which NaN is empty."""
    distinct, places = np.unique(numbers, return_inverse=True)
    return np.array([str(x) if x == x else "" for x in distinct.tolist()], object)[places].tolist()


def csv_header(names: Iterable[str]) -> str:
    """The first line of a table."""
    return ",".join(map(csv_cell, names)) + "\n"


def csv_lines(columns: Sequence[Sequence[str]]) -> str:
    """The lines with these columns of finished cells. None is blank, since a reader skips those."""
    lines = list(map(",".join, zip(*columns, strict=True)))
    if (blank := "," * (len(columns) - 1)) in lines:
        lines = [NOT_A_NUMBER[0] + line if line == blank else line for line in lines]
    return "\n".join([*lines, ""])
