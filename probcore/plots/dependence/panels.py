"""Small charts side by side in one figure."""

import textwrap
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from probcore.plots.style import new_figure, safe

_GAP_PIXELS = 110
_TITLE_PIXELS = 44


def wrapped(text: str, width: int = 24, lines: int = 2) -> str:
    """Users' text on a few short lines."""
    return "<br>".join(map(safe, textwrap.wrap(text, width, max_lines=lines, placeholder="…"))) or " "


def ticks(labels: Sequence[str], title: str = "", width: int = 18, **options: Any) -> dict[str, Any]:
    """An axis with a label at 0, 1, 2 and so on. Labels may repeat once shortened, so they are only text."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [safe(label if len(label) <= width else label[: width - 1] + "…") for label in labels],
        "title": {"text": safe(title)},
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
        **options,
    }


def panel_grid(
    panels: Sequence[tuple[str, list[Any]]],
    xaxis: dict[str, Any],
    yaxis: dict[str, Any],
    height: int,
    **layout: Any,
) -> go.Figure:
    """Titled panels of traces, two to a row so that they fit a phone. A row shares its y labels."""
    across = min(2, len(panels))
    rows = -(-len(panels) // across)
    whole = rows * (height + _GAP_PIXELS) - _GAP_PIXELS + _TITLE_PIXELS
    traces, titles = [], []
    for place, (title, own) in enumerate(panels):
        row, column = divmod(place, across)
        suffix = str(place + 1) if place else ""
        top, left = 1 - (_TITLE_PIXELS + row * (height + _GAP_PIXELS)) / whole, 0.52 * column
        right = left + 0.48 if across > 1 else 1
        is_lowest = place + across >= len(panels)
        layout[f"xaxis{suffix}"] = (
            xaxis | {"domain": [left, right], "anchor": f"y{suffix}"} | ({} if is_lowest else {"title": None})
        )
        layout[f"yaxis{suffix}"] = yaxis | {
            "domain": [max(top - height / whole, 0), top],
            "anchor": f"x{suffix}",
        }
        if column:
            layout[f"yaxis{suffix}"] |= {"showticklabels": False, "title": None}
        traces += [trace.update(xaxis=f"x{suffix}", yaxis=f"y{suffix}") for trace in own]
        position = {"x": (left + right) / 2, "y": top, "xref": "paper", "yref": "paper", "xanchor": "center"}
        titles.append({"text": wrapped(title), "yanchor": "bottom", "showarrow": False, **position})
    return new_figure(traces, whole + 110, annotations=titles, **layout)
