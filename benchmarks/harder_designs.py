"""Further simulation designs, of the kinds that analysts' files contain.

They are called like those of `calibration_designs`. In `LINKED_ROWS` the rows are not independent:
with ``dependent=False``, x and y are unrelated though both follow a date or a customer.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter

from benchmarks.calibration_designs import Sample, _draw, _labels, _sample


def skewed(rng: Generator, dependent: bool) -> Sample:
    """Log-normal x, y and confounder."""
    z, ex, ey = rng.normal(size=(3, 600))
    return _sample(np.exp(z + ex), np.exp(1.5 * z + ey + 0.15 * dependent * ex), z=np.exp(2 * z))


def tied(rng: Generator, dependent: bool) -> Sample:
    """Counts, with a confounder of some twenty values."""
    z = rng.poisson(12, 600)
    x = rng.poisson(z / 2)
    return _sample(x + 0.5, rng.poisson(z / 3 + 0.13 * dependent * x) + 0.5, z=z + 0.5)


def zero_heavy(rng: Generator, dependent: bool) -> Sample:
    """Amounts that are zero in most rows."""
    z, ex, ey = rng.normal(size=(3, 800))
    z = np.maximum(z - 0.3, 0)
    x, y = z + ex - 1.5, z + ey + 0.25 * dependent * ex - 1.5
    return _sample(np.expm1(np.maximum(x, 0)), np.expm1(np.maximum(y, 0)), z=z)


def rare_pair(rng: Generator, dependent: bool) -> Sample:
    """Two events of about 1.5% each, with nothing given."""
    x = rng.random(1500) < 0.015
    return _sample(_labels(x), _labels(rng.random(1500) < 0.015 + 0.15 * dependent * x))


def rare_outcomes(rng: Generator, dependent: bool) -> Sample:
    """Two rare events that follow a number."""
    z, ex, ey = rng.normal(size=1500), *rng.logistic(size=(2, 1500))
    x = z + ex > 4.2
    return _sample(_labels(x), _labels(z + ey + 1.6 * dependent * x > 4.2), z=z)


def rare_in_groups(rng: Generator, dependent: bool) -> Sample:
    """Two rare events whose rates differ among eight groups."""
    z = rng.integers(8, size=1200)
    x = rng.random(1200) < 0.006 * (z + 1)
    return _sample(
        _labels(x), _labels(rng.random(1200) < 0.006 * (z + 1) + 0.14 * dependent * x), z=_labels(z)
    )


def long_tails(rng: Generator, dependent: bool) -> Sample:
    """Forty levels of Zipf frequencies in x and y, with nothing given."""
    base = np.broadcast_to(-1.5 * np.log(np.arange(1, 41)), (500, 40))
    x = _draw(rng, base)
    return _sample(_labels(x), _labels(_draw(rng, base + 0.7 * dependent * np.eye(40)[x])))


def label_and_amount(rng: Generator, dependent: bool) -> Sample:
    """A label with rare levels against an amount that is nearly always zero."""
    x = _draw(rng, np.broadcast_to(-1.5 * np.log(np.arange(1, 13)), (600, 12)))
    return _sample(
        _labels(x), rng.lognormal(size=600) * (rng.random(600) < 0.05 + 0.15 * dependent * (x == 1))
    )


def two_amounts(rng: Generator, dependent: bool) -> Sample:
    """Two amounts that are zero in nine rows of ten, with nothing given."""
    x = rng.lognormal(size=200) * (rng.random(200) < 0.1)
    return _sample(x, rng.lognormal(size=200) * (rng.random(200) < 0.1 + 0.3 * dependent * (x > 0)))


def two_numbers(rng: Generator, dependent: bool) -> Sample:
    """Two heavy-tailed numbers in 60 rows, with nothing given."""
    ex, ey = rng.standard_t(2, size=(2, 60))
    return _sample(ex, ey + 0.4 * dependent * ex)


def several_numbers(rng: Generator, dependent: bool) -> Sample:
    """Five correlated numeric confounders, with a curve and a product."""
    z = rng.normal(size=(5, 800)) + 0.5 * rng.normal(size=800)
    shared, (ex, ey) = 0.5 * z.sum(0) + 0.3 * z[0] ** 2 + 0.4 * z[1] * z[2], rng.normal(size=(2, 800))
    return _sample(shared + ex, shared + ey + 0.16 * dependent * ex, **{f"z{i}": z[i] for i in range(5)})


def _own_slopes(rng: Generator, dependent: bool, groups: int) -> Sample:
    group, (z, ex, ey) = rng.integers(groups, size=600), rng.normal(size=(3, 600))
    shared = rng.normal(size=groups)[group] * z + rng.normal(size=groups)[group]
    return _sample(shared + ex, shared + ey + 0.18 * dependent * ex, group=_labels(group), z=z)


def own_slopes(rng: Generator, dependent: bool) -> Sample:
    """Thirty groups of about 20 rows, each with its own slope on a numeric confounder."""
    return _own_slopes(rng, dependent, 30)


def own_slopes_tiny(rng: Generator, dependent: bool) -> Sample:
    """The same with a hundred groups of about six rows."""
    return _own_slopes(rng, dependent, 100)


def sinusoid(rng: Generator, dependent: bool) -> Sample:
    """A confounder that acts through twelve cycles."""
    z, (ex, ey) = rng.random(600), rng.normal(size=(2, 600))
    shared = 1.5 * np.sin(24 * np.pi * z)
    return _sample(shared + ex, shared + ey + 0.18 * dependent * ex, z=z)


def three_way(rng: Generator, dependent: bool) -> Sample:
    """Three confounders that act only through their product."""
    a, b, c, ex, ey = rng.normal(size=(5, 600))
    return _sample(a * b * c + ex, a * b * c + ey + 0.18 * dependent * ex, a=a, b=b, c=c)


def chequerboard(rng: Generator, dependent: bool) -> Sample:
    """Two confounders that act through a pattern that no term of the adjustment has."""
    a, b, ex, ey = rng.normal(size=(4, 800))
    shared = 2 * np.sin(3 * a) * np.sin(3 * b)
    return _sample(shared + ex, shared + ey + 0.5 * dependent * ex, a=a, b=b)


def tight_confounder(rng: Generator, dependent: bool) -> Sample:
    """x and y are both nearly copies of the confounder."""
    z, ex, ey = rng.normal(size=(3, 600))
    return _sample(z + 0.05 * ex, z + 0.05 * (ey + 0.2 * dependent * ex), z=z)


def unequal_spread(rng: Generator, dependent: bool) -> Sample:
    """The confounder sets the spread of x and y, not their means."""
    z, ex, ey = rng.normal(size=(3, 600))
    return _sample(np.exp(z) * ex, np.exp(z) * (ey + 0.17 * dependent * ex), z=z)


def many_levels(rng: Generator, dependent: bool) -> Sample:
    """Twenty levels in x and y, given a number. The link lies in the rarer half of the levels."""
    z, slopes = rng.normal(size=(1500, 1)), np.linspace(-1, 1, 20)
    shared = z * slopes + 0.5 * (np.arange(20) % 2)
    x = _draw(rng, shared)
    y = _draw(rng, shared + 2.5 * dependent * np.eye(20)[x] * (np.arange(20) % 2 == 0))
    return _sample(_labels(x), _labels(y), z=z[:, 0])


def _dated(x: np.ndarray, y: np.ndarray, step: str = "D") -> Sample:
    return pd.DataFrame({"date": pd.date_range("2001-01-01", periods=len(x), freq=step), "x": x, "y": y}), []


def _shocks(rng: Generator, shape: tuple[int, ...], correlation: float) -> np.ndarray:
    ex, ey = rng.normal(size=(2, *shape))
    return np.array([ex, correlation * ex + np.sqrt(1 - correlation**2) * ey])


def random_walks(rng: Generator, dependent: bool) -> Sample:
    """Two random walks of 300 days."""
    return _dated(*_shocks(rng, (300,), 0.4 * dependent).cumsum(1))


def driven_walks(rng: Generator, dependent: bool) -> Sample:
    """Two random walks, given a number that moves both."""
    z = rng.normal(size=300)
    return _dated(*(_shocks(rng, (300,), 0.4 * dependent).cumsum(1) + 2 * z))[0].assign(z=z), ["z"]


def trends(rng: Generator, dependent: bool) -> Sample:
    """Two straight trends with noise."""
    return _dated(*(_shocks(rng, (300,), 0.3 * dependent) + np.linspace(0, 5, 300)))


def seasons(rng: Generator, dependent: bool) -> Sample:
    """Ten years of months, with a shared yearly cycle and growth."""
    month = np.arange(120)
    return _dated(
        *(_shocks(rng, (120,), 0.5 * dependent) + 2 * np.sin(np.pi * month / 6) + month / 40), step="MS"
    )


def drifting_labels(rng: Generator, dependent: bool) -> Sample:
    """Two labels that each stay put for weeks."""
    x, y = lfilter([1], [1, -0.95], _shocks(rng, (1000,), 0.6 * dependent)) > 0
    return _dated(_labels(x), _labels(y))


def busy_days(rng: Generator, dependent: bool) -> Sample:
    """Twenty rows a day, and each day has its own drifting level of x and of y."""
    day = rng.integers(60, size=1200)
    x, y = 0.4 * rng.normal(size=(2, 60)).cumsum(1)[:, day] + _shocks(rng, (1200,), 0.15 * dependent)
    return pd.DataFrame({"date": pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D"), "x": x, "y": y}), []


def repeated_customers(rng: Generator, dependent: bool) -> Sample:
    """Sixty customers with unequal numbers of rows, each with a level of x and of y."""
    customer = rng.choice(60, 900, p=rng.dirichlet(np.full(60, 2)))
    x, y = rng.normal(size=(2, 60))[:, customer] + _shocks(rng, (900,), 0.2 * dependent)
    return pd.DataFrame({"customer": _labels(customer), "x": x, "y": y}), []


def customer_labels(rng: Generator, dependent: bool) -> Sample:
    """Two labels that belong to the customer, repeated on each of ten rows."""
    customer = np.repeat(np.arange(150), 10)
    x, y = _shocks(rng, (150,), 0.4 * dependent)[:, customer] > 0
    return pd.DataFrame({"customer_id": customer, "x": _labels(x), "y": _labels(y)}), []


def panel(rng: Generator, dependent: bool) -> Sample:
    """Eight countries over 40 years, each with its own random walks about a shared trend."""
    x, y = (_shocks(rng, (8, 40), 0.4 * dependent) + 0.3).cumsum(2).reshape(2, -1)
    country, year = np.divmod(np.arange(320), 40)
    return pd.DataFrame({"country": _labels(country), "year": 1980 + year, "x": x, "y": y}), []


def short_panel(rng: Generator, dependent: bool) -> Sample:
    """Forty regions over five years, each with a level of x and of y."""
    region, year = np.divmod(np.arange(200), 5)
    x, y = rng.normal(size=(2, 40))[:, region] + 0.5 * _shocks(rng, (200,), 0.45 * dependent)
    return pd.DataFrame({"region": _labels(region), "year": 2010 + year, "x": x, "y": y}), []


def unnamed_groups(rng: Generator, dependent: bool) -> Sample:
    """About 200 small groups, under a name that does not say what they are."""
    group = rng.integers(200, size=1000)
    x, y = rng.normal(size=(2, 200))[:, group] + _shocks(rng, (1000,), 0.22 * dependent)
    return pd.DataFrame({"g": _labels(group), "x": x, "y": y}), []


def _trial(rng: Generator, dependent: bool, units: int = 60) -> pd.DataFrame:
    """Ten weighings of each animal, on one of three diets. Growth dwarfs the animals' own levels."""
    animal, week = np.divmod(np.arange(units * 10), 10)
    diet = animal * 3 // units
    level = rng.normal(size=units)[animal] + 1.1 * dependent * (diet == 1)
    y = 3 * week + level + 0.5 * rng.normal(size=len(week))
    frame = pd.DataFrame({"animal": 100 + animal, "week": week, "x": _labels(diet), "y": y})
    return frame[rng.random(len(frame)) < 0.97]


