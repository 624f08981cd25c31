"""Seeded samples of rows, for work that must stay bounded."""

import numpy as np

from probcore.arguments import seeded
from probcore.dataset import Dataset


def row_sample(data: Dataset, rows: int, seed: int) -> Dataset:
    rng = seeded(seed)
    return data if data.n_rows <= rows else data.take(np.sort(rng.choice(data.n_rows, rows, replace=False)))
