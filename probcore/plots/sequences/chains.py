"""A Markov chain's table and graph, and where it leads."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from probcore import phrases
from probcore.plots import style
from probcore.plots.defaults import default_figure
from probcore.results import repeatable
from probcore.sequences import Absorption, Forecast, LongRun, MarkovChain, MarkovCheck, Simulation

_MOST_LABELLED = 12
_MOST_ARROWS = 30
_LEAST_ARROW = 0.05
_MOST_DOTS = 1_000


@default_figure.register
@repeatable
def transition_table(chain: MarkovChain) -> go.Figure:
    states, size = style.safe_all(chain.states), len(chain.states)
    table = chain.to_frame()
    seen = chain.counts.any(1)
    details = table[["count", "n", "low", "high"]].to_numpy().reshape(seen.sum(), size, 4)
    cells = go.Heatmap(
        z=chain.transition[seen],
        x=states,
        y=np.array(states)[seen],
        customdata=details.tolist(),
        zmin=0,
        zmax=1,
        colorscale=style.SEQUENTIAL,
        showscale=size > _MOST_LABELLED,
        colorbar={"tickformat": ".0%"},
        xgap=2,
        ygap=2,
        texttemplate="%{z:.1%}" if size <= _MOST_LABELLED else "",
        hovertemplate="%{y} → %{x}: %{z:.1%}<br>%{customdata[0]:,} of %{customdata[1]:,}; "
        "95% interval %{customdata[2]:.1%} to %{customdata[3]:.1%}<extra></extra>",
    )
    return style.new_figure(
        [cells],
        height=int(np.clip(120 + 45 * size, 280, 640)),
        xaxis=style.category_axis(f"next {chain.column}", side="top"),
        yaxis=style.category_axis(f"current {chain.column}", autorange="reversed", showgrid=False),
    )


@repeatable
def transition_graph(chain: MarkovChain) -> go.Figure:
    """States on a circle, with an arrow for each of the likelier moves."""
    size = len(chain.states)
    spots = 1j * np.exp(-2j * np.pi * np.arange(size) / size) if size > 2 else np.array([-1 + 0j, 1])
    moves = chain.transition * chain.counts.any(1, keepdims=True) * (1 - np.eye(size))
    drawn = np.argsort(-moves, axis=None)[: min(_MOST_ARROWS, int((moves >= _LEAST_ARROW).sum()))]
    arrows, marks = [], []
    for source, target in zip(*np.unravel_index(drawn, moves.shape), strict=True):
        span = spots[target] - spots[source]
        aside = 0.04j * span / abs(span)  # so that the way there and the way back do not overlap
        arrows.append(_arrow(spots[source] + aside, spots[target] + aside, moves[source, target]))
        marks.append((spots[source] + 0.35 * span + 3 * aside, f"{moves[source, target]:.0%}"))
    captions = [
        f"<b>{style.safe(state)}</b><br>stays {phrases.percent(stay)}"
        for state, stay in zip(chain.states, chain.transition.diagonal(), strict=True)
    ]
    nodes = go.Scatter(
        x=spots.real,
        y=spots.imag,
        mode="markers+text",
        marker={"size": 26, "color": style.BLUE},
        text=captions,
        textposition=["top center" if spot.imag > -0.01 else "bottom center" for spot in spots],
        hoverinfo="text",
        cliponaxis=False,
    )
    places = np.array([place for place, _ in marks], complex)
    chances = go.Scatter(
        x=places.real, y=places.imag, mode="text", text=[t for _, t in marks], hoverinfo="skip"
    )
    axis = {"visible": False, "range": [-1.45, 1.45], "fixedrange": True}
    return style.new_figure(
        [nodes, chances], 480, annotations=arrows, xaxis=axis, yaxis=axis, showlegend=False
    )


@default_figure.register
def forecast(result: Forecast) -> go.Figure:
    likeliest = result.chances.max().nlargest(len(style.PALETTE)).index
    chances = result.chances.loc[:, result.chances.columns.isin(likeliest)]
    lines = [
        go.Scatter(x=chances.index, y=chances[state], name=style.safe(state), marker={"symbol": place})
        for place, state in enumerate(chances)
    ]
    return style.new_figure(
        lines,
        xaxis=style.value_axis("steps ahead"),
        yaxis=style.value_axis("chance", tickformat=".0%", range=[-0.03, 1.03]),
        hovermode="x unified",
    )


@default_figure.register
def long_run(result: LongRun) -> go.Figure:
    states = style.safe_all(result.shares.index)
    bars = [
        go.Bar(x=states, y=result.shares, name="in the long run", marker_color=style.BLUE),
        go.Bar(x=states, y=result.observed, name="in the data", marker_color=style.GREY),
    ]
    return style.new_figure(
        bars, xaxis=style.category_axis(), yaxis=style.value_axis("share", tickformat=".0%")
    )


@default_figure.register
def absorption(result: Absorption) -> go.Figure:
    bars = go.Bar(x=style.safe_all(result.steps.index), y=result.steps, texttemplate="%{y:,.1f}")
    return style.new_figure(
        [bars],
        xaxis=style.category_axis("starting from"),
        yaxis=style.value_axis("average steps to get there"),
    )


@default_figure.register
def simulation(result: Simulation) -> go.Figure:
    line = go.Scatter(y=style.safe_all(result.path[:_MOST_DOTS]), mode="lines", line={"shape": "hv"})
    states = style.safe_all(result.path.cat.categories)
    return style.new_figure(
        [line],
        xaxis=style.value_axis("step"),
        yaxis=style.category_axis(categoryorder="array", categoryarray=states, autorange="reversed"),
    )


@default_figure.register
def markov_check(result: MarkovCheck) -> go.Figure:
    paths = result.to_frame().nlargest(_MOST_DOTS, "n")
    dots = go.Scatter(
        x=paths["given current"],
        y=paths["given both"],
        mode="markers",
        name="a path of three steps; larger is commoner",
        marker={"size": 3 + 15 * np.sqrt(paths["n"] / paths["n"].max()), "color": style.BLUE, "opacity": 0.6},
        text=[
            f"{style.safe(f'{row.previous} → {row.current} → {row.next}')}: {row.count:,} of {row.n:,}"
            for row in paths.itertuples()
        ],
        hoverinfo="text",
    )
    equal = go.Scatter(
        x=[0, 1], y=[0, 1], mode="lines", name="if Markov", line={"color": style.GREY, "dash": "dot"}
    )
    return style.new_figure(
        [dots, equal],
        xaxis=style.value_axis("chance of the next, given the current", tickformat=".0%"),
        yaxis=style.value_axis("given the previous too", tickformat=".0%"),
    )


def _arrow(tail: complex, head: complex, chance: float) -> dict[str, Any]:
    ends = {"ax": tail.real, "ay": tail.imag, "x": head.real, "y": head.imag, "axref": "x", "ayref": "y"}
    look = {"arrowcolor": style.GREY, "arrowwidth": 1 + 3 * chance, "arrowhead": 2}
    return {**ends, **look, "text": "", "standoff": 16, "startstandoff": 16}
