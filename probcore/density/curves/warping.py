"""The scale of X that a kernel sees.

A kernel has one length for all of X. Set by a crowded stretch, it would trace single rows in a thin tail.
"""

from dataclasses import dataclass, replace

import numpy as np

# X is skewed when its median lies within this share of the range from an end.
_OFF_CENTRE = 0.3
_NEAREST = 1e-5


@dataclass(frozen=True)
class Warp:
    """A shifted logarithm over the same width as X, less its `centre`. A `bend` of 0 leaves X straight."""

    bend: float = 0.0
    centre: float = 0.0

    def __call__(self, x: np.ndarray) -> np.ndarray:
        if not self.bend:
            return x - self.centre
        inner, least = 1 + self.bend * (x + 1) / 2, min(1, 1 + self.bend)
        # Past the crowded end it goes on straight, where the logarithm would soon have no value.
        logs = np.log(np.maximum(inner, least)) + np.minimum(inner / least - 1, 0)
        return 2 * logs / np.log1p(self.bend) - 1 - self.centre

    def spread(self, count: int) -> np.ndarray:
        """Places from -1 to 1 that are evenly spaced once warped."""
        shares = np.linspace(0, 1, count)
        return 2 * (np.expm1(shares * np.log1p(self.bend)) / self.bend if self.bend else shares) - 1


def centred(x: np.ndarray, weights: np.ndarray, bend: float = 0.0) -> Warp:
    """Centred on the rows, so that a line's level is their average and does not depend on its slope."""
    warp = Warp(bend)
    return replace(warp, centre=float(np.average(warp(x), weights=weights)))


def evening(x: np.ndarray, weights: np.ndarray) -> Warp:
    """The warp that brings the median of a skewed X to the middle. A heap at either end has no say."""
    inner = (x > x.min()) & (x < x.max())
    median = np.quantile(x[inner], 0.5, weights=weights[inner], method="inverted_cdf") if inner.any() else 0
    share = float(np.clip((median + 1) / 2, _NEAREST, 1 - _NEAREST))
    is_skewed = min(share, 1 - share) < _OFF_CENTRE
    return centred(x, weights, (1 - 2 * share) / share**2 if is_skewed else 0.0)
