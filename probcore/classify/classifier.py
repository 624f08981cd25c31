"""Prior, features and weights, and the one path from them to a posterior."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from probcore.classify.cases import Cases
from probcore.classify.features import Feature, Reader
from probcore.classify.learning import GroupFolds, learn_smoothed, learn_textbook
from probcore.classify.values import Rows
from probcore.dataset import cross_codes
from probcore.memory import require_memory
from probcore.results import Progress

if TYPE_CHECKING:
    from probcore.classify.weighting import Weighting

_MOST_TRIAL_ROWS = 40_000
_MOST_TRIAL_CELLS = 4_000_000
_GROUP_FOLDS = 5
_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Classifier:
    class_counts: np.ndarray
    features: tuple[Feature, ...]
    # None in the textbook model, where every feature counts once.
    weighting: "Weighting | None"
    notes: tuple[str, ...] = ()

    @property
    def prior(self) -> np.ndarray:
        return _prior(self.class_counts, smoothed=self.weighting is not None)

    def weights(self, known: np.ndarray) -> np.ndarray:
        """By case and feature, for `known` of the same shape."""
        return known.astype(float) if self.weighting is None else self.weighting.given(known)

    def probabilities(
        self, readers: Sequence[Reader | None], size: int, progress: Progress | None = None
    ) -> np.ndarray:
        """Posteriors by class and row. A feature without a column has no reader."""
        classes = len(self.class_counts)
        require_memory(16 * classes * size, "Scoring these rows", "Score fewer rows at a time.")
        result = np.empty((classes, size))
        with np.errstate(divide="ignore"):
            log_prior = np.log(self.prior)[:, None]
        for rows, weights in self._blocks(readers, size):
            scores = np.repeat(log_prior, rows.stop - rows.start, 1)
            for place, reader in enumerate(readers):
                if reader is not None:
                    evidence = reader.evidence(rows)
                    scores += evidence if weights is None else weights[place] * evidence
            result[:, rows] = softmax(scores)
            if progress:
                progress(rows.stop / size)
        return result

    def _blocks(
        self, readers: Sequence[Reader | None], size: int
    ) -> Iterator[tuple[slice, np.ndarray | None]]:
        """Runs of rows small enough for the processor's cache, with their weights by feature and row."""
        step = max(_CELLS_AT_ONCE // max(len(self.class_counts), len(readers) // 16), 1)
        for start in range(0, size, step):
            rows = slice(start, min(start + step, size))
            yield rows, None if self.weighting is None else self._row_weights(readers, rows)

    def _row_weights(self, readers: Sequence[Reader | None], rows: slice) -> np.ndarray:
        known = known_values(readers, rows, rows.stop - rows.start)
        varying = known[known.any(1) & ~known.all(1)]
        if not len(varying):
            return self.weights(known[:, :1].T).T
        packed = np.packbits(varying, axis=0)
        patterns, count = cross_codes(list(packed), [256] * len(packed))
        examples = np.zeros(count, np.intp)
        examples[patterns] = np.arange(len(patterns))
        return self.weights(known[:, examples].T).T.take(patterns, 1)


def train(cases: Cases, textbook: bool, seed: int, progress: Progress | None = None) -> Classifier:
    if textbook:
        return Classifier(cases.class_counts, tuple(learn_textbook(cases, c) for c in cases.columns), None)
    from probcore.classify.weighting import Trial, fit_weighting

    width, classes = len(cases.columns), len(cases.classes)
    sample = cases.sample(min(_MOST_TRIAL_ROWS, _MOST_TRIAL_CELLS // (width * classes)), seed)
    size = len(sample.labels)
    require_memory(
        24 * width * (classes * size + width), "This model", "Use fewer columns, or merge classes."
    )
    folds = _folds(cases, sample, seed)
    features, evidence = [], np.empty((width, classes, size))
    for place in range(width):
        feature, evidence[place] = learn_smoothed(cases, sample, place, folds)
        features.append(feature)
        if progress:
            progress(0.7 * (place + 1) / width)
    known = np.array([column.places < len(column.distinct) for column in sample.columns])
    log_prior = np.log(_prior(cases.class_counts, smoothed=True))
    weighting = fit_weighting(Trial(evidence, known, sample.labels, sample.table_counts, log_prior))
    sampled = sample.counts.sum() < cases.class_counts.sum()
    what = "Words and weights" if any(column.kind == "text" for column in cases.columns) else "The weights"
    notes = (f"{what} were learned from a sample of {sample.counts.sum():,} cases.",) if sampled else ()
    return Classifier(cases.class_counts, tuple(features), weighting, notes)


def known_values(readers: Sequence[Reader | None], rows: Rows, size: int) -> np.ndarray:
    """By feature and row."""
    return np.array(
        [np.zeros(size, bool) if reader is None else reader.known_rows(rows) for reader in readers]
    )


def softmax(scores: np.ndarray) -> np.ndarray:
    """Over the first axis."""
    odds = np.exp(scores - scores.max(0))
    return odds / odds.sum(0)


def _prior(class_counts: np.ndarray, smoothed: bool) -> np.ndarray:
    counts = class_counts + float(smoothed)
    return counts / counts.sum()


def _folds(cases: Cases, sample: Cases, seed: int) -> GroupFolds:
    if cases.group is None or sample.group is None:
        return GroupFolds()
    in_table = cases.group_folds(_GROUP_FOLDS, seed)
    of_group = np.zeros(len(cases.group.distinct) + 1, np.uint8)
    of_group[cases.group.places] = in_table
    groups = np.append(cases.group.distinct.get_indexer(sample.group.distinct), -1)
    return GroupFolds(in_table, of_group[groups][sample.group.places])
