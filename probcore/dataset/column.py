"""One column, encoded once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

Kind = Literal["label", "number", "date", "identifier", "text", "constant"]
BLANK_LEVEL = "(blank)"
_MOST_UNBINNED = 8


def smallest_codes(codes: np.ndarray, largest: int) -> np.ndarray:
    return codes.astype(np.min_scalar_type(largest), copy=False)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    # Labels in display order, or ascending float64: numbers, or dates as days since 1970.
    distinct: pd.Index
    # Each row's place in `distinct`, unsigned; a blank is len(distinct).
    places: np.ndarray
    ordered: bool = False

    @property
    def is_numeric(self) -> bool:
        """Whether `values` exists: true of numbers and dates."""
        return self.kind in ("number", "date")

    @property
    def values(self) -> np.ndarray:
        """float64 per row, NaN for a blank. Built on each use, so hold on to it."""
        return np.append(self.distinct.to_numpy(float), np.nan)[self.places]

    @property
    def blank(self) -> np.ndarray:
        return self.places == len(self.distinct)

    @property
    def levels(self) -> pd.Index:
        """What tables show, as text: the labels, or the bins of a number or date."""
        return self._levelled[0]

    @property
    def codes(self) -> np.ndarray:
        """Each row's place in `levels`, unsigned; a blank is len(levels)."""
        return self._levelled[1]

    def with_blank_level(self) -> "Column":
        """These levels as labels, and one more for the blanks if there are any."""
        levels = self.levels.append(pd.Index([BLANK_LEVEL])) if self.blank.any() else self.levels
        return Column(self.name, "label", levels, smallest_codes(self.codes, len(levels)), self.ordered)

    def to_series(self) -> pd.Series:
        if self.kind == "date":
            return pd.Series(pd.to_datetime(self.values, unit="D"), name=self.name)
        if self.kind == "number":
            return pd.Series(self.values, name=self.name)
        codes = np.where(self.blank, -1, self.places.astype(np.int64))
        return pd.Series(pd.Categorical.from_codes(codes, self.distinct), name=self.name)

    @cached_property
    def _levelled(self) -> tuple[pd.Index, np.ndarray]:
        if not self.is_numeric:
            return self.distinct, self.places
        distinct = self.distinct.to_numpy(float)
        if len(distinct) <= _MOST_UNBINNED:
            return pd.Index([f"{value:g}" for value in distinct], dtype=str), self.places
        edges = np.unique(np.nanquantile(self.values, [0.25, 0.5, 0.75], method="higher"))
        edges = edges[edges > distinct[0]]
        starts = [distinct[0], *edges]
        ends = [*(f"under {edge:g}" for edge in edges), f"{distinct[-1]:g}"]
        levels = pd.Index([f"{start:g} to {end}" for start, end in zip(starts, ends, strict=True)])
        bins = np.append(np.searchsorted(edges, distinct, side="right"), len(levels))
        return levels, bins.astype(np.uint8)[self.places]


def encode(name: str, series: pd.Series) -> Column:
    is_date = pd.api.types.is_datetime64_any_dtype(series)
    if is_date:
        series = (series - pd.Timestamp(0)) / pd.Timedelta(days=1)
    is_number = pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series)
    places, distinct = pd.factorize(series, sort=True)
    places = smallest_codes(np.where(places < 0, len(distinct), places), len(distinct))
    if is_number and len(distinct) > 1:
        return Column(name, "date" if is_date else "number", distinct.astype(float), places, True)
    unique = len(distinct) > max(20, 0.9 * len(series))
    kind: Kind = "constant" if len(distinct) < 2 else "identifier" if unique else "label"
    return Column(name, kind, pd.Index([str(label) for label in distinct], dtype=str), places)
