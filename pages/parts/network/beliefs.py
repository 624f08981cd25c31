"""The graph with every node's posterior."""

import streamlit as st

import probcore as pc
from pages.parts import ask, section, show_exports, show_notes, show_sentence
from pages.parts.network.board import pick_evidence, show_board
from pages.parts.network.current import current_evidence, current_network
from pages.parts.waiting import progress_bar


def show() -> None:
    net = current_network()
    posteriors = show_graph(net)
    pick_evidence(net)
    if posteriors:
        show_notes([*posteriors.notes, *net.notes])
        show_exports(posteriors, f"Probabilities in {net.name}")


def show_graph(net: pc.BayesNet) -> pc.networks.Posteriors | None:
    """The sentence and the bars. Where the evidence is refused, the graph stays so that it can be cleared."""
    evidence, posteriors = current_evidence(), None
    # One container whatever it holds, so that the graph below keeps its place and its zoom.
    with st.container(), section():
        asked = ask(net.posteriors, evidence)
        with progress_bar():  # a very large network does its work on first use
            summary = asked.summary
        show_sentence(summary)
        posteriors = asked
    show_board(net, evidence, posteriors)
    return posteriors
