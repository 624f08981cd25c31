"""Pictures of probability tables, questions and moments."""

import numpy as np
import plotly.graph_objects as go

from probcore import phrases
from probcore.intervals import wilson
from probcore.plots import style
from probcore.plots.defaults import default_figure
from probcore.results import repeatable
from probcore.tables.covariances import Covariances
from probcore.tables.cumulative import DistributionFunction
from probcore.tables.grid import Grid, lay_out
from probcore.tables.group_moments import Moments
from probcore.tables.groups import groups_shown
from probcore.tables.question import Probability
from probcore.tables.table import ProbabilityTable

__all__ = ["bars", "correlations", "distribution_function", "heat_map", "means", "mosaic", "question"]

_MOST_GROUPS = 30
_MOST_WRITTEN_COLUMNS = 12
_percents = np.vectorize(phrases.percent, otypes=[object])


@repeatable
def heat_map(table: ProbabilityTable, counts: bool = False) -> go.Figure:
    grid = lay_out(table)
    cells = go.Heatmap(
        z=grid.counts if counts else grid.probabilities,
        x=style.safe_all(grid.columns),
        y=style.safe_all(grid.rows),
        text=_cell_text(grid, counts),
        hovertext=_hover(grid),
        texttemplate="%{text}",
        hoverinfo="text",
        colorscale=style.SEQUENTIAL,
        zmin=0,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    # A heat map writes nothing in a cell that has no value.
    empty_rows, empty_columns = np.nonzero(np.isnan(cells.z))
    no_data = go.Scatter(
        x=np.take(cells.x, empty_columns),
        y=np.take(cells.y, empty_rows),
        mode="text",
        text="no data",
        hoverinfo="skip",
    )
    return style.new_figure(
        [cells, no_data],
        _height(len(grid.rows), 36),
        showlegend=False,
        xaxis=style.category_axis(grid.column_title, side="top", showgrid=False),
        yaxis=style.category_axis(grid.row_title, autorange="reversed", showgrid=False),
    )


@default_figure.register
@repeatable
def bars(table: ProbabilityTable, counts: bool = False) -> go.Figure:
    grid = lay_out(table)
    scale = grid.totals if counts else np.ones(grid.counts.shape)
    heights = grid.probabilities * scale
    low, high = (bound * scale for bound in wilson(grid.counts, grid.totals))
    hover, empty = _hover(grid), grid.totals[:, 0] == 0
    rows = [style.safe(row) + " (no data)" * bool(none) for row, none in zip(grid.rows, empty, strict=True)]
    # Plain dictionaries, since Plotly would check a go.Bar twice, and this is redrawn at every change.
    traces = [
        {
            "type": "bar",
            "name": style.safe(level),
            "x": rows,
            "y": heights[:, place],
            "error_y": _whiskers(heights[:, place], low[:, place], high[:, place]),
            "marker": _marker(place),
            "hovertext": hover[:, place],
            "hoverinfo": "text",
        }
        for place, level in enumerate(grid.columns)
    ]
    axis = style.value_axis("count") if counts else style.value_axis("probability", tickformat="~%")
    return style.new_figure(
        traces, xaxis=style.category_axis(grid.row_title), yaxis=axis, barmode="group", **_legend(grid)
    )


@repeatable
def mosaic(table: ProbabilityTable, counts: bool = False) -> go.Figure:
    """Each tile's area is its share of all cases."""
    grid = lay_out(table)
    sizes = grid.counts.sum(1)
    kept = np.flatnonzero(sizes)
    widths = sizes[kept] / max(sizes.sum(), 1)
    centres = np.cumsum(widths) - widths / 2
    text, hover = _cell_text(grid, counts), _hover(grid)
    traces = [
        go.Bar(
            name=style.safe(level),
            x=centres,
            y=grid.counts[kept, place] / sizes[kept],
            width=widths,
            marker=_marker(place) | {"line": {"color": "white", "width": 1}},
            text=text[kept, place],
            textposition="inside",
            insidetextanchor="middle",
            hovertext=hover[kept, place],
            hoverinfo="text",
        )
        for place, level in enumerate(grid.columns)
    ]
    ticks = {"tickvals": centres, "ticktext": style.safe_all(grid.rows[row] for row in kept), "range": [0, 1]}
    return style.new_figure(
        traces,
        xaxis=style.value_axis(grid.row_title, **ticks),
        yaxis=style.value_axis("share of the group", tickformat="~%", range=[0, 1]),
        barmode="stack",
        **_legend(grid),
    )


@default_figure.register
def question(answer: Probability) -> go.Figure | None:
    if not answer.n:
        return None
    shares = {"with the condition": answer.probability} if answer.given else {}
    shares[f"all {answer.unit}s" + " filled in" * bool(answer.n_missing)] = answer.overall
    bar = go.Bar(
        x=list(shares.values()),
        y=list(shares),
        orientation="h",
        marker_color=[style.BLUE, style.GREY],
        error_x=_whiskers(*(np.array([value]) for value in (answer.probability, answer.low, answer.high))),
        hovertemplate="%{x:.1%}<extra></extra>",
    )
    return style.new_figure(
        [bar],
        190,
        xaxis=style.value_axis("probability of the event", tickformat="~%", range=[0, 1]),
        yaxis=style.category_axis(autorange="reversed"),
    )


@default_figure.register
def means(moments: Moments) -> go.Figure:
    shown = groups_shown(moments.sizes, moments.furthest_apart, _MOST_GROUPS)
    centre, margin = moments.means[shown], moments.margins[shown]
    dots = go.Scatter(
        x=centre,
        y=style.safe_all(moments.name(group) or "all rows" for group in shown),
        mode="markers",
        marker={"color": style.BLUE, "size": 10},
        error_x=_whiskers(centre, centre - margin, centre + margin),
        customdata=moments.sizes[shown],
        hovertemplate="%{y}<br>average %{x:,.4~r} of %{customdata:,}<extra></extra>",
    )
    cut = f"{_MOST_GROUPS} of {len(moments.sizes):,} groups" if len(shown) < len(moments.sizes) else ""
    return style.new_figure(
        [dots],
        _height(len(shown), 30),
        xaxis=style.value_axis(f"average {moments.column}, with its 95% interval"),
        yaxis=style.category_axis(cut, autorange="reversed"),
    )


@default_figure.register
def distribution_function(function: DistributionFunction) -> go.Figure:
    lines = [
        go.Scatter(
            name=style.safe(curve.group),
            x=np.append(curve.values[0], curve.values),
            y=np.append(0, curve.shares),
            mode="lines",
            line_shape="hv",
            hovertemplate="%{y:.1%} are at most %{x}",
        )
        for curve in function.curves
    ]
    return style.new_figure(
        lines,
        xaxis=style.value_axis(function.column),
        yaxis=style.value_axis("share at or under this value", tickformat="~%"),
        legend={"title": {"text": style.safe(" · ".join(function.by))}},
    )


@default_figure.register
def correlations(result: Covariances) -> go.Figure:
    names = style.safe_all(result.correlation.index)
    cells = go.Heatmap(
        z=result.correlation.to_numpy(),
        x=names,
        y=names,
        zmin=-1,
        zmax=1,
        colorscale=style.DIVERGING,
        texttemplate="%{z:.2f}" if len(names) <= _MOST_WRITTEN_COLUMNS else None,
        hovertemplate="%{y} and %{x}: %{z:.3f}<extra></extra>",
        hoverongaps=False,
        xgap=2,
        ygap=2,
    )
    return style.new_figure(
        [cells],
        min(_height(len(names), 44), 800),
        xaxis=style.category_axis(showgrid=False),
        yaxis=style.category_axis(autorange="reversed", showgrid=False),
    )


def _cell_text(grid: Grid, counts: bool) -> np.ndarray:
    if counts:
        return np.vectorize("{:,}".format, otypes=[object])(grid.counts)
    return _percents(grid.probabilities)


def _hover(grid: Grid) -> np.ndarray:
    totals = grid.totals
    shares, low, high = map(_percents, (grid.probabilities, *wilson(grid.counts, totals)))
    text = np.empty(grid.counts.shape, object)
    for cell in np.ndindex(text.shape):
        text[cell] = (
            f"{style.safe(grid.rows[cell[0]])}  {style.safe(grid.columns[cell[1]])}<br>"
            f"{shares[cell]}: {grid.counts[cell]:,} of {totals[cell]:,}<br>"
            f"95% interval {low[cell]} to {high[cell]}"
        )
    return text


def _whiskers(centre: np.ndarray, low: np.ndarray, high: np.ndarray) -> dict[str, object]:
    return {"array": high - centre, "arrayminus": centre - low, "color": style.GREY, "thickness": 1.5}


def _marker(place: int) -> dict[str, object]:
    """Past the palette's end, hatching tells the levels apart."""
    return {"color": style.colour(place), "pattern": {"shape": "/" if place >= len(style.PALETTE) else ""}}


def _legend(grid: Grid) -> dict:
    return {
        "showlegend": bool(grid.column_title),
        "legend": {"title": {"text": style.safe(grid.column_title)}},
    }


def _height(rows: int, each: int) -> int:
    return max(220, 120 + each * rows)
