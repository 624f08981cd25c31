"""Numbers, dates, blanks and labels as people write them."""

import pandas as pd
import pytest

import probcore as pc
from tests.dataset.files import cells, notes, read, read_column, tally

AGES = [str(age) for age in range(20, 80, 2)]


@pytest.mark.parametrize(
    ("typed", "separator", "values"),
    [
        (["1,234.5", "12", "1,000,000"], ",", [1234.5, 12, 1e6]),
        (["1.234,5", "0,25", "1.000"], ";", [1234.5, 0.25, 1000]),
        (["1,5", "2,25", "3"], ",", [1.5, 2.25, 3]),
        (["1 234,5", "1\u202f000", "7"], ";", [1234.5, 1000, 7]),
        (["1'234.5", "12,34,567", "7"], ",", [1234.5, 1234567, 7]),
        (["$1,200.50", "-$3", "($4.25)", "$-5"], ",", [1200.5, -3, -4.25, -5]),
        (["12,50 €", "3 €", "1.200,00 €"], ";", [12.5, 3, 1200]),
        (["12%", "7.5 %", "-1%"], ",", [12, 7.5, -1]),
        (["−3", "4-", "+5", "１２", "1e3"], ",", [-3, -4, 5, 12, 1000]),
        (["12 kg", "7.5 kg", "9kg"], ",", [12, 7.5, 9]),
    ],
)
def test_numbers_are_read_in_their_usual_spellings(typed, separator, values):
    assert cells(read_column(typed, separator=separator), "x") == values


@pytest.mark.parametrize(
    "typed",
    [
        ["007", "12", "345"],
        ["1st", "2nd", "3rd"],
        ["4th", "5th", "6th"],
        ["0", "1", "2"] * 20 + ["3+"],
        ["1", "2", "3"] * 20 + ["None"],
        ["1.2.10", "1.3.11", "2.1.12"],
        ["2024-01", "2024-02", "2024-11"],
        ["10-19", "20-29", "30-39"],
        ["$5", "€6", "£7", "$8"],
        ["AA", "Aa", "aa"],
        ["AaBb", "AABB", "aabb"],
        ["Na", "K", "None", "Nan"],
        ["+", "-", "+"],
        ["NA", "EMEA", "APAC"],
    ],
)
def test_labels_stay_as_typed(typed):
    assert cells(read_column(typed), "x") == typed


@pytest.mark.parametrize("others", [["male", "female"], ["AG", "GG", "AA"], ["NY", "CA", "TX", "WA", "OH"]])
def test_markers_are_blanks_among_words(others):
    assert cells(read_column([*others, "NA", "N/A", "?", "NULL", "#N/A"]), "x") == [*others, *[None] * 5]


def test_spellings_of_one_label_are_merged_unless_overruled():
    typed = ["Yes", "yes", "yes ", "NO", "no", "no", "Café", "Cafe\u0301"]
    assert tally(read_column(typed), "x") == {"Café": 2, "no": 3, "yes": 3}
    assert len(read_column(typed, keep_spellings={"x": True})["x"].levels) == 5
    assert tally(read_column(["M", "m", "M", "F", "f", "F"]), "x") == {"F": 3, "M": 3}


def test_a_few_stray_words_leave_a_number_column_and_are_reported():
    data = read_column([*AGES, "about 40", "ask Ann"])
    assert data["x"].kind == "number" and data["x"].blank.sum() == 2
    assert (
        "2 values are not numbers and count as blank: “about 40” and “ask Ann”" in data.inferred.warnings[0]
    )


def test_a_number_in_another_unit_is_not_mixed_in():
    assert cells(read_column([*(f"{age} kg" for age in AGES), "150 lb"]), "x")[-2:] == [78, None]


def test_a_code_with_a_letter_is_not_blanked():
    assert cells(read_column([*AGES, "C40"], "invoice_no"), "invoice_no")[-1] == "C40"


def test_an_ambiguous_number_is_named_unless_another_column_settles_it():
    data = read("a;b\n1.234;x\n2.500;y\n")
    assert cells(data, "a") == [1.234, 2.5] and "ambiguous" in notes(data)
    assert cells(data.with_settings(data.inferred.doubts[0].accepted(data.settings)), "a") == [1234, 2500]
    settled = read("a;b\n1.234;0,5\n2.500;1,5\n")
    assert cells(settled, "a") == [1234, 2500] and not settled.inferred.doubts


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d-%b-%y",
        "%d %B %Y",
        "%A, %B %d, %Y",
        "%Y%m%d",
        "%Y年%m月%d日",
        "%d%b%Y",
        "%Y-%m-%dT%H:%M:%SZ",
        "%m/%d/%Y %I:%M %p",
        "%Y-%m-%d %H:%M:%S+02:00",
    ],
)
def test_dates_are_read_in_their_usual_spellings(form):
    moments = pd.to_datetime(["2024-01-31 00:05", "2024-02-29 12:30", "1999-03-04 23:59"])
    moments = moments if "%M" in form else moments.normalize()
    assert cells(read_column(moments.strftime(form), "date"), "date") == moments.tolist()


