"""A kernel's sizes and lengths, by marginal likelihood.

scikit-learn's regressor cannot learn one noise level for rows that stand for different numbers of cases.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky
from scipy.optimize import minimize
from sklearn.gaussian_process.kernels import Kernel

from probcore.density.curves.warping import Warp

_NOISE_BOUNDS = (1e-6, 10.0)
_MOST_DISPERSION = 1e15


@dataclass(frozen=True, eq=False)
class Pooled:
    """Rows gathered by X: their cases, mean Y and sum of squares. `place` says where each row went."""

    x: np.ndarray
    counts: np.ndarray
    means: np.ndarray
    scatter: np.ndarray
    place: np.ndarray


def pool(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, most: int | None = None, warp: Warp | None = None
) -> Pooled:
    """Rows with the same X, which loses nothing; or neighbours along `warp`, to get down to `most`."""
    distinct, place = np.unique(x, return_inverse=True)
    if most and len(distinct) > most:
        along = warp(distinct) if warp else distinct
        bins = np.minimum((along - along[0]) / np.ptp(along) * most, most - 1).astype(int)
        place = np.unique(bins, return_inverse=True)[1][place]
        distinct = np.bincount(place, weights * x) / np.bincount(place, weights)
    counts = np.bincount(place, weights)
    means = np.bincount(place, weights * y) / counts
    return Pooled(distinct, counts, means, np.bincount(place, weights * (y - means[place]) ** 2), place)


def factorise(matrix: np.ndarray, noise: np.ndarray | float, rows: Pooled) -> tuple[np.ndarray, np.ndarray]:
    """The Cholesky factor of `matrix` (overwritten) plus the noise of the means, and that noise."""
    pooled_noise = noise / rows.counts + 1e-11 * matrix.diagonal().max()
    matrix[np.diag_indices_from(matrix)] += pooled_noise
    return cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False), pooled_noise


def log_evidence(rows: Pooled, noise: np.ndarray | float, factor: np.ndarray, alpha: np.ndarray) -> float:
    """The log marginal likelihood, up to a constant that neither the kernel nor the noise changes."""
    within = ((rows.counts - 1) * np.log(noise) + rows.scatter / noise).sum()
    return float(-0.5 * (rows.means @ alpha + within) - np.log(factor.diagonal()).sum())


def tune(
    starts: list[Kernel], rows: Pooled, profile: np.ndarray, uneven: bool, known: bool = False
) -> tuple[Kernel, float, float]:
    """The best kernel from `starts`, the multiple of `profile` that is the noise, and the dispersion.

    The dispersion multiplies the noise of the means. It is 1 unless they may be `uneven`.
    Where the noise is `known`, it is the profile itself.
    """
    spare, limits = (0, (1.0, 1.0)) if known else (np.maximum(rows.counts - 1, 0).sum(), _NOISE_BOUNDS)
    noise = np.clip((rows.scatter / profile).sum() / spare if spare >= 20 else 0.1, *limits)
    # With very many cases the noise is known far more sharply than the rest, which would stall the search.
    stretch = np.sqrt(1 + spare / len(rows.x))
    # Starting from what neighbours differ by keeps the search away from a kernel that visits every mean.
    chance = noise * profile / rows.counts
    rough = np.clip(np.mean(np.diff(rows.means) ** 2 / (chance[1:] + chance[:-1])), 1, _MOST_DISPERSION)
    dispersion, most = (rough, _MOST_DISPERSION) if uneven else (1, 1)
    found = []
    for kernel in starts:
        scales = np.append(np.ones(kernel.n_dims + 1), stretch)
        bounds = np.vstack([kernel.bounds.reshape(-1, 2), np.log([(1, most), limits])]) * scales[:, None]
        start = np.append(kernel.theta, np.log([dispersion, noise])) * scales
        options = {"maxfun": 50, "gtol": 0.05, "ftol": 1e-5 / stretch**2}
        best = minimize(
            cost, start, (kernel, rows, profile, scales), "L-BFGS-B", True, bounds=bounds, options=options
        )
        found.append(
            (best.fun, kernel.clone_with_theta(best.x[:-2]), np.exp(best.x[-1] / stretch), np.exp(best.x[-2]))
        )
    return min(found, key=lambda entry: entry[0])[1:]


def cost(
    logs: np.ndarray, kernel: Kernel, rows: Pooled, profile: np.ndarray, scales: np.ndarray
) -> tuple[float, np.ndarray]:
    """Minus the evidence, and its gradient, at the scaled logs of the parameters, dispersion and noise."""
    matrix, slopes = kernel.clone_with_theta(logs[:-2])(rows.x[:, None], eval_gradient=True)
    noise = np.exp(logs[-1] / scales[-1]) * profile
    between = noise * np.exp(logs[-2])
    factor, _ = factorise(matrix, between, rows)
    inverse = cho_solve((factor, True), np.eye(len(factor)), check_finite=False)
    alpha = inverse @ rows.means
    excess = inverse - np.outer(alpha, alpha)
    by_dispersion = excess.diagonal() @ (between / rows.counts)
    by_noise = by_dispersion + (rows.counts - 1 - rows.scatter / noise).sum()
    gradient = np.append(np.tensordot(excess, slopes), [by_dispersion, by_noise]) / 2
    return -log_evidence(rows, noise, factor, alpha), gradient / scales
