"""Figures of groups, densities, maps and curves."""

from probcore.plots.density import clouds, curves, maps, mixtures
from probcore.plots.density.mixtures import mixture, mixture_step

__all__ = ["clouds", "curves", "maps", "mixture", "mixture_step", "mixtures"]
