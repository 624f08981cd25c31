"""Rough, fast looks at a sample, which only choose what to test properly."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from probcore.dataset import Dataset, row_sample
from probcore.dependence.describing.trend import has_order
from probcore.dependence.statistics.evidence import chi_square_tail, ratio
from probcore.dependence.statistics.variables import Variable, binned, is_number, midranks

_LEVELS = 4
_THIRD_LEVELS, _FINE_LEVELS = 8, 32
_WIDE_CELLS = 2_000_000


def liveliest_columns(
    data: Dataset, columns: Sequence[str], most: int, seed: int, for_first: bool
) -> list[str]:
    """The columns of the pairs that look strongest, in the table's order.

    With `for_first`, half the places go to the first column and those that look closest to it.
    """
    sample = row_sample(data, _WIDE_CELLS // len(columns), seed)
    indicators = _indicators(sample, columns, 3)
    _, _, statistic, dof = _pearson(indicators.T @ indicators, 3)
    merit = ratio(statistic - dof, np.sqrt(dof))
    np.fill_diagonal(merit, -np.inf)
    # Both columns of a pair get its merit, so they come in together.
    best = merit.max(1)
    if for_first:
        best[[0, *np.argsort(-merit[0], kind="stable")[: most // 2 - 1]]] = np.inf
    return [columns[place] for place in np.sort(np.argsort(-best, kind="stable")[:most])]


@dataclass(frozen=True, eq=False)
class Thirds:
    """What holding a third column fixed does to each pair. Axes: the third, X, Y."""

    # The share of the pooled pattern that is left; negative where it is reversed.
    left: np.ndarray
    p: np.ndarray


def screen_thirds(sample: Dataset, columns: Sequence[str], telling: np.ndarray) -> Thirds:
    """`telling` marks the thirds that go so closely with some column that bins hide its other links."""
    indicators = _indicators(sample, columns, _LEVELS)
    pooled, expected, _, pooled_dof = _pearson(indicators.T @ indicators, _LEVELS)
    direction = ratio(pooled, expected)
    numbers, steps = np.array([is_number(sample[name]) for name in columns]), np.arange(_LEVELS)
    slope = np.einsum("aibj,i,j->ab", pooled, steps, steps) * np.outer(numbers, numbers)
    left, p = np.ones((2, len(columns), len(columns), len(columns)))
    trends = _Trends(sample, columns)
    for third, name in enumerate(columns):
        groups = coarse(sample, name, _THIRD_LEVELS)
        parts = (
            indicators[groups.codes == group] for group in np.unique(groups.codes[groups.codes < groups.size])
        )
        if tests := [_pearson(part.T @ part, _LEVELS) for part in parts]:
            gap, within, statistic, dof = (sum(figure) for figure in zip(*tests, strict=True))
            left[third] = ratio((gap * direction).sum((1, 3)), (pooled * direction).sum((1, 3)))
            if not numbers[third]:
                # Clusters can keep much of the pooled pattern in their cells, though the slope in each turns.
                turned = ratio(np.einsum("aibj,i,j->ab", gap, steps, steps) * slope, slope**2)
                left[third] = np.where(turned < 0, np.minimum(left[third], turned.clip(-1)), left[third])
            common = chi_square_tail(ratio(gap**2, within).sum((1, 3)), pooled_dof)
            p[third] = np.fmin(np.fmin(chi_square_tail(statistic, dof), common), 1)
        if telling[third]:
            p[third] = np.fmin(p[third], trends.p_within(coarse(sample, name, _FINE_LEVELS)))
        left[third, third] = left[third, :, third] = p[third, third] = p[third, :, third] = 1
    return Thirds(left, p)


class _Trends:
    """Correlations within groups, among the numbers and the columns of two values."""

    def __init__(self, sample: Dataset, columns: Sequence[str]) -> None:
        self._weights = np.ones(sample.n_rows) if sample.weights is None else sample.weights.astype(float)
        self._ordered = np.array([has_order(sample[name]) for name in columns])
        self._scores = np.zeros((sample.n_rows, self._ordered.sum()))
        for place, name in enumerate(compress(columns, self._ordered)):
            # A blank takes the middle rank.
            ranks = np.append(midranks(sample[name].tally(sample.weights)) - 0.5, 0)
            self._scores[:, place] = ranks[sample[name].places]
        self._products = (self._scores.T * self._weights) @ self._scores

    def p_within(self, groups: Variable) -> np.ndarray:
        rows = np.arange(len(groups.codes))
        members = sparse.csc_array((self._weights, groups.codes, np.append(rows, len(rows))))
        sums, cases = members @ self._scores, members.sum(1)
        within = self._products - ratio(sums.T, cases) @ sums
        spread = within.diagonal() * (within.diagonal() > 1e-6)
        square = ratio(within**2, np.outer(spread, spread)) * (cases.sum() - np.count_nonzero(cases))
        p = np.ones((len(self._ordered),) * 2)
        p[np.ix_(self._ordered, self._ordered)] = chi_square_tail(square, 1)
        return p


def coarse(data: Dataset, name: str, levels: int) -> Variable:
    """Equal-count bins, or the commonest levels and one for the rest. A blank is `levels`."""
    column = data[name]
    if is_number(column):
        return Variable(binned(column, levels, data.weights), levels)
    totals = np.bincount(column.places, data.weights, len(column.distinct) + 1)[:-1]
    places = np.minimum(np.argsort(np.argsort(-totals, kind="stable")), levels - 1)
    return Variable(np.append(places, levels).astype(np.uint8)[column.places], levels)


def _indicators(data: Dataset, columns: Sequence[str], levels: int) -> np.ndarray:
    """A matrix whose product with itself holds every pair's table."""
    codes = np.column_stack([coarse(data, name, levels).codes for name in columns])
    indicators = np.eye(levels + 1, levels, dtype=np.float32).take(codes, axis=0).reshape(data.n_rows, -1)
    return indicators if data.weights is None else indicators * np.sqrt(data.weights)[:, None]


def _pearson(products: np.ndarray, levels: int) -> tuple[np.ndarray, ...]:
    """Observed less expected, and expected, as (X, level, Y, level); Pearson's statistic and its dof."""
    columns = len(products) // levels
    tables = products.reshape(columns, levels, columns, levels)
    rows, totals = np.einsum("aibj->aib", tables), np.einsum("aibj->abj", tables)
    expected = ratio(rows, rows.sum(1, keepdims=True))[..., None] * totals[:, None]
    gap, free = tables - expected, np.maximum((rows > 0).sum(1) - 1, 0)
    # Half a case keeps nearly empty cells from drawing all the attention.
    return gap, expected, np.einsum("aibj->ab", gap**2 / np.maximum(expected, 0.5)), free * free.T
