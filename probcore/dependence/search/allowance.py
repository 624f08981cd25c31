"""How the chance of a false alarm is shared out among the tests of a search."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

# Each is divided among all the tests of its kind that could have been made (Bonferroni), and together
# they come to at most 0.05. Every other kind of finding needs a linked pair first, so it spends nothing.
_LEADING_PAIRS, _OTHER_PAIRS, _TRIPLES, BLANKS = 0.025, 0.01, 0.0075, 0.0075


@dataclass(frozen=True)
class Allowance:
    """The p-values that tests must come under. The pairs of an outcome are a family of their own."""

    columns: int
    outcome: str | None

    @property
    def own_pairs(self) -> int:
        return self.columns - 1

    @property
    def for_triple(self) -> float:
        return _TRIPLES / (self._pairs * (self.columns - 2))

    def for_pair(self, x: str, y: str) -> float:
        if self.outcome is None:
            return _LEADING_PAIRS / self._pairs
        if self.outcome in (x, y):
            return _LEADING_PAIRS / self.own_pairs
        return _OTHER_PAIRS / (self._pairs - self.own_pairs)

    def passed_by(self, pairs: pd.DataFrame) -> np.ndarray:
        return pairs["p_value"].to_numpy() < list(map(self.for_pair, pairs["x"], pairs["y"]))

    @property
    def _pairs(self) -> int:
        return self.columns * (self.columns - 1) // 2
