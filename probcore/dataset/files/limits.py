"""How much one file may hold. docs/files.md states the same limits."""

import threading
from contextlib import AbstractContextManager, nullcontext

from probcore.errors import ProbcoreError
from probcore.memory import MB, require_memory

MOST_BYTES = 1000 * MB
MOST_COLUMNS = 10_000
MOST_CELL_BYTES = 1 * MB
_LARGE = 2 * MB
_large_read = threading.RLock()


def check_bytes(size: int, what: str = "This file") -> None:
    if size > MOST_BYTES:
        raise ProbcoreError(
            f"{what} is larger than the limit of {MOST_BYTES // MB:,} MB. Keep fewer rows or columns, or "
            "total it into a table of counts."
        )


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise ProbcoreError(
            f"This table has more than the limit of {MOST_COLUMNS:,} columns. Keep fewer columns."
        )


def check_cell(size: int, where: str) -> None:
    if size > MOST_CELL_BYTES:
        raise ProbcoreError(
            f"A cell {where} is longer than the limit of {MOST_CELL_BYTES:,} bytes. Shorten it, "
            "or leave out its column."
        )


def require_room(size: float) -> None:
    require_memory(
        size, "Reading this file", "Keep fewer rows or columns, or run probcore on your own computer."
    )


def in_turn(size: int) -> AbstractContextManager[object]:
    """Large files are read one at a time: each uses two cores, and their working memory would add up."""
    return _large_read if size > _LARGE else nullcontext()
