"""Reading a 100 MB CSV until it is ready to count, beside polars; and peak memory on 200 MB."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.csv

import probcore as pc
from benchmarks import uploads
from benchmarks.harness import ROOT, Row, in_turns, versus
from probcore.dataset.files.decoding import decode

_WITHIN_TWICE = 0.5
_MEASURE_MEMORY = """
import re, sys, probcore as pc
from pathlib import Path
data = pc.read_csv(pc.dataset.Packed.of(Path(sys.argv[1]).read_bytes()))
pc.dataset.describe(data)
print(*re.findall(r"Vm(?:HWM|RSS):\\s+(\\d+)", Path("/proc/self/status").read_text()))
"""


def with_polars(raw: bytes) -> pl.DataFrame:
    return pl.read_csv(raw).with_columns(pl.col(pl.String).cast(pl.Categorical))


def with_libraries_alone(raw: bytes) -> pa.Table:
    """The two calls that our reader is built on, with nothing checked or inferred beyond them."""
    options = pyarrow.csv.ConvertOptions(auto_dict_encode=True, check_utf8=False)
    return pyarrow.csv.read_csv(pa.py_buffer(decode(raw, None)[0]), convert_options=options)


def count_every_column(data: pc.Dataset) -> None:
    for name in data.columns_of("label", "number"):
        pc.dataset.count(data, [name])


def count_with_polars(raw: bytes, like: pc.Dataset) -> None:
    frame = with_polars(raw)
    for name in like.columns_of("label", "number"):
        (frame[name].qcut(4, allow_duplicates=True) if like[name].is_numeric else frame[name]).value_counts()


def check_equal(data: pc.Dataset, frame: pl.DataFrame) -> None:
    for name in data.columns_of("label"):
        ours = dict(zip(data[name].levels, pc.dataset.count(data, [name]).array.tolist(), strict=True))
        assert ours == dict(frame[name].value_counts().iter_rows()), name
    for name in data.columns_of("number"):
        np.testing.assert_array_equal(data[name].values, frame[name].to_numpy())


def reading_rows(job: str, table: pl.DataFrame) -> Iterator[Row]:
    raw = table.write_csv().encode()
    job = f"read {len(raw) / 1e6:.0f} MB of {job}"
    data = pc.read_csv(raw)
    check_equal(data, with_polars(raw))
    jobs = {
        "ours": lambda: pc.read_csv(raw),
        "polars": lambda: with_polars(raw),
        "libraries": lambda: with_libraries_alone(raw),
        "ours counted": lambda: count_every_column(pc.read_csv(raw)),
        "polars counted": lambda: count_with_polars(raw, data),
    }
    times = in_turns(jobs, 11)
    yield versus(job, times["ours"], {"polars": times["polars"]}, _WITHIN_TWICE)
    yield Row("chardet and pyarrow alone", f"{times['libraries'] / times['polars']:.2f}× the time")
    counted = {"polars": times["polars counted"]}
    yield versus("the same, then bin and count each column", times["ours counted"], counted, _WITHIN_TWICE)


def memory_row() -> Row:
    job = "read and describe 200 MB, without the server"
    if sys.platform != "linux":
        return Row(job, "measured on Linux only")
    with tempfile.TemporaryDirectory() as folder:
        uploads.of_size(200).write_csv(file := Path(folder, "large.csv"))
        command = [sys.executable, "-c", _MEASURE_MEMORY, str(file)]
        output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    peak, after = (int(size) * 1024 / 1e6 for size in output.split())
    return Row(
        job, f"peak {peak:.0f} MB, then {after:.0f} MB", "", "1 GB, then 600 MB", peak < 1000 and after < 600
    )


def rows() -> Iterator[Row]:
    yield from reading_rows("labels", uploads.survey())
    yield from reading_rows("identifiers, dates, labels and amounts", uploads.of_size(100))
    yield from reading_rows("Chinese labels", uploads.survey(1_100_000, uploads.CHINESE_ANSWERS))
    yield from reading_rows("ratings from 1 to 5", uploads.ratings())
    yield from reading_rows("numbers that mostly differ", uploads.measurements())
    yield from reading_rows("prices", uploads.amounts(1_450_000, decimals=2, typical=10))
    yield from reading_rows("whole amounts", uploads.amounts(1_950_000, decimals=0, typical=100))
    yield memory_row()
