"""Putting a table's rows in time order, and telling a series from a table that is merely sorted."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column, Dataset, Table, as_dataset, cross_codes
from probcore.errors import ProbcoreError
from probcore.results import repeatable

_TIME_NAME = re.compile(
    r"(.*[ _.-])?(t|time|timestamp|date|datetime|year|yr|quarter|month|week|day|hour|minute|step|period|wave"
    r"|visit|round|turn|trial|occasion|position|seq)([ _.-]?(no|nr|num|number|index|id))?"
    r"|年份?|月份?|日期|时间",
    re.IGNORECASE,
)
# Guesses look at the top of a large table.
_ROWS_SEEN = 50_000
_COLUMNS_TRIED = 30
_FEWEST_CHANGES = 5


@dataclass(frozen=True)
class Layout:
    """How a table would be read as a series. `doubt` says why it may be none."""

    value: str | None
    order: str | None = None
    sequence: str | None = None
    doubt: str | None = None
    # A number column, for models that need no bins.
    measure: str | None = None


@dataclass(frozen=True, eq=False)
class Timeline:
    """Positions of rows, sequence by sequence and in time order, and which of them begin a sequence."""

    rows: np.ndarray
    starts: np.ndarray
    notes: list[str]


@repeatable
def suggest_layout(data: Table, outcome: str | None = None) -> Layout:
    """The likeliest value, order and sequence columns. `outcome` is the value where it can be."""
    data = as_dataset(data)
    order, sequence = _clock(data) if data.weights is None else (None, None)
    usable = [name for name in data.columns_of("label", "number") if name not in (order, sequence)]
    usable.sort(key=lambda name: name != outcome)
    # A column that never changes within a sequence, such as a customer's country, has no moves.
    owners = data[sequence].places if sequence else np.zeros(min(data.n_rows, _ROWS_SEEN), np.uint8)
    rows = np.flatnonzero(owners < 200)[:_ROWS_SEEN]
    rows = rows[np.argsort(owners[rows], kind="stable")]
    within = np.diff(owners[rows]) == 0

    def unfitness(name: str) -> tuple[bool, ...]:
        column = data[name]
        standing = not np.diff(column.places[rows])[within].any()
        unsuited = standing, is_clock(column), is_row_number(column)
        return *unsuited, name != outcome, column.is_numeric, len(column.distinct) > 30

    ranked = sorted(usable[:_COLUMNS_TRIED], key=unfitness)
    measure = next((name for name in ranked if data[name].is_numeric and not any(unfitness(name)[:3])), None)
    return Layout(next(iter(ranked), None), order, sequence, None if order else _doubt(data), measure)


def timeline(data: Dataset, column: str, order: str | None, sequence: str | None, in_order: bool) -> Timeline:
    keys = [name for name in (sequence, order) if name is not None]
    if len({column, *keys}) <= len(keys):
        raise ProbcoreError("The value, the order and the sequence must be three different columns.")
    if data.weights is not None or not (keys or in_order):
        _refuse_unordered(data)
    rows = np.flatnonzero(data.complete(keys))
    notes = []
    if lost := data.n_rows - len(rows):
        notes.append(f"Left out: {phrases.counted(lost, 'row')} with no {phrases.names(keys, last='or')}.")
    if len(rows) < 2:
        raise ProbcoreError(f"There is only {phrases.counted(len(rows), 'row')}, too few to follow in order.")
    owner = data[sequence].places[rows] if sequence else np.zeros(len(rows), np.uint8)
    time = _times(data[order])[rows] if order else rows
    ranking = np.lexsort((time, owner)) if keys else slice(None)
    owner = owner[ranking]
    starts = np.append(True, owner[1:] != owner[:-1])
    if starts.all():
        raise ProbcoreError(
            f"Each {phrases.quoted(sequence)} has one row, so nothing follows anything. Choose another "
            "sequence column, or none."
        )
    notes += (
        _spacing(order, np.diff(time[ranking])[~starts[1:]]) if order else ["Rows are taken in file order."]
    )
    return Timeline(rows[ranking], starts, notes)


def _refuse_unordered(data: Dataset) -> None:
    if data.weights is not None:
        raise ProbcoreError(str(_doubt(data)))
    order, sequence = _clock(data)
    if order and (sequence or not _ascends(_times(data[order]))):
        roles = f"{phrases.quoted(order)} as the order" + (
            f" and {phrases.quoted(sequence)} as the sequence" if sequence else ""
        )
        raise ProbcoreError(f"The rows are not one series in time order. Name {roles}.")
    if not order and (doubt := _doubt(data)):
        raise ProbcoreError(f"{doubt} Name an order column, or confirm that the rows are in time order.")


def _times(column: Column) -> np.ndarray:
    """Each row's moment. Labels count in the order that tables show them."""
    return column.as_numbers().values if column.is_numeric or column.holds_numbers else column.places * 1.0


