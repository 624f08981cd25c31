"""How much each feature's evidence counts, given which other features are known.

Features that overlap would count one fact twice. Weights fitted on held-out evidence undo that. For
a case that lacks some features, the weight of each absent one passes to those that predict it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

MOST_FACTORS = 32
_RIDGE = 0.02
_PENALTY = 0.5
_LARGEST_COMMON = 1.5
_ROUNDS = 3
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Weighting:
    # Per feature: its weight when all are known, its weight when it alone is, the share of log loss
    # that it then removes, and the standard deviation of its evidence among cases of one class.
    together: np.ndarray
    alone: np.ndarray
    information: np.ndarray
    spread: np.ndarray
    # By feature and factor; loadings @ loadings.T gives the correlations of evidence within classes.
    loadings: np.ndarray

    def given(self, known: np.ndarray) -> np.ndarray:
        """The weights for each row of `known`, which says by case and feature what has a value."""
        step = max(_CELLS_AT_ONCE // (known.shape[1] + self.loadings.shape[1] ** 2), 1)
        parts = [self._given(known[start : start + step]) for start in range(0, len(known), step)]
        return np.concatenate(parts)

    def novelty(self, known: np.ndarray) -> np.ndarray:
        """For one case: how much of each other feature's evidence would be news, from 0 to 1."""
        others = np.flatnonzero(~known)
        shared = self.loadings[others] @ self.loadings.T
        predicted = self._solve(known[None], shared)
        aim = self.alone * self.spread
        news = (aim[others] - predicted @ aim) / np.sqrt(1 + _RIDGE - (predicted * shared).sum(1))
        novelty = np.zeros(len(known))
        novelty[others] = news / self.spread[others]
        return novelty.clip(0, 1)

    def _given(self, known: np.ndarray) -> np.ndarray:
        noise = self._noise
        together = self.together * self.spread
        from_all = self.loadings @ (together @ self.loadings) + noise * together
        from_one = self.alone * self.spread * (1 + _RIDGE)
        # Each end is known exactly; in between, go by how much the known features tell.
        told = self._solve(known, from_all) @ from_all
        best_one = (known * from_all**2).max(1) / (1 + _RIDGE)
        room = together @ from_all - best_one
        way = np.where(room > 1e-9, (told - best_one) / np.maximum(room, 1e-9), 1.0).clip(0, 1)
        way[known.sum(1) == 1] = 0.0
        aim = from_one + way[:, None] * (from_all - from_one)
        weights, active = np.zeros(known.shape), known.copy()
        unsettled = np.arange(len(known))
        for _ in range(_ROUNDS):
            weights[unsettled] = self._solve(active[unsettled], aim[unsettled])
            active &= weights >= -1e-12
            unsettled = np.flatnonzero((weights < -1e-12).any(1))
        return np.where(known.all(1, keepdims=True), self.together, np.maximum(weights, 0) / self.spread)

    @property
    def _noise(self) -> np.ndarray:
        return np.maximum(1 - (self.loadings**2).sum(1), 0) + _RIDGE

    def _solve(self, known: np.ndarray, aim: np.ndarray) -> np.ndarray:
        """Solve correlations @ x = aim among each case's known features, by Woodbury's identity."""
        features, factors = self.loadings.shape
        precision = known / self._noise
        products = (self.loadings[:, :, None] * self.loadings[:, None, :]).reshape(features, -1)
        inner = (precision @ products).reshape(-1, factors, factors) + np.eye(factors)
        shared = np.linalg.solve(inner, ((precision * aim) @ self.loadings)[..., None])[..., 0]
        return precision * (aim - shared @ self.loadings.T)


@dataclass(frozen=True, eq=False)
class Trial:
    """Held-out evidence by feature, class and row, with each row's true class and number of cases."""

    evidence: np.ndarray
    known: np.ndarray
    labels: np.ndarray
    counts: np.ndarray
    log_prior: np.ndarray

    def loss(self, weights: np.ndarray, features: slice = slice(None)) -> tuple[float, np.ndarray]:
        """The summed log loss and its gradient."""
        evidence = self.evidence[features].reshape(len(weights), -1)
        scores = (weights @ evidence).reshape(len(self.log_prior), -1) + self.log_prior[:, None]
        scores -= scores.max(0)
        truth = self.labels.astype(np.intp) * len(self.labels) + np.arange(len(self.labels))
        own = scores.take(truth)
        np.exp(scores, out=scores)
        totals = scores.sum(0)
        scores *= self.counts / totals
        scores.ravel()[truth] -= self.counts
        return float(self.counts @ (np.log(totals) - own)), evidence @ scores.ravel()


def fit_weighting(trial: Trial) -> Weighting:
    features = len(trial.evidence)
    spread, loadings = _overlap(trial)
    summed = Trial(trial.evidence.sum(0)[None], trial.known, trial.labels, trial.counts, trial.log_prior)
    common = optimize.minimize_scalar(
        lambda t: summed.loss(np.array([t]))[0],
        bounds=(min(0.01, 1 / features), _LARGEST_COMMON),
        options={"xatol": min(1e-3, 0.1 / features)},
    ).x
    together = _minimise(trial, slice(None), np.full(features, common), spread)
    alone = [_minimise(trial, slice(j, j + 1), np.ones(1), spread[j : j + 1]) for j in range(features)]
    losses = np.array([trial.loss(weight, slice(j, j + 1))[0] for j, weight in enumerate(alone)])
    information = (1 - losses / summed.loss(np.zeros(1))[0]).clip(0, 1)
    return Weighting(together, np.concatenate(alone), information, spread, loadings)


def _minimise(trial: Trial, features: slice, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The weights, none negative, with the least log loss plus squared distance from `centre`."""
    total = trial.counts.sum()
    # In these units every weight bends the loss about equally, so the search takes few steps.
    unit = 1 / np.sqrt(0.1 * spread**2 + 2 * _PENALTY / total)

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = trial.loss(x * unit, features)
        away = x * unit - centre
        return (loss + _PENALTY * away @ away) / total, (gradient + 2 * _PENALTY * away) * unit / total

    bounds = optimize.Bounds(0, np.inf)
    options = {"ftol": 1e-9, "gtol": 1e-5, "maxiter": 200}
    return optimize.minimize(objective, centre / unit, jac=True, bounds=bounds, options=options).x * unit


def _overlap(trial: Trial) -> tuple[np.ndarray, np.ndarray]:
    """The spread and the factor loadings of the evidence, within classes and among known values."""
    features, classes, _ = trial.evidence.shape
    covariance = np.zeros((features, features))
    known = trial.known * np.sqrt(trial.counts)
    for label in range(classes):
        rows = trial.labels == label
        root, evidence = known[:, rows], trial.evidence[:, :, rows]
        evidence -= evidence.mean(1, keepdims=True)
        shares = root**2 / np.maximum((root**2).sum(1, keepdims=True), 1)
        evidence -= evidence @ shares[:, :, None]
        centred = (evidence * root[:, None, :]).reshape(features, -1)
        covariance += centred @ centred.T
    covariance /= np.maximum(known @ known.T, 1)
    spread = np.sqrt(np.maximum(np.diag(covariance), 1e-12))
    correlation = (covariance / np.outer(spread, spread)).clip(-1, 1)
    values, vectors = linalg.eigh(
        correlation, subset_by_index=(max(features - MOST_FACTORS, 0), features - 1)
    )
    loadings = vectors * np.sqrt(np.maximum(values, 0))
    return spread, loadings / np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1)
