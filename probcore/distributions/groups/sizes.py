"""Outcomes that mostly measure how large a group is, such as deaths beside a population."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import seeded
from probcore.dataset import Dataset, draw_cases
from probcore.dataset.columns.naming import words_in
from probcore.distributions.groups.rows import group_names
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
_RANKED_CASES = 2_000
_LEAST_RANK_LINK = 0.7
# A count that grows as a much lower or higher power of a column, such as a year or an age, has no rate in it.
_POWERS = 0.5, 1.5


def is_named(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.search("_".join(words_in(name))))


def size_column(data: Dataset, outcome: str) -> str | None:
    """The first column that is named like a size, and to which `outcome` is roughly proportional."""
    named = [name for name in _candidates(data, outcome) if is_named(_SIZE, name)][:_MOST_TRIED]
    return next((name for name, left in _left_over(data, outcome, named) if left < _MOST_LEFT_OVER), None)


def possible_size(data: Dataset, outcome: str) -> str | None:
    """The column, however named, that a widely varying count follows best. It may be a size or a result."""
    names = _candidates(data, outcome)[:_MOST_UNNAMED]
    if not names or data[outcome].distinct[0] > _SMALL or not _is_wide_count(data, outcome):
        return None
    left = dict(_left_over(data, outcome, names))
    # With nothing left over, it is the same count in another unit.
    close = [name for name in names if 1e-4 < left[name] < _MOST_LEFT_OVER]
    return min(close, key=left.__getitem__, default=None)


def deciding_size(data: Dataset, outcome: str, group: str, among: Sequence[str], best: str) -> str | None:
    """A column that `outcome` scales with, however loosely, and per which another of the groups leads.

    Rates that differ widely spoil simple proportion, and that is just when size misleads most.
    """
    names = [name for name in _candidates(data, outcome) if name != group and _spans_widely(data, name)]
    named = [name for name in names if is_named(_SIZE, name)][:_MOST_TRIED]
    if not names or not _is_wide_count(data, outcome):
        return None
    others = names[:_MOST_UNNAMED] if data[outcome].distinct[0] <= _SMALL else []
    tried = list(dict.fromkeys(named + others))
    codes, levels = group_names(data, group)
    usable, compared = data.complete([outcome, group]), levels.isin(among)
    rows = draw_cases(data.n_rows, data.weights, _RANKED_CASES, seeded(0))
    rows = rows[usable[rows]]
    amounts = data[outcome].values_at(rows)
    links = {name: _scaling(amounts, data[name].values_at(rows), codes[rows]) for name in tried}
    for name in sorted(tried, key=lambda name: (name not in named, -links[name])):
        if links[name] >= _LEAST_RANK_LINK and not _has_no_rate(data, outcome, name):
            kept = np.flatnonzero(usable & compared[codes])
            if _changes_leader(data, outcome, name, kept, codes[kept], best):
                return name
    return None


def size_warning(
    data: Dataset, outcome: str, group: str, among: Sequence[str], best: str = "highest"
) -> list[str]:
    """What to say beside the plain averages of the levels `among` of `group`."""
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
    if size := deciding_size(data, outcome, group, among, best):
        size = phrases.quoted(size)
        return [
            f"Is {size} a measure of size? {name} rises with it, and another group has the {best} raw {name} "
            f"per {size}. If so, compare per {size} instead."
        ]
    return []


def _is_wide_count(data: Dataset, outcome: str) -> bool:
    counts = observe(data, outcome)
    return bool(counts.whole and counts.variance >= (_WIDE * counts.mean) ** 2)


def _spans_widely(data: Dataset, name: str) -> bool:
    """Scores out of ten rise together too, and none is the size of another."""
    values = data[name].distinct
    return len(values) > 1 and bool(values[-1] > 10 * (values[0] or values[1]))


def _scaling(amounts: np.ndarray, sizes: np.ndarray, codes: np.ndarray) -> float:
    """How closely amounts scale with sizes, over all rows or against their own group's averages."""
    filled = np.isfinite(amounts) & np.isfinite(sizes)
    if filled.sum() < _FEWEST_CASES:
        return 0.0
    amounts, sizes, codes = amounts[filled], sizes[filled], np.unique(codes[filled], return_inverse=True)[1]
    counts = np.bincount(codes)
    typical, usual = ((np.bincount(codes, part) / counts)[codes] for part in (amounts, sizes))
    # A group with no events, or with one row, would agree with any size.
    telling = (typical > 0) & (usual > 0) & (counts[codes] > 1)
    within = _rank_link(amounts[telling] / typical[telling], sizes[telling] / usual[telling])
    return max(_rank_link(amounts, sizes), within)


def _rank_link(amounts: np.ndarray, sizes: np.ndarray) -> float:
    """The rank correlation, or 0 unless the larger rows have about as many times more as they are larger."""
    if len(sizes) < _FEWEST_CASES or not (large := sizes > np.median(sizes)).any():
        return 0.0
    if not amounts[~large].any() or not sizes[~large].any():
        return 0.0
    more, larger = (part[large].mean() / part[~large].mean() for part in (amounts, sizes))
    if not larger ** _POWERS[0] < more < larger ** _POWERS[1]:
        return 0.0
    return float(pd.DataFrame({"amounts": amounts, "sizes": sizes}).corr("spearman").to_numpy()[0, 1])


def _changes_leader(
    data: Dataset, outcome: str, size: str, rows: np.ndarray, codes: np.ndarray, best: str
) -> bool:
    amounts, sizes = data[outcome].values_at(rows), data[size].values_at(rows)
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows].astype(float)

    def ratios(per: np.ndarray) -> np.ndarray:
        filled = np.isfinite(amounts) & np.isfinite(per)
        above, below = (np.bincount(codes, weights * np.where(filled, part, 0)) for part in (amounts, per))
        return (1 if best == "highest" else -1) * above / np.where(below > 0, below, np.nan)

    averages, rates = ratios(np.ones(len(rows))), ratios(sizes)
    if not (known := np.isfinite(rates)).any():
        return False
    lead, top = rates[known][averages[known].argmax()], rates[known].max()
    # The same count in another unit has one rate everywhere, but for rounding.
    return bool(top - lead > 0.01 * abs(top))


def _candidates(data: Dataset, outcome: str) -> list[str]:
    if data[outcome].kind != "number" or is_named(_SIZE, outcome) or data[outcome].distinct[0] < 0:
        return []
    return [name for name in data.columns_of("number") if name != outcome and data[name].distinct[0] >= 0]


def _left_over(data: Dataset, outcome: str, sizes: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Each size with its `_unexplained` share, all on one sample."""
    if sizes:
        rows = draw_cases(data.n_rows, data.weights, _CASES, seeded(0))
        yield from ((size, _unexplained(data, outcome, size, rows)) for size in sizes)


def _unexplained(data: Dataset, outcome: str, size: str, rows: np.ndarray) -> float:
    """The share of the outcome's variance that being proportional to `size` leaves unexplained."""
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
