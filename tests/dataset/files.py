"""Small helpers for writing files in tests and comparing what is read."""

import csv
import io

import probcore as pc


def read(text, **choices):
    return pc.read_csv(text.encode() if isinstance(text, str) else text, settings=pc.Settings(**choices))


def as_csv(rows, separator=",", line_end="\n", quoting=csv.QUOTE_MINIMAL):
    lines = []
    for row in rows:
        # Written with both line-end characters, so that a cell holding either is quoted.
        csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue()[:-2] + line_end)
    return "".join(lines)


def read_column(cells, name="x", separator=",", **choices):
    """A table of `cells` beside a plain label column."""
    rows = [["side", name], *([("left", "right")[place % 2], cell] for place, cell in enumerate(cells))]
    return read(as_csv(rows, separator), **choices)


def cells(data, name):
    series = data.frame[name]
    return series.astype(object).where(series.notna(), None).tolist()


def contents(data):
    columns = [
        (name, data[name].kind, data[name].levels.tolist(), cells(data, name)) for name in data.columns
    ]
    return columns, None if data.weights is None else data.weights.tolist()


def tally(data, name):
    return dict(zip(data[name].levels, pc.dataset.count(data, [name]).array.tolist(), strict=True))


def notes(data):
    return " ".join(data.notes)
