"""Comparisons that tied rows leave independent: between units, within them, and from time to time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse

from probcore.dataset import any_row_of
from probcore.dependence.statistics.adjustment import local_slopes, without_slopes
from probcore.dependence.statistics.cmh import products
from probcore.dependence.statistics.evidence import chi_square_tail, ratio
from probcore.dependence.statistics.scores import orthonormal, orthonormal_blends
from probcore.dependence.statistics.strata import Strata
from probcore.dependence.statistics.variables import Variable, crossed, equal_count_steps
from probcore.dependence.ties.link import ENOUGH_CLUSTERS, Link

_STRETCH = 12

Way = Literal["between", "within", "over time"]
# Units, and a value of each score for each of them.
Effects = tuple[Variable, np.ndarray]


@dataclass(frozen=True, eq=False)
class Comparison:
    way: Way
    p: float
    # The sums of squares and products of what was compared: X's scores, and then Y's.
    sums: np.ndarray
    # Of the sum of products of each score of X with each of Y.
    variance: np.ndarray

    def z(self, x_blend: np.ndarray, y_blend: np.ndarray) -> float:
        """How clearly a blend of X's scores rises with a blend of Y's."""
        x, y = slice(len(x_blend)), slice(len(x_blend), None)
        squares = np.diag(self.sums)
        per_square = ratio(
            x_blend**2 @ self.variance @ y_blend**2, (x_blend**2 @ squares[x]) * (y_blend**2 @ squares[y])
        )
        variance = per_square * (x_blend @ self.sums[x, x] @ x_blend) * (y_blend @ self.sums[y, y] @ y_blend)
        return float(ratio(x_blend @ self.sums[x, y] @ y_blend, np.sqrt(max(variance, 0))))


@dataclass(frozen=True, eq=False)
class Scores:
    """X's scores, Y's, and then the given columns'. A comparison with nothing to go on gives None."""

    values: np.ndarray
    x_scores: int
    tested: int
    short: tuple[int, int]
    weights: np.ndarray | None

    def means(self, units: Variable) -> np.ndarray:
        return units.means(self.values, self.weights)

    def less(self, effects: Sequence[Effects]) -> "Scores":
        if not effects:
            return self
        # One copy serves for all, since making it takes longer than the sums.
        values = self.values.copy()
        for units, per_unit in effects:
            codes = units.codes.astype(np.intp, copy=False)
            for score, own in zip(values, np.ascontiguousarray(per_unit), strict=True):
                score -= own.take(codes)
        return replace(self, values=values)

    def two_way(self, periods: Variable, groups: Variable) -> tuple[np.ndarray, np.ndarray]:
        """Each period's effect and each group's, fitted in turn, since a group may miss some periods."""
        weights = np.ones(len(groups.codes)) if self.weights is None else self.weights
        met = sparse.coo_array((weights, (groups.codes, periods.codes)), (groups.size, periods.size))
        by_period, means = self.means(periods).T, self.means(groups)
        group_n, period_n = (np.maximum(own.totals(self.weights), 1)[:, None] for own in (groups, periods))
        by_group = means.T
        for _ in range(3):
            effects = by_period - met.T @ by_group / period_n
            by_group = means.T - met @ effects / group_n
        return effects.T, by_group.T

    def between(self, units: Variable, means: np.ndarray) -> Comparison | None:
        """Shuffle whole units, among those of like size, since a small unit's mean varies more."""
        sizes, classes = units.totals(self.weights), int(np.clip(units.size // 15, 1, 5))
        _, size_of, alike = np.unique(sizes, return_inverse=True, return_counts=True)
        size_class = equal_count_steps(alike, classes)[size_of]
        order = np.argsort(size_class, kind="stable")
        strata = Strata(size_class[order], None)
        means, used = self._partial(strata.centred(means[:, order]), None)
        a, b = (orthonormal(side, None) for side in np.split(means, [self.x_scores]))
        left = 1 - used / max(units.size - len(strata), 1)
        if not (len(a) and len(b)) or left <= 0:
            return None
        free = strata.spread(strata.n - 1) * left
        pooled = products(a, b, strata, free)
        tests = [(part, *part.whitened()) for part in (pooled.first(*self.short), pooled)]
        p = simes([float(chi_square_tail(part.tempered(z), dof)) for part, z, dof in tests])
        variance = products(means[: self.x_scores], means[self.x_scores :], strata, free).variance
        return None if np.isnan(p) else Comparison("between", p, means @ means.T, variance)

    def within(self, units: Variable) -> Comparison | None:
        """Of scores that are centred in each unit."""
        n = units.totals(self.weights)
        clusters = units if (n > 1).sum() >= ENOUGH_CLUSTERS else None
        deviations, used = self._partial(self.values, self.weights)
        return self._compared("within", deviations, self.weights, clusters, n.sum() - units.size - used)

    def over_time(self, link: Link) -> Comparison | None:
        """Test what is new at each time: each score less what its own past foretells (Haugh 1976)."""
        row = any_row_of(link.units.codes, link.units.size)
        series = link.groups.take(row) if link.groups else crossed([], len(row))
        age = np.arange(len(row)) - np.searchsorted(series.codes, series.codes)
        means, cycles = self.means(link.units), [season.take(row) for season in link.seasons]
        # The calendar and its own past foretell all of a column such as "weekend". Then plain changes
        # are compared, and each turn of its cycle is a repetition.
        seasons = [cycle for cycle in cycles if not self._is_fixed_by(cycle, means)]
        own, given = np.split(series.centred(means, None), [self.tested])
        given = given[(given**2).mean(1) > 1e-12]
        given = np.vstack([np.roll(given, lag, axis=1) * (age >= lag) for lag in range(3)])
        news, driven = np.array(
            [_innovations(score, given, age, len(seasons) < len(cycles)) for score in own]
        ).transpose(1, 0, 2)
        stretches = crossed([series, Variable(np.maximum(age - 1, 0) // _STRETCH, len(row))], 0)
        news, used = news[:, age > 0], stretches.size + series.size + len(given)
        for blocks in (*seasons, stretches):
            news = blocks.take(age > 0).centred(news, None)
        if len(given) and news.size:
            # The given columns' effect can itself drift, so fit it again in each stretch.
            local = Strata(stretches.codes[age > 0], None)
            slopes = local_slopes(
                driven[[self.short[0] - 1, self.x_scores + self.short[1] - 1]][:, age > 0], local
            )
            news, used = without_slopes(news, slopes, local), used + len(slopes) * len(local)
        free = len(row) - used - sum(season.size - 1 for season in seasons)
        # Bartlett's factor, for the memory that the autoregression left in both.
        echoes = [np.einsum("ij,ij->i", news[:, lag:], news[:, :-lag]) for lag in range(1, _STRETCH + 1)]
        a, b = np.split(ratio(echoes, (news**2).sum(1)).T, [self.x_scores])
        return self._compared("over time", news, None, None, free, np.maximum(1 + 2 * a @ b.T, 1))

    def _is_fixed_by(self, season: Variable, means: np.ndarray) -> bool:
        is_fixed = np.abs(season.centred(means[: self.tested], None)).max(1) < 1e-9
        return bool(is_fixed[: self.x_scores].all() or is_fixed[self.x_scores :].all())

    def _partial(self, values: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, int]:
        """X's and Y's rows less their fit on the given columns' rows, and how many of those counted."""
        own, given = np.split(values, [self.tested])
        blends = orthonormal_blends(given, weights)
        shares = own / own.shape[1] if weights is None else own * (weights / weights.sum())
        return own - shares @ given.T @ blends.T @ blends @ given, len(blends)

    def _compared(
        self,
        way: Way,
        values: np.ndarray,
        weights: np.ndarray | None,
        clusters: Variable | None,
        free: float,
        memory: np.ndarray | float = 1.0,
    ) -> Comparison | None:
        """Each product of scores against the larger of its spread over clusters and its shuffled spread."""
        weighted = values if weights is None else values * weights
        sums, cases = weighted @ values.T, values.shape[1] if weights is None else weights.sum()
        squares, cut = np.diag(sums), self.x_scores
        varies = squares > 1e-9 * cases
        if free < 3 or not (varies[:cut].any() and varies[cut:].any()):
            return None
        if clusters is None:
            spread = (weighted[:cut] * values[:cut]) @ (values[cut:] ** 2).T * (cases / free)
        else:
            spread = np.array(
                [[(clusters.totals(a * b) ** 2).sum() for b in values[cut:]] for a in weighted[:cut]]
            )
        variance = memory * np.maximum(spread, np.outer(squares[:cut], squares[cut:]) / free)
        tested = np.outer(varies[:cut], varies[cut:])
        p = chi_square_tail(ratio(sums[:cut, cut:] ** 2, variance), tested * 1)
        both = simes([simes(p[: self.short[0], : self.short[1]].ravel()), simes(p.ravel())])
        return Comparison(way, both, sums, variance * tested)


def _innovations(
    series: np.ndarray, given: np.ndarray, age: np.ndarray, as_changes: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The residuals of an autoregression, or else the changes; and the given columns' part of the fit.

    `age` counts the earlier times of the same series.
    """
    lags = [lag for lag in (1, 2, 3, 4, 7, 12) if lag == 1 or 10 * lag <= age.max()]
    if as_changes:
        series, lags = (series - np.roll(series, 1)) * (age > 0), []
    past = np.vstack([*(np.roll(series, lag) * (age >= lag) for lag in lags), given])
    coefficients = np.linalg.lstsq(past @ past.T, past @ series, rcond=1e-12)[0]
    return series - coefficients @ past, coefficients[len(lags) :] @ given


def simes(p_values: Sequence[float] | np.ndarray) -> float:
    p = np.sort(p_values)
    p = p[~np.isnan(p)]
    return float((p * len(p) / np.arange(1, len(p) + 1)).min()) if len(p) else np.nan
