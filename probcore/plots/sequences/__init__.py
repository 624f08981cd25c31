"""Figures of Markov chains, hidden states and policies."""

from probcore.plots.sequences import chains, hidden, policies

__all__ = ["chains", "hidden", "policies"]
