"""Figures of Markov chains, hidden states and policies."""

from probcore.plots.sequences import chains, hidden, policies
from probcore.plots.sequences.chains import transition_graph, transition_table
from probcore.plots.sequences.hidden import decoded

__all__ = ["chains", "decoded", "hidden", "policies", "transition_graph", "transition_table"]
