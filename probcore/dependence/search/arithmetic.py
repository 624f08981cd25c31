"""Three numbers that are tied by a formula, so that holding one fixed must link the other two."""

import numpy as np

from probcore.dataset import Dataset

_EXACT = 0.99
_NEARLY_ALWAYS, _SOMETIMES = 0.995, 0.01
_FEWEST_ROWS = 20


def is_arithmetic(data: Dataset, x: str, y: str, third: str) -> bool:
    """Whether the three make a sum, product or ratio, or the third is a total that holds X or Y."""
    names = [x, y, third]
    if any(data[name].kind != "number" for name in names):
        return False
    rows = data.complete(names)
    values = np.array([data[name].values[rows] for name in names])
    weights = np.ones(rows.sum()) if data.weights is None else data.weights[rows].astype(float)
    if len(weights) < _FEWEST_ROWS or not values.any(1).all():
        return False
    a, b, total = values / np.abs(values).max()
    if any(_is_part(part, total, weights) for part in (a, b, a + b)):
        return True
    positive = (values > 0).all(0)
    if _is_exact(values / np.abs(values).max(1, keepdims=True), weights):
        return True
    return bool(positive.mean() > 0.9) and _is_exact(np.log(values[:, positive]), weights[positive])


def _is_part(part: np.ndarray, total: np.ndarray, weights: np.ndarray) -> bool:
    """A number on a smaller scale also stays below, but a part is sometimes the whole."""
    whole = np.isclose(part, total, rtol=1e-6, atol=0)
    within = (part >= 0) & (whole | (part < total))
    return bool(
        np.average(within, weights=weights) >= _NEARLY_ALWAYS
        and np.average(whole & (total > 0), weights=weights) >= _SOMETIMES
    )


def _is_exact(values: np.ndarray, weights: np.ndarray) -> bool:
    """Whether the first two lie on one line once the third is taken out."""
    (aa, ab, ac), (_, bb, bc), (*_, cc) = np.cov(values, aweights=weights, ddof=0)
    return bool((ab * cc - ac * bc) ** 2 > _EXACT**2 * (aa * cc - ac**2) * (bb * cc - bc**2))
