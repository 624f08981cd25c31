"""A yes-or-no Y, as a Gaussian process on the log odds.

Fitted as 0 and 1 with one noise level, a few yeses where they are common would count as a precise bump.
The posterior is the nearest Gaussian in the variational sense, found by refitting working values as in
logistic regression.
"""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit, log_expit, logit, xlogy

from probcore.density.curves import tuning
from probcore.density.curves.pairs import LOG_ODDS, Rows
from probcore.density.curves.process import Posterior, Shape
from probcore.density.curves.warping import evening

_MOST_POINTS = 150
_MOST_STEPS, _SETTLED, _LONGEST_STEP = 40, 0.01, 2.0
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(20)
_WEIGHTS /= _WEIGHTS.sum()


class OddsPosterior(Posterior):
    """A yes is a `y` above 0. Neighbouring rows are pooled, unless that would blur a season."""

    def __init__(self, shape: Shape, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        assert shape.base is not None
        most = None if shape.period else _MOST_POINTS
        self._shares = tuning.pool(x, y > 0, weights, most, evening(x, weights))
        self.shape, self.x, self._base = shape, self._shares.x, logit(shape.base)
        self._noise = np.ones(len(self.x))
        matrix = self._prior()
        mean, variance = np.zeros((2, len(self.x)))
        for _ in range(_MOST_STEPS):
            self._rows = self._working(mean, variance)
            self._solve(matrix.copy())
            move = matrix @ self._alpha - mean
            # Over many points the variances cost too much, and without them this is Laplace's method.
            wanted = self._variances(matrix) if len(self.x) <= 2 * _MOST_POINTS else variance
            longest = LOG_ODDS * max(np.abs(move).max(), np.abs(np.sqrt(wanted) - np.sqrt(variance)).max())
            if longest < _SETTLED:
                break
            # Full steps swing to and fro where the rows are all yes or all no and the doubt is wide.
            step = min(_LONGEST_STEP / longest, 1 / (1 + 0.1 * LOG_ODDS**2 * min(wanted.max(), 1)))
            mean, variance = mean + step * move, variance + step * (wanted - variance)
        self._mean, self._variance = mean + move, wanted

    @property
    def working(self) -> tuning.Pooled:
        """Values, and their precisions as counts, that tell a Gaussian process what the shares tell."""
        return self._rows

    @property
    def log_evidence(self) -> float:
        """The variational bound. A dispersion divides the deviance, as in quasi-likelihood."""
        counts, shares, dispersion = self._shares.counts, self._shares.means, self.shape.dispersion
        odds = self._odds(self._mean, self._variance)
        fitted = counts @ (
            shares * (log_expit(odds) @ _WEIGHTS) + (1 - shares) * (log_expit(-odds) @ _WEIGHTS)
        )
        best = counts @ (xlogy(shares, shares) + xlogy(1 - shares, 1 - shares))
        likelihood = best + (fitted - best) / dispersion - len(counts) * np.log(dispersion) / 2
        volume = np.log(self._factor.diagonal() ** 2 / self._pooled_noise).sum()
        divergence = self._mean @ self._alpha + volume - (self._variance / self._pooled_noise).sum()
        return float(likelihood - divergence / 2)

    def _variances(self, matrix: np.ndarray) -> np.ndarray:
        return (matrix.diagonal() - (self._explained(matrix) ** 2).sum(0)).clip(0)

    def _odds(self, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        """The log odds at each point and each node of the quadrature."""
        return self._base + LOG_ODDS * (mean[:, None] + np.sqrt(variance)[:, None] * _NODES)

    def _working(self, mean: np.ndarray, variance: np.ndarray) -> tuning.Pooled:
        chances, shares = expit(self._odds(mean, variance)), self._shares
        slopes = LOG_ODDS * np.maximum((chances * (1 - chances)) @ _WEIGHTS, 1e-12)
        values = mean + (shares.means - chances @ _WEIGHTS) / slopes
        return replace(shares, counts=LOG_ODDS * slopes * shares.counts, means=values, scatter=0 * values)


def zigzags(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> bool:
    """Whether the shares lie further off the line between their neighbours than chance explains.

    Unless they do, a dispersion would only excuse a kernel that is too stiff.
    """
    rows = tuning.pool(x, y > 0, weights, _MOST_POINTS, evening(x, weights))
    if len(rows.x) < 3:
        return False
    places, shares, counts = (sliding_window_view(part, 3).T for part in (rows.x, rows.means, rows.counts))
    along = (places[1] - places[0]) / (places[2] - places[0])
    contrast = np.array([along - 1, np.ones(len(along)), -along])
    local = np.average(shares, axis=0, weights=counts)
    chance = local * (1 - local) * (contrast**2 / counts).sum(0)
    squares = (contrast * shares).sum(0) ** 2 / np.where(chance > 0, chance, 1)
    # Neighbouring contrasts overlap, which about doubles the variance of their mean.
    return bool(squares.mean() > 1 + 2 * np.sqrt(4 / len(squares)))


def condition(shape: Shape, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Posterior:
    """The posterior that suits `shape`, from scaled rows."""
    return Posterior(shape, x, y, weights) if shape.base is None else OddsPosterior(shape, x, y, weights)


def predict(shape: Shape, rows: Rows, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and covariance at `x`. Those of a blend include how far its shapes disagree."""
    chances, shapes = zip(*shape.blend or [(1.0, shape)], strict=True)
    means, covariances = zip(*(condition(each, *rows).predict(x) for each in shapes), strict=True)
    mean = np.average(means, axis=0, weights=chances)
    spreads = [own + np.outer(its - mean, its - mean) for its, own in zip(means, covariances, strict=True)]
    return mean, np.average(spreads, axis=0, weights=chances)
