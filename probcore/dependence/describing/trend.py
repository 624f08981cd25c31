"""How one column runs along another, over all cases and among cases alike in the given columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from probcore.dataset import Column, Dataset, row_sample
from probcore.dependence.describing.condensing import condensed
from probcore.dependence.describing.panels import furthest_levels, level_words, shown_levels
from probcore.dependence.statistics.conditional import adjusted_scores
from probcore.dependence.statistics.evidence import ratio
from probcore.dependence.statistics.variables import (
    Sample,
    Variable,
    crossed,
    is_number,
    ranks_within,
    sample_of,
)
from probcore.dependence.ties.recognising import tells_time

ROWS = 50_000
_FIFTHS = ["lowest", "low", "middle", "high", "highest"]


@dataclass(frozen=True, eq=False)
class Profile:
    """Y's average rank, or the share at its second value, at each step of X that occurs."""

    steps: list[str]
    values: np.ndarray
    cases: np.ndarray
    # Y's standard deviation, and its correlation with X's order.
    spread: float
    correlation: float

    @property
    def z(self) -> float:
        return self.correlation * float(np.sqrt(self.cases.sum()))

    @property
    def gaps(self) -> np.ndarray:
        """Each step's distance from the average, in standard deviations."""
        return ratio(self.values - np.average(self.values, weights=self.cases), self.spread)

    @property
    def reach(self) -> float:
        """The correlation ratio: how much the steps differ, in whatever shape."""
        return float(np.sqrt(np.average(self.gaps**2, weights=self.cases)))


