"""Which character separates the cells."""

import re
from collections import Counter
from itertools import islice, takewhile

from probcore.dataset.files.records import Record, records
from probcore.dataset.settings import SEPARATORS
from probcore.errors import ProbcoreError

_SAMPLE_RECORDS = 200
_SAMPLE_BYTES = 50_000
_DECLARATION = re.compile(rb'(?:\xef\xbb\xbf)*(?:"?sep=([,;\t|])"?[,;\t|]*(?:\r\n?|\n))?', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"-?[0-9.]+(,[0-9]+)?( ?[%€])?")


def declared_separator(text: bytes) -> tuple[str | None, int]:
    """The separator that a first line such as sep=; names, and where that line or a UTF-8 mark ends."""
    found = _DECLARATION.match(text)
    assert found, "every part of the pattern is optional"
    return found[1].decode() if found[1] else None, found.end()


def first_records(text: bytes, separator: str, start: int, line: int) -> list[Record]:
    sample = islice(records(text, separator, start, line), _SAMPLE_RECORDS)
    return list(
        takewhile(lambda record: record.start - start < _SAMPLE_BYTES or record.line < line + 30, sample)
    )


def find_separator(text: bytes, start: int) -> str:
    """The one that gives most rows the same number of cells. A tie goes to the rarest in prose."""
    present = [
        mark for mark in SEPARATORS if text.find(mark.encode(), start, start + 40 * _SAMPLE_BYTES) >= 0
    ]
    scores = {mark: _regularity(text, start, mark) for mark in present}
    best = max(scores, key=scores.__getitem__, default=",")
    if scores.get(best, (1, 0))[0] > 0:
        return best
    # One column. Any commas in it are part of its values.
    return next((mark for mark in ",\t|;" if mark not in present), "\t")


def _regularity(text: bytes, start: int, separator: str) -> tuple[float, bool]:
    try:
        rows = [
            record
            for record in first_records(text, separator, start, 1)
            if any(map(bytes.strip, record.cells))
        ]
    except ProbcoreError:
        return 0.01, False  # past a limit: if nothing else fits, the refusal comes again when it is read
    rows = [
        record for record in rows if not record.cells[0].startswith(b"#") or len(record.cells) > 2
    ] or rows
    widths = Counter(len(record.cells) for record in rows if len(record.cells) > 1)
    if not widths:
        return 0, False
    width, count = widths.most_common(1)[0]
    if len(rows[0].cells) == 1:
        is_one_column = separator == "," and all(
            _DECIMAL_COMMA.fullmatch(",".join(r.texts)) for r in rows[1:]
        )
        ends_regular = (
            count >= 2
            and all(len(record.cells) == width for record in rows[-count:])
            and count >= 0.2 * len(rows)
        )
        if is_one_column or (widths.total() < 0.6 * len(rows) and not ends_regular) or count < 2:
            return 0, False
    standard = sum(record.is_standard for record in rows) / len(rows)
    return (count + widths.total()) / len(rows) + standard / 2, width > 2
