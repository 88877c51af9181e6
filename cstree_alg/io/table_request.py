"""What the user asks of a table, checked, and the columns that it takes to answer."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from cstree_alg.errors import InputError
from cstree_alg.io.csv_text import unguarded
from cstree_alg.io.labels import LabelColumn, cell_label
from cstree_alg.io.numbers import NumberColumn, looks_continuous
from cstree_alg.io.sheets import Cells, Sheet
from cstree_alg.model.variables import MAX_OUTCOMES, Outcome, Variable, quoted, unknown_name

MAX_BINS = 1000
COUNT = re.compile(r"(\d{1,15})(?:[.,]0{1,2})?|(\d(?:\.\d+)?[eE]\+?(?:0?\d|1[0-4]))")
_COUNT_NAMES = ("freq", "frequency", "count", "counts", "n")


@dataclass(frozen=True)
class Request:
    """The options of `read_table` that concern cells, as documented there."""

    variables: Mapping[str, Variable]
    columns: list[str]
    drop: list[str]
    where: Mapping[str, Any]
    counts: str | None
    regime: str | None
    observational: Outcome | None
    discretise: list[str]
    bins: int | None
    cuts: Mapping[str, Sequence[float]]
    within_regimes: bool
    decimal: str | None
    missing: str
    max_outcomes: int | None

    def __post_init__(self) -> None:
        if self.missing not in ("error", "drop", "keep"):
            raise InputError(f"missing is 'error', 'drop' or 'keep', not {self.missing!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        for what, value, most in (
            ("bins", self.bins, MAX_BINS),
            ("outcomes", self.max_outcomes, MAX_OUTCOMES),
        ):
            if value is not None and not (isinstance(value, Integral) and 2 <= value <= most):
                raise InputError(f"The number of {what} must be from 2 to {most:,}, not {value!r}.")
        for name, cuts in self.cuts.items():
            numbers = isinstance(cuts, Sequence) and all(isinstance(cut, Real) for cut in cuts)
            if not (numbers and cuts and all(a <= b for a, b in pairwise([-np.inf, *cuts]))):
                raise InputError(f"The cuts of {quoted(name)} must be rising numbers: {cuts!r}.")
        if self.regime is None and (self.within_regimes or self.observational is not None):
            raise InputError("Name the column of regimes with --regime COLUMN (regime=...).")
        if self.counts is not None and self.counts == self.regime:
            raise InputError(f"{quoted(self.counts)} cannot hold both counts and regimes.")


class Columns(NamedTuple):
    """The columns that a request needs, with every row of the source."""

    chosen: list[str]
    """Those that become variables."""
    unused: list[str]
    labels: dict[str, LabelColumn]
    numbers: dict[str, NumberColumn]
    lines: np.ndarray


def column_list(names: object) -> list[str]:
    """Columns' names as text, from a list of them."""
    if isinstance(names, str) or not isinstance(names, Iterable | None):
        raise InputError(f"Give columns as a list, such as [{names!r}].")
    return [] if names is None else list(map(str, names))


def too_many_outcomes(name: str, how_many: str) -> InputError:
    """The error for an identifier or a continuous column."""
    return InputError(
        f"Column {quoted(name)} has {how_many} distinct values, so it looks like an identifier or "
        f"a measurement; leave it out with --drop, or cut it into bins with --discretise, or allow "
        "it with --max-outcomes (in Python: drop=, discretise=, max_outcomes=)."
    )


def _is_counts(name: str, cells: Cells) -> bool:
    if name.lower() not in _COUNT_NAMES or not len(cells):
        return False
    return all(COUNT.fullmatch(str(cell_label(c, is_text=False)).strip()) for c in cells[:100])


def _places(sheet: Sheet, column: Any) -> dict[str, int]:
    """The columns by name. An unnamed one is left out if it is empty, or numbers the rows."""
    named = []
    for place, name in enumerate(sheet.header):
        if not name:
            cells = [cell for cell in column(place) if str(cell).strip()]
            if not cells or (place == 0 and len(set(cells)) == len(cells)):
                continue
        named.append(((unguarded(name) if sheet.is_text else name) or f"column {place + 1}", place))
    for name, times in Counter(name for name, _ in named).items():
        if times > 1:
            raise InputError(
                f"Two columns are named {quoted(name)}; rename one or, if the table has no "
                "header, give its columns' names with --names (names=...)."
            )
    return dict(named)


def _letters(name: str) -> str:
    """What is left of a name after other programs have tidied it: `M. Work` is `m_work`."""
    return re.sub(r"[\W_]", "", name).casefold() or name


def _chosen(request: Request, places: Mapping[str, int]) -> list[str]:
    roles = [name for name in (request.counts, request.regime) if name is not None]
    needed = [] if request.missing == "keep" else request.variables
    cuts = [name for name in request.cuts if name not in request.variables]
    asked = (request.columns, request.drop, request.where, request.discretise, cuts)
    for name in chain(roles, needed, *asked):
        if name not in places:
            raise unknown_name(name, places, "column")
    spare = {_letters(name): name for name in places.keys() - {*request.variables, *request.drop}}
    for name in request.variables:
        if name not in places and (alike := spare.get(_letters(name))) and alike not in roles:
            raise InputError(
                f"There is no column {quoted(name)}, but there is {quoted(alike)}; rename it, or "
                "leave it out with --drop (drop=...)."
            )
    wanted = dict.fromkeys(request.columns or request.variables or places)
    chosen = [name for name in wanted if name in places and name not in (*roles, *request.drop)]
    if not chosen:
        raise (
            unknown_name(next(iter(wanted)), places, "column")
            if wanted.keys() - places.keys()
            else InputError("No column is left to be a variable.")
        )
    return chosen


def collect(sheet: Sheet, request: Request) -> Columns:
    """Read the needed columns, and stop early at one that cannot be a variable."""
    first = next(sheet.chunks)
    places = _places(sheet, first[1])
    chosen = _chosen(request, places)
    if request.counts is None:
        settled = {*request.columns, *request.drop, *request.variables, *request.discretise}
        for name in sorted(places.keys() - settled):
            if _is_counts(name, first[1](places[name])):
                raise InputError(
                    f"Column {quoted(name)} looks like the counts of a frequency table; say so "
                    "with --counts (counts=...), or name it in --drop or --columns."
                )
    measured = {*request.discretise, *request.cuts}
    if request.bins and not request.discretise:
        measured.update(name for name in chosen if looks_continuous(first[1](places[name])))
    numbers = {n: NumberColumn(n, decimal=request.decimal) for n in chosen if n in measured}
    others = [request.counts, request.regime, *request.where]
    labels = {
        name: LabelColumn(
            name, is_text=sheet.is_text, declared=sheet.declared.get(places[name], ())
        )
        for name in (*(name for name in chosen if name not in numbers), *others)
        if name is not None
    }
    lines = []
    for numbered, column in chain([first], sheet.chunks):
        lines.append(numbered)
        for name, measurements in numbers.items():
            measurements.add(column(places[name]))
        for name, labelled in labels.items():
            labelled.add(column(places[name]))
            if len(labelled) > 2 * MAX_OUTCOMES and name not in others:
                raise too_many_outcomes(name, f"more than {MAX_OUTCOMES:,}")
    unused = []
    if request.variables and not request.columns:
        used = {*chosen, request.counts, request.regime, *request.drop}
        unused = [name for name in places if name not in used]
    return Columns(chosen, unused, labels, numbers, np.concatenate(lines))
