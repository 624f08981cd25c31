"""A Markov decision process, from a log or from stated chances."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import checked, require_choice, require_whole
from probcore.dataset import Column, Table, as_dataset, count_codes, spell_number
from probcore.dataset.columns.measures import as_measure
from probcore.errors import ProbcoreError
from probcore.results import repeatable
from probcore.sequences import policies
from probcore.tables.scope import among_filled

_MOST_STATES = 200
_MOST_ACTIONS = 20
OUTCOME_COLUMNS = ["state", "action", "next state", "probability", "reward"]


@dataclass(frozen=True, eq=False)
class DecisionProcess:
    """Arrays are [state, action, next state]. An action that was never taken has no probability anywhere."""

    states: list[str]
    actions: list[str]
    transition: np.ndarray
    rewards: np.ndarray
    # From a log: the variance of each reward, and the rows per [state, action].
    reward_variances: np.ndarray | None = None
    counts: np.ndarray | None = None
    notes: Sequence[str] = ()
    among: str = ""  # how sentences begin where many rows of the log have a blank

    @classmethod
    @repeatable
    def fit(cls, data: Table, state: str, action: str, reward: str, next_state: str) -> "DecisionProcess":
        data, columns = as_dataset(data), [state, action, reward, next_state]
        if len(set(columns)) < 4:
            raise ProbcoreError("The state, action, reward and next state must be four different columns.")
        gains = as_measure(data[reward]).values
        rows = data.complete(columns)
        if not rows.any():
            raise ProbcoreError(
                "No row has a state, an action, a reward and a next state. Choose other columns."
            )
        sources, source_codes = _labels(data[state], rows, _MOST_STATES)
        targets, target_codes = _labels(data[next_state], rows, _MOST_STATES)
        actions, action_codes = _labels(data[action], rows, _MOST_ACTIONS)
        if not set(sources) & set(targets) and len(sources) > 1:
            raise ProbcoreError(
                f"{phrases.names([state, next_state])} share no value, so they do not name the same states."
            )
        states = list(dict.fromkeys([*sources, *targets]))
        codes = [source_codes, action_codes, pd.Index(states).get_indexer(targets)[target_codes]]
        sizes, gains = [len(states), len(actions), len(states)], gains[rows]
        weights = np.ones(len(gains)) if data.weights is None else data.weights[rows].astype(float)
        counts = count_codes(codes, sizes, weights)
        means = count_codes(codes, sizes, weights * gains) / np.maximum(counts, 1)
        squares = count_codes(codes, sizes, weights * (gains - means[tuple(codes)]) ** 2)
        lost = data.n - weights.sum()
        notes = [f"Left out: {phrases.counted(lost, 'row')} with a blank."] if lost else []
        transition = counts / np.maximum(counts.sum(2, keepdims=True), 1)
        tried = counts.sum(2).astype(np.int64)
        variances = squares / np.maximum(counts, 1)
        return cls(states, actions, transition, means, variances, tried, notes, among_filled(data, columns))

    @classmethod
    @repeatable
    def from_outcomes(cls, outcomes: Sequence[Sequence[Any]]) -> "DecisionProcess":
        """From rows of state, action, next state, probability and reward."""
        table = _outcome_table(outcomes)
        states = list(pd.unique(pd.concat([table["state"], table["next state"]])))
        actions = list(table["action"].unique())
        if len(states) > _MOST_STATES or len(actions) > _MOST_ACTIONS:
            raise ProbcoreError(
                f"The limit is {_MOST_STATES} states and {_MOST_ACTIONS} actions. Merge some."
            )
        axes = [states, actions, states]
        codes = [pd.Index(axis).get_indexer(table[name]) for axis, name in zip(axes, table, strict=False)]
        sizes, chances = [len(axis) for axis in axes], table["probability"].to_numpy(float)
        transition = count_codes(codes, sizes, chances)
        earned = count_codes(codes, sizes, chances * table["reward"].to_numpy(float))
        rewards = earned / np.where(transition > 0, transition, 1)
        return cls(states, actions, transition / np.maximum(transition.sum(2, keepdims=True), 0.5), rewards)

    @repeatable
    def solve(self, discount: float = 0.9, method: str = "policy", least_rows: int = 10) -> policies.Policy:
        """The best action in each state, by "policy" or "value" iteration.

        An action logged fewer than `least_rows` times is chosen only where no other has been logged more.
        """
        checked("The discount", discount, 0, 0.999)
        require_choice(method, "method", policies.METHODS)
        require_whole(least_rows, "The least number of rows", 1, 10**9)
        return policies.solve(self, discount, method, least_rows)

    @property
    def summary(self) -> str:
        states = phrases.counted(len(self.states), "state")
        return f"{self.among}{states} and {phrases.counted(len(self.actions), 'action')}."

    def to_frame(self) -> pd.DataFrame:
        cells = state, action, target = np.nonzero(self.transition)
        states, actions = np.array(self.states, object), np.array(self.actions, object)
        columns = states[state], actions[action], states[target], self.transition[cells], self.rewards[cells]
        return pd.DataFrame(dict(zip(OUTCOME_COLUMNS, columns, strict=True)))


def _labels(column: Column, rows: np.ndarray, most: int) -> tuple[list[str], np.ndarray]:
    """Values as they are, never binned: two columns of states would get different bins."""
    codes, places = pd.factorize(column.places[rows], sort=True)
    if len(places) > most:
        raise ProbcoreError(
            f"{phrases.quoted(column.name)} has {len(places):,} different values, and the limit is {most}. "
            "Choose a column of a few labels."
        )
    return [spell_number(value) if column.is_numeric else value for value in column.distinct[places]], codes


def _outcome_table(outcomes: Sequence[Sequence[Any]]) -> pd.DataFrame:
    if not len(outcomes) or any(not isinstance(row, list | tuple) or len(row) != 5 for row in outcomes):
        raise ProbcoreError(f"Give at least one row, each with its {phrases.listed(OUTCOME_COLUMNS)}.")
    table = pd.DataFrame(list(outcomes), columns=OUTCOME_COLUMNS)
    for name in OUTCOME_COLUMNS:
        if name in ("probability", "reward"):
            table[name] = pd.to_numeric(table[name], errors="coerce")
            lacking = ~np.isfinite(table[name])
        else:
            table[name] = table[name].astype(str).str.strip()
            lacking = table[name].fillna("") == ""
        if lacking.any():
            raise ProbcoreError(f"Row {lacking.argmax() + 1} has no {name}. Fill it in, or delete the row.")
    for (state, action), chances in table.groupby(["state", "action"], sort=False)["probability"]:
        if chances.min() < 0 or abs(chances.sum() - 1) > 0.0011:
            raise ProbcoreError(
                f"The probabilities of {phrases.quoted(action)} in {phrases.quoted(state)} are "
                f"{phrases.listed(f'{chance:g}' for chance in chances)}. They must be 0 or more and sum to 1."
            )
    return table
