"""How much two columns could seem linked merely by following the same clock or identifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from probcore import phrases
from probcore.dataset import Dataset
from probcore.dependence.statistics.conditional import WORTH_CHECKING
from probcore.dependence.statistics.evidence import Evidence, Remainders, chi_square_tail, widened
from probcore.dependence.statistics.variables import Variable, crossed, is_number, variable, weights_of
from probcore.dependence.ties.link import ENOUGH_CLUSTERS, HARMLESS, Link, telling_scores
from probcore.dependence.ties.shared_time import moves_both

_BEYOND_DOUBT = 1e-9
_REACH_MARGIN = 1.3


@dataclass(frozen=True, eq=False)
class Sharing:
    """What X and Y share through the links that both follow, per question."""

    inflation: np.ndarray
    # The most correlation that following the same links could give them.
    reach: np.ndarray
    # The part of the inflation that needs no reach, because it comes from many loosely knit groups.
    loose_inflation: np.ndarray

    @classmethod
    def through(cls, link: Link, first: np.ndarray, second: np.ndarray) -> "Sharing":
        inflation = np.atleast_1d(link.inflation(first, second))
        inflation, shares = np.where(inflation > HARMLESS, inflation, 1.0), (first.max(-1), second.max(-1))
        loose = (np.maximum(*shares) < 0.5) & (link.kind == "group") & (link.units.size >= ENOUGH_CLUSTERS)
        reach = (inflation > 1) * ~loose * _REACH_MARGIN * np.sqrt(shares[0] * shares[1])
        return cls(inflation, reach, np.where(loose, 2 * inflation - 1, 1.0))

    def __add__(self, other: "Sharing") -> "Sharing":
        loose = self.loose_inflation + other.loose_inflation - 1
        return Sharing(np.maximum(self.inflation, other.inflation), self.reach + other.reach, loose)

    def allowed_for(
        self, evidence: Evidence, n: np.ndarray | float, direct: bool
    ) -> tuple[Evidence, np.ndarray]:
        """Wider intervals, and which questions still need `linked_test`.

        With `direct` (nothing is given), an effect far beyond the links' reach needs no more.
        """
        beyond = chi_square_tail(np.maximum(evidence.low - self.reach, 0) ** 2 * n / self.loose_inflation, 1)
        linked = self.inflation > 1
        settled = linked & direct & (beyond < _BEYOND_DOUBT)
        wider = widened(evidence, (evidence.high - evidence.low) / 2 * (np.sqrt(self.inflation) - 1))

        p = np.where(settled, np.maximum(evidence.p, beyond), evidence.p)
        return replace(wider, p=p), linked & ~settled & (evidence.p < WORTH_CHECKING)


def followed_links(
    data: Dataset,
    links: Sequence[Link],
    x: str,
    y: str,
    given: Sequence[str],
    remainders: Remainders | None = None,
) -> list[tuple[Link, Sharing]]:
    """The links that both columns follow, as they stand or in the `remainders` that the given ones leave.

    Growth over the weeks, say, can hide that each animal has a weight of its own.
    """
    # Given the identifier, every comparison is within its groups, where even a few times matter.
    few_times = [
        link.occasions
        for link in links
        if link.occasions and link.occasions not in links and link.columns[0] in given
        if moves_both(data, link, x, y)
    ]
    links = [link for link in (*few_times[:1], *links) if _can_matter(data, link, x, y, given)]
    found, left = [], _Left.of(data, x, y, given, remainders) if links and remainders else None
    for link in links:
        if left and link.kind == "time" and left.holds_fixed(link):
            continue
        following = left.following if left else lambda link, name: link.following(data, name)
        if (first := following(link, x)).any():
            sharing = Sharing.through(link, first, following(link, y))
            if sharing.inflation[0] > 1:
                found.append((link, sharing))
    return found


def _can_matter(data: Dataset, link: Link, x: str, y: str, given: Sequence[str]) -> bool:
    is_given = link.kind == "group" and link.columns[0] in given and not data[link.columns[0]].is_numeric
    return not is_given and link.applies_to(data, x) and link.applies_to(data, y)


@dataclass(frozen=True, eq=False)
class _Left:
    """What the given columns leave of X and Y, by name, in the `rows` that the question uses."""

    data: Dataset
    rows: np.ndarray
    scores: dict[str, np.ndarray]

    @classmethod
    def of(cls, data: Dataset, x: str, y: str, given: Sequence[str], remainders: Remainders) -> "_Left":
        scores = {
            name: telling_scores(own, is_number(data[name])).take(remainders.places, axis=1)
            for name, own in ((x, remainders.x), (y, remainders.y))
        }
        return cls(data, data.complete([x, y, *given]), scores)

    def following(self, link: Link, name: str) -> np.ndarray:
        """The closer of the two, since a given column with many levels takes up some likeness by chance."""
        plain, (scores, units, weights) = link.following(self.data, name), self._on(link, name)
        if not scores.size or link.is_restated_by(self.data, name):
            return plain
        closer = np.maximum(plain, link.likeness(scores, units, weights))
        # What is left of a group's fixed trait moves over time only because the given columns do.
        if link.times and link.groups and (closer > plain).any():
            is_trait = variable(self.data[name], link.rows).is_constant_within(link.groups)
            return plain if is_trait else closer
        return closer

    def holds_fixed(self, clock: Link) -> bool:
        """Whether cases were compared only with others of the same time."""
        sides = (self._on(clock, name) for name in self.scores)
        return all(
            scores.size and np.abs(units.means(scores[0], weights)).max() < 1e-9
            for scores, units, weights in sides
        )

    def _on(self, link: Link, name: str) -> tuple[np.ndarray, Variable, np.ndarray | None]:
        if np.array_equal(self.rows, link.rows):
            return self.scores[name], link.units, link.weights
        scores, units = self.scores[name][:, link.rows[self.rows]], link.units.take(self.rows[link.rows])
        weights = weights_of(self.data, self.rows & link.rows)
        return crossed([], len(units.codes)).centred(scores, weights), units, weights


def shared_cause(links: Sequence[Link]) -> str:
    clocks = dict.fromkeys(
        name for link in links if link.times for name in link.columns[link.kind == "history" :]
    )
    groups = dict.fromkeys(link.columns[0] for link in links if link.groups)
    ways = [f"move with {phrases.names(clocks)}"] * bool(clocks)
    ways += [f"are alike in rows with the same {phrases.names(groups, last='or')}"] * bool(groups)
    return f"both columns {' and '.join(ways)}"
