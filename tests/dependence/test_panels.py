"""Units followed over time: given columns, the direction, and columns that change only with time."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import probcore as pc
from benchmarks.study_calibration import EVERY_DESIGN
from tests.dependence.tables import labels


def drawn(design, dependent, seed):
    return EVERY_DESIGN[design](np.random.default_rng(seed), dependent)[0]


def panel(states, years):
    state, year = np.divmod(np.arange(states * years), years)
    return pd.DataFrame({"state": [f"s{own}" for own in state], "year": 1990 + year}), state, year


def slope(frame, formula):
    """X's t statistic by least squares, with errors clustered by state."""
    clusters = {"groups": pd.factorize(frame["state"])[0]}
    return smf.ols(formula, frame).fit(cov_type="cluster", cov_kwds=clusters).tvalues["x"]


def opposed_trends():
    """X rises over the years while Y falls, but in any one year they go together."""
    (frame, state, year), rng = panel(30, 12), np.random.default_rng(0)
    (x, y), levels = rng.normal(size=(2, 360)), rng.normal(size=(2, 30))[:, state]
    return frame.assign(x=year / 2 + levels[0] + x, y=-year / 2 + levels[1] + 0.5 * x + y)


def test_a_trial_given_the_week_agrees_with_an_anova_of_each_animals_mean():
    ours, anova = [], []
    for seed in range(12):
        frame = drawn("growth_trial", seed % 2, seed)
        gain = frame["y"] - frame.groupby("week")["y"].transform("mean")
        means = gain.groupby([frame["x"], frame["animal"]]).mean()
        anova.append(stats.f_oneway(*(own for _, own in means.groupby("x"))).pvalue)
        test = pc.independence(frame, "x", "y", "week")
        ours.append(test.p_value)
        assert test.linked_by == ("animal",)
    # Ours compares ranks, and also their spread, so the two agree only in order of magnitude.
    assert np.log10(ours) == pytest.approx(np.log10(anova), abs=1, rel=0.35)


def test_a_table_of_counts_hides_no_more_than_its_rows():
    frame = drawn("masked_by_label", False, 0).round(0).assign(x=lambda f: labels(f["x"] > 8 * (f.index % 5)))
    counted = pc.Dataset(frame.value_counts().rename("n").reset_index(), counts="n")
    first, second = (pc.independence(table, "x", "y", "z") for table in (frame, counted))
    assert first.linked_by == second.linked_by == ("patient",)
    assert (first.p_value, first.effect_high) == pytest.approx((second.p_value, second.effect_high))


@pytest.mark.parametrize("weeks", [2, 4, 10])
def test_units_that_meet_each_occasion_once_are_found_under_any_name(weeks):
    frame = drawn("unnamed_trial", False, 0).query(f"Woche < {weeks}")
    assert pc.dependence.row_ties(frame).groups == ("Tier",)


def test_a_grid_of_settings_has_no_units():
    heat, load = np.divmod(np.arange(300), 12)
    frame = pd.DataFrame({"heat": heat, "load": load, "y": np.random.default_rng(0).normal(size=300)})
    assert pc.dependence.row_ties(frame).groups == ()


def test_a_note_names_units_that_have_no_other_sign():
    frames = (drawn("unnamed_trial", False, seed) for seed in range(10))
    frames = (f.assign(y=f["y"] - 3 * f["Woche"]).drop(columns="Woche") for f in frames)
    fooled = next(test for f in frames if (test := pc.independence(f, "x", "y")).verdict == "dependent")
    assert any("“x” never varies within one “Tier”" in note for note in fooled.notes)


