"""The Markov chain of a column: what follows what."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import require_choice, require_whole, seeded
from probcore.dataset import Column, Table, as_dataset, count_codes
from probcore.dependence import IndependenceTest
from probcore.errors import ProbcoreError
from probcore.intervals import wilson
from probcore.results import repeatable
from probcore.sequences import futures, memory_check
from probcore.sequences.timeline import timeline
from probcore.tables.scope import figures

MOST_STATES = 30
_OTHER = "(all others)"
_FEW_MOVES = 10
# A state counts as an end only when this many sequences stop there.
_LEAST_ENDINGS = 3


@dataclass(frozen=True, eq=False)
class MarkovChain:
    column: str
    states: list[str]
    counts: np.ndarray  # [from, to]
    triples: np.ndarray  # [before, from, to]
    firsts: np.ndarray  # how many sequences begin in each state
    lasts: np.ndarray
    reading_notes: Sequence[str]
    steps: np.ndarray  # the state at each step, and len(states) for a blank
    starts: np.ndarray  # which steps begin a sequence
    among: str  # how sentences begin where many rows are blank

    @classmethod
    @repeatable
    def fit(
        cls,
        data: Table,
        column: str,
        order: str | None = None,
        sequence: str | None = None,
        *,
        in_order: bool = False,
    ) -> "MarkovChain":
        """Count the moves within each sequence. `in_order` vouches for the file order of a sorted table."""
        data = as_dataset(data)
        line = timeline(data, column, order, sequence, in_order)
        states, codes, notes = states_of(data[column], line.rows)
        size, name = len(states), phrases.quoted(column)
        if size < 2:
            always = phrases.quoted(states[0]) if states else "blank"
            raise ProbcoreError(f"{name} is always {always}, so nothing changes. Choose another column.")
        previous = np.where(line.starts, size, np.roll(codes, 1))
        earlier = np.where(line.starts, size, np.roll(previous, 1))
        triples = count_codes([earlier, previous, codes], [size + 1] * 3)[:, :size, :size]
        if not triples.any():
            raise ProbcoreError(f"{name} never has values in two steps running, so no move can be counted.")
        filled = codes < size
        if blanks := int((~filled).sum()):
            notes.append(f"Moves into and out of {phrases.counted(blanks, 'blank')} are left out.")
        begins = np.append(True, np.diff(line.starts.cumsum()[filled]) > 0)
        firsts, lasts = (
            np.bincount(codes[filled][at], minlength=size) for at in (begins, np.roll(begins, -1))
        )
        steps, notes = codes.astype(np.uint8), [*line.notes, *notes]
        counts, among = triples.sum(0), line.among
        return cls(column, states, counts, triples[:size], firsts, lasts, notes, steps, line.starts, among)

    @cached_property
    def transition(self) -> np.ndarray:
        """P(to | from). A state with no moves out is an end if sequences stop there, else an average."""
        unseen = np.where(self._is_end[:, None], np.eye(len(self.states)), self.counts.sum(0))
        counts = np.where(self.counts.any(1, keepdims=True), self.counts, unseen)
        return counts / counts.sum(1, keepdims=True)

    @property
    def latest(self) -> str:
        """Where a forecast starts by default: the end of a single series, or the usual beginning of many."""
        return self.states[(self.lasts if self.lasts.sum() == 1 else self.firsts).argmax()]

    @property
    def absorbing(self) -> list[str]:
        """The states that are never left."""
        return [
            state for state, stay in zip(self.states, self.transition.diagonal(), strict=True) if stay == 1
        ]

    @cached_property
    def summary(self) -> str:
        return self.among + self._dependence()

    def _dependence(self) -> str:
        name, moves = phrases.quoted(self.column), phrases.counted(self.counts.sum(), "move")
        test = self.next_on_current
        further = " The one before that does matter." if not self.remembers and self.is_too_simple else ""
        if test.verdict == "negligible":
            return f"In {moves}, the current {name} says next to nothing about the next one.{further}"
        if test.verdict == "inconclusive":
            unclear = f"In {moves}, there is no clear sign that the next {name} depends on the current one."
            return unclear + further
        totals, overall = self.counts.sum(1, keepdims=True), self.counts.sum(0) / self.counts.sum()
        excess = (self.counts - totals * overall) / np.sqrt(np.maximum(totals * overall, 1))
        excess[np.diag(self.counts) == totals[:, 0]] = -np.inf  # that an end stays an end is no news
        source, target = np.unravel_index(excess.argmax(), excess.shape)
        chance, usual = (
            phrases.percent(float(p)) for p in (self.transition[source, target], overall[target])
        )
        degree = ", but only slightly" if memory_check.is_slight(test.effect) else ""
        text = (
            f"The next {name} depends on the current one{degree}. "
            f"After {phrases.quoted(self.states[source])} comes "
            f"{phrases.quoted(self.states[target])} {chance} of the time "
            f"({self.counts[source, target]:,} of {totals[source, 0]:,}), against {usual} overall."
        )
        if not self.among or self.steps.max() < len(self.states):
            return text
        leaving = np.count_nonzero((self.steps[:-1] == source) & ~self.starts[1:])
        share = figures(int(self.counts[source, target]), int(leaving))
        return f"{text} If a blank counts as no, it is {share}."

    @property
    def notes(self) -> list[str]:
        totals, states = self.counts.sum(1), np.array(self.states, object)
        remarks = [
            (self._is_end, "Sequences stop at {}, which is taken as final."),
            (
                (totals == 0) & ~self._is_end,
                "Nothing was seen after {}, so forecasts use the overall shares there.",
            ),
            ((totals > 0) & (totals < _FEW_MOVES), f"Too few moves to trust (under {_FEW_MOVES}) from {{}}."),
        ]
        found = [text.format(phrases.names(states[which])) for which, text in remarks if which.any()]
        return [*self.reading_notes, *found]

    def to_frame(self) -> pd.DataFrame:
        totals = self.counts.sum(1).repeat(len(self.states))
        low, high = wilson(self.counts.ravel(), totals)
        frame = pd.MultiIndex.from_product([self.states] * 2, names=["from", "to"]).to_frame(index=False)
        frame = frame.assign(count=self.counts.ravel(), n=totals, probability=self.transition.ravel())
        return frame.assign(low=low, high=high)[totals > 0].reset_index(drop=True)

    @repeatable
    def forecast(self, steps: int = 10, start: str | None = None) -> futures.Forecast:
        require_whole(steps, "The number of steps", 1, 1_000)
        return futures.forecast(self, self._place(start), steps)

    @repeatable
    def long_run(self) -> futures.LongRun:
        """The stationary distribution; of several, the one that the sequences' starts lead to."""
        return futures.long_run(self)

    @repeatable
    def absorption(self, target: str | None = None) -> futures.Absorption:
        """The chance and time to reach the absorbing states, or `target`."""
        return futures.absorption(self, None if target is None else self._place(target))

    @repeatable
    def simulate(self, steps: int = 100, start: str | None = None, seed: int = 0) -> futures.Simulation:
        require_whole(steps, "The number of steps", 1, 100_000)
        return futures.simulate(self, self._place(start), steps, seeded(seed))

    @repeatable
    def check(self) -> memory_check.MarkovCheck:
        """Test whether the next value is independent of the previous one, given the current one."""
        return self._check

    @property
    def remembers(self) -> bool:
        """Whether the next value clearly depends on the current one."""
        return self.next_on_current.verdict == "dependent"

    @property
    def is_too_simple(self) -> bool:
        """Whether the step before the current one matters too, so that multiplying the chances misleads."""
        return bool(self.triples.any()) and self._check.fails

    @cached_property
    def _check(self) -> memory_check.MarkovCheck:
        return memory_check.check(self.column, self.states, self.triples, self.among, self.remembers)

    @cached_property
    def next_on_current(self) -> IndependenceTest:
        return memory_check.next_on_current(self.counts)

    @property
    def _is_end(self) -> np.ndarray:
        return ~self.counts.any(1) & (self.lasts >= _LEAST_ENDINGS)

    def _place(self, state: str | None) -> int:
        state = self.latest if state is None else str(state)
        require_choice(state, "state", self.states)
        return self.states.index(state)


def states_of(column: Column, rows: np.ndarray) -> tuple[list[str], np.ndarray, list[str]]:
    """The levels that occur, with the rarest pooled; a code per row, len(levels) for a blank; and notes."""
    codes, name = column.codes[rows], phrases.quoted(column.name)
    counts = np.bincount(codes, minlength=len(column.levels) + 1)[:-1]
    occurring = np.count_nonzero(counts)
    pooled = bool(occurring > MOST_STATES)
    kept = np.sort(np.argsort(-counts, kind="stable")[: MOST_STATES - 1 if pooled else occurring])
    states = [*column.levels[kept], *[_OTHER] * pooled]
    recode = np.append(np.full(len(counts), len(kept)), len(states))
    recode[kept] = np.arange(len(kept))
    notes = [f"The {occurring - len(kept):,} rarest levels of {name} are pooled."] if pooled else []
    if column.is_numeric and len(column.levels) < len(column.distinct):
        notes.append(f"The states are the bins of {name}, which the Data page sets.")
    return states, recode[codes], notes
