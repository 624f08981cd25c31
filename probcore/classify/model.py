"""The naive Bayes model that users fit, question and save."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from probcore import phrases
from probcore.classify.choosing import choose_cases
from probcore.classify.classifier import Classifier, train
from probcore.classify.explanation import Explanation, explain
from probcore.classify.features import Labels, Reader
from probcore.classify.learning import learn_ranges
from probcore.classify.values import as_table, column_names, row_count, values_of
from probcore.dataset import Table, as_dataset
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    target: str
    classes: tuple[str, ...]
    classifier: Classifier
    # For each number column, the same evidence by the ranges that tables show.
    ranges: Mapping[str, Labels]
    notes: tuple[str, ...] = ()

    @classmethod
    @repeatable
    def fit(
        cls,
        data: Table,
        target: str,
        features: Sequence[str] | None = None,
        *,
        textbook: bool = False,
        group: str | bool = True,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> Self:
        data = as_dataset(data)
        cases, notes = choose_cases(data, target, features, group)
        classifier = train(cases, textbook, seed, progress)
        ranges = {c.name: learn_ranges(cases, data[c.name], textbook) for c in cases.columns if c.is_numeric}
        return cls(target, cases.classes, classifier, ranges, tuple(notes))

    @property
    def features(self) -> list[str]:
        return [feature.name for feature in self.classifier.features]

    def posterior(self, rows: Table | Mapping[str, Any], progress: Progress | None = None) -> pd.DataFrame:
        table = as_table(rows)
        probabilities = self.classifier.probabilities(self.readers(table), row_count(table), progress)
        index = table.index if isinstance(table, pd.DataFrame) else None
        return pd.DataFrame(probabilities.T, index, list(self.classes), copy=False)

    @repeatable
    def explain(self, case: Mapping[str, Any], about: str | None = None) -> Explanation:
        return explain(self, case, about)

    @property
    def prior(self) -> pd.Series:
        return pd.Series(self.classifier.prior, self.classes)

    def class_index(self, name: str) -> int:
        if name not in self.classes:
            raise ProbcoreError(
                f"There is no class {phrases.quoted(name)}. Try {phrases.names(self.classes)}."
            )
        return self.classes.index(name)

    def readers(self, table: Table) -> list[Reader | None]:
        present = set(column_names(table))
        readers: list[Reader | None] = []
        for feature in self.classifier.features:
            if feature.name not in present:
                readers.append(None)
                continue
            values = values_of(table, feature.name)
            reader = feature.read(values)
            if feature.name in self.ranges and not reader.known.any():
                reader = self.ranges[feature.name].read(values)
            readers.append(reader)
        return readers
