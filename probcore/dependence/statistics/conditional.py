"""The default test of X and Y given other columns."""

from dataclasses import dataclass, replace

import numpy as np

from probcore.dataset import any_row_of
from probcore.dependence.statistics.adjustment import Residuals, adjust, leftover
from probcore.dependence.statistics.cells import Cells
from probcore.dependence.statistics.cmh import Products, products
from probcore.dependence.statistics.evidence import (
    Evidence,
    Outcome,
    Remainders,
    chi_square_evidence,
    chi_square_tail,
    combine,
    no_evidence,
    rarest_cell,
    ratio,
    strongest_direction,
    widened,
)
from probcore.dependence.statistics.pairs import bins_for
from probcore.dependence.statistics.pearson import pearson_evidence
from probcore.dependence.statistics.scores import MOST_INDICATORS, orthonormal, scores_of
from probcore.dependence.statistics.strata import Strata, order_by, split, stratum_size
from probcore.dependence.statistics.variables import Sample, Variable, crossed, ranks_within
from probcore.memory import require_memory

# Checks that can only raise a p-value are skipped above this.
WORTH_CHECKING = 0.2
# Neighbours show only part of what the adjustment missed.
_UNSEEN_LEFTOVER = 2.5
# Orders, codes and temporaries that are held beside the scores, in floats per row.
_WORKING_ARRAYS = 10


@dataclass(frozen=True, eq=False)
class Adjusted:
    """X's and Y's scores with the given columns taken out, for rows sorted by stratum."""

    sample: Sample
    order: np.ndarray
    strata: Strata
    a: np.ndarray
    b: np.ndarray
    free: np.ndarray
    suspected: float
    # Only where a given number varies within strata.
    ranks: np.ndarray | None
    regions: Strata

    @property
    def short(self) -> tuple[int, int]:
        """How many of the first scores describe a trend: a number's rank, or all of a label's."""
        return 1 if self.sample.x.numeric else len(self.a), 1 if self.sample.y.numeric else len(self.b)


def conditional_outcome(sample: Sample) -> Outcome:
    collapsed, merged_into = _collapsed(sample)
    adjusted, places = adjusted_scores(collapsed), np.empty(collapsed.rows, np.intp)
    places[adjusted.order] = np.arange(collapsed.rows)
    return replace(_outcome(adjusted), remainders=Remainders(adjusted.a, adjusted.b, places[merged_into]))


def _outcome(adjusted: Adjusted) -> Outcome:
    sample, strata, a, b = adjusted.sample, adjusted.strata, adjusted.a, adjusted.b
    informative = strata.n[strata.varies(sample.x.codes) & strata.varies(sample.y.codes)].sum() / sample.n
    x, y = sample.x, sample.y
    rarest = informative * rarest_cell(
        x.totals(sample.weights), y.totals(sample.weights), x.numeric, y.numeric
    )
    if informative < 0.5 and any(_cut_from(z, side) for z in sample.given if z.numeric for side in (x, y)):
        return Outcome(no_evidence(), rarest)
    if not (len(a) and len(b) and informative) or adjusted.free.sum() < 1:
        alone = no_evidence() if adjusted.ranks is not None else combine([_cell_evidence(sample, strata)])
        return Outcome(alone, rarest)
    edges, free = [*adjusted.regions.starts, sample.rows], strata.spread(adjusted.free)
    regions = [
        products(a[:, rows], b[:, rows], strata.part(rows), free[rows])
        for rows in map(slice, edges[:-1], edges[1:])
    ]
    parts = _pooled_evidence(sum(regions[1:], regions[0]), adjusted)
    if adjusted.ranks is None:
        return Outcome(combine([*parts, _cell_evidence(sample, strata)]), rarest)
    parts.append(_regional_evidence(regions, adjusted))
    return _given_numbers(parts, adjusted, adjusted.ranks, informative, rarest)


