"""Room for a graph and what goes with it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import probcore as pc

_WIDEST_IN_HALF = 4


def detail_and_graph(net: pc.BayesNet) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Side by side where the graph fits in half the page; otherwise the graph goes below."""
    if pc.networks.lay_out(net.parents).width > _WIDEST_IN_HALF:
        return st.container(), st.container()
    detail, graph = st.columns(2, gap="large")
    return detail, graph
