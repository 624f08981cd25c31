"""Random tables in random dialects, damaged files, and the limits."""

import csv
import gzip
import io
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby

import openpyxl
import pytest

import probcore as pc
from probcore.dataset.files import body, limits
from tests.dataset.files import as_csv, cells, read
from tests.dataset.test_forms import FORMS, example, zipped

WORDS = [
    "oak",
    "red elm",
    "a,b",
    "c;d",
    "e|f",
    "g\th",
    'say "hi"',
    "two\nlines",
    "Größe",
    "東京",
    "=2+3",
    "None",
    "#1 fan",
]


def random_column(rng, size, decimal):
    """The cells as typed, and as they should be read."""
    kind = rng.choice(["label", "label", "whole", "fraction", "code"])
    if kind == "label":
        values = rng.choices(rng.sample(WORDS, 3), k=size)
    elif kind == "code":
        values = [f"0{rng.randrange(1000)}" for _ in range(size)]
    else:
        values = [rng.randrange(-5000, 5000) / (1 if kind == "whole" else 100) for _ in range(size)]
    values = [None if place > 2 and rng.random() < 0.1 else value for place, value in enumerate(values)]
    spell = {float: lambda value: f"{value:g}".replace(".", decimal), str: str, type(None): lambda _: ""}
    return [spell[type(value)](value) for value in values], values


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_come_back_from_random_dialects(seed, monkeypatch):
    rng = random.Random(seed)
    for _ in range(60):
        monkeypatch.setattr(body, "FIRST_BLOCK", rng.choice([30, 200_000]))
        monkeypatch.setattr(body, "BLOCK", rng.choice([100, 1000]))
        size, decimal = rng.randrange(12, 60), rng.choice(".,")
        typed, values = zip(
            *(random_column(rng, size, decimal) for _ in range(rng.randrange(2, 7))), strict=True
        )
        names = [f"field {letter}" for letter in "abcdef"[: len(typed)]]
        rows = [row for row in zip(*typed, strict=True) if any(row)]
        dialect = (
            rng.choice(",;\t|"),
            rng.choice(["\n", "\r\n", "\r"]),
            rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        )
        text = as_csv([*rng.choice([[], [["A title"], []]]), names, *rows], *dialect)
        data = read(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
        expected = [row for row in zip(*values, strict=True) if any(cell is not None for cell in row)]
        assert data.columns == names, text
        assert list(zip(*(cells(data, name) for name in names), strict=True)) == expected, text


def damaged(raw, rng):
    raw = bytearray(raw)
    for _ in range(rng.choice([1, 3, 20])):
        at = rng.randrange(len(raw) + 1)
        raw[at : at + rng.choice([0, 1, 1, 30])] = rng.choice(
            [rng.randbytes(1), b"", b'"', b"\n", b",", b"\0", b"-"]
        )
    return bytes(raw[: rng.choice([len(raw), len(raw), rng.randrange(len(raw) + 1)])])


@pytest.mark.parametrize(
    "form",
    ["padded title", "total", "decimal commas", "day first", "UTF-16", "gzip", "zip", "Excel", "Parquet"],
)
def test_damaged_bytes_give_a_table_or_a_refusal(form):
    rng, tables = random.Random(form), 0
    for name in ("titanic", "seattle_weather", "hair_eye_color"):
        raw = FORMS[form](example(name)[0][:12])
        raw = raw.encode() if isinstance(raw, str) else raw
        for attempt in [raw, *(damaged(raw, rng) for _ in range(20))]:
            with suppress(pc.ProbcoreError):
                data = read(attempt)
                assert data.frame.shape[0] == pc.dataset.describe(data).n_rows > 0
                tables += 1
    assert tables >= 3


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (b"", "empty"),
        (b" \n,,\n\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n,\n\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"%PDF-1.7\n1 0 obj\n", "not a table"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
        (b"<!DOCTYPE html>\n<p>Sign in</p>\n", "web page"),
        (gzip.compress(b"a,b\n1,2\n")[:-6], "damaged"),
        (gzip.compress(gzip.compress(b"a,b\n1,2\n")), "archive inside"),
    ],
)
def test_what_is_no_table_is_refused_in_plain_words(raw, reason):
    with pytest.raises(pc.ProbcoreError, match=reason):
        read(raw)


