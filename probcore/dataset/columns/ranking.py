"""Places: each row's position among a column's distinct values, in as few bytes as it takes."""

import numpy as np
import pyarrow.compute as arrow

from probcore.dataset.columns.spelling import is_whole

_WORTH_PACKING = 5_000


def smallest_codes(codes: np.ndarray, largest: int) -> np.ndarray:
    return codes.astype(np.min_scalar_type(largest), copy=False)


def looked_up(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    """`table[places]`. NumPy would first widen every place to eight bytes, which takes most of the time."""
    if table.dtype == places.dtype and np.array_equal(table, np.arange(len(table))):
        return places
    return arrow.take(table, places).to_numpy(zero_copy_only=False)


def tally_places(places: np.ndarray, size: int, weights: np.ndarray | None) -> np.ndarray:
    """The cases at each of `size` places, leaving out the blanks."""
    return np.bincount(places, weights, size + 1)[:size].astype(np.int64, copy=False)


def rank_values(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ascending finite values, and each value's place among them; the others' place is past the end."""
    finite = np.isfinite(values)
    kept = values if finite.all() else values[finite]
    if len(kept) > 1000 and is_whole(kept) and np.ptp(kept) < 4 * len(kept):
        offsets = (kept - kept.min()).astype(np.intp)
        occurs = np.zeros(offsets.max() + 1, bool)
        occurs[offsets] = True
        distinct, ranks = (
            np.flatnonzero(occurs) + kept.min(),
            (np.cumsum(occurs, dtype=np.uint32) - 1)[offsets],
        )
    else:
        order, ascending = _sort(kept)
        is_new = np.ones(len(kept), bool)
        np.not_equal(ascending[1:], ascending[:-1], out=is_new[1:])
        distinct, ranks = ascending[is_new], np.empty(len(kept), np.uint32)
        is_new[:1] = False
        steps = is_new.astype(np.uint32)
        ranks[order] = np.cumsum(steps, out=steps)
    if len(kept) == len(values):
        return distinct, smallest_codes(ranks, len(distinct))
    places = np.full(len(values), len(distinct), np.min_scalar_type(len(distinct)))
    places[finite] = ranks
    return distinct, places


def _sort(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order of finite floats, and the floats in it.

    Sorting integers that hold a float's leading bits and then its position is twice as fast as argsort.
    """
    if len(values) < _WORTH_PACKING:
        order = np.argsort(values)
        return order, values[order]
    bits, position_bits = values.astype(float, copy=False).view(np.int64), len(values).bit_length()
    keys = bits >> 63
    keys |= np.int64(-(2**63))
    keys ^= bits
    packed = keys.view(np.uint64)  # rises with the floats
    packed -= packed.min()
    packed >>= max(0, int(packed.max()).bit_length() + position_bits - 64)
    packed <<= position_bits
    packed |= np.arange(len(values), dtype=np.uint32)
    packed.sort()
    keys &= 2**position_bits - 1
    ascending = values.take(keys)
    if (ascending[1:] < ascending[:-1]).any():  # some differ only in the bits that were dropped
        keys = keys.take(np.argsort(ascending, kind="stable"))
        values.take(keys, out=ascending, mode="clip")
    return keys, ascending
