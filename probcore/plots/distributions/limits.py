"""The limit theorems."""

import numpy as np
import plotly.graph_objects as go

from probcore.distributions import CentralLimit, LargeNumbers, PoissonLimit, distribution
from probcore.plots.defaults import default_figure
from probcore.plots.distributions.curves import curve, steady_figure, values_trace
from probcore.plots.style import BLUE, GREY, ORANGE, faded, value_axis


@default_figure.register
def poisson_limit(result: PoissonLimit) -> go.Figure:
    chances = result.chances
    right = result.rate + 4 * np.sqrt(result.rate) + 2
    return steady_figure(
        [
            go.Bar(x=chances["count"], y=chances["binomial"], name="binomial", marker_color=faded(BLUE, 0.8)),
            go.Scatter(
                x=chances["count"],
                y=chances["poisson"],
                name="Poisson",
                mode="markers",
                marker={"color": ORANGE, "size": 9},
            ),
        ],
        xaxis=value_axis("successes", range=[-0.6, right]),
        yaxis=value_axis("probability", range=[0, min(1.05, 2 * chances["poisson"].max())]),
    )


@default_figure.register
def large_numbers(result: LargeNumbers) -> go.Figure:
    draws, mean, reach = result.draws, result.source.mean, result.reach
    runs = [
        go.Scatter(x=draws, y=run, mode="lines", line_width=1.5, name=f"run {place + 1}", showlegend=False)
        for place, run in enumerate(result.averages)
    ]
    limits = None
    if np.isfinite(reach).all() and reach.any():
        band = {"x": np.r_[draws, draws[::-1]], "y": mean + np.r_[reach, -reach[::-1]], "fill": "toself"}
        runs.append(
            go.Scatter(
                band, mode="none", fillcolor=faded(GREY, 0.2), name="about 95% of runs", hoverinfo="skip"
            )
        )
        limits = [mean - 1.1 * reach[0], mean + 1.1 * reach[0]]
    return steady_figure(
        runs,
        showlegend=True,
        xaxis=value_axis("draws so far", type="log", dtick=1),
        yaxis=value_axis("average so far", range=limits, zeroline=False),
    )


@default_figure.register
def central_limit(result: CentralLimit) -> go.Figure:
    span = (-4.0, 4.0)
    bell = curve(distribution("normal", mean=0, sd=1), span, "normal", ORANGE)
    return steady_figure(
        [values_trace(result.averages, span, f"averages of {result.n:,}", BLUE), bell],
        xaxis=value_axis("standard errors from the mean", range=span, zeroline=False),
        yaxis=value_axis("density", range=[0, 0.9]),
    )