def growth_trial(rng: Generator, dependent: bool) -> Sample:
    """Diet against weight, given the week."""
    return _trial(rng, dependent), ["week"]


def unnamed_trial(rng: Generator, dependent: bool) -> Sample:
    """The same, with no name that tells of an identifier or a clock."""
    return _trial(rng, dependent).rename(columns={"animal": "Tier", "week": "Woche"}), ["Woche"]


def _masked(rng: Generator, dependent: bool, z: np.ndarray) -> pd.DataFrame:
    patient = np.arange(len(z)) // 10
    x, y = _shocks(rng, (50,), 0.5 * dependent)[:, patient] + 0.5 * rng.normal(size=(2, len(z))) + 8 * z
    return pd.DataFrame({"patient": _labels(patient), "x": x, "y": y})


def masked_by_number(rng: Generator, dependent: bool) -> Sample:
    """Each patient has a level of x and of y, which a given number hides."""
    z = rng.normal(size=500)
    return _masked(rng, dependent, z).assign(z=z), ["z"]


def masked_by_wave(rng: Generator, dependent: bool) -> Sample:
    """The same, hidden by a number that acts through a few cycles."""
    z = rng.normal(size=500)
    return _masked(rng, dependent, np.sin(3 * z) / 2).assign(z=z), ["z"]


