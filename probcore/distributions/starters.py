"""Which columns to show before the user has chosen any."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Dataset
from probcore.distributions.groups.rows import MOST_GROUPS, group_names
from probcore.distributions.groups.sizes import is_named, size_column
from probcore.distributions.observed import are_settings
from probcore.tables.telling import telling_columns

_TRIALS = re.compile(
    r"(^|_)(n|trials?|attempts?|tries|at_?bats|total|size|visits|visitors|sessions|sent|impressions|tested)($|_)"
)
_ERRORS = re.compile(r"(^|_)(se|sei|sem|stderr|std_?err(or)?|standard_error)($|_)")
_TIMES = re.compile(r"(^|_)(date|year|quarter|month|week|day|hour|period|id|index)$")
# A column of numbers with no more values than this may name groups.
_MOST_CODES = 30
_SUCCESSES = ("yes", "true", "1", "y", "success", "admitted", "pass", "won")


def number_columns(data: Dataset, first: str | None = None) -> list[str]:
    """Every column of numbers: `first`, measurements, then a few set values, codes, dates, constants."""
    names = [name for name in data.columns if data[name].holds_numbers]
    return sorted(
        names,
        key=lambda name: (
            name != first,
            data[name].kind == "constant",
            is_named(_TIMES, name),
            _is_code(data, name),
            _holds_settings(data, name),
        ),
    )


def shaped_column(data: Dataset, first: str | None = None) -> str | None:
    """The column to draw a curve for unasked, if any is a measurement or a count."""
    numbers = (name for name in number_columns(data, first) if data[name].kind == "number")
    return next((name for name in numbers if not _holds_settings(data, name)), None)


def why_no_shape(data: Dataset) -> str:
    """Why a table without a `shaped_column` gets no curve unasked."""
    if not (names := number_columns(data)):
        return "This table has no column of numbers to fit a curve to."
    verb = "takes" if len(names) == 1 else "each take"
    values = (
        "codes or set values" if any(len(data[name].distinct) > 10 for name in names) else "a few set values"
    )
    return f"No column has a shape to fit a curve to: {phrases.names(names)} {verb} only {values}."


def likely_success(levels: pd.Index) -> str:
    return next((level for level in levels if level.lower() in _SUCCESSES), levels[-1])


def counts_pair(data: Dataset) -> tuple[str, str] | None:
    """Successes and trials, if a column is named like trials and another never exceeds it."""
    whole = [name for name in number_columns(data) if holds_counts(data, name)]
    for trials in [name for name in whole if is_named(_TRIALS, name)][:3]:
        limit = data[trials].as_numbers().values
        for successes in whole[:10]:
            if successes != trials and not is_named(_TIMES, successes) and not _is_code(data, successes):
                wins = data[successes].as_numbers().values
                if not (wins > limit).any():
                    return successes, trials
    return None


def sized_pair(data: Dataset, first: str | None = None) -> tuple[str, str] | None:
    """A count, and a column of sizes that it follows."""
    counts = [name for name in number_columns(data, first) if holds_counts(data, name)]
    return next(((name, size) for name in counts[:10] if (size := size_column(data, name))), None)


def estimate_pair(data: Dataset) -> tuple[str, str] | None:
    """An estimate and its standard error: a column named like one, and the column of numbers before it."""
    names = [name for name in data.columns if data[name].holds_numbers]
    return next((pair for pair in pairwise(names) if is_named(_ERRORS, pair[1])), None)


def outcome_and_group(data: Dataset, first: str | None = None) -> tuple[str, str] | None:
    """`first`, or else a yes-or-no or number column, and a column of groups with a few rows each.

    The column that tells most about `first` is preferred, and one of several groups to one of two.
    """
    sizes = {name: len(data[name].distinct) for name in data.columns_of("label", "identifier", "number")}
    groups = [
        name
        for name, size in sizes.items()
        if 2 <= size <= min(max(2, data.n / 2), _MOST_CODES if data[name].kind == "number" else MOST_GROUPS)
    ]
    labels = [name for name in groups if data[name].kind == "label"]
    binary = [name for name in labels if sizes[name] == 2]
    worded = [name for name in binary if likely_success(data[name].levels).lower() in _SUCCESSES]
    numbers = [name for name in number_columns(data) if data[name].kind in ("number", "label")]
    groups = [name for name in groups if data[name].kind != "number" or holds_counts(data, name)]
    groups.sort(key=lambda name: (data[name].kind == "number", sizes[name] > 1_000, sizes[name] == 2))
    telling = telling_columns(data, first) if first else {}
    groups = [
        *sorted((name for name in telling if name in groups), key=lambda name: sizes[name] == 2),
        *groups,
    ]
    outcomes = ([first] if first else []) + worded + numbers + labels
    pairs = ((outcome, group) for outcome in outcomes for group in groups if group != outcome)
    return next(pairs, None)


def largest_groups(data: Dataset, group: str) -> pd.Index:
    """The groups' names, from the one with most cases down."""
    codes, names = group_names(data, group)
    sizes = np.bincount(codes, data.weights, len(names) + 1)[:-1]
    return names[np.argsort(-sizes, kind="stable")]


def _holds_settings(data: Dataset, name: str) -> bool:
    return data[name].kind == "number" and are_settings(data[name].distinct, data.n)


def _is_code(data: Dataset, name: str) -> bool:
    """Labels, or 1, 2, 3 and so on without a gap."""
    values = data[name].distinct
    return data[name].kind != "number" or (len(values) > 1 and (values[0], values[-1]) == (1, len(values)))


def holds_counts(data: Dataset, name: str) -> bool:
    values = data[name].as_numbers().distinct.to_numpy(float)
    return bool(len(values)) and values[0] >= 0 and values[-1] < 1e15 and not (values[:1_000] % 1).any()
