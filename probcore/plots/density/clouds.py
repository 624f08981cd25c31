"""Rows as dots or a histogram, with a kernel density or mean shift over them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from probcore.density import KernelDensity, MeanShift
from probcore.density.kde import main_range
from probcore.density.points import Points
from probcore.plots import style
from probcore.plots.defaults import default_figure

_MOST_DOTS = 1_000
_MOST_BARS = 60


def some(points: Points) -> Points:
    return points.sample(_MOST_DOTS, np.random.default_rng(0))


def group_colour(group: int, names: Sequence[str]) -> str:
    return style.GREY if names[group] == "stray" else style.colour(group)


def dots_by_group(xy: np.ndarray, groups: np.ndarray, names: Sequence[str]) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=xy[groups == group, 0],
            y=xy[groups == group, 1],
            mode="markers",
            name=style.safe(name),
            marker={"color": group_colour(group, names), "symbol": group, "size": 6, "opacity": 0.7},
        )
        for group, name in enumerate(names)
    ]


def histogram(points: Points, place: int = 0) -> go.Bar:
    """As a density. Bars span whole rounding steps, or some would hold one more value than others."""
    low, high = (end[place] for end in main_range(points))
    step = points.steps[place]
    width = step * max(1, np.round((high - low) / step / np.clip(1.5 * np.sqrt(points.n), 8, _MOST_BARS)))
    edges = np.arange(low - step / 2, high + width, width)
    counts = np.histogram(points.values[:, place], edges, weights=points.weights)[0]
    look = {"name": "rows", "marker_color": style.faded(style.GREY, 0.4), "hoverinfo": "skip"}
    return go.Bar(x=edges[:-1] + width / 2, y=counts / points.n / width, width=0.95 * width, **look)


def plane_axes(points: Points, places: Sequence[int]) -> dict[str, Any]:
    """Axes for two columns, or for one column and its density."""
    low, high = main_range(points)
    margin = 0.06 * (high - low) + points.steps / 2
    axes = {"yaxis": style.value_axis("density", showticklabels=False, rangemode="tozero")}
    for axis, place in zip(("xaxis", "yaxis"), places, strict=False):
        ends = [low[place] - margin[place], high[place] + margin[place]]
        axes[axis] = style.value_axis(points.columns[place], range=ends, zeroline=False)
    return axes


@default_figure.register
def kernel_density(result: KernelDensity) -> go.Figure:
    points = result.points
    if len(points.columns) == 1:
        line = go.Scatter(x=result.grids[0], y=result.density, name="smoothed", line={"color": style.BLUE})
        return style.new_figure([histogram(points), line], **plane_axes(points, [0]))
    shades = [(0, style.faded(style.SKY, 0)), (0.3, style.faded(style.SKY, 0.45)), (1, style.BLUE)]
    contours = go.Contour(
        x=result.grids[0],
        y=result.grids[1],
        z=(result.density.T / result.density.max()).astype(np.float32),
        colorscale=shades,
        contours={"start": 0.05, "end": 0.95, "size": 0.1},
        line={"width": 0},
        showscale=False,
        hoverinfo="skip",
    )
    x, y = some(points).values.T
    dots = go.Scatter(x=x, y=y, mode="markers", name="rows", marker={"size": 3.5, "color": style.ORANGE})
    return style.new_figure([contours, dots], 440, showlegend=False, **plane_axes(points, [0, 1]))


@default_figure.register
def mean_shift(result: MeanShift) -> go.Figure:
    """Paths in the two columns on which the peaks differ most; with one column, against the steps taken."""
    points, names = result.points, result.group_names
    apart = (result.peaks / result.bandwidths).std(0) if len(result.peaks) else np.zeros(len(points.columns))
    places = sorted(np.argsort(-apart.round(9), kind="stable")[:2])
    paths, peaks = result.paths[:, :, places], result.peaks[:, places]
    rows, axes = points.values[:, places], plane_axes(points, places)
    if len(places) == 1:
        steps = np.broadcast_to(np.arange(len(paths))[:, None, None], paths.shape)
        paths, rows = np.concatenate([paths, steps], axis=2), np.column_stack([rows, np.zeros(len(rows))])
        peaks = np.column_stack([peaks, np.full(len(peaks), len(paths) - 1)])
        axes["yaxis"] = style.value_axis("steps climbed")
    thinned = paths[np.unique(np.geomspace(1, len(paths), 20).round().astype(int) - 1)]
    # A gap after each path lets one trace draw them all.
    x, y = np.concatenate([thinned, np.full_like(thinned[:1], np.nan)]).transpose(2, 1, 0).reshape(2, -1)
    lines = go.Scatter(x=x, y=y, mode="lines", name="some paths", line={"color": style.GREY, "width": 1})
    marker = {"symbol": "star", "size": 16, "color": style.YELLOW, "line": {"color": "black", "width": 1}}
    tops = go.Scatter(x=peaks[:, 0], y=peaks[:, 1], mode="markers", name="peaks", marker=marker)
    return style.new_figure([*dots_by_group(rows, result.assignments, names), lines, tops], 440, **axes)
