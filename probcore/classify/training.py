"""From cases to a classifier."""

from dataclasses import replace

import numpy as np

from probcore.classify.calibration import Trial, common_weight, fit_weighting
from probcore.classify.cases import Cases
from probcore.classify.classifier import Classifier, class_shares
from probcore.classify.learning import GroupFolds, learn_smoothed, learn_textbook
from probcore.memory import require_memory
from probcore.results import Progress

_MOST_TRIAL_ROWS = 40_000
_MOST_TRIAL_CELLS = 4_000_000
_FOLDS = 5
# With fewer cases per feature than this, the fitted weights themselves make the model too sure.
_CROWDED = 10
_FEWEST_TO_CHECK = 15


def train(cases: Cases, textbook: bool, seed: int, progress: Progress | None = None) -> Classifier:
    if textbook:
        return Classifier(cases.class_counts, tuple(learn_textbook(cases, c) for c in cases.columns), None)
    width, classes = len(cases.columns), len(cases.classes)
    sample = cases.sample(min(_MOST_TRIAL_ROWS, _MOST_TRIAL_CELLS // (width * classes)), seed)
    size = 32 * width * (classes * len(sample.labels) + width)
    require_memory(size, "This model", "Use fewer columns, or merge classes.")
    classifier = _calibrated(cases, sample, seed, progress)
    if _FEWEST_TO_CHECK <= sample.counts.sum() < _CROWDED * width * sample.repetition:
        return _tempered(classifier, sample, seed, progress)
    return classifier


def _calibrated(cases: Cases, sample: Cases, seed: int, progress: Progress | None = None) -> Classifier:
    width, folds = len(cases.columns), _group_folds(cases, sample, seed)
    features, evidence = [], np.empty((width, len(cases.classes), len(sample.labels)))
    for place in range(width):
        feature, evidence[place] = learn_smoothed(cases, sample, place, folds)
        features.append(feature)
        if progress:
            progress(0.5 * (place + 1) / width)
    known = np.array([column.places < len(column.distinct) for column in sample.columns])
    log_prior = np.log(class_shares(cases.class_counts, smoothed=True))
    weighting = fit_weighting(
        Trial(evidence, sample.labels, sample.table_counts / sample.repetition, log_prior), known
    )
    notes = []
    if (tested := sample.counts.sum()) < cases.class_counts.sum():
        what = "Words and weights" if any(c.kind == "text" for c in cases.columns) else "The weights"
        notes.append(f"{what} were learned from a sample of {tested:,} cases.")
    return Classifier(cases.class_counts, tuple(features), weighting, tuple(notes))


def _tempered(classifier: Classifier, sample: Cases, seed: int, progress: Progress | None) -> Classifier:
    """Repeat the whole fit in folds, and shrink all weights by as much as the held-out cases ask."""
    assert classifier.weighting is not None and sample.scale is not None
    split, evidence = sample.split(_FOLDS, seed), []
    for held in split[split.any(1)]:
        rest = sample.with_counts(sample.counts - held)
        part = _calibrated(rest, rest, seed)
        posterior = part.predict(sample, np.flatnonzero(held))
        evidence.append(np.log(posterior.clip(1e-300) / part.prior[:, None]))
        if progress:
            progress(0.5 + 0.5 * len(evidence) / _FOLDS)
    folds, rows = np.nonzero(split)
    counts = split[folds, rows] * sample.scale[sample.labels[rows]] / sample.repetition
    trial = Trial(np.hstack(evidence)[None], sample.labels[rows], counts, np.log(classifier.prior))
    together = common_weight(trial, largest=1.0) * classifier.weighting.together
    return replace(classifier, weighting=replace(classifier.weighting, together=together))


def _group_folds(cases: Cases, sample: Cases, seed: int) -> GroupFolds:
    if cases.group is None or sample.group is None:
        return GroupFolds()
    in_table = cases.group_folds(_FOLDS, seed)
    of_group = np.zeros(len(cases.group.distinct) + 1, np.uint8)
    of_group[cases.group.places] = in_table
    groups = np.append(cases.group.distinct.get_indexer(sample.group.distinct), -1)
    return GroupFolds(in_table, of_group[groups][sample.group.places], sample.repetition)
