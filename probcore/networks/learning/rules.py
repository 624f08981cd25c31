"""What the user knows beforehand: arcs that must be there, arcs that may not, and tiers."""

from collections.abc import Sequence
from dataclasses import dataclass

from probcore import phrases
from probcore.errors import ProbcoreError
from probcore.networks.graph import topological_order
from probcore.networks.learning.masks import members

Arcs = Sequence[Sequence[str]]
Tiers = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Rules:
    """For each column, as masks: the parents that it must have, and those that it may have."""

    required: list[int]
    allowed: list[int]

    @classmethod
    def free(cls, columns: int) -> "Rules":
        return cls([0] * columns, [(1 << columns) - 1 - (1 << child) for child in range(columns)])

    def precedence(self) -> tuple[list[int], list[int]]:
        """For each column, as masks: its ancestors and its descendants along required arcs."""
        before, columns = list(self.required), range(len(self.required))
        for middle in filter(self.required.__getitem__, columns):
            before = [mask | before[middle] if mask >> middle & 1 else mask for mask in before]
        after = [0] * len(before)
        for column in columns:
            for ancestor in members(before[column]):
                after[ancestor] |= 1 << column
        return before, after


def named_in(required: Arcs, forbidden: Arcs, tiers: Tiers) -> list[str]:
    for arc in (*required, *forbidden):
        if isinstance(arc, str) or len(arc) != 2:
            raise ProbcoreError(f"{phrases.quoted(arc)} is not an arc. Give each as a (from, to) pair.")
    if any(isinstance(tier, str) for tier in tiers):
        raise ProbcoreError(
            "Give the tiers as lists of columns, earliest first: [['age', 'sex'], ['income']]."
        )
    return list(dict.fromkeys(name for group in (*required, *forbidden, *tiers) for name in group))


def rules_for(names: Sequence[str], required: Arcs = (), forbidden: Arcs = (), tiers: Tiers = ()) -> Rules:
    """Bans on columns outside `names` ban nothing; a required arc needs both of its ends."""
    named_in(required, forbidden, tiers)
    place, rules = {name: i for i, name in enumerate(names)}, Rules.free(len(names))
    tier_of = _tier_numbers(tiers)
    backwards = [(a, b) for a in tier_of for b in tier_of if tier_of[a] > tier_of[b]]
    for parent, child in (*forbidden, *backwards):
        if parent in place and child in place:
            rules.allowed[place[child]] &= ~(1 << place[parent])
    topological_order({child: [a for a, b in required if b == child] for _, child in required})
    for parent, child in required:
        arc = f"The required arc {phrases.quoted(parent)} → {phrases.quoted(child)}"
        if absent := [name for name in (parent, child) if name not in place]:
            raise ProbcoreError(
                f"{arc} needs {phrases.names(absent)}, which the network lacks. Remove the arc."
            )
        if not rules.allowed[place[child]] >> place[parent] & 1:
            clash = "points to an earlier tier" if (parent, child) in backwards else "is also forbidden"
            raise ProbcoreError(f"{arc} {clash}. Drop one of the two rules.")
        rules.required[place[child]] |= 1 << place[parent]
    return rules


def _tier_numbers(tiers: Tiers) -> dict[str, int]:
    tier_of: dict[str, int] = {}
    for number, tier in enumerate(tiers):
        for name in tier:
            if tier_of.setdefault(name, number) != number:
                raise ProbcoreError(f"{phrases.quoted(name)} is in two tiers. Keep it in one.")
    return tier_of
