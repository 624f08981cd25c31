"""Findings about two columns: the strongest links, and blanks that follow a pattern."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column, Dataset
from probcore.dependence.sampling import row_sample
from probcore.dependence.scan import scan_pairs
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding
from probcore.dependence.search.overview import LINKED_ROWS, DependenceMap
from probcore.dependence.verdicts import size, strength

_MOST_STRONGEST, _MOST_BLANKS = 5, 3
_MOST_PER_COLUMN = 3
_MOST_BLANK_COLUMNS = 10
_BLANK_ROWS = 50_000


def strongest(examiner: Examiner, pairs: pd.DataFrame, level: float) -> list[Finding]:
    """The strongest links of all, and those of the outcome, which are seldom among them."""
    # That each customer, say, has amounts of their own is small news.
    worth = np.where(pairs[["x", "y"]].isin(examiner.identifiers).any(axis=1), 0.3, 1.0)
    pairs = pairs.assign(worth=worth).iloc[np.argsort(-pairs["effect_low"].to_numpy() * worth, kind="stable")]
    own = pairs[pairs[["x", "y"]].isin(examiner.likely_outcomes()).any(axis=1)]
    own = own.head(_MOST_PER_COLUMN if examiner.outcome is None else _MOST_STRONGEST)
    found = list(islice(_confirmed(examiner, _varied(pairs), level), _MOST_STRONGEST))
    told = [set(finding.columns) for finding in found]
    return found + [
        finding for finding in _confirmed(examiner, own, level) if set(finding.columns) not in told
    ]


def _varied(pairs: pd.DataFrame) -> pd.DataFrame:
    """The first pairs, with no column filling the list."""
    places: list[int] = []
    used: list[str] = []
    for place, (x, y) in enumerate(zip(pairs["x"], pairs["y"], strict=True)):
        if max(used.count(x), used.count(y)) < _MOST_PER_COLUMN:
            used += [x, y]
            places.append(place)
    return pairs.iloc[places[: 2 * _MOST_STRONGEST]]


def _confirmed(examiner: Examiner, pairs: pd.DataFrame, level: float) -> Iterator[Finding]:
    for x, y, worth in zip(pairs["x"], pairs["y"], pairs["worth"], strict=True):
        if (test := examiner.test(*examiner.oriented(x, y))).p_value < level:
            yield Finding("strongest", (test.x, test.y), test.summary, test, worth * test.effect_low)


def blanks(overview: DependenceMap, examiner: Examiner, level: float) -> tuple[list[Finding], int]:
    """The findings, and how many columns had their blanks looked into."""
    sample = row_sample(overview.data, _BLANK_ROWS, overview.seed)
    shares = {
        name: np.average(sample[name].blank, weights=sample.weights) for name in sample.columns if sample.n
    }
    gappy = sorted((name for name, share in shares.items() if 0 < share < 1), key=lambda name: -shares[name])
    gappy = gappy[:_MOST_BLANK_COLUMNS]
    flags = {_flag_name(sample, name): name for name in gappy}
    columns = [*flags, *overview.columns]
    pairs = [(a, b) for a in range(len(gappy)) for b in range(a + 1, len(columns)) if columns[b] != gappy[a]]
    if not pairs:
        return [], 0
    sample = sample.with_columns(_flag(sample[name], flag) for flag, name in flags.items())
    level /= len(gappy) * (len(gappy) + overview.searched)
    scan = scan_pairs(sample, columns, np.array(pairs), 0.05, LINKED_ROWS / 4)
    # That two columns are blank together says less than what their blanks go with.
    scan["worth"] = scan["effect_low"] * np.where(scan["y"].isin(flags), 0.1, 1)
    best = scan[scan["p_value"] < level].sort_values("worth", ascending=False, kind="stable")
    return list(islice(_blank_findings(examiner, best, flags, level), _MOST_BLANKS)), len(gappy)


def _blank_findings(
    examiner: Examiner, best: pd.DataFrame, flags: dict[str, str], level: float
) -> Iterator[Finding]:
    told: set[str] = set()
    for flag, other in zip(best["x"], best["y"], strict=True):
        if told & {flag, other}:
            continue
        told |= {flag, other} & set(flags)
        data = examiner.data
        examiner.data = data.with_columns(
            _flag(data[flags[name]], name) for name in (flag, other) if name in flags
        )
        if (test := examiner.test(other, flag)).p_value >= level:
            continue
        name, (observed,) = flags[flag], test.breakdown.observed
        peak = test.breakdown.residuals()[0][: test.breakdown.unlumped[0], 1].argmax()
        here, rest = (
            phrases.percent(side[1] / side.sum())
            for side in (observed[peak], observed.sum(0) - observed[peak])
        )
        where = test.breakdown.x_words[peak]
        if other in flags:
            where = f"{flags[other]} {'blank' if peak else 'filled in'}"
        text = (
            f"{phrases.quoted(name)} is blank in {here} of cases with {where}, against {rest} of the "
            f"rest: a {strength(test.effect)} link (effect {size(test.effect)}; "
            f"{phrases.p_value(test.p_value)}). Leaving those cases out can tilt other results."
        )
        yield Finding("blanks", (name, flags.get(other, other)), text, test, min(test.effect_low, 0.5) / 2)


def _flag_name(data: Dataset, name: str) -> str:
    flag = f"{name} is blank"
    while flag in data.columns:
        flag += "?"
    return flag


def _flag(column: Column, name: str) -> Column:
    return Column(name, "label", pd.Index(["no", "yes"]), column.blank.view(np.uint8))
