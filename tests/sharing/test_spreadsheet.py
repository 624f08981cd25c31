import csv
import io

import pandas as pd
import pytest

import probcore as pc

FORMULAS = ["=2+3", "@A1", "+x", "-x", "\t=1", " =1", "-1+2"]


def cells(frame):
    return list(csv.reader(io.StringIO(pc.sharing.to_csv(frame).decode("utf-8-sig"))))


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_formulas_open_as_text_and_numbers_as_numbers(dtype):
    frame = pd.DataFrame({"=2+3": pd.Series(FORMULAS, dtype=dtype), "-x": -0.5})
    assert cells(frame) == [["'=2+3", "'-x"], *(["'" + formula, "-0.5"] for formula in FORMULAS)]


def test_plain_text_and_blanks_are_left_as_they_are():
    frame = pd.DataFrame({"a": pd.Series(["-0.5", "北京", None, "a=b", -3], dtype=object), "b": 1})
    assert [row[0] for row in cells(frame)] == ["a", "-0.5", "北京", "", "a=b", "-3"]
