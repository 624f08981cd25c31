"""Findings about two columns: the strongest links, copies, and blanks that follow a pattern."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column, Dataset
from probcore.dependence.cells import Cells
from probcore.dependence.scan import scan_pairs
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding
from probcore.dependence.search.overview import LINKED_ROWS, DependenceMap
from probcore.dependence.search.screen import row_sample
from probcore.dependence.variables import crossed, is_number, sample_of
from probcore.dependence.verdicts import size, strength

_MOST_STRONGEST, _MOST_COPIES, _MOST_BLANKS = 5, 3, 3
_MOST_PER_COLUMN = 3
_MOST_BLANK_COLUMNS = 10
_MOST_COPY_CHECKS = 60
_QUICK_ROWS, _BLANK_ROWS = 5_000, 50_000
# One column fixes another if it corrects all but this share of the errors of guessing blind.
_ERRORS_LEFT = 0.01


def strongest(examiner: Examiner, pairs: pd.DataFrame, level: float) -> list[Finding]:
    """No column fills the list; and that each customer, say, has amounts of their own is small news."""
    identifiers = [link.columns[0] for link in examiner.links if link.kind == "group"]
    pairs = pairs.assign(worth=np.where(pairs[["x", "y"]].isin(identifiers).any(axis=1), 0.3, 1.0))
    pairs = pairs.iloc[np.argsort(-(pairs["effect_low"] * pairs["worth"]).to_numpy(), kind="stable")]
    found: list[Finding] = []
    tried: list[str] = []
    for x, y, worth in zip(pairs["x"], pairs["y"], pairs["worth"], strict=True):
        if len(found) == _MOST_STRONGEST or len(tried) == 4 * _MOST_STRONGEST:
            break
        if max(tried.count(x), tried.count(y)) < _MOST_PER_COLUMN:
            tried += [x, y]
            if (test := examiner.test(*examiner.oriented(x, y))).p_value < level:
                found.append(
                    Finding("strongest", (test.x, test.y), test.summary, test, worth * test.effect_low)
                )
    return found


def copies(
    examiner: Examiner, close: Sequence[tuple[str, str]], level: float, seed: int
) -> tuple[list[Finding], set[frozenset[str]], set[str]]:
    """The findings, every pair in which one column fixes the other, and the columns that repeat another."""
    found: list[Finding] = []
    twins: set[str] = set()
    data, fixed = examiner.data, set()
    sample = row_sample(data, _QUICK_ROWS, seed)
    for pair in close[:_MOST_COPY_CHECKS]:
        if twins & set(pair) or not (words := _copy_words(sample, *pair)):
            continue
        fixed.add(frozenset(pair))
        twins |= {pair[1]} if words[0] == "copy" else set()
        if len(found) < _MOST_COPIES and (words := _copy_words(data, *pair)):
            kind, columns, text = words
            if (test := examiner.test(*columns)).p_value < level:
                found.append(Finding(kind, columns, text, test, 0.3))
    return found, fixed, twins


def _copy_words(data: Dataset, x: str, y: str) -> tuple[str, tuple[str, str], str] | None:
    rows = data.complete([x, y])
    if not rows.any():
        return None
    sample = sample_of(data, x, y, (), rows)
    if sample.x.numeric and sample.y.numeric:
        a, b = (side.ranks(sample.weights) - 0.5 for side in (sample.x, sample.y))
        aa, ab, bb = (np.average(product, weights=sample.weights) for product in (a * a, a * b, b * b))
        if ab**2 > 0.998 * aa * bb:
            order = "the same" if ab > 0 else "the opposite"
            return "copy", (x, y), f"{phrases.names([x, y])} put the cases in {order} order, or all but."
    cells = Cells.from_rows(crossed([], sample.rows), sample.x, sample.y, sample.weights)
    errors = [_errors(cells, is_number(data[x]), False), _errors(cells, is_number(data[y]), True)]
    if errors[0] is None and errors[1] is None:
        return None
    wrong = max(count for count in errors if count is not None)
    cases = phrases.counted(sample.n, "case")
    always = f"in all but {wrong:,.0f} of {cases}" if wrong else f"in all {cases}"
    if None not in errors:
        return (
            "copy",
            (x, y),
            f"{phrases.names([x, y])} hold the same information: each gives the other {always}.",
        )
    x, y = (x, y) if errors[1] is None else (y, x)
    return "determines", (x, y), f"Knowing {phrases.quoted(x)} gives {phrases.quoted(y)} {always}."


def _errors(cells: Cells, numeric: bool, backwards: bool) -> float | None:
    """How many cases break the rule by which the first column fixes the second; None if there is none."""
    source, target = (cells.columns, cells.rows) if backwards else (cells.rows, cells.columns)
    n, best = cells.n[0], np.zeros(len(source.total))
    np.maximum.at(best, source.of_cell, cells.count)
    errors, blind = n - best.sum(), n - target.total.max()
    # A value seen once fixes anything, unless the values fall into one range per level.
    repeats = n - len(source.total) >= max(n / 2, 10)
    changes = np.count_nonzero(np.diff(target.of_cell[np.argsort(source.of_cell)]))
    in_ranges = numeric and changes < len(target.total) <= n / 10
    return float(errors) if blind and errors <= _ERRORS_LEFT * blind and (repeats or in_ranges) else None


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
