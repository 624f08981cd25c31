"""The default curve against known ones: its error, its band, and the waves that it invents.

Run as `python -m benchmarks.study_curves [tables] [first seed]`.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit

from probcore.density import Curve


def skewed(rng, rows):
    return rng.lognormal(1.9, 0.6, rows)


def with_zeros(rng, rows):
    return rng.exponential(8, rows).round()


def heaped(rng, rows):
    """Days off in a fortnight: mostly none, and a second heap at the limit."""
    return np.where(rng.random(rows) < 0.85, 0, np.ceil(rng.lognormal(1.4, 1.3, rows)).clip(max=14))


def even(rng, rows):
    return rng.uniform(0, 20, rows)


# Each has its rows, X, true curve, and the noise of a number Y; None for yes or no.
DESIGNS = {
    "yes/no, skewed X, logistic in log X": (300, skewed, lambda x: expit(1.3 * np.log(x) - 4.2), None),
    "yes/no, skewed X, levels off": (300, skewed, lambda x: 0.03 + 0.4 * expit(x - 7), None),
    "yes/no, skewed X, no link": (300, skewed, lambda x: 0.15 + 0 * x, None),
    "yes/no, skewed X, one hump": (600, skewed, lambda x: 0.1 + 0.4 * np.exp(-3 * np.log(x / 8) ** 2), None),
    "rare yes, X with zeros, logistic": (2_000, with_zeros, lambda x: expit(0.1 * x - 4.5), None),
    "yes/no, even X, steep": (300, even, lambda x: expit(x - 10), None),
    "yes/no, even X, straight": (300, even, lambda x: 0.1 + 0.03 * x, None),
    "yes/no, even X, real waves": (1_000, even, lambda x: 0.4 + 0.2 * np.sin(0.7 * x), None),
    "yes/no, skewed X, real waves": (2_000, skewed, lambda x: 0.4 + 0.2 * np.sin(0.7 * x), None),
    "number, skewed X, levels off": (300, skewed, lambda x: 2 * expit(x - 6), 1.0),
    "number, skewed X, straight": (300, skewed, lambda x: 0.15 * x, 1.0),
    "number, skewed X, real waves": (300, skewed, lambda x: np.sin(0.7 * x), 0.5),
    "number, X with zeros, plateau": (300, with_zeros, lambda x: 1.2 * (1 - np.exp(-x / 6)), 1.0),
    "number, X with zeros, faint line": (300, with_zeros, lambda x: 0.025 * x, 1.0),
    "number, heaped X, plateau": (3_000, heaped, lambda x: 1.35 * (1 - np.exp(-x / 6)), 1.5),
    "number, heaped X, straight": (3_000, heaped, lambda x: 0.1 * x, 1.5),
}


def turns(curve, least):
    """How often a curve turns back by more than `least`."""
    count, direction, low, high = -1, 0, curve[0], curve[0]
    for value in curve:
        low, high = min(low, value), max(high, value)
        if direction <= 0 and value - low > least:
            count, direction, high = count + 1, 1, value
        elif direction >= 0 and high - value > least:
            count, direction, low = count + 1, -1, value
    return max(count, 0)


def trial(design, seed):
    rows, draw, truth, noise = design
    rng = np.random.default_rng(seed)
    x = draw(rng, rows)
    y = rng.normal(truth(x), noise) if noise else np.where(rng.random(rows) < truth(x), "yes", "no")
    start = time.process_time()
    curve = Curve.fit(pd.DataFrame({"x": x, "y": y}), "x", "y")
    seconds = time.process_time() - start
    # Over the whole width of the chart, as the eye takes it, and not only where most rows are.
    grid = np.linspace(x.min(), x.max(), 200)
    band, true, least = curve.predict(grid), truth(grid), 0.15 * noise if noise else 0.05
    return {
        "false waves": turns(band["curve"].to_numpy(), least) > turns(true, least),
        "error": np.sqrt(np.mean((band["curve"] - true) ** 2)),
        "error at rows": np.sqrt(np.mean((np.interp(x, grid, band["curve"]) - truth(x)) ** 2)),
        "in band": np.mean((band["curve low"] <= true) & (true <= band["curve high"])),
        "seconds": seconds,
    }


def main(tables=40, first=1_000):
    results = {
        name: pd.DataFrame([trial(design, first + seed) for seed in range(tables)]).mean()
        for name, design in DESIGNS.items()
    }
    print(pd.DataFrame(results).T.round(3).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
