"""Joint, marginal and conditional tables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Dataset, Table, any_row_of, as_dataset, count, count_codes, cross_codes
from probcore.dataset.conditions.events import Event, EventLike, columns_needed, matches, parse_event
from probcore.errors import ProbcoreError
from probcore.memory import require_memory
from probcore.results import repeatable
from probcore.tables.scope import (
    Names,
    among_filled,
    as_names,
    blank_notes,
    figures,
    many_are_blank,
    refuse_repeats,
    unit,
)
from probcore.tables.table import ProbabilityTable

_MOST_LISTED_CELLS = 200_000


@repeatable
def joint(
    data: Table, columns: Names, *, where: EventLike | None = None, blanks: bool = False
) -> ProbabilityTable:
    """P(columns), among rows that meet `where`. `blanks=True` makes blanks a level."""
    return conditional(data, columns, None, where=where, blanks=blanks)


@repeatable
def marginal(
    data: Table, column: Names, *, where: EventLike | None = None, blanks: bool = False
) -> ProbabilityTable:
    """P(column), from every row that has it, whatever is blank elsewhere."""
    return conditional(data, column, None, where=where, blanks=blanks)


@repeatable
def conditional(
    data: Table, columns: Names, given: Names, *, where: EventLike | None = None, blanks: bool = False
) -> ProbabilityTable:
    """P(columns | given): the probabilities sum to one within each combination of the given levels."""
    columns, given = as_names(columns), as_names(given)
    if not columns:
        raise ProbcoreError("A table needs a column. Choose at least one.")
    axes = given + columns
    refuse_repeats(axes)
    data, event = as_dataset(data), parse_event(where) if where else None
    rows, kept_out, unjudged = _meeting(data, event) if event else (None, (), "")
    if blanks:
        data = data.with_columns(data[name].with_blank_level() for name in axes)
    if rows is not None:
        data = data.take(rows)
    levels = tuple(data[name].levels for name in axes)
    listed = math.prod(len(level) + 1 for level in levels) <= _MOST_LISTED_CELLS
    places, cell_counts = _all_cells(data, axes) if listed else _occurring_cells(data, axes)
    n_missing = data.n - int(cell_counts.sum())
    notes = blank_notes(data, axes, n_missing) + kept_out
    if not listed:
        notes += ("There are too many combinations to list, so those that never occur are left out.",)
    condition = str(event) if event else None
    table = ProbabilityTable(
        tuple(columns), tuple(given), levels, places, cell_counts, n_missing, notes, condition, unit(data)
    )
    table = replace(table, unjudged=unjudged)
    if not (n_missing and (among := among_filled(data, axes, where=condition))):
        return table
    return replace(table, among=among, sizes=joint(data, given).counts if given else None)


@repeatable
def rows_behind(
    data: Table,
    cell: Mapping[str, str],
    *,
    where: EventLike | None = None,
    blanks: bool = False,
    most: int = 1_000,
) -> pd.DataFrame:
    """The first rows counted in one cell, which is named as {column: level}."""
    data = as_dataset(data)
    rows = data.complete([])
    if where:
        rows &= matches(data, where)
    for name, level in cell.items():
        column = data[name].with_blank_level() if blanks else data[name]
        rows &= np.append(column.levels == level, False)[column.codes]
    return data.take(np.flatnonzero(rows)[:most]).frame


def _meeting(data: Dataset, event: Event) -> tuple[np.ndarray, tuple[str, ...], str]:
    """The positions of the rows that meet `event`, with a note and a sentence on any a blank keeps out."""
    meets, needed = matches(data, event), columns_needed(event)
    undecided, sentence = data.cases_in(~meets & ~data.complete(needed)), ""
    if many_are_blank(data.n - undecided, data.n):
        gappy = phrases.names((name for name in needed if data[name].blank.any()), last="or")
        sentence = f" A blank in {gappy} keeps out {figures(undecided, data.n)} of all {unit(data)}s."
    # Columns are taken several times faster by position than by mask.
    return np.flatnonzero(meets), blank_notes(data, needed, undecided), sentence


def _all_cells(data: Dataset, axes: Sequence[str]) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    array = count(data, axes).array
    return tuple(np.indices(array.shape).reshape(len(axes), -1)), array.ravel()


def _occurring_cells(data: Dataset, axes: Sequence[str]) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    require_memory(data.n_rows * (60 + 2 * len(axes)), "This table", "Use fewer columns, or filter the rows.")
    rows = data.complete(axes)
    codes = [data[name].codes[rows] for name in axes]
    cell, cells = cross_codes(codes, [len(data[name].levels) for name in axes])
    a_row_of = any_row_of(cell, cells)
    cell_counts = count_codes([cell], [cells], None if data.weights is None else data.weights[rows])
    return tuple(column[a_row_of] for column in codes), cell_counts
