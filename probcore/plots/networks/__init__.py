"""Pictures of networks and of what they answer. Importing a part registers its default figures."""

from probcore.plots.networks import answers, kinds, learning, sampling
from probcore.plots.networks.graph import Stroke, graph_figure, network_figure

__all__ = ["Stroke", "answers", "graph_figure", "kinds", "learning", "network_figure", "sampling"]
