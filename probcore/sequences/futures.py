"""Where a Markov chain leads: forecasts, the long run, absorption and simulated paths."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.errors import ProbcoreError

if TYPE_CHECKING:
    from probcore.sequences.chain import MarkovChain

_LEAST_ARRIVALS = 3
_FEWEST_COUNTED = 100
_MOST_LOOKUPS = 10_000_000
_TOO_SIMPLE = "The Markov property fails here: earlier steps matter too, so this can be far off."


@dataclass(frozen=True, eq=False)
class Forecast:
    """Each frame has a row per step, from 0, and a column per state."""

    probabilities: pd.DataFrame  # by the chain
    # What really followed the same start. Given, and preferred, where the chain is too simple.
    counted: pd.DataFrame | None
    notes: Sequence[str]
    among: str

    @property
    def chances(self) -> pd.DataFrame:
        if self.counted is None:
            return self.probabilities
        return self.counted.div(self.counted.sum(axis=1), axis=0)

    @property
    def summary(self) -> str:
        first, last = self.chances.iloc[0], self.chances.iloc[-1]
        basis = "" if self.counted is None else f", in the {self.counted.iloc[-1].sum():,} cases counted"
        return (
            f"{self.among}{phrases.counted(len(self.chances) - 1, 'step')} after "
            f"{phrases.quoted(first.idxmax())}, the chances are {_largest(last)}{basis}."
        )

    def to_frame(self) -> pd.DataFrame:
        figures = {"probability": self.chances.stack()}
        if self.counted is not None:
            figures |= {"count": self.counted.stack(), "by the chain": self.probabilities.stack()}
        return pd.DataFrame(figures).rename_axis(["step", "state"]).reset_index()


@dataclass(frozen=True, eq=False)
class LongRun:
    shares: pd.Series
    observed: pd.Series
    doubt: str | None
    notes: Sequence[str]
    among: str

    @property
    def summary(self) -> str:
        shares = _largest(self.shares)
        return self.among + (self.doubt or f"If these chances last, the long-run shares are {shares}.")

    def to_frame(self) -> pd.DataFrame:
        shares = pd.DataFrame({"long-run share": self.shares, "share seen": self.observed})
        return shares.rename_axis("state").reset_index()


@dataclass(frozen=True, eq=False)
class Absorption:
    """From each other state: the chance of each end, and the average steps of the paths that do end."""

    probabilities: pd.DataFrame
    steps: pd.Series
    summary: str
    notes: Sequence[str]

    def to_frame(self) -> pd.DataFrame:
        chances = self.probabilities.rename(columns=lambda end: f"P(reach {end})")
        return chances.assign(**{"average steps": self.steps}).rename_axis("from").reset_index()


@dataclass(frozen=True, eq=False)
class Simulation:
    path: pd.Series
    notes: Sequence[str]
    among: str

    @property
    def summary(self) -> str:
        steps = phrases.counted(len(self.path) - 1, "step")
        return (
            f"{self.among}One invented path of {steps} from {phrases.quoted(self.path.iloc[0])}. "
            f"Its steps are {_largest(self.path.value_counts(normalize=True))}."
        )

    def to_frame(self) -> pd.DataFrame:
        return self.path.rename_axis("step").reset_index(name="state")


def forecast(chain: "MarkovChain", start: int, steps: int) -> Forecast:
    rows = [np.eye(len(chain.states))[start]]
    for _ in range(steps):
        rows.append(rows[-1] @ chain.transition)
    probabilities = pd.DataFrame(rows, columns=chain.states)
    if steps == 1 or not chain.is_too_simple:
        return Forecast(probabilities, None, [], chain.among)
    counted = _followers(chain, start, steps)
    # Where sequences stop on reaching an end, those that are left to count are the survivors.
    if chain.absorbing or counted.sum(axis=1).min() < _FEWEST_COUNTED:
        return Forecast(probabilities, None, [_TOO_SIMPLE], chain.among)
    note = (
        "The Markov property fails here, so these are counted in the table. Multiplying the one-step chances "
        f"would give {_largest(probabilities.iloc[-1])}."
    )
    return Forecast(probabilities, counted, [note], chain.among)


def _followers(chain: "MarkovChain", start: int, steps: int) -> pd.DataFrame:
    """How often each state came 0, 1, ... `steps` after `start`, in the same sequence."""
    origins = np.flatnonzero(chain.steps == start)
    if len(origins) > (most := _MOST_LOOKUPS // steps):
        origins = np.sort(np.random.default_rng(0).choice(origins, most, replace=False))
    bounds = np.append(np.flatnonzero(chain.starts), len(chain.steps))
    room = bounds[np.searchsorted(bounds, origins, side="right")] - origins
    counts = [
        np.bincount(chain.steps[origins[room > ahead] + ahead], minlength=len(chain.states) + 1)[:-1]
        for ahead in range(steps + 1)
    ]
    return pd.DataFrame(counts, columns=chain.states)


def simulate(chain: "MarkovChain", start: int, steps: int, rng: np.random.Generator) -> Simulation:
    cumulative = chain.transition.cumsum(1)
    thresholds, path = (cumulative / cumulative[:, -1:]).tolist(), [start]
    for draw in rng.random(steps).tolist():
        path.append(bisect_right(thresholds[path[-1]], draw))
    states = pd.Series(pd.Categorical.from_codes(path, chain.states), name=chain.column)
    return Simulation(states, [_TOO_SIMPLE] * chain.is_too_simple, chain.among)


def long_run(chain: "MarkovChain") -> LongRun:
    transition, reach = chain.transition, _reachable(chain.transition)
    recurrent = (reach > reach.T).sum(1) == 0
    starts = chain.firsts / chain.firsts.sum()
    passing = starts[~recurrent] @ _visits(transition, ~recurrent)
    # The chance that each recurrent state is the first one reached.
    arrival = (starts + passing @ transition[~recurrent]) * recurrent
    shares, classes = np.zeros(len(transition)), np.unique(reach[recurrent], axis=0)
    for members in classes:
        within = transition[np.ix_(members, members)]
        stationary = np.linalg.solve((np.eye(len(within)) - within + 1).T, np.ones(len(within)))
        shares[members] = arrival[members].sum() * stationary
    notes = []
    if len(classes) > 1:
        notes.append("Where a sequence ends up depends on its start; the starts seen are used.")
    seen = chain.counts.sum(1) + chain.lasts
    return LongRun(
        pd.Series(shares / shares.sum(), chain.states),
        pd.Series(seen / seen.sum(), chain.states),
        _one_way_doubt(chain, recurrent),
        notes + [_TOO_SIMPLE] * chain.is_too_simple,
        chain.among,
    )


def absorption(chain: "MarkovChain", target: int | None) -> Absorption:
    states, transition = np.array(chain.states, object), chain.transition
    ends = np.isin(states, chain.absorbing) if target is None else np.arange(len(states)) == target
    if not ends.any():
        raise ProbcoreError("No state is absorbing: every one is sometimes left. Choose a state to reach.")
    leading = _reachable(transition)[:, ends].any(1) & ~ends
    if not leading.any():
        raise ProbcoreError(f"No other state was seen to lead to {phrases.names(states[ends], last='or')}.")
    visits = _visits(transition, leading)
    chances = np.clip(visits @ transition[np.ix_(leading, ends)], 0, 1).round(12)
    probabilities = pd.DataFrame(chances, states[leading], states[ends])
    steps = pd.Series(visits @ chances.sum(1) / np.maximum(chances.sum(1), 1e-300), states[leading])
    start = chain.latest if chain.latest in steps.index else steps.index[0]
    kind = f"Never left once reached: {phrases.names(states[ends])}. " if target is None else ""
    arrival = f"the chances of each are {_largest(probabilities.loc[start])}"
    if ends.sum() == 1:
        chance = phrases.percent(probabilities.loc[start].sum())
        arrival = f"the chance of reaching {phrases.names(states[ends])} is {chance}"
    wait = f"after {phrases.number(steps[start])} steps on average"
    summary = f"{chain.among}{kind}From {phrases.quoted(start)}, {arrival}, {wait}."
    if chain.is_too_simple:
        summary += f" {_TOO_SIMPLE}"
    notes = [doubt] if target is None and (doubt := _one_way_doubt(chain, ends)) else []
    if (stranded := ~leading & ~ends).any():
        notes.append(f"No path was seen from {phrases.names(states[stranded], last='or')}.")
    return Absorption(probabilities, steps, summary, notes)


def _one_way_doubt(chain: "MarkovChain", final: np.ndarray) -> str | None:
    """A series that drifts, or happens to stop in a new state, looks as if it could never go back."""
    left_behind = chain.counts[~final].sum()
    if (
        chain.counts[np.ix_(~final, final)].sum() >= _LEAST_ARRIVALS
        or left_behind <= 0.05 * chain.counts.sum()
    ):
        return None
    return (
        f"Too little data to say where this ends: it reached {phrases.names(np.array(chain.states)[final])} "
        f"fewer than {_LEAST_ARRIVALS} times and has not come back, which the chain takes to be for ever."
    )


def _visits(transition: np.ndarray, passing: np.ndarray) -> np.ndarray:
    """The fundamental matrix: expected visits to each passing state from each."""
    return np.linalg.inv(np.eye(passing.sum()) - transition[np.ix_(passing, passing)])


def _reachable(transition: np.ndarray) -> np.ndarray:
    return np.linalg.matrix_power((transition > 0) | np.eye(len(transition), dtype=bool), len(transition))


def _largest(shares: pd.Series) -> str:
    ranked = shares[shares > 0].sort_values(ascending=False, kind="stable")
    return phrases.listed(
        (f"{phrases.percent(share)} {phrases.quoted(state)}" for state, share in ranked.items()), 4
    )
