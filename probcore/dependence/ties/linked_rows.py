"""The default test when X and Y both follow a clock or an identifier, so that rows are not independent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from probcore.dataset import Column, Dataset, any_row_of
from probcore.dependence.statistics.evidence import ratio
from probcore.dependence.statistics.scores import orthonormal, scores_of
from probcore.dependence.statistics.variables import (
    Sample,
    Variable,
    crossed,
    equal_count_steps,
    is_number,
    sample_of,
)
from probcore.dependence.ties.bends import bends
from probcore.dependence.ties.comparisons import Comparison, Scores, simes
from probcore.dependence.ties.link import ENOUGH_CLUSTERS, Link
from probcore.dependence.ties.shared_time import with_shared_time
from probcore.dependence.ties.time_only import FEWEST_CHANGES, are_shared, changes_over_time
from probcore.memory import require_memory

_COPIES_OF_SCORES = 3
_MOST_COVARIATE_LEVELS = 40
_MOST_COVARIATE_CELLS = 8e6


@dataclass(frozen=True, eq=False)
class Side:
    """What the scores of X or of Y stand for."""

    column: Column
    scores: int
    # For a label, the scores at each level, and each level's share of the cases.
    at_level: np.ndarray | None = None
    shares: np.ndarray = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True, eq=False)
class LinkedTest:
    # Clearest first; none if the links leave nothing to compare.
    comparisons: tuple[Comparison, ...] = ()
    # The identifier and the clock that the comparisons allow for.
    group: str | None = None
    clock: tuple[str, ...] = ()
    sides: tuple[Side, ...] = ()
    # How often X or Y changes, if it does so only with time.
    time_only: dict[str, int] = field(default_factory=dict)
    # The same test with numbers as values if this one ranks them, and as ranks if not.
    rescale: Callable[[], "LinkedTest"] | None = field(default=None, repr=False)

    @cached_property
    def rescaled(self) -> "LinkedTest":
        return self if self.rescale is None else self.rescale()

    @property
    def p(self) -> float:
        """NaN if no test could be made."""
        return simes([comparison.p for comparison in self.comparisons])


def linked_test(data: Dataset, x: str, y: str, given: Sequence[str], links: Sequence[Link]) -> LinkedTest:
    """The comparisons that the links leave independent. Every link must be satisfied."""
    links = with_shared_time(data, x, y, links)
    # The comparisons themselves hold a given clock or identifier fixed.
    others = [name for name in given if not any(name in link.columns for link in links)]
    # What a given column adds to a drifting series is a simple sum only in the series' own values.
    as_values = bool(others) and any(link.times for link in links)
    on_scale = partial(_test_on_scale, data, x, y, given, others, links)
    has_number = is_number(data[x]) or is_number(data[y])
    return replace(on_scale(as_values), rescale=partial(on_scale, not as_values) if has_number else None)


def _test_on_scale(
    data: Dataset,
    x: str,
    y: str,
    given: Sequence[str],
    others: Sequence[str],
    links: Sequence[Link],
    as_values: bool,
) -> LinkedTest:
    rows = np.logical_and.reduce([data.complete([x, y, *given]), *(link.rows for link in links)])
    if rows.sum() < 4:
        return LinkedTest()
    sample = sample_of(data, x, y, others, rows)
    links = [_on_rows(link, rows[link.rows]) for link in links]
    scores = _scores(sample, [data[name] for name in (x, y, *others)], as_values)
    if scores is None:
        return LinkedTest()
    sides = (
        _side(data[x], sample.x, scores.values[: scores.x_scores], sample.weights),
        _side(data[y], sample.y, scores.values[scores.x_scores : scores.tested], sample.weights),
    )
    clock = next((link for link in links if link.kind == "time"), None)
    # A history holds its group, so it stands for both.
    by_group = list({link.columns[0]: link for link in links if link.kind != "time"}.values())
    given_sides = zip(others, sample.given, strict=True)
    if numbers := [_values(data[name], z, sample.weights)[0] for name, z in given_sides if z.numeric]:
        blocks = by_group[0].groups if by_group else None
        curves = bends(scores, numbers, blocks or _periods(clock or links[0], sample.weights))
        scores = replace(scores, values=np.vstack([scores.values, curves])) if len(curves) else scores
    time_only = {} if clock is None else _time_only(sample, x, y, clock)
    if clock is not None and min(time_only.values(), default=FEWEST_CHANGES) < FEWEST_CHANGES:
        test = LinkedTest(clock=clock.columns)
    elif clock is not None and time_only and are_shared(clock.units, sample.weights):
        # Taking out each time's effect would leave nothing. However many the groups, this is one series.
        scores = _without_levels(scores, by_group, given, clock, (x in time_only, y in time_only))
        test = LinkedTest(_clearest_first(scores.over_time(clock)), clock=clock.columns)
    elif clock is not None and not by_group:
        within = scores.less([(clock.units, scores.means(clock.units))]).within(clock.units)
        test = LinkedTest(_clearest_first(within, scores.over_time(clock)), clock=clock.columns)
    else:
        tests = [_by_group(scores, link, clock, link.columns[0] in given) for link in by_group]
        test = max(tests, key=lambda test: np.nan_to_num(test.p, nan=2))
    return replace(test, sides=sides, time_only=time_only)


def _scores(sample: Sample, columns: Sequence[Column], as_values: bool) -> Scores | None:
    """`columns` are X, Y and the given ones. None if X or Y does not vary."""
    a, b = (
        orthonormal(
            _values(column, side, sample.weights)
            if as_values and side.numeric
            else scores_of(side, sample.weights),
            sample.weights,
        )
        for column, side in zip(columns[:2], (sample.x, sample.y), strict=True)
    )
    if not (len(a) and len(b)):
        return None
    short = 1 if sample.x.numeric else len(a), 1 if sample.y.numeric else len(b)
    parts = [a, b, *_covariates(sample, columns[2:])]
    size = _COPIES_OF_SCORES * 8 * sample.rows * sum(map(len, parts))
    require_memory(size, "This test", "Filter the rows, or give fewer columns.")
    return Scores(np.vstack(parts), len(a), len(a) + len(b), short, sample.weights)


def _values(column: Column, own: Variable, weights: np.ndarray | None) -> np.ndarray:
    """A number's own values as one score."""
    distinct = column.distinct.to_numpy(float)
    values = ratio(distinct, np.abs(distinct).max())[own.codes]
    values -= np.average(values, weights=weights)
    return ratio(values, values.std())[None]


