"""Pictures of networks and of what they answer. Importing a part registers its default figures."""

from probcore.plots.networks import answers, kinds, learning, sampling
from probcore.plots.networks.graph import Stroke, graph_figure, network_figure
from probcore.plots.networks.sampling import convergence_figure

__all__ = [
    "Stroke",
    "answers",
    "convergence_figure",
    "graph_figure",
    "kinds",
    "learning",
    "network_figure",
    "sampling",
]
