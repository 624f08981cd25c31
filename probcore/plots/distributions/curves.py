"""One distribution's curve on fixed axes, with a range, a sample and pinned curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from probcore import phrases
from probcore.distributions import Distribution, Fits, Range, Solved
from probcore.distributions.laws.stage import curve_points, histogram, stage_for
from probcore.distributions.observed import Observed
from probcore.plots.defaults import default_figure
from probcore.plots.style import BLUE, GREEN, GREY, ORANGE, PINK, RED, faded, new_figure, safe, value_axis
from probcore.results import repeatable

Trace = dict[str, Any]
_PINNED = ((GREEN, "dash"), (PINK, "dot"), (RED, "dashdot"))
_HOVER = "%{x:,.6~g}: %{y:.4~g}"


def steady_figure(
    traces: Sequence[Any], xaxis: dict[str, Any], yaxis: dict[str, Any], **layout: Any
) -> go.Figure:
    """For a chart beside sliders: fitted margins would shift the axes and cost a second layout."""
    return new_figure(
        traces,
        xaxis=xaxis | {"automargin": False},
        yaxis=yaxis | {"automargin": False},
        margin={"l": 80, "r": 12, "t": 40, "b": 50, "autoexpand": False},
        legend={"yref": "container", "y": 1, "yanchor": "top", "bgcolor": faded(GREY, 0)},
        **layout,
    )


def curve(
    shown: Distribution,
    span: tuple[float, float],
    name: str,
    colour: str = BLUE,
    dash: str = "solid",
    cumulative: bool = False,
) -> Trace:
    x = curve_points(shown, *span)
    y = shown.cdf(x) if cumulative else shown.density(x)
    # An infinite density is drawn as leaving the top of the chart.
    y = np.where(np.isfinite(y), y, 2 * y[np.isfinite(y)].max(initial=0))
    dotted = shown.family.discrete and not cumulative and len(x) <= 60
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "name": name,
        "mode": "lines+markers" if dotted else "lines",
        "line": {"color": colour, "dash": dash, "width": 1 if dotted else 2.5}
        | ({"shape": "hv"} if shown.family.discrete and cumulative else {}),
        "hovertemplate": _HOVER,
    }


def values_trace(
    observed: Observed,
    span: tuple[float, float],
    name: str,
    colour: str,
    cumulative: bool = False,
    filled: bool = True,
) -> Trace:
    """A histogram, or the observed distribution function, as one stepped line."""
    if cumulative:
        x = np.unique(np.r_[span, observed.quantile(np.linspace(0, 1, 201))])
        y = observed.share_up_to(x)
    else:
        bars = histogram(observed, *span)
        x, y = np.r_[bars.edges[0], bars.edges], np.r_[0, bars.heights, 0]
    fill = {"fill": "tozeroy", "fillcolor": faded(colour, 0.25)} if filled and not cumulative else {}
    line = {"shape": "hv", "color": colour, "width": 1 if fill else 2}
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "name": name,
        "mode": "lines",
        "line": line,
        "hoverinfo": "skip",
        **fill,
    }


@repeatable
def explorer(
    shaded: Range,
    axes: Sequence[float],
    cumulative: bool = False,
    pinned: Sequence[Distribution] = (),
    fits: Fits | None = None,
) -> go.Figure:
    """`axes` are the left, right and top edges. The values behind `fits` are drawn under the curve."""
    left, right, top = axes
    shown, span = shaded.distribution, (left, right)
    traces = [values_trace(fits.observed, span, safe(fits.column), GREY, cumulative)] if fits else []
    traces += _shaded(shaded, span, cumulative)
    if shaded.sample is not None:
        traces.append(values_trace(shaded.sample, span, "simulated", ORANGE, cumulative, filled=False))
    for other, (colour, dash) in zip(pinned, _PINNED, strict=False):
        traces.append(curve(other, span, str(other), colour, dash, cumulative))
    figure = _staged(traces, span, top, shown, cumulative)
    if not cumulative and (beyond := _out_of_view(shown, span, top)):
        figure.update_layout(
            annotations=[
                {"text": beyond, "showarrow": False, "xref": "paper", "yref": "paper", "x": 0.5, "y": 1}
            ]
        )
    return figure


def _shaded(shaded: Range, span: tuple[float, float], cumulative: bool) -> list[Trace]:
    shown = shaded.distribution
    whole = curve(shown, span, shown.family.title, cumulative=cumulative)
    x, y = whole["x"], whole["y"]
    inside = (x >= shaded.low) & (x <= shaded.high)
    if shown.family.discrete and not cumulative and len(x) == span[1] - span[0] + 1:
        marker = {"color": BLUE, "opacity": np.where(inside, 0.95, 0.42)}
        bars = {
            "type": "bar",
            "x": x,
            "y": y,
            "name": whole["name"],
            "marker": marker,
            "hovertemplate": _HOVER,
        }
        return [bars | {"showlegend": False}]
    ends = np.clip([shaded.low, shaded.high], *span)
    area_x = np.r_[ends[0], x[inside], ends[1]]
    area = {
        "type": "scatter",
        "x": area_x,
        "y": np.interp(area_x, x, y),
        "mode": "lines",
        "line": {"width": 0, "shape": whole["line"].get("shape", "linear")},
        "fill": "tozeroy",
        "fillcolor": faded(BLUE, 0.3),
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return [area, whole]


def _staged(
    traces: list[Trace], span: tuple[float, float], top: float, shown: Distribution, cumulative: bool
) -> go.Figure:
    left, right = span
    discrete, pad = shown.family.discrete, 0.6 * shown.family.discrete
    height = "chance of at most this" if cumulative else "probability" if discrete else "density"
    ticks = {"dtick": 1} if discrete and right - left <= 12 else {}
    return steady_figure(
        traces,
        xaxis=value_axis(range=[left - pad, right + pad], zeroline=False, **ticks),
        yaxis=value_axis(height, range=[0, 1.03 if cumulative else top], exponentformat="power"),
        showlegend=True,
        dragmode=False,
    )


def _out_of_view(shown: Distribution, span: tuple[float, float], top: float) -> str:
    if (outside := 1 - float(shown.probability(*span))) > 0.1:
        return f"{phrases.percent(outside)} lies outside these axes"
    peak = shown.density(curve_points(shown, *span)).max()
    if peak <= top:
        return ""
    return (
        "The density rises without limit at the edge"
        if np.isinf(peak)
        else f"The peak, {phrases.number(peak)}, is above these axes"
    )


@default_figure.register
def _range(result: Range) -> go.Figure:
    return explorer(result, stage_for(result.distribution).axes)


@default_figure.register
def _solved(result: Solved) -> go.Figure:
    return _range(result.range)


@default_figure.register
def _alone(result: Distribution) -> go.Figure:
    stage = stage_for(result)
    return explorer(result.between(stage.left, stage.right), stage.axes)
