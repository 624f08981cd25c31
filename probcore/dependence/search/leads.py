"""Which pairs to test in full, and given which third column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from probcore.dependence.search.screen import Thirds
from probcore.dependence.verdicts import NEGLIGIBLE

MOST_TRIED = 24
_MOST_FOURTHS = 3
# The screen's bins leave some of a link that the full test would take out.
_WORTH_TRYING = 0.55

Triple = tuple[str, str, str]


@dataclass(frozen=True, eq=False)
class Leads:
    """What the screen suggests testing, best first."""

    # By the kind of finding that each may give.
    by_kind: dict[str, list[Triple]]
    # How many (linked pair, third) combinations a reversal was sought in.
    looked_at: int
    columns: Sequence[str]
    effects: np.ndarray
    allowed: np.ndarray
    # By kind, where holding the third fixed may be all that makes the link.
    doubts: dict[str, np.ndarray]

    def is_doubtful(self, kind: str, x: str, y: str, third: str) -> bool:
        return kind in self.doubts and bool(self.doubts[kind][*map(self.columns.index, (third, x, y))])

    def effect(self, x: str, y: str) -> float:
        return float(self.effects[self.columns.index(x), self.columns.index(y)])

    def fourths(self, x: str, y: str, third: str) -> list[str]:
        """The other columns that go most with Y, if more than X does."""
        a, b = self.columns.index(x), self.columns.index(y)
        rivals = self.allowed[:, min(a, b), max(a, b)] & (self.effects[b] > self.effects[a, b])
        names = [self.columns[at] for at in np.argsort(-self.effects[b], kind="stable") if rivals[at]]
        return [name for name in names if name != third][:_MOST_FOURTHS]

    def in_turn(self) -> Iterator[tuple[str, Triple]]:
        """The kinds take turns, since the work may run out."""
        for place in range(MOST_TRIED):
            yield from ((kind, own[place]) for kind, own in self.by_kind.items() if place < len(own))


def leads_of(
    screen: Thirds,
    columns: Sequence[str],
    effects: np.ndarray,
    linked: np.ndarray,
    allowed: np.ndarray,
    doubts: dict[str, np.ndarray],
    outcome: str | None,
) -> Leads:
    """`effects` and `linked` are symmetric, and `allowed` and the `doubts` have the screen's axes.

    Leads beyond doubt go first, and among them the outcome's.
    """
    is_outcome = np.array([name == outcome for name in columns])
    # A third can only make or unmake a link if it goes with both ends.
    left = np.where(allowed & linked & linked[:, :, None] & linked[:, None, :], screen.left, 1)
    p = np.where(allowed & (~linked | (effects < NEGLIGIBLE / 2)), screen.p, 1)

    def ranked(merit: np.ndarray, doubt: np.ndarray | bool) -> list[Triple]:
        is_sound = ((merit > 0) & ~np.asarray(doubt)).any(0)
        merit = np.where(is_sound & doubt, 0, merit)
        best = merit.max(0)
        own = (is_outcome | is_outcome[:, None]) & (best > 0)
        order = np.lexsort((-best.ravel(), ~own.ravel(), ~is_sound.ravel()))[:MOST_TRIED]
        pairs = zip(*np.unravel_index(order, best.shape), strict=True)
        return [
            (columns[int(x)], columns[int(y)], columns[int(merit[:, x, y].argmax())])
            for x, y in pairs
            if best[x, y] > 0
        ]

    merits = {
        "reversal": -left * effects * (screen.p < 0.01),
        "hidden": -np.log(np.maximum(p * max(allowed.sum(), 1), 1e-300)),
        "explained": (effects >= NEGLIGIBLE) * effects * (_WORTH_TRYING - np.abs(left)),
    }
    by_kind = {kind: ranked(merit, doubts.get(kind, False)) for kind, merit in merits.items()}
    return Leads(by_kind, int((left < 1).sum()), columns, effects, allowed, doubts)
