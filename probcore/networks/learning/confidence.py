"""How often each arc comes back on learning again from resampled rows."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from probcore import phrases
from probcore.arguments import require_whole, seeded
from probcore.dataset import Table, as_dataset
from probcore.errors import ProbcoreError
from probcore.networks.learning.equivalence import Arc
from probcore.networks.learning.learner import LearnedNetwork, cases_of
from probcore.networks.learning.resampling import FIRM, Votes, resample
from probcore.networks.learning.structure import working_cases
from probcore.results import Progress, repeatable

MOST_REPEATS = 500
_WORTH_LISTING = 0.5
_MOST_WORK = 300e6


@dataclass(frozen=True, eq=False)
class ArcConfidence:
    net: LearnedNetwork
    votes: Votes

    def confidence(self, arc: Arc) -> float:
        """The share of resamples in which the two columns are linked, either way round."""
        return self.votes.linked[frozenset(arc)] / self.votes.repeats

    def direction(self, arc: Arc) -> str:
        if arc in self._dictated:
            return "set by your rules"
        steady = self.votes.is_steady(arc)
        return "favoured by the data" if steady and arc not in self.net.undecided else "undecided"

    @cached_property
    def _dictated(self) -> set[Arc]:
        return self.net.recipe.dictated(self.net.arcs)

    @property
    def missed(self) -> list[Arc]:
        """Links that most resamples have and the network lacks."""
        own = set(map(frozenset, self.net.arcs))
        pairs = sorted(
            (min(pair), max(pair))
            for pair, times in self.votes.linked.items()
            if pair not in own and times > _WORTH_LISTING * self.votes.repeats
        )
        return [max((a, b), (b, a), key=self.votes.pointed.__getitem__) for a, b in pairs]

    @property
    def summary(self) -> str:
        if not (arcs := self.net.arcs):
            return self.net.summary
        firm = sum(self.confidence(arc) >= FIRM for arc in arcs)
        undecided = sum(self.direction(arc) == "undecided" for arc in arcs)
        return (
            f"{self.net.summary} Firm links, found again in at least {FIRM:.0%} of "
            f"{self.votes.repeats} resamples "
            f"of the rows: {firm} of {len(arcs)}. "
            f"Directions that the data cannot decide: {undecided} of {len(arcs)}."
        )

    @property
    def notes(self) -> tuple[str, ...]:
        rivals = phrases.listed(f"{phrases.quoted(a)} with {phrases.quoted(b)}" for a, b in self.missed)
        missed = [f"Most resamples also link {rivals}."] if rivals else []
        return (*self.net.notes, *missed)

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (
                *arc,
                self.confidence(arc),
                self.direction(arc) if arc in self.net.arcs else "not in the network",
                self.votes.pointed[arc] / self.votes.repeats,
                self.votes.pointed[arc[1], arc[0]] / self.votes.repeats,
            )
            for arc in (*sorted(self.net.arcs, key=self.confidence, reverse=True), *self.missed)
        ]
        return pd.DataFrame(rows, columns=["from", "to", "confidence", "direction", "this way", "other way"])


@repeatable
def arc_confidence(
    data: Table, net: LearnedNetwork, repeats: int = 50, seed: int = 0, progress: Progress | None = None
) -> ArcConfidence:
    """Learn `net` afresh, under its own rules, on each of `repeats` bootstrap resamples of `data`."""
    if not isinstance(net, LearnedNetwork):
        raise ProbcoreError("Only a network that was learned from data has a confidence. Learn one first.")
    require_whole(repeats, "The number of resamples", 1, MOST_REPEATS)
    recipe, rng = net.recipe, seeded(seed)
    if repeats * recipe.work > _MOST_WORK:
        raise ProbcoreError(
            f"{repeats} resamples of this network would take many minutes. Use fewer columns or resamples."
        )
    working = working_cases(
        cases_of(as_dataset(data), {name: net[name].states for name in recipe.names}), rng
    )
    if not working.n:
        raise ProbcoreError("The table has no rows to resample.")
    return ArcConfidence(net, resample(recipe, working, repeats, rng, progress))
