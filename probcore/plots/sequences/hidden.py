"""Hidden states along a series, and the score that chose their number."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from probcore.plots import style
from probcore.plots.defaults import default_figure
from probcore.results import repeatable
from probcore.sequences import HiddenStates

WINDOW = 500


@default_figure.register
@repeatable
def decoded(result: HiddenStates, end: int | None = None) -> go.Figure:
    """The `WINDOW` steps up to `end`, coloured by the likeliest path, over each state's chance."""
    end = len(result.path) if end is None else min(end, len(result.path))
    steps = np.arange(max(0, end - WINDOW), end)
    name, is_label = result.values.name, result.model.emission.name == "categorical"
    timed = result.sequences is None and result.times.dtype.kind in "Mfi" and result.times.is_unique
    x = result.times.to_numpy()[steps] if timed else steps + 1
    values = result.values.iloc[steps]
    y = np.array(style.safe_all(values)) if is_label else values.to_numpy()
    traces = []
    for state in range(result.model.states):
        shown, colour = (result.path[steps] == state) & values.notna().to_numpy(), style.colour(state)
        common = {"name": f"state {state + 1}", "legendgroup": str(state)}
        marker = {"color": colour, "symbol": state, "size": 6}
        traces.append(go.Scatter(x=x[shown], y=y[shown], mode="markers", marker=marker, **common))
        area = {
            "stackgroup": "all",
            "line": {"width": 0},
            "fillcolor": style.faded(colour, 0.8),
            "yaxis": "y2",
        }
        traces.append(
            go.Scatter(x=x, y=result.posteriors[steps, state].round(3), showlegend=False, **area, **common)
        )
    counted = "step" if result.sequences is None else "step, sequence by sequence"
    along = str(result.times.name) if timed else counted
    part = f" ({len(steps):,} of {len(result.path):,} steps)" if len(steps) < len(result.path) else ""
    axis = style.category_axis if is_label else style.value_axis
    return style.new_figure(
        traces,
        height=440,
        xaxis=style.value_axis(along + part, anchor="y2"),
        yaxis=axis(name, domain=[0.36, 1]),
        yaxis2=style.value_axis("chance of state", domain=[0, 0.3], tickformat=".0%", range=[0, 1]),
    )


def bic(scores: Mapping[int, float], noun: str) -> go.Figure:
    return style.new_figure(
        [go.Scatter(x=list(scores), y=list(scores.values()), mode="lines+markers")],
        height=260,
        xaxis=style.value_axis(noun, dtick=1),
        yaxis=style.value_axis("BIC (lower is better)"),
    )
