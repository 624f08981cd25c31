"""Columns that predict the target so well that they probably follow from it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import entr

from probcore import phrases
from probcore.classify.features import Bins, Labels, Vocabulary

if TYPE_CHECKING:
    from probcore.classify.model import NaiveBayes

_NEARLY_ALL = 0.9
_FEWEST_CASES = 20
_ADVICE = "If that would not be known when you need the prediction, remove it from the features."


def giveaways(model: "NaiveBayes") -> Iterator[str]:
    class_counts, information = model.classifier.class_counts, model.information
    if class_counts.sum() < _FEWEST_CASES:
        return
    target, by_value, by_blank = phrases.quoted(model.target), [], []
    for feature in model.classifier.features:
        counted = model.ranges.get(feature.name, feature)
        if isinstance(counted, Labels | Bins) and _blanks_tell(counted.counts, class_counts) >= _NEARLY_ALL:
            by_blank.append(feature.name)
        elif information[feature.name] >= _NEARLY_ALL and not isinstance(feature, Vocabulary):
            by_value.append(feature.name)
    if by_value:
        verb = "gives" if len(by_value) == 1 else "each give"
        yield f"{phrases.names(by_value)} {verb} away {target} almost completely. {_ADVICE}"
    if by_blank:
        yield f"Whether {phrases.names(by_blank, last='or')} is filled in gives away {target}. {_ADVICE}"


def _blanks_tell(counts: np.ndarray, class_counts: np.ndarray) -> float:
    """The share of the target's entropy that goes on knowing whether the column is blank."""
    filled = counts.sum(0)
    joint = np.array([filled, np.maximum(class_counts - filled, 0)]) / class_counts.sum()
    return float(1 - (entr(joint).sum() - entr(joint.sum(1)).sum()) / entr(joint.sum(0)).sum())