@pytest.mark.parametrize("given", [[], ["state"]])
@pytest.mark.parametrize("pair", ["xy", "yx"])
def test_the_direction_is_that_with_time_allowed_for(pair, given):
    frame = opposed_trends()
    assert slope(frame, "y ~ x") < -4 and slope(frame, "y ~ x + C(state) + C(year)") > 4
    test = pc.independence(frame, *pair, given)
    assert f"higher “{pair[0]}” goes with higher “{pair[1]}”" in test.direction
    assert "Allowing for “year” reverses the link" in test.summary
    assert "lower" not in test.summary
    assert test.rows_mislead and test.trend_to_show is None


def test_rows_that_agree_with_the_test_are_described_as_they_are():
    test = pc.independence(opposed_trends(), "x", "y", "year")
    assert test.direction.startswith("Among such cases, higher “x” goes with higher “y”")
    assert not test.rows_mislead


@pytest.mark.parametrize(
    ("y_as_label", "words"), [(False, "higher “y”"), (True, "a higher share of “y” = b")]
)
def test_the_direction_of_labels_is_also_that_with_time_allowed_for(y_as_label, words):
    (frame, _, year), rng = panel(60, 12), np.random.default_rng(0)
    x = rng.random(720) < (year + 1) / 13
    y = 1.2 * x - (year - 5) / 1.5 + rng.normal(size=720)
    assert y[x].mean() < y[~x].mean()
    test = pc.independence(frame.assign(x=labels(x), y=labels(y > 0) if y_as_label else y), "x", "y")
    assert f"“x” = b goes with {words}" in test.summary
    assert "reverses" in test.summary


def test_given_the_unit_differences_between_units_are_no_evidence():
    frame = drawn("given_the_unit", False, 1)
    assert slope(frame, "y ~ x") > 4 > 1.5 > abs(slope(frame, "y ~ x + C(state) + C(year)"))
    assert pc.independence(frame, "x", "y").verdict == "dependent"
    assert pc.independence(frame, "x", "y", "state").verdict == "inconclusive"


@pytest.mark.parametrize(("states", "given"), [(1, []), (10, []), (10, ["state"])])
def test_a_single_change_for_everyone_is_said_to_be_untestable(states, given):
    (frame, _, year), rng = panel(states, 30), np.random.default_rng(0)
    frame = frame.assign(x=labels(year > 12), y=4 * (year > 12) + rng.normal(size=len(year)))
    test = pc.independence(frame, "x", "y", given)
    assert (test.verdict, test.is_tested, test.cases_needed) == ("inconclusive", False, None)
    assert "“x” changes only with “year”" in test.reason
    assert "p =" not in test.reason and "no link shows" not in test.reason
    assert pc.dependence_scan(frame, ["x", "y"])["verdict"][0] == "inconclusive"


@pytest.mark.parametrize(("dependent", "seed"), [(False, 0), (False, 1), (True, 2), (True, 3)])
def test_a_price_that_all_share_is_tested_as_one_series(dependent, seed):
    frame = drawn("common_price", dependent, seed)
    own = frame["y"] - frame.groupby("branch")["y"].transform("mean")
    changes = frame.assign(y=own).groupby("date")[["x", "y"]].mean().diff().dropna()
    expected = stats.pearsonr(changes["x"], changes["y"]).pvalue
    test = pc.independence(frame, "x", "y", "branch")
    assert test.is_tested and (test.p_value < 0.05) == (expected < 0.05) == dependent
    assert "“x” changes only with “date”" in " ".join([test.summary, *test.notes])
    assert pc.dependence_scan(frame, ["x", "y"])["p_value"][0] == pytest.approx(
        pc.independence(frame, "x", "y").p_value
    )


@pytest.mark.parametrize("of_patient", [False, True])
def test_a_given_number_with_few_values_or_one_per_group_needs_no_curve(of_patient):
    frame = drawn("masked_by_number", True, 0)
    other = frame.index // 10 % 7 if of_patient else np.minimum(frame.index % 100, 2)
    test = pc.independence(
        frame.assign(x=frame["x"] - 8 * frame["z"], y=frame["y"] - 8 * frame["z"], z=other), "x", "y", "z"
    )
    assert (test.verdict, test.linked_by) == ("dependent", ("patient",))


