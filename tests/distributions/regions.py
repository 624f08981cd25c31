import numpy as np
import pandas as pd


def regions():
    """Twelve regions over ten years. The last is far the largest, and the third has twice the risk."""
    random, region = np.random.default_rng(0), np.repeat(np.arange(12), 10)
    population = np.append(np.geomspace(3e5, 4e6, 11), 3e7)[region] * random.uniform(0.98, 1.02, 120)
    risk = np.where(region == 2, 4e-4, 2e-4) * random.gamma(100, 0.01, 120)
    columns = {
        "region": [f"north {'abcdefghijkl'[each]}" for each in region],
        "year": np.tile(np.arange(2000, 2010), 12),
        "rainfall": random.normal(50, 5, 120),
        "deaths": random.poisson(risk * population),
        "population": population,
    }
    return pd.DataFrame(columns)
