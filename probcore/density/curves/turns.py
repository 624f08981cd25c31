"""The rises and falls of a curve that exceed its doubt, and the curve without the others."""

from itertools import pairwise

import numpy as np


def turning_points(curve: np.ndarray, doubt: np.ndarray, least: float = 0.0) -> list[int]:
    """The ends of each rise and fall that is larger than `least`, and than the doubt at two of its points.

    Those need not be its ends, where the rows may be too few to vouch for a slope that is plain further in.
    """
    turns: list[int] = []
    start = direction = 0
    for at in range(1, len(curve)):
        changes = curve[at] - curve[start:at]
        clear = np.abs(changes) > np.maximum(np.hypot(doubt[at], doubt[start:at]), least)
        for way in (1, -1):
            if way != direction and (clear & (way * changes > 0)).any():
                turns.append(start + int((way * curve[start:at]).argmin()))
                start, direction = at, way
                break
    return [*turns, start + int((direction * curve[start:]).argmax())] if turns else []


def levelled(curve: np.ndarray, doubt: np.ndarray) -> np.ndarray:
    """The nearest curve that turns back only where the turn is clear. Sure stretches move least."""
    from scipy.optimize import isotonic_regression  # slow to import

    turns, weights = turning_points(curve, doubt), 1 / np.maximum(doubt, 1e-9) ** 2
    slope = np.cov(curve, np.arange(len(curve)), aweights=weights)[0, 1]
    rising, result = bool(curve[turns[1]] > curve[turns[0]] if turns else slope > 0), curve.copy()
    for first, last in pairwise([0, *turns[1:-1], len(curve) - 1]):
        part = slice(first, last + 1)
        result[part] = isotonic_regression(curve[part], weights=weights[part], increasing=rising).x
        rising = not rising
    return result
