"""Columns as measurements: their numbers, and how coarsely those were recorded."""

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column
from probcore.errors import ProbcoreError

_LARGEST = 1e100  # squares and their sums must stay finite


def holds_numbers(column: Column) -> bool:
    """True of numbers and dates, and of labels such as 0, 1 and 2."""
    if column.is_numeric:
        return True
    return column.kind in ("label", "constant") and bool(np.isfinite(_parsed(column.distinct[:200])).all())


def distinct_numbers(column: Column) -> np.ndarray:
    """The number for each of a column's `places`. Blanks and infinities are NaN."""
    numbers = column.distinct.to_numpy(float) if column.is_numeric else _parsed(column.distinct)
    if np.isnan(numbers).any():
        example = column.distinct[np.isnan(numbers).argmax()]
        raise ProbcoreError(
            f"{phrases.quoted(column.name)} holds labels such as {phrases.quoted(example)}, not numbers. "
            "Choose a number column."
        )
    return np.append(np.where(np.abs(numbers) < _LARGEST, numbers, np.nan), np.nan)


def numbers_in(column: Column) -> np.ndarray:
    return distinct_numbers(column)[column.places]


def rounding_step(values: np.ndarray, weights: np.ndarray) -> float:
    """The usual gap between recorded values: 1 for ages in years, 5 for hours mostly given in fives.

    No bell curve may be narrower than half of it, or one could collapse on to a repeated value.
    """
    distinct, places = np.unique(values, return_inverse=True)
    if len(distinct) < 3:
        return float(np.ptp(distinct) or abs(distinct[0]) or 1) / 10
    counts = np.bincount(places, weights)
    descending = np.sort(counts)[::-1]
    common = distinct[counts >= descending[np.searchsorted(descending.cumsum(), 0.8 * counts.sum())]]
    return float(np.quantile(np.diff(common if len(common) >= 5 else distinct), 0.5, method="lower"))


def rounded(value: float, spread: float) -> str:
    """`value` in a sentence, to no more places than two digits of `spread` take."""
    return phrases.number(round(float(value), 1 - int(np.floor(np.log10(spread)))), 12)


def _parsed(labels: pd.Index) -> np.ndarray:
    return pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(float, na_value=np.nan)
