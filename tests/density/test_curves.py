import re

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.linear_model import LogisticRegression

import probcore as pc
from benchmarks import study_curves
from probcore.dataset import read_example
from probcore.density import Curve, suggest_columns
from probcore.density.curves import odds, process, tuning, turns

KERNEL = ConstantKernel(1.3) * RBF(0.4)


def scatter(rows, signal, noise, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random(rows)
    return pd.DataFrame({"x": x, "y": signal(x) + noise(rng, x)})


def bell(rng, x):
    return rng.normal(size=len(x))


@pytest.fixture
def tied():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 40).round(1)
    shape = process.Shape("smooth", KERNEL, None, np.zeros(1), np.array([0.09]), np.zeros((3, 2)))
    return shape, x, np.sin(3 * x) + rng.normal(0, 0.3, 40)


def peer_on(x, y):
    return GaussianProcessRegressor(KERNEL, alpha=0.09, optimizer=None).fit(x[:, None], y)


def test_pooled_rows_give_scikit_learns_posterior_and_leave_one_out_errors(tied):
    shape, x, y = tied
    posterior, grid = process.Posterior(shape, x, y, np.ones(40)), np.linspace(-1, 1, 9)
    for ours, theirs in zip(
        posterior.predict(grid), peer_on(x, y).predict(grid[:, None], return_cov=True), strict=True
    ):
        assert ours == pytest.approx(theirs, abs=1e-7)
    errors, variances = posterior.surprises()
    for row in range(40):
        mean, sd = peer_on(np.delete(x, row), np.delete(y, row)).predict([[x[row]]], return_std=True)
        assert (errors[row], variances[row]) == pytest.approx((y[row] - mean[0], sd[0] ** 2 + 0.09), abs=1e-6)


def test_the_evidence_and_its_gradient_are_right(tied):
    _, x, y = tied
    rows, scales = tuning.pool(x, y, np.ones(40)), np.array([1, 1, 1, 2.0])
    logs = np.log([1.3, 0.4, 1, 0.09]) * scales
    value = tuning.cost(logs, KERNEL, rows, 1.0, scales)[0]
    constant = 20 * np.log(2 * np.pi) + np.log(rows.counts).sum() / 2
    assert -value - constant == pytest.approx(peer_on(x, y).log_marginal_likelihood_value_)
    logs[2] = np.log(4)
    gradient = tuning.cost(logs, KERNEL, rows, 1.0, scales)[1]
    slope = optimize.approx_fprime(logs, lambda at: tuning.cost(at, KERNEL, rows, 1.0, scales)[0], 1e-6)
    assert gradient == pytest.approx(slope, abs=1e-4)


def test_mauna_loa_gets_its_trend_and_its_year():
    data = read_example("mauna_loa_co2")
    suggested = suggest_columns(data)
    curve = Curve.fit(data, suggested.x, suggested.y)
    assert curve.period == pytest.approx(365.25, rel=0.002)
    assert "rises" in curve.summary and "every year" in curve.summary
    assert curve.coverage().error < 0.5
    assert 0.92 < curve.coverage().share < 0.98
    may, october = curve.predict(["1990-05-15", "1990-10-01"])["curve"]
    assert 5 < may - october < 8


@pytest.mark.parametrize("seed", range(2))
def test_a_few_noisy_years_show_their_season(seed):
    assert "every year" in Curve.fit(read_example("seattle_weather"), "date", "temp_max", seed=seed).summary


def test_noisy_scatter_gives_the_curve_and_not_the_noise():
    curve = Curve.fit(scatter(1_000, lambda x: np.sin(6 * x), bell), "x", "y")
    table = curve.to_frame()
    assert np.sqrt(np.mean((table["curve"] - np.sin(6 * table["x"])) ** 2)) < 0.12
    assert "rises" in curve.summary and "then falls" in curve.summary


