"""A flat map of the rows, coloured by any column."""

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    offer_example,
    pick_many,
    pick_one,
    pick_view,
    show_answer,
    show_exports,
)
from probcore import phrases

_MOST_DEFAULT_LABELS = 10


def show() -> None:
    data = current_dataset()
    if not (usable := data.columns_of("number", "label")):
        offer_example("A map needs number or label columns that vary.", "penguins")
    measures, labels = ask(pc.density.suggest_columns, data).measures, data.columns_of("label")
    default = measures if len(measures) > 1 else measures + labels[:_MOST_DEFAULT_LABELS]
    columns = pick_many("Columns", usable, "clusters_map_columns", default)
    with st.container(horizontal=True, gap="medium"):
        few = next((name for name in labels if len(data[name].levels) < 8), usable[0])
        colour = pick_one("Colour by", data.columns, "clusters_colour", few)
        perplexity = st.select_slider(
            "Neighbours (perplexity)",
            [5, 10, 20, 30, 50, 100],
            30,
            key="clusters_perplexity",
            persist_state="session",
        )
        method = pick_view("Method", ["t-SNE", "SNE"], "clusters_method")
    layout = ask(pc.density.neighbour_map, data, columns, method, perplexity)
    result = ask(layout.coloured, data, colour)
    show_answer(result)
    show_exports(result, f"{method} map of {phrases.listed(columns, 3)}")
