"""The outcome's links that would pass alone, but not allowing for the search."""

import pandas as pd

from probcore.dependence.result import IndependenceTest
from probcore.dependence.search.examiner import Examiner

_MOST_MISSES, _ENOUGH_FOUND = 3, 5
# Past the nearest, a miss is worth naming if chance would give fewer than this many as near.
_BY_CHANCE = 0.5


def nearest_tests(examiner: Examiner, unlinked: pd.DataFrame, found: int) -> list[IndependenceTest]:
    """The full tests of the outcome's pairs that came nearest to passing, nearest first.

    `found` is how many findings it already has.
    """
    if examiner.outcome is None or found >= _ENOUGH_FOUND:
        return []
    own = unlinked[unlinked[["x", "y"]].eq(examiner.outcome).any(axis=1) & (unlinked["p_value"] < 0.05)]
    own = own.sort_values("p_value", kind="stable").head(_MOST_MISSES)
    near = int((own["p_value"] * examiner.allowance.own_pairs < _BY_CHANCE).sum())
    own = own.head(near if found else max(near, 1))
    tests = (examiner.test(*examiner.oriented(x, y)) for x, y in zip(own["x"], own["y"], strict=True))
    return sorted((test for test in tests if test.verdict == "dependent"), key=lambda test: test.p_value)
