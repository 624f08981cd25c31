"""The rows that a curve is fitted to, and the way between their units and the process's."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from probcore import phrases
from probcore.dataset import Column, Dataset, draw_cases
from probcore.dataset.columns.measures import rounded
from probcore.density.curves.units import Units, find_units, units_of
from probcore.density.points import Points, read_points
from probcore.errors import ProbcoreError
from probcore.sequences.ordering import find_clock, is_clock, is_row_number

_MOST_POINTS = 2_300
_LEAST_ROWS = 8
_STRETCHES, _LEAST_NEARBY = 16, 10
HELD_SHARE = 0.2
# Per unit of the process, for a share. It lets the kernels keep the sizes that suit a standardised Y.
LOG_ODDS = 3.0
_SPANS = {"year": 365.25, "month": 30.44, "week": 7.0, "day": 1.0, "hour": 1 / 24}

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs and their cases. With `level`, Y is 1 where the label is that level and 0 elsewhere."""

    x_name: str
    y_name: str
    level: str | None
    is_date: bool
    is_time: bool
    x: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    # X is taken on a log scale when a long tail would crowd most rows into one corner.
    logarithmic: bool
    notes: list[str]
    units: Units | None
    # The column that tells apart the series that share this X, such as cities, and how many there are.
    series: tuple[str, int] | None

    @property
    def n(self) -> int:
        return int(self.weights.sum())

    @property
    def separate(self) -> int:
        """The units, or without them the cases."""
        return int(self.units.codes.max()) + 1 if self.units else self.n

    @cached_property
    def centre(self) -> float:
        return float(np.average(self.y, weights=self.weights))

    @cached_property
    def scale(self) -> float:
        return float(np.sqrt(np.average((self.y - self.centre) ** 2, weights=self.weights)))

    @property
    def limits(self) -> tuple[float, float]:
        """A share stays between 0 and 1, and an amount that is never negative in many rows stays so."""
        if self.level is not None:
            return 0, 1
        return 0 if self.y.min() >= 0 and self.n >= 40 else -np.inf, np.inf

    @property
    def y_title(self) -> str:
        return self.y_name if self.level is None else f"share with {self.y_name} = {self.level}"

    @property
    def scaled(self) -> Rows:
        """X, Y and the independent cases that each pair is worth."""
        return self._squeeze(self.x), (self.y - self.centre) / self.scale, self.worth(self.weights)

    def worth(self, cases: np.ndarray) -> np.ndarray:
        return self.units.worth(cases) if self.units else cases

    def split(self, held: int, rng: np.random.Generator) -> tuple[Rows, np.ndarray, np.ndarray]:
        """Scaled rows to train on, the pairs of up to `held` cases kept out, and shuffled cases of the first.

        Units are held out whole.
        """
        x, y, _ = self.scaled
        if self.units and held:
            aside = self.units.some(HELD_SHARE, rng)
            out, weights = draw_cases(len(x), self.weights * aside, held, rng), self.weights * ~aside
        else:
            out = draw_cases(len(x), self.weights, held, rng)
            weights = self.weights - np.bincount(out, minlength=len(x))
        left = weights > 0
        cases = rng.permutation(draw_cases(left.sum(), weights[left], _MOST_POINTS, rng))
        return (x[left], y[left], self.worth(weights)[left]), out, cases

    def neighbourhoods(self) -> np.ndarray:
        """Each pair's stretch of X. Thin ones are joined, since one row's share is always 0 or 1."""
        places, _, worth = self.scaled
        bins = np.minimum((places + 1) / 2 * _STRETCHES, _STRETCHES - 1).astype(int)
        joined, run, held = np.zeros(_STRETCHES, int), 0, 0.0
        for at, cases in enumerate(np.bincount(bins, worth, _STRETCHES)):
            joined[at], held = run, held + cases
            if held >= min(_LEAST_NEARBY, worth.sum() / 4):
                run, held = run + 1, 0.0
        return joined.clip(max=run - 1)[bins]

    def x_to(self, x: Any) -> np.ndarray:
        try:
            given = pd.Series(np.atleast_1d(x))
            if self.is_date:
                given = (pd.to_datetime(given) - pd.Timestamp(0)) / pd.Timedelta(days=1)
            numbers = given.to_numpy(float)
        except (TypeError, ValueError):
            numbers = np.array([np.nan])
        if not np.isfinite(numbers).all() or (self.logarithmic and (numbers <= 0).any()):
            kind = "dates" if self.is_date else "numbers above 0" if self.logarithmic else "numbers"
            raise ProbcoreError(f"Values of {phrases.quoted(self.x_name)} must be {kind}.")
        return self._squeeze(numbers)

    def x_from(self, places: np.ndarray) -> np.ndarray:
        low, high = self._ends
        straight = low + (places + 1) / 2 * (high - low)
        return np.exp(straight) if self.logarithmic else straight

    def y_from(self, values: np.ndarray) -> np.ndarray:
        """From the process's values to Y, or to a share."""
        if self.level is None:
            return self.centre + self.scale * values
        return expit(logit(self.centre) + LOG_ODDS * values)

    def y_to(self, y: np.ndarray) -> np.ndarray:
        if self.level is None:
            return (y - self.centre) / self.scale
        return (logit(y) - logit(self.centre)) / LOG_ODDS

    def x_shown(self, places: np.ndarray) -> pd.Series:
        x = self.x_from(places)
        shown = pd.to_datetime(np.round(x * 86_400).astype(np.int64), unit="s") if self.is_date else x
        return pd.Series(shown, name=self.x_name)

    def say_x(self, place: float) -> str:
        shown, span = self.x_shown(np.array([place]))[0], np.ptp(self.x)
        if self.is_date:
            return shown.strftime(
                "in %b %Y" if span > 1000 else "on %d %b %Y" if span > 5 else "at %H:%M, %d %b"
            )
        # One far value must not cost the others their digits.
        span = min(span, 3 * np.ptp(np.quantile(self.x, [0.01, 0.99]))) or span
        text = f"at {rounded(shown, min(shown, span / 2) if self.x.min() > 0 else span / 2)}"
        return text.replace(",", "") if 1000 <= self.x.min() < self.x.max() < 2200 else text  # years

    def say_y(self, value: float, change: float = np.inf) -> str:
        """With enough digits to show a `change` of that size, or a rare share."""
        if self.level is None:
            return rounded(value, min(self.scale, change))
        return rounded(100 * value, 100 * min(change, 2 * self.centre, 2 - 2 * self.centre)) + "%"

    def say_span(self, span: float) -> str:
        if not self.is_date:
            return f"{phrases.number(span)} in {phrases.quoted(self.x_name)}"
        whole = [unit for unit, days in _SPANS.items() if abs(span / days - 1) < 0.03]
        return whole[0] if whole else f"{phrases.number(span)} days"

    @cached_property
    def _ends(self) -> np.ndarray:
        ends = np.array([self.x.min(), self.x.max()])
        return np.log(ends) if self.logarithmic else ends

    def _squeeze(self, x: np.ndarray) -> np.ndarray:
        low, high = self._ends
        return 2 * ((np.log(x) if self.logarithmic else x) - low) / (high - low) - 1


