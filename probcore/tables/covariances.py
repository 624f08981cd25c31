"""Covariance and correlation matrices."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from probcore import phrases
from probcore.dataset import Column, Dataset, Table, as_dataset
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable
from probcore.tables.groups import number_column
from probcore.tables.scope import Names, among_share, as_names, many_are_blank, refuse_repeats, unit

_MOST_COLUMNS = 100
_A_COPY = 0.97
_BLOCK_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Covariances:
    """Square frames. Each pair uses the cases that have both; NaN where it has no spread."""

    covariance: pd.DataFrame
    correlation: pd.DataFrame
    counts: pd.DataFrame
    notes: tuple[str, ...]
    # All the table's cases, blanks included, and what one is called.
    n: int
    unit: str
    outcome: str | None = None

    @property
    def summary(self) -> str:
        pairs = self.to_frame().query("x != y and count > 3").dropna()
        if pairs.empty:
            return "No two of these columns vary together in enough rows to give a correlation."
        is_own = (pairs["x"] == self.outcome) | (pairs["y"] == self.outcome)
        pairs = pairs[is_own] if is_own.any() else pairs
        # Fisher's z, so that a pair with a handful of rows does not lead.
        sureness = np.arctanh(pairs["correlation"].abs().clip(upper=1 - 1e-12)) * np.sqrt(pairs["count"] - 3)
        is_clear = sureness > -ndtri(0.025 / len(pairs))
        is_news = is_clear & (pairs["correlation"].abs() < _A_COPY)
        x, y, count, _, r = pairs.loc[(sureness[is_news] if is_news.any() else sureness).idxmax()]
        x, y = (y, x) if x == self.outcome else (x, y)
        among = self._among(x, y)
        scope = f" with {self.outcome}" if is_own.any() else ""
        if not is_clear.any():
            return (
                f"{among}No straight-line pattern{scope} stands out from chance. The nearest is between "
                f"{x} and {y} (correlation {r:.2f} on a scale from -1 to 1, from {count:,} cases). "
                "A correlation misses curves; the Independence page does not."
            )
        scope += ", near-copies aside" * bool(is_news.any() and sureness[is_news].max() < sureness.max())
        return (
            f"{among}The clearest straight-line pattern{scope}: as {x} rises, {y} tends to "
            f"{'rise' if r > 0 else 'fall'} (correlation {r:.2f} on a scale from -1 to 1, from {count:,} "
            "cases). A correlation misses curves and follows outliers; the Independence page tells whether "
            "a pattern is real."
        )

    def _among(self, x: str, y: str) -> str:
        if not many_are_blank(filled := self.counts[x][y], self.n):
            return ""
        gappy = [name for name in (x, y) if self.counts[name][name] < self.n]
        return among_share(filled / self.n, f"{self.unit}s", gappy)

    def to_frame(self) -> pd.DataFrame:
        first, second = np.triu_indices(len(self.counts))
        matrices = {"count": self.counts, "covariance": self.covariance, "correlation": self.correlation}
        figures = {name: matrix.to_numpy()[first, second] for name, matrix in matrices.items()}
        return pd.DataFrame({"x": self.counts.index[first], "y": self.counts.index[second], **figures})


@repeatable
def covariance(
    data: Table, columns: Names = None, progress: Progress | None = None, outcome: str | None = None
) -> Covariances:
    """Sample covariances and Pearson correlations of `columns`, by default every number column.

    The summary is about `outcome`, if that is one of them.
    """
    data = as_dataset(data)
    names = data.columns_of("number") if columns is None else as_names(columns)
    refuse_repeats(names)
    if not 2 <= len(names) <= _MOST_COLUMNS:
        raise ProbcoreError(
            f"A covariance matrix takes 2 to {_MOST_COLUMNS} number columns, not {len(names)}."
        )
    n, sums, squares, products = _pair_sums(data, [number_column(data, name) for name in names], progress)
    enough = np.where(n > 1, n, np.nan)
    scatter, spread = products - sums * sums.T / enough, squares - sums**2 / enough
    spread = np.where(spread > 1e-12 * squares, spread, np.nan)
    correlation = np.clip(scatter / np.sqrt(spread) / np.sqrt(spread.T), -1, 1)
    covariances, correlations, counts = (
        pd.DataFrame(matrix, names, names)
        for matrix in (scatter / (enough - 1), correlation, n.astype(np.int64))
    )
    fewest = phrases.counted(n.min(), "case")
    note = f"Each pair uses the cases with no blank in either column: at least {fewest}."
    notes = (note,) if n.min() < data.n else ()
    return Covariances(covariances, correlations, counts, notes, data.n, unit(data), outcome)


def _pair_sums(data: Dataset, columns: list[Column], progress: Progress | None) -> np.ndarray:
    """For each pair, over the rows with both: the cases, the first's sum and squares, and the products."""
    # Shifting each column to a middle value keeps large offsets from swamping the spread.
    shifted = [np.append(_centred(column.distinct.to_numpy(float)), 0.0) for column in columns]
    totals, step = np.zeros((4, len(columns), len(columns))), _BLOCK_CELLS // len(columns)
    for start in range(0, data.n_rows, step):
        block = slice(start, start + step)
        values = np.stack([table[c.places[block]] for table, c in zip(shifted, columns, strict=True)])
        present = np.stack([c.places[block] < len(c.distinct) for c in columns]).astype(float)
        weights = 1 if data.weights is None else data.weights[block]
        cases = (present * weights).T
        totals += [present @ cases, values @ cases, values**2 @ cases, values @ (values * weights).T]
        if progress:
            progress(start / data.n_rows)
    return totals


def _centred(ascending: np.ndarray) -> np.ndarray:
    return ascending - ascending[len(ascending) // 2] if len(ascending) else ascending
