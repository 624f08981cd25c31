"""The links of a table: those that it shows signs of, or those that were stated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from probcore import phrases
from probcore.dataset import Dataset, Table, as_dataset
from probcore.dataset.columns.date_parts import cycles_of
from probcore.dataset.settings import MOST_LINKING
from probcore.dependence.statistics.variables import (
    variable,
    weights_of,
)
from probcore.dependence.ties.link import Link, compact
from probcore.dependence.ties.recognising import find_identifiers, in_a_group, long_clock, short_clock
from probcore.memory import kept_with_argument


@dataclass(frozen=True)
class RowTies:
    groups: tuple[str, ...]
    clock: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.groups, *self.clock)[:MOST_LINKING]

    @property
    def summary(self) -> str:
        ways = [f"with the same {phrases.names(self.groups, last='or')}"] * bool(self.groups)
        ways += [f"close in {phrases.names(self.clock)}"] * bool(self.clock)
        if not ways:
            return "Every row is taken as a separate case."
        return f"Rows {' or '.join(ways)} may be alike. Where they are, tests allow for it."


def row_ties(data: Table) -> RowTies:
    """The identifiers and the clock that tie rows together, as found or as the table's settings say."""
    links = links_of(as_dataset(data))
    return RowTies(
        tuple(link.columns[0] for link in links if link.kind == "group"),
        next((link.columns for link in links if link.kind == "time"), ()),
    )


def links_of(data: Dataset, stated: Sequence[str] | None = None) -> list[Link]:
    """The links through the `stated` columns, or else the table's own."""
    if stated is None:
        return _own_links(data)
    clock = long_clock(data, stated)
    return _links(
        data, stated, [(name, in_a_group(data, name), False) for name in stated if name not in clock]
    )


@kept_with_argument
def _own_links(data: Dataset) -> list[Link]:
    if data.settings.linked_by is not None:
        return links_of(data, [name for name in data.settings.linked_by if name in data])
    groups = [(name, in_a_group(data, name), guessed) for name, guessed in find_identifiers(data).items()]
    return _links(data, data.columns, groups)


def _links(data: Dataset, names: Sequence[str], groups: list[tuple[str, np.ndarray, bool]]) -> list[Link]:
    """The clock is looked for among `names`.

    `groups` has each identifier, the rows that are in one of its groups, and whether it is a guess.
    """
    clock = long_clock(data, names)
    timed = data.complete(clock)
    links = [_link(data, timed, clock)] if clock else []
    few = short_clock(data, names) if groups and not clock else []
    clocks = [_link(data, data.complete(few), few)] if few else links
    occasions = next((link for link in clocks if _covers_enough(data, link)), None)
    for name, rows, guessed in groups:
        own = None if name in few else occasions
        links.append(replace(_link(data, rows & data.complete([]), [], name), guessed=guessed, occasions=own))
        if clock:
            links.append(replace(_link(data, rows & timed, clock, name), occasions=own))
    return [link for link in links if _covers_enough(data, link)]


def _covers_enough(data: Dataset, link: Link) -> bool:
    return 2 * data.cases_in(link.rows) >= data.n > 0


def _link(data: Dataset, rows: np.ndarray, clock: Sequence[str], name: str | None = None) -> Link:
    weights = weights_of(data, rows)
    groups = None if name is None else compact([variable(data[name], rows)])
    named = () if name is None else (name,)
    if not clock:
        return Link("group", named, rows, weights, groups)
    parts = [variable(data[part], rows) for part in clock]
    seasons = [variable(cycle, rows) for cycle in cycles_of(data[clock[0]]).values()] + parts[1:]
    kind: Literal["time", "history"] = "history" if named else "time"
    return Link(kind, (*named, *clock), rows, weights, groups, compact(parts), tuple(seasons))
