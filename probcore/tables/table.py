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
from probcore.tables.scope import figures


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
    # Where many are blank: how the sentence begins, and each given group's cases, blanks and all.
    among: str = ""
    sizes: pd.Series | None = None
    # How the sentence ends where blanks keep many cases from meeting `where`.
    unjudged: str = ""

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
        shares = {"count": self.cell_counts, "out of": self.totals, "probability": self.probabilities.array}
        return labelled_frame(labels, shares | {"low": low, "high": high})

    @property
    def summary(self) -> str:
        if not self.n:
            meeting = f"meets the condition {self.where} and has" if self.where else "has"
            return f"No {self.unit} {meeting} a value for {phrases.names(self.axes)}, so there is no table."
        among = f"Among {self.unit}s with {self.where}: " if self.where else ""
        return (self.among or among) + self._headline[0] + self.unjudged

    @property
    def named_cells(self) -> list[int]:
        """Cells whose groups the summary names. The first is also of the outcome that it names."""
        return self._headline[1]

    @cached_property
    def _headline(self) -> tuple[str, list[int]]:
        return self._widest_gap() or self._commonest()

    def _commonest(self) -> tuple[str, list[int]]:
        cell = int(self.cell_counts.argmax())
        ties = int((self.cell_counts == self.cell_counts[cell]).sum()) - 1
        level = f", level with {phrases.counted(ties, 'other')}" if ties else ""
        share = figures(self.cell_counts[cell], self.totals[cell])
        text = f"{self._spell(cell, self.axes)} is the commonest{level}: {share}."
        return text + self._with_blanks([cell], self.cell_counts[[cell]]), [cell]

    def _widest_gap(self) -> tuple[str, list[int]] | None:
        """The outcome that differs most between two groups, judged by the gap between their intervals."""
        if not self.given or self.totals.max() == self.n:
            return None
        outcome, group_cell, counts = self._compared()
        totals = self.totals[group_cell]
        low, high = wilson(counts, totals)
        tops, bottoms = _least_of_each(outcome, -low), _least_of_each(outcome, high)
        gaps = (low[tops] - high[bottoms]).round(12)
        # Of two mirror images, such as no and yes, the later reads better.
        best = len(gaps) - 1 - int(gaps[::-1].argmax())
        if gaps[best] <= 0:
            return (
                f"No level of {phrases.names(self.columns)} clearly differs by {phrases.names(self.given)}: "
                "the 95% intervals overlap. The Independence page tests them all together."
            ), []
        sides = [tops[best], bottoms[best]]
        cells = group_cell[sides].tolist()
        top, bottom = (
            f"{figures(counts[side], totals[side])} when {self._spell(group_cell[side], self.given)}"
            for side in sides
        )
        text = f"{self._spell(cells[0], self.columns)} has probability {top}, but {bottom}."
        return text + self._with_blanks(cells, counts[sides]), cells

    def _with_blanks(self, cells: list[int], counts: np.ndarray) -> str:
        if not self.among:
            return ""
        sizes = [self._group_size(cell) for cell in cells]
        if sizes == self.totals[cells].tolist():
            return ""
        return f" If a blank counts as no, that is {' against '.join(map(figures, counts, sizes))}."

    def _group_size(self, cell: int) -> int:
        if self.sizes is None:
            return self.n + self.n_missing
        group = tuple(self.levels[axis][self.places[axis][cell]] for axis in range(len(self.given)))
        return int(self.sizes[group if len(group) > 1 else group[0]])

    def _compared(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The shares to compare: each one's outcome, a cell of its group, and its count.

        A large table lists no empty cell, so each outcome also gets the largest group that lacks it.
        """
        cells = np.flatnonzero(self.cell_counts)
        outcome = self.cross(range(len(self.given), len(self.axes)))[0][cells]
        group = self.cross(range(len(self.given)))[0][cells]
        _, firsts, group = np.unique(group, return_index=True, return_inverse=True)
        largest_first = np.argsort(-self.totals[cells[firsts]], kind="stable")
        rank = np.argsort(largest_first)[group]
        order = np.lexsort((rank, outcome))
        outcomes, starts = np.unique(outcome[order], return_index=True)
        # An outcome's ranks run 0, 1, 2, ... until the first group that lacks it.
        place = np.arange(len(order)) - np.searchsorted(outcome[order], outcome[order])
        lacking = np.add.reduceat(rank[order] == place, starts, dtype=np.intp)
        is_lacked = lacking < len(firsts)
        return (
            np.append(outcome, outcomes[is_lacked]),
            np.append(cells, cells[firsts[largest_first[lacking[is_lacked]]]]),
            np.append(self.cell_counts[cells], np.zeros(is_lacked.sum(), np.int64)),
        )

    def _spell(self, cell: int, names: Sequence[str]) -> str:
        axes = [self.axes.index(name) for name in names]
        return " and ".join(
            f"{self.axes[axis]} = {self.levels[axis][self.places[axis][cell]]}" for axis in axes
        )

    @cached_property
    def _index(self) -> pd.Index:
        if len(self.axes) == 1:
            return self.levels[0][self.places[0]].rename(self.axes[0])
        return pd.MultiIndex(self.levels, self.places, names=self.axes, verify_integrity=False)


def _least_of_each(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Where each group has its least value."""
    order = np.lexsort((values, groups))
    return order[np.unique(groups[order], return_index=True)[1]]
