"""Random vectors: three shares on a triangle, and normal values as contours, a surface or a cloud."""

import numpy as np
import plotly.graph_objects as go

from probcore.distributions import Dirichlet, Multinomial, MultivariateNormal, Slice
from probcore.distributions.laws.stage import window
from probcore.plots.defaults import default_figure
from probcore.plots.distributions.curves import steady_figure
from probcore.plots.style import BLUE, GREY, ORANGE, SEQUENTIAL, SKY, faded, new_figure, value_axis
from probcore.results import repeatable

_HEIGHT = np.sqrt(3) / 2
# A at the bottom left, B at the bottom right and C at the top.
_CORNERS = np.array([[0, 0], [1, 0], [0.5, _HEIGHT]])
# Fades into the page, whether that is light or dark.
_INK = ((0.0, faded(SKY, 0.08)), (0.5, faded(SKY, 0.75)), (1.0, BLUE))
_MOST_LATTICE = 60


@default_figure.register
def multinomial(result: Multinomial) -> go.Figure | None:
    if len(result.mean) != 3 or not 1 <= (n := result.n) <= _MOST_LATTICE:
        return None
    counts = np.array([(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)])
    chances, (x, y) = result.density(counts), (counts / n @ _CORNERS).T
    size = min(30, 270 / n) * np.maximum(np.sqrt(chances / chances.max()), 0.12)
    hover = "A %{customdata[0]}, B %{customdata[1]}, C %{customdata[2]}: %{customdata[3]:.3~%}<extra></extra>"
    marker = {"size": size, "color": BLUE, "opacity": 1, "line": {"width": 0}}
    points = go.Scatter(
        x=x, y=y, mode="markers", marker=marker, customdata=np.c_[counts, chances], hovertemplate=hover
    )
    return _triangle(points, "The area of a dot is the chance of those counts")


@default_figure.register
def dirichlet(result: Dirichlet) -> go.Figure | None:
    if len(result.mean) != 3:
        return None
    x, y = (np.arange(110) + 0.5) / 110, (np.arange(96) + 0.5) / 96 * _HEIGHT
    third = np.broadcast_to(y[:, None] / _HEIGHT, (len(y), len(x)))
    shares = np.stack([1 - x - third / 2, x - third / 2, third], axis=-1)
    inside = shares.min(axis=-1) > 1e-3
    density = np.full(inside.shape, np.nan, np.float32)
    density[inside] = result.density(shares[inside])
    top = max(np.nanquantile(density, 0.99 if result.alpha.min() >= 1 else 0.93), 3)
    image = go.Heatmap(
        x=x,
        y=y,
        z=density,
        zmin=0,
        zmax=top,
        colorscale=_INK,
        showscale=False,
        hoverongaps=False,
        hovertemplate="density %{z:.3~g}<extra></extra>",
    )
    return _triangle(image, "Stronger colour is higher density")


def _triangle(trace: go.Scatter | go.Heatmap, title: str) -> go.Figure:
    x, y = _CORNERS[[0, 1, 2, 0]].T
    outline = go.Scatter(x=x, y=y, mode="lines", line={"color": GREY, "width": 1}, hoverinfo="skip")
    names = go.Scatter(
        x=x[:3],
        y=y[:3] + np.array([-0.07, -0.07, 0.07]),
        mode="text",
        text=["all A", "all B", "all C"],
        hoverinfo="skip",
    )
    bare = {"showgrid": False, "zeroline": False, "showticklabels": False, "constrain": "domain"}
    return new_figure(
        [trace, outline, names],
        height=440,
        showlegend=False,
        xaxis=value_axis(title, range=[-0.1, 1.1], **bare),
        yaxis=value_axis(range=[-0.12, 1], scaleanchor="x", **bare),
    )


