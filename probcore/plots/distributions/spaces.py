"""A sample space as a grid of outcomes."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from probcore.distributions import SpaceEvent
from probcore.plots.defaults import default_figure
from probcore.plots.style import BLUE, GREY, ORANGE, category_axis, faded, new_figure

_KINDS = {"ruled out": faded(GREY, 0.15), "not the event": ORANGE, "the event": BLUE}
_MOST_NAMED = 64


@default_figure.register
def outcomes(result: SpaceEvent) -> go.Figure:
    frame = result.outcomes
    (row, rows), (column, columns) = pd.factorize(frame["row"]), pd.factorize(frame["column"])
    if set(rows) == set(columns):
        column, columns = rows.get_indexer(frame["column"]), rows
    kinds, names = np.full((len(rows), len(columns)), np.nan), np.full((len(rows), len(columns)), "", object)
    kinds[row, column] = frame["in_condition"] * (1 + frame["in_event"])
    names[row, column] = frame["outcome"]
    named = len(frame) <= _MOST_NAMED
    grid = go.Heatmap(
        x=list(columns),
        y=list(rows),
        z=kinds,
        text=names,
        texttemplate="%{text}" if named else None,
        hovertemplate="%{text}<extra></extra>",
        hoverongaps=False,
        colorscale=list(zip((0, 0.5, 1), _KINDS.values(), strict=True)),
        zmin=0,
        zmax=2,
        showscale=False,
        xgap=1 + 2 * named,
        ygap=1 + 2 * named,
    )
    keys = [
        go.Scatter(
            x=[None],
            y=[None],
            mode="markers",
            name=name,
            marker={"color": colour, "symbol": "square", "size": 12},
        )
        for place, (name, colour) in enumerate(_KINDS.items())
        if place in kinds
    ]
    return new_figure(
        [grid, *keys[::-1]],
        height=min(90 + 50 * len(rows), 560),
        showlegend=True,
        xaxis=category_axis(showgrid=False, showticklabels=not named),
        yaxis=category_axis(showgrid=False, showticklabels=not named, autorange="reversed"),
    )
