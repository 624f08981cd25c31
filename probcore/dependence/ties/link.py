"""One way in which rows are tied together, and how closely each column follows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import fdtrc

from probcore.dataset import Column, Dataset, any_row_of, smallest_codes
from probcore.dependence.statistics.scores import scores_of
from probcore.dependence.statistics.variables import (
    Variable,
    crossed,
    equal_count_steps,
    filled_rows,
    stepped,
    variable,
)
from probcore.dependence.ties.recognising import tells_time

_MOST_SCORES = 4
# The variance inflation below which a link is not worth allowing for.
HARMLESS = 1.05
# With fewer clusters than this, their spread is too poorly known to test against.
ENOUGH_CLUSTERS = 20


@dataclass(frozen=True, eq=False)
class Link:
    """Rows that share a time, a group, or a stretch of one group's history.

    Variables cover `rows` only: those where the link's columns are filled.
    """

    kind: Literal["time", "group", "history"]
    columns: tuple[str, ...]
    rows: np.ndarray
    weights: np.ndarray | None
    groups: Variable | None = None
    times: Variable | None = None
    seasons: tuple[Variable, ...] = ()
    # Whether the groups were taken for units on their number and size alone.
    guessed: bool = False
    # The times at which the groups are seen, however few, and how each column follows them within groups.
    occasions: "Link | None" = None
    following_in_time: dict[str, np.ndarray] = field(default_factory=dict)
    _following: dict[str, np.ndarray] = field(default_factory=dict)
    _restating: set[str] = field(default_factory=set)

    @cached_property
    def units(self) -> Variable:
        """Rows of one group and one time, in order of group and then of time."""
        parts = [part for part in (self.groups, self.times) if part is not None]
        return parts[0] if len(parts) == 1 else compact(parts)

    @cached_property
    def _row_of_unit(self) -> np.ndarray:
        return any_row_of(self.units.codes, self.units.size)

    @cached_property
    def scales(self) -> list[Variable]:
        """Ways of putting units into blocks whose rows may be alike."""
        size, row = self.units.size, self._row_of_unit
        if self.times is None:
            return [Variable(np.arange(size), size)]
        if self.groups is not None:
            return [crossed([self.groups.take(row), Variable(np.arange(size) // 3, size)], 0)]
        totals = self.units.totals(self.weights)
        steps = [*(count for count in (4, 16, 64, 256, 1024) if count < size / 3), size // 3 + 1]
        blocks = [Variable(equal_count_steps(totals, count).astype(np.intp), count) for count in steps]
        return [Variable(np.arange(size), size), *blocks, *(season.take(row) for season in self.seasons)]

    @cached_property
    def block_cases(self) -> list[np.ndarray]:
        totals = self.units.totals(self.weights)
        return [scale.totals(totals) for scale in self.scales]

    def following(self, data: Dataset, name: str) -> np.ndarray:
        """Per scale, the correlation in a column between two rows of one block; 0 unless beyond chance."""
        if name not in self._following:
            self._following[name] = self._measure(data, name)
        return self._following[name]

    def _measure(self, data: Dataset, name: str) -> np.ndarray:
        own = stepped(data[name], data.weights)
        (units, own), weights = filled_rows(
            [self.units, own if self.rows.all() else own.take(self.rows)], self.weights
        )
        if not len(own.codes) or name in self.columns:
            return np.zeros(len(self.scales))
        likeness = self.likeness(row_scores(own, weights), units, weights)
        if self.kind == "group" and likeness[0] > 0.99 and self._is_restated(data[name]):
            self._restating.add(name)
        return likeness * (name not in self._restating)

    def is_restated_by(self, data: Dataset, name: str) -> bool:
        self.following(data, name)
        return name in self._restating

    def likeness(self, scores: np.ndarray, units: Variable, weights: np.ndarray | None) -> np.ndarray:
        """As `following`, for centred scores of rows that lie in these `units`."""
        means = 1
        if self.kind == "history" and self.groups is not None:
            groups = self.groups.take(self._row_of_unit).take(units.codes)
            scores, means = groups.centred(scores, weights), int(np.count_nonzero(groups.totals(weights)))
        weighted = scores if weights is None else scores * weights
        sums = [np.bincount(units.codes, score, units.size) for score in weighted]
        cases, squares = units.totals(weights), np.einsum("ij,ij->i", weighted, scores)
        return np.array([_likeness(scale, cases, sums, squares, means) for scale in self.scales])

    def _is_restated(self, column: Column) -> bool:
        """Whether a column is only the groups under other names, or guessed groups cut into ranges.

        Ranges of a known identifier are no such sign: patients are often numbered arm by arm.
        """
        own = variable(column, self.rows)
        filled = own.codes < own.size
        own, groups = own.take(filled), self.units.take(filled)
        pairs = crossed([groups, own], 0)
        if pairs.size > np.count_nonzero(groups.totals(None)):
            return False
        values = own.codes[any_row_of(pairs.codes, pairs.size)].astype(np.intp)
        changes, levels = np.diff(values), len(np.unique(values))
        if column.is_numeric:
            return self.guessed and bool((changes >= 0).all() or (changes <= 0).all())
        return levels == pairs.size or (self.guessed and int(np.count_nonzero(changes)) < levels)

    def inflation(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Kish's factor on the variance of the correlation of two columns that follow the link so."""
        sizes = np.array([cases @ (cases / cases.sum()) for cases in self.block_cases])
        return (1 + (sizes - 1) * first * second).max(-1)

    def applies_to(self, data: Dataset, name: str) -> bool:
        """A test of time itself, or of the identifier itself, is asked as it stands."""
        return name not in self.columns and not (self.times is not None and tells_time(data[name]))


def telling_scores(scores: np.ndarray, numeric: bool) -> np.ndarray:
    """Those by which a column is seen to follow a link: a number's level and spread, or common levels."""
    return scores[:2] if numeric else scores[-_MOST_SCORES:]


def row_scores(own: Variable, weights: np.ndarray | None) -> np.ndarray:
    """Each row's telling scores, worked out once for each level."""
    at_level = scores_of(replace(own, codes=np.arange(own.size)), own.totals(weights).astype(float))
    return telling_scores(at_level, own.numeric).take(own.codes, axis=1)


def compact(parts: Sequence[Variable]) -> Variable:
    """Their combinations, in few bytes, since a table's links are kept with it."""
    if len(parts) == 1 and parts[0].totals(None).all():
        return Variable(parts[0].codes, parts[0].size)
    both = crossed(parts, 0)
    return Variable(smallest_codes(both.codes, both.size), both.size)


def _likeness(
    blocks: Variable, cases: np.ndarray, sums: list[np.ndarray], squares: np.ndarray, means: int
) -> float:
    """The largest intraclass correlation among the scores that an analysis of variance bears out."""
    n, filled = blocks.totals(cases), np.count_nonzero(blocks.totals(cases))
    between_dof, within_dof = filled - means, n.sum() - filled
    if min(between_dof, within_dof) < 1:
        return 0.0
    between = np.array([(blocks.totals(score) ** 2 / np.maximum(n, 1)).sum() for score in sums])
    f = (between / between_dof / (np.maximum(squares - between, 1e-9) / within_dof)).max()
    size = (n.sum() - n @ n / n.sum()) / (filled - 1)
    return float((f - 1) / (f - 1 + size)) if fdtrc(between_dof, within_dof, f) < 0.04 / len(sums) else 0.0
