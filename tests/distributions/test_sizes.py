import numpy as np
import pandas as pd
import pytest
from scipy import special

import probcore as pc
from probcore.distributions import compare_groups, pool_per
from probcore.distributions.groups.sizes import size_column
from tests.distributions.regions import regions


def per(events, exposures):
    return pool_per(pd.DataFrame({"y": events, "e": exposures}), "y", "e")


def test_a_well_measured_giant_keeps_its_average_and_size_is_named():
    pooled = pc.pool_means(regions(), "deaths", group="region")
    first = pooled.ranked.iloc[0]
    assert first["mean"] == pytest.approx(first["raw"], rel=0.01)
    assert first["low"] < first["raw"] < first["high"]
    assert f"against a raw {first['raw']:,.0f}" in pooled.summary
    assert "“deaths” rises in step with “population”" in pooled.summary
    assert "in step with" in compare_groups(regions(), "deaths", "region", "north a", "north b").summary


def test_an_outcome_that_ignores_size_gets_no_caution():
    frame = regions().assign(deaths=np.random.default_rng(0).poisson(50, 120))
    pooled = pc.pool_means(frame, "deaths", group="region")
    assert not pooled.cautions and "ratios" not in " ".join(pooled.notes)


def test_per_head_the_riskiest_region_leads_and_not_the_largest():
    pooled = pool_per(regions(), "deaths", "population", "region")
    assert pooled.summary.startswith("“region” = “north c” has the highest “deaths” per 10,000 “population”")


def test_rates_per_exposure_match_weighted_draws_from_the_prior():
    events, exposures = np.array([2, 14, 30]), np.array([1.5, 2.25, 9.1])
    random, size = np.random.default_rng(0), 600_000
    mean, sigma = (events / exposures).max() * np.exp(random.logistic(size=size)), random.exponential(1, size)
    rate = random.gamma(sigma**-2, mean * sigma**2, (3, size)).T
    weights = special.softmax((special.xlogy(events, rate) - rate * exposures).sum(axis=1))
    groups = per(events, exposures).groups
    assert groups["mean"].tolist() == pytest.approx(weights @ rate, rel=0.015)
    assert groups["chance_best"].tolist() == pytest.approx(
        np.bincount(rate.argmax(axis=1), weights), abs=0.015
    )


@pytest.mark.parametrize("kind", ["counts", "amounts", "trials"])
def test_rows_that_differ_beyond_chance_widen_the_intervals(kind):
    random, group = np.random.default_rng(0), np.repeat(np.arange(150), 6)
    truth, exposure = random.lognormal(-4, 0.3, 150), np.ceil(random.lognormal(11, 1, 900))
    outcome = random.poisson(truth[group] * exposure * random.gamma(25, 1 / 25, 900))
    frame = pd.DataFrame({"g": group, "y": outcome + 0.5 * (kind == "amounts"), "e": exposure})
    groups = (pc.pool_rates if kind == "trials" else pool_per)(frame, "y", "e", "g").groups
    truth *= 1 if kind == "trials" else 100
    assert ((groups["low"] < truth) & (truth < groups["high"])).mean() == pytest.approx(0.95, abs=0.045)


def test_rates_per_exposure_from_counts_equal_those_from_rows():
    counts = regions().assign(times=np.arange(120) % 3)
    rows = counts.loc[counts.index.repeat(counts["times"])]
    found, expected = (
        pool_per(table, "deaths", "population", "region").groups
        for table in (pc.Dataset(counts, "times"), rows)
    )
    pd.testing.assert_frame_equal(found, expected, rtol=0.01, atol=0.01)


@pytest.mark.parametrize(
    ("events", "exposures", "message"),
    [
        ([3, 4], [2.5, 0], "In row 2, “y” is 4 but “e” is 0"),
        ([3, -4], [2.5, 1], "row 2 has -4"),
        ([0, 0], [2.5, 1], "0 in every row"),
        ([3.5, 4], [2.5, 1], "several rows each"),
    ],
)
def test_bad_exposures_are_refused_by_name(events, exposures, message):
    with pytest.raises(pc.ProbcoreError, match=message):
        per(events, exposures)