def masked_by_label(rng: Generator, dependent: bool) -> Sample:
    """The same, hidden by five tasks that every patient does twice."""
    z = np.arange(500) % 5
    return _masked(rng, dependent, z).assign(z=_labels(z)), ["z"]


def masked_walks(rng: Generator, dependent: bool) -> Sample:
    """Two random walks, hidden by large differences between the products of each day."""
    z = rng.integers(6, size=300)
    return _dated(*(_shocks(rng, (300,), 0.4 * dependent).cumsum(1) + 40 * z))[0].assign(z=_labels(z)), ["z"]


def given_the_unit(rng: Generator, dependent: bool) -> Sample:
    """Thirty states whose levels of x and y go together, each with its own walks, given the state."""
    state, year = np.divmod(np.arange(450), 15)
    x, y = _shocks(rng, (30, 15), 0.4 * dependent).cumsum(2).reshape(2, -1) + 4 * rng.normal(size=30)[state]
    return pd.DataFrame({"state": _labels(state), "year": 1990 + year, "x": x, "y": y}), ["state"]


def _stores(rng: Generator, x: np.ndarray, shared: np.ndarray) -> pd.DataFrame:
    """Eight stores with a few days missing. All have the same x on one day, and `shared` in their y."""
    store, day = np.divmod(np.arange(8 * len(x)), len(x))
    y = shared[day] + 3 * rng.normal(size=8)[store] + rng.normal(size=len(day))
    date = pd.Timestamp("2021-01-01") + pd.to_timedelta(day, "D")
    frame = pd.DataFrame({"branch": _labels(store), "date": date, "x": x[day], "y": y})
    return frame[rng.random(len(frame)) < 0.98]


