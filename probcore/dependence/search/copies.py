"""Columns that repeat one another, exactly or nearly. One of them stands for the rest."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Dataset, row_sample
from probcore.dataset.columns.date_parts import cycles_of
from probcore.dependence.search.cuts import ERRORS_LEFT, cut_errors
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding
from probcore.dependence.statistics.cells import Cells
from probcore.dependence.statistics.variables import crossed, filled_rows, is_number, sample_of, variable
from probcore.dependence.verdicts import size

# The effects from which: a pair is checked for copying; two numbers are likely to measure one thing;
# a family of numbers counts as one; and any two columns do.
CLOSE, MUCH_THE_SAME, _FAMILY, NEARLY_THE_SAME = 0.5, 0.85, 0.9, 0.97
_FAR_CUT = 0.2
QUICK_ROWS = 5_000
_MOST_OF_A_KIND, _MOST_CHECKS, _MOST_NAMED = 3, 60, 20
ROUTINE_INTEREST = 0.3


@dataclass
class Copies:
    found: list[Finding] = field(default_factory=list)
    # Every pair in which one column fixes the other, and the columns that another stands for.
    fixed: set[frozenset[str]] = field(default_factory=set)
    twins: set[str] = field(default_factory=set)

    def add(self, finding: Finding, examiner: Examiner) -> None:
        alike = [other for other in self.found if (other.kind == "alike") == (finding.kind == "alike")]
        if examiner.passes(finding.test) and len(alike) < _MOST_OF_A_KIND:
            self.found.append(finding)

    def without_repeats(self, found: list[Finding], outcome: str | None) -> list[Finding]:
        """Of two findings that differ only as a date does from its year, keep the more interesting."""
        kept: list[Finding] = []
        for finding in sorted(found, key=lambda finding: finding.rank(outcome)):
            rivals = (set(other.columns) for other in kept if other.kind == finding.kind)
            if finding.is_routine or not any(set(finding.columns) ^ own in self.fixed for own in rivals):
                kept.append(finding)
        return kept


def find_copies(examiner: Examiner, linked: pd.DataFrame) -> Copies:
    copies, data, outcome = Copies(), examiner.data, examiner.outcome
    numbers = [name for name in data.columns_of("number") if is_number(data[name])]
    pairs = linked[linked[["x", "y"]].isin(numbers).all(axis=1)]
    # What merely tells a great deal about the outcome is the best finding there is, and no copy.
    is_own = (pairs["x"] == outcome) | (pairs["y"] == outcome)
    own, others = pairs[is_own], pairs[~is_own]
    restating = [restates(examiner, *pair) for pair in zip(own["x"], own["y"], own["effect"], strict=True)]
    _add_families(copies, examiner, own.loc[restating], 1)
    _add_families(copies, examiner, others[others["effect"] >= _FAMILY], 2)
    _add_exact(copies, examiner, linked[may_copy(data, linked)])
    _add_families(copies, examiner, others[others["effect"] >= NEARLY_THE_SAME], 1)
    return copies


def may_copy(data: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    """Which pairs are worth checking. A cut far out in a number's tail has only a small effect."""
    ends = pairs[["x", "y"]].to_numpy()
    is_cut = [sorted(min(len(data[name].distinct), 3) for name in own) == [2, 3] for own in ends]
    return pairs["effect"].to_numpy() >= np.where(is_cut, _FAR_CUT, CLOSE)


def restates(examiner: Examiner, x: str, y: str, effect: float) -> bool:
    return effect >= NEARLY_THE_SAME or (effect >= MUCH_THE_SAME and bool(examiner.formulas.tie(x, y)))


def _add_families(copies: Copies, examiner: Examiner, pairs: pd.DataFrame, fewest: int) -> None:
    """The outcome, or else the number closest to most others, stands for at least `fewest` of them."""
    near: dict[str, dict[str, float]] = {}
    for x, y, effect in zip(pairs["x"], pairs["y"], pairs["effect"], strict=True):
        if {x, y} not in copies.fixed and not copies.twins & {x, y}:
            near.setdefault(x, {})[y] = near.setdefault(y, {})[x] = effect
    heads = {examiner.outcome, *(finding.columns[0] for finding in copies.found)}
    for head in sorted(near, key=lambda name: (name != examiner.outcome, -sum(near[name].values()))):
        rest = [name for name in near[head] if name not in copies.twins and name not in heads]
        if head in copies.twins or len(rest) < fewest:
            continue
        heads.add(head)
        copies.twins.update(rest)
        least = size(min(0.99, *(near[head][name] for name in rest)))
        text = (
            f"{phrases.names(rest, _MOST_NAMED)} {'says' if len(rest) == 1 else 'say'} nearly the same as "
            f"{phrases.quoted(head)} (effect {least} or more), which stands for "
            f"{'it' if len(rest) == 1 else 'them'} in the other findings."
        )
        copies.add(
            Finding("alike", (head, rest[0]), text, examiner.test(head, rest[0]), ROUTINE_INTEREST), examiner
        )


def _add_exact(copies: Copies, examiner: Examiner, close: pd.DataFrame) -> None:
    sample = row_sample(examiner.data, QUICK_ROWS, examiner.seed)
    close = close[~close[["x", "y"]].isin(copies.twins).any(axis=1)]
    is_own = close[["x", "y"]].eq(examiner.outcome).any(axis=1)
    close = pd.concat([close[is_own], close[~is_own].head(_MOST_CHECKS)])
    reported = 0
    for x, y in zip(close["x"], close["y"], strict=True):
        if copies.twins & {x, y} or not (words := copy_words(sample, x, y)):
            continue
        copies.fixed.add(frozenset((x, y)))
        if words[0] == "copy":
            copies.twins.add(x if y == examiner.outcome else y)
        if reported < _MOST_OF_A_KIND and (words := copy_words(examiner.data, x, y)):
            kind, columns, text = words
            copies.add(Finding(kind, columns, text, examiner.test(*columns), ROUTINE_INTEREST), examiner)
            reported += 1


def copy_words(data: Dataset, x: str, y: str) -> tuple[str, tuple[str, str], str] | None:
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
    errors = [
        _cycle_errors(data, *pair) if e is None else e
        for e, pair in zip(errors, [(x, y), (y, x)], strict=True)
    ]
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


def _cycle_errors(data: Dataset, date: str, other: str) -> float | None:
    """As `_errors`, where a date fixes a column through its month, weekday or hour."""
    for cycle in cycles_of(data[date]).values():
        (part, own), weights = filled_rows(
            [variable(c, slice(None)) for c in (cycle, data[other])], data.weights
        )
        cells = Cells.from_rows(crossed([], len(part.codes)), part, own, weights)
        if (errors := _errors(cells, False, False)) is not None:
            return errors
    return None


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
    if blind and errors <= ERRORS_LEFT * blind and (repeats or in_ranges):
        return float(errors)
    return cut_errors(cells, backwards) if numeric else None
