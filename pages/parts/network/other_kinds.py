"""Networks other than tables on arrows."""

from pages.parts import pick_one
from pages.parts.network.kinds import gaussian, markov, sigmoid

KINDS = {
    "Markov network: this network without its arrows": markov.show_moral_graph,
    "Markov network: your own potentials": markov.show_potentials,
    "Markov network: Ising grid": markov.show_ising,
    "Number columns: linear Gaussian network": gaussian.show_network,
    "Number columns: partial-correlation graph": gaussian.show_partial_correlations,
    "Sigmoid node: a yes-or-no column with many parents": sigmoid.show,
}


def show() -> None:
    KINDS[pick_one("Kind", list(KINDS), "network_kind", width=480)]()
