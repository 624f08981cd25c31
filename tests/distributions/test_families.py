"""One suite for every entry in the table of families, and the edges of the sliders."""

import contextlib
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import integrate

import probcore as pc
from probcore.distributions import FAMILIES, SOLVABLE, Distribution, distribution, fit_column, from_interval
from probcore.distributions.laws.stage import stage_for
from probcore.plots.distributions.curves import explorer


@pytest.fixture(params=FAMILIES)
def typical(request):
    return distribution(request.param, **FAMILIES[request.param].defaults)


def expectation(law, of):
    if law.family.discrete:
        return (of(np.arange(2_000)) * law.density(np.arange(2_000))).sum()
    return integrate.quad(lambda x: of(x) * law.density(x), *law.support)[0]


def test_sums_to_one_and_gives_its_stated_moments(typical):
    assert expectation(typical, lambda x: 1) == pytest.approx(1)
    assert expectation(typical, lambda x: x) == pytest.approx(typical.mean, abs=1e-7)
    assert expectation(typical, lambda x: (x - typical.mean) ** 2) == pytest.approx(typical.variance)


def test_moments_and_ranges_match_a_sample(typical):
    sample = typical.sample(200_000, seed=1)
    assert sample.mean() == pytest.approx(typical.mean, abs=4 * typical.sd / 200_000**0.5)
    assert sample.var() == pytest.approx(typical.variance, rel=0.05)
    low, high = typical.quantile([0.2, 0.6])
    inside = np.mean((sample >= low) & (sample <= high))
    assert typical.between(low, high).probability == pytest.approx(inside, abs=0.005)


def test_a_fit_recovers_its_parameters_and_is_accepted(typical):
    fits = fit_column(pd.DataFrame({"x": typical.sample(20_000, seed=2)}), "x")
    fit = fits.fits[typical.family.name]
    for name, truth in typical.parameters.items():
        low, high = fit.intervals[name]
        assert low <= fit.distribution.parameters[name] <= high
        assert fit.distribution.parameters[name] == pytest.approx(truth, abs=high - low)
        assert high - low < 0.25 * max(abs(truth), 0.2)
    assert fit.adequacy.verdict == "fits"
    assert fit.aic - fits.best.aic < 4


def test_it_is_rebuilt_from_its_description(typical):
    assert Distribution.from_dict(typical.to_dict()) == typical


def test_every_corner_of_the_sliders_draws_on_the_same_axes(typical):
    stage, family = stage_for(typical), typical.family
    for corner in itertools.product(*(slider[:2] for slider in stage.sliders.values())):
        values = dict(zip(stage.sliders, corner, strict=True))
        if family.ends and values["low"] >= values["high"]:
            continue
        shaded = distribution(family.name, **values).between(stage.left, stage.right, draws=30)
        figure = explorer(shaded, stage.axes, pinned=[typical])
        assert "nan" not in shaded.summary
        assert all(np.isfinite(trace.y).all() for trace in figure.data)
        assert figure.layout.yaxis.range == (0, stage.top)


@pytest.mark.parametrize(
    ("family", "parameters", "mean", "variance"),
    [
        ("geometric", {"p": 0.25}, 4, 12),
        ("negative_binomial", {"r": 3, "p": 0.25}, 9, 36),
        ("uniform", {"low": 2, "high": 8}, 5, 3),
        ("exponential", {"rate": 4}, 1 / 4, 1 / 16),
        ("gamma", {"shape": 3, "rate": 2}, 3 / 2, 3 / 4),
        ("log_normal", {"mu": 1, "sigma": 2}, math.e**3, (math.e**4 - 1) * math.e**6),
        ("student_t", {"df": 6, "centre": 1, "scale": 2}, 1, 6),
    ],
)
def test_parameters_mean_what_the_formula_says(family, parameters, mean, variance):
    law = distribution(family, **parameters)
    assert (law.mean, law.variance) == pytest.approx((mean, variance))


@pytest.mark.parametrize(
    ("family", "parameters", "value"),
    [
        ("binomial", {"n": 6, "p": 0}, 0),
        ("binomial", {"n": 6, "p": 1}, 6),
        ("poisson", {"rate": 0}, 0),
        ("bernoulli", {"p": 1}, 1),
        ("geometric", {"p": 1}, 1),
        ("negative_binomial", {"r": 2, "p": 1}, 0),
    ],
)
def test_d1_edge_values_put_all_mass_on_one_count(family, parameters, value):
    law = distribution(family, **parameters)
    assert law.density(value) == 1
    assert law.interval() == (value, value)
    assert set(law.sample(20)) == {value}
    assert law.summary.endswith(f"is always {value}.")
    assert max(pc.plots.figure(law).data[0].y) == 1


