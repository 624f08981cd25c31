"""The rows that are not data: empty ones, repeated headers, totals and footnotes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as arrow

from probcore.dataset.files.header import shape_of
from probcore.dataset.files.sheet import RawColumn
from probcore.dataset.values.blanks import MARKERS
from probcore.dataset.values.cells import Cells, mask
from probcore.dataset.values.numbers import parse_numbers

TOTAL = (
    r"(?i)(grand |sub-?|column |overall )?"
    r"(totals?|totaal|totale|sum|summe|gesamt|insgesamt|合计|总计|合計|итого):?"
)
_SUMMARY = re.compile(rf"{TOTAL}|(total|sum) .*|average:?|mean:?")
_FOOTNOTE = re.compile(
    r"(sources?|notes?|footnotes?|quelle|data source)\s*:|(generated|exported|printed|downloaded|copyright) "
    r"|[*†‡©#]+\s*\w+ |```|\(?\d+ rows?\b|end of |注[:：]",
    re.IGNORECASE,
)
_MOST_FOOTER_ROWS = 40


def rows_holding(columns: Sequence[RawColumn], wanted: Sequence[str]) -> np.ndarray:
    """The positions of the rows whose cells are exactly `wanted`."""
    # Columns with few texts first: they rule out every row soonest.
    (first, text), *others = sorted(zip(columns, wanted, strict=True), key=lambda pair: _variety(pair[0]))
    rows = first.holding(text)
    for cells, text in others:
        if len(rows):
            rows = rows[mask(arrow.equal(cells.at(rows), text))]
    return rows


def _variety(column: RawColumn) -> int:
    return len(column.texts if isinstance(column, Cells) else column)


def find_footer(columns: Sequence[RawColumn], kept: np.ndarray) -> dict[int, str]:
    """The totals and footnotes that end the `kept` rows: their text, by position."""
    early = max(len(kept) - 2 * _MOST_FOOTER_ROWS - int(np.count_nonzero(~kept)), 0)
    positions = early + np.flatnonzero(kept[early:])[-2 * _MOST_FOOTER_ROWS :]
    rows = list(zip(*(cells.at(positions).to_pylist() for cells in columns), strict=True))
    start = len(rows)
    for place in range(len(rows) - 1, max(0, len(rows) - _MOST_FOOTER_ROWS), -1):
        row, above = rows[place], rows[:place]
        is_set_off = positions[place] - positions[place - 1] > 1
        is_bare = len(columns) > 1 and not any(row[1:])
        if (
            _is_footnote(row, above, is_set_off)
            or _is_total(row, above)
            or (place == start - 1 and _adds_up(columns, row, above, kept, positions[place]))
        ):
            start = place
        elif not is_bare and not (len(row) > 4 and not any(row[2:])):
            break
    return {int(positions[place]): " ".join(rows[place]).strip() for place in range(start, len(rows))}


def _is_footnote(row: Sequence[str], above: Sequence[Sequence[str]], is_set_off: bool) -> bool:
    # Footnotes come in runs, so they are compared with the full rows only.
    firsts = [other[0] for other in above if len(row) == 1 or any(other[1:])]
    if not row[0] or not firsts or row[0] in firsts or shape_of(row[0]) != "word":
        return False
    if _FOOTNOTE.match(row[0]):
        return sum(bool(_FOOTNOTE.match(first)) for first in firsts) <= len(firsts) / 10
    if len(row) == 1 or any(row[1:]) or row[0] in MARKERS:
        return False
    among_values = all(shape_of(first) != "word" for first in firsts if first not in ("", *MARKERS))
    words, usual_words = len(row[0].split()), max(len(first.split()) for first in firsts)
    return among_values or (words > usual_words and is_set_off) or words > usual_words + 2


def _is_total(row: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    words = {
        place: cell
        for place, cell in enumerate(row)
        if cell not in ("", *MARKERS) and shape_of(cell) == "word"
    }
    if not words or not all(_SUMMARY.fullmatch(cell) for cell in words.values()):
        return False
    place, word = next(iter(words.items()))
    is_new = all(other[place] != word for other in above)
    return (
        is_new
        and len(above) >= 2
        and not any(row[:place])
        and (len(row) > 1 or shape_of(above[-1][0]) != "word")
    )


def _adds_up(
    columns: Sequence[RawColumn],
    row: Sequence[str],
    above: Sequence[Sequence[str]],
    kept: np.ndarray,
    position: int,
) -> bool:
    """Whether a row without a label of its own holds the sums of the rows above."""
    is_labelled = any(cell and shape_of(cell) != "number" and cell.lower() != "all" for cell in row)
    if (
        is_labelled
        or len(above) < 3
        or row[0].lower() not in ("", "all")
        or any(o[0] == row[0] for o in above)
    ):
        return False
    sums = 0
    for cells, cell in list(zip(columns, row, strict=True))[:20]:
        if shape_of(cell) == "number":
            values = _numbers_in(cells)
            others = values[:position][kept[:position]]
            others = others[np.isfinite(others)]
            sums += bool(np.count_nonzero(others) >= 3) and bool(
                np.isclose(others.sum(), values[position], rtol=1e-4)
            )
    return sums > 0


def _numbers_in(column: RawColumn) -> np.ndarray:
    if isinstance(column, Cells):
        return column.per_row(parse_numbers(column.tidied().texts, None, None, None).values)
    return column.values
