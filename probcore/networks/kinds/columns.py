"""Which columns the other kinds of network start from."""

from collections.abc import Iterable

import numpy as np

from probcore.classify.choosing import possible_targets
from probcore.classify.recodes import recodes_of
from probcore.dataset import Dataset, Table, as_dataset
from probcore.networks.learning.columns import by_relatedness

_USUAL_NUMBERS = 8
_USUAL_PARENTS = 6
_USUAL_LEVELS = 12


def usual_numbers(data: Table, outcome: str | None = None) -> list[str]:
    """The first few number columns, led by `outcome` if that is one."""
    data = as_dataset(data)
    numbers = sorted(data.columns_of("number"), key=lambda name: name != outcome)
    recodes = recodes_of(data, outcome, numbers) if outcome and outcome in numbers else []
    numbers = [name for name in numbers if name not in recodes]
    return _well_filled(data, numbers, data.complete([]), _USUAL_NUMBERS)


def binary_columns(data: Table) -> list[str]:
    """Columns of two values, the likeliest outcome first."""
    data = as_dataset(data)
    return [name for name in possible_targets(data) if len(data[name].distinct) == 2]


def usual_parents(data: Table, child: str) -> list[str]:
    """The columns of few levels that say the most about `child`; its recodes only if there is no other."""
    data = as_dataset(data)
    recodes = recodes_of(data, child)
    others = [name for name in data.columns_of("label", "number") if name not in (child, *recodes)] or recodes
    ranked = by_relatedness(data, [child, *others], 0, child)
    short = (name for name in ranked if name != child and len(data[name].levels) <= _USUAL_LEVELS)
    return _well_filled(data, short, data.complete([child]), _USUAL_PARENTS)


def _well_filled(data: Dataset, names: Iterable[str], rows: np.ndarray, most: int) -> list[str]:
    """The first of `names`, passing over any whose blanks would bring the loss to half of `rows`."""
    chosen: list[str] = []
    half = np.count_nonzero(rows) / 2
    for name in names:
        if np.count_nonzero(kept := rows & ~data[name].blank) > half:
            chosen, rows = [*chosen, name], kept
        if len(chosen) == most:
            break
    return chosen