@pytest.mark.parametrize("rows", [15, 150, 600])
def test_pure_noise_is_called_so(rows):
    assert Curve.fit(scatter(rows, np.zeros_like, bell, rows), "x", "y").summary.startswith("No clear sign")


def test_the_band_follows_skewed_noise_that_grows():
    def noise(rng, x):
        return (0.1 + x) * (rng.exponential(size=len(x)) - 1)

    curve = Curve.fit(scatter(1_500, lambda x: 3 * x, noise), "x", "y")
    fresh = scatter(2_000, lambda x: 3 * x, noise, seed=1)
    band = curve.predict(fresh["x"])
    inside = fresh["y"].between(band["low"], band["high"])
    assert inside.groupby(fresh["x"] // (1 / 3)).mean().tolist() == pytest.approx([0.95] * 3, abs=0.04)


@pytest.mark.parametrize("kernel", ["smooth", "rough", "seasonal", "straight"])
def test_every_kernel_follows_an_exact_line(kernel):
    curve = Curve.fit(scatter(50, lambda x: 3 * x, lambda rng, x: 0), "x", "y", kernel)
    assert curve.predict([0.5])["curve"][0] == pytest.approx(1.5, abs=0.01)


def test_posterior_draws_fill_the_band_and_prior_draws_roam():
    curve = Curve.fit(read_example("old_faithful"), "eruptions", "waiting")
    after, before = curve.draws(100).curves, curve.draws(100, prior=True).curves
    inside = (after >= curve.band["curve low"].to_numpy()) & (after <= curve.band["curve high"].to_numpy())
    assert inside.mean() == pytest.approx(0.95, abs=0.03)
    assert before.std(0).mean() > 5 * after.std(0).mean()


def test_a_two_level_label_gives_a_share():
    rng = np.random.default_rng(0)
    dose = rng.integers(0, 21, 4_000)
    table = pd.DataFrame({"dose": dose, "cured": np.where(rng.random(4_000) < dose / 20, "yes", "no")})
    assert Curve.fit(table, "dose", "cured").predict([5, 15])["curve"].tolist() == pytest.approx(
        [0.25, 0.75], abs=0.04
    )


def test_counts_give_the_same_as_rows_and_may_be_huge():
    rows = read_example("old_faithful").frame.round(1)
    counts = rows.value_counts().reset_index()
    curve = Curve.fit(pc.Dataset(counts, counts="count"), "eruptions", "waiting")
    pd.testing.assert_frame_equal(curve.to_frame(), Curve.fit(rows, "eruptions", "waiting").to_frame())
    billions = pc.Dataset(counts.assign(count=counts["count"] * 10**9), counts="count")
    near_two = rows.loc[rows["eruptions"].between(1.8, 2.2), "waiting"].mean()
    assert Curve.fit(billions, "eruptions", "waiting").predict([2])["curve"][0] == pytest.approx(
        near_two, abs=0.5
    )


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (np.arange(20.0), [7.0] * 20, "“y” has fewer than 2"),
        ([7.0] * 20, np.arange(20.0), "“x” has fewer than 3"),
        ([1.5, 2, 3], [4.5, 5, 7], "Too few rows"),
        (np.arange(20.0), [np.nan] * 20, "blank"),
    ],
)
def test_refusals_name_the_cause(x, y, cause):
    with pytest.raises(pc.ProbcoreError, match=cause):
        Curve.fit(pd.DataFrame({"x": x, "y": y}), "x", "y")


def shops(seed, slope=0.0, count=40, visits=8):
    """Each shop has its own X and its own level of Y."""
    rng = np.random.default_rng(seed)
    shop = np.repeat(np.arange(count), visits)
    x = rng.random(count)[shop] + rng.normal(0, 0.005, len(shop))
    y = slope * x + rng.normal(size=count)[shop] + rng.normal(0, 0.1, len(shop))
    return pd.DataFrame({"shop_id": [f"S{number}" for number in shop], "x": x, "y": y})


