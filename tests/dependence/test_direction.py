import numpy as np
import pandas as pd
import pytest

import probcore as pc
from probcore.dependence.describing import condensing
from tests.dependence.tables import from_counts, labels, mixed_table


@pytest.fixture
def reversing():
    """Y rises with X from state to state, and falls with it inside each by far less than a bin."""
    state, (x, noise) = np.repeat(np.arange(25), 12), np.random.default_rng(0).normal(size=(2, 300))
    frame = pd.DataFrame({"state": labels(state), "x": state + x / 20, "y": state + (noise - x) / 20})
    return frame.assign(level=state.astype(float))


def test_a_link_within_groups_says_its_way_and_that_the_pooled_one_is_opposite(reversing):
    test = pc.independence(reversing, "x", "y", "state")
    falling = reversing.groupby("state")[["x", "y"]].corr("spearman")["y"].xs("x", level=1).lt(0).sum()
    assert f"higher “x” goes with lower “y” (in {falling} of 25 groups)" in test.summary
    assert "opposite way" in test.summary
    pooled, within = pc.plots.figure(test).data
    assert (np.diff(pooled.y) > 0).all()
    assert within.y[0] - within.y[-1] > 0.3


@pytest.mark.parametrize("sign", [1, -1])
def test_the_way_is_told_given_a_number(sign):
    z, x, noise = np.random.default_rng(0).normal(size=(3, 2000))
    frame = pd.DataFrame({"x": x + 2 * z, "y": 4 * z + sign * x + noise, "z": z})
    frame["flag"] = np.where(frame["y"] > 0, "yes", "no")
    way = "higher" if sign > 0 else "lower"
    number, flag = (pc.independence(frame, "x", y, "z").summary for y in ("y", "flag"))
    assert f"higher “x” goes with {way} “y”" in number
    assert f"a {way} share of “flag” = yes" in flag
    assert ("opposite way" in number) == ("opposite way" in flag) == (sign < 0)


def test_an_ordered_label_names_its_end_and_the_shares_there():
    test = pc.independence(pc.dataset.read_example("titanic"), "passenger_class", "survived")
    assert "nearer to 3rd goes with a lower share of “survived” = yes" in test.summary
    assert f"{181 / 709:.1%} for “3rd”, against {200 / 323:.1%} for “1st”" in test.summary


def test_a_label_without_order_names_its_highest_and_lowest_level():
    test = pc.independence(pc.dataset.read_example("penguins"), "body_mass_g", "species")
    assert "“species” = Gentoo goes with higher “body_mass_g”" in test.summary
    assert "median 5,000 for “Gentoo”, against 3,700" in test.summary


def test_a_u_shape_is_not_called_a_rise():
    x, noise = np.random.default_rng(0).normal(size=(2, 5000))
    test = pc.independence(pd.DataFrame({"x": x, "y": (x + 0.1) ** 2 + noise / 2}), "x", "y")
    assert test.direction.startswith("Both ends of “x” go with higher “y” than its middle (median")


def test_opposite_slopes_in_two_groups_get_no_single_direction():
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    group = np.arange(2000) % 2
    frame = pd.DataFrame({"x": x, "y": x * (2 * group - 1) + noise, "g": labels(group)})
    test = pc.independence(frame, "x", "y", "g")
    assert (test.verdict, test.direction) == ("dependent", "")


@pytest.mark.parametrize("given", [[], ["colour"], ["score"]])
def test_a_table_of_counts_runs_the_same_way_as_its_rows(given):
    frame = mixed_table(0).assign(n=np.random.default_rng(0).integers(0, 4, 400))
    tables = pc.Dataset(frame, counts="n"), frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")
    for pair in (("size", "flag"), ("flag", "amount"), ("size", "amount")):
        counted, rows = (pc.independence(table, *pair, given).trend.within for table in tables)
        assert counted.values == pytest.approx(rows.values, abs=1e-3)
        assert counted.correlation == pytest.approx(rows.correlation, abs=1e-3)
        assert counted.correlation > 0


def test_the_medians_quoted_are_exact_and_from_levels_with_enough_cases():
    rng = np.random.default_rng(0)
    adults = np.repeat([0, 1, 2, 3, 4], [1, 400, 900, 100, 4])
    frame = pd.DataFrame({"adults": adults, "price": 1000 + 300 * adults + rng.normal(0, 200, len(adults))})
    medians = frame.groupby("adults")["price"].median()
    words = f"median {medians[3]:,.0f} for “3”, against {medians[1]:,.0f} for “1”"
    assert words in pc.independence(frame, "adults", "price").summary


def test_time_is_what_the_other_column_changes_over():
    year = np.repeat(np.arange(2000, 2020), 30)
    frame = pd.DataFrame({"year": year, "price": year - 1990 + np.random.default_rng(0).normal(size=600)})
    assert pc.independence(frame, "price", "year").direction.startswith(
        "Later “year” goes with higher “price”"
    )


