"""Gaussian process regression on standardised numbers (Rasmussen and Williams 2006, chapters 2 and 5)."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import cho_solve, lapack, solve_triangular
from scipy.ndimage import gaussian_filter1d
from sklearn.gaussian_process.kernels import Kernel

from probcore.density.curves import kernels, tuning
from probcore.density.curves.warping import Warp
from probcore.memory import require_memory

LEVELS = (0.5, 0.8, 0.95)
_LEAST_FOR_LOCAL_NOISE = 60
_LEAST_FOR_OWN_QUANTILES = 200


@dataclass(frozen=True, eq=False)
class Shape:
    """A tuned kernel, the noise variance at `knots`, and the bands' `reach` in standard deviations."""

    name: str
    kernel: Kernel
    period: float | None
    knots: np.ndarray
    noise: np.ndarray
    reach: np.ndarray  # [level, low and high]
    # How many times more the mean at one X varies about the curve than its rows' noise explains.
    dispersion: float = 1.0
    warp: Warp = field(default_factory=Warp)
    # For a yes-or-no Y, the overall share, from whose log odds the process departs.
    base: float | None = None
    # The shapes to average over, this one's like among them, each with its chance.
    blend: tuple[tuple[float, "Shape"], ...] = ()

    def covariance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return kernels.covariance(self.kernel, self.warp(a), self.warp(b))

    def noise_at(self, x: np.ndarray) -> np.ndarray:
        return np.interp(x, self.knots, self.noise)


class Posterior:
    """Rows with the same X are pooled, which is exact and makes rounded columns quick."""

    def __init__(self, shape: Shape, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        self.shape, self._y, self._rows = shape, y, tuning.pool(x, y, weights)
        self.x, self._case = self._rows.x, np.minimum(weights, 1)
        self._noise = shape.noise_at(self.x)
        self._solve(self._prior())

    def _prior(self) -> np.ndarray:
        require_memory(24 * len(self.x) ** 2, "This curve", "Try again shortly, or filter the rows.")
        return self.shape.covariance(self.x, self.x)

    def _solve(self, matrix: np.ndarray) -> None:
        between = self.shape.dispersion * self._noise
        self._factor, self._pooled_noise = tuning.factorise(matrix, between, self._rows)
        self._alpha = cho_solve((self._factor, True), self._rows.means, check_finite=False)

    def _explained(self, cross: np.ndarray) -> np.ndarray:
        return solve_triangular(self._factor, cross, lower=True, check_finite=False)

    @property
    def log_evidence(self) -> float:
        return tuning.log_evidence(self._rows, self._noise, self._factor, self._alpha)

    def predict(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The curve's mean and covariance at `x`."""
        cross = self.shape.covariance(self.x, x)
        explained = self._explained(cross)
        return self._alpha @ cross, self.shape.covariance(x, x) - explained.T @ explained

    def surprises(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's error, and its variance, when one case of it is left out of the fit."""
        rows = self._rows
        inverse = lapack.dtrtri(self._factor, lower=True)[0]
        precision = np.einsum("ij,ij->j", inverse, inverse)
        # The curve at each X given all other X, and then given the other cases at that X as well.
        mean = (rows.means - self._alpha / precision)[rows.place]
        variance = np.maximum(1 / precision - self._pooled_noise, 1e-12)[rows.place]
        noise, others = self._noise[rows.place], rows.counts[rows.place] - self._case
        total = (rows.means * rows.counts)[rows.place] - self._case * self._y
        between = self.shape.dispersion * noise
        narrowed = 1 / (1 / variance + others / between)
        return self._y - narrowed * (mean / variance + total / between), narrowed + noise


def fit_noise(shape: Shape, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Shape:
    """Let the noise follow X, and the bands follow its skew and tails, as far as the rows allow.

    Both come from leave-one-out errors. Real scatter seldom has one width, or the shape of a bell.
    """
    if weights.sum() < _LEAST_FOR_LOCAL_NOISE:
        return shape
    errors, variances = Posterior(shape, x, y, weights).surprises()
    knots, place = np.unique(x, return_inverse=True)
    counts = np.bincount(place, weights)
    sizes = np.bincount(place, weights * np.abs(errors) * np.sqrt(shape.noise_at(x) / variances))
    scale = _smooth_by_rank(sizes, counts) * np.sqrt(np.pi / 2)
    noise = np.maximum(np.maximum(scale, 0.05 * np.average(scale, weights=counts)) ** 2, 1e-6)
    shape = replace(shape, knots=knots, noise=noise)
    errors, variances = Posterior(shape, x, y, weights).surprises()
    scores = errors / np.sqrt(variances)
    # Long tails make the typical error understate the variance, on which the curve's own band rests.
    inflation = max(float(np.average(scores**2, weights=weights)), 1.0)
    reach = shape.reach
    if weights.sum() >= _LEAST_FOR_OWN_QUANTILES:
        shares = 0.5 + np.outer(LEVELS, [-0.5, 0.5])
        reach = np.quantile(scores, shares, weights=weights, method="inverted_cdf") / np.sqrt(inflation)
    return replace(shape, noise=noise * inflation, reach=reach)


def _smooth_by_rank(totals: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A running mean over neighbouring cases, wider when there are few."""
    edges, reached = np.linspace(0, counts.sum(), 201), np.append(0, counts.cumsum())
    means = np.diff(np.interp(edges, reached, np.append(0, totals.cumsum()))) / np.diff(edges)
    smooth = gaussian_filter1d(means, 200 * max(0.02, 1.2 / np.sqrt(counts.sum())))
    return np.interp(reached[1:] - counts / 2, (edges[1:] + edges[:-1]) / 2, smooth)
