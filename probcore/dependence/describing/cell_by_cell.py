"""Where a dependence lies: observed against expected, cell by cell and group by group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from probcore import phrases
from probcore.dataset import Dataset, Table, any_row_of, as_dataset, count_codes
from probcore.dependence.cycles import by_telling_cycle
from probcore.dependence.describing.condensing import condensed
from probcore.dependence.describing.panels import Shown, other_way, shown_groups, shown_levels
from probcore.dependence.describing.two_by_two import Estimate, odds_ratio, risk_difference
from probcore.dependence.question import checked_question
from probcore.dependence.statistics.cells import Cells, Margin
from probcore.dependence.statistics.evidence import chi_square_tail, effect_interval, ratio, tempered_square
from probcore.dependence.statistics.variables import Variable, is_number, weights_of
from probcore.errors import ProbcoreError
from probcore.results import labelled_frame, repeatable

_LEVEL = 0.05
_CLEAR_Z = 3.0


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Arrays have the axes group, X and Y. Expected counts are those under independence."""

    x: str
    y: str
    given: tuple[str, ...]
    x_levels: list[str]
    y_levels: list[str]
    # The levels as sentences name them, and how many of each are real ones, not lumped.
    x_words: list[str]
    y_words: list[str]
    unlumped: tuple[int, int]
    groups: list[str]
    observed: np.ndarray
    expected: np.ndarray
    variance: np.ndarray
    third_cumulant: np.ndarray
    # How many distinct cells and groups there were to look at, before any were lumped.
    cell_tests: int
    group_tests: int
    mutual_information: float
    chance_information: float
    risk_difference: Estimate | None
    odds_ratio: Estimate | None
    notes: tuple[str, ...]

    def residuals(self, pooled: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Adjusted residuals, and their p-values allowing for the number of cells (Bonferroni)."""
        parts = self.observed - self.expected, self.variance, self.third_cumulant
        gap, variance, third = (part.sum(0) if pooled else part for part in parts)
        z = ratio(gap, np.sqrt(variance))
        p = chi_square_tail(tempered_square(z, ratio(third, variance**1.5)), 1)
        return z, np.minimum(p * self.cell_tests * (1 if pooled else self.group_tests), 1)

    @cached_property
    def strata(self) -> pd.DataFrame:
        """A row per group: its effect, its share of the evidence, and whether it shows dependence alone."""
        n, gap = self.observed.sum((1, 2)), self.observed - self.expected
        z, skewness = ratio(gap, np.sqrt(self.variance)), ratio(self.third_cumulant, self.variance**1.5)
        pearson = ratio(gap**2, self.expected)
        tempered = (pearson * ratio(tempered_square(z, skewness), z**2)).sum((1, 2))
        free = np.maximum([(self.variance.sum(axis) > 0).sum(1) - 1 for axis in (1, 2)], 0)
        p = np.fmin(chi_square_tail(tempered, free.prod(0)) * self.group_tests, 1)
        effect, low, high = effect_interval(tempered, free.prod(0), n * free.min(0))
        figures = {"cases": n.astype(np.int64), "effect": effect, "effect_low": low, "effect_high": high}
        shares = {
            "share_of_evidence": ratio(tempered, tempered.sum()),
            "adjusted_p": p,
            "stands_out": p < _LEVEL,
        }
        return pd.DataFrame({"group": self.groups} | figures | shares)

    @property
    def summary(self) -> str:
        z, p = self.residuals()
        carrying = self.strata[self.strata["stands_out"]].sort_values("share_of_evidence", ascending=False)
        few = 0 < len(carrying) <= min(2, len(self.groups) / 3)
        if few or (self.given and len(carrying) and p.min() >= _LEVEL):
            first = int(carrying.index[0])
            against = self._against(self.peak(first), first)
            alike = len(carrying.index.difference(against)) - 1
            more = f" It also shows in {phrases.counted(alike, 'other group')}." * (alike > 0)
            lead = f"It shows most in cases with {self.groups[first]}. There, {self.fullest_cell(first)}."
            return lead + more + other_way([self.groups[group] for group in against])
        if not z.any():
            return "Every cell holds just the cases that independence would give it."
        if p.min() >= _LEVEL:
            return "No single combination of levels stands out."
        opposed = [self.groups[group] for group in self._against(self.peak())]
        return f"Most of all, {self.fullest_cell()}.{other_way(opposed)}"

    def _against(self, cell: tuple[int, int], group: int | None = None) -> list[int]:
        """The groups in which `cell` clearly lies on the other side of chance than in `group`, or in all."""
        z = self.residuals(pooled=False)[0][:, *cell]
        side = np.sign(self.residuals()[0][cell] if group is None else z[group])
        return np.flatnonzero(self.strata["stands_out"] & (z * side < -2)).tolist()

    def peak(self, group: int | None = None) -> tuple[int, int]:
        """The cell whose share lies furthest above chance; of two Y levels, the rarer, above or below."""
        parts = self.observed, self.expected, self.variance, self.third_cumulant
        real = slice(self.unlumped[0]), slice(self.unlumped[1])
        observed, expected, variance, third = (a.sum(0) if group is None else a[group] for a in parts)
        z = ratio(observed - expected, np.sqrt(variance))
        z = np.sign(z) * np.sqrt(tempered_square(z, ratio(third, variance**1.5)))
        if len(self.y_levels) == 2:
            commoner = self.observed.sum((0, 1)).argmax()
            z = z if len(z) == 2 else np.abs(z)
            z[:, commoner] = -np.inf
        # The gap between shares that is beyond doubt, so that a level of few cases must be further out.
        sure_gap = ratio(np.maximum(z - _CLEAR_Z, 0) * np.sqrt(variance), observed.sum(1, keepdims=True))
        merit = (sure_gap if sure_gap[real].any() else z)[real]
        row, column = np.unravel_index(merit.argmax(), merit.shape)
        return int(row), int(column)

    def fullest_cell(self, group: int | None = None) -> str:
        row, column = self.peak(group)
        observed, expected = (a.sum(0) if group is None else a[group] for a in (self.observed, self.expected))
        cases = max(observed[row].sum(), 1)
        if group is None and self.given:
            usual = phrases.percent(expected[row, column] / cases)
            against = f"{usual} expected from {phrases.names(self.given)} alone"
        else:
            rest = ratio(observed[:, column].sum() - observed[row, column], observed.sum() - cases)
            others = f"with {self.x_words[1 - row]}" if len(observed) == 2 else "of the rest"
            against = f"{phrases.percent(float(rest))} {others}"
        few = f"the {phrases.counted(cases, 'case')}" if cases < 30 else "cases"
        return (
            f"{phrases.percent(observed[row, column] / cases)} of {few} with {self.x_words[row]} "
            f"have {self.y_words[column]}, against {against}"
        )

    def to_frame(self) -> pd.DataFrame:
        group, row, column = np.indices(self.observed.shape).reshape(3, -1)
        labels = pd.DataFrame({self.x: np.take(self.x_levels, row), self.y: np.take(self.y_levels, column)})
        n, (z, p) = self.observed.sum((1, 2), keepdims=True), self.residuals(pooled=False)
        figures = {
            "count": self.observed.astype(np.int64),
            "expected": self.expected,
            "joint": self.observed / n,
            "product": self.expected / n,
            "residual": z,
            "adjusted_p": p,
        }
        groups = {"group": np.take(self.groups, group)} if self.given else {}
        return labelled_frame(labels, groups | {name: values.ravel() for name, values in figures.items()})


@repeatable
def breakdown(data: Table, x: str, y: str, given: str | Sequence[str] = ()) -> Breakdown:
    """P(X, Y | Z) beside P(X | Z) P(Y | Z), with the residuals and the groups that carry a dependence."""
    data = as_dataset(data)
    given = checked_question(data, x, y, given)
    data = condensed(by_telling_cycle(data, x, y)[0], x, y, given)
    rows = data.complete([x, y, *given])
    if not rows.any():
        raise ProbcoreError(
            f"No row has all of {phrases.names([x, y, *given])} filled in. Choose other columns."
        )
    weights, (first, second) = weights_of(data, rows), shown_levels(data, x, y, rows)
    panels, strata = shown_groups(data, given, rows)
    cells = Cells.from_rows(strata, first.variable, second.variable, weights)
    panel_of = panels.variable.codes[any_row_of(strata.codes, strata.size)].astype(np.intp)
    shape = (panels.variable.size, first.variable.size, second.variable.size)
    observed = count_codes([panel_of[cells.stratum], cells.x, cells.y], shape, cells.count)
    expected, variance, third_cumulant = _cumulants(cells, panel_of, shape)
    exact = cells
    if first.lumped or second.lumped:
        whole = [Variable(data[name].codes[rows], len(data[name].levels)) for name in (x, y)]
        exact = Cells.from_rows(strata, whole[0], whole[1], weights)
    bits = 1 / (2 * np.log(2) * observed.sum())
    information = float(exact.g.sum() * bits)
    tables = _informative_tables(cells) if shape[1:] == (2, 2) and cells.dof.any() else None
    return Breakdown(
        x,
        y,
        given,
        first.labels,
        second.labels,
        first.words,
        second.words,
        (shape[1] - bool(first.lumped), shape[2] - bool(second.lumped)),
        panels.labels,
        observed,
        expected,
        variance,
        third_cumulant,
        # With two levels, one cell mirrors the other.
        cell_tests=int(np.prod([side.whole if side.whole > 2 else 1 for side in (first, second)])),
        group_tests=panels.whole,
        mutual_information=information,
        chance_information=min(float(exact.dof.sum() * bits), information),
        risk_difference=None if tables is None else risk_difference(tables),
        odds_ratio=None if tables is None else odds_ratio(tables),
        notes=_notes(data, {x: first, y: second}, given, panels),
    )


def _cumulants(cells: Cells, panel_of: np.ndarray, shape: tuple[int, int, int]) -> tuple[np.ndarray, ...]:
    """The first three hypergeometric cumulants of every cell, added over each panel's strata."""

    def factors(margin: Margin) -> list[np.ndarray]:
        share = margin.total / cells.n[margin.stratum]
        return [share, share * (1 - share), share * (1 - share) * (1 - 2 * share)]

    rows, columns, n = cells.rows, cells.columns, cells.n
    places = panel_of[rows.stratum] * shape[1] + rows.level, rows.stratum
    scales = n, ratio(n**2, n - 1), ratio(n**3, (n - 1) * (n - 2))
    return tuple(
        (
            sparse.csr_array((left * scale[rows.stratum], places), (shape[0] * shape[1], cells.strata))
            @ sparse.csr_array((right, (columns.stratum, columns.level)), (cells.strata, shape[2]))
        )
        .toarray()
        .reshape(shape)
        for left, right, scale in zip(factors(rows), factors(columns), scales, strict=True)
    )


def _informative_tables(cells: Cells) -> np.ndarray:
    tables = count_codes([cells.stratum, cells.x, cells.y], [cells.strata, 2, 2], cells.count)
    return tables[cells.rows.sum() == 2]


def _notes(data: Dataset, sides: dict[str, Shown], given: Sequence[str], panels: Shown) -> tuple[str, ...]:
    notes = [
        f"{phrases.quoted(name)} has {side.whole:,} levels; the commonest and most telling are shown."
        for name, side in sides.items()
        if side.lumped
    ]
    if panels.lumped:
        notes.append(f"Of {panels.whole:,} groups, the largest are shown and the rest are added together.")
    if numbers := [name for name in given if is_number(data[name])]:
        notes.append(f"Expected counts follow {phrases.names(numbers)} more finely than the groups shown.")
    return tuple(notes)
