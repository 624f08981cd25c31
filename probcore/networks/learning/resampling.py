"""Learning again from bootstrap resamples of the rows (Friedman, Goldszmidt and Wyner 1999)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from probcore.networks.learning.cases import Cases
from probcore.networks.learning.equivalence import Arc, reversible
from probcore.networks.learning.masks import members
from probcore.networks.learning.rules import Rules
from probcore.networks.learning.structure import Search
from probcore.results import Progress

FIRM = 0.85
# One missed link can turn many arcs, so a direction is held to a higher bar than a link.
_STEADY = 0.95
_SHAKES = 3


@dataclass(frozen=True)
class Recipe:
    """How a network was learned, so that it can be learned again on other rows."""

    # Sorted, so that the order of the table's columns changes nothing.
    names: list[str]
    rules: Rules
    method: str
    max_parents: int
    # Roughly the microseconds that the search took.
    work: float = 0.0

    def arcs(self, parents: list[int]) -> list[Arc]:
        return [
            (self.names[p], child)
            for child, mask in zip(self.names, parents, strict=True)
            for p in members(mask)
        ]

    def dictated(self, arcs: Iterable[Arc]) -> set[Arc]:
        """Those of `arcs` that the rules would not let point the other way."""
        place, rules = {name: i for i, name in enumerate(self.names)}, self.rules
        return {
            (a, b)
            for a, b in arcs
            if rules.required[place[b]] >> place[a] & 1 or not rules.allowed[place[a]] >> place[b] & 1
        }


@dataclass(frozen=True, eq=False)
class Votes:
    repeats: int
    # In how many resamples each pair was linked, and in how many the data decided on this direction.
    linked: Counter[frozenset[str]]
    pointed: Counter[Arc]

    def is_steady(self, arc: Arc) -> bool:
        """Whether nearly every resample that has the link points it this way."""
        return self.pointed[arc] >= _STEADY * max(self.linked[frozenset(arc)], 1)


def resample(
    recipe: Recipe, cases: Cases, repeats: int, rng: np.random.Generator, progress: Progress | None = None
) -> Votes:
    votes = Votes(repeats, Counter(), Counter())
    for done in range(repeats):
        weights = rng.multinomial(cases.n, cases.counts / cases.n)
        search = Search(recipe.rules, rng, recipe.method, recipe.max_parents, _SHAKES)
        arcs = recipe.arcs(search.parents(Cases(cases.sizes, cases.codes, weights).where(weights > 0)))
        votes.linked.update(map(frozenset, arcs))
        votes.pointed.update(set(arcs) - reversible(arcs, recipe.dictated(arcs)))
        if progress:
            progress((done + 1) / repeats)
    return votes
