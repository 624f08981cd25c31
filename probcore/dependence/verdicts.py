"""From a p-value and an effect's bounds to one of three verdicts, and the words for them."""

import math

import numpy as np

from probcore.errors import ProbcoreError

NEGLIGIBLE = 0.1
# With this many cases expected in a cell, twice or half as many would show.
ENOUGH_EXPECTED = 20
_STRENGTHS = ((0.05, "tiny"), (0.2, "weak"), (0.4, "moderate"), (0.7, "strong"), (math.inf, "very strong"))


def check_level(level: float) -> None:
    if not (isinstance(level, float) and 0 < level <= 0.2):
        raise ProbcoreError(f"The level must be above 0 and at most 0.2, such as 0.05; it is {level!r}.")


def verdicts(p: np.ndarray, high: np.ndarray, rarest: np.ndarray, level: float) -> np.ndarray:
    """A NaN p-value means that the data cannot answer."""
    small = (p >= level) & (high < NEGLIGIBLE) & (rarest >= ENOUGH_EXPECTED)
    return np.where(p < level, "dependent", np.where(small, "negligible", "inconclusive"))


def strength(effect: float) -> str:
    return next(word for limit, word in _STRENGTHS if effect < limit)


def size(effect: float) -> str:
    """An effect to two places, or to its first digit if those would show nothing."""
    return (
        f"{effect:.2f}"
        if effect == 0 or effect >= 0.01
        else np.format_float_positional(effect, 1, fractional=False)
    )


def cases_needed(n: float, effect: float, high: float, rarest: float) -> int:
    """Roughly how many such cases would show an effect like this one, or bound it under 0.1."""
    margin = max(effect, NEGLIGIBLE - effect)
    times = max(
        2 * ((high - effect) / margin) ** 2, 2, ENOUGH_EXPECTED / max(rarest, 1 / n) * (effect < NEGLIGIBLE)
    )
    return int(float(f"{n * times:.2g}"))


def adjusted_for_discoveries(p: np.ndarray, tests: int) -> np.ndarray:
    """Benjamini and Hochberg's (1995) q-values. Tests beyond those in `p` count as p = 1."""
    order = np.argsort(p)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate((p[order] * tests / np.arange(1, len(p) + 1))[::-1])[::-1]
    return np.minimum(q, 1)
