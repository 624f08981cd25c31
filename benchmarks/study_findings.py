"""How often Findings reports anything on a table of independent noise.

python -m benchmarks.study_findings [runs]
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd

import probcore as pc
from probcore.dependence.scan import testable_columns


def noise_table(seed: int) -> pd.DataFrame:
    """From 50 to 3,000 rows of 3 to 16 unrelated columns of many kinds, a fifth of them with blanks."""
    rng = np.random.default_rng(seed)
    n, letters = int(50 * 60 ** rng.random()), np.array(list("abcdefghijklmnopqrst"), object)
    kinds = [
        lambda: rng.normal(size=n),
        lambda: rng.lognormal(0, 2, n),
        lambda: rng.poisson(2, n) + 0.5,
        lambda: rng.lognormal(size=n) * (rng.random(n) < 0.1),
        lambda: letters[rng.integers(rng.integers(2, 7), size=n)],
        lambda: letters[np.minimum(rng.zipf(1.8, n), 19)],
        lambda: letters[(rng.random(n) < 0.03) * 1],
    ]
    columns = [pd.Series(kinds[kind]()) for kind in rng.integers(len(kinds), size=rng.integers(3, 17))]
    gappy = [column.mask(rng.random(n) < 0.15) if rng.random() < 0.2 else column for column in columns]
    return pd.DataFrame({f"c{place}": column for place, column in enumerate(gappy)})


def false_alarms(runs: int, outcome: bool = False) -> Counter[str]:
    """The runs with any finding, counted by the kind of the first. `outcome` names the first column."""
    alarms = Counter[str]()
    for seed in range(runs):
        data = pc.Dataset(noise_table(seed))
        if found := pc.findings(data, outcome=next(iter(testable_columns(data)), None) if outcome else None):
            alarms[found[0].kind] += 1
    return alarms


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1000
    for outcome in (False, True):
        alarms, named = false_alarms(runs, outcome), "an" if outcome else "no"
        print(f"With {named} outcome, {alarms.total()} of {runs} noise tables had a finding: {dict(alarms)}")