def test_the_curve_does_not_trace_single_units():
    curves = [Curve.fit(shops(seed), "x", "y") for seed in range(5)]
    assert sum("No clear sign" in curve.summary for curve in curves) >= 4
    assert all("Rows of one “shop_id” are alike" in curve.notes[0] for curve in curves)
    assert "up and down" in Curve.fit(shops(0)[["x", "y"]], "x", "y").summary


def test_a_trend_across_units_is_still_found():
    assert "“y” rises" in Curve.fit(shops(0, slope=4), "x", "y").summary


def test_units_are_held_out_whole():
    pairs = Curve.fit(shops(0), "x", "y", "flat").pairs
    (trained, _, _), held, _ = pairs.split(64, np.random.default_rng(0))
    in_training = np.isin(pairs.scaled[0], trained)
    assert len(held) == 64 and not set(pairs.units.codes[held]) & set(pairs.units.codes[in_training])
    with pytest.raises(pc.ProbcoreError, match="Too few values of “shop_id”"):
        Curve.fit(shops(0, count=12), "x", "y").coverage()


def test_an_x_that_varies_within_units_keeps_every_row():
    table = shops(0).assign(x=np.tile(np.arange(8) / 7, 40))
    assert Curve.fit(table, "x", "y", "straight").pairs.units is None


def test_the_outcome_is_y_and_x_is_what_follows_it():
    penguins = read_example("penguins")
    suggested = suggest_columns(penguins, "body_mass_g")
    assert (suggested.x, suggested.y) == ("flipper_length_mm", "body_mass_g")
    assert suggest_columns(penguins, "sex").y == "sex"
    assert suggest_columns(penguins, "species") == suggest_columns(penguins)


def test_a_small_positive_x_is_not_rounded_to_zero():
    x = np.linspace(400_000, 30_000_000, 50)
    assert " at 0 " not in Curve.fit(pd.DataFrame({"x": x, "y": x / 1e4}), "x", "y").summary


def test_the_curve_follows_the_rows_average_when_units_differ_in_size():
    rng = np.random.default_rng(0)
    visits = np.repeat([40, 2], [30, 200])
    shop = np.repeat(np.arange(len(visits)), visits)
    x = rng.random(len(visits))[shop] + rng.normal(0, 0.005, len(shop))
    y = 10 * (visits[shop] > 2) + rng.normal(size=len(shop))
    curve = Curve.fit(
        pd.DataFrame({"shop_id": [f"S{n}" for n in shop], "x": x, "y": y}), "x", "y", "straight"
    )
    assert curve.pairs.units is not None
    assert curve.predict(x)["curve"].mean() == pytest.approx(y.mean(), abs=0.3)


def test_a_rare_share_uses_every_row_and_is_not_rounded_to_zero():
    rng = np.random.default_rng(0)
    x = rng.random(90_000)
    fraud = np.where(rng.random(len(x)) < 0.001 + 0.004 * x, "yes", "no")
    curve = Curve.fit(pd.DataFrame({"x": x, "fraud": fraud}), "x", "fraud", "straight")
    peer = LogisticRegression(C=np.inf, tol=1e-9).fit(x[:, None], fraud)
    line = peer.predict_proba([[0.1], [0.9], [0.01], [0.99]])[:, 1]
    assert curve.predict([0.1, 0.9])["curve"].tolist() == pytest.approx(line[:2], abs=0.0002)
    said = re.search(r"rises from about (0\.\d+)% at .* to (0\.\d+)%", curve.summary)
    assert [float(share) / 100 for share in said.groups()] == pytest.approx(line[2:], abs=0.0002)


def test_the_summary_names_only_values_that_a_coarse_x_has():
    rng = np.random.default_rng(0)
    month = rng.integers(1, 13, 6_000)
    sales = 500 - 150 * np.cos((month - 0.6) * np.pi / 5.5) + rng.normal(0, 300, len(month))
    summary = Curve.fit(pd.DataFrame({"month": month, "sales": sales}), "month", "sales").summary
    assert re.search(r"at 1 to \d+ at 6, then falls to \d+ at 1[12]\.$", summary)


