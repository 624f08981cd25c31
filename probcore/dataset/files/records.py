"""Splitting delimited text one record at a time: slow, but it knows where each record lies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from probcore.dataset.files.limits import MOST_CELL_BYTES, MOST_COLUMNS, check_cell, check_columns

_REST_OF_LINE = re.compile(rb"[^\r\n]*+(?:\r\n?|\n)")


@dataclass(frozen=True)
class Record:
    cells: list[bytes]
    start: int
    end: int
    line: int
    lines: int
    # Whether a strict reader would find the same cells, and whether a quote was opened and never closed.
    is_standard: bool
    has_open_quote: bool

    @cached_property
    def texts(self) -> list[str]:
        return [cell.decode(errors="replace").strip().strip("\0\ufeff") for cell in self.cells]


def records(text: bytes, separator: str, start: int = 0, line: int = 1) -> Iterator[Record]:
    pattern = _cell_pattern(separator)
    while start < len(text):
        end = next_line(text, start)
        if end - start <= MOST_CELL_BYTES and text.find(b'"', start, end) < 0:
            cells = text[start:end].rstrip(b"\r\n").split(separator.encode())
            check_columns(len(cells) // 2)
            record = Record(cells, start, end, line, 1, True, False)
        else:
            record = _record_at(text, pattern, start, line)
        yield record
        start, line = record.end, line + record.lines


def count_line_ends(text: bytes) -> int:
    return text.count(b"\n") + (text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0)


def next_line(text: bytes, at: int) -> int:
    found = _REST_OF_LINE.match(text, at)
    return found.end() if found else len(text)


def standard_lines(separator: str, width: int) -> re.Pattern[bytes]:
    """Matches a run of lines that are each one standard record of `width` cells."""
    mark = re.escape(separator)
    cell = rf'(?:(?! *")[^{mark}\r\n]*+|"[^"\r\n]*+(?:""[^"\r\n]*+)*+")'
    return re.compile(rf"(?:{cell}(?:{mark}{cell}){{{width - 1}}}(?:\r\n?|\n)){{1,1000}}".encode())


def _cell_pattern(separator: str) -> re.Pattern[bytes]:
    mark = re.escape(separator)
    quoted = r'(?P<lead> *+)"(?P<quoted>[^"]*+(?:""[^"]*+)*+)"(?P<tail> *+)'
    escaped = r'"(?P<escaped>(?:[^"\\\r\n]|\\.)*+)"'
    return re.compile(
        rf"(?:{quoted}|{escaped}|(?P<bare>[^{mark}\r\n]*+))(?:(?P<more>{mark})|\r\n?|\n|\Z)".encode()
    )


def _record_at(text: bytes, pattern: re.Pattern[bytes], start: int, line: int) -> Record:
    cells, lines, is_standard, has_open_quote, end = [], 1, True, False, start
    for found in pattern.finditer(text, start):
        check_cell(found.end() - found.start() - 4, f"on line {line:,}")
        if (cell := found["bare"]) is not None:
            if cell.lstrip(b" ").startswith(b'"'):
                is_standard, has_open_quote = False, has_open_quote or cell.count(b'"') % 2 == 1
        elif (cell := found["quoted"]) is not None:
            cell, lines = cell.replace(b'""', b'"'), lines + count_line_ends(cell)
            is_standard &= not (found["lead"] or found["tail"])
        else:
            cell, is_standard = found["escaped"].replace(b'\\"', b'"'), False
        cells.append(cell)
        end = found.end()
        if not found["more"] or len(cells) > 2 * MOST_COLUMNS:
            break
    if len(cells) > 2 * MOST_COLUMNS:  # twice, because spreadsheets pad rows with up to 16,384 empty cells
        check_columns(len(cells))
    return Record(cells, start, end, line, lines, is_standard, has_open_quote)
