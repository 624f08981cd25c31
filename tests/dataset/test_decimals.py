"""Columns of distinct numbers take a quicker way through the reader, and must come out the same."""

import numpy as np
import pandas as pd
import pytest

import probcore as pc
from probcore.dataset.columns.unranked import Unranked
from probcore.dataset.files import body
from probcore.dataset.files.formats import read_sheet
from probcore.dataset.values.decimals import Decimals

# Any choice makes the reader keep every column's text.
AS_TEXT = pc.Settings(extra_blanks=["a marker that no file has"])
ODD_CELLS = ["", "NA", "n/a", "NaN", "nan", "inf", "-999", "oops", "$1.50", " 2.5 ", '"3.25"', "007", "1e3"]
ODD_LINES = ["", ",,", "NA,NA,", "x,y,side", "1.5", "1.5,2.5,a,extra", "Source: a survey", "Total,12.5,"]


def lines_of(rng, rows=900, blank=None):
    cells = rng.normal(50, 9, (rows, 2)).round(4).astype(str)
    if blank is not None:
        cells[rng.random(cells.shape) < 0.05] = blank
    return [f"{x},{y},{rng.choice(['a', 'b'])}" for x, y in cells]


def as_file(lines):
    return "\n".join(["x,y,side", *lines, ""]).encode()


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(body, "FIRST_BLOCK", 6000)
    monkeypatch.setattr(body, "BLOCK", 3000)


@pytest.mark.parametrize("blank", [None, "", "NA", "NaN", "."])
def test_clean_decimals_skip_their_text_and_have_the_values_that_python_reads(blank):
    lines = lines_of(np.random.default_rng(0), blank=blank)
    assert isinstance(read_sheet(as_file(lines), pc.Settings(), lambda _: None).columns["x"], Decimals)
    typed = [line.split(",")[0] for line in lines]
    expected = [np.nan if text == blank else float(text) for text in typed]
    np.testing.assert_array_equal(pc.read_csv(as_file(lines))["x"].values, expected)


@pytest.mark.parametrize("seed", range(80))
def test_odd_cells_and_lines_anywhere_are_read_as_they_are_from_text(seed):
    rng = np.random.default_rng(seed)
    lines = lines_of(rng, blank=[None, "", "NA"][seed % 3])
    for _ in range(rng.integers(3)):
        at = rng.choice([rng.integers(len(lines)), len(lines) - 1])
        lines[at] = f"{rng.choice(ODD_CELLS)},{lines[at].split(',', 1)[-1]}"
    for _ in range(rng.integers(2)):
        lines.insert(rng.choice([rng.integers(1, len(lines)), len(lines)]), rng.choice(ODD_LINES))
    quick, slow = pc.read_csv(as_file(lines)), pc.read_csv(as_file(lines), settings=AS_TEXT)
    pd.testing.assert_frame_equal(quick.frame, slow.frame)
    assert (quick.notes, quick.inferred) == (slow.notes, slow.inferred)


def test_decimals_that_are_changed_to_labels_are_as_typed():
    typed = [f"{number / 100:.3f}" for number in range(1, 900)]
    data = pc.read_csv(as_file(f"{text},1,a" for text in typed))
    assert data.with_settings(pc.Settings(kinds={"x": "label"})).frame["x"].tolist() == typed


def test_measurements_are_the_same_before_and_after_they_are_ranked():
    values = np.random.default_rng(1).normal(size=2000).round(3)
    values[::7] = np.nan
    column = pc.Dataset(pd.DataFrame({"x": values}))["x"]
    assert isinstance(column, Unranked)
    for _ in ("before", "after"):
        column.values[:] = 0
        np.testing.assert_array_equal(column.values, values)
        np.testing.assert_array_equal(column.blank, np.isnan(values))
        assert (column.n_rows, column.noted("A note.").notes) == (2000, ("A note.",))
        np.testing.assert_array_equal(column.distinct, np.unique(values)[:-1])


ODD_WHOLES = [
    *ODD_CELLS,
    "0",
    "00",
    "-0",
    "-07",
    "+5",
    "0x1F",
    "1234567890123456789",
    "1,234",
    "2.0",
    "1_000",
]


def whole_lines(rng, blank=None, rows=900):
    cells = rng.integers(-500, 10**6, (rows, 2)).astype(str)
    if blank is not None:
        cells[rng.random(cells.shape) < 0.05] = blank
    return [f"{x},{y},{rng.choice(['a', 'b'])}" for x, y in cells]


@pytest.mark.parametrize("blank", [None, "", "NA", "-"])
def test_clean_whole_numbers_skip_their_text_and_have_the_values_that_python_reads(blank):
    lines = whole_lines(np.random.default_rng(0), blank)
    assert isinstance(read_sheet(as_file(lines), pc.Settings(), lambda _: None).columns["x"], Decimals)
    typed = [line.split(",")[0] for line in lines]
    expected = [np.nan if text == blank else int(text) for text in typed]
    np.testing.assert_array_equal(pc.read_csv(as_file(lines))["x"].values, expected)


@pytest.mark.parametrize("odd", [*ODD_WHOLES, *ODD_LINES])
@pytest.mark.parametrize("at", [5, 600, 900])
def test_an_oddity_among_whole_numbers_is_read_as_it_is_from_text(odd, at):
    lines = whole_lines(np.random.default_rng(at), blank={5: None, 600: "", 900: "NA"}[at])
    lines.insert(at, f"{odd},7,a" if odd in ODD_WHOLES else odd)
    quick, slow = pc.read_csv(as_file(lines)), pc.read_csv(as_file(lines), settings=AS_TEXT)
    pd.testing.assert_frame_equal(quick.frame, slow.frame)
    assert (quick.notes, quick.inferred) == (slow.notes, slow.inferred)


def test_whole_numbers_say_nothing_of_the_decimal_mark():
    rows = (f"{7 * row**2};{11 * row**2};{row % 9},{row % 7}25" for row in range(900))
    data = pc.read_csv("\n".join(["x;y;z", *rows]).encode())
    assert (data.inferred.decimal, data["z"].values[1]) == (",", 1.125)


def test_row_numbers_are_still_an_identifier():
    lines = ["entry,weight", *(f"{row},{row**2}" for row in range(1, 900))]
    assert pc.read_csv("\n".join(lines).encode())["entry"].kind == "identifier"
