"""Pictures of samples, of sampling methods beside the exact answer, and of a single draw."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from probcore import phrases
from probcore.intervals import wilson
from probcore.networks import likeliest_states
from probcore.networks.graph import Links
from probcore.networks.sampling import METHODS, Comparison, Sample, Trace
from probcore.networks.sampling.comparison import titled
from probcore.networks.sampling.steps import Step
from probcore.plots.defaults import default_figure
from probcore.plots.networks.graph import Stroke, graph_figure, state_lines
from probcore.plots.style import BLUE, GREEN, GREY, ORANGE, colour, faded, new_figure, safe, value_axis
from probcore.results import repeatable

_MOST_STATES = 6
_MOST_POINTS = 300
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross")
_DRAWS_AXIS = {"type": "log", "dtick": 1, "exponentformat": "SI"}
_METHOD_NUMBERS = {words: number for number, words in enumerate(METHODS.values())}


@default_figure.register
@repeatable
def convergence_figure(sample: Sample, node: str | None = None) -> go.Figure:
    """Each state's share as rows are added, with its 95% interval, and the exact value dashed."""
    node = sample.free_nodes[-1] if node is None else node
    marks, running = sample.estimate.tally.checkpoints, sample.estimate.tally.running[node]
    traces = []
    for place, state in enumerate(likeliest_states(running[-1], _MOST_STATES)):
        label, hue = safe(sample.net[node].states[state]), colour(place)
        style = {"legendgroup": str(place), "showlegend": False, "hoverinfo": "skip", "mode": "lines"}
        if sample.exact is not None:
            exact = sample.exact[node][state]
            low, high = wilson(running[:, state] * marks, marks)
            band = {"fill": "toself", "fillcolor": faded(hue, 0.15), "line": {"width": 0}}
            traces.append(go.Scatter(x=[*marks, *marks[::-1]], y=[*low, *high[::-1]], **band, **style))
            dashes = {"color": hue, "dash": "dash", "width": 1.5}
            traces.append(go.Scatter(x=marks[[0, -1]], y=[exact, exact], line=dashes, **style))
            label += f" (exact: {phrases.percent(exact)})"
        traces.append(
            go.Scatter(
                x=marks,
                y=running[:, state],
                mode="lines+markers",
                name=label,
                legendgroup=str(place),
                showlegend=True,
                line={"color": hue},
                marker={"size": 5, "symbol": _SYMBOLS[place]},
                hovertemplate="%{y:.1%} of %{x:,} rows",
            )
        )
    return new_figure(
        traces,
        xaxis=value_axis("Rows drawn", **_DRAWS_AXIS),
        yaxis=value_axis(f"Share of rows, by {node}", tickformat=".0%", range=[-0.02, 1.02]),
    )


def shares_figure(sample: Sample, shown: Links) -> go.Figure:
    """The graph or a part of it, with each node's commonest states in the sample."""
    lines = {name: state_lines(sample.net[name].states, sample.estimate.arrays[name]) for name in shown}
    return graph_figure(shown, lines, dict.fromkeys(sample.estimate.evidence, ORANGE))


