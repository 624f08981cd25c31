"""How X and Y bend along the given numbers, where a few smooth scores of those numbers miss it.

A whole spline would use up the few comparisons that there are between groups. So it is fitted within them,
where rows are many, and only the curves that X and Y clearly follow are held fixed.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from probcore.dependence.statistics.adjustment import basis_of
from probcore.dependence.statistics.evidence import ratio
from probcore.dependence.statistics.scores import orthonormal_blends
from probcore.dependence.statistics.variables import Variable
from probcore.dependence.ties.comparisons import Scores
from probcore.memory import require_memory

_ROWS = 30_000
_MOST_INTERVALS = 32
_COPIES = 3
_QUANTILES = (0.005, 0.05, 0.25, 0.5, 0.75, 0.95, 0.995)
# Chance seldom lifts a singular value of z scores this far above its usual largest.
_MARGIN = 1.0


def bends(scores: Scores, numbers: Sequence[np.ndarray], groups: Variable) -> np.ndarray:
    """A row per curve, over all rows. The fit reads a share of the groups where the table is long."""
    total = len(groups.codes)
    rows = np.flatnonzero((np.arange(groups.size) % -(-total // _ROWS) == 0)[groups.codes])
    groups, weights = groups.take(rows), None if scores.weights is None else scores.weights[rows]
    cases, landmarks = groups.totals(weights), [_landmarks(z[rows], weights) for z in numbers]
    n, free = cases.sum(), cases.sum() - np.count_nonzero(cases)

    def terms(part: np.ndarray | slice) -> np.ndarray:
        ranks = np.array([_smooth_rank(z[part], own) for z, own in zip(numbers, landmarks, strict=True)])
        return basis_of(ranks, _MOST_INTERVALS, free).at(slice(None))

    width = len(scores.values) + len(terms(rows[:1]))
    require_memory(_COPIES * 8 * width * len(rows), "This test", "Filter the rows, or give fewer columns.")
    own, given = np.split(groups.centred(scores.values[:, rows], weights), [scores.tested])
    fitted = np.vstack([given, groups.centred(terms(rows), weights)])
    blends = orthonormal_blends(fitted, weights)
    is_new = blends[:, len(given) :].any(1)
    weighted = own if weights is None else own * weights
    slopes = weighted @ fitted.T @ blends.T / n
    noise = ratio(np.einsum("ij,ij->i", weighted, own) - n * (slopes**2).sum(1), free - len(blends))
    z = ratio(slopes[:, is_new] * np.sqrt(n), np.sqrt(np.maximum(noise, 0))[:, None])
    _, sizes, directions = np.linalg.svd(z, full_matrices=False)
    curves = directions[sizes > np.sqrt(z.shape).sum() + _MARGIN] @ blends[is_new, len(given) :]
    if not len(curves):
        return np.zeros((0, total))
    return np.hstack([curves @ terms(slice(start, start + _ROWS)) for start in range(0, total, _ROWS)])


def _landmarks(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return np.unique(np.quantile(values, _QUANTILES, weights=weights, method="inverted_cdf"))


def _smooth_rank(values: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Between 0 and 1. No spline can follow a plain rank, which is ragged and crowds the ends."""
    widths = np.gradient(landmarks) if len(landmarks) > 1 else np.ones(1)
    return expit((values - landmarks[:, None]) / widths[:, None]).mean(0).clip(1e-6, 1 - 1e-6)
