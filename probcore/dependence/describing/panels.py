"""The few levels and groups in which a question is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probcore import phrases
from probcore.dataset import Column, Dataset, any_row_of
from probcore.dependence.statistics.cells import Cells
from probcore.dependence.statistics.strata import split, stratum_size
from probcore.dependence.statistics.variables import Variable, crossed, is_number, variable, weights_of

MOST_LEVELS = 16
# Up to the hours of a day, lumping would save too little.
_MOST_UNLUMPED = 24
MOST_PANELS = 60


@dataclass(frozen=True, eq=False)
class Shown:
    """A variable with a label for each code. The last may stand for `lumped` of the `whole`."""

    variable: Variable
    labels: list[str]
    # Each code in a sentence, with its column's name.
    words: list[str]
    whole: int
    lumped: int = 0


def level_words(column: Column, level: int) -> str:
    """'sex = female', but 'age under 21' for a bin."""
    is_bin = column.is_numeric and len(column.levels) < len(column.distinct)
    return f"{column.name}{' ' if is_bin else ' = '}{column.levels[level]}"


def other_way(groups: Sequence[str]) -> str:
    """A sentence to add, if any groups go against what was just said."""
    return (
        f" But it runs the other way in cases with {phrases.listed(groups, 3, 'or')}." if len(groups) else ""
    )


def shown_levels(data: Dataset, x: str, y: str, rows: np.ndarray) -> tuple[Shown, Shown]:
    """Of too many levels, keep the commonest and those in the most telling cells."""
    weights = weights_of(data, rows)
    both = [Variable(data[name].codes[rows], len(data[name].levels)) for name in (x, y)]
    interest = [np.zeros(own.size) for own in both]
    if max(own.size for own in both) > _MOST_UNLUMPED:
        cells = Cells.from_rows(crossed([], len(both[0].codes)), both[0], both[1], weights)
        for scores, level in zip(interest, (cells.x, cells.y), strict=True):
            np.maximum.at(scores, level, cells.deviance * (cells.count > np.maximum(cells.expected, 2)))
    shown = []
    for name, own, scores in zip((x, y), both, interest, strict=True):
        totals = own.totals(weights)
        telling = np.argsort(-scores, kind="stable")[: MOST_LEVELS // 2]
        totals[telling[scores[telling] > 0]] += totals.max()
        kept, codes, lumped = _keep(own, totals, MOST_LEVELS if own.size > _MOST_UNLUMPED else own.size)
        labels = [*data[name].levels[kept], *_rest_label(lumped, "level")]
        words = [level_words(data[name], level) for level in kept] + [f"a rarer {name}"] * bool(lumped)
        shown.append(Shown(Variable(codes, len(labels)), labels, words, len(kept) + lumped, lumped))
    return shown[0], shown[1]


def furthest_levels(data: Dataset, x: str, rows: np.ndarray, height: np.ndarray) -> Shown:
    """Of too many levels, those most surely above and below the rest in `height`."""
    own, weights = Variable(data[x].codes[rows], len(data[x].levels)), weights_of(data, rows)
    totals, gap = own.totals(weights), own.means(height - np.average(height, weights=weights), weights)
    doubt = np.where(totals > 0, 2 * height.std() / np.sqrt(np.maximum(totals, 1)), np.inf)
    merit = totals.astype(float)
    for side in (gap, -gap):
        merit[np.argsort(doubt - side, kind="stable")[: MOST_LEVELS // 4]] += totals.max()
    kept, codes, lumped = _keep(own, merit, MOST_LEVELS)
    labels = [*data[x].levels[kept], *_rest_label(lumped, "level")]
    return Shown(Variable(codes, len(labels)), labels, labels, len(kept) + lumped, lumped)


def shown_groups(data: Dataset, given: Sequence[str], rows: np.ndarray) -> tuple[Shown, Variable]:
    """A panel for each combination of the given levels, and the finer strata that lie within them."""
    weights, columns = weights_of(data, rows), [data[name] for name in given]
    levels = [Variable(column.codes[rows], len(column.levels)) for column in columns]
    groups = crossed(levels, int(rows.sum()))
    kept, codes, lumped = _keep(groups, groups.totals(weights), MOST_PANELS)
    labels = [
        ", ".join(level_words(c, v.codes[row]) for c, v in zip(columns, levels, strict=True)) or "all cases"
        for row in any_row_of(groups.codes, groups.size)[kept]
    ]
    labels += _rest_label(lumped, "group")
    panels = Shown(Variable(codes, len(labels)), labels, labels, groups.size, lumped)
    ranks = np.array([variable(column, rows).ranks(weights) for column in columns if is_number(column)])
    n = groups.totals(weights).sum()
    # A picture needs no finer strata than a few hundred.
    return panels, split(groups, ranks, weights, max(stratum_size(n), n / 256)) if len(ranks) else groups


def _keep(own: Variable, merit: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray, int]:
    occurring = int(np.count_nonzero(merit))
    kept = np.sort(np.argsort(-merit, kind="stable")[: occurring if occurring <= most else most - 1])
    place = np.full(own.size, len(kept), np.uint8)
    place[kept] = np.arange(len(kept))
    return kept, place[own.codes], occurring - len(kept)


def _rest_label(lumped: int, noun: str) -> list[str]:
    return [f"({phrases.counted(lumped, 'other ' + noun)})"] if lumped else []