def counties(size="expected"):
    """Country A has the large counties, and B the high rate."""
    rng = np.random.default_rng(0)
    expected = rng.lognormal(np.repeat([3.6, 2.8], 60), 0.9)
    deaths = rng.poisson(expected * np.repeat([0.7, 0.9], 60))
    return pd.DataFrame({"country": np.repeat(["A", "B"], 60), "deaths": deaths, size: expected})


def test_an_expected_count_is_a_size():
    assert size_column(pc.Dataset(counties()), "deaths") == "expected"


def test_a_size_under_any_name_is_asked_about():
    table = counties("e_i")
    assert size_column(pc.Dataset(table), "deaths") is None
    assert "Is “e_i” a measure of size?" in pc.pool_means(table, "deaths", group="country").summary
    assert "Is “e_i” a measure of size?" in compare_groups(table, "deaths", "country", "A", "B").summary
    unrelated = table.assign(e_i=table["e_i"].sample(frac=1, random_state=0).to_numpy())
    assert "size" not in pc.pool_means(unrelated, "deaths", group="country").summary


@pytest.mark.parametrize("names", [("A", "B"), ("B", "A")])
def test_two_groups_compared_per_a_size_match_the_poisson_interval(names):
    table = counties()
    totals = table.groupby("country").sum()
    rates, variances = (totals["deaths"] / totals["expected"] ** power for power in (1, 2))
    result = compare_groups(table, "deaths", "country", *names, per="expected")
    assert result.leader_first == ("B", "A") and result.measure == "“deaths” per “expected”"
    assert result.estimates["raw"][:2].tolist() == pytest.approx(rates[list(names)].tolist())
    interval = rates["B"] - rates["A"] + np.array([-1.96, 1.96]) * np.sqrt(variances.sum())
    assert result.estimates.iloc[2][["low", "high"]].tolist() == pytest.approx(interval, abs=0.02)


def fleets(rates, seed=0):
    """Fleet A has served far longer than the others."""
    rng = np.random.default_rng(seed)
    service = rng.lognormal(np.repeat([9.5, 7, 7, 7], 12), 0.9).round()
    faults = rng.poisson(service * np.repeat(rates, 12) * rng.gamma(5, 1 / 5, 48))
    return pd.DataFrame({"fleet": np.repeat(list("ABCD"), 12), "service": service, "faults": faults})


@pytest.mark.parametrize("size", ["service", "hours"])
def test_a_loose_size_that_would_change_the_leader_is_asked_about(size):
    table = fleets([0.002, 0.012, 0.008, 0.01]).rename(columns={"service": size})
    question = f"Is “{size}” a measure of size? “faults” rises with it, and another group has the"
    assert f"{question} highest" in pc.pool_means(table, "faults", group="fleet").summary
    assert f"{question} lowest" in pc.pool_means(table, "faults", group="fleet", best="lowest").summary
    assert question in compare_groups(table, "faults", "fleet", "B", "A").summary


def test_a_loose_size_is_let_be_where_the_leader_stands_or_the_count_does_not_scale():
    table = fleets([0.002, 0.02, 0.004, 0.01])
    assert not compare_groups(table, "faults", "fleet", "B", "C").cautions
    years = table.assign(service=1980 + table["service"].rank())
    assert not pc.pool_means(years, "faults", group="fleet").cautions
    scores = table.assign(service=pd.qcut(table["service"], 10, labels=False) + 1)
    assert not pc.pool_means(scores, "faults", group="fleet").cautions
    amounts = table.assign(faults=table["faults"] + 0.5).rename(columns={"service": "hours"})
    assert not pc.pool_means(amounts, "faults", group="fleet").cautions
