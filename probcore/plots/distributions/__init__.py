"""Figures for distributions, fits, limits, updating and pooling."""

from probcore.plots.distributions import beliefs, curves, fits, groups, limits, spaces, vectors
from probcore.plots.distributions.curves import explorer
from probcore.plots.distributions.vectors import contours, surface

__all__ = [
    "beliefs",
    "contours",
    "curves",
    "explorer",
    "fits",
    "groups",
    "limits",
    "spaces",
    "surface",
    "vectors",
]
