"""A number column split by the levels of other columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probcore import phrases
from probcore.dataset import Column, Dataset, any_row_of, count_codes, cross_codes
from probcore.errors import ProbcoreError
from probcore.memory import require_memory
from probcore.tables.scope import Names, among_filled, as_names, blank_notes, refuse_repeats


@dataclass(frozen=True, eq=False)
class Groups:
    """The complete rows: each one's place among the ascending `distinct` values, its group and weight."""

    distinct: np.ndarray
    places: np.ndarray
    group: np.ndarray
    weights: np.ndarray | None
    sizes: np.ndarray
    # Each grouping column's level in each group.
    labels: dict[str, np.ndarray]
    notes: tuple[str, ...]
    among: str  # how a sentence begins where many rows are blank

    def name(self, group: int) -> str:
        return " · ".join(levels[group] for levels in self.labels.values()) or "all"


def groups_shown(sizes: np.ndarray, named: Sequence[int], most: int) -> np.ndarray:
    """Up to `most` groups, in order: those that a sentence names, and the largest."""
    return np.sort(np.lexsort((-sizes, ~np.isin(np.arange(len(sizes)), named)))[:most])


def number_column(data: Dataset, name: str) -> Column:
    if data[name].kind == "date":
        raise ProbcoreError(f"{phrases.quoted(name)} holds dates. Choose a column of numbers.")
    return data[name].as_numbers()


def split(data: Dataset, name: str, by: Names) -> Groups:
    by, column = as_names(by), number_column(data, name)
    refuse_repeats([name, *by])
    require_memory(48 * data.n_rows, "This summary", "Filter the rows on the Data page.")
    rows = data.complete([name, *by])
    if not rows.any():
        raise ProbcoreError(f"No row has a value for {phrases.names([name, *by])}. Choose other columns.")
    weights = None if data.weights is None else data.weights[rows]
    codes = [data[other].codes[rows] for other in by] or [np.zeros(rows.sum(), np.uint8)]
    group, groups = cross_codes(codes, [len(data[other].levels) for other in by] or [1])
    a_row_of = any_row_of(group, groups)
    labels = {other: data[other].levels[codes[i][a_row_of]].to_numpy() for i, other in enumerate(by)}
    sizes = count_codes([group], [groups], weights)
    notes = blank_notes(data, [name, *by], data.n - int(sizes.sum()))
    distinct, among = column.distinct.to_numpy(float), among_filled(data, [name, *by])
    return Groups(distinct, column.places[rows], group, weights, sizes, labels, notes, among)
