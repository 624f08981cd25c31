"""Columns that are a weighted sum of others, such as an average of ratings or a score of points."""

import numpy as np

_MOST_TERMS, _ROWS_PER_TERM, _FEWEST_ROWS = 20, 3, 20
_MOST_BLANK = 0.2
# Leaving a part out must multiply the squared error by this: a partial correlation of 0.98.
_NEEDED = 25
# Columns are taken until only this share of the variance is left, or the next takes too little of it.
_EXACT, _LEAST_GAIN = 1e-9, 0.02


def parts_of(whole: int, values: np.ndarray, weights: np.ndarray) -> list[int]:
    """The rows of `values` that row `whole` is made of, each with a positive weight; none if it is not."""
    filled = ~np.isnan(values)
    rows = filled[whole]
    usable = np.flatnonzero(filled[:, rows].sum(1) >= (1 - _MOST_BLANK) * rows.sum())
    rows = filled[usable].all(0)
    most = min(_MOST_TERMS, (int(rows.sum()) - _FEWEST_ROWS) // _ROWS_PER_TERM)
    if most < 2:
        return []
    own, target = _correlations(values[usable][:, rows], weights[rows]), int(np.searchsorted(usable, whole))
    terms = _forward(own, target, most)
    if len(terms) < 2:
        return []
    inverse = np.linalg.inv(own[np.ix_(terms, terms)])
    slopes = inverse @ own[terms, target]
    left = max(own[target, target] - slopes @ own[terms, target], _EXACT)
    needed = slopes**2 / inverse.diagonal() >= (_NEEDED - 1) * left
    # With a negative weight it is a part of some other column, or a difference.
    if needed.sum() < 2 or (slopes[needed] < 0).any():
        return []
    return sorted(usable[terms][needed].tolist())


def _correlations(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    values = values / np.maximum(np.abs(values).max(1, keepdims=True), np.finfo(float).tiny)
    covariances = np.atleast_2d(np.cov(values, aweights=weights, ddof=0))
    spread = np.where(np.ptp(values, axis=1) > 0, np.sqrt(covariances.diagonal()), np.inf)
    return covariances / np.outer(spread, spread)


def _forward(left: np.ndarray, target: int, most: int) -> list[int]:
    """Least squares by forward selection, sweeping each chosen column out of the correlations."""
    terms: list[int] = []
    while len(terms) < most and left[target, target] > _EXACT:
        variances = left.diagonal()
        gains = left[target] ** 2 / np.where(variances > _EXACT, variances, np.inf)
        gains[target] = 0
        if gains[best := int(gains.argmax())] < _LEAST_GAIN * left[target, target]:
            break
        terms.append(best)
        left = left - np.outer(left[best], left[best]) / left[best, best]
    return terms