def common_price(rng: Generator, dependent: bool) -> Sample:
    """A drifting price that all stores share, against their drifting sales, given the store."""
    return _stores(rng, *_shocks(rng, (100,), 0.5 * dependent).cumsum(1)), ["branch"]


def common_offer(rng: Generator, dependent: bool) -> Sample:
    """An offer that all stores run in spells of a few days."""
    x = (rng.random(100) < 0.25).cumsum() % 2
    return _stores(rng, _labels(x), 0.5 * rng.normal(size=100).cumsum() + 1.2 * dependent * x), []


def weekends(rng: Generator, dependent: bool) -> Sample:
    """Whether it is the weekend, against the stores' drifting sales."""
    x = np.arange(100) % 7 > 4
    return _stores(rng, _labels(x), 0.5 * rng.normal(size=100).cumsum() + 1.2 * dependent * x), ["branch"]


Design = Callable[[Generator, bool], Sample]

HARDER: dict[str, Design] = {
    design.__name__: design
    for design in (
        *(skewed, tied, zero_heavy, rare_pair, rare_outcomes, rare_in_groups, long_tails, label_and_amount),
        *(
            two_amounts,
            two_numbers,
            several_numbers,
            own_slopes,
            own_slopes_tiny,
            sinusoid,
            three_way,
            chequerboard,
        ),
        *(tight_confounder, unequal_spread, many_levels),
    )
}
LINKED_ROWS: dict[str, Design] = {
    design.__name__: design
    for design in (
        *(random_walks, driven_walks, trends, seasons, drifting_labels, busy_days),
        *(repeated_customers, customer_labels, panel, short_panel, unnamed_groups),
        *(growth_trial, unnamed_trial, masked_by_number, masked_by_wave, masked_by_label, masked_walks),
        *(given_the_unit, common_price, common_offer, weekends),
    )
}
