"""The graph with every node's posterior."""

import streamlit as st

import probcore as pc
from pages.parts import ask, section, show_exports, show_notes, show_sentence
from pages.parts.network.board import pick_evidence, show_board
from pages.parts.network.current import current_evidence, current_network
from pages.parts.waiting import progress_bar


def show() -> None:
    net, evidence = current_network(), current_evidence()
    posteriors: pc.networks.Posteriors | None = None
    # One container whatever it holds, so that the graph below keeps its place and its zoom.
    with st.container(), section(), progress_bar():
        asked = ask(net.posteriors, evidence)
        show_sentence(asked.summary)
        posteriors = asked
    show_board(net, evidence, posteriors)
    pick_evidence(net)
    if posteriors:
        show_notes([*posteriors.notes, *net.notes])
        show_exports(posteriors, f"Probabilities in {net.name}")
