import numpy as np
import pandas as pd
import pytest

import probcore as pc


@pytest.fixture(scope="session")
def titanic():
    return pc.dataset.read_example("titanic")


@pytest.fixture(scope="session")
def survival(titanic):
    return pc.NaiveBayes.fit(titanic, "survived")


@pytest.fixture
def signals():
    """Two equal classes and independent unit normals, each with log odds of `shift` × (x − shift / 2)."""

    def simulate(n, shifts, seed=0):
        rng = np.random.default_rng(seed)
        y = rng.integers(2, size=n)
        x = rng.normal(size=(n, len(shifts))) + np.outer(y, shifts)
        return pd.DataFrame(x).add_prefix("v").assign(y=np.array(["no", "yes"])[y])

    return simulate
