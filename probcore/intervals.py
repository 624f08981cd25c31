"""The interval that stands beside every observed share."""

import numpy as np
from numpy.typing import ArrayLike

Z95 = 1.959963984540054


def wilson(successes: ArrayLike, trials: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's (1927) 95% score interval; NaN where there are no trials."""
    k, n = np.asarray(successes, float), np.asarray(trials, float)
    n = np.where(n > 0, n, np.nan)
    centre = (k + Z95**2 / 2) / (n + Z95**2)
    half = Z95 * np.sqrt(k * (n - k) / n + Z95**2 / 4) / (n + Z95**2)
    return np.where((k == 0) & (n > 0), 0.0, centre - half), np.where(k == n, 1.0, centre + half)
