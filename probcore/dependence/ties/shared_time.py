"""A movement over time that shows only within groups, or over too few times to make a series.

It adds little to the rows as they are, but it can be all there is to a comparison within groups.
"""

from collections.abc import Sequence

import numpy as np

from probcore.dataset import Dataset
from probcore.dependence.statistics.variables import stepped, weights_of
from probcore.dependence.ties.link import HARMLESS, Link, row_scores


def with_shared_time(data: Dataset, x: str, y: str, links: Sequence[Link]) -> list[Link]:
    """`links`, and the clock too if both columns move with it within the groups of one of them."""
    if not any(link.kind == "time" for link in links):
        for link in links:
            if link.occasions is not None and moves_both(data, link, x, y):
                return [link.occasions, *links]
    return list(links)


def moves_both(data: Dataset, link: Link, x: str, y: str) -> bool:
    clock = link.occasions
    if clock is None or not all(own.applies_to(data, name) for own in (link, clock) for name in (x, y)):
        return False
    first = _following_within(data, link, clock, x)
    return bool(first.any() and clock.inflation(first, _following_within(data, link, clock, y)) > HARMLESS)


def _following_within(data: Dataset, link: Link, clock: Link, name: str) -> np.ndarray:
    if name not in link.following_in_time:
        link.following_in_time[name] = _measure(data, link, clock, name)
    return link.following_in_time[name]


def _measure(data: Dataset, link: Link, clock: Link, name: str) -> np.ndarray:
    own = stepped(data[name], data.weights)
    times, groups, weights = clock.units, link.groups or link.units, clock.weights
    if not (rows := link.rows & clock.rows & (own.codes < own.size)).all():
        times, groups, own = times.take(rows[clock.rows]), groups.take(rows[link.rows]), own.take(rows)
        weights = weights_of(data, rows)
    # A column that only restates the times, such as before and after, is a question about them.
    if not len(own.codes) or own.is_constant_within(times):
        return np.zeros(len(clock.scales))
    return clock.likeness(groups.centred(row_scores(own, weights), weights), times, weights)
