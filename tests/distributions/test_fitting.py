import numpy as np
import pandas as pd
import pytest
from scipy import stats

import probcore as pc
from probcore.dataset import read_example
from probcore.distributions import fit_column
from probcore.distributions.starters import number_columns, shaped_column


def fit(values, **options):
    return fit_column(pd.DataFrame({"x": values}), "x", **options)


def test_horse_kicks_are_poisson_with_the_published_rate():
    fits = fit_column(read_example("horse_kicks"), "deaths")
    assert fits.best.distribution.to_dict() == {"family": "poisson", "rate": pytest.approx(0.61, abs=1e-9)}
    assert fits.verdict == "fits"
    assert fits.best.intervals["rate"] == pytest.approx((0.508, 0.725), abs=0.002)


@pytest.mark.parametrize(
    ("example", "column"),
    [("old_faithful", "eruptions"), ("old_faithful", "waiting"), ("seattle_weather", "precipitation")],
)
def test_two_peaks_or_a_spike_at_zero_fit_nothing(example, column):
    assert fit_column(read_example(example), column).summary.startswith("None of these families fits")


def test_estimates_and_aic_agree_with_scipy():
    values = np.random.default_rng(0).gamma(2.5, 40, 5_000)
    fits = fit(values).fits
    shape, _, scale = stats.gamma.fit(values, floc=0)
    assert fits["gamma"].distribution.parameters == pytest.approx(
        {"shape": shape, "rate": 1 / scale}, rel=1e-4
    )
    assert fits["gamma"].aic == pytest.approx(
        4 - 2 * stats.gamma.logpdf(values, shape, scale=scale).sum(), abs=0.01
    )
    assert fits["student_t"].log_likelihood >= stats.t.logpdf(values, *stats.t.fit(values)).sum() - 0.01
    assert [each.aic for each in fits.values()] == sorted(each.aic for each in fits.values())


def test_the_interval_for_a_normal_mean_is_students():
    values = [4.1, 5.3, 2.2, 6.8, 5.9, 3.5]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert fit(values).fits["normal"].intervals["mean"] == pytest.approx(expected, rel=2e-3)
    assert fit(values).verdict == "too few values to tell"


def test_tails_that_may_be_normal_leave_the_degrees_of_freedom_open():
    low, high = fit(stats.norm.ppf(np.linspace(0.002, 0.998, 300))).fits["student_t"].intervals["df"]
    assert 5 < low < 100 and high == np.inf


@pytest.mark.parametrize("step", [0.5, 1, 5])
def test_rounding_is_not_taken_for_misfit(step):
    values = np.round(np.random.default_rng(1).normal(170, 10, 3_000) / step) * step
    assert fit(values).fits["normal"].adequacy.verdict == "fits"


@pytest.mark.parametrize("doses", [[60, 75], [0.5, 1.5], [10, 20, 30]])
def test_a_few_set_values_are_no_rounded_curve(doses):
    assert fit(doses * 30).verdict == "does not fit"


def test_a_huge_sample_that_is_nearly_normal_is_called_close():
    values = np.random.default_rng(2).gamma(400, 1, 300_000) - 400
    assert fit(values, families=["normal"]).verdict == "close"


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_ranking_does_not_depend_on_the_unit(unit):
    values = np.random.default_rng(3).lognormal(1, 0.6, 400)
    names = ["normal", "gamma", "log_normal", "student_t", "exponential"]
    plain, scaled = (fit(each, families=names).ranking for each in (values, values * unit))
    assert scaled["aic_behind"].tolist() == pytest.approx(plain["aic_behind"].tolist(), abs=1e-3)


def test_a_table_of_counts_gives_the_fit_of_its_rows():
    counts = pd.DataFrame({"x": [0, 1, 2, 3, 4, 7, 9], "n": [109, 65, 22, 9, 4, 2, 0]})
    rows = fit(np.repeat(counts["x"], counts["n"]).to_numpy())
    pd.testing.assert_frame_equal(fit_column(pc.Dataset(counts, "n"), "x").to_frame(), rows.to_frame())
    huge = fit_column(pc.Dataset(counts.assign(n=counts["n"] * 10**10), "n"), "x").fits["poisson"]
    assert np.ptp(huge.intervals["rate"]) == pytest.approx(
        3.92 * (rows.observed.mean / 2.11e12) ** 0.5, rel=0.01
    )


def test_a_far_offset_does_not_let_rounding_win():
    assert fit(1e9 + np.random.default_rng(0).normal(size=500)).best.distribution.sd == pytest.approx(
        1, abs=0.1
    )


def test_blanks_and_infinities_are_left_out_and_counted():
    assert "2 rows" in fit([1.5, 2.5, 4.0, np.nan, np.inf, 3.2]).notes[0]


@pytest.mark.parametrize("values", [[7.0, 7.0], [3.5], [np.nan, np.nan], ["a", "b"]])
def test_a_column_with_nothing_to_fit_is_refused_by_name(values):
    with pytest.raises(pc.ProbcoreError, match="“x”"):
        fit(values)


def test_a_few_set_values_are_listed_and_do_not_open_the_page():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"dose": np.repeat([10, 15, 25], [150, 90, 60]), "age": rng.normal(60, 8, 300)})
    assert number_columns(pc.Dataset(table)) == ["age", "dose"]
    assert shaped_column(pc.Dataset(table[["dose"]])) is None
    summary = fit_column(table, "dose").summary
    assert "only 3 values: 10 (50.0%), 15 (30.0%) and 25 (20.0%)" in summary and "Uniform" not in summary
