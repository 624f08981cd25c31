"""Pictures of a classifier: what it learned, why it answers as it does, and how good it is."""

from probcore.plots.classify.evidence import (
    information_bars,
    likelihood_bars,
    overlap_map,
    posterior_curve,
    waterfall,
)
from probcore.plots.classify.quality import comparison_bars, confusion_map, cost_curve, reliability_curve

__all__ = [
    "comparison_bars",
    "confusion_map",
    "cost_curve",
    "information_bars",
    "likelihood_bars",
    "overlap_map",
    "posterior_curve",
    "reliability_curve",
    "waterfall",
]
