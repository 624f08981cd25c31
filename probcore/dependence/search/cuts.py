"""Whether one column is a number cut into ranges, as "low weight" is weight cut at 5.5."""

from itertools import pairwise

import numpy as np

from probcore.dependence.statistics.cells import Cells

_MOST_RANGES, _LEAST_BLIND = 12, 10
# Among fewer values, such as a few doses, a merely strong link also errs at just one.
_FEWEST_VALUES = 10
# The share of the errors of guessing blind that may remain: in all, and off the cuts without being slips.
_MOST_WRONG, ERRORS_LEFT = 0.25, 0.01
# Slips are told from a blurred cut by where they lie, which takes a few of them, or else many cases.
_MOST_SLIPS, _NEAR_A_CUT, _FEWEST_SLIPS, _LEAST_BLIND_FOR_SLIPS = 0.03, 0.25, 3, 50


def cut_errors(cells: Cells, backwards: bool) -> float | None:
    """How many cases are on the wrong side of the cuts in the first column; None if it was not cut.

    A value that was rounded onto a cut may fall on both sides, and a few cases may have been mistyped.
    A link that is merely strong errs otherwise: over a stretch of values around each cut.
    """
    number, label = (cells.columns, cells.rows) if backwards else (cells.rows, cells.columns)
    n, levels = cells.n[0], len(label.total)
    blind = n - label.total.max()
    if levels > _MOST_RANGES or len(number.total) < max(_FEWEST_VALUES, levels + 1) or blind < _LEAST_BLIND:
        return None
    table = np.zeros((levels, len(number.total)))
    table[label.of_cell, number.of_cell] = cells.count
    running = table.cumsum(1)
    order = np.argsort((running < label.total[:, None] / 2).sum(1), kind="stable")
    # The last value of each range but the highest.
    ends = np.array([(running[low] - running[high]).argmax() for low, high in pairwise(order)])
    if (np.diff(ends) <= 0).any():
        return None
    values = np.arange(table.shape[1])
    wrong = number.total - table[order[np.searchsorted(ends, values)], values]
    errors = float(wrong.sum())
    if errors > _MOST_WRONG * blind:
        return None
    wrong[ends + (wrong[ends + 1] > wrong[ends])] = 0
    strays, before = wrong.sum(), number.total.cumsum()
    if strays <= ERRORS_LEFT * blind:
        return errors
    if not _FEWEST_SLIPS <= strays <= _MOST_SLIPS * n or blind < _LEAST_BLIND_FOR_SLIPS:
        return None
    places = np.flatnonzero(wrong)
    # How many cases lie between each stray value and the nearest cut.
    middle, half = (before - number.total / 2)[places], number.total[places] / 2
    away = np.abs(middle[:, None] - before[ends]).min(1) - half
    return errors if wrong[places] @ (away <= 2 * errors / len(ends)) <= _NEAR_A_CUT * strays else None
