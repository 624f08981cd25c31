"""From a file to a Dataset."""

import io
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from probcore.dataset.settings import Settings
from probcore.dataset.table import Dataset


def read_csv(
    source: str | Path | bytes | BinaryIO,
    counts: str | None = None,
    *,
    settings: Settings | None = None,
    name: str | None = None,
) -> Dataset:
    frame = pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source)
    if "date" in frame:
        frame["date"] = pd.to_datetime(frame["date"])
    data = Dataset(frame, counts or (settings.counts if settings else None))
    data.name = name or (Path(source).name if isinstance(source, str | Path) else "table.csv")
    return data
