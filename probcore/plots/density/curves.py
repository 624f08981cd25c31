"""A curve with its bands, its draws, and the check of its bands."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from probcore.dataset import draw_cases
from probcore.density import Coverage, Curve, Draws
from probcore.density.curves.pairs import Pairs
from probcore.intervals import wilson
from probcore.plots import style
from probcore.plots.defaults import default_figure

_MOST_DOTS = 1_200


@default_figure.register
def curve(result: Curve) -> go.Figure:
    pairs, band = result.pairs, result.band
    x = pairs.x_shown(result.grid)
    traces = [] if "low" not in band else _band(x, band["low"], band["high"], "95% of rows", style.SKY, 0.3)
    traces.append(_rows(pairs) if pairs.level is None else _shares(pairs))
    traces += _band(x, band["curve low"], band["curve high"], "where the curve may lie", style.ORANGE, 0.35)
    traces.append(go.Scatter(x=x, y=band["curve"], name="curve", line={"color": style.RED, "width": 1.8}))
    return style.new_figure(traces, 440, legend={"traceorder": "normal"}, **_axes(pairs))


@default_figure.register
def draws(result: Draws) -> go.Figure:
    x = result.pairs.x_shown(result.grid)
    lines = [
        go.Scatter(x=x, y=drawn, mode="lines", name=f"draw {at + 1}", line={"width": 1.5})
        for at, drawn in enumerate(result.curves)
    ]
    return style.new_figure(lines, 440, showlegend=False, **_axes(result.pairs))


@default_figure.register
def coverage(result: Coverage) -> go.Figure:
    table = result.to_frame()
    bands = [f"{level:.0%} band" for level in result.levels]
    claim = {"symbol": "line-ew", "size": 40, "line": {"color": style.ORANGE, "width": 3}}
    traces = [
        go.Scatter(x=bands, y=table["band"], mode="markers", name="claimed", marker=claim),
        _with_interval(bands, table["share"], table["low"], table["high"], "held-out rows inside"),
    ]
    return style.new_figure(
        traces,
        xaxis=style.category_axis(),
        yaxis=style.value_axis("share", tickformat=".0%", range=[0, 1.03]),
    )


def _axes(pairs: Pairs) -> dict[str, Any]:
    scale = {"type": "log"} if pairs.logarithmic else {}
    share = {} if pairs.level is None else {"tickformat": ".3~%", "rangemode": "tozero"}
    return {
        "xaxis": style.value_axis(pairs.x_name, **scale),
        "yaxis": style.value_axis(pairs.y_title, **share),
    }


def _band(
    x: pd.Series, low: pd.Series, high: pd.Series, name: str, colour: str, opacity: float
) -> list[go.Scatter]:
    edge = {"x": x, "mode": "lines", "line": {"width": 0}, "name": name, "legendgroup": name}
    return [
        go.Scatter(y=low, showlegend=False, **edge),
        go.Scatter(y=high, fill="tonexty", fillcolor=style.faded(colour, opacity), **edge),
    ]


def _rows(pairs: Pairs) -> go.Scatter:
    shown = np.unique(draw_cases(len(pairs.x), pairs.weights, _MOST_DOTS, np.random.default_rng(0)))
    name = "rows" if pairs.n <= _MOST_DOTS else f"{_MOST_DOTS:,} of the rows"
    marker = {"size": 6 if len(shown) < 300 else 3.5, "color": style.BLUE, "opacity": 0.6}
    return go.Scatter(
        x=pairs.x_shown(pairs.scaled[0][shown]), y=pairs.y[shown], mode="markers", name=name, marker=marker
    )


def _shares(pairs: Pairs) -> go.Scatter:
    places, _, worth = pairs.scaled
    bins = pairs.neighbourhoods()
    cases, hits, total = (np.bincount(bins, worth * part) for part in (1, pairs.y, places))
    return _with_interval(
        pairs.x_shown(total / cases), hits / cases, *wilson(hits, cases), "share among nearby rows"
    )


def _with_interval(x: Any, share: Any, low: Any, high: Any, name: str) -> go.Scatter:
    error = {"array": high - share, "arrayminus": share - low, "color": style.BLUE, "thickness": 1}
    return go.Scatter(
        x=x, y=share, error_y=error, mode="markers", name=name, marker={"color": style.BLUE, "size": 8}
    )
