"""Outcomes that mostly measure how large a group is, such as deaths beside a population."""

import re

import numpy as np

from probcore import phrases
from probcore.arguments import seeded
from probcore.dataset import Dataset, draw_cases
from probcore.dataset.columns.naming import words_in
from probcore.distributions.observed import observe

_SIZE = re.compile(
    r"(^|_)(n|pop|population|inhabitants|residents|households|exposure|size|area|employees|staff|headcount"
    r"|customers|users|visitors|visits|holders|patients|students|hours|miles|km|(person|patient)_?(years|days)"
    r"|expected|at_?risk|pyears|pyrs|denominator|enrol+ment|members|policies)($|_)"
)
_MOST_TRIED, _MOST_UNNAMED = 5, 30
_CASES = 20_000
# The least standard deviation, as a share of the mean, of a count that may be following a size.
# Evenly spread numbers, such as months and ratings, stay under 0.6.
_WIDE = 0.7
# Counts of events come down to small numbers, where prices in whole units do not.
_SMALL = 100
_FEWEST_CASES = 8
_MOST_LEFT_OVER = 0.35


def is_named(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.search("_".join(words_in(name))))


def size_column(data: Dataset, outcome: str) -> str | None:
    """The first column that is named like a size, and to which `outcome` is roughly proportional."""
    named = [name for name in _candidates(data, outcome) if is_named(_SIZE, name)][:_MOST_TRIED]
    return next((name for name in named if _left_over(data, outcome, name) < _MOST_LEFT_OVER), None)


def possible_size(data: Dataset, outcome: str) -> str | None:
    """The column, however named, that a widely varying count follows best. It may be a size or a result."""
    if not (names := _candidates(data, outcome)[:_MOST_UNNAMED]):
        return None
    counts = observe(data, outcome)
    if not counts.whole or counts.values[0] > _SMALL or counts.variance < (_WIDE * counts.mean) ** 2:
        return None
    left = {name: _left_over(data, outcome, name) for name in names}
    # With nothing left over, it is the same count in another unit.
    close = [name for name in names if 1e-4 < left[name] < _MOST_LEFT_OVER]
    return min(close, key=left.__getitem__, default=None)


def size_warning(data: Dataset, outcome: str) -> list[str]:
    name = phrases.quoted(outcome)
    if size := size_column(data, outcome):
        size = phrases.quoted(size)
        return [
            f"This mostly reflects size: {name} rises in step with {size}. To be fair, rank it per {size}."
        ]
    if size := possible_size(data, outcome):
        size = phrases.quoted(size)
        return [
            f"Is {size} a measure of size? {name} rises in step with it. If so, large groups win here for "
            f"being large: compare per {size} instead."
        ]
    return []


def _candidates(data: Dataset, outcome: str) -> list[str]:
    if data[outcome].kind != "number" or is_named(_SIZE, outcome) or data[outcome].distinct[0] < 0:
        return []
    return [name for name in data.columns_of("number") if name != outcome and data[name].distinct[0] >= 0]


def _left_over(data: Dataset, outcome: str, size: str) -> float:
    """The share of the outcome's variance that being proportional to `size` leaves unexplained."""
    rows = draw_cases(data.n_rows, data.weights, _CASES, seeded(0))
    amounts, sizes = data[outcome].values_at(rows), data[size].values_at(rows)
    filled = np.isfinite(amounts) & np.isfinite(sizes)
    amounts, sizes = amounts[filled], sizes[filled]
    if len(amounts) < _FEWEST_CASES or not np.ptp(amounts) or _has_no_rate(data, outcome, size):
        return np.inf
    misses = amounts - amounts.mean() * sizes / sizes.mean()
    return float(np.mean(misses**2) / amounts.var())


def _has_no_rate(data: Dataset, outcome: str, size: str) -> bool:
    """Whether something happens in a row of size 0."""
    return bool(data[size].distinct[0] == 0 and (data[outcome].values_at(data[size].places == 0) > 0).any())
