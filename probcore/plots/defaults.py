"""The picture that stands for a result, on its page and in a report."""

import importlib
from functools import singledispatch

import plotly.graph_objects as go


@singledispatch
def default_figure(result: object) -> go.Figure | None:
    """Each `plots.<area>` registers the results of `probcore.<area>` here when it is imported."""
    return None


def figure(result: object) -> go.Figure | None:
    package, *path = type(result).__module__.split(".")
    if package == "probcore":
        importlib.import_module(f"probcore.plots.{path[0]}")
    return default_figure(result)