def read_pairs(data: Dataset, x: str, y: str, rng: np.random.Generator) -> Pairs:
    if x == y:
        raise ProbcoreError(f"{phrases.quoted(x)} is both X and Y. Choose two different columns.")
    if data[y].kind == "date":
        raise ProbcoreError(f"{phrases.quoted(y)} is a date, which can be X but not Y.")
    level = str(data[y].levels[1]) if data[y].kind == "label" and len(data[y].levels) == 2 else None
    tie, series = find_units(data, x, y), _series(data, x, y)
    if level is not None:
        data = data.with_columns([Column(y, "number", pd.Index([0.0, 1.0]), data[y].codes)])
    extra = [tie[0]] if tie else []
    points = read_points(data.with_columns(extra), [x, y, *(unit.name for unit in extra)], rng)
    # The cost follows the different values of X, so a rounded X needs no sample.
    if len(np.unique(points.values[:, 0])) > _MOST_POINTS:
        points = points.sample(_MOST_POINTS, rng) if level is None else _with_fewer_x(points, rng)
    if points.n < _LEAST_ROWS:
        raise ProbcoreError(f"Too few rows for a curve: {points.n}, where at least {_LEAST_ROWS} are needed.")
    for name, least in ((x, 3), (y, 2)):
        if name not in points.columns or len(np.unique(points.values[:, points.columns.index(name)])) < least:
            raise ProbcoreError(
                f"{phrases.quoted(name)} has fewer than {least} different values in these rows, so there is "
                "no curve to draw. Choose another column."
            )
    (low, middle, high), is_date = points.quantiles([0, 0.5, 1])[:, 0], data[x].kind == "date"
    logarithmic = bool(not is_date and low > 0 and high - middle > 10 * (middle - low) and high > 20 * low)
    notes = points.notes + [f"{phrases.quoted(x)} has a long tail, so it is on a log scale."] * logarithmic
    across, up, *rest = points.values.T
    units = units_of(tie[0].name, tie[1], rest[0], points.weights) if tie and rest else None
    if units:
        notes.append(
            f"Rows of one {phrases.quoted(units.name)} are alike, so these {points.n:,} rows count as about "
            f"{units.worth(points.weights).sum():,.0f} independent ones."
        )
    is_time = bool(is_clock(data[x]) or is_row_number(data[x]))
    return Pairs(x, y, level, is_date, is_time, across, up, points.weights, logarithmic, notes, units, series)


def _series(data: Dataset, x: str, y: str) -> tuple[str, int] | None:
    order, owner = find_clock(data) if is_clock(data[x]) and data.weights is None else (None, None)
    if order != x or owner is None or owner == y:
        return None
    count = len(pd.unique(data[owner].places[data.complete([x, y, owner])]))
    return (owner, count) if count > 1 else None


def _with_fewer_x(points: Points, rng: np.random.Generator) -> Points:
    """Runs of neighbouring X, each moved to its mean. A yes or no says too little to make do with a sample.

    The runs are cut at random, since a regular grid would turn a fast cycle into a slow one.
    """
    values, x = points.values.copy(), points.values[:, 0]
    cuts = np.sort(rng.choice(np.unique(x)[1:], _MOST_POINTS - 1, replace=False))
    run = np.searchsorted(cuts, x, "right")
    values[:, 0] = (np.bincount(run, points.weights * x) / np.bincount(run, points.weights))[run]
    return replace(points, values=values)
