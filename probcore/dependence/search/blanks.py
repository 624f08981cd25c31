"""Blanks that follow a pattern."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column, Dataset, row_sample
from probcore.dependence.result import IndependenceTest
from probcore.dependence.scan import scan_pairs
from probcore.dependence.search.copies import MUCH_THE_SAME
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding
from probcore.dependence.search.overview import LINKED_ROWS, DependenceMap
from probcore.dependence.testing import default_test
from probcore.dependence.verdicts import size, strength

_MOST_BLANKS = 3
_MOST_BLANK_COLUMNS = 10
_BLANK_ROWS = 50_000
# With fewer blanks than this in a group, and under this share of all cases, nothing much is tilted.
_FEWEST_BLANKS, _LEAST_SHARE = 10, 0.05


def blanks(overview: DependenceMap, examiner: Examiner, level: float) -> tuple[list[Finding], int]:
    """The findings, and how many columns had their blanks looked into."""
    sample = row_sample(overview.data, _BLANK_ROWS, overview.seed)
    shares = {
        name: np.average(sample[name].blank, weights=sample.weights) for name in sample.columns if sample.n
    }
    gappy = sorted((name for name, share in shares.items() if 0 < share < 1), key=lambda name: -shares[name])
    gappy = gappy[:_MOST_BLANK_COLUMNS]
    flags = {_flag_name(sample, name): name for name in gappy}
    unwanted = examiner.case_names
    columns = [*flags, *(name for name in overview.columns if name not in unwanted)]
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
    data, told = examiner.data, set[str]()
    together = best[best["y"].isin(flags) & (best["effect"] >= MUCH_THE_SAME)][["x", "y"]]
    for flag, other in zip(best["x"], best["y"], strict=True):
        if told & {flag, other}:
            continue
        # Columns that are blank together would each tell the same story.
        told |= {flag, other} & set(flags) | set(together[together.eq(flag).any(axis=1)].to_numpy().flat)
        flagged = data.with_columns(_flag(data[flags[name]], name) for name in (flag, other) if name in flags)
        test = default_test(flagged, other, flag, (), 0.05, examiner.links)
        if test.p_value < level and (finding := _blank_finding(test, flags)):
            yield finding


def _blank_finding(test: IndependenceTest, flags: dict[str, str]) -> Finding | None:
    name, shown, (observed,) = flags[test.y], test.breakdown, test.breakdown.observed
    peak = shown.residuals()[0][: shown.unlumped[0], 1].argmax()
    here, rest = observed[peak], observed.sum(0) - observed[peak]
    if here[1] < min(_FEWEST_BLANKS, _LEAST_SHARE * test.n):
        return None
    where = f"{flags[test.x]} {'blank' if peak else 'filled in'}" if test.x in flags else shown.x_words[peak]
    share, other_share = (phrases.percent(side[1] / side.sum()) for side in (here, rest))
    text = (
        f"{phrases.quoted(name)} is blank in {share} of the {phrases.counted(here.sum(), 'case')} with "
        f"{where}, against {other_share} of the rest: a {strength(test.effect)} link (effect "
        f"{size(test.effect)}; {phrases.p_value(test.p_value)}). Leaving those cases out can tilt other "
        "results."
    )
    return Finding("blanks", (name, flags.get(test.x, test.x)), text, test, min(test.effect_low, 0.5) / 2)


def _flag_name(data: Dataset, name: str) -> str:
    flag = f"{name} is blank"
    while flag in data.columns:
        flag += "?"
    return flag


def _flag(column: Column, name: str) -> Column:
    return Column(name, "label", pd.Index(["no", "yes"]), column.blank.view(np.uint8))
