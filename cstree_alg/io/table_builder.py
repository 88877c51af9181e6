"""From collected columns to a `Table`: choosing rows, then counts, regimes and outcomes."""

from collections.abc import Iterable, Sequence

import numpy as np

from cstree_alg.errors import InputError
from cstree_alg.io.headers import WORD
from cstree_alg.io.labels import are_numbers, in_natural_order, recoded, same_text, seen_labels
from cstree_alg.io.numbers import bin_labels, quantile_cuts
from cstree_alg.io.table_request import COUNT, Columns, Request, too_many_outcomes
from cstree_alg.model.interventional import OBSERVATIONAL
from cstree_alg.model.variables import Outcome, Variable, label_text, quoted, unknown_name
from cstree_alg.numeric.table import MISSING, Reading, Table, cell_index, index_type

MOST_WORDS, MOST_NUMBERS = 100, 20
"""The most outcomes that a column is taken to have without being told."""

ROWS_TO_RECUR = 20
"""Among so many rows, some label of a true observation is expected to occur again."""

CONTROLS = (OBSERVATIONAL, "obs", "control", "ctrl", "baseline", "placebo", "untreated", "none")
"""The labels that are taken for the observational regime, in this order and in any case."""


class TableBuilder:
    """Interprets the columns of one source."""

    def __init__(self, columns: Columns, request: Request, unit: str) -> None:
        self.request, self.columns, self.unit, self.lines = request, columns, unit, columns.lines
        self.labels: dict[str, list[Outcome]] = {}
        self.codes: dict[str, np.ndarray] = {}
        for name, column in columns.labels.items():
            self.labels[name], self.codes[name] = column.finish()
        self.numbers = {name: column.finish() for name, column in columns.numbers.items()}
        self.quantiles: dict[str, Sequence[float]] = {}

    def build(self) -> Table:
        """The table."""
        self._check_header()
        self._choose_rows()
        self._settle_gaps()
        if not len(self.lines):
            raise InputError("The table has no row to use.")
        weights, (regimes, which) = self._weights(), self._regimes()
        pairs = [
            self._binned(name, weights, which) if name in self.numbers else self._own(name, weights)
            for name in self.columns.chosen
        ]
        variables, cells = zip(*(self._as_variable(*p) for p in pairs), strict=True)
        assumed = regimes[0] if regimes[1:] and self.request.observational is None else None
        reading = Reading(tuple(self.columns.unused), self.quantiles, assumed)
        return Table(
            variables,
            np.array(cells).T,
            weights,
            regimes=regimes,
            row_regimes=which,
            reading=reading,
        )

    def _check_header(self) -> None:
        """Refuse a header that is also a row: the file has none, or several files were joined."""
        names, request = list(self.labels), self.request
        numbered = names == list(map(str, range(len(names))))
        if (
            self.unit != "line"
            or len(names) < 2
            or numbered
            or request.columns
            or request.variables
        ):
            return
        if all(name in self.labels[name] for name in names):
            raise InputError(
                "Each column's name is also one of its labels. If the file has no header, give the "
                "names with --names; if the header is repeated, delete the copy; if all is as it "
                "should be, list the columns in --columns (in Python: names=, columns=)."
            )

    def check_first_row(self) -> None:
        """Refuse a row of words that never recur: the header is a title, or takes two rows."""
        if (
            self.request.columns
            or self.request.variables
            or len(self.codes) < 2
            or len(self.lines) < ROWS_TO_RECUR
        ):
            return
        for name, codes in self.codes.items():
            label = self.labels[name][codes[0]] if codes[0] != MISSING else None
            if not (isinstance(label, str) and WORD.match(label)) or codes[0] in codes[1:]:
                return
        if not any(2 * len(labels) <= len(self.lines) for labels in self.labels.values()):
            return
        raise InputError(
            f"No label of {self.unit} {self.lines[0]} occurs again, so it looks like a header; "
            "leave one header and delete the rest or, if it is an observation, list the columns "
            "in --columns (columns=...)."
        )

    def _keep(self, rows: np.ndarray) -> None:
        if not rows.all():
            self.lines = self.lines[rows]
            self.codes = {name: codes[rows] for name, codes in self.codes.items()}
            self.numbers = {name: values[rows] for name, values in self.numbers.items()}

    def _first(self, rows: np.ndarray) -> str:
        return f"{self.unit} {self.lines[rows.argmax()]}"

    def _label_places(self, name: str, wanted: Iterable[object]) -> list[int]:
        places = []
        for label in wanted:
            if not (found := same_text(self.labels[name], label)):
                error = unknown_name(label, map(label_text, self.labels[name]), "label")
                raise InputError(f"In column {quoted(name)}: {error}")
            places += found
        return places

    def _choose_rows(self) -> None:
        for name, wanted in self.request.where.items():
            listed = isinstance(wanted, Iterable) and not isinstance(wanted, str)
            places = self._label_places(name, wanted if listed else [wanted])
            self._keep(np.isin(self.codes[name], places))

    def _settle_gaps(self) -> None:
        request, complete = self.request, np.ones(len(self.lines), bool)
        needed = [] if request.missing == "keep" else self.columns.chosen
        for name in filter(None, (*needed, request.counts, request.regime)):
            is_number = name in self.numbers
            gaps = np.isnan(self.numbers[name]) if is_number else self.codes[name] == MISSING
            if request.missing != "drop" and gaps.any():
                raise InputError(
                    f"Column {quoted(name)} has {gaps.sum():,} empty or NaN cells, the first in "
                    f"{self._first(gaps)}; --missing drop (missing='drop') leaves out such rows."
                )
            complete &= ~gaps
        self._keep(complete)

    def _weights(self) -> np.ndarray:
        if (name := self.request.counts) is None:
            return np.ones(len(self.lines), np.int64)
        labels, codes = self.labels[name], self.codes[name]
        counts = np.zeros(len(labels), np.int64)
        for place in seen_labels(labels, codes):
            match = COUNT.fullmatch(label_text(labels[place]))
            if not match or not (count := float(match[1] or match[2])).is_integer():
                raise InputError(
                    f"Column {quoted(name)} has {quoted(labels[place])} in "
                    f"{self._first(codes == place)}; a count is a whole number from 0 up, "
                    "written with digits only."
                )
            counts[place] = count
        return counts[codes]

    def _regimes(self) -> tuple[list[str], np.ndarray | None]:
        if (name := self.request.regime) is None:
            return [], None
        texts = list(map(label_text, self.labels[name]))
        seen = dict.fromkeys(texts[i] for i in seen_labels(texts, self.codes[name]))
        first = next((text for word in CONTROLS for text in seen if text.casefold() == word), None)
        if self.request.observational is not None:
            first = texts[self._label_places(name, [self.request.observational])[0]]
            seen[first] = None
        regimes = sorted(map(str, in_natural_order(list(seen))), key=lambda text: text != first)
        places = {text: place for place, text in enumerate(regimes)}
        return regimes, np.array([places.get(text, 0) for text in texts])[self.codes[name]]

    def _binned(
        self, name: str, weights: np.ndarray, regimes: np.ndarray | None
    ) -> tuple[str, list[Outcome], np.ndarray]:
        values, cuts = self.numbers[name], self.request.cuts.get(name)
        bins = len(cuts) + 1 if cuts else self.request.bins or 2
        groups = regimes if self.request.within_regimes and regimes is not None else np.zeros(1)
        codes = np.full(len(values), MISSING, index_type([bins]))
        for group in np.unique(groups):
            rows = np.flatnonzero((groups == group) & ~np.isnan(values))
            if len(rows):
                own = cuts or quantile_cuts(values[rows], weights[rows], bins)
                codes[rows] = np.searchsorted(own, values[rows])
                if not (cuts or self.request.within_regimes):
                    self.quantiles[name] = own
        return name, [*bin_labels(bins)], codes

    def _own(self, name: str, weights: np.ndarray) -> tuple[str, list[Outcome], np.ndarray]:
        """A column with the outcomes that it declares, or else with those that it shows."""
        labels, codes = self.labels[name], self.codes[name]
        if name in self.request.variables:
            return name, labels, codes
        outcomes = self.columns.labels[name].declared
        if not outcomes:
            outcomes = [labels[place] for place in seen_labels(labels, codes)]
            most = MOST_NUMBERS if are_numbers(outcomes) else MOST_WORDS
            most = min(most, max(9, int(weights.sum()) // 2))
            if len(outcomes) > (self.request.max_outcomes or most):
                raise too_many_outcomes(name, f"{len(outcomes):,}")
            outcomes = in_natural_order(outcomes)
        places = {label: place for place, label in enumerate(outcomes)}
        recode = [*(places.get(label, MISSING) for label in labels), MISSING]
        return name, outcomes, recoded(codes, recode)

    def _as_variable(
        self, name: str, labels: list[Outcome], codes: np.ndarray
    ) -> tuple[Variable, np.ndarray]:
        if (variable := self.request.variables.get(name)) is None:
            return Variable(name, labels), codes
        recode = [MISSING] * (len(labels) + 1)
        for place in seen_labels(labels, codes):
            try:
                recode[place] = cell_index(variable, labels[place])
            except InputError as error:
                many = len(labels) > max(MOST_NUMBERS, variable.card)
                binned = list(variable.outcomes) == bin_labels(variable.card)
                hint = ""
                if (many or binned) and are_numbers(labels):
                    hint = " To cut measurements into bins, use --discretise or --cuts."
                raise InputError(f"In {self._first(codes == place)}: {error}{hint}") from None
        return variable, recoded(codes, recode)
