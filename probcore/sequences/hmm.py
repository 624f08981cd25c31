"""The hidden Markov model (Rabiner 1989)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import require_shares, require_whole, seeded
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable
from probcore.sequences import baum_welch
from probcore.sequences.emissions import Categorical, Emission
from probcore.sequences.observations import Observations, observe
from probcore.sequences.trellis import Trellis

MOST_STATES = 10
_SEARCH_STEPS = 5_000
# The last climb stops after this many observations times states, so that a long series stays quick.
_CLIMB_BUDGET = 20_000_000


@dataclass(frozen=True, eq=False)
class HMM:
    """Every method takes one sequence, a list of sequences, or several end to end with their `lengths`."""

    initial: np.ndarray
    transition: np.ndarray
    emission: Emission
    # Of the values that it was fitted to; None for a model made by hand.
    log_likelihood: float | None = None
    bic: Mapping[int, float] = field(default_factory=dict)
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "initial", np.asarray(self.initial, float))
        object.__setattr__(self, "transition", np.asarray(self.transition, float))
        require_whole(len(self.emission.means), "The number of states", 1, 255)
        if (*self.initial.shape, *self.transition.shape) != (len(self.emission.means),) * 3:
            raise ProbcoreError("The start, transitions and emissions must have the same number of states.")
        require_shares(self.initial, "The starting chances")
        require_shares(self.transition, "Each row of transitions")

    @classmethod
    @repeatable
    def fit(
        cls,
        values: Any,
        states: int | None = None,
        emission: str | None = None,
        seed: int = 0,
        *,
        lengths: Any = None,
        progress: Progress | None = None,
    ) -> "HMM":
        """Baum-Welch with restarts. By default BIC chooses the states, and the values the emission."""
        seen, rng, report = observe(values, emission, lengths), seeded(seed), progress or (lambda done: None)
        if states is not None:
            require_whole(states, "The number of states", 1, MOST_STATES)
        _require_enough(seen, states)
        search = Trellis(seen.excerpt(_SEARCH_STEPS, rng))
        if states is None:
            fits = baum_welch.by_states(search, rng, lambda done: report(0.8 * done))
            fit, notes = _choose(search.seen, fits)
        else:
            fit, notes = baum_welch.best_of_starts(search, states, rng), []
            fits = [fit]
        if search.seen is not seen:
            notes.append(f"The search used a seeded sample of {search.size:,} steps; the last fit used all.")
        trellis = Trellis(seen)
        steps = int(np.clip(_CLIMB_BUDGET / (trellis.size * len(fit.initial)), 10, 500))
        initial = fit.initial if search.seen is seen else np.full(len(fit.initial), 1 / len(fit.initial))
        fit = baum_welch.evaluate(trellis, initial, fit.transition, fit.emission)
        fit = baum_welch.climb(trellis, fit, steps, 1e-10, lambda done: report(0.8 + 0.2 * done))
        bic = {len(tried.initial): tried.bic(search.seen.n) for tried in fits}
        fit = _in_rising_order(trellis, fit)
        return cls(fit.initial, fit.transition, fit.emission, fit.log_likelihood, bic, notes)

    @property
    def states(self) -> int:
        return len(self.initial)

    def score(self, values: Any, lengths: Any = None) -> float:
        """The natural log of the likelihood."""
        return self._read(values, lengths).score(self.initial, self.transition, self.emission)

    def posteriors(self, values: Any, lengths: Any = None) -> np.ndarray:
        """P(state | all the values): a row per step and a column per state."""
        return self._read(values, lengths).posteriors(self.initial, self.transition, self.emission)

    def viterbi(self, values: Any, lengths: Any = None) -> np.ndarray:
        """The single most likely path, with states counted from 0."""
        return self._read(values, lengths).viterbi(self.initial, self.transition, self.emission)

    def improve(self, values: Any, steps: int = 1, lengths: Any = None) -> "HMM":
        """The model after exactly `steps` more EM steps."""
        require_whole(steps, "The number of steps", 1, 10_000)
        trellis = self._read(values, lengths)
        fit = baum_welch.evaluate(trellis, self.initial, self.transition, self.emission)
        fit = baum_welch.climb(trellis, fit, steps, -np.inf)
        return HMM(fit.initial, fit.transition, fit.emission, fit.log_likelihood)

    @property
    def summary(self) -> str:
        described = phrases.listed(map(self.emission.describe, range(self.states)), MOST_STATES)
        return f"{phrases.counted(self.states, 'hidden state')}: {described}."

    def to_frame(self) -> pd.DataFrame:
        moves = {f"to state {state + 1}": self.transition[:, state] for state in range(self.states)}
        states = np.arange(1, self.states + 1)
        return pd.DataFrame({"state": states, **self.emission.columns(), "start": self.initial, **moves})

    def _read(self, values: Any, lengths: Any) -> Trellis:
        trellis = Trellis(observe(values, self.emission.name, lengths))
        never_given = isinstance(self.emission, Categorical) and not self.emission.probabilities.all()
        has_zeros = never_given or not (self.initial.all() and self.transition.all())
        if has_zeros and trellis.score(self.initial, self.transition, self.emission) == -np.inf:
            raise ProbcoreError("The model gives these values a probability of 0. Check its zero entries.")
        return trellis


def _require_enough(seen: Observations, states: int | None) -> None:
    if seen.n < (needed := 10 if states is None else 2 * states):
        raise ProbcoreError(
            f"{phrases.counted(seen.n, 'value')} cannot show hidden states; at least {needed} are needed."
        )
    if len(seen.values) == 1 and states != 1:
        raise ProbcoreError(
            f"Every value is {phrases.quoted(seen.values[0])}, so no states can be told apart."
        )


def _choose(seen: Observations, fits: list[baum_welch.Fit]) -> tuple[baum_welch.Fit, list[str]]:
    best = min(fits, key=lambda fit: fit.bic(seen.n))
    chosen = min(baum_welch.with_more_memory(seen, fits), key=lambda fit: fit.bic(seen.n))
    if chosen is not best:
        return chosen, [
            f"{len(best.initial)} states fit the spread of the values better, but say no more about what "
            "comes next."
        ]
    if len(chosen.initial) == baum_welch.MOST_STATES_TRIED:
        return chosen, [
            "BIC was still improving at the most states tried. A trend or a season does that: the states are "
            "then slices of a smooth change, which the Curves page shows better."
        ]
    return chosen, []


def _in_rising_order(trellis: Trellis, fit: baum_welch.Fit) -> baum_welch.Fit:
    order, was = np.argsort(fit.emission.means, kind="stable"), fit.expected
    expected = baum_welch.Expected(
        0.0, was.starts[order], was.moves[np.ix_(order, order)], was.emitted[order]
    )
    return baum_welch.evaluate(trellis, *baum_welch.maximise(trellis, expected))
