"""Guessing how a table is a series: its clock, its sequences and the column to follow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column, Dataset, Table, as_dataset, cross_codes
from probcore.dependence import default_group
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
# With more ties than this share, the order of the steps is mostly the file's, and not time's.
MOST_TIES = 0.5


@dataclass(frozen=True)
class Layout:
    """How a table would be read as a series. `doubt` says why it may be none."""

    value: str | None
    order: str | None = None
    sequence: str | None = None
    doubt: str | None = None
    # A number column, for models that need no bins.
    measure: str | None = None


@repeatable
def suggest_layout(data: Table, outcome: str | None = None) -> Layout:
    """The likeliest value, order and sequence columns. `outcome` is the value where it can be."""
    data = as_dataset(data)
    order, sequence = find_clock(data) if data.weights is None else (None, None)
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
    return Layout(next(iter(ranked), None), order, sequence, None if order else find_doubt(data), measure)


def times_of(column: Column) -> np.ndarray:
    """Each row's moment. Labels count in the order that tables show them."""
    return column.as_numbers().values if column.is_numeric or column.holds_numbers else column.places * 1.0


def find_clock(data: Dataset) -> tuple[str | None, str | None]:
    """A column of times, and the column that tells apart rows of the same time if there are any."""
    clocks = [name for name in data.columns if is_clock(data[name])]
    clocks.sort(key=lambda name: (data[name].kind != "date", -len(data[name].distinct)))
    unit = default_group(data) if clocks else None
    for order in clocks[:3]:
        clock, ties = data[order], _repeats([data[order]])
        if ties < 0.02 and _is_regular(clock):
            return order, None
        if owner := _panel_owner(data, clock, [name for name in data.columns if name not in clocks], unit):
            return order, owner
        # A log of events: each customer has times of their own.
        if unit and _repeats([data[unit]]) >= 0.5 and _repeats([data[unit], clock]) < MOST_TIES / 2:
            return order, unit
        # Uneven numbers in no order, under a name such as "time", are durations.
        if ties < 0.02 and (clock.kind == "date" or ascends(times_of(clock))):
            return order, None
    # A few events share a day: the file's own order settles the ties.
    for order in clocks[:3]:
        clock = data[order]
        if clock.kind == "date" and _repeats([clock]) < MOST_TIES and ascends(times_of(clock)):
            return order, None
    return None, None


def _panel_owner(data: Dataset, clock: Column, names: list[str], unit: str | None) -> str | None:
    """The column whose values each come once at many of the same times, such as a state by year."""
    if _repeats([clock]) < 0.3:
        return None
    times, rows = len(pd.unique(_top(clock))), len(_top(clock))
    owners = [
        name
        for name in names[:_COLUMNS_TRIED]
        if _repeats([data[name]]) >= 0.5 and _repeats([data[name], clock]) < 0.01
        if data[name].kind != "number" or not (data[name].distinct.to_numpy() % 1).any()
        # Where few of the pairs occur, any column of many values would make the times unique.
        if name == unit or rows >= 0.3 * times * len(pd.unique(_top(data[name])))
    ]
    return min(owners, key=lambda name: (name != unit, len(data[name].distinct)), default=None)


def _is_regular(clock: Column) -> bool:
    gaps = np.diff(np.unique(times_of(clock)[:_ROWS_SEEN]))
    gaps = gaps[np.isfinite(gaps)]
    return bool(len(gaps)) and np.isclose(gaps, np.median(gaps), rtol=0.15, atol=0).mean() >= 0.7


def follows_calendar(data: Dataset) -> bool:
    """Whether columns such as year and month together rise from each row to the next."""
    clocks = [data[name] for name in data.columns if is_clock(data[name])][:4]
    return any(
        (np.diff(_combinations(parts)[0]) > 0).all()
        for size in (2, 3)
        for parts in permutations(clocks, size)
    )


def find_doubt(data: Dataset) -> str | None:
    if data.weights is not None:
        return (
            f"This is a table of counts, so its rows are not steps in time. If "
            f"{phrases.quoted(data.settings.counts)} is itself the series, stop using it as the count column "
            "on the Data page."
        )
    if follows_calendar(data):
        return None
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
    return _repeats([column]) == 0 and column.holds_numbers and np.ptp(np.diff(times_of(column)[:1000])) == 0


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
    few_runs = max(min(2 * seen, len(places) / 8), min(7 * seen, len(places) / 25))
    in_blocks = changes < seen <= len(places) / 2 or changes < few_runs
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
    numbers, seen = _combinations(columns)
    return 1 - seen / len(numbers)


def _combinations(columns: Sequence[Column]) -> tuple[np.ndarray, int]:
    return cross_codes([_top(column) for column in columns], [len(column.distinct) + 1 for column in columns])


def _top(column: Column) -> np.ndarray:
    return column.places[:_ROWS_SEEN]


def _changes(places: np.ndarray) -> int:
    return int((places[1:] != places[:-1]).sum())


def ascends(times: np.ndarray) -> bool:
    return not (np.diff(times) < 0).any()
