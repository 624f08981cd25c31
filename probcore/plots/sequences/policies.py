"""What each action is worth in each state."""

import plotly.graph_objects as go

from probcore.intervals import Z95
from probcore.plots import style
from probcore.plots.defaults import default_figure
from probcore.sequences import Policy

_MOST_ROWS = 30
_LOOKS = {
    "best": ("best", style.BLUE, "star"),
    "best guess": ("best guess", style.ORANGE, "star-open"),
    "": ("other actions", style.GREY, "circle"),
    "too few rows": ("too few rows", style.RED, "x"),
}


@default_figure.register
def action_values(policy: Policy) -> go.Figure:
    options = policy.options.head(_MOST_ROWS).assign(place=lambda rows: range(len(rows)))
    traces = []
    for advice, (name, colour, symbol) in _LOOKS.items():
        if len(rows := options[options["advice"] == advice]):
            error = {"array": Z95 * rows["standard error"], "color": colour} if "rows" in rows else None
            marker = {"color": colour, "symbol": symbol, "size": 13 if "best" in advice else 9}
            dots = {"mode": "markers", "name": name, "marker": marker, "hovertemplate": "%{x:,.4~r}"}
            traces.append(go.Scatter(x=rows["value"], y=rows["place"], error_x=error, **dots))
    labels = [f"<b>{style.safe(row.state)}</b>: {style.safe(row.action)}" for row in options.itertuples()]
    part = f" (first {len(options)} of {len(policy.options):,})" if len(options) < len(policy.options) else ""
    return style.new_figure(
        traces,
        height=140 + 30 * len(options),
        xaxis=style.value_axis(f"total reward from here on{part}"),
        yaxis=style.value_axis(
            tickvals=options["place"], ticktext=labels, autorange="reversed", zeroline=False
        ),
        showlegend=True,
    )
