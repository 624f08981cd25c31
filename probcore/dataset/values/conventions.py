"""How a file writes numbers and dates, so that a clear column can settle an ambiguous one."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow.compute as arrow

from probcore.dataset.values.cells import Cells, matching, spread, trimmed, whole
from probcore.dataset.values.dates import could_be_dates, parse_dates
from probcore.dataset.values.decimals import Decimals
from probcore.dataset.values.numbers import decimal_evidence

_MOST_COLUMNS = 100


@dataclass(frozen=True)
class Conventions:
    separator: str | None = None
    decimal: str | None = None  # None where no column shows it
    date_order: str = "month first"
    shows_date_order: bool = False
    first_column: str | None = None


def find_conventions(columns: Mapping[str, Cells | Decimals], separator: str | None) -> Conventions:
    marks: Counter[str | None] = Counter()
    orders: Counter[str | None] = Counter()
    for cells in list(columns.values())[:_MOST_COLUMNS]:
        if isinstance(cells, Decimals):
            marks["." if cells.has_points else None] += 1
            continue
        sample = trimmed(spread(whole(cells.texts[:5000])))
        sample = sample.filter(arrow.not_equal(sample, ""))
        if not matching(sample, "(?s).{0,20}[0-9][-.,/][0-9].*").any():
            continue
        if could_be_dates(sample):
            orders[parse_dates(sample).shown_order] += 1
        else:
            marks[decimal_evidence(sample)] += 1
    del marks[None], orders[None]
    # A tie goes to the mark that the separator suggests.
    decimal = max(",." if separator == ";" else ".,", key=marks.__getitem__) if marks else None
    order = "day first" if separator == ";" or decimal == "," else "month first"
    shown = str(next(iter(orders))) if len(orders) == 1 else None
    return Conventions(
        separator,
        decimal,
        shown or order,
        shown is not None,
        next(iter(columns)) if len(columns) > 1 else None,
    )
