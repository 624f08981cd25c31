"""Pooling and fitting: speed, and the published figures."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import probcore as pc
from benchmarks.harness import REFERENCE_DATA, Row, duration, seconds, within
from probcore.dataset import read_example


def rows() -> Iterator[Row]:
    yield from _speed()
    baseball = read_example("baseball_1970")
    groups, later = (
        pc.pool_rates(baseball, "hits", "at_bats").groups,
        baseball["rest_of_season_average"].values,
    )
    ratio = ((groups["mean"] - later) ** 2).sum() / ((groups["raw"] - later) ** 2).sum()
    yield Row("1970 baseball: squared error, pooled ÷ raw", f"{ratio:.3f}", "", "under 0.4", ratio < 0.4)
    if REFERENCE_DATA.is_dir():
        yield from _published()
    else:
        yield Row("horse kicks, eight schools and rat tumours", "not run: the reference data is absent")


def _speed() -> Iterator[Row]:
    random = np.random.default_rng(0)
    trials = random.integers(10, 1_000_000, 1_000)
    counts = {"wins": random.binomial(trials, random.beta(5, 20, 1_000)), "trials": trials}
    data = pc.Dataset(
        pd.DataFrame({**counts, "y": random.normal(0, 2, 1_000), "se": random.uniform(0.5, 2, 1_000)})
    )
    yield within("pool the rates of 1,000 groups", seconds(partial(pc.pool_rates, data, "wins", "trials")), 1)
    yield within("pool the means of 1,000 groups", seconds(partial(pc.pool_means, data, "y", "se")), 1)

    values = random.standard_t(4, 200_000)
    fit = partial(pc.distributions.fit_column, pc.Dataset(pd.DataFrame({"x": values})), "x", ["student_t"])
    np.testing.assert_allclose(
        list(fit().best.distribution.parameters.values()), stats.t.fit(values), atol=2e-3
    )
    peer = seconds(partial(stats.t.fit, values), 1)
    yield Row("fit Student t, 200,000 values", duration(seconds(fit)), f"SciPy {duration(peer)}")
    column = pc.Dataset(pd.DataFrame({"x": random.gamma(3, 2, 2_000_000)}))
    yield within(
        "fit every family, 2M values", seconds(partial(pc.distributions.fit_column, column, "x"), 1), 5
    )


def _published() -> Iterator[Row]:
    models = json.loads((REFERENCE_DATA / "reference.json").read_text())["models"]
    kicks, schools, rats = (
        pc.read_csv(REFERENCE_DATA / models[name]["file"])
        for name in ("horse_kicks", "eight_schools", "rat_tumours")
    )
    coaching = pc.pool_means(schools, "effect", "std_error", mean_prior=(0, 5), spread_scale=5)
    for name, figure, ours in [
        ("horse_kicks", "rate", pc.distributions.fit_column(kicks, "deaths").best.distribution.mean),
        ("eight_schools", "mu", coaching.population_mean),
        ("eight_schools", "tau", coaching.spread),
        (
            "rat_tumours",
            "experiment_71",
            pc.pool_rates(rats, "tumours", "rats", prior="bda3").groups["mean"].iloc[-1],
        ),
    ]:
        published, tolerance = models[name]["published"][figure], models[name]["tolerance"]
        job, met = f"{name}: {figure}".replace("_", " "), abs(ours - published) <= tolerance
        yield Row(
            job,
            f"{ours:.4f}",
            f"R {models[name]['computed'][figure]:.4f}",
            f"{published} ± {tolerance:g}",
            met,
        )
