"""A seeded sample, how it converges, and the ways to take it away."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    load_dataset,
    pick_one,
    section,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from pages.parts.network.current import outcome_or, set_network
from pages.parts.network.pickers import pick_part
from pages.parts.sampling.beside import detail_and_graph
from probcore.networks.sampling import Sample
from probcore.plots.networks.sampling import convergence_figure, shares_figure

_PREVIEW_ROWS = 100


def show(net: pc.BayesNet, evidence: dict[str, str], seed: int) -> None:
    answer = st.container()
    detail, graph = detail_and_graph(net)
    size_box, node_box = detail.columns(2)
    n = size_box.number_input(
        "Rows", 1, 1_000_000, 10_000, 1_000, key="sampling_rows", persist_state="session"
    )
    sample = ask(pc.networks.sampling.draw_sample, net, n, seed=seed, evidence=evidence)
    with answer:
        show_sentence(sample.summary)
        show_notes(sample.notes)
    with node_box:
        free = sample.free_nodes
        node = pick_one("Node to watch", free, "sampling_node", outcome_or(free[-1], free))
    draw = partial(convergence_figure, node=node)
    with detail:
        show_chart(draw(sample), key="sampling_convergence")
        if sample.exact is not None:
            st.caption("As rows are added, each share and its 95% band close in on the exact value, dashed.")
    with graph:
        show_chart(
            shares_figure(sample, pick_part(net, node, evidence, "sampling_part")), key="sampling_shares"
        )
    st.subheader("The first rows", anchor=False)
    show_table(sample.to_frame().head(_PREVIEW_ROWS), height=250)
    show_exports(sample, f"Sample of {net.name}", chart=draw)
    with section():
        _offer_as_table(sample)
    if message := st.session_state.pop("sampling_loaded", None):
        st.success(as_typed(message))
    with st.expander(
        "Every share beside its exact probability", key="sampling_all", on_change="rerun"
    ) as more:
        if more.open:
            shares = ask(sample.shares)
            show_table(shares, percent=["share", "low", "high", "exact"])
            show_exports(shares, f"Shares in a sample of {net.name}")


def _offer_as_table(sample: Sample) -> None:
    hint = "Every other page will then work on these rows, in place of the table that is loaded now."
    if st.button("Load as the current table", type="primary", icon=":material/table:", help=hint):
        data = sample.to_dataset()
        if st.session_state.get("network") is None:
            # It follows the loaded table, and would be replaced by one learned from its own sample.
            set_network(sample.net, separate=True)
        load_dataset(data)
        st.session_state["sampling_loaded"] = f"“{data.name}” is now the current table, on every page."
        st.rerun()
