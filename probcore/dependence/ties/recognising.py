"""Which columns tie rows together: a clock, or an identifier that repeats."""

import re
from collections.abc import Sequence

import numpy as np

from probcore.dataset import Column, Dataset
from probcore.dataset.columns.naming import words_in
from probcore.dependence.statistics.variables import (
    crossed,
    variable,
)

_CALENDAR = ("year", "quarter", "month", "week", "day", "hour")
_CLOCK_NAME = re.compile(
    r"(.* )?(date|datetime|timestamp|year)"
    rf"|({'|'.join(_CALENDAR)}|yr|time|period|t|step|wave)( (no|number|index))?"
)
_IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|key)|(customer|client|user|account|member|person|patient|subject|participant|respondent"
    r"|student|employee|player|household|firm|company|device|machine|session|cluster)"
    r"( ?(id|no|number|name|code))?"
)
# A few of these are categories to compare. Many are the places where the rows were gathered.
_PLACE_NAME = re.compile(r"(school|classroom|clinic|hospital|village|farm|litter|store|shop)( (name|code))?")
_MANY_PLACES = 30
_FEWEST_TIMES = 8
# With no other sign, an identifier has this many groups, this small on average, and none far larger.
_VERY_MANY_GROUPS, _SMALL_GROUP, _MOST_UNEVEN = 100, 20, 10
# A value with this share of the cases, and this many times the others' average, is a filler such as "guest".
_FILLER_SHARE, _FILLER_TIMES = 0.1, 20
_MOST_IDENTIFIERS = 3
FEWEST_GROUPS = 5
# A few series, such as four regions by day, are categories that new cases will have too.
_FEWEST_UNITS = 10
# Units by occasions fill this much of their grid; with two occasions more, or chance would often do as well.
_FULL_GRID, _FULL_PAIRS = 2 / 3, 0.9
_MOST_GRIDS, _MANY_UNITS, _UNITS_LOOKED_AT = 20, 20, 200


def default_group(data: Dataset) -> str | None:
    """The identifier that joins most rows, if any repeats more than namesakes do; else a panel's unit."""
    if data.settings.linked_by is not None:
        stated = [name for name in data.settings.linked_by if name in data and not tells_time(data[name])]
        return next((name for name in stated if len(data[name].distinct) >= FEWEST_GROUPS), None)
    candidates = []
    for name in data.columns_of("identifier"):
        sizes = data[name].tally(data.weights)
        groups, filled = np.count_nonzero(sizes), data.cases_in(in_a_group(data, name))
        # Rows without an identifier are held out as one group, which must not be much of the table.
        if FEWEST_GROUPS <= groups < 0.99 * filled and filled >= 0.8 * data.n:
            candidates.append((groups, name))
    if candidates:
        return min(candidates)[1]
    sizes_of = {name: data[name].tally(data.weights) for name in panel_units(data)}
    return next((name for name, sizes in sizes_of.items() if np.count_nonzero(sizes) >= _FEWEST_UNITS), None)


def in_a_group(data: Dataset, name: str) -> np.ndarray:
    """The rows of an identifier that hold neither a blank nor a filler, which is nobody's name."""
    cases = data[name].tally(data.weights)
    is_large = cases >= _FILLER_SHARE * cases.sum()
    others = cases[~is_large & (cases > 0)]
    is_filler = (
        is_large & (cases >= _FILLER_TIMES * others.mean()) if len(others) else np.zeros_like(is_large)
    )
    return np.append(~is_filler, False).take(data[name].places)


def _words(name: str) -> str:
    return " ".join(words_in(name[:100]))


def tells_time(column: Column) -> bool:
    return column.kind == "date" or bool(_CLOCK_NAME.fullmatch(_words(column.name)))


def _clock(data: Dataset, names: Sequence[str]) -> list[str]:
    """The fullest date column; else year, month and so on together; else a column named like a time."""
    named = [name for name in names if tells_time(data[name])]
    named.sort(key=lambda name: (data[name].kind != "date", -len(data[name].distinct)))
    calendar = [name for part in _CALENDAR for name in named if _words(name) == part]
    return calendar if named and named[0] in calendar and data[named[0]].kind != "date" else named[:1]


def _times(data: Dataset, clock: Sequence[str]) -> float:
    return float(np.prod([float(len(data[name].distinct)) for name in clock]))


def long_clock(data: Dataset, names: Sequence[str]) -> list[str]:
    clock = _clock(data, names)
    return clock if _times(data, clock) >= _FEWEST_TIMES else []


def short_clock(data: Dataset, names: Sequence[str]) -> list[str]:
    """Times too few to follow a series over. Cases can still be compared at the same one."""
    clock = _clock(data, names)
    return clock if 2 <= _times(data, clock) < _FEWEST_TIMES else []