@dataclass(frozen=True, eq=False)
class Trend:
    """`y` has an order. `x` may be a label without one, and then only its levels are compared."""

    x: Column
    y: Column
    weights: np.ndarray | None
    given: tuple[str, ...]
    pooled: Profile
    # The pooled profile again if nothing is given.
    within: Profile
    # The sign of the link in each group of the given labels that has one.
    group_signs: np.ndarray
    sampled: bool
    # The levels of given columns in which the link clearly runs against `within`, clearest first.
    exceptions: tuple[str, ...] = ()

    def median_at(self, step: str) -> float | str:
        """Y's median at one level of X. That of a label is the lower, where two share the middle."""
        rows = np.flatnonzero(self.x.codes == self.x.levels.get_loc(step))
        rows = rows[self.y.places[rows] < len(self.y.distinct)]
        places = self.y.places[rows].astype(np.uint32)
        if self.weights is None:
            halves = [(len(places) - 1) // 2, len(places) // 2]
            middle = np.sort(places)[halves].astype(np.intp)
        else:
            running = np.bincount(places, self.weights[rows]).cumsum()
            middle = np.searchsorted(running, [running[-1] / 2, (running[-1] + 1) / 2])
        values = self.y.distinct[middle]
        return float(values[0] / 2 + values[1] / 2) if self.y.is_numeric else str(values[0])


def is_two_valued(column: Column) -> bool:
    return len(column.distinct) == 2


def is_graded(column: Column) -> bool:
    return (column.is_numeric or column.ordered) and len(column.distinct) > 2


def has_order(column: Column) -> bool:
    return is_graded(column) or is_two_valued(column)


def trend(data: Dataset, x: str, y: str, given: Sequence[str]) -> Trend | None:
    """None unless a column is a number or an ordered label, and both vary among like cases."""
    if not (is_graded(data[x]) or is_graded(data[y])):
        return None
    # Time is what other things change over.
    if not has_order(data[y]) or (tells_time(data[y]) and has_order(data[x]) and not tells_time(data[x])):
        x, y = y, x
    whole, data = data, data if given else condensed(data, x, y)
    rows = data.complete([x, y, *given])
    sampled = bool(given) and rows.sum() > ROWS
    if sampled:
        data = row_sample(data.take(rows), ROWS, 0)
        rows = np.ones(data.n_rows, bool)
    if not rows.any():
        return None
    sample, shown = sample_of(data, x, y, given, rows), shown_levels(data, x, y, rows)[0]
    if shown.lumped and not given:
        shown = furthest_levels(data, x, rows, sample.y.ranks(sample.weights))
    steps, weights = shown.variable, sample.weights
    # Levels that were lumped together are no step of their own.
    names = shown.labels[: steps.size - bool(shown.lumped)]
    height = sample.y.codes.astype(float) if is_two_valued(data[y]) else sample.y.ranks(weights)
    pooled = _profile(sample.x.ranks(weights), height, steps.codes, names, weights)
    if not given:
        return Trend(whole[x], whole[y], whole.weights, (), pooled, pooled, np.zeros(0), False)
    adjust = _given_numbers if any(is_number(data[name]) for name in given) else _given_labels
    kept, along, height, signs = adjust(sample, height, is_two_valued(data[y]))
    if not len(kept):
        return None
    codes = steps.codes[kept]
    if is_graded(data[x]):
        codes, names = (along * len(_FIFTHS)).astype(np.intp), _FIFTHS
    weights = None if weights is None else weights[kept]
    within = _profile(along, height, codes, names, weights)
    # Higher where the link, taken over all groups, expects a higher Y.
    expected = (
        along * np.sign(within.z)
        if has_order(data[x])
        else Variable(codes, steps.size).means(height, weights)[codes]
    )
    against = _exceptions(data, given, np.flatnonzero(rows)[kept], np.array([expected, height]), weights)
    return Trend(
        whole[x], whole[y], whole.weights, tuple(given), pooled, within, signs, bool(sampled), against
    )


def _exceptions(
    data: Dataset, given: Sequence[str], rows: np.ndarray, scores: np.ndarray, weights: np.ndarray | None
) -> tuple[str, ...]:
    """The levels of the given columns within which two scores clearly fall as each other rises."""
    found, tests = [], sum(len(data[name].levels) for name in given)
    for name in given:
        levels = Variable(data[name].codes[rows], len(data[name].levels))
        a, b = levels.centred(scores, weights)
        both, square, first, second = levels.means(np.array([a * b, (a * b) ** 2, a * a, b * b]), weights)
        z = ratio(both * np.sqrt(levels.totals(weights)), np.sqrt(np.maximum(square, first * second)))
        found += [
            (z[at], level_words(data[name], at)) for at in np.flatnonzero(ndtr(z) < 0.025 / tests).tolist()
        ]
    return tuple(words for _, words in sorted(found))


def _given_labels(sample: Sample, height: np.ndarray, is_share: bool) -> tuple[np.ndarray, ...]:
    """The rows that can be compared, X's and Y's ranks within their groups, and each group's sign."""
    groups, weights = crossed(sample.given, sample.rows), sample.weights
    along = ranks_within(sample.x, groups, weights)
    if is_share:
        height = groups.centred(height[None], weights)[0] + np.average(height, weights=weights)
    else:
        height = ranks_within(sample.y, groups, weights)
    a, b = groups.centred(np.array([along, height]), weights)
    kept = np.flatnonzero((groups.means(a * a, weights) > 1e-12)[groups.codes])
    signs = np.sign(groups.means(a * b, weights).round(12))
    return kept, along[kept], height[kept], signs[signs != 0]


def _given_numbers(sample: Sample, height: np.ndarray, is_share: bool) -> tuple[np.ndarray, ...]:
    """As `_given_labels`, from what the default test's adjustment leaves of X and Y."""
    adjusted = adjusted_scores(
        replace(sample, x=replace(sample.x, numeric=True), y=replace(sample.y, numeric=True))
    )
    if not (len(adjusted.a) and len(adjusted.b)):
        return (np.zeros(0),) * 4
    weights, left, height = adjusted.sample.weights, adjusted.b[0], height[adjusted.order]
    if is_share:
        height = np.average(height, weights=weights) + left * np.average(left * height, weights=weights)
    else:
        height = _ranked(left, weights)
    return adjusted.order, _ranked(adjusted.a[0], weights), height, np.zeros(0)


def _ranked(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    distinct, codes = np.unique(values.round(9), return_inverse=True)
    return Variable(codes, len(distinct)).ranks(weights)


def _profile(
    along: np.ndarray, height: np.ndarray, codes: np.ndarray, names: list[str], weights: np.ndarray | None
) -> Profile:
    steps = Variable(codes, len(names) + 1)  # the last is for levels that were lumped
    cases, values = steps.totals(weights)[: len(names)], steps.means(height, weights)[: len(names)]
    a, b = (side - np.average(side, weights=weights) for side in (along, height))
    aa, ab, bb = (np.average(product, weights=weights) for product in (a * a, a * b, b * b))
    occurring = [name for name, count in zip(names, cases, strict=True) if count]
    correlation = float(ratio(ab, np.sqrt(aa * bb)))
    return Profile(occurring, values[cases > 0], cases[cases > 0], float(np.sqrt(bb)), correlation)
