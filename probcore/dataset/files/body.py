"""Parsing the rows, a block at a time: by pyarrow where they are regular, and mended first where not."""

from collections.abc import Collection, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from probcore.dataset.files.blocks import DECIMALS, NotDecimalsError, Pile, Splitter
from probcore.dataset.files.limits import require_room
from probcore.dataset.files.records import Record, count_line_ends, next_line, records, standard_lines
from probcore.dataset.files.sheet import RawColumn
from probcore.dataset.values.cells import whole
from probcore.memory import MB
from probcore.results import Progress

FIRST_BLOCK = 200_000
BLOCK = 2 * MB
MANY_ROWS = 10_000  # in a block


@dataclass(eq=False)
class Misfits:
    """The rows that did not fit, by line number."""

    short: dict[int, int] = field(default_factory=dict)  # keyed by position among the rows
    long: dict[int, int] = field(default_factory=dict)
    open_quotes: list[int] = field(default_factory=list)
    swallowing: list[int] = field(default_factory=list)


def read_body(
    text: bytes, first: Record, splitter: Splitter, may_be_decimals: Collection[int], progress: Progress
) -> tuple[list[RawColumn], Misfits]:
    """The wanted columns, with a row for each record. Empty lines and overlong rows are empty rows."""
    try:
        body = _Body(text, first, splitter)
        return body.read(may_be_decimals, progress), body.misfits
    except NotDecimalsError:
        return read_body(text, first, splitter, (), progress)


class _Body:
    def __init__(self, text: bytes, first: Record, splitter: Splitter) -> None:
        self.text, self.splitter = text, splitter
        self.separator, self.width = splitter.separator, splitter.width
        self.at, self.line, self.rows = first.start, first.line, 0
        self.misfits = Misfits()
        # A block costs something for each column, so a wide table gets longer ones.
        self._block = BLOCK * (1 + self.width // 500)

    def read(self, may_be_decimals: Collection[int], progress: Progress) -> list[RawColumn]:
        start, opening = self.at, self._mend(self.at + FIRST_BLOCK)
        texts = [whole(column) for column in self.splitter.split(opening, has_line_breaks=True).columns]
        self.splitter = self.splitter.suited_to(texts, may_be_decimals)
        scale = (len(self.text) - start) / (self.at - start)
        if len(self.text) > BLOCK and self.rows * self._block / (self.at - start) >= MANY_ROWS:
            self.splitter = self.splitter.expecting_labels_of(texts)
        self._require_room(texts, scale)
        piles = [Pile(int(1.1 * scale * self.rows)) for _ in texts]
        pool = ThreadPoolExecutor(2)
        try:
            for block in chain([self._parse_mended(opening)], self._blocks(pool)):
                for pile, column in zip(piles, block, strict=True):
                    pile.add(column)
                progress(self.at / len(self.text))
            return list((pool.map if len(self.text) > BLOCK else map)(Pile.joined, piles))
        finally:
            pool.shutdown(cancel_futures=True)

    def _require_room(self, first: list[pa.Array], scale: float) -> None:
        kept, joining = self.splitter.bytes_kept_of(first), 16 * len(first[0])
        require_room(scale * (kept + joining) + 16 * min(self._block, len(self.text)))

    def _blocks(self, pool: Executor) -> Iterator[list[RawColumn]]:
        """Blocks are parsed ahead, as if each began with a record. One that did not is parsed again."""
        cuts = [self.at]
        while cuts[-1] < len(self.text):
            cuts.append(next_line(self.text, cuts[-1] + self._block))
        ahead = pool.map(self._parse_if_regular, cuts, cuts[1:])
        for (start, end), block in zip(pairwise(cuts), ahead, strict=True):
            if self.at >= end:
                continue
            if regular := (block if self.at == start else self._parse_if_regular(self.at, end)):
                self.at, self.line, self.rows = end, self.line + len(regular[0]), self.rows + len(regular[0])
            yield regular or self._parse_mended(self._mend(end))

    def _parse_if_regular(self, start: int, end: int) -> list[RawColumn] | None:
        block = memoryview(self.text)[start:end]
        has_quotes = self.text.find(b'"', start, end) >= 0
        try:
            table = self.splitter.split(block, has_line_breaks=False, has_quotes=has_quotes)
        except pa.ArrowInvalid:
            return None
        if has_quotes and not _is_quoted_in_order(np.frombuffer(block, np.uint8), self.separator, len(table)):
            return None
        return self.splitter.columns_of(table)

    def _parse_mended(self, block: bytes) -> list[RawColumn]:
        try:
            return self.splitter.columns_of(self.splitter.split(block, has_line_breaks=True))
        except pa.ArrowInvalid as error:
            if DECIMALS not in self.splitter.forms.values():
                raise
            raise NotDecimalsError from error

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
