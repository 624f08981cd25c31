"""Settings: count columns, merges, filters, and reading again."""

import json

import pandas as pd
import pytest

import probcore as pc
from probcore.dataset import reader, settings_as_typed, settings_like
from probcore.locations import DATA
from tests.dataset.files import cells, contents, notes, read, tally
from tests.support import CASES

WEATHER = DATA / "seattle_weather.csv"
CHOICES = pc.Settings(
    kinds={"wind": "label"},
    blanks={"weather": ["fog"]},
    bins={"temp_max": {"edges": [10, 20]}},
    date_parts={"date": ["year", "month", "weekday"]},
    merges={"weather": {"wet": ["drizzle", "rain", "snow"]}},
    filter='"date (year)" = 2012 and temp_min > 0',
)


def test_settings_survive_json_and_can_be_hashed():
    saved = json.loads(json.dumps(CHOICES.to_dict()))
    assert {CHOICES, pc.Settings(**saved), pc.Settings.from_dict(saved)} == {CHOICES}
    assert pc.Settings().to_dict() == {}


@pytest.mark.parametrize(
    "choices",
    [
        [],
        {"colour": 1},
        {"counts": 3},
        {"kinds": {"a": "big"}},
        {"kinds": ["a"]},
        {"bins": {"a": {"width": 0}}},
        {"bins": {"a": {"quantiles": 10**9}}},
        {"bins": {"a": {"edges": [float("nan")]}}},
        {"blanks": {"a": "NA"}},
        {"merges": {"a": {"b": [1]}}},
        {"header_line": True},
        {"separator": "ab"},
        {"filter": "\ud800"},
    ],
)
def test_malformed_settings_are_refused(choices):
    with pytest.raises(pc.ProbcoreError):
        pc.Settings.from_dict(choices)


def test_choices_give_what_pandas_gives():
    frame = pd.read_csv(WEATHER, parse_dates=["date"]).query("date.dt.year == 2012 and temp_min > 0")
    data = pc.read_csv(WEATHER, settings=CHOICES)
    wet = frame["weather"].isin(["drizzle", "rain", "snow"]).sum()
    assert tally(data, "weather") == {"wet": wet, "sun": (frame["weather"] == "sun").sum()}
    assert cells(data, "date (weekday)") == frame["date"].dt.day_name().tolist()
    assert data["date (month)"].levels[:2].tolist() == ["January", "February"]
    assert tally(data, "temp_max")["under 10"] == (frame["temp_max"] < 10).sum()
    assert data["date (year)"].kind == "constant"
    assert f"keeps {len(frame)} of 1,461 rows" in notes(data)


def test_changing_settings_equals_reading_with_them_and_can_be_undone():
    plain = pc.read_csv(WEATHER)
    changed, direct = plain.with_settings(CHOICES), pc.read_csv(WEATHER, settings=CHOICES)
    assert (contents(changed), changed.notes, changed.digest) == (
        contents(direct),
        direct.notes,
        direct.digest,
    )
    assert contents(changed.with_settings(pc.Settings())) == contents(plain)


def test_bins_and_filters_do_not_parse_the_file_again(monkeypatch):
    data = pc.read_csv(WEATHER)
    monkeypatch.delattr(reader, "read_sheet")
    assert data.with_settings(pc.Settings(bins={"wind": {"quantiles": 2}}, filter="weather = snow")).n == 23


def test_a_frame_takes_settings_too():
    data = pc.Dataset(pd.read_csv(WEATHER)).with_settings(CHOICES.choose("kinds", "date", "date"))
    assert tally(data, "weather") == tally(pc.read_csv(WEATHER, settings=CHOICES), "weather")


@pytest.mark.parametrize(
    "choices",
    [
        {"kinds": {"gone": "label"}},
        {"counts": "gone"},
        {"bins": {"gone": {"width": 1}}},
        {"filter": "gone = 1"},
    ],
)
def test_settings_for_a_column_that_is_gone_are_refused_by_name(choices):
    with pytest.raises(pc.ProbcoreError, match="no column “gone”"):
        read("a,b\nx,1\ny,3\n", **choices)


