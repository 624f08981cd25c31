"""Every two-way table of some short columns at once, by bit sets."""

from collections.abc import Sequence

import numpy as np

from probcore.dataset.counting import level_bits
from probcore.memory import require_memory

# Blocks this small stay in the processor's cache.
_BLOCK_WORDS = 32_768


def count_level_pairs(codes: Sequence[np.ndarray], sizes: Sequence[int]) -> np.ndarray:
    """How many rows have both of two levels, for all levels of all columns laid end to end.

    A code equal to its column's size is a blank, and counts nowhere.
    """
    rows, levels = len(codes[0]), sum(sizes)
    require_memory(levels * (rows / 4 + 16 * levels), "Counting every pair", "Choose fewer columns.")
    starts = np.cumsum([0, *sizes])
    # Where there are no blanks, the last level is what the others leave.
    whole = np.array([column.max(initial=0) < size for column, size in zip(codes, sizes, strict=True)])
    counted = np.delete(np.arange(levels + 1), starts[1:][whole] - 1)
    bits = [level_bits(column, size) for column, size in zip(codes, sizes - whole, strict=True)]
    counts = np.zeros((levels + 1, levels + 1), np.int64)
    counts[np.ix_(counted, counted)] = _overlaps(np.vstack([*bits, level_bits(np.zeros(rows, np.uint8), 1)]))
    for side in (counts, counts.T):
        for start, end in zip(starts[:-1][whole], starts[1:][whole], strict=True):
            side[end - 1] = side[-1] - side[start : end - 1].sum(0)
    return counts[:-1, :-1]


def _overlaps(bits: np.ndarray) -> np.ndarray:
    overlaps = np.zeros((len(bits), len(bits)), np.int64)
    block = max(1, _BLOCK_WORDS // max(bits.shape[1], 1))
    for row, own in enumerate(bits):
        for start in range(row, len(bits), block):
            ones = np.bitwise_count(bits[start : start + block] & own)
            overlaps[row, start : start + block] = ones.sum(1, dtype=np.uint32)
    return overlaps + np.triu(overlaps, 1).T