def panel_units(data: Dataset) -> list[str]:
    """The columns whose value and the time together pick out one row, such as state by year.

    Even two times make a panel, though they are too few to follow a series over.
    """
    clock = _clock(data, data.columns)
    times = _times(data, clock)
    # Where nearly every row has its own time, any column would seem to complete the key.
    if not 2 <= times <= 0.75 * data.n:
        return []
    units = [
        name
        for name in _repeating(data)
        if data.n <= len(data[name].distinct) * times <= 2 * data.n
        # With few times, almost any finely measured number would pass for a key.
        and (times >= _FEWEST_TIMES or not data[name].is_numeric or _is_even(data[name], data))
        and _is_key(data, [name, *clock])
    ]
    return sorted(units, key=lambda name: (not _is_named(data[name]), data[name].is_numeric))


def find_identifiers(data: Dataset) -> dict[str, bool]:
    """Likeliest first: by name, by being one series among several, or (true) by very many small groups.

    Many levels alone are no sign, since occupations, products and diagnoses have them too.
    """
    names, fewest = _repeating(data), max(_VERY_MANY_GROUPS, data.n / _SMALL_GROUP)
    named = [name for name in names if _is_named(data[name])]
    known = [*named, *(panel_units(data) or _measured_repeatedly(data, named))]
    guessed = [
        name
        for name in names
        if fewest <= len(data[name].distinct) <= data.n / 2 and _is_even(data[name], data)
    ]
    return {name: name not in known for name in list(dict.fromkeys(known + guessed))[:_MOST_IDENTIFIERS]}


def _measured_repeatedly(data: Dataset, named: Sequence[str]) -> list[str]:
    """Units that meet each occasion once, such as animal by weighing, whatever the two are called.

    Of the two, the unit is the one with a trait of its own, such as a diet; or else a label with many values.
    """
    names = [name for name in data.columns if name not in named and len(data[name].distinct) >= 2]
    levels = np.array([float(len(data[name].distinct)) for name in names])
    filled, fewer = data.n / np.outer(levels, levels), np.minimum.outer(levels, levels)
    fits = (filled <= 1) & (filled >= np.where(fewer > 2, _FULL_GRID, _FULL_PAIRS))
    grids = np.argwhere(np.triu(fits & (np.maximum.outer(levels, levels) >= _FEWEST_UNITS), 1))
    for grid in grids[np.argsort(-filled[*grids.T], kind="stable")[:_MOST_GRIDS]]:
        pair = [names[place] for place in sorted(grid, key=lambda place: -levels[place])]
        units = [name for name in pair if _could_name_units(data[name])]
        if not (units and _is_key(data, pair)):
            continue
        if found := [name for name in units if _traits(data, name, data.columns)]:
            return found
        if units[0] == pair[0] and not data[pair[0]].is_numeric and levels[grid].max() >= _MANY_UNITS:
            return pair[:1]
    return []


def possible_units(data: Dataset, names: Sequence[str]) -> list[tuple[str, str]]:
    """Columns that may be units or mere categories, each with one of `names` that never varies within it."""
    units = [name for name in _repeating(data) if name not in names and _could_name_units(data[name])]
    units = [name for name in units if len(data[name].distinct) <= data.n / 2]
    units.sort(key=lambda name: -len(data[name].distinct))
    return [(name, traits[0]) for name in units if (traits := _traits(data, name, names))]


def _could_name_units(column: Column) -> bool:
    if len(column.distinct) < _FEWEST_UNITS or tells_time(column):
        return False
    return not column.is_numeric or not (column.distinct.to_numpy(float) % 1).any()


def _traits(data: Dataset, unit: str, names: Sequence[str]) -> list[str]:
    """The coarser columns that vary between units but never within one, judged on some of the units."""
    places, size = data[unit].places, len(data[unit].distinct)
    is_looked_at = np.arange(size) % max(size // _UNITS_LOOKED_AT, 1) == 0
    rows = np.flatnonzero(np.append(is_looked_at, False).take(places))
    units = variable(data[unit], rows)
    own = ((name, variable(data[name], rows)) for name in names if 2 <= len(data[name].distinct) < size)
    return [name for name, trait in own if np.ptp(trait.codes) and trait.is_constant_within(units)]


def _repeating(data: Dataset) -> list[str]:
    return [
        name
        for name in data.columns
        if 2 <= len(data[name].distinct) <= data.n / 1.1 and not tells_time(data[name])
    ]


def _is_named(column: Column) -> bool:
    levels, words = len(column.distinct), _words(column.name)
    if column.kind == "identifier" or _IDENTIFIER_NAME.fullmatch(words):
        return levels >= 5
    return levels >= _MANY_PLACES and bool(_PLACE_NAME.fullmatch(words))


def _is_key(data: Dataset, columns: Sequence[str]) -> bool:
    rows = data.complete(columns)
    return crossed([variable(data[name], rows) for name in columns], 0).size >= 0.98 * data.n


def _is_even(column: Column, data: Dataset) -> bool:
    """A number counts only if every value has the same number of cases, as in a balanced panel."""
    if column.is_numeric and data.n % len(column.distinct):
        return False
    totals = column.tally(data.weights)
    return bool(np.ptp(totals) == 0 if column.is_numeric else totals.max() <= _MOST_UNEVEN * totals.mean())