def test_a_filter_that_keeps_nothing_is_refused():
    with pytest.raises(pc.ProbcoreError, match="No rows meet"):
        read("a,b\nx,1\ny,3\n", filter="b > 5")


def test_a_plain_frequency_table_is_counted_unless_overruled():
    data = pc.read_csv(DATA / "hair_eye_color.csv")
    assert (data.n, data.settings.counts) == (592, "count")
    again = pc.read_csv(DATA / "hair_eye_color.csv", settings=data.settings)
    assert (contents(again), again.notes) == (contents(data), data.notes)
    assert data.with_settings(pc.Settings(guess_counts=False)).n == 32


@pytest.mark.parametrize(("file", "cases"), [(CASES / "shifts.csv", 100), (DATA / "storms.csv", 1000)])
def test_a_less_plain_count_column_is_asked_about(file, cases):
    data = pc.read_csv(file)
    assert data.weights is None
    assert data.with_settings(data.inferred.doubts[0].accepted(data.settings)).n == cases


@pytest.mark.parametrize(
    "text",
    [
        "date,count\n2024-01-01,5\n2024-01-02,7\n",
        "spray,count\n" + "A,5\nA,7\nB,9\nB,4\n" * 3,
        "dose,n,dead\n1,50,4\n3,49,9\n9,48,30\n",
    ],
)
def test_a_measured_count_is_not_applied(text):
    assert read(text).weights is None


def test_a_blank_count_is_no_cases_and_is_reported():
    data = read("a,b,count\nx,u,5\nx,v,\ny,u,7\ny,v,1000000000000\n")
    assert data.n == 10**12 + 12 and "row 2" in data.inferred.warnings[0]


@pytest.mark.parametrize(
    ("count", "reason"), [("0.5", "Survey weights"), ("-2", "negative"), ("1e17", "too many")]
)
def test_what_is_not_a_count_is_refused_with_the_reason(count, reason):
    with pytest.raises(pc.ProbcoreError, match=reason):
        read(f"a,w\nx,3\ny,{count}\n", counts="w")


def test_a_small_second_file_is_read_like_the_first():
    rows = "".join(
        f"{day}/04/2021,{day + 20},{['NA', 'ZA', 'BW'][day % 3]},{day % 2},x\n" for day in range(10, 30)
    )
    first = read("day,age,land,flag,target\n" + rows + "30/04/2021,-999,ZA,1,y\n")
    second = pc.read_csv(
        b"day,age,land,flag\n03/04/2021,-999,NA,1.0\n", settings=settings_like(first, first.columns)
    )
    assert [cells(second, name)[0] for name in second.columns] == [
        pd.Timestamp("2021-04-03"),
        None,
        "NA",
        "1",
    ]


def test_a_file_can_be_read_exactly_as_typed():
    data = pc.read_csv(
        b"a,count\nNA,1.0\nyes,2\nYes,3\nTotal,6\n", settings=settings_as_typed(["a", "count"])
    )
    assert data.frame.to_dict("list") == {"a": ["NA", "yes", "Yes", "Total"], "count": ["1.0", "2", "3", "6"]}


def test_a_column_read_again_alone_has_the_same_rows():
    text = 'Title\n\n,a,b,c\n,x,1,"u\nv"\n\n,y,2,w\n,a,b,c\n,x,3,w,extra\n,y,04,w\n,x,5,w\nSource: us\n'
    changed = read(text).with_settings(pc.Settings(kinds={"b": "number"}))
    direct = read(text, kinds={"b": "number"})
    assert changed["b"].values.tolist() == [1, 2, 4, 5]
    assert (contents(changed), changed.notes) == (contents(direct), direct.notes)
