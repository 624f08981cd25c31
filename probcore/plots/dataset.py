"""What a table's columns hold."""

from typing import Any

import plotly.graph_objects as go

from probcore import phrases
from probcore.dataset import BLANK_LEVEL, ColumnSummary, Overview
from probcore.plots.defaults import default_figure
from probcore.plots.style import BLUE, GREY, category_axis, faded, new_figure, safe, value_axis

_MOST_STRIPS = 12
_MOST_SEGMENTS = 12
# Light fills under dark text read the same on both themes. Each segment is named, so colour carries nothing.
_FILLS = {"label": ("#9FD3F2", "#6CBBE8"), "number": ("#F8D68F", "#EFB84C"), "date": ("#A5E0CE", "#6BC9AC")}
_REST, _BLANK, _INK = "#B8BEC6", "#E3E6EA", "#14202B"


@default_figure.register
def overview_figure(overview: Overview) -> go.Figure | None:
    """A strip per column, cut into its levels."""
    usable = [column for column in overview.columns if column.kind in _FILLS and column.n]
    columns = (usable or [column for column in overview.columns if column.n])[:_MOST_STRIPS]
    if not columns:
        return None
    segments = [(place, *segment) for place, column in enumerate(columns) for segment in _segments(column)]
    places, labels, cases, fills = zip(*segments, strict=True)
    shares = [count / overview.n for count in cases]
    hovers = [
        f"{safe(_short(label, 60))}<br>{phrases.percent(share)}, {phrases.counted(count, 'case')}"
        for label, share, count in zip(labels, shares, cases, strict=True)
    ]
    strips = go.Bar(
        x=shares,
        y=places,
        orientation="h",
        text=[safe(_short(label, 24)) for label in labels],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"color": _INK, "size": 13},
        marker={"color": fills, "line": {"color": "rgba(255,255,255,0.7)", "width": 1}},
        hovertext=hovers,
        hoverinfo="text",
    )
    names = [safe(_short(column.name, 20)) for column in columns]
    more = f"<br>first {len(columns)} of {len(usable):,} columns" if len(usable) > len(columns) else ""
    return new_figure(
        [strips],
        height=64 + 38 * len(columns),
        barmode="stack",
        bargap=0.2,
        margin={"l": 8, "r": 16, "t": 16, "b": 8},
        uniformtext={"minsize": 11, "mode": "hide"},
        xaxis=value_axis("", tickformat=".0%", range=[0, 1], fixedrange=True)
        | {"title": {"text": f"share of cases{more}"}},
        yaxis=_rows_axis(names),
    )


@default_figure.register
def levels_figure(column: ColumnSummary) -> go.Figure:
    frame = column.to_frame()
    fills = [BLUE] * len(column.counts) + [faded(GREY, 0.7)] * (len(frame) - len(column.counts))
    bars = go.Bar(
        x=frame["cases"],
        y=list(range(len(frame))),
        orientation="h",
        marker={"color": fills},
        hovertext=[
            f"{safe(_short(level, 60))}<br>{phrases.percent(share)}, {phrases.counted(cases, 'case')}"
            for level, cases, share in frame.itertuples(index=False)
        ],
        hoverinfo="text",
    )
    ticks = [safe(_short(level, 28)) for level in frame["level"]]
    return new_figure(
        [bars], height=110 + 26 * len(frame), xaxis=value_axis("cases"), yaxis=_rows_axis(ticks)
    )


def _segments(column: ColumnSummary) -> list[tuple[str, int, str]]:
    counts, rest = column.counts[column.counts > 0], column.rare_cases
    others = column.rare_levels
    if len(counts) > _MOST_SEGMENTS and not column.ordered:
        kept = counts.nlargest(_MOST_SEGMENTS - 1)
        counts, rest, others = kept, rest + int(counts.sum() - kept.sum()), others + len(counts) - len(kept)
    fills = _FILLS.get(column.kind, _FILLS["label"])
    segments = [
        (str(label), int(cases), fills[place % 2]) for place, (label, cases) in enumerate(counts.items())
    ]
    segments += [(f"({phrases.counted(others, 'rarer level')})", rest, _REST)] if rest else []
    return segments + ([(BLANK_LEVEL, column.blanks, _BLANK)] if column.blanks else [])


def _rows_axis(ticks: list[str]) -> dict[str, Any]:
    """Rows by position, so that two long labels that are cut to the same text stay apart."""
    return category_axis(
        tickvals=list(range(len(ticks))),
        ticktext=ticks,
        autorange="reversed",
        fixedrange=True,
        showgrid=False,
    )


def _short(text: str, most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"
