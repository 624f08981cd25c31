"""Columns of numbers that mostly differ. Ranking them takes longer than reading them, so it waits."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from probcore.dataset.columns.column import Column
from probcore.dataset.columns.ranking import rank_values
from probcore.dataset.columns.spelling import is_whole

_SAMPLE = 1000


def are_measurements(values: np.ndarray, may_be_codes: bool = True) -> bool:
    """Whether a sample shows many different numbers. Codes have no fractions."""
    sample = values[:: len(values) // _SAMPLE + 1]
    sample = np.unique(sample[np.isfinite(sample)])
    return len(sample) > _SAMPLE / 3 and not (may_be_codes and is_whole(sample))


class Unranked(Column):
    """A number column that holds a float per row, until `distinct` or `places` is first used."""

    _floats: np.ndarray | None

    def __init__(self, name: str, floats: np.ndarray, notes: tuple[str, ...] = ()) -> None:
        """`floats` are NaN for a blank and never infinite. They are kept, so they must not change."""
        vars(self).update(name=name, kind="number", ordered=True, notes=notes, _floats=floats)

    @property
    def distinct(self) -> pd.Index:
        return self._ranked.distinct

    @property
    def places(self) -> np.ndarray:
        return self._ranked.places

    @property
    def n_rows(self) -> int:
        return super().n_rows if self._floats is None else len(self._floats)

    def values_at(self, rows: slice | np.ndarray) -> np.ndarray:
        return super().values_at(rows) if self._floats is None else np.array(self._floats[rows])

    @property
    def blank(self) -> np.ndarray:
        return super().blank if self._floats is None else np.isnan(self._floats)

    def noted(self, *notes: str) -> Column:
        if self._floats is None:
            return super().noted(*notes)
        return Unranked(self.name, self._floats, (*self.notes, *notes))

    def changed(self, **changes: Any) -> Column:
        return replace(self._ranked, **changes)

    @cached_property
    def _ranked(self) -> Column:
        assert self._floats is not None
        distinct, places = rank_values(self._floats)
        vars(self)["_floats"] = None
        pa.default_memory_pool().release_unused()  # a file's floats are in this pool, which keeps freed pages
        return Column(self.name, "number", pd.Index(distinct, copy=False), places, True, self.notes)
