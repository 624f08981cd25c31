"""What one way of looking at the data shows, and how several ways combine.

Fields are arrays with an entry per question, so that a scan answers all its pairs at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from probcore.intervals import Z95

# Even a perfect link in the sample leaves some doubt.
_LEAST_NOISE = 0.1


@dataclass(frozen=True, eq=False)
class Evidence:
    name: np.ndarray
    statistic: np.ndarray
    dof: np.ndarray
    # NaN where the data cannot answer in this way.
    p: np.ndarray
    effect: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class Remainders:
    """What the given columns leave of X's scores and of Y's."""

    x: np.ndarray
    y: np.ndarray
    # Where each row of the sample is among them, since rows were sorted and equal ones merged.
    places: np.ndarray


@dataclass(frozen=True, eq=False)
class Outcome:
    evidence: Evidence
    # The cases expected where X's rarest level meets Y's, counting strata in which both vary.
    rarest: np.ndarray
    # The correlation that was set aside because the given numbers could still be causing it.
    leftover: float = 0.0
    remainders: Remainders | None = None


def ratio(top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    """top / bottom, and 0 where bottom is not positive."""
    positive = np.greater(bottom, 0)
    return np.where(positive, top, 0.0) / np.where(positive, bottom, 1.0)


def chi_square_tail(statistic: ArrayLike, dof: ArrayLike) -> np.ndarray:
    return np.where(np.greater(dof, 0), chdtrc(np.maximum(dof, 1), np.maximum(statistic, 0)), np.nan)


def effect_interval(
    statistic: ArrayLike, chance: ArrayLike, full: ArrayLike, noise: ArrayLike | None = None
) -> np.ndarray:
    """An effect from 0 to 1 and its 95% bounds, as three rows.

    The statistic is a non-central chi-square with mean `chance` + `full` × effect². The root of
    such a statistic, less half its degrees of freedom, is close to a normal whose variance is
    `noise`: about 1 for a weak effect, and less as the effect nears 1.
    """
    excess, shift = np.subtract(statistic, chance), np.maximum(np.subtract(chance, 1), 0) / 2
    effect = np.sqrt(np.clip(ratio(excess, full), 0, 1))
    root = np.sqrt(np.maximum(excess, 0) + np.asarray(chance, float) - shift)
    margin = Z95 * np.sqrt(np.maximum(1 - effect**2 if noise is None else noise, _LEAST_NOISE))
    bounds = np.array([np.maximum(root - margin, 0), root + margin]) ** 2 - shift
    low, high = np.sqrt(np.clip(ratio(bounds, full), 0, 1))
    return np.array([effect, np.minimum(low, effect), np.where(np.greater(full, 0), high, 1.0)])


def chi_square_evidence(
    name: str,
    statistic: ArrayLike,
    dof: ArrayLike,
    full: ArrayLike,
    for_effect: ArrayLike | None = None,
    untempered: ArrayLike = 0.0,
) -> Evidence:
    """An effect that rests on a few rare events is the less certain, the more they were tempered."""
    statistic, dof = np.atleast_1d(statistic), np.atleast_1d(dof)
    size = statistic if for_effect is None else np.atleast_1d(for_effect)
    noise = (1 - np.clip(ratio(size - dof, full), 0, 1)) * np.maximum(ratio(untempered, statistic), 1) ** 2
    p = chi_square_tail(statistic, dof)
    return Evidence(
        np.full(len(dof), name, object), statistic, dof, p, *effect_interval(size, dof, full, noise)
    )


def no_evidence() -> Evidence:
    return chi_square_evidence("none", 0.0, 0, 0.0)


def rarest_cell(x_totals: np.ndarray, y_totals: np.ndarray, x_numeric: bool, y_numeric: bool) -> np.ndarray:
    """From totals along the last axis. A number's rarest level is the smaller side of its evenest cut."""
    n = x_totals.sum(-1, keepdims=True)

    def rarest(totals: np.ndarray, numeric: bool) -> np.ndarray:
        if numeric:
            return np.minimum(totals.cumsum(-1), n - totals.cumsum(-1)).max(-1)
        return np.where(totals > 0, totals, n).min(-1)

    return np.atleast_1d(rarest(x_totals, x_numeric) * ratio(rarest(y_totals, y_numeric), n[..., 0]))


def tempered_square(z: np.ndarray, skewness: np.ndarray) -> np.ndarray:
    """z², reduced on the long side of a skewed statistic to the deviance of a Poisson count as skewed.

    Two rare events coincide far more often than the normal curve allows.
    """
    excess = np.maximum(z * skewness, 1e-4)
    shrink = 2 * ((1 + excess) * np.log1p(excess) - excess) / excess**2
    return z**2 * np.where(z * skewness > 1e-4, shrink, 1.0)


def strongest_direction(squares: np.ndarray, other_dof: ArrayLike) -> np.ndarray:
    """A statistic whose excess over chance is that of the first canonical correlation alone.

    `squares` holds the ascending squared singular values of a matrix of z scores, and `other_dof`
    is what chance would give all but the last.
    """
    return squares[..., -1] + np.minimum(squares[..., :-1].sum(-1), np.maximum(other_dof, 0))


def combine(parts: Sequence[Evidence]) -> Evidence:
    """Simes' (1986) p-value, the best supported effect, and an upper bound that covers every part."""
    p = np.array([part.p for part in parts])
    usable = ~np.isnan(p)
    questions = np.arange(p.shape[1])

    def field(name: str, blank: float) -> np.ndarray:
        return np.where(usable, [getattr(part, name) for part in parts], blank)

    ascending = np.sort(np.where(usable, p, 1.0), axis=0)
    place = np.arange(1, len(parts) + 1)[:, None]
    simes = np.where(place <= usable.sum(0), ascending * usable.sum(0) / place, 1.0).min(0)
    leading = field("p", 2.0).argmin(0), questions
    # A later, more flexible part describes the effect only if it shows clearly more.
    best = (field("low", -1.0) * np.where(place > 1, 0.9, 1)).argmax(0), questions
    return Evidence(
        name=np.array([part.name for part in parts])[best],
        statistic=field("statistic", 0.0)[leading],
        dof=field("dof", 0)[leading],
        p=np.where(usable.any(0), simes, np.nan),
        effect=field("effect", 0.0)[best],
        low=field("low", 0.0)[best],
        high=np.where(usable.any(0), field("high", 0.0).max(0), 1.0),
    )


def widened(evidence: Evidence, by: ArrayLike) -> Evidence:
    """The same effect, with its interval stretched by `by` on each side."""
    return replace(evidence, low=np.maximum(evidence.low - by, 0), high=np.minimum(evidence.high + by, 1))
