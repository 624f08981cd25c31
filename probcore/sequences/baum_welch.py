"""Fitting a hidden Markov model by EM from several starts, and choosing its number of states."""

from dataclasses import dataclass

import numpy as np

from probcore.results import Progress
from probcore.sequences.emissions import FAMILIES, Emission
from probcore.sequences.observations import Observations
from probcore.sequences.trellis import LEAST_CHANCE, Expected, Trellis

MOST_STATES_TRIED = 6
_STARTS = 10
_TRIAL_STEPS = 10
_FINALISTS = 2


@dataclass(frozen=True, eq=False)
class Fit:
    initial: np.ndarray
    transition: np.ndarray
    emission: Emission
    expected: Expected
    converged: bool = False

    @property
    def log_likelihood(self) -> float:
        return self.expected.log_likelihood

    def bic(self, n: int) -> float:
        parameters = len(self.initial) ** 2 - 1 + self.emission.free_parameters
        return float(parameters * np.log(n) - 2 * self.log_likelihood)


def evaluate(trellis: Trellis, initial: np.ndarray, transition: np.ndarray, emission: Emission) -> Fit:
    return Fit(initial, transition, emission, trellis.expect(initial, transition, emission))


def maximise(trellis: Trellis, expected: Expected) -> tuple[np.ndarray, np.ndarray, Emission]:
    """The M step. A state that is never left gets even chances, and one never used the overall values."""
    emitted = expected.emitted
    if (unused := emitted.sum(1) < 1e-9).any():
        emitted = np.where(unused[:, None], trellis.counts, emitted)
    emission = FAMILIES[trellis.seen.family].estimate(trellis.values, emitted, trellis.seen.least_sd)
    return _shares(expected.starts), _shares(expected.moves), emission


def climb(trellis: Trellis, fit: Fit, steps: int, tolerance: float, progress: Progress | None = None) -> Fit:
    """EM steps, until one gains less than `tolerance` in log-likelihood per observation."""
    for step in range(steps):
        previous, fit = fit, evaluate(trellis, *maximise(trellis, fit.expected))
        if fit.log_likelihood - previous.log_likelihood < tolerance * trellis.size:
            return Fit(fit.initial, fit.transition, fit.emission, fit.expected, converged=True)
        if progress:
            progress(step / steps)
    return fit


def best_of_starts(trellis: Trellis, states: int, rng: np.random.Generator) -> Fit:
    """A few steps from every start, then many from the most promising."""
    trials = [
        climb(trellis, _start(trellis, states, attempt, rng), _TRIAL_STEPS, 1e-6)
        for attempt in range(_STARTS if states > 1 else 1)
    ]
    trials.sort(key=lambda fit: -fit.log_likelihood)
    finalists = [climb(trellis, fit, 100, 1e-6) for fit in trials[:_FINALISTS]]
    return max(finalists, key=lambda fit: fit.log_likelihood)


def by_states(trellis: Trellis, rng: np.random.Generator, progress: Progress) -> list[Fit]:
    """Fits with 1, 2, ... states, until one more state no longer improves BIC."""
    n, fits = trellis.seen.n, [best_of_starts(trellis, 1, rng)]
    for states in range(2, min(MOST_STATES_TRIED, n // 5) + 1):
        fits.append(best_of_starts(trellis, states, rng))
        progress((states / MOST_STATES_TRIED) ** 2)
        if states > 2 and fits[-1].bic(n) >= min(fit.bic(n) for fit in fits[:-1]):
            break
    return fits


def with_more_memory(seen: Observations, fits: list[Fit]) -> list[Fit]:
    """The fits in which order matters more than in any smaller one, at BIC's price for the added moves.

    Extra states also fit the skew or long tails of independent values, and those are no regimes.
    """
    kept, record = fits[:1], 0.0
    for fit in fits[1:]:
        shares = _shares(fit.expected.emitted.sum(1))
        # The same states, drawn afresh at each step.
        mixed = np.logaddexp.reduce(fit.emission.log_density(seen.values) + np.log(shares)[:, None], axis=0)
        gain = fit.log_likelihood - np.maximum(mixed, -1e300) @ seen.counts
        if (net := 2 * gain - len(shares) * (len(shares) - 1) * np.log(seen.n)) > record:
            kept, record = [*kept, fit], net
    return kept


def _start(trellis: Trellis, states: int, attempt: int, rng: np.random.Generator) -> Fit:
    """Share the values among the states, by bands of size or at random. Most starts make states last."""
    seen = trellis.seen
    if seen.family == "categorical":
        membership = rng.dirichlet(np.full(states, 0.5), len(seen.values)).T + 0.01
    else:
        ranking = np.argsort(seen.values)
        rank = np.empty(len(ranking))
        rank[ranking] = (seen.counts[ranking].cumsum() - seen.counts[ranking] / 2) / seen.n
        if attempt % 3 == 2:  # states that differ in spread rather than level
            rank = np.abs(2 * rank - 1)
        cuts = np.sort(rng.random(states - 1)) if attempt > 2 else np.arange(1, states) / states
        membership = (np.searchsorted(cuts, rank) == np.arange(states)[:, None]) + 0.01
    emission = FAMILIES[seen.family].estimate(seen.values, membership * seen.counts + 1e-9, seen.least_sd)
    lasting = 0.8 * np.eye(states) + 0.2 / states
    transition = rng.dirichlet(np.ones(states), states) if attempt % 3 == 1 else lasting
    return evaluate(trellis, np.full(states, 1 / states), transition, emission)


def _shares(counts: np.ndarray) -> np.ndarray:
    counts = counts + LEAST_CHANCE
    return np.maximum(counts / counts.sum(-1, keepdims=True), LEAST_CHANCE)
