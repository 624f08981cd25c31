"""The conditional distribution function of a number column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Table, as_dataset, count_codes
from probcore.intervals import wilson
from probcore.results import repeatable
from probcore.tables.groups import Groups, split
from probcore.tables.scope import Names

_MOST_GROUPS = 8
_MOST_STEPS = 400


@dataclass(frozen=True, eq=False)
class Curve:
    """How many of a group's cases are at or under each value."""

    group: str
    values: np.ndarray
    counts: np.ndarray
    median: float

    @property
    def shares(self) -> np.ndarray:
        return self.counts / self.counts[-1]


@dataclass(frozen=True, eq=False)
class DistributionFunction:
    column: str
    by: tuple[str, ...]
    curves: tuple[Curve, ...]
    notes: tuple[str, ...]
    among: str

    @property
    def summary(self) -> str:
        medians = [
            phrases.number(curve.median, 4) + (f" for {phrases.quoted(curve.group)}" if self.by else "")
            for curve in self.curves
        ]
        by = f", by {phrases.listed(self.by)}," if self.by else ""
        listed = phrases.listed(medians, _MOST_GROUPS)
        return f"{self.among}The middle value (median) of {self.column}{by} is {listed}."

    def to_frame(self) -> pd.DataFrame:
        def rows(curve: Curve) -> pd.DataFrame:
            low, high = wilson(curve.counts, curve.counts[-1])
            counts = {"count": curve.counts, "out of": curve.counts[-1], "probability": curve.shares}
            return pd.DataFrame(
                {"group": curve.group, "at most": curve.values, **counts, "low": low, "high": high}
            )

        return pd.concat(map(rows, self.curves), ignore_index=True)


@repeatable
def distribution_function(data: Table, column: str, by: Names = None) -> DistributionFunction:
    """P(column ≤ x | by), exact at each x listed."""
    groups = split(as_dataset(data), column, by)
    largest = np.sort(np.argsort(-groups.sizes, kind="stable")[:_MOST_GROUPS])
    notes = groups.notes
    if len(largest) < len(groups.sizes):
        notes += (f"These are the {_MOST_GROUPS} largest of {len(groups.sizes):,} groups.",)
    return DistributionFunction(
        column, tuple(groups.labels), tuple(_curve(groups, g) for g in largest), notes, groups.among
    )


def _curve(groups: Groups, group: int) -> Curve:
    rows = groups.group == group
    weights = None if groups.weights is None else groups.weights[rows]
    tally = count_codes([groups.places[rows]], [len(groups.distinct)], weights)
    values, counts = groups.distinct[tally > 0], tally[tally > 0].cumsum()
    n = counts[-1]
    median = values[np.searchsorted(counts, [(n + 1) // 2, n // 2 + 1])].mean()
    if len(values) > _MOST_STEPS:
        steps = np.unique(np.searchsorted(counts, np.linspace(0, n, _MOST_STEPS)))
        values, counts = values[steps], counts[steps]
    return Curve(groups.name(group), values, counts, float(median))
