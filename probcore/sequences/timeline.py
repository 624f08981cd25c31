"""Putting a table's rows in time order, and refusing rows that have none."""

from dataclasses import dataclass

import numpy as np

from probcore import phrases
from probcore.dataset import Dataset
from probcore.errors import ProbcoreError
from probcore.memory import require_memory
from probcore.sequences.ordering import MOST_TIES, ascends, find_clock, find_doubt, times_of
from probcore.tables.scope import among_filled


@dataclass(frozen=True, eq=False)
class Timeline:
    """Positions of rows, sequence by sequence and in time order, and which of them begin a sequence."""

    rows: np.ndarray
    starts: np.ndarray
    notes: list[str]
    among: str  # how sentences begin where many rows lack their value, order or sequence


def timeline(data: Dataset, column: str, order: str | None, sequence: str | None, in_order: bool) -> Timeline:
    keys = [name for name in (sequence, order) if name is not None]
    if len({column, *keys}) <= len(keys):
        raise ProbcoreError("The value, the order and the sequence must be three different columns.")
    if data.weights is not None or not (keys or in_order):
        _refuse_unordered(data)
    require_memory(60 * data.n_rows, "Putting these rows in order", "Filter them on the Data page.")
    rows = np.flatnonzero(data.complete(keys))
    notes, among = [], among_filled(data, [column, *keys])
    if lost := data.n_rows - len(rows):
        notes.append(f"Left out: {phrases.counted(lost, 'row')} with no {phrases.names(keys, last='or')}.")
    if len(rows) < 2:
        raise ProbcoreError(f"There is only {phrases.counted(len(rows), 'row')}, too few to follow in order.")
    owner = data[sequence].places[rows] if sequence else np.zeros(len(rows), np.uint8)
    time = times_of(data[order])[rows] if order else rows
    ranking = np.lexsort((time, owner)) if keys else slice(None)
    owner = owner[ranking]
    starts = np.append(True, owner[1:] != owner[:-1])
    if starts.all():
        raise ProbcoreError(
            f"Each {phrases.quoted(sequence)} has one row, so nothing follows anything. Choose another "
            "sequence column, or none."
        )
    if not order:
        return Timeline(rows[ranking], starts, [*notes, "Rows are taken in file order."], among)
    gaps = np.diff(time[ranking])[~starts[1:]]
    if (gaps == 0).mean() > MOST_TIES and not in_order:
        raise ProbcoreError(
            f"{phrases.percent((gaps == 0).mean())} of the steps share their {phrases.quoted(order)} with "
            "the one before, so it does not say which came first. Name the column that tells one sequence "
            "from another, or use the file's order if that is the order in time."
        )
    return Timeline(rows[ranking], starts, notes + _spacing(order, gaps), among)


def _refuse_unordered(data: Dataset) -> None:
    if data.weights is not None:
        raise ProbcoreError(str(find_doubt(data)))
    order, sequence = find_clock(data)
    if order and (sequence or not ascends(times_of(data[order]))):
        roles = f"{phrases.quoted(order)} as the order" + (
            f" and {phrases.quoted(sequence)} as the sequence" if sequence else ""
        )
        raise ProbcoreError(f"The rows are not one series in time order. Name {roles}.")
    if not order and (doubt := find_doubt(data)):
        raise ProbcoreError(f"{doubt} Name an order column, or confirm that the rows are in time order.")


def _spacing(order: str, gaps: np.ndarray) -> list[str]:
    name, notes = phrases.quoted(order), []
    if tied := int((gaps == 0).sum()):
        notes.append(
            f"{name} stands still {phrases.counted(tied, 'time')}; those rows keep their file order. "
            "If the table holds several series, name the sequence column."
        )
    usual = np.median(gaps[gaps > 0]) if (gaps > 0).any() else np.inf
    # Events come at any time, and then no gap is unusual.
    if np.isclose(gaps, usual, rtol=0.15, atol=0).mean() >= 0.5 and (long := int((gaps > 1.5 * usual).sum())):
        notes.append(
            f"{name} jumps further than usual {phrases.counted(long, 'time')}; each counts as one step."
        )
    return notes
