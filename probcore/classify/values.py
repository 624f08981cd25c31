"""A column as a classifier reads it, from the training table or from any later one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Dataset, Table, spell_number
from probcore.errors import ProbcoreError

if TYPE_CHECKING:
    from probcore.classify.words import Words

Rows = slice | np.ndarray


@dataclass(frozen=True, eq=False)
class Values:
    """Row i holds distinct[places[i]]; a blank is len(distinct)."""

    name: str
    kind: str
    distinct: pd.Index
    places: np.ndarray
    ordered: bool = False

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "date")

    def take(self, rows: Rows) -> "Values":
        """Some rows, keeping only the distinct values that they use."""
        places, used = pd.factorize(self.places[rows], sort=True)
        distinct = self.distinct[used[used < len(self.distinct)]]
        return replace(self, distinct=distinct, places=places.astype(np.min_scalar_type(len(distinct))))

    @cached_property
    def words(self) -> "Words":
        """The words of each distinct text, and a last row without any for a blank."""
        from probcore.classify.words import find_words

        return find_words([*self.texts(), ""])

    def texts(self) -> pd.Index:
        if isinstance(self.distinct.dtype, pd.StringDtype):
            return self.distinct
        return pd.Index([_as_text(value) for value in self.distinct], dtype=str)

    def numbers(self, dates: bool) -> np.ndarray:
        """The distinct values as floats, dates as days since 1970; NaN for what is neither."""
        if dates and not pd.api.types.is_numeric_dtype(self.distinct):
            moments = pd.to_datetime(self.distinct, errors="coerce", format="ISO8601", utc=True)
            return ((moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float)
        if self.is_numeric:
            return self.distinct.to_numpy(float)
        numbers = pd.to_numeric(self.distinct, errors="coerce").to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(numbers), numbers, np.nan)


def values_of(table: Table, name: str) -> Values:
    """A frame's cells are taken as they are: one row gives no ground for deciding a column's kind."""
    if isinstance(table, Dataset):
        column = table[name]
        return Values(name, column.kind, column.distinct, column.places, column.ordered)
    places, distinct = pd.factorize(table.iloc[:, column_names(table).index(name)])
    return Values(name, "label", pd.Index(np.asarray(distinct)), np.where(places < 0, len(distinct), places))


def column_names(table: Table) -> list[str]:
    return [str(name) for name in table.columns]


def as_table(rows: Table | Mapping[str, Any]) -> Table:
    return one_case(rows) if isinstance(rows, Mapping) else rows


def one_case(case: Mapping[str, Any]) -> pd.DataFrame:
    if not isinstance(case, Mapping) or not all(map(pd.api.types.is_scalar, case.values())):
        raise ProbcoreError("A case gives one value for each known feature, such as {'sex': 'female'}.")
    return pd.DataFrame([dict(case)], dtype=object).replace("", None)


def class_index(classes: Sequence[str], name: str) -> int:
    if name not in classes:
        raise ProbcoreError(
            f"There is no class {phrases.quoted(name)}. Try {phrases.names(classes, last='or')}."
        )
    return classes.index(name)


def row_count(table: Table) -> int:
    return table.n_rows if isinstance(table, Dataset) else len(table)


def _as_text(value: object) -> str:
    # pandas turns the codes 1, 2 into 1.0, 2.0 as soon as one is blank.
    return spell_number(float(value)) if isinstance(value, float | np.floating) else str(value)
