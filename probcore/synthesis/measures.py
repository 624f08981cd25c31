"""Ways to tell a set of rows from real ones. Rows are indexed [column, case]."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from probcore.dataset import count_codes
from probcore.dependence.statistics.cells import Cells
from probcore.dependence.statistics.evidence import chi_square_tail
from probcore.synthesis.grouping import Grouping

_RANGES, _LABELS = 10, 20
_MOST_CLASSIFIED = 3_000
# The chance of taking any pair of unrelated columns for linked.
_LEVEL = 0.01


class Yardstick:
    """Compares rows with `held_out`, which no generator saw, and looks for copies of `training`."""

    def __init__(self, training: np.ndarray, held_out: np.ndarray, numeric: Sequence[bool]) -> None:
        self._training, self._held_out = _fingerprints(training), held_out
        real = np.hstack([training, held_out])
        self._groupings = [
            Grouping(values, is_number, _RANGES if is_number else _LABELS)
            for values, is_number in zip(real, numeric, strict=True)
        ]
        self.varying = [i for i, grouping in enumerate(self._groupings) if grouping.size > 1]
        self.pairs = list(combinations(self.varying, 2))
        self._real_codes, codes = self._codes(held_out), self._codes(real)
        # By pair: whether the real columns clearly go together.
        self.linked = np.array(
            [_p_value(self._table(codes, pair)) * len(self.pairs) < _LEVEL for pair in self.pairs], bool
        )

    def distances(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The total variation distance of each column's table, and of each pair's."""
        codes = self._codes(rows)

        def distance(columns: Sequence[int]) -> float:
            ours, real = self._table(codes, columns), self._table(self._real_codes, columns)
            return float(np.abs(ours / ours.sum() - real / real.sum()).sum() / 2)

        return np.array([distance([i]) for i in self.varying]), np.array(list(map(distance, self.pairs)))

    def told_apart(self, rows: np.ndarray, seed: int) -> float:
        """The accuracy of boosted trees on unseen rows, half of them real. Guessing gets one half."""
        from sklearn.ensemble import HistGradientBoostingClassifier  # slow to import

        size = min(rows.shape[1], self._held_out.shape[1], _MOST_CLASSIFIED)
        both = np.stack([rows[:, :size], self._held_out[:, :size]], axis=2).reshape(len(rows), -1)
        is_real, middle = np.tile([False, True], size), size // 2 * 2
        # Numbers go in as ranks, with blanks lowest; labels as their groups.
        features = np.transpose(
            [
                np.unique(np.nan_to_num(both[i], nan=-np.inf), return_inverse=True)[1]
                if g.numeric
                else g.encode(both[i])
                for i, g in enumerate(self._groupings)
            ]
        )
        trees = HistGradientBoostingClassifier(
            learning_rate=0.2,
            max_iter=40,
            max_leaf_nodes=16,
            min_samples_leaf=int(np.clip(size // 30, 2, 20)),
            categorical_features=[not grouping.numeric for grouping in self._groupings],
            early_stopping=False,
            random_state=seed,
        )
        return float(
            trees.fit(features[:middle], is_real[:middle]).score(features[middle:], is_real[middle:])
        )

    def copied(self, rows: np.ndarray) -> float:
        """The share of `rows` that equal a training row in every column."""
        return float(np.isin(_fingerprints(rows), self._training).mean())

    def _codes(self, rows: np.ndarray) -> list[np.ndarray]:
        return [grouping.encode(values) for grouping, values in zip(self._groupings, rows, strict=True)]

    def _table(self, codes: list[np.ndarray], columns: Sequence[int]) -> np.ndarray:
        return count_codes([codes[i] for i in columns], [self._groupings[i].size for i in columns])


def _p_value(counts: np.ndarray) -> float:
    """By the lesser of Pearson's statistic and G: rare levels inflate the one, and thin tables the other."""
    cells = Cells.from_tables(counts[None])
    return float(chi_square_tail(np.minimum(cells.pearson, cells.g), cells.dof)[0])


def _fingerprints(rows: np.ndarray) -> np.ndarray:
    # Adding zero makes -0.0 and 0.0 the same bits.
    return pd.util.hash_pandas_object(pd.DataFrame(rows.T + 0.0), index=False).to_numpy()