def test_an_ambiguous_date_is_named_and_can_be_overruled():
    data = read_column(["03/04/2021", "05/06/2021"])
    assert "ambiguous" in notes(data) and cells(data, "x")[0] == pd.Timestamp("2021-03-04")
    answered = data.with_settings(data.inferred.doubts[0].accepted(data.settings))
    assert cells(answered, "x")[0] == pd.Timestamp("2021-04-03") and not answered.inferred.doubts


def test_a_clear_date_column_settles_an_ambiguous_one():
    assert cells(read("a,b\n03/04/2021,25/04/2021\n05/06/2021,26/06/2021\n"), "a")[0] == pd.Timestamp(
        "2021-04-03"
    )


def test_impossible_dates_and_mixed_orders_are_reported():
    days = [f"{day}/01/2021" for day in range(13, 31)]
    assert "“30/02/2021”" in read_column([*days, "30/02/2021"]).inferred.warnings[0]
    assert "both orders" in read_column([*days, "01/25/2021"]).inferred.warnings[0]


@pytest.mark.parametrize(
    ("name", "sentinel"), [("age", "-999"), ("age", "999"), ("age", "-1"), ("x", "-9999.0")]
)
def test_a_plain_sentinel_is_a_blank_unless_overruled(name, sentinel):
    assert cells(read_column([*AGES, sentinel], name), name)[-1] is None
    assert cells(read_column([*AGES, sentinel], name, blanks={name: []}), name)[-1] == float(sentinel)


def test_a_doubtful_sentinel_is_asked_about():
    data = read_column([*AGES, "999"], "price")
    assert cells(data, "price")[-1] == 999
    assert cells(data.with_settings(data.inferred.doubts[0].accepted(data.settings)), "price")[-1] is None


@pytest.mark.parametrize("typed", [[*AGES, "99"], ["-1", "0", "1"] * 9, [str(x) for x in range(-99, 100, 9)]])
def test_an_ordinary_extreme_is_no_sentinel(typed):
    data = read_column(typed)
    assert not data["x"].blank.any() and not data.inferred.doubts


def test_kinds_and_markers_can_be_overruled():
    assert cells(read_column(["007", "8", "x"], kinds={"x": "number"}), "x") == [7, 8, None]
    assert cells(read_column(["1.10", "1.1"], kinds={"x": "label"}), "x") == ["1.10", "1.1"]
    assert cells(read_column(["NA", "a", "b"], blanks={"x": ["b"]}), "x") == ["NA", "a", None]
    assert cells(read_column(["NA", "oak", "none"], extra_blanks=["none"]), "x") == [None, "oak", None]
    with pytest.raises(pc.ProbcoreError, match="“x” cannot be read as numbers"):
        read_column(["a", "b"], kinds={"x": "number"})


def test_long_identifiers_are_told_apart_and_repeats_found():
    serials = [f"ORDER-{number:08d}" for number in range(110_000)]
    assert len(read_column(serials)["x"].distinct) == 110_000
    assert cells(read_column([*serials, serials[7]]), "x") == [*serials, serials[7]]
    assert len(read_column([*serials, serials[7]])["x"].distinct) == 110_000


@pytest.mark.parametrize("ending", [b"\x1a", b"\r\n\x1a", b"\r\n\x1a\r\n"])
def test_an_end_of_file_mark_costs_no_value_and_adds_no_row(ending):
    lines = ["town,rate", *(f"{'ab'[row % 2]},{row}.5" for row in range(60))]
    data = pc.read_csv("\r\n".join(lines).encode() + ending)
    assert data["rate"].values.tolist() == [row + 0.5 for row in range(60)]
    assert not data.inferred.warnings


def test_a_family_number_with_a_letter_is_kept():
    families = [*(str(row // 3) for row in range(300)), "36A"]
    data = pc.read_csv("\n".join(["family,height", *(f"{family},60" for family in families)]).encode())
    assert data.frame["family"].tolist() == families
