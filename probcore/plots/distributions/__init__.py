"""Figures for distributions, fits, limits, updating and pooling."""

from probcore.plots.distributions import beliefs, curves, fits, groups, limits, spaces, vectors

__all__ = ["beliefs", "curves", "fits", "groups", "limits", "spaces", "vectors"]
