"""A table of counts with its probabilities and intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import count_codes, cross_codes
from probcore.intervals import wilson
from probcore.results import labelled_frame


@dataclass(frozen=True, eq=False)
class ProbabilityTable:
    """P(columns | given). A cell whose given levels have no cases has probability NaN: no data."""

    columns: tuple[str, ...]
    given: tuple[str, ...]
    # One entry per axis, given columns first: its levels, and each cell's place among them.
    levels: tuple[pd.Index, ...]
    places: tuple[np.ndarray, ...]
    cell_counts: np.ndarray
    n_missing: int
    notes: tuple[str, ...] = ()
    where: str | None = None
    unit: str = "row"

    @property
    def axes(self) -> tuple[str, ...]:
        return self.given + self.columns

    @property
    def n(self) -> int:
        return int(self.cell_counts.sum())

    @cached_property
    def counts(self) -> pd.Series:
        return pd.Series(self.cell_counts, self._index, name="count")

    @cached_property
    def probabilities(self) -> pd.Series:
        shares = self.cell_counts / np.where(self.totals > 0, self.totals, np.nan)
        return pd.Series(shares, self._index, name="probability")

    @cached_property
    def totals(self) -> np.ndarray:
        """What each cell's probability is a share of."""
        if not self.given:
            return np.full(len(self.cell_counts), self.n)
        group, groups = self.cross(range(len(self.given)))
        return count_codes([group], [groups], self.cell_counts)[group]

    def cross(self, axes: Sequence[int]) -> tuple[np.ndarray, int]:
        """Each cell's number among the combinations of these axes, and how many there are."""
        if not axes:
            return np.zeros(len(self.cell_counts), np.intp), 1
        return cross_codes([self.places[axis] for axis in axes], [len(self.levels[axis]) for axis in axes])

    def to_frame(self) -> pd.DataFrame:
        low, high = wilson(self.cell_counts, self.totals)
        labels = {name: self.levels[axis][self.places[axis]] for axis, name in enumerate(self.axes)}
        figures = {"count": self.cell_counts, "out of": self.totals, "probability": self.probabilities.array}
        return labelled_frame(labels, figures | {"low": low, "high": high})

    @property
    def summary(self) -> str:
        if not self.n:
            meeting = f"meets the condition {self.where} and has" if self.where else "has"
            return f"No {self.unit} {meeting} a value for {phrases.names(self.axes)}, so there is no table."
        among = f"Among {self.unit}s with {self.where}: " if self.where else ""
        return among + (self._widest_gap() or self._commonest())

    def _commonest(self) -> str:
        cell = int(self.cell_counts.argmax())
        ties = int((self.cell_counts == self.cell_counts[cell]).sum()) - 1
        level = f", level with {phrases.counted(ties, 'other')}" if ties else ""
        return f"{self._spell(cell, self.axes)} is the commonest{level}: {self._figures(cell)}."

    def _widest_gap(self) -> str | None:
        """The outcome that differs most between two groups, judged by the gap between their intervals."""
        cells = np.flatnonzero(self.totals > 0)
        if not self.given or self.totals.max() == self.n:
            return None
        low, high = wilson(self.cell_counts[cells], self.totals[cells])
        outcome = self.cross(range(len(self.given), len(self.axes)))[0][cells]
        surest_top = pd.Series(low).groupby(outcome).idxmax().to_numpy()
        surest_bottom = pd.Series(high).groupby(outcome).idxmin().to_numpy()
        gaps = (low[surest_top] - high[surest_bottom]).round(12)
        # Of two mirror images, such as no and yes, the later reads better.
        best = len(gaps) - 1 - int(gaps[::-1].argmax())
        top, bottom = cells[surest_top[best]], cells[surest_bottom[best]]
        if gaps[best] <= 0:
            return (
                f"No level of {phrases.names(self.columns)} clearly differs by {phrases.names(self.given)}: "
                "the 95% intervals overlap. The Independence page tests them all together."
            )
        return (
            f"{self._spell(top, self.columns)} has probability {self._figures(top)} when "
            f"{self._spell(top, self.given)}, but {self._figures(bottom)} when "
            f"{self._spell(bottom, self.given)}."
        )

    def _spell(self, cell: int, names: Sequence[str]) -> str:
        axes = [self.axes.index(name) for name in names]
        return " and ".join(
            f"{self.axes[axis]} = {self.levels[axis][self.places[axis][cell]]}" for axis in axes
        )

    def _figures(self, cell: int) -> str:
        count, total = self.cell_counts[cell], self.totals[cell]
        return f"{phrases.percent(count / total)} ({count:,} of {total:,})"

    @cached_property
    def _index(self) -> pd.Index:
        if len(self.axes) == 1:
            return self.levels[0][self.places[0]].rename(self.axes[0])
        return pd.MultiIndex(self.levels, self.places, names=self.axes, verify_integrity=False)
