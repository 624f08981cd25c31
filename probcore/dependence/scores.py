"""A few numbers per row that stand for a column: polynomials in a rank, or indicators of levels."""

import numpy as np

from probcore.dependence.variables import Variable

MOST_INDICATORS = 8
# A score with less than this share of its variance left is taken to be fixed by the given columns.
_LEFT_TO_TEST = 1e-6


def scores_of(variable: Variable, weights: np.ndarray | None) -> np.ndarray:
    """A row per score, each with variance 1. A number's first score rises with its rank."""
    if variable.numeric:
        rank = 2 * variable.ranks(weights) - 1
        # v + v³ is close to the normal quantile, which finds trends better than v, and it stays bounded.
        scores = np.array([rank + rank * rank * rank, rank * rank, rank])
    else:
        scores = (variable.codes == _common_levels(variable.totals(weights))[:, None]).astype(float)
    for score in scores:
        score -= np.average(score, weights=weights)
        score /= max(np.sqrt(np.average(score * score, weights=weights)), 1e-12)
    return scores


def orthonormal(scores: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Gram-Schmidt in order, to variance 1, leaving out what has nothing left."""
    n = scores.shape[1] if weights is None else weights.sum()
    covariance = (scores if weights is None else scores * weights) @ scores.T / n
    kept = np.zeros((0, len(scores)))
    for direction in np.eye(len(scores)):
        rest = direction - kept.T @ (kept @ covariance @ direction)
        if (variance := rest @ covariance @ rest) > _LEFT_TO_TEST:
            kept = np.vstack([kept, rest / np.sqrt(variance)])
    return kept @ scores


def _common_levels(totals: np.ndarray) -> np.ndarray:
    """The levels that get an indicator, rarest first. The rest share the reference."""
    enough = np.sqrt(5 * totals.sum())
    commonest = np.argsort(-totals, kind="stable")[:MOST_INDICATORS]
    rest = totals.sum() - np.cumsum(totals[commonest])
    return commonest[: max(1, int(((totals[commonest] >= enough) & (rest >= enough)).sum()))][::-1]
