"""Which columns become nodes, when the table has more than a network can show."""

from collections.abc import Collection, Sequence

import numpy as np

from probcore.dataset import Column, Dataset
from probcore.dataset.family_counts import FamilyCounts
from probcore.networks.learning.cases import pick_cases
from probcore.networks.learning.scores import BicScores

_ROWS = 2_000
_GROUPS = 4
_MOST_COMPARED = 1_000
_LINKS_COUNTED = 3


def most_related(
    data: Dataset, names: Sequence[str], most: int, kept: Collection[str], seed: int
) -> list[str]:
    """`kept`, and the columns with the strongest few links to others, up to `most`; in the given order."""
    if len(names) <= most or not data.n:
        return list(names[:most])
    rng, compared = np.random.default_rng(seed), names[:_MOST_COMPARED]
    rows = pick_cases(data.n_rows, data.weights, _ROWS, rng)
    codes = np.array([_rough_codes(data[name], rows, rng) for name in compared])
    scores = BicScores(FamilyCounts(codes, codes.max(1) + 1, np.ones(len(rows), int)), max_parents=1)
    gains = np.array([scores.additions(i, 0) - scores.family(i, 0) for i in range(len(compared))])
    np.fill_diagonal(gains, 0)
    strength = np.sort(np.maximum(gains, 0))[:, -_LINKS_COUNTED:].sum(1)
    strength[~codes.any(1)] = -1
    ranked = [compared[i] for i in np.argsort(-strength.round(5), kind="stable") if compared[i] not in kept]
    chosen = {*kept, *ranked[: max(most - len(kept), 0)]}
    return [name for name in names if name in chosen]


def _rough_codes(column: Column, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A few groups from the sample alone, as binning all rows of all columns would take too long."""
    places = column.places[rows]
    blank = places == len(column.distinct)
    if blank.all():
        return np.zeros(len(rows), int)
    # Filled at random, so that columns do not look related for being blank together.
    places[blank] = rng.choice(places[~blank], blank.sum())
    _, codes, counts = np.unique(places, return_inverse=True, return_counts=True)
    if column.is_numeric:
        groups = (np.cumsum(counts) - counts / 2) * _GROUPS // len(rows)
    else:
        groups = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _GROUPS - 1)
    return np.unique(groups, return_inverse=True)[1][codes]
