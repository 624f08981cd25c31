"""Columns that tie rows together, a clock or a repeating identifier, and how closely others follow them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import fdtrc

from probcore.dataset import Column, Dataset
from probcore.dependence.cells import any_row_of
from probcore.dependence.scores import scores_of
from probcore.dependence.variables import Variable, crossed, equal_count_steps, stepped, variable

_CALENDAR = ("year", "quarter", "month", "week", "day", "hour")
_CLOCK_NAME = re.compile(
    r"(.* )?(date|datetime|timestamp|year)"
    rf"|({'|'.join(_CALENDAR)}|yr|time|period|t|step|wave)( (no|number|index))?"
)
_IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|key)|(customer|client|user|account|member|person|patient|subject|participant|respondent"
    r"|student|employee|player|household|firm|company|device|machine|session|cluster)"
    r"( ?(id|no|number|name|code))?"
)
_FEWEST_TIMES = 8
# Without a telling name, a column needs this many evenly filled levels to count as an identifier.
_MANY_GROUPS = 30
_MOST_IDENTIFIERS = 3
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
    _following: dict[str, np.ndarray] = field(default_factory=dict)

    @cached_property
    def units(self) -> Variable:
        """Rows of one group and one time, in order of group and then of time."""
        return crossed([part for part in (self.groups, self.times) if part is not None], 0)

    @cached_property
    def scales(self) -> list[Variable]:
        """Ways of putting units into blocks whose rows may be alike."""
        size, row = self.units.size, any_row_of(self.units.codes, self.units.size)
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
        own = stepped(data[name], data.weights).take(self.rows)
        filled = own.codes < own.size
        weights = None if self.weights is None else self.weights[filled]
        if not filled.any() or name in self.columns:
            return np.zeros(len(self.scales))
        scores, units = scores_of(own.take(filled), weights), self.units.take(filled)
        scores, means = scores[:2] if own.numeric else scores[-_MOST_SCORES:], 1
        if self.kind == "history" and self.groups is not None:
            groups = self.groups.take(filled)
            scores, means = groups.centred(scores, weights), int(np.count_nonzero(groups.totals(weights)))
        weighted = scores if weights is None else scores * weights
        sums = [np.bincount(units.codes, score, units.size) for score in weighted]
        cases, squares = units.totals(weights), np.einsum("ij,ij->i", weighted, scores)
        return np.array([_likeness(scale, cases, sums, squares, means) for scale in self.scales])

    def inflation(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Kish's factor on the variance of the correlation of two columns that follow the link so."""
        sizes = np.array([cases @ (cases / cases.sum()) for cases in self.block_cases])
        return (1 + (sizes - 1) * first * second).max(-1)

    def applies_to(self, data: Dataset, name: str) -> bool:
        """A test of time itself, or of the identifier itself, is asked as it stands."""
        return name not in self.columns and not (self.times is not None and _tells_time(data[name]))


def links_of(data: Dataset) -> list[Link]:
    clock = _clock(data)
    links = [_link(data, "time", clock)] if clock else []
    others = [name for name in data.columns if not _tells_time(data[name])]
    for name in _identifiers(data, others, clock)[:_MOST_IDENTIFIERS]:
        links.append(_link(data, "group", [], name))
        if clock:
            links.append(_link(data, "history", clock, name))
    return [link for link in links if 2 * link.rows.sum() >= data.n_rows > 0]


def _link(
    data: Dataset, kind: Literal["time", "group", "history"], clock: Sequence[str], name: str = ""
) -> Link:
    columns = tuple(clock) if kind == "time" else (name, *clock)
    rows = data.complete(columns)
    weights = None if data.weights is None else data.weights[rows].astype(float)
    groups = None if kind == "time" else crossed([variable(data[name], rows)], 0)
    if not clock:
        return Link(kind, columns, rows, weights, groups)
    parts = [variable(data[part], rows) for part in clock]
    seasons = _seasons(data[clock[0]], rows) if data[clock[0]].kind == "date" else parts[1:]
    return Link(kind, columns, rows, weights, groups, crossed(parts, 0), tuple(seasons))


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


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name[:100])).lower()


def _tells_time(column: Column) -> bool:
    return column.kind == "date" or bool(_CLOCK_NAME.fullmatch(_words(column.name)))


def _clock(data: Dataset) -> list[str]:
    """The fullest date column; else year, month and so on together; else a column named like a time."""
    named = [name for name in data.columns if _tells_time(data[name])]
    named.sort(key=lambda name: (data[name].kind != "date", -len(data[name].distinct)))
    calendar = [name for part in _CALENDAR for name in named if _words(name) == part]
    clock = calendar if named and named[0] in calendar and data[named[0]].kind != "date" else named[:1]
    return clock if np.prod([len(data[name].distinct) for name in clock]) >= _FEWEST_TIMES else []


def _seasons(date: Column, rows: np.ndarray) -> list[Variable]:
    days = date.distinct.to_numpy(float)
    months = days.astype(np.int64).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    cycles = [(months % 12, 12, 600), (np.floor(days) % 7, 7, 21), (np.floor(days * 24 + 1e-6) % 24, 24, 3)]
    return [
        Variable(phase.astype(np.uint8)[date.places[rows]], size)
        for phase, size, least_days in cycles
        if np.ptp(days) >= least_days and np.ptp(phase) > 0
    ]


def _identifiers(data: Dataset, names: Sequence[str], clock: Sequence[str]) -> list[str]:
    """Likeliest first: by name, by being one series among several, or by many evenly filled levels."""
    found = []
    times = np.prod([float(len(data[name].distinct)) for name in clock])
    for name in names:
        column, levels = data[name], len(data[name].distinct)
        named = column.kind == "identifier" or bool(_IDENTIFIER_NAME.fullmatch(_words(name)))
        if not 2 <= levels <= data.n / 1.1:
            continue
        if named and levels >= 5:
            found.append((0, name))
        elif clock and times < data.n <= levels * times <= 2 * data.n and _is_key(data, [name, *clock]):
            found.append((1, name))
        elif _MANY_GROUPS <= levels <= data.n / 2 and _is_even(column, data):
            found.append((2, name))
    return [name for _, name in sorted(found, key=lambda entry: entry[0])]


def _is_key(data: Dataset, columns: Sequence[str]) -> bool:
    rows = data.complete(columns)
    return crossed([variable(data[name], rows) for name in columns], 0).size >= 0.98 * data.n


def _is_even(column: Column, data: Dataset) -> bool:
    """A number counts only if every value has the same number of cases, as in a balanced panel."""
    if column.is_numeric and data.n % len(column.distinct):
        return False
    totals = np.bincount(column.places, data.weights, len(column.distinct) + 1)[:-1]
    return bool(np.ptp(totals) == 0 if column.is_numeric else totals.max() <= totals.sum() / 5)