def test_d1_beta_densities_at_their_edges():
    assert distribution("beta", a=1, b=3).density(0) == pytest.approx(3)
    arcsine = distribution("beta", a=0.5, b=0.5)
    assert arcsine.density(0.5) == pytest.approx(2 / math.pi)
    assert 2 / math.pi < pc.plots.figure(arcsine).layout.yaxis.range[1] < 6


@pytest.mark.parametrize(
    ("family", "parameters", "message"),
    [
        ("normal", {"mean": 0, "sd": 0}, "sd must be a number above 0, not 0"),
        ("normal", {"mean": math.nan, "sd": 1}, "mean must be"),
        ("normal", {"mean": 0}, "takes “mean” and “sd”"),
        ("binomial", {"n": 2.5, "p": 0.5}, "n must be a whole number"),
        ("binomial", {"n": 5, "p": 1.2}, "p must be a number from 0 to 1, not 1.2"),
        ("uniform", {"low": 3, "high": 3}, r"low \(3\) must be below high \(3\)"),
        ("cauchy", {}, "no family “cauchy”"),
    ],
)
def test_bad_parameters_are_refused_by_name(family, parameters, message):
    with pytest.raises(pc.ProbcoreError, match=message):
        distribution(family, **parameters)


def test_a_far_tail_is_neither_rounded_to_zero_nor_called_certain():
    normal = distribution("normal", mean=0, sd=1)
    assert normal.between(10, 99).probability == pytest.approx(math.erfc(10 / 2**0.5) / 2, rel=1e-9, abs=0)
    assert "over 99.9%" in normal.between(-50, 50).summary


def test_quantiles_of_counts_match_scipy():
    shares = np.linspace(0.001, 0.999, 41)
    for name, family in FAMILIES.items():
        expected = family.call("ppf", family.defaults, shares)
        np.testing.assert_allclose(distribution(name, **family.defaults).quantile(shares), expected)


@pytest.mark.parametrize("name", FAMILIES)
def test_extreme_typed_values_are_drawn_or_refused(name):
    random, drawn = np.random.default_rng(0), 0
    for _ in range(25):
        values = {
            each: random.choice([1e-300, 1e-9, 0.01, 0.5, 1, 1, 1e6, 1e15, 1e100])
            for each in FAMILIES[name].defaults
        }
        with contextlib.suppress(pc.ProbcoreError):
            shaded = distribution(name, **values).between(0, 1, draws=30)
            assert pc.plots.figure(shaded).data and "nan" not in shaded.summary
            drawn += 1
    assert drawn


def test_a_cauchy_curve_has_no_mean():
    assert "no mean" in distribution("student_t", df=1, centre=0, scale=1).summary


@pytest.mark.parametrize("family", SOLVABLE)
@pytest.mark.parametrize(("low", "high", "chance"), [(10, 40, 0.9), (3, 900, 0.5), (1e6, 1.1e6, 0.99)])
def test_working_backwards_meets_both_ends(family, low, high, chance):
    low, high = (low / 2e6, high / 2e6) if family == "beta" else (low, high)
    law = from_interval(family, low, high, chance).distribution
    below, within = law.cdf([low - law.family.discrete, high])
    assert (below, 1 - within) == pytest.approx([(1 - chance) / 2] * 2, rel=1e-4)


def test_working_backwards_matches_the_closed_form():
    assert from_interval("normal", 10, 40).distribution.parameters == pytest.approx(
        {"mean": 25, "sd": 15 / 1.644853627}
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("log_normal", -1, 40), "only numbers above 0"),
        (("normal", 40, 10), "The high end must be a number above 40"),
        (("exponential", 10, 40), "cannot meet both ends"),
        (("negative_binomial", 100, 102), "No Negative binomial distribution"),
    ],
)
def test_a_range_that_a_family_cannot_meet_is_refused(arguments, message):
    with pytest.raises(pc.ProbcoreError, match=message):
        from_interval(*arguments)
