"""The default test when X and Y both follow a clock or an identifier, so that rows are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from probcore.dataset import Dataset
from probcore.dependence.cells import any_row_of
from probcore.dependence.cmh import products
from probcore.dependence.conditional import WORTH_CHECKING, adjusted_scores
from probcore.dependence.evidence import Evidence, chi_square_tail, ratio, widened
from probcore.dependence.links import HARMLESS, Link
from probcore.dependence.scores import orthonormal
from probcore.dependence.strata import Strata
from probcore.dependence.variables import Variable, crossed, equal_count_steps, sample_of

# With fewer clusters than this, their spread is too poorly known to test against.
_ENOUGH_CLUSTERS = 20
_STRETCH = 12
_BEYOND_DOUBT = 1e-9
_REACH_MARGIN = 1.3


@dataclass(frozen=True, eq=False)
class Sharing:
    """What X and Y share through the links that both follow, per question."""

    inflation: np.ndarray
    # The most correlation that following the same links could give them.
    reach: np.ndarray
    # The part of the inflation that needs no reach, because it comes from many loosely knit groups.
    loose_inflation: np.ndarray

    @classmethod
    def through(cls, link: Link, first: np.ndarray, second: np.ndarray) -> "Sharing":
        inflation = np.atleast_1d(link.inflation(first, second))
        inflation, shares = np.where(inflation > HARMLESS, inflation, 1.0), (first.max(-1), second.max(-1))
        loose = (np.maximum(*shares) < 0.5) & (link.kind == "group") & (link.units.size >= _ENOUGH_CLUSTERS)
        reach = (inflation > 1) * ~loose * _REACH_MARGIN * np.sqrt(shares[0] * shares[1])
        return cls(inflation, reach, np.where(loose, 2 * inflation - 1, 1.0))

    def __add__(self, other: "Sharing") -> "Sharing":
        loose = self.loose_inflation + other.loose_inflation - 1
        return Sharing(np.maximum(self.inflation, other.inflation), self.reach + other.reach, loose)

    def allowed_for(
        self, evidence: Evidence, n: np.ndarray | float, direct: bool
    ) -> tuple[Evidence, np.ndarray]:
        """Wider intervals, and which questions still need `linked_p`.

        With `direct` (nothing is given), an effect far beyond the links' reach needs no more.
        """
        beyond = chi_square_tail(np.maximum(evidence.low - self.reach, 0) ** 2 * n / self.loose_inflation, 1)
        linked = self.inflation > 1
        settled = linked & direct & (beyond < _BEYOND_DOUBT)
        wider = widened(evidence, (evidence.high - evidence.low) / 2 * (np.sqrt(self.inflation) - 1))

        p = np.where(settled, np.maximum(evidence.p, beyond), evidence.p)
        return replace(wider, p=p), linked & ~settled & (evidence.p < WORTH_CHECKING)


def followed_links(
    data: Dataset, links: Sequence[Link], x: str, y: str, given: Sequence[str]
) -> list[tuple[Link, Sharing]]:
    found = []
    for link in links:
        if link.kind == "group" and link.columns[0] in given and not data[link.columns[0]].is_numeric:
            continue
        if link.applies_to(data, x) and link.applies_to(data, y) and (first := link.following(data, x)).any():
            sharing = Sharing.through(link, first, link.following(data, y))
            if sharing.inflation[0] > 1:
                found.append((link, sharing))
    return found


def linked_p(data: Dataset, x: str, y: str, given: Sequence[str], links: Sequence[Link]) -> float:
    """The p-value from comparisons that the links leave independent. Every link must be satisfied."""
    rows = data.complete([x, y, *given, *(name for link in links for name in link.columns)])
    if rows.sum() < 4:
        return 1.0
    adjusted = adjusted_scores(sample_of(data, x, y, given, rows))
    if not (len(adjusted.a) and len(adjusted.b)):
        return 1.0
    scores = _Scores(
        np.vstack([adjusted.a, adjusted.b]), len(adjusted.a), adjusted.short, adjusted.sample.weights
    )
    links = [_on_rows(link, np.flatnonzero(rows[link.rows])[adjusted.order]) for link in links]
    clock = next((link for link in links if link.kind == "time"), None)
    # A history holds its group, so it stands for both.
    by_group = {link.columns[0]: link for link in links if link.kind != "time"}
    if not by_group:
        return float(np.fmin(_simes([scores.within(links[0].units), scores.over_time(links[0])]), 1))
    return max(float(np.fmin(_group_p(scores, link, clock), 1)) for link in by_group.values())


def _group_p(scores: "_Scores", link: Link, clock: Link | None) -> float:
    groups = link.groups or link.units
    if clock is not None:
        times = clock.units.totals(scores.weights)
        steps = int(max(1, min(len(times), times.sum() / 8)))
        periods = (
            clock.units
            if times.mean() >= 3
            else Variable(equal_count_steps(times, steps)[clock.units.codes], steps)
        )
        # Periods and groups are fitted in turn, since not every group need be seen in every period.
        for _ in range(3):
            own_means = scores.values - groups.centred(scores.values, scores.weights)
            scores = replace(
                scores, values=periods.centred(scores.values - own_means, scores.weights) + own_means
            )
    if link.kind == "history" and groups.size < _ENOUGH_CLUSTERS:
        return _simes([scores.between(groups), scores.over_time(link)])
    return _simes([scores.between(groups), scores.within(groups)])


def _on_rows(link: Link, rows: np.ndarray) -> Link:
    groups, times = (part and crossed([part.take(rows)], 0) for part in (link.groups, link.times))
    return replace(
        link, groups=groups, times=times, seasons=tuple(season.take(rows) for season in link.seasons)
    )


@dataclass(frozen=True, eq=False)
class _Scores:
    """X's scores above Y's. Each test gives a p-value, or NaN if it has nothing to go on."""

    values: np.ndarray
    x_scores: int
    short: tuple[int, int]
    weights: np.ndarray | None

    def between(self, units: Variable) -> float:
        """Shuffle whole units, among those of like size, since a small unit's mean varies more."""
        sizes, classes = units.totals(self.weights), int(np.clip(units.size // 15, 1, 5))
        _, size_of, alike = np.unique(sizes, return_inverse=True, return_counts=True)
        size_class = equal_count_steps(alike, classes)[size_of]
        order = np.argsort(size_class, kind="stable")
        strata = Strata(size_class[order], None)
        a, b = (
            orthonormal(side, None)
            for side in np.split(strata.centred(self._means(units)[:, order]), [self.x_scores])
        )
        if not (len(a) and len(b)):
            return np.nan
        pooled = products(a, b, strata, strata.spread(strata.n - 1))
        tests = [(part, *part.whitened()) for part in (pooled.first(*self.short), pooled)]
        return _simes([float(chi_square_tail(part.tempered(z), dof)) for part, z, dof in tests])

    def within(self, units: Variable) -> float:
        n = units.totals(self.weights)
        clusters = units if (n > 1).sum() >= _ENOUGH_CLUSTERS else None
        return self._p(units.centred(self.values, self.weights), self.weights, clusters, n.sum() - units.size)

    def over_time(self, link: Link) -> float:
        """Test what is new at each time: each score less what its own past foretells (Haugh 1976)."""
        row = any_row_of(link.units.codes, link.units.size)
        series = link.groups.take(row) if link.groups else crossed([], len(row))
        age = np.arange(len(row)) - np.searchsorted(series.codes, series.codes)
        news = np.array([_innovations(score, age) for score in series.centred(self._means(link.units), None)])
        stretches = crossed([series, Variable(np.maximum(age - 1, 0) // _STRETCH, len(row))], 0)
        news, used = news[:, age > 0], stretches.size + series.size
        for blocks in (*(season.take(row) for season in link.seasons), stretches):
            news = blocks.take(age > 0).centred(news, None)
        free = len(row) - used - sum(season.size - 1 for season in link.seasons)
        # Bartlett's factor, for the memory that the autoregression left in both.
        echoes = [np.einsum("ij,ij->i", news[:, lag:], news[:, :-lag]) for lag in range(1, _STRETCH + 1)]
        a, b = np.split(ratio(echoes, (news**2).sum(1)).T, [self.x_scores])
        return self._p(news, None, None, free, np.maximum(1 + 2 * a @ b.T, 1))

    def _means(self, units: Variable) -> np.ndarray:
        return np.array([units.means(score, self.weights) for score in self.values])

    def _p(
        self,
        values: np.ndarray,
        weights: np.ndarray | None,
        clusters: Variable | None,
        free: float,
        memory: np.ndarray | float = 1.0,
    ) -> float:
        """Each product of scores against the larger of its spread over clusters and its shuffled spread."""
        weighted = values if weights is None else values * weights
        squares, cases = (
            np.einsum("ij,ij->i", weighted, values),
            values.shape[1] if weights is None else weights.sum(),
        )
        varies, cut = squares > 1e-9 * cases, self.x_scores
        if free < 3 or not (varies[:cut].any() and varies[cut:].any()):
            return np.nan
        if clusters is None:
            spread = (weighted[:cut] * values[:cut]) @ (values[cut:] ** 2).T * (cases / free)
        else:
            spread = np.array(
                [[(clusters.totals(a * b) ** 2).sum() for b in values[cut:]] for a in weighted[:cut]]
            )
        variance = memory * np.maximum(spread, np.outer(squares[:cut], squares[cut:]) / free)
        p = chi_square_tail(
            ratio((weighted[:cut] @ values[cut:].T) ** 2, variance), np.outer(varies[:cut], varies[cut:]) * 1
        )
        return _simes([_simes(p[: self.short[0], : self.short[1]].ravel()), _simes(p.ravel())])


def _innovations(series: np.ndarray, age: np.ndarray) -> np.ndarray:
    """The residuals of an autoregression. `age` counts the earlier times of the same series."""
    lags = [lag for lag in (1, 2, 3, 4, 7, 12) if lag == 1 or 10 * lag <= age.max()]
    past = np.array([np.roll(series, lag) * (age >= lag) for lag in lags])
    return series - np.linalg.lstsq(past @ past.T, past @ series, rcond=1e-12)[0] @ past


def _simes(p_values: Sequence[float] | np.ndarray) -> float:
    p = np.sort(p_values)
    p = p[~np.isnan(p)]
    return float((p * len(p) / np.arange(1, len(p) + 1)).min()) if len(p) else np.nan
