"""CSV that a spreadsheet opens as it was meant: text as text, numbers as numbers."""

import pandas as pd

from probcore.memory import require_memory

_FORMULA = r"\s*[=+\-@]|[\t\r]"
_PLAIN_NUMBER = r"-(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets a leading `'`."""
    require_memory(24 * frame.size, "This download", "Filter the rows first, or use the code beside it.")
    columns = {place: _defuse_column(frame.iloc[:, place]) for place in range(frame.shape[1])}
    header = list(_defuse(pd.Series(frame.columns.map(str), dtype=str)))
    return pd.DataFrame(columns).to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def _defuse_column(column: pd.Series) -> pd.Series:
    return _defuse(column.astype(str)) if column.dtype.kind in "OUS" else column


def _defuse(text: pd.Series) -> pd.Series:
    risky = text.str.match(f"(?:{_FORMULA})", na=False) & ~text.str.fullmatch(_PLAIN_NUMBER, na=False)
    return text.mask(risky, "'" + text) if risky.any() else text
