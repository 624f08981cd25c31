"""From a column's text to a Column, with a sentence for everything that was inferred."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow

from probcore import phrases
from probcore.dataset.columns.column import Column
from probcore.dataset.columns.kinds import (
    date_column,
    from_floats,
    label_column,
    label_kind,
    may_be_either,
    number_column,
)
from probcore.dataset.columns.naming import hints
from probcore.dataset.columns.ranking import rank_values, smallest_codes
from probcore.dataset.columns.series import infinity_note
from probcore.dataset.inferences import Doubt
from probcore.dataset.settings import DATE_ORDERS
from probcore.dataset.values.blanks import find_markers
from probcore.dataset.values.cells import (
    Cells,
    among,
    dictionary_of,
    examples,
    excerpt,
    mask,
    matching,
)
from probcore.dataset.values.choices import ColumnChoices
from probcore.dataset.values.clocks import could_be_clocks, parse_clocks
from probcore.dataset.values.conventions import Conventions
from probcore.dataset.values.dates import Dates, could_be_dates, dates_from_numbers, parse_dates
from probcore.dataset.values.decimals import Decimals
from probcore.dataset.values.labels import composed, merge_spellings
from probcore.dataset.values.lookalikes import are_row_numbers, are_strays, find_code
from probcore.dataset.values.numbers import MARK_NAMES, Numbers, could_be_numbers, parse_numbers
from probcore.dataset.values.remarks import Remarks
from probcore.dataset.values.sentinels import without_sentinels
from probcore.errors import ProbcoreError

_FEW_VALUES = 12
_MOST_TIME_SLOTS = 24
# Months and quarters that are in order as labels.
_SORTING_PERIOD = "[0-9]{4}(?:-[0-9]{2}|[-/ ]?[qQ][1-4])"


@dataclass(frozen=True, eq=False)
class Interpreted:
    column: Column
    choices: ColumnChoices
    remarks: Remarks


def interpret(
    name: str, cells: Cells | Decimals, choices: ColumnChoices, usual: Conventions, weights: np.ndarray | None
) -> Interpreted:
    remarks = Remarks(name)
    if isinstance(cells, Decimals):
        column = _from_decimals(cells, choices, remarks)
    else:
        column = _ColumnReader(cells.tidied(), choices, usual, weights, remarks).read()
    return Interpreted(column.noted(*remarks.notes), choices, remarks)


def _from_decimals(decimals: Decimals, choices: ColumnChoices, remarks: Remarks) -> Column:
    if decimals.blank and np.isnan(decimals.values).any():
        remarks.add_blanks([decimals.blank])
    values = without_sentinels(decimals.values, lambda: np.ones(len(decimals), bool), choices, remarks)
    return from_floats(remarks.column, values, None)


class _ColumnReader:
    def __init__(
        self,
        cells: Cells,
        choices: ColumnChoices,
        usual: Conventions,
        weights: np.ndarray | None,
        remarks: Remarks,
    ) -> None:
        self.cells, self.choices, self.usual, self.weights = cells, choices, usual, weights
        self.name, self.remarks = remarks.column, remarks
        self.filled = self._find_filled(cells.texts)
        # From here on, only the texts that are not blank.
        self.texts = cells.texts if self.filled.all() else cells.texts.filter(self.filled)

    @cached_property
    def cases(self) -> np.ndarray:
        cases = self.cells.tally(self.weights)
        return cases if self.filled.all() else cases[self.filled]

    def read(self) -> Column:
        kind, column = self.choices.kind, None
        if len(self.texts) and kind in (None, "date") and (kind or could_be_dates(self.texts)):
            column = self._as_dates(parse_dates(self.texts, self.choices.date_order, self.usual.date_order))
        if len(self.texts) and not column and kind in (None, "number", "date"):
            numbers = self._numbers()
            column = self._as_numbers(numbers) if numbers else None
        if not column and kind in ("number", "date"):
            if len(self.texts):
                raise ProbcoreError(
                    f"{phrases.quoted(self.name)} cannot be read as {kind}s: it holds {examples(self.texts)}."
                )
            return Column(self.name, kind, pd.Index([], dtype=float), self._places(np.empty(0), 0), True)
        return column or self._as_labels()

    def _places(self, of_texts: np.ndarray, size: int) -> np.ndarray:
        """Each row's place, from the places of the texts that are not blank."""
        if self.filled.all():
            return self.cells.per_row(smallest_codes(of_texts, size))
        places = np.full(len(self.filled), size, np.min_scalar_type(size))
        places[self.filled] = of_texts
        return self.cells.per_row(places)

    def _find_filled(self, texts: pa.Array) -> np.ndarray:
        extra = list(self.choices.extra_blanks)
        if self.choices.blanks is None:
            markers, kept = find_markers(texts, extra)
            self.remarks.add(
                *(f"{excerpt(marker)} is kept as a label, {why}" for marker, why in kept.items())
            )
        else:
            chosen = pa.array([*self.choices.blanks, *extra], texts.type)
            markers = chosen.filter(arrow.is_in(chosen, texts)).unique().to_pylist()
        self.remarks.add_blanks(markers)
        return ~among(texts, ["", *markers]) if markers else mask(arrow.not_equal(texts, ""))

    def _as_dates(self, dates: Dates) -> Column | None:
        are_few_periods = len(self.texts) <= _FEW_VALUES and matching(self.texts, _SORTING_PERIOD).all()
        if (are_few_periods and not self.choices.kind) or not self._accept_strays(dates.values, "date"):
            return None
        self.remarks.add(*dates.remarks)
        self.remarks.date_order = dates.order
        if dates.contrary:
            self.remarks.warn(f"both orders of day and month occur, so some may be misread: {dates.contrary}")
        if dates.ambiguous and not self.usual.shows_date_order:
            example, order = dates.ambiguous
            other = next(option for option in DATE_ORDERS if option != order)
            self.remarks.add(f"the dates are ambiguous: {excerpt(example)} could be day first or month first")
            question = (
                f"Dates such as {excerpt(example)} in {phrases.quoted(self.name)} are ambiguous, and are "
                f"read {order}. Are they {other}?"
            )
            self.remarks.doubts.append(Doubt(question, "date_orders", other, self.name))
        days, places = rank_values(dates.values)
        return date_column(self.name, days, self._places(places, len(days)), self.weights, self.choices.kind)

    def _numbers(self) -> Numbers | None:
        if could_be_clocks(self.texts):
            are_slots = len(self.texts) <= _MOST_TIME_SLOTS or hints(self.name).code
            return None if are_slots and not self.choices.kind else parse_clocks(self.texts)
        if self.choices.kind or could_be_numbers(self.texts):
            return parse_numbers(self.texts, self.choices.decimal, self.usual.decimal, self.usual.separator)
        return None

    def _as_numbers(self, numbers: Numbers) -> Column | None:
        kind, hint = self.choices.kind, hints(self.name)
        if kind == "date" or (not kind and hint.date):
            dates = dates_from_numbers(numbers.values, is_chosen=bool(kind))
            if dates or kind:
                return self._as_dates(dates) if dates else None
        if not kind and (code := find_code(self.name, self.texts, numbers)):
            self.remarks.add(f"values such as {excerpt(code)} are codes, so they stay as typed")
            return None
        if not self._accept_strays(numbers.values, "number"):
            return None
        self.remarks.add(*numbers.remarks)
        if numbers.ambiguous:
            self._doubt_decimal(*numbers.ambiguous)
        if (infinite := np.isinf(numbers.values)).any():
            self.remarks.notes.append(infinity_note(self.name, int(self.cases[infinite].sum())))
        values = without_sentinels(numbers.values, lambda: self.cases, self.choices, self.remarks)
        distinct, places = rank_values(values)
        places = self._places(places, len(distinct))
        may_count_rows = self.name == self.usual.first_column and self.weights is None and not hint.time
        if not kind and may_count_rows and are_row_numbers(distinct, places):
            self.remarks.add("the numbers only count the rows")
            kind = "identifier"
        column = number_column(self.name, distinct, places, self.weights, kind)
        if not kind and column.kind in ("label", "number") and may_be_either(self.name, distinct):
            self._doubt_kind(column)
        return column

    def _doubt_kind(self, column: Column) -> None:
        name = phrases.quoted(self.name)
        if column.kind == "label":
            question = f"{name} is read as codes, by its name alone. Are its numbers amounts?"
        else:
            self.remarks.add("the numbers are spread as amounts are, though the name suggests codes")
            question = f"{name} is read as amounts, though its name suggests codes. Are its numbers codes?"
        self.remarks.doubts.append(
            Doubt(question, "kinds", "label" if column.is_numeric else "number", self.name)
        )

    def _accept_strays(self, values: np.ndarray, noun: str) -> bool:
        """Whether the texts that have no value are few enough to count as blanks; if so, say so."""
        stray = np.isnan(values)
        if not stray.any() or stray.all():
            return not stray.all()
        words, cases = self.texts.filter(stray), self.cases[stray]
        others = values[~stray], int(self.cases[~stray].sum())
        if not self.choices.kind and not are_strays(words, cases, *others):
            return False
        count = int(cases.sum())
        what = f"is not a {noun} and counts" if count == 1 else f"are not {noun}s and count"
        self.remarks.warn(f"{phrases.counted(count, 'value')} {what} as blank: {examples(words)}")
        return True

    def _doubt_decimal(self, example: str, mark: str) -> None:
        other = "," if mark == "." else "."
        self.remarks.add(
            f"{excerpt(example)} is ambiguous, and is read with a {MARK_NAMES[mark]} as the decimal mark"
        )
        question = (
            f"Numbers such as {excerpt(example)} in {phrases.quoted(self.name)} are ambiguous, and are read "
            f"with a decimal {MARK_NAMES[mark]}. Does this file have decimal {MARK_NAMES[other]}s?"
        )
        self.remarks.doubts.append(Doubt(question, "decimal", other))

    def _as_labels(self) -> Column:
        texts = composed(self.texts)
        if self.choices.kind and not self.choices.keep_spellings and matching(texts, r"-?[0-9]+(\.0)?").all():
            # Spelt as they are when whole numbers are inferred to be codes.
            texts = arrow.replace_substring(texts, ".0", "")
        labels, of_texts = dictionary_of(texts)
        column = Column(self.name, "label", pd.Index(labels, dtype=str), self._places(of_texts, len(labels)))
        kind = self.choices.kind or label_kind(column, self.weights)
        if kind == "label" and not self.choices.keep_spellings:
            targets, remarks = merge_spellings(labels, lambda: np.bincount(of_texts, self.cases, len(labels)))
            self.remarks.add(*remarks)
            kept, moved = np.unique(targets, return_inverse=True)
            if len(kept) < len(labels):
                places = self._places(moved[of_texts], len(kept))
                return label_column(self.name, column.distinct[kept], places, self.weights, self.choices.kind)
        return label_column(self.name, column.distinct, column.places, self.weights, kind)
