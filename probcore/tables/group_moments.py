"""The conditional expectation and variance of a number column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from probcore import phrases
from probcore.dataset import Table, as_dataset
from probcore.results import labelled_frame, repeatable
from probcore.tables.groups import split
from probcore.tables.scope import Names


@dataclass(frozen=True, eq=False)
class Moments:
    """One entry per group. The variance divides by n - 1, so a group of one has none."""

    column: str
    labels: dict[str, np.ndarray]
    sizes: np.ndarray
    means: np.ndarray
    variances: np.ndarray
    notes: tuple[str, ...]
    among: str = ""

    @property
    def margins(self) -> np.ndarray:
        """Half the width of each mean's 95% t interval."""
        return stdtrit(np.maximum(self.sizes - 1.0, 1), 0.975) * np.sqrt(self.variances / self.sizes)

    @property
    def mean(self) -> float:
        return float(np.average(self.means, weights=self.sizes))

    @property
    def explained(self) -> float:
        """The share of the variance that lies between groups, less what chance puts there (Kelley's ε²)."""
        n, groups = float(self.sizes.sum()), len(self.sizes)
        within = np.nansum(self.variances * (self.sizes - 1))
        total = within + (self.sizes * (self.means - self.mean) ** 2).sum()
        return max(0.0, 1 - within / (n - groups) / (total / (n - 1))) if n > groups and total else 0.0

    @property
    def furthest_apart(self) -> list[int]:
        """The clearly highest and lowest groups, or none if all intervals overlap."""
        margins = np.nan_to_num(self.margins, nan=np.inf)
        lows, highs = self.means - margins, self.means + margins
        return [int(lows.argmax()), int(highs.argmin())] if lows.max() > highs.min() else []

    def name(self, group: int) -> str:
        return " and ".join(f"{column} = {levels[group]}" for column, levels in self.labels.items())

    @property
    def summary(self) -> str:
        overall = f"{self.among}The average {self.column} is {phrases.number(self.mean, 4)}"
        if self.sizes.sum() == 1:
            return f"{overall}, from a single case."
        if len(self.sizes) == 1:
            return f"{overall}, with a standard deviation of {phrases.number(self.variances[0] ** 0.5, 4)}."
        if not (named := self.furthest_apart):
            return (
                f"{overall}. No two groups clearly differ: the 95% intervals of their averages overlap. "
                "The Independence page tests them all together."
            )
        top, bottom = named
        most, least = phrases.numbers_apart(self.means[named].tolist())
        share = f"{self.explained:.0%}" if self.explained >= 0.01 else "under 1%"
        return (
            f"{overall} overall. It is {most} when {self.name(top)}, but "
            f"{least} when {self.name(bottom)}. The groups account for {share} of "
            "its variance."
        )

    def to_frame(self) -> pd.DataFrame:
        low, high = self.means - self.margins, self.means + self.margins
        figures = {"count": self.sizes, "mean": self.means, "low": low, "high": high}
        spread = {"variance": self.variances, "standard deviation": np.sqrt(self.variances)}
        return labelled_frame(self.labels, figures | spread)


@repeatable
def moments(data: Table, column: str, by: Names = None) -> Moments:
    """E(column | by) and Var(column | by)."""
    groups = split(as_dataset(data), column, by)
    values, weights = groups.distinct[groups.places], 1 if groups.weights is None else groups.weights
    means = np.bincount(groups.group, values * weights) / groups.sizes
    squares = np.bincount(groups.group, (values - means[groups.group]) ** 2 * weights)
    variances = squares / np.where(groups.sizes > 1, groups.sizes - 1, np.nan)
    return Moments(column, groups.labels, groups.sizes, means, variances, groups.notes, groups.among)
