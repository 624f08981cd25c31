"""A Gaussian mixture over its rows, as fitted or at any step of EM."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from probcore.density import GaussianMixture, MixtureStep
from probcore.density.kde import main_range
from probcore.plots import style
from probcore.plots.defaults import default_figure
from probcore.plots.density.clouds import dots_by_group, histogram, plane_axes, some
from probcore.results import repeatable

_ANGLES = np.linspace(0, 2 * np.pi, 60)


@default_figure.register
@repeatable
def mixture(model: GaussianMixture, axes: Sequence[str] | None = None) -> go.Figure:
    """Outlines are drawn only where each is a group: the several of one skewed group form a tangle."""
    return mixture_step(
        model.at_step(len(model.log_likelihoods) - 1), axes, model.components == model.n_groups
    )


@default_figure.register
@repeatable
def mixture_step(step: MixtureStep, axes: Sequence[str] | None = None, outlined: bool = True) -> go.Figure:
    """On the one or two columns named, or else those on which the groups differ most."""
    model = step.mixture
    places = [model.columns.index(name) for name in axes[:2]] if axes else sorted(model.telling_columns[:2])
    if len(places) == 1:
        traces = _bells(step, places[0])
    else:
        traces = _dots(step, places) + (_ellipses(step, places) if outlined else [])
    return style.new_figure(traces, 420, **plane_axes(model.points, places))


def _bells(step: MixtureStep, place: int) -> list[go.Scatter | go.Bar]:
    model = step.mixture
    low, high = (end[place] for end in main_range(model.points))
    means, sds = step.means[:, place, None], step.sds[:, place, None]
    across = np.linspace(low - 0.06 * (high - low), high + 0.06 * (high - low), 200)
    x = np.sort(np.append(across, means + sds * np.linspace(-3, 3, 13)))
    bells = step.weights[:, None] * np.exp(-0.5 * ((x - means) / sds) ** 2) / (sds * np.sqrt(2 * np.pi))
    traces = [histogram(model.points, place)]
    for group, name in enumerate(model.group_names):
        parts, colour = bells[model.groups == group], style.colour(group)
        name = name if model.n_groups > 1 else "fitted shape"
        traces.append(
            go.Scatter(x=x, y=parts.sum(0), name=name, mode="lines", line={"color": colour, "width": 3})
        )
        thin = {"mode": "lines", "line": {"color": colour, "width": 1, "dash": "dot"}, "hoverinfo": "skip"}
        traces += [go.Scatter(x=x, y=part, showlegend=False, **thin) for part in parts if len(parts) > 1]
    return traces


def _dots(step: MixtureStep, places: list[int]) -> list[go.Scatter]:
    model, values = step.mixture, some(step.mixture.points).values
    names = model.group_names if model.n_groups > 1 else ["rows"]
    return dots_by_group(values[:, places], step.memberships(values).argmax(1), names)


def _ellipses(step: MixtureStep, places: list[int]) -> list[go.Scatter]:
    """Each component's outline at two standard deviations."""
    traces = []
    for mean, covariance, group in zip(step.means, step.covariances, step.mixture.groups, strict=True):
        sd_x, sd_y = np.sqrt(covariance[places, places])
        lag = np.arccos(np.clip(covariance[places[0], places[1]] / (sd_x * sd_y), -1, 1))
        x, y = (
            mean[places[0]] + 2 * sd_x * np.cos(_ANGLES),
            mean[places[1]] + 2 * sd_y * np.cos(_ANGLES + lag),
        )
        line = {"color": style.colour(group), "width": 1.5}
        traces.append(go.Scatter(x=x, y=y, mode="lines", line=line, showlegend=False, hoverinfo="skip"))
    return traces
