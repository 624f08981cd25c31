"""The table of a few columns against every other column at once, which is what network learning asks for."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import sparse


class FamilyCounts:
    """Rows without blanks, where codes[i] < sizes[i]. Memory is the rows times the levels of all columns."""

    def __init__(self, codes: np.ndarray, sizes: Sequence[int], weights: np.ndarray) -> None:
        self.sizes = [int(size) for size in sizes]
        self.rows, self.n = len(weights), int(weights.sum())
        self.starts = np.cumsum([0, *self.sizes[:-1]])
        # No count passes n, and the narrowest type that holds it is added many at a time.
        self._weights = weights.astype(np.min_scalar_type(self.n))
        self._codes = codes.astype(np.int32)
        self._row_ends = np.arange(len(weights) + 1, dtype=np.int32)
        self._indicators = np.zeros((len(weights), sum(self.sizes)), self._weights.dtype)
        for start, column in zip(self.starts, self._codes, strict=True):
            self._indicators[self._row_ends[:-1], start + column] = 1

    def of(self, columns: Sequence[int]) -> np.ndarray:
        """Cases per combination of `columns`, flat, with the last column changing fastest."""
        return np.bincount(self._key(columns), self._weights, self.cells(columns))

    def beside_all(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """The combinations of `columns` that occur, and their cases at each level of every column."""
        key, cells = self._key(columns), self.cells(columns)
        if cells <= 64:
            occurring = np.arange(cells)
        else:
            occurs = np.bincount(key, minlength=cells) > 0
            occurring, key = np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1).take(key)
        membership = sparse.csc_array((self._weights, key, self._row_ends), shape=(len(occurring), len(key)))
        return occurring, membership @ self._indicators

    def cells(self, columns: Sequence[int]) -> int:
        return math.prod(self.sizes[column] for column in columns)

    def _key(self, columns: Sequence[int]) -> np.ndarray:
        key = np.zeros(len(self._weights), np.int32)
        for column in columns:
            key *= self.sizes[column]
            key += self._codes[column]
        return key
