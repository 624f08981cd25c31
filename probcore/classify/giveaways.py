"""Columns that predict the target so well that they probably follow from it."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.special import entr

from probcore import phrases
from probcore.classify.classifier import Classifier
from probcore.classify.features import Bins, Labels

_NEARLY_ALL = 0.9
_FEWEST_CASES = 20
_ADVICE = "If that would not be known when you need the prediction, remove it from the features."


def giveaways(target: str, classifier: Classifier, ranges: Mapping[str, Labels]) -> Iterator[str]:
    """`ranges` supplies counts for the numbers that the classifier holds as normal curves."""
    class_counts, weighting = classifier.class_counts, classifier.weighting
    if class_counts.sum() < _FEWEST_CASES:
        return
    target, by_value, by_blank = phrases.quoted(target), [], []
    for place, feature in enumerate(classifier.features):
        counted = ranges.get(feature.name, feature)
        if not isinstance(counted, Labels | Bins):
            continue
        information = (
            weighting.information[place] if weighting else _values_tell(counted.counts, class_counts)
        )
        if _blanks_tell(counted.counts, class_counts) >= _NEARLY_ALL:
            by_blank.append(feature.name)
        elif information >= _NEARLY_ALL:
            by_value.append(feature.name)
    if by_value:
        verb = "gives" if len(by_value) == 1 else "each give"
        yield f"{phrases.names(by_value)} {verb} away {target} almost completely. {_ADVICE}"
    if by_blank:
        yield f"Whether {phrases.names(by_blank, last='or')} is filled in gives away {target}. {_ADVICE}"


def _values_tell(counts: np.ndarray, class_counts: np.ndarray) -> float:
    """The share of the target's entropy that goes on knowing the value, each case judged by the others."""
    prior = class_counts / class_counts.sum()
    held_out = (np.maximum(counts - 1, 0) + prior) / np.maximum(counts.sum(1, keepdims=True), 1)
    return float((counts * np.log(held_out / prior)).sum() / class_counts.sum() / entr(prior).sum())


def _blanks_tell(counts: np.ndarray, class_counts: np.ndarray) -> float:
    """The share of the target's entropy that goes on knowing whether the column is blank."""
    filled = counts.sum(0)
    joint = np.array([filled, np.maximum(class_counts - filled, 0)]) / class_counts.sum()
    return float(1 - (entr(joint).sum() - entr(joint.sum(1)).sum()) / entr(joint.sum(0)).sum())
