"""The naive Bayes model that users fit, question and save."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import seeded
from probcore.classify import saving
from probcore.classify.choosing import choose_cases
from probcore.classify.classifier import Classifier
from probcore.classify.explaining.explanation import Explanation, explain
from probcore.classify.explaining.likelihoods import Likelihoods, likelihoods
from probcore.classify.explaining.overlap import TELLS_SOMETHING, Overlap, overlap
from probcore.classify.features import Feature, Labels, Reader
from probcore.classify.fitting.learning import Ranges
from probcore.classify.fitting.training import train
from probcore.classify.giveaways import giveaways
from probcore.classify.scoring import Scores, score
from probcore.classify.values import (
    Source,
    Values,
    check_case,
    class_index,
    match_columns,
    row_count,
    values_in,
)
from probcore.dataset import Dataset, Settings, Table, as_dataset, read_csv, settings_like
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable

_YES = ("yes", "y", "true", "1", "是")


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    target: str
    classes: tuple[str, ...]
    classifier: Classifier
    # For each number column, evidence by the ranges that tables show.
    ranges: Mapping[str, Labels]
    # The settings that read another file as the training table was read.
    reading: Settings
    left_out: tuple[str, ...]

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
        """Learn `target` from `features`, by default every label, number and text column but its recodes.

        Rows with one value of `group` are held out together; True looks for an identifier or panel unit.
        """
        seeded(seed)  # refuses a bad seed
        data = as_dataset(data)
        cases, notes = choose_cases(data, target, features, group)
        classifier = train(cases, textbook, seed, progress)
        ranges = Ranges(cases, textbook=True) if textbook else dict(Ranges(cases, textbook=False))
        classifier = replace(classifier, features=tuple(_with_aliases(f, data) for f in classifier.features))
        reading = settings_like(data, [target, *(column.name for column in cases.columns)])
        return cls(target, cases.classes, classifier, ranges, reading, (*notes, *classifier.notes))

    @property
    def textbook(self) -> bool:
        return self.classifier.weighting is None

    @cached_property
    def features(self) -> list[str]:
        return [feature.name for feature in self.classifier.features]

    @property
    def prior(self) -> pd.Series:
        return pd.Series(self.classifier.prior, self.classes)

    @property
    def class_of_interest(self) -> str:
        """The class that a question is most likely about: a yes, else the rarer of two or the commonest."""
        usual = self.prior.idxmin() if len(self.classes) == 2 else self.prior.idxmax()
        return next((name for name in self.classes if name.casefold() in _YES), str(usual))

    @property
    def information(self) -> pd.Series:
        """The share of held-out log loss that each feature removes alone, largest first; NaN if textbook."""
        weighting = self.classifier.weighting
        shares = np.nan if weighting is None else weighting.information
        return pd.Series(shares, self.features).sort_values(ascending=False, kind="stable")

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """A sentence on each column that gives the target away. Every result's notes begin with them."""
        return tuple(giveaways(self.target, self.classifier, self.ranges))

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.warnings, *self.left_out)

    @property
    def summary(self) -> str:
        learned = (
            f"{'The textbook model' if self.textbook else 'The model'} learned {phrases.quoted(self.target)} "
            f"from {phrases.counted(self.classifier.class_counts.sum(), 'case')} and "
            f"{phrases.counted(len(self.features), 'feature')}."
        )
        if self.textbook:
            return learned
        best = self.information.index[self.information >= TELLS_SOMETHING][:3]
        if not len(best):
            return f"{learned} No feature tells much on its own."
        others = f", followed by {phrases.names(best[1:])}" if len(best) > 1 else ""
        return f"{learned} On its own, {phrases.quoted(best[0])} tells most{others}."

    def to_frame(self) -> pd.DataFrame:
        everything = self.classifier.weights(np.ones((1, len(self.features)), bool))[0]
        frame = pd.DataFrame({"weight": everything, "information": self.information}, self.features)
        frame = frame.loc[self.information.index].dropna(axis=1)
        return frame.reset_index(names="feature")

    def posterior(self, rows: Source, progress: Progress | None = None) -> pd.DataFrame:
        """A row per row and a column per class. An absent column, blank or unseen value is no evidence."""
        readers = self.readers(check_case(rows) if isinstance(rows, Mapping) else rows)
        if not isinstance(rows, Mapping) and not any(readers):
            raise ProbcoreError(
                f"This table has none of the model's columns, {phrases.names(self.features)}. Its own are "
                f"{phrases.names(rows.columns) or 'none'}. Rename them to match."
            )
        probabilities = self.classifier.probabilities(readers, row_count(rows), progress)
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.DataFrame(probabilities.T, index, list(self.classes), copy=False)

    @repeatable
    def explain(self, case: Mapping[str, Any], about: str | None = None) -> Explanation:
        """From prior to posterior for one case, told `about` a class: by default the likeliest."""
        return explain(self, case, None if about is None else class_index(self.classes, about))

    @repeatable
    def likelihoods(self, feature: str) -> Likelihoods:
        return likelihoods(self, self.feature(feature))

    @repeatable
    def overlap(self) -> Overlap:
        return overlap(self.features, self.classifier.weighting, self.warnings)

    @repeatable
    def score(self, rows: Table, progress: Progress | None = None) -> Scores:
        """The rows with their posteriors, and notes on every column or value that did not match."""
        return score(self, rows, progress)

    def read_csv(self, source: str | Path | bytes | BinaryIO, name: str | None = None) -> Dataset:
        """Read another file with the training table's kinds and merged levels."""
        data = read_csv(source, settings=self.reading, name=name)
        found = match_columns(self.reading.columns_named(), data.columns)
        choices = {
            setting: {found.get(name, name): each for name, each in choice.items()}
            for setting, choice in self.reading.to_dict().items()
            if isinstance(choice, Mapping)
        }
        reading = Settings.from_dict(self.reading.to_dict() | choices)
        return data if reading == self.reading else data.with_settings(reading)

    def feature(self, name: str) -> Feature:
        if name not in self.features:
            raise ProbcoreError(
                f"{phrases.quoted(name)} is not among the features, {phrases.names(self.features)}."
            )
        return self.classifier.features[self.features.index(name)]

    def readers(self, rows: Source) -> list[Reader | None]:
        """One for each feature, or None where the rows lack its column."""
        found = match_columns(self.features, rows if isinstance(rows, Mapping) else rows.columns)
        given = values_in(rows, found.values())
        return [
            self._reader(f, replace(given[found[f.name]], name=f.name)) if f.name in found else None
            for f in self.classifier.features
        ]

    def _reader(self, feature: Feature, values: Values) -> Reader:
        reader = feature.read(values)
        if feature.name in self.ranges and not values.is_numeric and not reader.known.any():
            return self.ranges[feature.name].read(values)
        return reader

    def to_dict(self) -> dict[str, Any]:
        return saving.to_dict(self)

    @classmethod
    @repeatable
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**saving.fields_from(saved))

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            saved = json.loads(text)
        except (ValueError, RecursionError):
            raise ProbcoreError(
                "This is not a saved model, since it is not JSON. Save the model again."
            ) from None
        return cls.from_dict(saved)


def _with_aliases(feature: Feature, data: Dataset) -> Feature:
    """Let the labels that the table merged be given under their old names too."""
    merges = data.settings.merges.get(feature.name, {})
    aliases = {old: new for new, members in merges.items() for old in members}
    return replace(feature, aliases=aliases) if isinstance(feature, Labels) else feature
