"""Columns that change only with time, such as a national price index or the phase of a study."""

import numpy as np

from probcore.dataset import any_row_of
from probcore.dependence.statistics.variables import Variable

# Each change is one piece of evidence, and fewer than this many cannot rule out coincidence.
FEWEST_CHANGES = 5
# Where each time has about one case, every column has one value per time. Then it must keep to each for long.
_SHARED_TIME, _LONG_SPELL = 1.5, 8


def are_shared(times: Variable, weights: np.ndarray | None) -> bool:
    return bool(times.totals(weights).mean() >= _SHARED_TIME)


def changes_over_time(column: Variable, times: Variable, weights: np.ndarray | None) -> int | None:
    """How often a column changes, if all cases at one time have the same value of it; else None."""
    if not column.is_constant_within(times):
        return None
    at_time = column.take(any_row_of(times.codes, times.size))
    spells = at_time.take(np.append(True, at_time.codes[1:] != at_time.codes[:-1]))
    cases, changes = column.totals(weights), len(spells.codes) - 1
    is_lasting = changes < FEWEST_CHANGES or (cases >= _LONG_SPELL * spells.totals(None)).all()
    return changes if is_lasting or are_shared(times, weights) else None