def _spacing(order: str, gaps: np.ndarray) -> list[str]:
    name, notes = phrases.quoted(order), []
    if tied := int((gaps == 0).sum()):
        notes.append(
            f"{phrases.counted(tied, 'row')} repeat the {name} of the row before, and keep their file order. "
            "If the table holds several series, name the sequence column."
        )
    if (gaps > 0).any() and (long := int((gaps > 1.5 * np.median(gaps[gaps > 0])).sum())):
        notes.append(
            f"{name} jumps further than usual {phrases.counted(long, 'time')}; each counts as one step."
        )
    return notes


def _clock(data: Dataset) -> tuple[str | None, str | None]:
    """A column of times, and the column that tells apart rows of the same time if there are any."""
    clocks = [name for name in data.columns if is_clock(data[name])]
    clocks.sort(key=lambda name: (data[name].kind != "date", -len(data[name].distinct)))
    for order in clocks[:3]:
        if _repeats([data[order]]) < 0.02:
            return order, None
        owners = [
            name
            for name in data.columns[:_COLUMNS_TRIED]
            if name not in clocks
            and _repeats([data[name]]) >= 0.5
            and _repeats([data[name], data[order]]) < 0.01
            if data[name].kind != "number" or not (data[name].distinct.to_numpy() % 1).any()
        ]
        if owners:
            return order, min(owners, key=lambda name: len(data[name].distinct))
    # Several events a day: the file's own order settles the ties.
    for order in clocks[:3]:
        if data[order].kind == "date" and len(data[order].distinct) >= 10 and _ascends(_times(data[order])):
            return order, None
    return None, None


def _doubt(data: Dataset) -> str | None:
    if data.weights is not None:
        return (
            f"This is a table of counts, so its rows are not steps in time. If "
            f"{phrases.quoted(data.settings.counts)} is itself the series, stop using it as the count column "
            "on the Data page."
        )
    for name in data.columns:
        if _is_sorted(data[name]):
            return (
                f"The rows are sorted by {phrases.quoted(name)}, and no column gives each its own time. "
                "Neighbours in a sorted table look alike, which would pass for a pattern."
            )
    return None


def is_clock(column: Column) -> bool:
    named = _TIME_NAME.fullmatch(column.name.strip()) and len(column.distinct) > 1
    return column.kind == "date" or bool(named and (column.ordered or column.holds_numbers))


def is_row_number(column: Column) -> bool:
    return _repeats([column]) == 0 and column.holds_numbers and np.ptp(np.diff(_times(column)[:1000])) == 0


def _is_sorted(column: Column) -> bool:
    places = _top(column)
    places = places[places < len(column.distinct)].astype(np.int64)
    if len(column.distinct) < 2 or len(places) < 10:
        return False
    seen, changes = len(pd.unique(places)), _changes(places)
    if seen == len(places) and (is_row_number(column) or (column.kind == "identifier" and _numbered(column))):
        return False
    steps = np.diff(places)
    one_way = min((steps > 0).sum(), (steps < 0).sum()) <= 0.02 * changes
    # Sorting by several columns leaves the later ones in a few long runs.
    in_blocks = changes < seen <= len(places) / 2 or changes < min(7 * seen, len(places) / 25)
    if not (one_way or in_blocks):
        return False
    # A column that is nearly all one value has long runs in any order.
    tally = column.tally(None)
    shuffled_change = 1 - ((tally / tally.sum()) ** 2).sum()
    return bool(shuffled_change * len(places) >= _FEWEST_CHANGES and (one_way or shuffled_change >= 0.1))


def _numbered(column: Column) -> bool:
    """Serial numbers follow the file, whatever its order means."""
    return all(label[-1:].isdigit() for label in column.distinct[:20])


def _repeats(columns: list[Column]) -> float:
    """The share of rows that repeat an earlier row in these columns."""
    if len(columns) == 1:
        return 1 - (len(columns[0].distinct) + columns[0].blank.any()) / len(columns[0].places)
    numbers, seen = cross_codes([_top(c) for c in columns], [len(c.distinct) + 1 for c in columns])
    return 1 - seen / len(numbers)


def _top(column: Column) -> np.ndarray:
    return column.places[:_ROWS_SEEN]


def _changes(places: np.ndarray) -> int:
    return int((places[1:] != places[:-1]).sum())


def _ascends(times: np.ndarray) -> bool:
    return not (np.diff(times) < 0).any()
