"""Logistic regression on counts per combination of states, and its loss on cases held out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

FOLDS = 5
# Each weight's prior standard deviation. It keeps a state that always goes one way from an infinite weight.
_PRIOR_SD = 2.0
# A row of the full table starts from the overall share, at the weight of this many cases.
_TABLE_PRIOR = 2.0


def indicators(codes: np.ndarray, sizes: Sequence[int]) -> Any:
    """A sparse row per combination, with a 1 for the state of each parent (a row of `codes`)."""
    from scipy.sparse import csr_array

    columns = (codes.T + (np.cumsum(sizes) - sizes)).ravel()
    starts = np.arange(0, len(columns) + 1, len(sizes))
    return csr_array((np.ones(len(columns)), columns, starts), shape=(codes.shape[1], sum(sizes)))


def fit_weights(design: Any, counts: np.ndarray) -> tuple[float, np.ndarray]:
    """The bias and weights of the second column of `counts` against the first."""
    from sklearn.linear_model import LogisticRegression

    rows, outcomes = np.nonzero(counts)
    cases = counts[rows, outcomes]
    # Past a million cases the prior is kept at that strength, or the equations would be all but singular.
    model = LogisticRegression(C=_PRIOR_SD**2 * min(1, 1e6 / cases.sum()), solver="newton-cholesky", tol=1e-8)
    model.fit(design[rows], outcomes, sample_weight=cases)
    return float(model.intercept_[0]), model.coef_[0]


def held_out_losses(design: Any, counts: np.ndarray, rng: np.random.Generator) -> dict[str, float]:
    """Log loss per case of each model. Cases are dealt to folds, so a table of counts is never expanded."""
    losses = dict.fromkeys(("sigmoid", "full table", "no parents"), 0.0)
    for held in np.moveaxis(_folds(counts, rng), -1, 0):
        seen = counts - held
        overall = seen.sum(axis=0) / seen.sum()
        bias, weights = fit_weights(design, seen)
        table = (seen + _TABLE_PRIOR * overall) / (seen.sum(axis=1, keepdims=True) + _TABLE_PRIOR)
        surprises = (
            np.logaddexp(0, np.outer(bias + design @ weights, [1, -1])),
            -np.log(table),
            -np.log(overall),
        )
        for model, surprise in zip(losses, surprises, strict=True):
            losses[model] += float((held * surprise).sum() / counts.sum())
    return losses


def _folds(counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Dealt again until every training set has both outcomes, as each needs."""
    while True:
        folds = rng.multinomial(counts, np.full(FOLDS, 1 / FOLDS))
        if (folds.sum(axis=0) < counts.sum(axis=0)[:, None]).all():
            return folds