@default_figure.register
def accuracy_figure(comparison: Comparison) -> go.Figure | None:
    """A panel per method, with a point per state: on the diagonal, the estimate is the exact answer."""
    if comparison.exact is None:
        return None
    nodes = comparison.free_nodes
    exact = np.concatenate([comparison.exact[name] for name in nodes])
    net = next(iter(comparison.estimates.values())).net
    labels = np.array([safe(f"{name} = {state}") for name in nodes for state in net[name].states])
    traces, axes, titles = [], {}, []
    for panel, (method, estimate) in enumerate(comparison.estimates.items(), 1):
        found = np.concatenate([estimate.arrays[name] for name in nodes])
        shown = _worst_and_spread(np.abs(found - exact))
        suffix = str(panel) * (panel > 1)
        on = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": False}
        traces += [
            go.Scatter(
                x=[0, 1], y=[0, 1], mode="lines", line={"color": GREY, "width": 1}, hoverinfo="skip", **on
            ),
            go.Scatter(
                x=exact[shown],
                y=found[shown],
                text=labels[shown],
                mode="markers",
                marker={"color": colour(_METHOD_NUMBERS[method]), "size": 7, "opacity": 0.8},
                hovertemplate="%{text}<br>estimate %{y:.1%}, exact %{x:.1%}<extra></extra>",
                **on,
            ),
        ]
        scale = {"tickvals": [0, 0.5, 1], "tickformat": ".0%", "range": [-0.05, 1.05], "zeroline": False}
        is_left, is_lowest = panel % 2 == 1, panel > len(comparison.estimates) - 2
        axes[f"xaxis{suffix}"] = value_axis("Exact" * is_lowest, showticklabels=is_lowest, **scale)
        axes[f"yaxis{suffix}"] = value_axis("Estimate" * is_left, showticklabels=is_left, **scale)
        above = {
            "xref": f"x{suffix} domain",
            "yref": f"y{suffix} domain",
            "x": 0.5,
            "y": 1,
            "yanchor": "bottom",
        }
        titles.append({"text": titled(method), "showarrow": False, **above})
    rows = -(-len(comparison.estimates) // 2)
    grid = {"rows": rows, "columns": 2, "pattern": "independent", "xgap": 0.12, "ygap": 0.25}
    return new_figure(traces, height=70 + 140 * rows, grid=grid, annotations=titles, **axes)


def divergence_figure(comparison: Comparison) -> go.Figure:
    """KL divergence as draws are added. Mean field draws nothing, so its line is level."""
    traces = []
    for method, divergences in comparison.divergences.items():
        estimate, number = comparison.estimates[method], _METHOD_NUMBERS[method]
        marks, is_level = estimate.tally.checkpoints, estimate.effective is None
        if is_level:
            marks, divergences = (
                np.array([min(10, comparison.draws), comparison.draws]),
                divergences[[-1, -1]],
            )
        traces.append(
            go.Scatter(
                x=marks,
                y=np.where(np.isfinite(divergences) & (divergences > 1e-12), divergences, np.nan),
                name=titled(method),
                mode="lines" if is_level else "lines+markers",
                line={"color": colour(number), "dash": "dash" if is_level else "solid"},
                marker={"size": 5, "symbol": _SYMBOLS[number]},
                hovertemplate="%{y:.2g} after %{x:,} draws",
            )
        )
    return new_figure(
        traces,
        height=490,
        xaxis=value_axis("Draws", **_DRAWS_AXIS),
        yaxis=value_axis("Distance from exact (KL divergence)", type="log", dtick=1, exponentformat="power"),
    )


@default_figure.register
def trace_figure(trace: Trace, done: int | None = None) -> go.Figure:
    """The graph after `done` steps, with the arcs that the latest one read."""
    taken = trace.steps[:done]
    lines = {name: ["?"] for name in trace.net.nodes} | {step.node: [step.state] for step in taken}
    colours = dict.fromkeys(trace.net.nodes, GREY)
    colours |= {step.node: ORANGE if step.uniform is None else BLUE for step in taken}
    strokes: Mapping[tuple[str, str], Stroke] = {}
    if done is not None:
        colours[taken[-1].node] = GREEN
        lines[taken[-1].node] = [f"▶ {taken[-1].state}"]
        strokes = {(parent, taken[-1].node): Stroke(GREEN, 3) for parent in taken[-1].parents}
    return graph_figure(trace.net.parents, lines, colours, strokes)


def step_figure(step: Step) -> go.Figure:
    """The states' stretches of the line from 0 to 1, and where the random number fell."""
    chances = np.array(list(step.chances.values()))
    stretches = go.Bar(
        x=chances,
        base=np.cumsum(chances) - chances,
        y=np.zeros(len(chances)),
        orientation="h",
        text=[f"{safe(state)}<br>{phrases.percent(chance)}" for state, chance in step.chances.items()],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        hoverinfo="text",
        marker={
            "color": [GREEN if state == step.state else faded(GREY, 0.5) for state in step.chances],
            "line": {"color": GREY, "width": 1},
        },
    )
    pointer = {
        "x": step.uniform,
        "y": 0.4,
        "ax": 0,
        "ay": -30,
        "arrowhead": 2,
        "arrowwidth": 2,
        "arrowcolor": GREY,
    }
    return new_figure(
        [stretches],
        height=170,
        annotations=[] if step.uniform is None else [{"text": f"{step.uniform:.3f}", **pointer}],
        xaxis=value_axis(range=[-0.03, 1.03]),
        yaxis={"visible": False, "range": [-0.45, 0.7]},
    )


def _worst_and_spread(errors: np.ndarray) -> np.ndarray:
    """On a large network: the worst states, and others evenly through the rest."""
    ranked = np.argsort(-errors)
    return np.append(ranked[:_MOST_POINTS], ranked[_MOST_POINTS :: 1 + len(ranked) // _MOST_POINTS])