def test_the_cell_named_has_the_highest_sure_share_of_the_rarer_outcome():
    counts = [("big", 20_000, 5_000), ("small", 700, 300), ("tiny", 1, 2), ("rest", 40_000, 2_000)]
    rows = [(group, y, n) for group, no, yes in counts for y, n in (("no", no), ("yes", yes))]
    data = pc.Dataset(pd.DataFrame(rows, columns=["group", "y", "n"]), counts="n")
    assert "30.0% of cases with group = small have y = yes" in pc.independence(data, "group", "y").summary


def test_a_link_that_the_given_columns_take_away_is_told_with_both_effects():
    z, x, y = np.random.default_rng(0).normal(size=(3, 3000))
    frame = pd.DataFrame({"x": x + z, "y": y + z, "z": z})
    alone = frame[["x", "y"]].corr("spearman").iloc[0, 1]
    assert f"the effect would be {alone:.2f}" in pc.independence(frame, "x", "y", "z").summary
    assert "would be" not in pc.independence(frame, "x", "z", "y").summary


@pytest.mark.parametrize(
    "pair", [("amount", "size"), ("flag", "amount"), ("colour", "flag"), ("score", "size")]
)
def test_a_long_table_is_shown_just_as_it_would_be_row_by_row(pair, monkeypatch):
    frame = pd.concat([mixed_table(seed) for seed in range(30)], ignore_index=True)
    plain = pc.independence(frame, *pair)
    expected = plain.summary, plain.breakdown.to_frame()
    monkeypatch.setattr(condensing, "_LEAST_ROWS", 0)
    assert condensing.condensed(pc.Dataset(frame), *pair).n_rows < 2000
    quick = pc.independence(frame, *pair)
    assert quick.summary == expected[0]
    pd.testing.assert_frame_equal(quick.breakdown.to_frame(), expected[1])


@pytest.mark.parametrize("given", [["city"], ["city", "noise"]])
@pytest.mark.parametrize("x", ["warmth", "season"])
def test_a_group_that_runs_against_the_rest_is_named(x, given):
    rng = np.random.default_rng(0)
    city, season = rng.integers(5, size=4000), rng.integers(3, size=4000)
    frame = pd.DataFrame({"city": labels(city), "season": labels(season), "noise": rng.normal(size=4000)})
    frame["warmth"] = season + rng.random(4000)
    for slope, expected in ((np.where(city == 2, -1, 1), True), (1, False)):
        summary = pc.independence(
            frame.assign(y=slope * season + rng.normal(size=4000)), x, "y", given
        ).summary
        assert ("But it runs the other way in cases with city = c." in summary) == expected


def test_labels_that_run_opposite_ways_in_two_groups_say_so():
    data = from_counts([[[300, 100], [100, 300]], [[100, 160], [160, 100]], [[50, 50], [50, 50]]])
    assert "But it runs the other way in cases with z = z1." in pc.independence(data, "x", "y", "z").summary


def test_a_level_far_below_the_others_is_the_one_named():
    data = from_counts([[1870, 940], [1890, 810], [1410, 110]])
    assert "7.2% of cases with x = x2 have y = y1" in pc.independence(data, "x", "y").summary


@pytest.mark.parametrize("given", [[], ["flag"]])
def test_the_highest_of_many_levels_is_named_though_others_are_lumped(given):
    rng = np.random.default_rng(0)
    town, flag = rng.integers(60, size=6000), labels(rng.integers(2, size=6000))
    frame = pd.DataFrame({"town": [f"t{t}" for t in town], "flag": flag, "y": rng.normal(size=6000)})
    frame["y"] += 3 * (town == 7) - 3 * (town == 9)
    assert (
        "“town” = t7 goes with higher “y” than “town” = t9"
        in pc.independence(frame, "town", "y", given).summary
    )


def test_of_many_levels_the_one_named_highest_is_above_the_rest_even_if_it_is_small():
    rng = np.random.default_rng(0)
    shop = np.repeat(np.arange(60), [400] * 20 + [40] * 40)
    lift = np.select([shop < 20, shop < 35, shop == 45], [0, -4, 1])
    frame = pd.DataFrame({"chain": [f"s{n}" for n in shop], "score": lift + rng.normal(size=len(shop))})
    best = frame.groupby("chain")["score"].median().idxmax()
    assert f"= {best} " in pc.independence(frame, "chain", "score").summary


def test_a_share_of_a_handful_says_how_few_they_are():
    towns = ["big"] * 1000 + ["mid"] * 1000 + ["tiny"] * 6
    plans = [*np.resize(["a", "b"], 2000), *["rare"] * 6]
    summary = pc.independence(pd.DataFrame({"town": towns, "plan": plans}), "town", "plan").summary
    assert "100% of the 6 cases with town = tiny" in summary
