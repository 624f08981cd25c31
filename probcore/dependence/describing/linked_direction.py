"""Which way a link runs among tied rows: the way that the comparison behind its p-value shows.

The rows as they are can run the other way, as when one column rose over the years while the other fell.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from probcore import phrases
from probcore.dependence.describing.cell_by_cell import Breakdown
from probcore.dependence.describing.direction import (
    CLEAR_Z,
    OF_SHAPE,
    bend_of,
    extremes,
    is_steady,
    more,
    step_words,
)
from probcore.dependence.describing.trend import Trend, has_order, is_graded
from probcore.dependence.statistics.evidence import ratio
from probcore.dependence.statistics.variables import midranks
from probcore.dependence.ties.comparisons import Comparison
from probcore.dependence.ties.linked_rows import LinkedTest, Side

# That there is a link is already shown, so its sign needs only a one-sided test.
_BORNE_OUT = 1.645

# That a blend of one column's scores rises with a blend of the other's, by column name.
Claim = dict[str, np.ndarray]


@dataclass(frozen=True)
class Correction:
    """Words to follow the description of the rows as they are or, if that is `overruled`, to replace it."""

    words: str = ""
    overruled: bool = False


def trend_claim(test: LinkedTest, trend: Trend) -> Claim:
    """What `direction` says."""
    (x, y), shown = _sides(test, trend), trend.within
    if not has_order(trend.x):
        high, low = (_level(x, shown.steps[step]) for step in extremes(shown))
        blend = high - low
    else:
        blend = _power(x, 1) * shown.z if is_steady(shown) else _power(x, 2) * bend_of(shown)
    return {x.column.name: blend, y.column.name: _power(y, 1)}


def cell_claim(test: LinkedTest, shown: Breakdown) -> Claim:
    """What the cell that stands out says."""
    (x, y), (row, column) = test.sides, shown.peak()
    excess = shown.residuals()[0][row, column]
    return {shown.x: _level(x, shown.x_levels[row]) * excess, shown.y: _level(y, shown.y_levels[column])}


def correction(test: LinkedTest, claim: Claim, trend: Trend | None) -> Correction:
    """`claim` is what would be said of the rows as they are."""
    leading, *others = test.comparisons
    if (support := _z(test, leading, claim)) > _BORNE_OUT:
        against = [other for other in others if _is_opposed(test, other, claim)]
        return Correction("".join(f" {_basis(test, other)}, it runs the other way." for other in against))
    words, own = _clearest(test, *_sides(test, trend))
    if _z(test, leading, own) <= _BORNE_OUT:
        return Correction(f"{_basis(test, leading)}, it runs in no one clear direction.", True)
    if (rescaled := _rescaled_z(test, leading, own)) < -_BORNE_OUT:
        doubt = "which way it runs depends on whether ranks or values are compared"
        return Correction(f"{_basis(test, leading)}, {doubt}.", True)
    sentences = [f"{_basis(test, leading)}, {words}."]
    for other in others:
        if _is_opposed(test, other, own):
            sentences.append(f"{_basis(test, other)}, it runs the other way.")
        elif test.group and max(_z(test, other, own), _rescaled_z(test, other, own)) < _BORNE_OUT:
            sentences.append(f"{_basis(test, other)}, that does not show.")
    if support < -_BORNE_OUT and rescaled > _BORNE_OUT and _agreement(claim, own) < -OF_SHAPE:
        # Where the groups differ as the rows do, time alone may not be what reverses it.
        by_group = any(other.way == "between" and _z(test, other, claim) > CLEAR_Z for other in others)
        allowed = phrases.names([str(test.group)] * (by_group or not test.clock) + list(test.clock))
        sentences.append(f"Allowing for {allowed} reverses the link: the rows as they are run the other way.")
    return Correction(" ".join(sentences), True)


def _is_opposed(test: LinkedTest, comparison: Comparison, claim: Claim) -> bool:
    """Clearly so, in ranks and in values alike.

    Where groups grow in proportion to their size, taking out each time's mean leaves a pattern whose sign
    comes from the scale.
    """
    return _z(test, comparison, claim) < -CLEAR_Z and _rescaled_z(test, comparison, claim) < -CLEAR_Z


def _rescaled_z(test: LinkedTest, comparison: Comparison, claim: Claim) -> float:
    """`_z` on the other scale; 0 where that has no such comparison."""
    other = test.rescaled
    same = next((own for own in other.comparisons if own.way == comparison.way), None)
    if same is None or other.group != test.group:
        return 0.0
    # A number's first score rises with it on either scale, and only ranks have further ones.
    blends = (np.pad(claim[side.column.name], (0, side.scores))[: side.scores] for side in other.sides)
    return same.z(*blends)


def _agreement(first: Claim, second: Claim) -> float:
    """From 1 where two claims say the same to -1 where one says the opposite of the other."""
    pairs = [(first[name], second[name]) for name in first]
    return float(np.prod([ratio(a @ b, np.sqrt((a @ a) * (b @ b))) for a, b in pairs]))


def _clearest(test: LinkedTest, x: Side, y: Side) -> tuple[str, Claim]:
    """A steady rise or fall if one is clear, and else whatever is clearest."""
    found = []
    for (subject, a), (level, b) in product(_subjects(x), _outcomes(y)):
        z = _z(test, test.comparisons[0], {x.column.name: a, y.column.name: b})
        share = f"a {'higher' if z > 0 else 'lower'} share of {step_words(y.column, level or '')}"
        words = subject.format(more(y.column, z > 0) if level is None else share)
        found.append((abs(z), words, {x.column.name: a * z, y.column.name: b}))
    best = max(found, key=lambda entry: entry[0])
    steady = has_order(x.column) and has_order(y.column) and found[0][0] > max(CLEAR_Z, OF_SHAPE * best[0])
    return (found[0] if steady else best)[1:]


def _subjects(x: Side) -> list[tuple[str, np.ndarray]]:
    """Sentences about X, with {} for what it goes with."""

    def literal(words: str) -> str:
        return words.replace("{", "{{").replace("}", "}}")

    column = x.column
    if is_graded(column):
        ends = f"both ends of {literal(phrases.quoted(column.name))} go with {{}} than its middle"
        return [(literal(more(column, True)) + " goes with {}", _power(x, 1)), (ends, _power(x, 2))]
    if has_order(column):
        blends = {column.levels[-1]: _power(x, 1)}
    else:
        blends = {level: _level(x, level) for level in _compared_levels(x)}
    return [(literal(step_words(column, level)) + " goes with {}", own) for level, own in blends.items()]


def _outcomes(y: Side) -> list[tuple[str | None, np.ndarray]]:
    if has_order(y.column):
        return [(None, _power(y, 1))]
    return [(level, _level(y, level)) for level in _compared_levels(y)]


def _compared_levels(side: Side) -> list[str]:
    """The levels that the scores tell from all others. Rare ones share theirs."""
    assert side.at_level is not None
    occurring = np.flatnonzero(side.shares)
    _, first, sharing = np.unique(
        side.at_level[:, occurring].round(9), return_index=True, return_counts=True, axis=1
    )
    return list(side.column.levels[occurring[np.sort(first[sharing == 1])]])


def _power(side: Side, power: int) -> np.ndarray:
    """The blend that follows a column's rank, or its square: the distance from the middle."""
    if side.at_level is None:
        return (np.arange(side.scores) == power - 1).astype(float)
    return side.at_level @ (side.shares * (midranks(side.shares) - 0.5) ** power)


def _level(side: Side, level: str) -> np.ndarray:
    """The blend that sets one level of a label against the rest. A number's bins have none."""
    if side.at_level is None or level not in side.column.levels:
        return np.zeros(side.scores)
    return side.at_level[:, side.column.levels.get_loc(level)]


def _sides(test: LinkedTest, trend: Trend | None) -> tuple[Side, Side]:
    x, y = test.sides
    return (y, x) if trend is not None and trend.x.name == y.column.name else (x, y)


def _z(test: LinkedTest, comparison: Comparison, claim: Claim) -> float:
    return comparison.z(*(claim[side.column.name] for side in test.sides))


def _basis(test: LinkedTest, comparison: Comparison) -> str:
    clock, group = phrases.names(test.clock), phrases.quoted(test.group or "")
    if comparison.way == "over time":
        return "From one time to the next" + f" within each {group}" * bool(test.group)
    if test.group is None:
        return f"Among cases with the same {clock}"
    compared = (
        f"Comparing one {group} with another" if comparison.way == "between" else f"Within each {group}"
    )
    return compared + f", with {clock} allowed for" * bool(test.clock)
