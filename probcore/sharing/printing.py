"""Any result as a table, or as text for a terminal."""

import pandas as pd

from probcore.results import Result


def as_frame(result: Result | pd.DataFrame) -> pd.DataFrame:
    return result if isinstance(result, pd.DataFrame) else result.to_frame()


def show(result: Result | pd.DataFrame) -> None:
    """Print a result's sentence, notes and figures."""
    if not isinstance(result, pd.DataFrame):
        print(result.summary, *result.notes, sep="\n")
    print(as_frame(result).to_string(index=False, max_rows=200))
