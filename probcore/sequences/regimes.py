"""A hidden Markov model of a table's column, with the state at every step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column, Table, as_dataset
from probcore.dataset.columns.measures import as_measure
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable
from probcore.sequences.chain import states_of
from probcore.sequences.hmm import HMM
from probcore.sequences.timeline import timeline

_MOST_STEPS = 200_000


@dataclass(frozen=True, eq=False)
class HiddenStates:
    model: HMM
    values: pd.Series
    times: pd.Series
    sequences: pd.Series | None
    starts: np.ndarray
    path: np.ndarray
    posteriors: np.ndarray
    notes: Sequence[str]
    among: str

    @property
    def summary(self) -> str:
        name, model = phrases.quoted(self.values.name), self.model
        if model.states == 1:
            finding = "shows no sign of switching between states" if len(model.bic) > 1 else "has one state"
            return f"{self.among}{name} {finding}: it is {model.emission.describe(0)} throughout."
        found = f"{self.among}{name} is described by {model.summary}"
        if self.starts.sum() > 1:
            return found
        now = self.posteriors[-1]
        # Half a move more of each kind, so that a state that has not been left yet is not taken as final.
        moves = model.transition * self.posteriors[:-1].sum(0)[:, None] + 0.5
        after = now @ (moves / moves.sum(1, keepdims=True))
        return (
            f"{found} The series most likely ends in state {now.argmax() + 1} "
            f"({phrases.percent(now.max())}), and the next step is in state {after.argmax() + 1} with chance "
            f"{phrases.percent(after.max())}."
        )

    def state_table(self) -> pd.DataFrame:
        """Each state's parameters, its share of the steps, and the average length of its runs on the path."""
        runs = self.path[self.starts | np.append(True, np.diff(self.path) != 0)]
        steps, stays = (np.bincount(states, minlength=self.model.states) for states in (self.path, runs))
        table = self.model.to_frame().drop(columns="start")
        table.insert(1, "share of steps", self.posteriors.mean(0))
        table.insert(2, "average stay", steps / np.maximum(stays, 1))
        return table

    def to_frame(self) -> pd.DataFrame:
        chances = pd.DataFrame(self.posteriors).rename(columns=lambda state: f"P(state {state + 1})")
        path = pd.Series(self.path + 1, name="hidden state")
        return pd.concat([self.sequences, self.times, self.values, path, chances], axis=1)


@repeatable
def hidden_states(
    data: Table,
    column: str,
    order: str | None = None,
    sequence: str | None = None,
    *,
    in_order: bool = False,
    states: int | None = None,
    emission: str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> HiddenStates:
    """Fit `HMM` to a column and decode it. `in_order` vouches for the file order of a sorted table."""
    data = as_dataset(data)
    line = timeline(data, column, order, sequence, in_order)
    rows, starts, notes = line.rows[-_MOST_STEPS:], line.starts[-_MOST_STEPS:].copy(), list(line.notes)
    starts[0] = True
    if len(rows) < len(line.rows):
        notes.append(f"Only the last {len(rows):,} of {len(line.rows):,} steps are used.")
    values = _values(data[column], rows, emission, notes)
    if blanks := int(values.isna().sum()):
        notes.append(
            f"Blank at {phrases.counted(blanks, 'step')}, where the state follows from its neighbours."
        )
    lengths = np.diff(np.flatnonzero(np.append(starts, True)))
    try:
        model = HMM.fit(values, states, emission, seed, lengths=lengths, progress=progress)
    except ProbcoreError as refusal:
        raise ProbcoreError(f"{phrases.quoted(column)}: {refusal}") from None

    def along(name: str) -> pd.Series:
        return data[name].to_series().iloc[rows].reset_index(drop=True)

    return HiddenStates(
        model,
        values,
        along(order) if order else pd.Series(rows + 1, name="row"),
        along(sequence) if sequence else None,
        starts,
        model.viterbi(values, lengths),
        model.posteriors(values, lengths),
        [*notes, *model.notes],
        line.among,
    )


def _values(column: Column, rows: np.ndarray, emission: str | None, notes: list[str]) -> pd.Series:
    if emission in ("poisson", "gaussian") or (emission is None and column.is_numeric):
        return pd.Series(as_measure(column).values_at(rows), name=column.name)
    labels, codes, grouping = states_of(column, rows)
    notes += grouping
    codes = np.where(codes == len(labels), -1, codes)
    return pd.Series(pd.Categorical.from_codes(codes, labels), name=column.name)
