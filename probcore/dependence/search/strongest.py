"""The strongest links between two columns."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dependence.search.copies import MUCH_THE_SAME, NEARLY_THE_SAME
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding
from probcore.dependence.search.roles import FEW_GROUPS
from probcore.dependence.search.shared_levels import SharedLevel, left_without, words_without
from probcore.dependence.statistics.variables import is_number
from probcore.dependence.verdicts import size

_MOST_STRONGEST, _MOST_PER_COLUMN, _MOST_ARITHMETIC = 5, 3, 3
# What a link counts for, beside others as strong, when it is small news.
_SMALL_NEWS = 0.3
# A link is described without a shared level if less than this share of it is left there.
_LITTLE_LOST = 0.9


def strongest(examiner: Examiner, pairs: pd.DataFrame, shared: list[SharedLevel]) -> list[Finding]:
    """The strongest links of all, those of the outcome, and the arithmetic that was passed over for them."""
    is_own = pairs[["x", "y"]].isin(examiner.likely_outcomes()).any(axis=1)
    left = left_without(shared, examiner, pairs)
    pairs = pairs.assign(own=is_own, left=left, worth=_worth(examiner, pairs, is_own) * left)
    pairs = pairs[pairs["worth"] > 0]
    pairs = pairs.iloc[np.argsort(-(pairs["effect_low"] * pairs["worth"]).to_numpy(), kind="stable")]
    most_own = _MOST_PER_COLUMN if examiner.outcome is None else _MOST_STRONGEST
    found: dict[frozenset[str], Finding] = {}
    for finding in (
        *_confirmed(examiner, pairs[pairs["own"]], shared, most_own, most_own),
        *_confirmed(examiner, pairs, shared, _MOST_STRONGEST, _MOST_PER_COLUMN),
    ):
        found.setdefault(frozenset(finding.columns), finding)
    tied = [finding for finding in found.values() if finding.is_routine]
    return [finding for finding in found.values() if finding not in tied[_MOST_ARITHMETIC:]]


def _worth(examiner: Examiner, pairs: pd.DataFrame, is_own: pd.Series) -> np.ndarray:
    """That each customer has amounts of their own is small news. So is one thing measured twice, and
    what a standard error goes with.
    """
    data, ends = examiner.data, pairs[["x", "y"]]
    numbers = [name for name in data.columns_of("number") if is_number(data[name])]
    too_close = pairs["effect"] >= np.where(ends.isin(numbers).all(axis=1), MUCH_THE_SAME, NEARLY_THE_SAME)
    crowds = [name for name in examiner.identifiers if len(data[name].distinct) > FEW_GROUPS]
    return np.where(
        ends.isin(crowds + examiner.margins).any(axis=1) | (too_close & ~is_own), _SMALL_NEWS, 1.0
    )


def _confirmed(
    examiner: Examiner, pairs: pd.DataFrame, shared: list[SharedLevel], most: int, per_column: int
) -> Iterator[Finding]:
    """The first `most` links that hold on all rows, and the first few tied pairs that came before them."""
    used, kinds, tested = Counter[str](), Counter[str](), 0
    for x, y, worth, left in zip(*(pairs[name] for name in ("x", "y", "worth", "left")), strict=True):
        if kinds["strongest"] == most or tested == 2 * most + _MOST_ARITHMETIC:
            return
        if max(used[x], used[y]) >= per_column:
            continue
        tie = examiner.formulas.tie(x, y)
        if tie and kinds["arithmetic"] == _MOST_ARITHMETIC:
            continue
        tested += 1
        if not examiner.passes(test := examiner.test(*examiner.oriented(x, y))):
            continue
        if tie:
            link = f"The link between {phrases.names([x, y])} (effect {size(test.effect)})"
            kind, text = "arithmetic", f"{link} may be only arithmetic: {tie}."
        else:
            kind, text = (
                "strongest",
                words_without(shared, examiner, test) if left < _LITTLE_LOST else test.summary,
            )
            used.update((x, y))
        kinds[kind] += 1
        yield Finding(kind, (test.x, test.y), text, test, worth * test.effect_low)