def test_rows_without_a_unit_each_count_in_full():
    rng = np.random.default_rng(0)
    walk_ins = pd.DataFrame({"shop_id": None, "x": rng.random(200), "y": rng.normal(size=200)})
    units = Curve.fit(pd.concat([shops(0), walk_ins]), "x", "y", "flat").pairs.units
    assert sorted(np.bincount(units.codes)) == [1] * 200 + [8] * 40


def scores(seed, rows=40_000):
    """35 scores, each with a quirk of its own about a rising share."""
    rng = np.random.default_rng(seed)
    values, which = rng.uniform(-2, 2, 35), rng.choice(35, rows, p=rng.dirichlet(np.full(35, 2)))
    chance = (0.5 + 0.15 * values + rng.uniform(-0.2, 0.2, 35))[which]
    return pd.DataFrame({"score": values[which], "vote": np.where(rng.random(rows) < chance, "yes", "no")})


@pytest.mark.parametrize("seed", range(5))
def test_the_curve_does_not_chase_each_value_of_a_coarse_score(seed):
    curve = Curve.fit(scores(seed), "score", "vote")
    table = curve.to_frame()
    assert np.sqrt(np.mean((table["curve"] - 0.5 - 0.15 * table["score"]) ** 2)) < 0.06
    assert "rises" in curve.summary and "falls" not in curve.summary and "Single values" in curve.summary


def test_a_curve_between_the_means_does_not_overshoot_them():
    dose = np.repeat(np.arange(20), 1_000)
    chance = np.clip(0.07 * dose - 0.16 + 0.15 * (-1.0) ** dose, 0.1, 0.9)
    cured = np.where(np.tile(np.arange(1_000), 20) < np.round(1_000 * chance), "yes", "no")
    curve = Curve.fit(pd.DataFrame({"dose": dose, "cured": cured}), "dose", "cured", "straight")
    assert curve.predict([0, 19])["curve"].tolist() == pytest.approx([0.1, 0.9])


def test_only_a_time_has_a_season_unless_one_is_asked_for():
    table = scatter(400, lambda x: 3 * np.sin(16 * np.pi * x), bell)
    assert Curve.fit(table, "x", "y").period is None
    assert Curve.fit(table, "x", "y", "seasonal").period == pytest.approx(1 / 8, rel=0.02)
    assert Curve.fit(table.rename(columns={"x": "time"}), "time", "y").period == pytest.approx(
        1 / 8, rel=0.02
    )


def test_one_month_may_stand_out():
    month = np.repeat(np.arange(1, 13), 300)
    sales = 5 * (month == 7) + np.random.default_rng(0).normal(size=len(month))
    curve = Curve.fit(pd.DataFrame({"month": month, "sales": sales}), "month", "sales")
    assert curve.predict([6, 7])["curve"].tolist() == pytest.approx([0, 5], abs=0.2)


def test_a_curve_over_several_series_is_called_their_average():
    days = pd.date_range("2020-01-01", periods=100)
    table = pd.DataFrame({"date": np.tile(days, 3), "city": np.repeat(list("ABC"), 100)})
    table["heat"] = np.tile(np.arange(100), 3) / 10 + np.random.default_rng(0).normal(size=300)
    summary = Curve.fit(table, "date", "heat").summary
    assert "the average “heat” rises" in summary and "mixes 3 values of “city”" in summary
    assert "mixes" not in Curve.fit(table[:100], "date", "heat").summary


