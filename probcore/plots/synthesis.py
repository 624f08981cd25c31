"""The scorecard as a picture."""

import plotly.graph_objects as go

from probcore import phrases
from probcore.plots.defaults import default_figure
from probcore.plots.style import BLUE, GREEN, GREY, new_figure
from probcore.synthesis.scoring import MEASURES, Scorecard

_TITLES = (
    "Single columns: distance from real",
    "Pairs of columns: distance from real",
    "Pairs that go together: distance from real",
    "Told from real by a classifier (50% is guessing)",
    "Copies of a row learned from",
)
_BAR, _HEADING, _LABEL_ROOM = 24, 38, 100


@default_figure.register
def scorecard_figure(card: Scorecard) -> go.Figure:
    """A panel per measure, one above another so that a phone has room for them. Shorter is better in each."""
    frame = card.to_frame()
    shown = [(m, title) for m, title in zip(MEASURES, _TITLES, strict=True) if frame[m].notna().all()]
    if "linked-pair distance" in dict(shown):
        # The sentence rests on the linked pairs. Among all pairs, the chance gaps of the rest drown them.
        shown = [(measure, title) for measure, title in shown if measure != "two-way distance"]
    panel = _HEADING + _BAR * len(frame)
    bars, layout, headings = [], {}, []
    for place, (measure, title) in enumerate(shown):
        number, top = str(place + 1) if place else "", 1 - (place + _HEADING / panel) / len(shown)
        bars.append(
            go.Bar(
                x=frame[measure],
                y=frame["rows"],
                text=list(map(phrases.percent, frame[measure])),
                textposition="outside",
                cliponaxis=False,
                orientation="h",
                marker_color=[GREEN, *[BLUE] * len(card.generators), GREY],
                hoverinfo="skip",
                xaxis=f"x{number}",
                yaxis=f"y{number}",
            )
        )
        reach = 1.35 * max(frame[measure].max(), 0.01)
        layout[f"xaxis{number}"] = {"visible": False, "range": [0, reach], "anchor": f"y{number}"}
        layout[f"yaxis{number}"] = {
            "domain": [1 - (place + 1) / len(shown), top],
            "autorange": "reversed",
            "automargin": True,
            "anchor": f"x{number}",
        }
        place_heading = {
            "xref": "paper",
            "yref": "paper",
            "x": 0,
            "y": top,
            "xanchor": "left",
            "yanchor": "bottom",
        }
        headings.append(
            {"text": f"<b>{title}</b>", "showarrow": False, "xshift": -_LABEL_ROOM, **place_heading}
        )
    margin = {"l": 8, "r": 8, "t": 0, "b": 8}
    return new_figure(
        bars,
        panel * len(shown),
        showlegend=False,
        annotations=headings,
        margin=margin,
        dragmode=False,
        **layout,
    )
