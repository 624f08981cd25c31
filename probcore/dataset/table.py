"""A table ready to count: encoded columns, and how many cases each row stands for."""

import copy
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset.column import Column, Kind, encode
from probcore.dataset.settings import Settings
from probcore.errors import ProbcoreError


class Dataset:
    """Never changes once made. `n_rows` counts rows and `n` cases; they differ with a count column."""

    def __init__(self, frame: pd.DataFrame, counts: str | None = None) -> None:
        self.name = "table"
        self.settings = Settings(counts=counts)
        self.notes: list[str] = []
        self.n_rows = len(frame)
        self.weights: np.ndarray | None = None if counts is None else frame[counts].to_numpy(np.int64)
        self.n = self.n_rows if self.weights is None else int(self.weights.sum())
        self._columns = {str(name): encode(str(name), frame[name]) for name in frame if name != counts}

    @property
    def columns(self) -> list[str]:
        """Every column but the count column."""
        return list(self._columns)

    def columns_of(self, *kinds: Kind) -> list[str]:
        return [name for name in self.columns if self[name].kind in kinds]

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            raise ProbcoreError(
                f"There is no column {phrases.quoted(name)}. The table has {phrases.names(self.columns, 12)}."
            )
        return self._columns[name]

    @property
    def frame(self) -> pd.DataFrame:
        """Labels as typed, numbers as numbers, blanks as NA, and the count column if there is one."""
        frame = pd.DataFrame({name: self[name].to_series() for name in self.columns})
        return frame if self.weights is None else frame.assign(**{str(self.settings.counts): self.weights})

    def complete(self, columns: Sequence[str]) -> np.ndarray:
        """Which rows stand for at least one case and have no blank in `columns`."""
        rows = np.ones(self.n_rows, bool) if self.weights is None else self.weights > 0
        for name in columns:
            rows &= ~self[name].blank
        return rows

    def take(self, rows: np.ndarray) -> "Dataset":
        """Some rows, by mask or position, with the same kinds, `distinct` values and levels."""
        part = self.with_columns(
            Column(c.name, c.kind, c.distinct, c.places[rows], c.ordered) for c in self._columns.values()
        )
        part.n_rows = int(rows.sum()) if rows.dtype == bool else len(rows)
        part.weights = None if self.weights is None else self.weights[rows]
        part.n = part.n_rows if part.weights is None else int(part.weights.sum())
        return part

    def with_columns(self, columns: Iterable[Column]) -> "Dataset":
        """A copy with these columns added, or replacing those of the same name."""
        changed = copy.copy(self)
        changed._columns = self._columns | {column.name: column for column in columns}
        return changed

    def with_settings(self, settings: Settings) -> "Dataset":
        """The same file under other settings."""
        changed = Dataset(self.frame, settings.counts)
        changed.name = self.name
        return changed


Table = Dataset | pd.DataFrame


def as_dataset(data: Table) -> Dataset:
    return data if isinstance(data, Dataset) else Dataset(data)
