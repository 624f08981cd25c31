"""Columns as the tests see them: labels as codes, numbers as ranks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from probcore.dataset import Column, Dataset, any_row_of, count_codes, cross_codes
from probcore.memory import kept_with_argument

# A test of two columns alone reads a number to this many equal-count steps.
RANK_STEPS = 32


def is_number(column: Column) -> bool:
    return column.is_numeric and len(column.distinct) > 2


def midranks(totals: np.ndarray) -> np.ndarray:
    """Each value's midrank between 0 and 1, from how often each occurs, along the last axis."""
    running = np.cumsum(totals, axis=-1, dtype=float)
    return (running - totals / 2) / np.maximum(running[..., -1:], 1)


def equal_count_steps(totals: np.ndarray, steps: int) -> np.ndarray:
    """Which of `steps` equal-count bins each value falls in. Ties stay together."""
    return np.minimum(midranks(totals) * steps, steps - 1).astype(np.min_scalar_type(steps))


@dataclass(frozen=True, eq=False)
class Variable:
    """A code below `size` per row. The codes of a number ascend with its values."""

    codes: np.ndarray
    size: int
    numeric: bool = False

    def take(self, rows: np.ndarray) -> "Variable":
        return Variable(self.codes[rows], self.size, self.numeric)

    def totals(self, weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(self.codes, weights, self.size)

    def means(self, values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """The mean at each code, of `values` or of each row of them; 0 where a code does not occur."""
        codes = self.codes.astype(np.intp, copy=False)
        sums = [
            np.bincount(codes, v if weights is None else v * weights, self.size)
            for v in np.atleast_2d(values)
        ]
        return np.reshape(sums, (*values.shape[:-1], self.size)) / np.maximum(self.totals(weights), 1)

    def less(self, scores: np.ndarray, per_code: np.ndarray) -> np.ndarray:
        left = np.ascontiguousarray(per_code).take(self.codes, axis=1)
        return np.subtract(scores, left, out=left)

    def centred(self, scores: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """Each row of `scores`, less its mean at the same code."""
        return self.less(scores, self.means(scores, weights))

    def is_constant_within(self, groups: "Variable") -> bool:
        return bool((self.codes[any_row_of(groups.codes, groups.size)][groups.codes] == self.codes).all())

    def ranks(self, weights: np.ndarray | None) -> np.ndarray:
        return midranks(self.totals(weights))[self.codes]


def crossed(variables: Sequence[Variable], rows: int) -> Variable:
    """One label for each combination that occurs."""
    if not variables:
        return Variable(np.zeros(rows, np.intp), 1)
    return Variable(*cross_codes([v.codes for v in variables], [v.size for v in variables]))


def ranks_within(number: Variable, groups: Variable, weights: np.ndarray | None) -> np.ndarray:
    """Every row's midrank in its own group, between 0 and 1."""
    value, values = cross_codes([groups.codes, number.codes], [groups.size, number.size])
    totals, group, n = np.bincount(value, weights, values), np.zeros(values, np.intp), groups.totals(weights)
    group[value] = groups.codes
    return ((np.cumsum(totals) - totals / 2 - (np.cumsum(n) - n)[group]) / n[group])[value]


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that one question can use."""

    x: Variable
    y: Variable
    given: tuple[Variable, ...]
    weights: np.ndarray | None

    @property
    def rows(self) -> int:
        return len(self.x.codes)

    @property
    def n(self) -> float:
        return self.rows if self.weights is None else float(self.weights.sum())

    def take(self, rows: np.ndarray) -> "Sample":
        weights = None if self.weights is None else self.weights[rows]
        return Sample(self.x.take(rows), self.y.take(rows), tuple(z.take(rows) for z in self.given), weights)


def variable(column: Column, rows: np.ndarray | slice) -> Variable:
    is_every_row = isinstance(rows, np.ndarray) and rows.dtype == bool and rows.all()
    return Variable(
        column.places if is_every_row else column.places[rows], len(column.distinct), is_number(column)
    )


def weights_of(data: Dataset, rows: np.ndarray | slice) -> np.ndarray | None:
    return None if data.weights is None else data.weights[rows].astype(float)


def sample_of(data: Dataset, x: str, y: str, given: Sequence[str], rows: np.ndarray) -> Sample:
    first, second, *rest = (variable(data[name], rows) for name in (x, y, *given))
    return Sample(first, second, tuple(rest), weights_of(data, rows))


def filled_rows(
    variables: Sequence[Variable], weights: np.ndarray | None
) -> tuple[list[Variable], np.ndarray | None]:
    """The rows with no blank, a code of `size`. Equal rows become one, if that must shorten the table."""
    shape = [own.size + 1 for own in variables]
    if math.prod(shape) > len(variables[0].codes):
        rows = np.logical_and.reduce([own.codes < own.size for own in variables])
        if weights is not None:
            rows &= weights > 0
        return [own.take(rows) for own in variables], None if weights is None else weights[rows].astype(float)
    table = count_codes([own.codes for own in variables], shape, weights)[(slice(-1),) * len(shape)]
    cells = np.nonzero(table)
    merged = [replace(own, codes=codes) for own, codes in zip(variables, cells, strict=True)]
    return merged, table[cells].astype(float)


def stepped(column: Column, weights: np.ndarray | None) -> Variable:
    """Every row's label, or its number in rank steps. A blank is `size`."""
    size = len(column.distinct)
    if not is_number(column) or size <= RANK_STEPS:
        return Variable(column.places, size, is_number(column))
    steps = _plain_steps(column) if weights is None else binned(column, RANK_STEPS, weights)
    return Variable(steps, RANK_STEPS, True)


def binned(column: Column, bins: int, weights: np.ndarray | None) -> np.ndarray:
    """Every row's equal-count bin, by its midrank. A blank is `bins`."""
    return _cut(column, _bin_starts(column.tally(weights), bins))


@kept_with_argument
def rank_step_starts(column: Column) -> np.ndarray:
    """Where each rank step but the first begins among the distinct values, in a table without counts."""
    return _bin_starts(column.tally(), RANK_STEPS)


@kept_with_argument
def _plain_steps(column: Column) -> np.ndarray:
    return _cut(column, rank_step_starts(column))


def _bin_starts(totals: np.ndarray, bins: int) -> np.ndarray:
    running = totals.cumsum(dtype=float)
    # Only the few values that straddle a cut need their midranks worked out.
    cuts = running[-1] * (np.arange(1, bins) / bins)
    straddling = np.searchsorted(running, cuts)
    return straddling + (running[straddling] - totals[straddling] / 2 < cuts)


def _cut(column: Column, starts: np.ndarray) -> np.ndarray:
    widths = np.diff([0, *starts, len(column.distinct), len(column.distinct) + 1])
    return np.repeat(np.arange(len(widths), dtype=np.uint8), widths).take(column.places)