@pytest.mark.parametrize(
    ("design", "error"),
    [
        ("yes/no, skewed X, logistic in log X", 0.04),
        ("yes/no, skewed X, one hump", 0.05),
        ("yes/no, even X, real waves", 0.06),
        ("number, skewed X, levels off", 0.16),
        ("number, skewed X, real waves", 0.15),
    ],
)
def test_the_default_curve_has_the_true_curves_waves_and_no_others(design, error):
    trials = pd.DataFrame(study_curves.trial(study_curves.DESIGNS[design], seed) for seed in range(5))
    assert trials["false waves"].sum() <= 1
    assert trials["error at rows"].mean() < error and trials["in band"].mean() > 0.85


def test_a_share_and_its_evidence_match_numerical_integration():
    x, y = np.repeat([-1.0, 0.0, 1.0], 10), np.arange(30) < 4
    shape = process.Shape("flat", ConstantKernel(0.1), None, x[:1], np.ones(1), np.zeros((3, 2)), base=0.3)
    levels, step = np.linspace(-3, 3, 2_001, retstep=True)
    chance = special.expit(special.logit(0.3) + 3 * levels)
    joint = chance**4 * (1 - chance) ** 26 * np.exp(-(levels**2) / 0.2) / np.sqrt(0.2 * np.pi)
    posterior = odds.OddsPosterior(shape, x, y, np.ones(30))
    (mean,), ((variance,),) = posterior.predict(np.zeros(1))
    assert mean == pytest.approx(np.average(levels, weights=joint), abs=0.005)
    assert variance == pytest.approx(np.cov(levels, aweights=joint, ddof=0), rel=0.05)
    assert posterior.log_evidence == pytest.approx(np.log(joint.sum() * step), abs=0.02)


def test_only_waves_within_the_doubt_are_levelled():
    curve = np.array([0, 4, 3, 8, 1.0])
    assert turns.levelled(curve, np.ones(5)).tolist() == [0, 3.5, 3.5, 8, 1]
    assert turns.levelled(curve, np.full(5, 0.1)).tolist() == curve.tolist()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_share_on_a_skewed_x_agrees_with_its_chart_and_has_no_dot_for_a_lone_row(sign):
    rng = np.random.default_rng(0)
    x = rng.lognormal(1.9, 0.6, 300)
    table = pd.DataFrame({"x": sign * x, "y": np.where(rng.random(300) < x / (x + 20), "yes", "no")})
    curve = Curve.fit(table, "x", "y")
    pd.testing.assert_frame_equal(curve.predict(curve.to_frame()["x"]), curve.to_frame(), atol=1e-6)
    assert np.isfinite(curve.predict([-500, 500])).all(axis=None)
    assert np.bincount(curve.pairs.neighbourhoods(), curve.pairs.weights).min() >= 10


def test_a_plateau_beyond_a_heap_is_not_drawn_as_a_line():
    rng = np.random.default_rng(0)
    counts = np.array([4_000, 180, 110, 70, 45, 40, 17, 38, 17, 7, 12, 2, 6, 5, 190])
    truth = 0.2 + 1.4 * (1 - np.exp(-np.arange(15) / 5))
    x = np.repeat(np.arange(15), counts)
    # Single values stand off the curve, which lets a line pass its misses off as more of the same.
    means = truth * (1 + 0.15 * (-1) ** np.arange(15) * (counts < 150))
    curve = Curve.fit(pd.DataFrame({"x": x, "y": rng.poisson(means[x] * rng.gamma(1, 1, len(x)))}), "x", "y")
    end = curve.predict([14]).iloc[0]
    assert curve.kernel != "straight" and end["curve low"] < truth[14] < end["curve high"]


def test_the_band_holds_a_plateau_and_a_line_stays_a_line():
    plateaus, lines = (
        pd.DataFrame(study_curves.trial(study_curves.DESIGNS[design], 1_000 + seed) for seed in range(40))
        for design in ("number, heaped X, plateau", "number, heaped X, straight")
    )
    assert plateaus["in band"].mean() > 0.75 and lines["error"].mean() < 0.09
    assert not plateaus["false waves"].any() and not lines["false waves"].any()
