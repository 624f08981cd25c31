"""Figures of groups, densities, maps and curves."""

from probcore.plots.density import clouds, curves, maps, mixtures

__all__ = ["clouds", "curves", "maps", "mixtures"]