def _given_numbers(
    parts: list[Evidence], adjusted: Adjusted, ranks: np.ndarray, informative: float, rarest: np.ndarray
) -> Outcome:
    """Combine the parts, allowing for what the scores and the adjustment could have missed."""
    sample, strata, unseen = adjusted.sample, adjusted.strata, 0.0
    sides = (sample.x, adjusted.a), (sample.y, adjusted.b)
    if any(not v.numeric and np.count_nonzero(v.totals(None)) > len(scores) + 1 for v, scores in sides):
        # Levels without an indicator show only in the strata's own tables.
        cells = _cell_evidence(sample, strata)
        unseen = float(cells.high[0])
        parts += [cells] * _strata_suffice(sample, strata, ranks)
    evidence, missed = combine(parts), 0.0
    evidence = replace(evidence, high=np.clip(evidence.high / np.sqrt(informative), unseen, 1))
    if evidence.p[0] < WORTH_CHECKING:
        missed = max(leftover(adjusted.a, adjusted.b, ranks, strata), adjusted.suspected)
    if missed:
        cautious = combine([_discounted(part, _UNSEEN_LEFTOVER * missed, sample.n) for part in parts])
        evidence = replace(widened(evidence, missed), p=cautious.p)
    return Outcome(evidence, rarest, missed)


def _strata_suffice(sample: Sample, strata: Strata, ranks: np.ndarray) -> bool:
    """Whether X or Y has stopped depending on the given numbers within the strata."""
    leaves = split(strata.labels, ranks, sample.weights, stratum_size(sample.n) / 2).codes
    place = leaves - strata.spread(np.minimum.reduceat(leaves, strata.starts))
    within = Variable(place, int(place.max()) + 1)
    return any(
        _cell_evidence(replace(sample, x=side, y=within), strata).p[0] > WORTH_CHECKING
        for side in (sample.x, sample.y)
    )


def adjusted_scores(sample: Sample) -> Adjusted:
    width = 3 * sum(3 if v.numeric else min(v.size - 1, MOST_INDICATORS) for v in (sample.x, sample.y))
    numbers = [z for z in sample.given if z.numeric]
    require_memory(
        8 * sample.rows * (_WORKING_ARRAYS + width + 4 * len(numbers)),
        "This test",
        "Filter the rows, or give fewer columns.",
    )
    cells = crossed([z for z in sample.given if not z.numeric], sample.rows)
    groups, regions = cells, np.zeros(sample.rows, np.uint8)
    if numbers:
        ranks = np.array([z.ranks(sample.weights) for z in numbers])
        cells, regions, groups = _nested_groups(cells, ranks, sample)
    order = order_by(groups)
    sample = sample.take(order)
    strata = Strata(groups.codes[order], sample.weights)
    a, b = scores_of(sample.x, sample.weights), scores_of(sample.y, sample.weights)
    scores, x_scores = np.vstack([a, b]), len(a)
    leading = [0 if sample.x.numeric else len(a) - 1, len(a) if sample.y.numeric else len(scores) - 1]
    del a, b
    if any(z.numeric and strata.varies(z.codes).any() for z in sample.given):
        sorted_ranks = ranks.take(order, axis=1)
        fit = adjust(scores, leading, sorted_ranks, Strata(cells.codes[order], sample.weights), strata)
    else:
        fit, sorted_ranks = Residuals(strata.centred(scores), strata.n - 1), None
    a, b = (orthonormal(part, sample.weights) for part in np.split(fit.scores, [x_scores]))
    return Adjusted(
        sample,
        order,
        strata,
        a,
        b,
        fit.free,
        fit.suspected,
        sorted_ranks,
        Strata(regions[order], sample.weights),
    )


def _cut_from(number: Variable, column: Variable) -> bool:
    """Whether each value of the column is one range of the number, which no smooth curve can follow."""
    low, high = np.full(column.size, number.size), np.full(column.size, -1)
    np.minimum.at(low, column.codes, number.codes.astype(np.intp))
    np.maximum.at(high, column.codes, number.codes.astype(np.intp))
    # A column with a value for every value of the number has ranges of one point, which say nothing.
    has_ranges = (high > low).any()
    return bool(has_ranges and (np.sort(high[high >= 0])[:-1] < np.sort(low[high >= 0])[1:]).all())


