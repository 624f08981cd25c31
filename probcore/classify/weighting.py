"""How much each feature's evidence counts, given which other features are known.

Features that overlap would count one fact twice. Weights fitted on held-out evidence undo that. For
a case that lacks some features, the weight of each absent one passes to those that predict it.
"""

from dataclasses import dataclass

import numpy as np

MOST_FACTORS = 32
_RIDGE = 0.02
# Rounds of dropping features whose weight comes out negative.
_ROUNDS = 2
_NEARLY_ZERO = 0.005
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
        return np.concatenate([self._given(known[cases]) for cases in self._batches(len(known), 2)])

    def fill_in(self, evidence: np.ndarray, known: np.ndarray) -> None:
        """Where a value is not known, put the evidence that the known ones predict.

        `evidence` is by feature, class and case. Weighting it in full then equals passing weights on.
        """
        lacking = np.flatnonzero(~known.all(1))
        for batch in self._batches(len(lacking), evidence.shape[1]):
            cases = lacking[batch]
            given = evidence[:, :, cases].T
            predicted = self._solve(known[cases], given / self.spread) @ self.loadings @ self.loadings.T
            evidence[:, :, cases] = np.where(known[cases, None], given, predicted * self.spread).T

    def _batches(self, cases: int, aims: int) -> list[slice]:
        features, factors = self.loadings.shape
        step = max(_CELLS_AT_ONCE // (aims * features + factors**2), 1)
        return [slice(start, start + step) for start in range(0, cases, step)]

    def novelty(self, known: np.ndarray) -> np.ndarray:
        """For one case: how much of each other feature's evidence would be news, from 0 to 1."""
        others = np.flatnonzero(~known)
        shared = self.loadings[others] @ self.loadings.T
        predicted = self._solve(known[None], shared)[0]
        aim = self.alone * self.spread
        news = (aim[others] - (1 + _RIDGE) * predicted @ aim) / np.sqrt(
            1 + _RIDGE - (predicted * shared).sum(1)
        )
        novelty = np.zeros(len(known))
        novelty[others] = news / self.spread[others]
        return novelty.clip(0, 1)

    def _given(self, known: np.ndarray) -> np.ndarray:
        together = self.together * self.spread
        # What the weighted evidence of a case should share with each feature's evidence: known exactly
        # when all features are given, and when one is. In between, go by how much the given ones tell.
        with_all = self.loadings @ (together @ self.loadings) + self._noise * together
        with_one = self.alone * self.spread * (1 + _RIDGE)
        aims = np.array([with_one, with_all])
        solved = self._solve(known, aims)
        best_one = (known * with_all**2).max(1) / (1 + _RIDGE)
        room = together @ with_all - best_one
        way = np.where(room > 1e-9, (solved[:, 1] @ with_all - best_one) / np.maximum(room, 1e-9), 1.0)
        way = np.where(known.sum(1) == 1, 0.0, way.clip(0, 1))
        mix = np.stack([1 - way, way], 1)[:, :, None]
        weights, active = (mix * solved).sum(1), known.copy()
        for _ in range(_ROUNDS):
            active &= weights > -_NEARLY_ZERO
            again = np.flatnonzero((weights <= -_NEARLY_ZERO).any(1))
            weights[again] = (mix[again] * self._solve(active[again], aims)).sum(1)
        return np.where(known.all(1, keepdims=True), self.together, np.maximum(weights, 0) / self.spread)

    @property
    def _noise(self) -> np.ndarray:
        return np.maximum(1 - (self.loadings**2).sum(1), 0) + _RIDGE

    def _solve(self, known: np.ndarray, aims: np.ndarray) -> np.ndarray:
        """By case, aim and feature: x such that correlations @ x = aim among the case's known features.

        Woodbury's identity makes each system only as large as the number of factors.
        """
        features, factors = self.loadings.shape
        precision = known / self._noise
        products = (self.loadings[:, :, None] * self.loadings[:, None, :]).reshape(features, -1)
        inner = (precision @ products).reshape(-1, factors, factors) + np.eye(factors)
        scaled = precision[:, None] * aims
        shared = np.linalg.solve(inner, np.matrix_transpose(scaled @ self.loadings))
        return scaled - precision[:, None] * (np.matrix_transpose(shared) @ self.loadings.T)
