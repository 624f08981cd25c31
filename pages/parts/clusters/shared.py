"""What the sections of the Clusters page have in common: their columns, and adding a label to the table."""

from itertools import count

import streamlit as st

import probcore as pc
from pages.parts import as_typed, ask, current_dataset, extend_dataset, offer_example, pick_many
from probcore import phrases


def pick_measures(key: str = "clusters_columns", most: int = 20) -> list[str]:
    data = current_dataset()
    suggested = ask(pc.density.suggest_columns, data).measures
    if not suggested:
        offer_example(
            "This looks for groups in number columns, and the table has none that varies.", "penguins"
        )
    return pick_many("Columns", data.columns_of("number"), key, suggested[:most], max_selections=most)


def offer_label(model: "pc.GaussianMixture | pc.density.MeanShift") -> None:
    data = current_dataset()
    if added := st.session_state.pop("clusters_added", None):
        st.success(as_typed(f"The table now has a column {phrases.quoted(added)}, for use on every page."))
    if len(model.group_names) < 2:
        return
    free = next(
        name for n in count(1) if (name := "cluster" if n == 1 else f"cluster {n}") not in data.columns
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name for a new column", free, max_chars=60, width=220).strip()
        clicked = st.button("Add the groups to the table", icon=":material/add:")
    if clicked:
        extend_dataset(ask(model.label, data, name))
        st.session_state["clusters_added"] = name
        st.rerun()
