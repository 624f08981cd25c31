"""The table's own rows beside a case: how often the class occurs among those that match it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.classify.chances import gap_beyond_luck
from probcore.classify.features import Labels, Vocabulary
from probcore.classify.model import NaiveBayes
from probcore.classify.values import check_case, class_index, rounded
from probcore.dataset import Column, Table, as_dataset, count_codes, spell_number
from probcore.dataset.columns.spelling import spell_date
from probcore.intervals import wilson
from probcore.results import repeatable

# A number matches the values within one of these shares of the cases on either side of it: the least
# that finds enough rows, since farther values may have quite another outcome.
_REACHES = (0.01, 0.025, 0.05, 0.1)
FEWEST_FOR_A_SHARE = 30
_CLEAR_GAP = 0.01


@dataclass(frozen=True)
class Matching:
    target: str
    about: str
    conditions: tuple[str, ...]
    count: int
    n: int
    low: float
    high: float
    notes: tuple[str, ...]

    @property
    def probability(self) -> float:
        return self.count / self.n if self.n else math.nan

    @property
    def summary(self) -> str:
        rows = f"with {phrases.listed(self.conditions)}" if self.conditions else "in all"
        if not self.n:
            return f"The table has no case {rows}, so the model's answer cannot be checked by counting."
        return (
            f"In the table, {phrases.quoted(self.target)} is {phrases.quoted(self.about)} for {self.count:,} "
            f"of the {phrases.counted(self.n, 'case')} {rows}: {phrases.percent(self.probability)} "
            f"(95% interval {phrases.percent(self.low)} to {phrases.percent(self.high)})."
        )

    def to_frame(self) -> pd.DataFrame:
        figures = {"count": self.count, "out of": self.n, "share": self.probability}
        labels = {"class": self.about, "among": " and ".join(self.conditions)}
        return pd.DataFrame([{**labels, **figures, "low": self.low, "high": self.high}])


@repeatable
def matching_rows(data: Table, model: NaiveBayes, case: Mapping[str, Any], about: str) -> Matching:
    """The plain frequency of class `about` among the rows like `case`, with no model involved."""
    data, about = as_dataset(data), model.classes[class_index(model.classes, about)]
    labels, numbers, texts = _known_values(model, case)
    labelled = data.complete([model.target])
    for name, level in labels.items():
        labelled &= _rows_with(data[name], level)
    in_class = _rows_with(data[model.target], about)
    tallies = {name: data[name].tally(data.weights) for name in numbers}
    for reach in _REACHES:
        spans = {name: _span(data[name], tallies[name], number, reach) for name, number in numbers.items()}
        rows = labelled.copy()
        for name, (first, last) in spans.items():
            rows &= (data[name].places >= first) & (data[name].places <= last)
        if (n := data.cases_in(rows)) >= FEWEST_FOR_A_SHARE or not numbers:
            break
    count = data.cases_in(rows & in_class)
    spelt = {name: f"= {level}" for name, level in labels.items()}
    spelt |= {name: _spell_span(data[name], *span) for name, span in spans.items()}
    conditions = tuple(f"{name} {spelt[name]}" for name in model.features if name in spelt)
    notes = list(model.warnings)
    if texts:
        notes.append(f"Rows are not matched on the text in {phrases.names(texts)}.")
    elif not numbers and gap_beyond_luck(model.posterior(case)[about].iloc[0], count, n) > _CLEAR_GAP:
        notes.append(
            "The model's answer is further from that than luck explains, so the count is the better guide "
            "here. Features may act together in ways that naive Bayes cannot express."
        )
    low, high = map(float, wilson(count, n))
    return Matching(model.target, about, conditions, count, n, low, high, tuple(notes))


@repeatable
def starting_case(data: Table, model: NaiveBayes) -> dict[str, Any]:
    """A case to look at first: the most telling feature alone, at a value typical of one class.

    One value cannot be a combination that never occurs, and leaves little to undo.
    """
    data = as_dataset(data)
    column = data[model.information.index[0]]
    in_class = _rows_with(data[model.target], model.class_of_interest)
    sizes = count_codes([in_class.view(np.uint8), column.places], [2, len(column.distinct) + 1], data.weights)
    others, own = sizes[:, :-1]
    if not own.any():
        return {}
    if not column.is_numeric:
        return {column.name: column.distinct[np.argmax(own / own.sum() - others / max(others.sum(), 1))]}
    median = float(column.distinct[np.searchsorted(np.cumsum(own), own.sum() / 2)])
    return {column.name: spell_date(median) if column.kind == "date" else rounded(median)}


def _rows_with(column: Column, level: str) -> np.ndarray:
    return column.codes == int(column.levels.get_indexer([level])[0])


def _known_values(
    model: NaiveBayes, case: Mapping[str, Any]
) -> tuple[dict[str, str], dict[str, float], list[str]]:
    """The case's levels and numbers by feature, and the features for which it gives a text."""
    labels, numbers, texts = {}, {}, []
    for feature, reader in zip(model.classifier.features, model.readers(check_case(case)), strict=True):
        if reader is None or not reader.known[0]:
            continue
        if isinstance(feature, Vocabulary):
            texts.append(feature.name)
        elif not isinstance(feature, Labels) and np.isfinite(
            number := reader.values.numbers(feature.dates)[0]
        ):
            numbers[feature.name] = number
        else:
            table = feature if isinstance(feature, Labels) else model.ranges[feature.name]
            labels[feature.name] = table.levels[table.codes(reader.values)[0]]
    return labels, numbers, texts


def _span(column: Column, tally: np.ndarray, number: float, reach: float) -> tuple[int, int]:
    """The first and last place near `number`: its own or its neighbours', and those wholly within reach."""
    values, ends = column.distinct.to_numpy(float), np.cumsum(np.append(0, tally))
    below, above = np.searchsorted(values, number), np.searchsorted(values, number, "right")
    middle, cases = (ends[below] + ends[above]) / 2, reach * ends[-1]
    first = min(np.searchsorted(ends, middle - cases), above - 1)
    last = max(np.searchsorted(ends, middle + cases, "right") - 2, below)
    return max(int(first), 0), min(int(last), len(values) - 1)


def _spell_span(column: Column, first: int, last: int) -> str:
    low, high = (_spell(column, column.distinct[place]) for place in (first, last))
    return f"= {low}" if first == last else f"from {low} to {high}"


def _spell(column: Column, value: float) -> str:
    return spell_date(value) if column.kind == "date" else spell_number(rounded(value))
