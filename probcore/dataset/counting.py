"""The counting kernel: tables, tests, classifiers and network learning all count here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset.table import Dataset
from probcore.errors import ProbcoreError
from probcore.memory import require_memory

MOST_CELLS = 20_000_000
# From here on, counting two one-byte keys at a time repays folding the larger tally.
_PAIRING_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class Counts:
    """Cases per combination of levels, an axis per column, among rows with no blank in them."""

    array: np.ndarray
    n: int
    n_missing: int


def count(data: Dataset, columns: Sequence[str]) -> Counts:
    sizes = [len(data[name].levels) for name in columns]
    if math.prod(size + 1 for size in sizes) > MOST_CELLS:
        raise ProbcoreError(
            f"{phrases.names(columns)} have {math.prod(sizes):,} combinations of levels, too many for one "
            "table. Use fewer columns, or merge levels."
        )
    with_blanks = count_codes([data[name].codes for name in columns], [s + 1 for s in sizes], data.weights)
    array = with_blanks[tuple(slice(size) for size in sizes)]
    n = int(array.sum())
    return Counts(array, n, data.n - n)


def count_codes(
    codes: Sequence[np.ndarray], sizes: Sequence[int], weights: np.ndarray | None = None
) -> np.ndarray:
    """The dense table of shape `sizes`, where codes[i] < sizes[i]: int64, or float64 for float weights."""
    cells = math.prod(sizes)
    require_memory(16 * cells, f"A table of {cells:,} cells", "Use fewer columns, or merge levels.")
    key = _flat_key(codes, sizes)
    if weights is not None:
        tally = np.bincount(key, weights, cells)
        return (tally if weights.dtype.kind == "f" else tally.astype(np.int64)).reshape(sizes)
    if key.itemsize == 1 and len(key) >= _PAIRING_ROWS:
        return _tally_in_pairs(key, cells).reshape(sizes)
    return np.bincount(key, minlength=cells).reshape(sizes)


def cross_codes(codes: Sequence[np.ndarray], sizes: Sequence[int]) -> tuple[np.ndarray, int]:
    """Number the combinations that occur, in level order: each row's number, and how many there are.

    Memory follows the rows, however many combinations are possible. Needs at least one column.
    """
    key, cells = codes[0], int(sizes[0])
    for column, size in zip(codes[1:], sizes[1:], strict=True):
        if cells * int(size) >= 2**62:
            key, cells = _renumber(key, cells)
        key, cells = _flat_key([key, column], [cells, size]), cells * int(size)
    return _renumber(key, cells)


def level_bits(codes: np.ndarray, size: int) -> np.ndarray:
    """A bit set of rows per level, as uint64 words. AND and `np.bitwise_count` then count any cell."""
    bits = np.zeros((size, -(-len(codes) // 64) * 8), np.uint8)
    for level in range(size):
        bits[level, : -(-len(codes) // 8)] = np.packbits(codes == level)
    return bits.view(np.uint64)


def _flat_key(codes: Sequence[np.ndarray], sizes: Sequence[int]) -> np.ndarray:
    cells = math.prod(map(int, sizes))
    # The narrowest type that fits makes these passes several times faster.
    dtype = np.min_scalar_type(cells) if cells < 2**32 else np.dtype(np.int64)
    key = codes[0].astype(dtype)
    for column, size in zip(codes[1:], sizes[1:], strict=True):
        key *= int(size)
        np.add(key, column, out=key, dtype=dtype, casting="unsafe")
    return key


def _tally_in_pairs(key: np.ndarray, cells: int) -> np.ndarray:
    even = len(key) & ~1
    pairs = np.bincount(key[:even].view(np.uint16), minlength=256 * cells).reshape(cells, 256)[:, :cells]
    return pairs.sum(0) + pairs.sum(1) + np.bincount(key[even:], minlength=cells)


def _renumber(key: np.ndarray, cells: int) -> tuple[np.ndarray, int]:
    if cells > 4 * len(key) + 1024:
        numbers, seen = pd.factorize(key, sort=True)
        return numbers, len(seen)
    occurs = np.zeros(cells, bool)
    occurs[key] = True
    return (np.cumsum(occurs) - 1)[key], int(occurs.sum())
