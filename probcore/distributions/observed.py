"""A column's numbers as distinct values and the cases at each, so that counts are never expanded."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from probcore import phrases
from probcore.dataset import Column, Dataset
from probcore.errors import ProbcoreError

_MOST_POINTS = 2_000
_FEW_VALUES, _CASES_EACH = 7, 5


@dataclass(frozen=True, eq=False)
class Observed:
    values: np.ndarray  # ascending
    weights: np.ndarray  # above zero

    @cached_property
    def n(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def mean(self) -> float:
        return self.average(self.values)

    @cached_property
    def variance(self) -> float:
        return self.average((self.values - self.mean) ** 2)

    @cached_property
    def whole(self) -> bool:
        return bool((self.values == np.round(self.values)).all())

    @cached_property
    def cumulative(self) -> np.ndarray:
        return np.cumsum(self.weights) / self.n

    def average(self, figures: np.ndarray) -> float:
        return float(self.weights @ figures / self.n)

    def quantile(self, shares: np.ndarray | list[float]) -> np.ndarray:
        return self.values[np.minimum(np.searchsorted(self.cumulative, shares), len(self.values) - 1)]

    def share_up_to(self, limits: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self.values, limits, side="right")
        return np.where(places > 0, self.cumulative[places - 1], 0.0)

    @cached_property
    def condensed(self) -> "Observed":
        """For optimisers: runs of close neighbours merged into their mean, with the tails left apart."""
        if (size := len(self.values)) <= _MOST_POINTS:
            return self
        ranks = size * expit(np.linspace(-1, 1, _MOST_POINTS) * np.log(2 * size))
        starts = np.unique(ranks.astype(int))
        weights = np.add.reduceat(self.weights, starts)
        means = np.add.reduceat(self.weights * self.values, starts) / weights
        return Observed(np.round(means) if self.whole else means, weights)


def tally(values: np.ndarray) -> Observed:
    distinct, weights = np.unique(values, return_counts=True)
    return Observed(distinct.astype(float), weights.astype(float))


def are_settings(values: np.ndarray | pd.Index, cases: float) -> bool:
    """Whether many cases share a few values that are no count, as doses and price plans do."""
    if not 2 <= len(values) <= min(_FEW_VALUES, cases / _CASES_EACH):
        return False
    return bool(np.any(values % 1) or np.diff(values).min() > 1)


def number_column(data: Dataset, name: str) -> Column:
    if data[name].kind == "date":
        raise ProbcoreError(f"{phrases.quoted(name)} holds dates. Choose a column of numbers.")
    return data[name].as_numbers()


def observe(data: Dataset, name: str) -> Observed:
    column = number_column(data, name)
    values = column.distinct.to_numpy(float)
    weights = column.tally(data.weights)
    kept = (weights > 0) & np.isfinite(values)
    if not kept.any():
        raise ProbcoreError(f"{phrases.quoted(name)} has no numbers in it. Choose another column.")
    return Observed(values[kept], weights[kept].astype(float))


def level_place(column: str, levels: pd.Index, level: object) -> int:
    if str(level) not in levels:
        raise ProbcoreError(
            f"{phrases.quoted(column)} has no usable rows of {phrases.quoted(level)}. "
            f"It has {phrases.names(levels) or 'only blanks'}."
        )
    return int(np.flatnonzero(levels == str(level))[0])


def left_out(data: Dataset, used: float) -> list[str]:
    """The note on cases that could not be used, if there are any."""
    missing = data.n - round(used)
    return [f"Left out for a blank or infinite value: {phrases.counted(missing, 'row')}."] if missing else []