@pytest.mark.parametrize(("plates", "units"), [(24, ("plate",)), (12, ())])
def test_many_labels_crossed_with_a_second_column_are_units_even_without_a_trait(plates, units):
    (plate, sample), rng = np.divmod(np.arange(plates * 6), 6), np.random.default_rng(0)
    x, y = 3 * rng.normal(size=(2, plates))[:, plate] + rng.normal(size=(2, len(plate)))
    frame = pd.DataFrame({"plate": [f"p{own}" for own in plate], "sample": list("ABCDEF") * plates})
    frame = frame.assign(x=x, y=y + sample)
    assert pc.dependence.row_ties(frame).groups == units
    assert pc.independence(frame, "x", "y").linked_by == units


def shared_fall(years, link, seed):
    """Both fall over the years, by little next to the differences between states."""
    (frame, state, year), rng = panel(40, years), np.random.default_rng(seed)
    (x, y), levels = rng.normal(size=(2, len(year))), 25 * rng.normal(size=(2, 40))[:, state]
    fall = -2 * year / year.std()
    return frame.assign(x=levels[0] + fall + x, y=levels[1] + fall + link * x + y)


@pytest.mark.parametrize("given", [[], ["state"]])
@pytest.mark.parametrize("years", [2, 7, 12])
def test_a_fall_that_shows_only_within_units_is_no_link(years, given):
    frames = [shared_fall(years, 0, seed) for seed in range(8)]
    assert slope(frames[0], "y ~ x + C(state)") > 4
    assert sum(pc.independence(frame, "x", "y", given).verdict == "dependent" for frame in frames) <= 1
    assert sum(pc.dependence_scan(frame, ["x", "y"])["p_value"][0] < 0.05 for frame in frames) <= 1


@pytest.mark.parametrize("linked_by", [None, ["state", "year"]])
def test_the_direction_within_units_allows_for_a_few_years_too(linked_by):
    frame = shared_fall(7, -1, 0)
    assert slope(frame, "y ~ x + C(state)") > 4 and slope(frame, "y ~ x + C(state) + C(year)") < -4
    test = pc.independence(frame, "x", "y", "state", linked_by=linked_by)
    assert test.direction.startswith(
        "Within each “state”, with “year” allowed for, higher “x” goes with lower"
    )
    assert "year" in test.linked_by


def test_before_and_after_is_still_compared_within_units():
    frame = shared_fall(2, 0, 0).assign(x=lambda f: labels(f["year"] > 1990))
    assert pc.independence(frame, "x", "y", "state").verdict == "dependent"


def test_the_other_way_is_not_said_where_it_comes_from_the_scale():
    # Y grows by a share each year, so most where it is high, while X gains most where it is low.
    (frame, state, year), rng = panel(60, 12), np.random.default_rng(0)
    level, (x, y) = rng.normal(size=60)[state], rng.normal(size=(2, 720))
    frame = frame.assign(
        x=level * (3 - year / 15) + year / 5 + x / 2,
        y=np.exp(level / 2 + year / 8 + (x + y) / 30),
        z=labels(state % 2 > 0),
    )
    fixed = "~ x + C(state) + C(year)"
    assert slope(frame, f"y {fixed}") < -2 and slope(frame, f"np.log(y) {fixed}") > 4
    test = pc.independence(frame, "x", "y", "z")
    assert "higher “x” goes with higher “y”" in test.summary and "other way" not in test.summary


def test_the_other_way_is_said_where_every_scale_shows_it():
    (frame, state, year), rng = panel(60, 12), np.random.default_rng(0)
    level, (x, y) = 3 * rng.normal(size=60)[state], rng.normal(size=(2, 720))
    test = pc.independence(
        frame.assign(x=level + year / 3 + x, y=level + year / 3 - x / 4 + y), "x", "y", "year"
    )
    assert "it runs the other way" in test.summary
