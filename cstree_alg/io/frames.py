"""Tables that are already in memory: data frames, arrays, and dictionaries of columns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from cstree_alg.errors import InputError, listing
from cstree_alg.io.sheets import Cells, Sheet
from cstree_alg.model.variables import quoted

_KINDS = "a path, a data frame, a two-dimensional array or a dictionary of columns"


def _frame_columns(source: Any) -> tuple[dict[Any, Cells], dict[int, Sequence[Any]]]:
    import narwhals.stable.v2 as nw

    try:
        frame = nw.from_native(source)
    except TypeError:
        raise InputError(f"A table is {_KINDS}, not {type(source).__name__}.") from None
    except nw.exceptions.DuplicateError:
        raise InputError("Two columns of the data frame have the same name; rename one.") from None
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    columns: dict[Any, Cells] = {}
    declared: dict[int, Sequence[Any]] = {}
    for place, series in enumerate(frame.iter_columns()):
        if isinstance(series.dtype, nw.Enum):
            declared[place] = series.dtype.categories
        elif series.dtype == nw.Categorical and frame.implementation.is_pandas_like():
            declared[place] = series.cat.get_categories().to_list()
        gaps = np.flatnonzero(series.is_null().to_numpy())
        if not len(gaps) and (series.dtype.is_numeric() or series.dtype == nw.Boolean):
            columns[series.name] = series.to_numpy()
        else:
            cells = columns[series.name] = series.to_list()
            for gap in gaps:
                cells[gap] = None
    return columns, declared


def _array_columns(source: Any) -> list[Cells]:
    array = source if isinstance(source, np.ndarray) else np.array(source, object)
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), np.array(None), array.data)
    if array.ndim != 2:
        raise InputError(f"A table is {_KINDS}; its rows must all have the same length.")
    return list(np.asarray(array).T)


def _array_header(width: int, expected: Sequence[str]) -> list[str]:
    """Names by position. A model's causal order says nothing about the order of the columns."""
    for header in [f"X{i + 1}" for i in range(width)], list(map(str, range(width))):
        if set(expected) <= set(header):
            return header
    if len(expected) == width == 1:
        return list(expected)
    raise InputError(
        f"An array does not say which column is which of {listing(map(quoted, expected))}; "
        "give its columns' names with names=[...]."
    )


def frame_sheet(source: Any, *, names: Sequence[str] | None, expected: Sequence[str]) -> Sheet:
    """The cells of an object. An array's columns are `names`, or else X1, X2, …"""
    declared: dict[int, Sequence[Any]] = {}
    if isinstance(source, np.ndarray) and source.dtype.names:
        source = {name: source[name] for name in source.dtype.names}
    elif isinstance(source, list) and source and all(isinstance(r, Mapping) for r in source):
        keys = dict.fromkeys(key for record in source for key in record)
        source = {key: [record.get(key) for record in source] for key in keys}
    if isinstance(source, np.ndarray | list | tuple):
        columns = _array_columns(source)
        header = list(names or _array_header(len(columns), expected))
    else:
        if not isinstance(source, Mapping):
            source, declared = _frame_columns(source)
        if any(isinstance(c, str) or not isinstance(c, Iterable) for c in source.values()):
            raise InputError("In a dictionary of columns, each value must be a list of cells.")
        header = list(map(str, source))
        columns = [c if isinstance(c, np.ndarray) else list(c) for c in source.values()]
    if names is not None and len(names) != len(columns):
        raise InputError(f"The table has {len(columns)} columns, but {len(names)} names are given.")
    if len(lengths := set(map(len, columns))) != 1:
        raise InputError(f"A table needs columns of one length; the lengths are {sorted(lengths)}.")
    chunk = np.arange(1, lengths.pop() + 1), columns.__getitem__
    return Sheet(list(names or header), iter([chunk]), "row", False, declared)
