"""The best action in each state, by value iteration (Bellman 1957) or policy iteration (Howard 1960)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.intervals import Z95

if TYPE_CHECKING:
    from probcore.sequences.decisions import DecisionProcess

# Relative to the largest value possible: nearer than this, two actions tie and iteration stops.
_PRECISION = 1e-10


@dataclass(frozen=True, eq=False)
class Policy:
    """`choices` and `values` are by state. `options` has a row for every state and action that was tried."""

    choices: pd.Series
    values: pd.Series
    options: pd.DataFrame
    thin: list[tuple[str, str]]
    iterations: int
    notes: Sequence[str]
    among: str

    @property
    def summary(self) -> str:
        return self.among + self._advice()

    def _advice(self) -> str:
        plan = [
            f"{phrases.quoted(action)} when {phrases.quoted(state)}" for state, action in self.choices.items()
        ]
        if "rows" not in self.options:
            return f"The best plan is {phrases.listed(plan)}."
        unsure = self.options.loc[self.options["advice"] == "best guess", "state"]
        if len(unsure) == len(plan):
            return f"The log is too thin to be sure of any choice. The best guess is {phrases.listed(plan)}."
        caveat = f" The choice is not clear for {phrases.names(unsure)}." if len(unsure) else ""
        return f"On this log, the best plan is {phrases.listed(plan)}.{caveat}"

    def to_frame(self) -> pd.DataFrame:
        return self.options


@dataclass(frozen=True, eq=False)
class _Problem:
    transition: np.ndarray
    rewards: np.ndarray  # expected, by [state, action]
    allowed: np.ndarray
    discount: float

    @property
    def tolerance(self) -> float:
        return _PRECISION * np.abs(self.rewards).max() / (1 - self.discount)

    def worth(self, values: np.ndarray) -> np.ndarray:
        return self.rewards + self.discount * (self.transition @ values)

    def best_worth(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.allowed, self.worth(values), -np.inf).max(1)

    def greedy(self, values: np.ndarray) -> np.ndarray:
        """The first of the best actions, so that both methods break ties alike."""
        best = self.best_worth(values)[:, None]
        return (self.allowed & (self.worth(values) >= best - 10 * self.tolerance)).argmax(1)


def _value_iteration(problem: _Problem) -> tuple[np.ndarray, int]:
    """Stops when MacQueen's (1966) bounds on the remaining error meet."""
    values, sweeps, horizon = np.zeros(len(problem.rewards)), 0, problem.discount / (1 - problem.discount)
    while True:
        change = problem.best_worth(values) - values
        values, sweeps = values + change, sweeps + 1
        if horizon * np.ptp(change) <= problem.tolerance:
            return values + horizon * change.mean(), sweeps


def _policy_iteration(problem: _Problem) -> tuple[np.ndarray, int]:
    states, tried = np.arange(len(problem.rewards)), set()
    values = np.zeros(len(states))
    while (choices := problem.greedy(values)).tobytes() not in tried:
        tried.add(choices.tobytes())
        system = np.eye(len(states)) - problem.discount * problem.transition[states, choices]
        values = np.linalg.solve(system, problem.rewards[states, choices])
    return values, len(tried)


METHODS = {"policy": _policy_iteration, "value": _value_iteration}


def solve(process: "DecisionProcess", discount: float, method: str, least_rows: int) -> Policy:
    tried, counts = process.transition.sum(2) > 0, process.counts
    allowed = tried if counts is None else tried & (counts >= np.minimum(least_rows, counts.max(1))[:, None])
    # Where nothing was ever done the process ends: it stays there and earns nothing.
    ends, transition, allowed = np.flatnonzero(~tried.any(1)), process.transition.copy(), allowed.copy()
    transition[ends, 0, ends], allowed[ends, 0] = 1, True
    problem = _Problem(transition, (transition * process.rewards).sum(2), allowed, discount)
    values, iterations = METHODS[method](problem)
    values[ends] = 0
    states, actions = np.array(process.states, object), np.array(process.actions, object)
    state, action = np.nonzero(tried)
    worth, choices = problem.worth(values), problem.greedy(values)
    best = action == choices[state]
    options = pd.DataFrame({"state": states[state], "action": actions[action], "value": worth[tried]})
    options["advice"] = np.where(best, "best", "")
    notes, thin = list(process.notes), []
    if len(ends):
        notes.append(
            f"No action is taken in {phrases.names(states[ends], last='or')}, so rewards stop there."
        )
    if counts is not None:
        error, few = _standard_errors(process, values, discount), counts < least_rows
        chosen = np.arange(len(states)), choices
        near = worth[chosen][:, None] - worth < Z95 * np.hypot(error[chosen][:, None], error)
        near[chosen] = False
        unsure = (near & tried & ~few).any(1) | few[chosen]
        options.loc[few[tried], "advice"] = "too few rows"
        options.loc[best & unsure[state], "advice"] = "best guess"
        options = options.assign(**{"standard error": error[tried], "rows": counts[tried]})
        thin = [(states[s], actions[a]) for s, a in np.argwhere(few & tried.any(1, keepdims=True))]
        notes += _thin_notes(process, few & tried, ~tried & tried.any(1, keepdims=True), least_rows)
    plan = pd.Series(actions[action[best]], states[state[best]])
    return Policy(plan, pd.Series(values, states), options, thin, iterations, notes, process.among)


def _standard_errors(process: "DecisionProcess", values: np.ndarray, discount: float) -> np.ndarray:
    """Of each action's value, from the spread of its own rows, taking the values of next states as known."""
    assert process.counts is not None and process.reward_variances is not None
    returns = process.rewards + discount * values
    spread = (returns - (process.transition * returns).sum(2, keepdims=True)) ** 2 + process.reward_variances
    return np.sqrt((process.transition * spread).sum(2) / np.maximum(process.counts - 1, 1))


def _thin_notes(process: "DecisionProcess", few: np.ndarray, never: np.ndarray, least_rows: int) -> list[str]:
    def pairs(which: np.ndarray) -> str:
        return phrases.listed(
            f"{phrases.quoted(process.actions[action])} when {phrases.quoted(process.states[state])}"
            for state, action in np.argwhere(which)
        )

    notes = []
    if few.any():
        notes.append(
            f"Too few rows to trust (under {least_rows}), so chosen only as a last resort: {pairs(few)}."
        )
    if never.any():
        notes.append(f"Never tried, so not considered: {pairs(never)}.")
    return [
        *notes,
        "This assumes that nothing outside the state swayed both the action taken and its outcome.",
    ]
