"""Which directions the data can decide: graphs with the same links and colliders fit all data alike."""

from collections.abc import Collection, Iterable
from itertools import combinations

Arc = tuple[str, str]


def reversible(arcs: Collection[Arc], fixed: Iterable[Arc] = ()) -> set[Arc]:
    """The arcs that point the other way in some equivalent graph that keeps `fixed` (Meek 1995)."""
    near: dict[str, set[str]] = {name: set() for arc in arcs for name in arc}
    parents: dict[str, set[str]] = {name: set() for name in near}
    for parent, child in arcs:
        near[parent].add(child)
        near[child].add(parent)
        parents[child].add(parent)
    colliding = {(a, b) for a, b in arcs if parents[b] - near[a] - {a}}
    decided = colliding | (set(fixed) & set(arcs))

    def is_forced(a: str, b: str) -> bool:
        into_b = {c for c in near[a] & near[b] if (c, b) in decided}
        return (
            any((c, a) in decided for c in near[a] - near[b] - {b})
            or any((a, c) in decided for c in into_b)
            or any(d not in near[c] for c, d in combinations(into_b, 2) if not {c, d} <= parents[a])
            or any((d, c) in decided for c in into_b for d in near[a] - near[b] - {b})
        )

    while forced := {arc for arc in arcs if arc not in decided and is_forced(*arc)}:
        decided |= forced
    return set(arcs) - decided


def structural_distance(first: Collection[Arc], second: Collection[Arc]) -> int:
    """The structural Hamming distance between two graphs' equivalence classes: pairs linked differently."""

    def marks(arcs: Collection[Arc]) -> set[Arc]:
        return set(arcs) | {(b, a) for a, b in reversible(arcs)}

    return len({frozenset(arc) for arc in marks(first) ^ marks(second)})