def _collapsed(sample: Sample) -> tuple[Sample, np.ndarray | slice]:
    """Equal rows as one weighted row, where that must shorten the table; and where each row went."""
    variables = [sample.x, sample.y, *sample.given]
    if np.prod([float(v.size) for v in variables]) > sample.rows:
        return sample, slice(None)
    same = crossed(variables, sample.rows)
    merged = sample.take(any_row_of(same.codes, same.size))
    return replace(merged, weights=same.totals(sample.weights).astype(float)), same.codes


def _nested_groups(
    cells: Variable, ranks: np.ndarray, sample: Sample
) -> tuple[Variable, np.ndarray, Variable]:
    """Cells of the given labels, a few large regions, and strata. Sorting by stratum sorts all three."""
    large = (cells.totals(sample.weights) >= sample.n / 8)[cells.codes]
    cells = crossed([Variable(large.astype(np.uint8), 2), cells], sample.rows)
    regions = split(cells, ranks, sample.weights, max(sample.n / 6, stratum_size(sample.n)))
    return cells, (regions.codes + 1) * large, split(regions, ranks, sample.weights, stratum_size(sample.n))


def _pooled_evidence(pooled: Products, adjusted: Adjusted) -> list[Evidence]:
    """Dependence that has the same shape in every stratum: first a trend, then any shape."""
    numeric = adjusted.sample.x.numeric or adjusted.sample.y.numeric
    curves = pooled.smooth() if adjusted.sample.x.numeric and adjusted.sample.y.numeric else pooled
    parts = {"trend": pooled.first(*adjusted.short), "curve": curves} if numeric else {"pooled": pooled}
    found = []
    for name, part in parts.items():
        z, dof = part.whitened()
        if numeric:
            size = strongest_direction(np.linalg.svd(z, compute_uv=False)[::-1] ** 2, dof - sum(z.shape) + 1)
        else:
            size = (z**2).sum()
        found.append(
            chi_square_evidence(name, part.tempered(z), dof, _full(part, adjusted), size, (z**2).sum())
        )
    return found


def _regional_evidence(regions: list[Products], adjusted: Adjusted) -> Evidence:
    """Trends that differ from one part of the given columns to another."""
    short = [region.first(*adjusted.short) for region in regions]
    tests = [(region, *region.whitened()) for region in short]
    statistic = sum(region.tempered(z) for region, z, _ in tests)
    full = _full(sum(short[1:], short[0]), adjusted)
    return chi_square_evidence("regions", statistic, sum(dof for *_, dof in tests), full)


def _full(part: Products, adjusted: Adjusted) -> float:
    """The statistic that a perfect dependence would give."""
    sample = adjusted.sample
    directions = 1 if sample.x.numeric or sample.y.numeric else min(part.total.shape)
    return directions * float(ratio(sample.n**2 * np.count_nonzero(part.variance), part.variance.sum()))


def _cell_evidence(sample: Sample, strata: Strata) -> Evidence:
    own = strata.labels
    x, y = (_binned_within(v, own, strata) if v.numeric else v for v in (sample.x, sample.y))
    return pearson_evidence(Cells.from_rows(own, x, y, sample.weights))


def _binned_within(number: Variable, own: Variable, strata: Strata) -> Variable:
    rank = ranks_within(number, own, strata.weights)
    return Variable((rank * strata.spread(bins_for(strata.n))).astype(np.uint8), 4)


def _discounted(part: Evidence, correlation: float, n: float) -> Evidence:
    root = np.maximum(np.sqrt(part.statistic) - correlation * np.sqrt(n), 0)
    return replace(part, p=np.maximum(part.p, chi_square_tail(root**2, part.dof)))
