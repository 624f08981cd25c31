"""Which way a link runs, in words."""

from typing import Any

import numpy as np

from probcore import phrases
from probcore.dataset import Column
from probcore.dataset.columns.spelling import spell_number
from probcore.dependence.describing.panels import other_way
from probcore.dependence.describing.trend import Profile, Trend, has_order, is_graded, is_two_valued
from probcore.dependence.ties.recognising import tells_time

CLEAR_Z = 2.0
_ENOUGH_TO_QUOTE = 30
# A direction describes a link only if it accounts for this much of the effect, and of the profile's shape.
_OF_EFFECT, OF_SHAPE = 0.4, 0.7


def direction(trend: Trend, effect: float) -> str:
    """A sentence, or nothing where no rise, fall or single bend describes the link."""
    shown = trend.within
    if min(len(shown.steps), len(trend.pooled.steps)) < 2 or shown.reach < _OF_EFFECT * effect:
        return ""
    exceptions = trend.exceptions
    if not has_order(trend.x):
        words = _high_and_low(trend)
    elif is_steady(shown):
        words = _steady(trend)
    else:
        words, exceptions = _bent(trend), ()
    if not words:
        return ""
    words = f"Among such cases, {words}." if trend.given else f"{words[0].upper()}{words[1:]}."
    words += other_way(exceptions)
    return words + " Over all cases together it runs the opposite way." * is_reversed(trend)


def is_reversed(trend: Trend) -> bool:
    opposed = trend.pooled.z * trend.within.z < 0 and abs(trend.pooled.z) > CLEAR_Z
    return has_order(trend.x) and is_steady(trend.within) and opposed


def is_steady(shown: Profile) -> bool:
    return abs(shown.z) > CLEAR_Z and abs(shown.correlation) >= OF_SHAPE * shown.reach


def extremes(shown: Profile) -> tuple[int, int]:
    """The highest step and the lowest. One of few cases must be further out to be named."""
    doubt = CLEAR_Z / np.sqrt(shown.cases)
    return int((shown.gaps - doubt).argmax()), int((shown.gaps + doubt).argmin())


def _steady(trend: Trend) -> str:
    rises, signs = trend.within.z > 0, trend.group_signs
    subject = more(trend.x, True) if is_graded(trend.x) else step_words(trend.x, trend.within.steps[-1])
    words = f"{subject} goes with {more(trend.y, rises)}"
    if len(signs) > 1:
        return f"{words} (in {((signs > 0) == rises).sum():,} of {len(signs):,} groups)"
    filled = _well_filled(trend.pooled)
    return words + _example(trend, filled[-1], filled[0], rises)


def _high_and_low(trend: Trend) -> str:
    shown = trend.within
    high, low = extremes(shown)
    if shown.gaps[high] - shown.gaps[low] <= CLEAR_Z * np.sqrt((1 / shown.cases[[high, low]]).sum()):
        return ""
    return (
        f"{step_words(trend.x, shown.steps[high])} goes with {more(trend.y, True)} than "
        f"{step_words(trend.x, shown.steps[low])} does{_example(trend, high, low, True)}"
    )


def _bent(trend: Trend) -> str:
    bend = bend_of(trend.within)
    if abs(bend) < OF_SHAPE * trend.within.reach or bend**2 * trend.within.cases.sum() < CLEAR_Z**2:
        return ""
    words = f"both ends of {phrases.quoted(trend.x.name)} go with {more(trend.y, bend > 0)} than its middle"
    filled = _well_filled(trend.pooled)
    low, *_, high = filled[np.argsort(trend.pooled.values[filled])]
    return words + _example(trend, high, low, True)


def _well_filled(shown: Profile) -> np.ndarray:
    """The steps with enough cases to be quoted: at least two."""
    enough = min(_ENOUGH_TO_QUOTE, shown.cases.sum() / 20, np.sort(shown.cases)[-2:].min())
    return np.flatnonzero(shown.cases >= enough)


def bend_of(shown: Profile) -> float:
    """Y's correlation with the distance from X's middle step."""
    if len(shown.steps) < 3:
        return 0.0
    distance = np.linspace(-1, 1, len(shown.steps)) ** 2
    distance -= np.average(distance, weights=shown.cases)
    both, own = (np.average(distance * other, weights=shown.cases) for other in (shown.gaps, distance))
    return float(both / np.sqrt(own))


def _example(trend: Trend, first: int, second: int, higher: bool) -> str:
    """Shares or medians at two steps, if they show the link as fully as any other two would."""
    y, shown = trend.y, trend.pooled
    if trend.given or y.kind == "date":
        return ""
    gap = (shown.values[first] - shown.values[second]) * (1 if higher else -1)
    if gap < OF_SHAPE * np.ptp(shown.values[shown.cases >= min(shown.cases[[first, second]])]):
        return ""
    if is_two_valued(y):
        lead, figures = "", [phrases.percent(shown.values[step]) for step in (first, second)]
    else:
        lead, figures = (
            "median ",
            _told_apart(y, [trend.median_at(shown.steps[step]) for step in (first, second)]),
        )
    if figures[0] == figures[1]:
        return ""
    here, there = (shown.steps[step] for step in (first, second))
    return f" ({lead}{figures[0]} for “{here}”, against {figures[1]} for “{there}”)"


def more(column: Column, up: bool) -> str:
    name = phrases.quoted(column.name)
    if is_two_valued(column):
        return f"a {'higher' if up else 'lower'} share of {step_words(column, column.levels[-1])}"
    if column.is_numeric and tells_time(column):
        return f"{'later' if up else 'earlier'} {name}"
    if column.is_numeric:
        return f"{'higher' if up else 'lower'} {name}"
    return f"{name} nearer to {column.distinct[-1 if up else 0]}"


def step_words(column: Column, level: str) -> str:
    return f"{phrases.quoted(column.name)} = {level}"


def _told_apart(column: Column, values: list[Any]) -> list[str]:
    if not column.is_numeric:
        return values
    return (
        [spell_number(round(v, 1)) for v in values] if tells_time(column) else phrases.numbers_apart(values)
    )
