"""Sets of columns as the bits of an integer, which the searches hash and compare millions of times."""

from collections.abc import Iterable


def members(mask: int) -> list[int]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


def mask_of(columns: Iterable[int]) -> int:
    return sum(1 << int(column) for column in set(columns))