def _covariates(sample: Sample, columns: Sequence[Column]) -> list[np.ndarray]:
    """Scores of the given columns. Strata would not do: their means mix times and groups back in."""
    room = int(min(_MOST_COVARIATE_CELLS / sample.rows, sample.n / 10) / max(len(sample.given), 1))
    room = min(max(room, 3), _MOST_COVARIATE_LEVELS)
    found = []
    for z, column in zip(sample.given, columns, strict=True):
        if z.numeric:
            found += [scores_of(z, sample.weights), _values(column, z, sample.weights)]
        else:
            found.append(z.codes == np.argsort(-z.totals(sample.weights), kind="stable")[:room, None])
    return found


def _side(column: Column, own: Variable, scores: np.ndarray, weights: np.ndarray | None) -> Side:
    if own.numeric:
        return Side(column, len(scores))
    cases = own.totals(weights)
    at_level = scores[:, any_row_of(own.codes, own.size)] * (cases > 0)
    return Side(column, len(scores), at_level, cases / cases.sum())


def _time_only(sample: Sample, x: str, y: str, clock: Link) -> dict[str, int]:
    sides = {x: sample.x, y: sample.y}
    found = {name: changes_over_time(side, clock.units, sample.weights) for name, side in sides.items()}
    return {name: changes for name, changes in found.items() if changes is not None}


def _without_levels(
    scores: Scores, links: Sequence[Link], given: Sequence[str], clock: Link, is_time_only: tuple[bool, bool]
) -> Scores:
    """Less each group's own level, so that a group's absence at one time does not pass for a change."""
    widths = np.diff([0, scores.x_scores, scores.tested, len(scores.values)])
    differs = ~np.repeat([*is_time_only, False], widths)
    for link in links:
        groups = link.groups or link.units
        # The level of a group that is seen only briefly holds the very changes that are to be tested.
        if link.columns[0] in given or 2 * groups.totals(scores.weights).mean() >= clock.units.size:
            scores = scores.less([(groups, scores.means(groups) * differs[:, None])])
    return scores


def _by_group(scores: Scores, link: Link, clock: Link | None, is_given: bool) -> LinkedTest:
    groups = link.groups or link.units
    if clock is None:
        shared, means = [], scores.means(groups)
    else:
        periods = _periods(clock, scores.weights)
        by_period, means = scores.two_way(periods, groups)
        shared = [(periods, by_period)]
    # Cases of different groups are not alike in a given identifier.
    between = None if is_given else scores.between(groups, means)
    is_few_series = link.kind == "history" and groups.size < ENOUGH_CLUSTERS
    if is_few_series:
        within = scores.less(shared).over_time(link)
    else:
        within = scores.less([*shared, (groups, means)]).within(groups)
    times = clock.columns if clock is not None else link.columns[1:] * is_few_series
    return LinkedTest(_clearest_first(between, within), link.columns[0], times)


def _periods(clock: Link, weights: np.ndarray | None) -> Variable:
    """Each time, or stretches of them where times have few cases."""
    times = clock.units.totals(weights)
    if times.mean() >= 3:
        return clock.units
    steps = int(max(1, min(len(times), times.sum() / 8)))
    return Variable(equal_count_steps(times, steps)[clock.units.codes], steps)


def _clearest_first(*comparisons: Comparison | None) -> tuple[Comparison, ...]:
    return tuple(sorted(filter(None, comparisons), key=lambda comparison: comparison.p))


def _on_rows(link: Link, rows: np.ndarray) -> Link:
    groups, times = (part and crossed([part.take(rows)], 0) for part in (link.groups, link.times))
    return replace(
        link, groups=groups, times=times, seasons=tuple(season.take(rows) for season in link.seasons)
    )
