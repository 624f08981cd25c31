"""How numbers and dates are spelt as levels: the same way whichever file or frame they came from."""

import numpy as np
import pandas as pd
import pyarrow as pa

MS_PER_DAY = 86_400_000
PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def spell_number(value: float) -> str:
    """The shortest text that reads back as `value`: 1.0 is "1"."""
    return repr(float(value) + 0.0).removesuffix(".0")


def spell_numbers(values: np.ndarray) -> pd.Index:
    if len(values) > 100 and is_whole(values):
        return pd.Index(pa.array(values.astype(np.int64)).cast(pa.string()), dtype=str)
    return pd.Index([spell_number(value) for value in values.tolist()], dtype=str)


def is_whole(values: np.ndarray) -> bool:
    """Whether all are whole numbers that a float holds exactly."""
    return all(((part == np.rint(part)) & (np.abs(part) < 2**53)).all() for part in (values[:50], values))


def as_datetimes(days: np.ndarray) -> np.ndarray:
    return np.rint(days * MS_PER_DAY).astype("datetime64[ms]")


def as_days(datetimes: np.ndarray) -> np.ndarray:
    return (datetimes.astype("datetime64[ms]") - np.datetime64(0, "ms")) / np.timedelta64(1, "D")


def spell_date(day: float) -> str:
    moment = as_datetimes(np.array(day))
    return str(np.datetime_as_string(moment, unit="D" if day % 1 == 0 else "s")).replace("T", " ")
