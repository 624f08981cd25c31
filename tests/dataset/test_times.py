"""Times of day, durations and quarters."""

import pandas as pd
import pytest

import probcore as pc

MOMENTS = pd.date_range("2024-01-01", periods=200, freq="7min")


def read(texts, name="when", **settings):
    lines = [f"{name},size", *(f"{text},{row % 7}" for row, text in enumerate(texts))]
    return pc.read_csv("\n".join(lines).encode(), settings=pc.Settings(**settings))


@pytest.mark.parametrize("form", ["%H:%M:%S", "%H:%M", "%I:%M %p", "%I:%M:%S%p"])
def test_times_of_day_are_hours_since_midnight(form):
    data = read([*MOMENTS.strftime(form), "NA"])
    expected = (MOMENTS - MOMENTS.normalize()) / pd.Timedelta(hours=1)
    assert data["when"].values[:-1] == pytest.approx(expected.to_numpy())
    assert data["when"].blank[-1] and any("times are read as" in note for note in data.notes)


def test_durations_run_past_a_day_and_keep_fractions_of_a_second():
    laps = [f"{minutes}:30.6" for minutes in range(1, 101)]
    assert read(laps)["when"].values == pytest.approx([minutes + 0.51 for minutes in range(1, 101)])


@pytest.mark.parametrize(
    "texts",
    [
        ["09:00", "09:30", "10:00"] * 20,
        [*(f"{minutes}:30" for minutes in range(35, 60)), "1:02:10"] * 9,
    ],
)
def test_a_few_slots_and_times_of_unclear_unit_stay_as_typed(texts):
    assert read(texts).frame["when"].tolist() == texts


def test_the_kind_overrules_either_way():
    assert read(["09:30", "10:00"], kinds={"when": "number"})["when"].values.tolist() == [9.5, 10]
    typed = MOMENTS.strftime("%H:%M").tolist()
    assert read(typed, kinds={"when": "label"}).frame["when"].tolist() == typed


@pytest.mark.parametrize("form", ["%Y Q%q", "%YQ%q", "%Y-q%q", "Q%q %Y", "Q%q/%Y"])
def test_quarters_are_their_first_days(form):
    quarters = pd.period_range("1998Q2", periods=30, freq="Q")
    data = read(quarters.strftime(form))
    assert data.frame["when"].tolist() == quarters.start_time.tolist()
    assert any("is 1998-04-01" in note for note in data.notes)


def test_a_few_quarters_are_in_order_however_they_are_written():
    assert list(read(["2021 Q1", "2020 Q4"] * 5)["when"].levels) == ["2020 Q4", "2021 Q1"]
    assert read(["Q1 2021", "Q4 2020"] * 5)["when"].codes[:2].tolist() == [1, 0]
