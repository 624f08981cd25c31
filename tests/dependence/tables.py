import numpy as np
import pandas as pd

import probcore as pc


def from_counts(counts):
    """A Dataset with columns x, y and, for three axes, z; `counts` is indexed [z,] x, y."""
    counts = np.array(counts, np.int64)
    places = np.indices(counts.shape).reshape(counts.ndim, -1)
    names = ["z", "x", "y"][-counts.ndim :]
    columns = {name: [f"{name}{i}" for i in own] for name, own in zip(names, places, strict=True)}
    return pc.Dataset(pd.DataFrame(columns).assign(n=counts.ravel()), counts="n")


def labels(codes):
    return np.array(list("abcdefghijklmnopqrstuvwxyz"))[np.asarray(codes, int)]


def mixed_table(seed, rows=400):
    """Every kind of column, with ties, blanks and some real links."""
    rng = np.random.default_rng(seed)
    base = rng.normal(size=rows)
    frame = pd.DataFrame(
        {
            "flag": labels(base + rng.normal(size=rows) > 0),
            "colour": labels(rng.integers(5, size=rows)),
            "rare": labels(np.minimum(rng.geometric(0.4, rows), 20)),
            "size": (base + rng.normal(size=rows)).round(1),
            "amount": np.maximum(rng.normal(size=rows) + base - 1, 0).round(2),
            "score": rng.normal(size=rows),
            "seldom": np.where(base > 0.6, rng.normal(size=rows), np.nan),
        }
    )
    frame.loc[rng.random(rows) < 0.1, "colour"] = None
    frame.loc[rng.random(rows) < 0.1, "size"] = np.nan
    return frame


def grouped(groups, rows, name="occupation"):
    """X and Y both differ from group to group."""
    rng = np.random.default_rng(0)
    group = rng.integers(groups, size=rows)
    x, y = rng.normal(size=(2, groups))[:, group] + rng.normal(size=(2, rows))
    return pd.DataFrame({name: [f"kind {g:03}" for g in group], "x": x, "y": y}), group
