"""Pictures of a learned network's support: its arcs, its tables and its claims."""

import numpy as np
import plotly.graph_objects as go

from probcore import phrases
from probcore.networks.learning.claims import ClaimCheck
from probcore.networks.learning.confidence import ArcConfidence
from probcore.networks.learning.fitting import THIN, Fit
from probcore.networks.learning.resampling import FIRM
from probcore.networks.learning.three_ways import ThreeAnswers
from probcore.plots import style
from probcore.plots.defaults import default_figure
from probcore.plots.networks.graph import Stroke, graph_figure

_MOST_BARS = 15


@default_figure.register
def confidence_figure(result: ArcConfidence) -> go.Figure:
    def stroke(arc: tuple[str, str]) -> Stroke:
        firm, decided = result.confidence(arc) >= FIRM, result.direction(arc) != "undecided"
        legend = ("Firm link" if firm else "Doubtful link") + ("" if decided else ", direction undecided")
        return Stroke(
            style.BLUE if firm else style.ORANGE,
            2.5 if firm else 1.25,
            "solid" if decided else "dash",
            decided,
            legend,
        )

    return graph_figure(result.net.parents, strokes={arc: stroke(arc) for arc in result.net.arcs})


@default_figure.register
def support_figure(fit: Fit) -> go.Figure:
    """For the nodes with the thinnest tables, how their rows divide by the cases behind them."""
    support = {name: fit.support(name).round(6) for name in fit.counts}
    names = sorted(support, key=lambda name: -np.mean(support[name] < THIN))[:_MOST_BARS]
    bands = [
        (f"{THIN} cases or more", THIN, np.inf, style.BLUE),
        (f"Under {THIN}", 1e-6, THIN, style.ORANGE),
        ("None", 0, 1e-6, style.GREY),
    ]
    bars = []
    for label, low, high, colour in bands:
        rows = np.array([((support[name] >= low) & (support[name] < high)).sum() for name in names])
        bars.append(
            go.Bar(
                x=rows / [len(support[name]) for name in names],
                y=style.safe_all(names),
                text=[f"{count:,}" if count else "" for count in rows],
                name=label,
                orientation="h",
                marker_color=colour,
                hovertemplate="%{y}: %{text} rows",
            )
        )
    return style.new_figure(
        bars,
        height=110 + 30 * len(names),
        barmode="stack",
        legend={"traceorder": "normal"},
        xaxis=style.value_axis("Rows of the node's table", tickformat=".0%"),
        yaxis=style.category_axis(autorange="reversed"),
    )


def em_figure(fit: Fit) -> go.Figure:
    line = go.Scatter(x=np.arange(len(fit.history)), y=fit.history, mode="lines+markers", marker_size=4)
    return style.new_figure(
        [line], height=260, xaxis=style.value_axis("EM step"), yaxis=style.value_axis("Log-likelihood")
    )


@default_figure.register
def claims_figure(check: ClaimCheck) -> go.Figure | None:
    if not (claims := check.tested[:_MOST_BARS]):
        return None
    bars = [
        go.Bar(
            x=[claim.effect for claim in group],
            y=[style.safe(f"{claim.x} – {claim.y}") for claim in group],
            hovertext=[style.safe(f"{claim.text} ({phrases.p_value(claim.adjusted_p)})") for claim in group],
            hoverinfo="text",
            name=label,
            orientation="h",
            marker_color=colour,
        )
        for label, rejected, colour in [("Rejected", True, style.RED), ("Could be chance", False, style.GREY)]
        if (group := [claim for claim in claims if claim.rejected == rejected])
    ]
    top = max(0.3, 1.05 * max(claim.effect for claim in claims))
    return style.new_figure(
        bars,
        height=110 + 28 * len(claims),
        showlegend=True,
        barmode="overlay",
        xaxis=style.value_axis("Strength of the link left out", range=[0, top]),
        yaxis=style.category_axis(autorange="reversed"),
    )


@default_figure.register
def answers_figure(answers: ThreeAnswers) -> go.Figure:
    frame, raw = answers.to_frame(), answers.counts
    points = go.Scatter(
        x=frame["probability"],
        y=frame["source"],
        mode="markers+text",
        text=[phrases.percent(share) for share in frame["probability"]],
        textposition="top center",
        marker={"size": 13, "color": style.BLUE},
        error_x={
            "array": frame["high"] - frame["probability"],
            "arrayminus": frame["probability"] - frame["low"],
            "color": style.BLUE,
        },
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure = style.new_figure(
        [points],
        height=250,
        xaxis=style.value_axis("Shaded: the counts' 95% interval", range=[-0.03, 1.03], tickformat=".0%"),
        yaxis=style.category_axis(range=[2.5, -0.7], categoryarray=frame["source"]),
    )
    if raw.n:
        figure.add_vrect(raw.low, raw.high, fillcolor=style.BLUE, opacity=0.12, line_width=0)
    return figure
