"""Parsing the rows, a block at a time: by pyarrow where they are regular, and mended first where not."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.csv

from probcore.dataset.files.limits import require_room
from probcore.dataset.files.records import Record, count_line_ends, next_line, records, standard_lines
from probcore.dataset.files.sheet import Gatherer, mostly_differ
from probcore.dataset.values.cells import Cells
from probcore.memory import MB
from probcore.results import Progress

FIRST_BLOCK = 200_000
BLOCK = 16 * MB
_LABELS = pa.dictionary(pa.int32(), pa.string())


@dataclass(eq=False)
class Misfits:
    """The rows that did not fit, by line number."""

    short: dict[int, int] = field(default_factory=dict)  # keyed by position among the rows
    long: dict[int, int] = field(default_factory=dict)
    open_quotes: list[int] = field(default_factory=list)
    swallowing: list[int] = field(default_factory=list)


class Body:
    def __init__(self, text: bytes, first: Record, separator: str, width: int) -> None:
        self.text, self.separator, self.width = text, separator, width
        self.at, self.line, self.rows = first.start, first.line, 0
        self.misfits = Misfits()
        self._types = [pa.string()] * width

    def read(self, progress: Progress) -> list[Cells]:
        """Every column, with a row for each record. Empty lines and rows that are too long are empty rows."""
        start, gatherers = self.at, [Gatherer() for _ in range(self.width)]
        first = self._parse(self._mend(self.at + FIRST_BLOCK))
        self._types = [pa.string() if mostly_differ(column) else _LABELS for column in first.columns]
        self._require_room(first, (len(self.text) - start) / (self.at - start))
        for gatherer, column, kind in zip(gatherers, first.columns, self._types, strict=True):
            gatherer.add(column.dictionary_encode() if kind == _LABELS else column)
        for block in self._blocks():
            for gatherer, column in zip(gatherers, block.columns, strict=True):
                gatherer.add(column)
            progress(self.at / len(self.text))
        return [gatherer.finish() for gatherer in gatherers]

    def _require_room(self, first: pa.Table, scale: float) -> None:
        kinds = zip(first.columns, self._types, strict=True)
        kept = sum(
            3 * len(column) if kind == _LABELS else column.nbytes + 4 * len(column) for column, kind in kinds
        )
        working = 16 if all(kind == _LABELS for kind in self._types) else 64
        require_room(scale * (kept + working * first.num_rows) + 4 * min(BLOCK, len(self.text)))

    def _blocks(self) -> Iterator[pa.Table]:
        while self.at < len(self.text):
            end = next_line(self.text, self.at + BLOCK)
            table = self._parse_if_regular(end)
            yield self._parse(self._mend(end)) if table is None else table

    def _parse_if_regular(self, end: int) -> pa.Table | None:
        block = memoryview(self.text)[self.at : end]
        try:
            table = self._parse(block, is_mended=False)
        except pa.ArrowInvalid:
            return None
        has_quotes = self.text.find(b'"', self.at, end) >= 0
        if has_quotes and not _is_quoted_in_order(
            np.frombuffer(block, np.uint8), self.separator, table.num_rows
        ):
            return None
        self.at, self.line, self.rows = end, self.line + table.num_rows, self.rows + table.num_rows
        return table

    def _parse(self, block: bytes | memoryview, is_mended: bool = True) -> pa.Table:
        names = [str(place) for place in range(self.width)]
        # Mended text is parsed in one piece, so that no row is too long for a piece.
        piece = len(block) + 1 if is_mended else max(BLOCK // 8, 2000 * self.width)
        return pyarrow.csv.read_csv(
            pa.py_buffer(block),
            pyarrow.csv.ReadOptions(column_names=names, block_size=piece, use_threads=not is_mended),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=is_mended, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(names, self._types, strict=True)), check_utf8=False
            ),
        )

    def _mend(self, end: int) -> bytes:
        """The records up to about `end`, each in standard form and with the right number of cells."""
        standard, pieces = standard_lines(self.separator, self.width), []
        while self.at < min(end, len(self.text)):
            if run := standard.match(
                self.text, self.at, next_line(self.text, min(end, self.at + FIRST_BLOCK))
            ):
                lines = count_line_ends(run[0])
                pieces.append(run[0])
                self.at, self.line, self.rows = run.end(), self.line + lines, self.rows + lines
                continue
            record = next(records(self.text, self.separator, self.at, self.line))
            pieces.append(self._rewrite(record))
            self.at, self.line, self.rows = record.end, self.line + record.lines, self.rows + 1
        return b"".join(pieces)

    def _rewrite(self, record: Record) -> bytes:
        cells, mark = record.cells, self.separator.encode()
        if record.has_open_quote:
            self.misfits.open_quotes.append(record.line)
        if record.lines > 1 and self.width + record.lines > 4:
            lines = self.text[record.start : record.end].splitlines()
            if self.width > 1 and all(line.count(mark) == self.width - 1 for line in lines):
                self.misfits.swallowing.append(record.line)
        if any(cell.strip() for cell in cells[self.width :]):
            # Nothing says which of its cells is the extra one, so any of them may be in the wrong column.
            self.misfits.long[self.rows], cells = record.line, []
        elif len(cells) < self.width and any(cell.strip() for cell in cells):
            self.misfits.short[self.rows] = record.line
        quoted = [b'"' + cell.replace(b'"', b'""') + b'"' for cell in cells[: self.width]] or [b'""']
        return mark.join(quoted) + mark * (self.width - len(quoted)) + b"\n"


def _is_quoted_in_order(letters: np.ndarray, separator: str, rows: int) -> bool:
    """Whether quotes only enclose whole cells within a line. pyarrow takes stray ones without complaint."""
    quotes = np.flatnonzero(letters == ord('"'))
    lines = np.count_nonzero(letters == ord("\n")) + (letters[-1] != ord("\n"))
    if len(quotes) % 2 or lines != rows:
        return False
    may_border = np.zeros(256, bool)
    may_border[list(f'{separator}"\r\n'.encode())] = True
    neighbours = (letters.take(quotes[::2] - 1, mode="clip"), letters.take(quotes[1::2] + 1, mode="clip"))
    return all(may_border.take(side).all() for side in neighbours)
