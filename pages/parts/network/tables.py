"""A node's table, to read or to type in."""

import itertools

import pandas as pd
import streamlit as st

import probcore as pc
from pages.parts import as_typed, pick_one, section, show_exports
from pages.parts.network.current import apply_edit
from probcore import phrases
from probcore.networks import editing

_MOST_CELLS = 20_000


def show(net: pc.BayesNet) -> None:
    node = net[pick_one("Node", net.nodes, "network_edit_node")]
    if node.table.size > _MOST_CELLS:
        st.info(
            f"This table has {node.table.size:,} cells, too many to type in. Use Fit, or edit a saved file."
        )
        return
    given = f", given {phrases.names(node.parents, 30)}" if node.parents else ""
    st.caption(
        as_typed(f"The chance of each state of {phrases.quoted(node.name)}{given}. Every row must sum to 1.")
    )
    with st.form("network_table", border=False):
        rows = _type_rows(net, node)
        applied = st.form_submit_button("Apply the table", type="primary")
    if applied:
        with section():
            apply_edit(editing.set_table(net, node.name, rows))
    show_exports(net, f"The network {net.name}")


def _type_rows(net: pc.BayesNet, node: pc.networks.Node) -> pd.DataFrame:
    # Columns go by position, since a state may have the name of a parent.
    parents = {f"parent {place}": name for place, name in enumerate(node.parents)}
    states = {f"state {place}": name for place, name in enumerate(node.states)}
    conditions = pd.DataFrame(
        itertools.product(*(net[name].states for name in node.parents)), columns=list(parents)
    )
    numbers = pd.DataFrame(node.table.reshape(-1, len(states)), columns=list(states))
    columns = {
        key: st.column_config.TextColumn(name, disabled=True, pinned=True) for key, name in parents.items()
    }
    columns |= {
        key: st.column_config.NumberColumn(f"P({name})", format="%.6g") for key, name in states.items()
    }
    return st.data_editor(
        pd.concat([conditions, numbers], axis=1),
        column_config=columns,
        hide_index=True,
        key=f"network_table_{hash((node.family, node.states, node.table.tobytes()))}",
    )[list(states)]