@pytest.mark.parametrize("encoding", ["utf-8", "zlib", "nonsense"])
def test_a_wrong_encoding_is_refused(encoding):
    with pytest.raises(pc.ProbcoreError, match=encoding):
        read("a\nGröße\n".encode("cp1252"), encoding=encoding)


def test_paths_bytes_and_file_objects_are_read_alike(tmp_path):
    (path := tmp_path / "mine.csv").write_bytes(raw := b"a,b\nx,1\ny,3\n")
    sources = (path, str(path), raw, io.BytesIO(raw), io.StringIO(raw.decode()), pc.dataset.Packed.of(raw))
    assert len({pc.read_csv(source).digest for source in sources}) == 1
    with pytest.raises(pc.ProbcoreError, match="cannot be opened"):
        pc.read_csv(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "pack", [str.encode, lambda text: gzip.compress(text.encode()), lambda text: zipped(a=text)]
)
def test_too_many_bytes_are_refused_even_when_packed(pack, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    with pytest.raises(pc.ProbcoreError, match="larger than the limit"):
        read(pack("a,b\n" * 5000))


def test_too_many_columns_and_too_long_cells_are_refused():
    with pytest.raises(pc.ProbcoreError, match="10,000 columns"):
        read(as_csv([[f"c{place}" for place in range(10_001)], ["x"] * 10_001]))
    for rows_before in (1, 60_000):
        with pytest.raises(pc.ProbcoreError, match="1,000,000 bytes"):
            read("a,b\n" + "x,y\n" * rows_before + "x," + "y" * 1_100_000 + "\n")


def test_a_cell_in_the_far_corner_of_a_sheet_is_refused_before_it_is_laid_out():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", "b"
    book.save(file := io.BytesIO())
    with pytest.raises(pc.ProbcoreError, match="larger than the limit"):
        read(file.getvalue())


def test_a_file_that_does_not_fit_the_memory_is_refused(monkeypatch):
    monkeypatch.setenv("PROBCORE_MEMORY_MB", "1")
    with pytest.raises(pc.ProbcoreError, match="Reading this file needs"):
        read(b"a,b\n" * 3_000_000)


def test_progress_rises_to_the_end(monkeypatch):
    monkeypatch.setattr(body, "BLOCK", 100_000)
    pc.read_csv(b"a,b\n" + b"x,y\n" * 200_000, progress=(shares := []).append)
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] == 1


def test_reading_again_is_refused_when_it_does_not_fit_the_memory(monkeypatch):
    data = pc.read_csv(b"a,b\n" + b"yes or no,12\nno,13\n" * 500_000)
    monkeypatch.setenv("PROBCORE_MEMORY_MB", "1")
    with pytest.raises(pc.ProbcoreError, match="MB of memory"):
        data.with_settings(pc.Settings(kinds={"b": "label"}))


def test_large_files_are_read_one_at_a_time():
    packed, readers = pc.dataset.Packed.of(b"a,b\n" + b"yes or no,12\nno,13\n" * 300_000), []
    with ThreadPoolExecutor(4) as pool:
        tables = [
            pool.submit(pc.read_csv, packed, progress=lambda _, n=n: readers.append(n)) for n in range(4)
        ]
    assert [table.result().n for table in tables] == [600_000] * 4
    assert len(list(groupby(readers))) == 4


@pytest.mark.parametrize("label", ["plain", "café", "北京", "bell\a"])
@pytest.mark.parametrize("damage", [b"\xe5\x8c", b"\xff", b"\x81"])
@pytest.mark.parametrize("rows_after", [0, 1, 1000])
def test_a_bad_byte_late_in_a_long_file_never_passes_as_utf8(label, damage, rows_after):
    line = f"1,{label}".encode()
    raw = b"n,label\n" + b"\n".join([*[line] * 100_000, line + damage, *[line] * rows_after])
    try:
        encoding = pc.read_csv(raw).inferred.encoding
    except pc.ProbcoreError as refusal:
        assert "encoding" in str(refusal)
    else:
        assert encoding not in ("ascii", "utf-8")


def test_text_with_many_control_characters_is_refused_with_a_way_out_that_works():
    raw = b"n,note\n" + b"1,the member\x1a\x1a\x1as car\n" * 50
    with pytest.raises(pc.ProbcoreError, match=r"control characters.*utf-8"):
        pc.read_csv(raw)
    assert pc.read_csv(raw, settings=pc.Settings(encoding="utf-8")).n == 50
