"""Figures for independence tests and findings."""

from probcore.plots.dependence.cells import (
    joint_beside_product,
    opens_with_panels,
    residual_map,
    residual_panels,
    strata_effects,
)
from probcore.plots.dependence.search import informant_bars, pair_map, pooled_and_split

__all__ = [
    "informant_bars",
    "joint_beside_product",
    "opens_with_panels",
    "pair_map",
    "pooled_and_split",
    "residual_map",
    "residual_panels",
    "strata_effects",
]
