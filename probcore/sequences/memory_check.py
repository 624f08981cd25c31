"""How far back a series remembers, by the independence test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import dependence, phrases
from probcore.dataset import Dataset
from probcore.dependence.verdicts import strength
from probcore.errors import ProbcoreError

# A value that ignores the current one and heeds the one before is rare, and at 5% luck gives many more.
SURPRISE_LEVEL = 0.001


@dataclass(frozen=True, eq=False)
class MarkovCheck:
    """`verdict` is on the next value and the previous one: "dependent" means the chain is too simple."""

    column: str
    states: list[str]
    triples: np.ndarray
    verdict: str
    p_value: float
    effect: float
    notes: Sequence[str]
    among: str

    @property
    def fails(self) -> bool:
        """A long series shows dependence that is too small to matter, and that does not count."""
        return self.verdict == "dependent" and not is_slight(self.effect)

    @property
    def summary(self) -> str:
        return self.among + self._finding()

    def _finding(self) -> str:
        name = phrases.quoted(self.column)
        if self.verdict == "inconclusive":
            return (
                f"No clear sign that the {name} before the current one matters, though the data cannot rule "
                "it out."
            )
        if not self.fails:
            return f"The Markov property is close enough: the {name} before the current one adds little."
        return (
            f"The Markov property fails: the {name} before the current one matters too "
            f"({phrases.p_value(self.p_value)}). One-step chances hold on average, but multiplying them "
            "to look further ahead can be far off."
        )

    def to_frame(self) -> pd.DataFrame:
        """Each path of three steps that could follow a pair seen, beside what the chain expects."""
        by_pair, by_current = self.triples.sum(2), self.triples.sum(0)
        before, current, after = np.nonzero((by_pair[:, :, None] > 0) & (by_current > 0))
        states, counts = np.array(self.states, object), self.triples[before, current, after]
        return pd.DataFrame(
            {
                "previous": states[before],
                "current": states[current],
                "next": states[after],
                "count": counts,
                "n": by_pair[before, current],
                "given both": counts / by_pair[before, current],
                "given current": by_current[current, after] / by_current.sum(1)[current],
            }
        )


def check(column: str, states: list[str], triples: np.ndarray, among: str, remembers: bool) -> MarkovCheck:
    """`remembers` says whether the next value depends on the current one."""
    if not triples.any():
        raise ProbcoreError(
            "No sequence has three values running, which the check of the Markov property needs."
        )
    test = dependence.independence(
        _as_table(triples, ["previous", "current", "next"]), "next", "previous", given=["current"]
    )
    note = f"Tested on {phrases.counted(triples.sum(), 'run')} of three steps."
    is_luck = test.verdict == "dependent" and not remembers and test.p_value > SURPRISE_LEVEL
    verdict = "inconclusive" if is_luck else test.verdict
    return MarkovCheck(column, states, triples, verdict, test.p_value, test.effect, [note], among)


def is_slight(effect: float) -> bool:
    return strength(effect) == "tiny"


def next_on_current(counts: np.ndarray) -> dependence.IndependenceTest:
    return dependence.independence(_as_table(counts, ["current", "next"]), "next", "current")


def _as_table(counts: np.ndarray, names: list[str]) -> Dataset:
    cells = np.nonzero(counts)
    columns = {
        name: pd.Categorical.from_codes(codes, [f"state {code}" for code in range(len(counts))])
        for name, codes in zip(names, cells, strict=True)
    }
    return Dataset(pd.DataFrame({**columns, "count": counts[cells]}), counts="count")