@default_figure.register
@repeatable
def contours(result: Slice, reach: float | None = None) -> go.Figure:
    """Ellipses of equal density, each marginal on its side, and the slice. `reach` fixes the axes at ± it."""
    joint, (x, y) = result.joint, _axes(result.joint, reach, 101)
    angles = np.linspace(0, 2 * np.pi, 61)
    ring = np.linalg.cholesky(joint.covariance[:2, :2]) @ np.array([np.cos(angles), np.sin(angles)])
    traces = []
    for share in (0.99, 0.9, 0.5):
        across, up = joint.mean[:2, None] + np.sqrt(-2 * np.log1p(-share)) * ring
        style = {"fill": "toself", "fillcolor": faded(BLUE, 0.25), "line": {"color": BLUE, "width": 1}}
        traces.append(
            go.Scatter(style, x=across, y=up, mode="lines", name=f"{share:.0%} inside", showlegend=False)
        )
    marginal, sliced = (
        {"mode": "lines", "line": {"color": BLUE}},
        {"mode": "lines", "line": {"color": ORANGE, "dash": "dash"}},
    )
    traces += [
        go.Scatter(marginal, x=x, y=joint.marginal(0).density(x), yaxis="y2", name="marginals"),
        go.Scatter(
            marginal, x=joint.marginal(1).density(y), y=y, xaxis="x2", name="marginal of Y", showlegend=False
        ),
        go.Scatter(sliced, x=[result.x] * 2, y=y[[0, -1]], showlegend=False, hoverinfo="skip"),
        go.Scatter(sliced, x=result.conditional.density(y), y=y, xaxis="x2", name="Y on the slice"),
    ]
    side = {"domain": [0.82, 1], "visible": False, "range": [0, 6 / np.ptp(x) * 2.2]}
    return steady_figure(
        traces,
        height=480,
        xaxis=value_axis("X", domain=[0, 0.8], range=x[[0, -1]], constrain="domain", constraintoward="right"),
        yaxis=value_axis(
            "Y",
            domain=[0, 0.8],
            range=y[[0, -1]],
            constrain="domain",
            constraintoward="top",
            scaleanchor="x" if reach else None,
        ),
        xaxis2=side | {"anchor": "y"},
        yaxis2=side | {"anchor": "x"},
    )


@repeatable
def surface(result: Slice, reach: float | None = None) -> go.Figure:
    x, y = _axes(result.joint, reach, 51)
    heights = result.joint.density(np.stack(np.meshgrid(x, y), axis=-1)).astype(np.float32)
    cut = np.c_[np.full(len(y), result.x), y]
    line = {"color": ORANGE, "width": 8}
    return _scene(
        [
            go.Surface(x=x, y=y, z=heights, colorscale=SEQUENTIAL, showscale=False),
            go.Scatter3d(
                x=cut[:, 0], y=y, z=1.01 * result.joint.density(cut), mode="lines", line=line, name="slice"
            ),
        ],
        {"title": {"text": "density"}, "range": [0, max(0.28 if reach else 0, 1.05 * float(heights.max()))]},
    )


@default_figure.register
def cloud(result: MultivariateNormal) -> go.Figure:
    if len(result.mean) == 2:
        return contours(result.given(result.mean[0]))
    x, y, z = result.sample(1_000).T[:3]
    points = go.Scatter3d(x=x, y=y, z=z, mode="markers", marker={"size": 2, "color": BLUE}, name="draws")
    return _scene([points], {"title": {"text": "Z"}})


def _axes(joint: MultivariateNormal, reach: float | None, points: int) -> list[np.ndarray]:
    spans = [(-reach, reach) if reach else window(joint.marginal(part)) for part in (0, 1)]
    return [np.linspace(low, high, points) for low, high in spans]


def _scene(traces: list[go.Surface | go.Scatter3d], upright: dict[str, object]) -> go.Figure:
    scene = {
        "xaxis": {"title": {"text": "X"}},
        "yaxis": {"title": {"text": "Y"}},
        "zaxis": upright,
        "aspectratio": {"x": 1.15, "y": 1.15, "z": 0.8},
    }
    return new_figure(traces, height=480, showlegend=False, scene=scene, uirevision="kept")
