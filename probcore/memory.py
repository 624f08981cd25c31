"""Sizing a job against the memory that the host really has, before it allocates."""

import numpy as np
import pandas as pd
import psutil

from probcore.errors import ProbcoreError

MB = 1_000_000
_TOO_SMALL_TO_CHECK = 8 * MB


def available_memory() -> int:
    return int(psutil.virtual_memory().available)


def require_memory(size: float, job: str, way_out: str) -> None:
    """Refuse `job` ("This table") unless `size` more bytes fit; `way_out` is a full sentence."""
    if size > _TOO_SMALL_TO_CHECK and size > (free := available_memory()):
        raise ProbcoreError(
            f"{job} needs about {size / MB:,.0f} MB of memory, and {free / MB:,.0f} MB is free. {way_out}"
        )


def footprint(value: object, shared: object = None, depth: int = 4) -> int:
    """Roughly the bytes of the arrays and frames that `value` holds, leaving out `shared`."""
    if value is shared or depth < 0:
        return 0
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        return int(value.nbytes)
    if isinstance(value, bytes | str):
        return len(value)
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    parts = value if isinstance(value, list | tuple) else fields.values()
    return sum(footprint(part, shared, depth - 1) for part in parts)
