"""Columns that are the outcome over again. Left in, one would leave nothing for the others to tell."""

from collections.abc import Sequence

import numpy as np

from probcore import phrases
from probcore.arguments import seeded
from probcore.dataset import Column, Dataset, Table, as_dataset, draw_cases, row_sample
from probcore.dependence.search.copies import copy_words

_SCREENED, _CHECKED = 2_000, 50_000
_MOST_CHECKS = 20
# Sorting by the outcome must remove this share of a column's ups and downs for it to be checked.
_CALMED = 0.6
# With fewer cases, or fewer away from the commonest value, columns can agree by luck.
_FEWEST_CASES, _FEWEST_OTHERS = 20, 5
_FEW_VALUES, _MOST_REVERSED = 10, 0.01


def recodes_of(data: Table, outcome: str, names: Sequence[str] | None = None) -> list[str]:
    """Those of `names` that give `outcome` and are given by it, or that cut a number outcome into bands.

    A column that only gives the outcome may be a fair and perfect predictor, and is not among them.
    """
    data = as_dataset(data)
    usable = set(data.columns_of("label", "number")) - {outcome}
    names = [name for name in (data.columns if names is None else names) if name in usable]
    rng = seeded(0)
    rows = rng.permutation(draw_cases(data.n_rows, data.weights, _SCREENED, rng))
    outcomes = _values(data[outcome], rows)
    rows, order = rows[~np.isnan(outcomes)], np.argsort(outcomes[~np.isnan(outcomes)], kind="stable")
    left = {name: _jumps_left(_values(data[name], rows), order) for name in names}
    likely = sorted((name for name in names if left[name] < 1 - _CALMED), key=left.__getitem__)
    if not likely:
        return []
    sample = row_sample(data, _CHECKED, 0)
    found = {name for name in likely[:_MOST_CHECKS] if _is_recode(sample, name, outcome)}
    return [name for name in names if name in found]


def set_aside_note(recodes: Sequence[str], outcome: str) -> str:
    what = "it is" if len(recodes) == 1 else "each is"
    return (
        f"Set aside {phrases.names(recodes)}: {what} {phrases.quoted(outcome)} over again, and would hide "
        "what the other columns tell."
    )


def _values(column: Column, rows: np.ndarray) -> np.ndarray:
    if column.is_numeric:
        return column.values_at(rows)
    return np.where(column.places[rows] < len(column.distinct), column.places[rows], np.nan)


def _jumps_left(values: np.ndarray, order: np.ndarray) -> float:
    """How far shuffled values jump from row to row once put in `order`, as a share of how far they did."""
    ranks, filled = np.unique(values, return_inverse=True)[1], ~np.isnan(values)
    after, before = (np.abs(np.diff(each)).sum() for each in (ranks[order][filled[order]], ranks[filled]))
    return float(after / max(before, 1))


def _is_recode(data: Dataset, name: str, outcome: str) -> bool:
    rows = np.flatnonzero(data.complete([name, outcome]))
    values, outcomes = _values(data[name], rows), _values(data[outcome], rows)
    places = np.unique(outcomes, return_inverse=True)[1]
    cases = np.bincount(places, None if data.weights is None else data.weights[rows], 1)
    if cases.sum() < _FEWEST_CASES or cases.sum() - cases.max() < _FEWEST_OTHERS:
        return False
    if (words := copy_words(data, name, outcome)) is None:
        return False
    kind, (source, _), _ = words
    if data[outcome].kind != "number" or len(cases) <= _FEW_VALUES:
        return kind == "copy"
    order = np.lexsort((values, outcomes))
    steps = np.diff(values[order])[np.diff(outcomes[order]) > 0]
    if kind != "copy":
        return bool(source == outcome and np.count_nonzero(steps) < len(np.unique(values)))
    # Two quantities that both grow with time are in much the same order, but one dips where the other rises.
    return not data[name].is_numeric or bool(min((steps > 0).mean(), (steps < 0).mean()) <= _MOST_REVERSED)
