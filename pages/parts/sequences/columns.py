"""Choosing the series: its value, its order, and what tells one sequence from another."""

from typing import Any

import streamlit as st

import probcore as pc
from pages.parts import ask, current_dataset, current_outcome, offer_example, pick_one

_EXAMPLE = "seattle_weather"


def pick_series(key: str, numbers_first: bool = False) -> tuple[str, dict[str, Any]]:
    """The value column, and the arguments that put its rows in order."""
    data = current_dataset()
    layout = ask(pc.sequences.suggest_layout, data, current_outcome())
    if layout.value is None or data.weights is not None:
        offer_example(layout.doubt or "A series needs a label or number column that changes.", _EXAMPLE)
    keys = [None, *data.columns_of("date", "number", "label", "identifier")]
    measured = numbers_first and layout.measure and layout.value != current_outcome()
    default = layout.measure if measured else layout.value
    with st.container(horizontal=True):
        value = pick_one("Value", data.columns_of("label", "number"), key, default)
        order = pick_one("In order of", keys, "sequences_order", layout.order, **_none_is("(file order)"))
        sequence = pick_one(
            "One sequence for each",
            keys,
            "sequences_sequence",
            layout.sequence,
            help="A customer, a patient or a machine. Nothing carries over from one to the next.",
            **_none_is("(all one series)"),
        )
    arguments: dict[str, Any] = {name: key for name, key in (("order", order), ("sequence", sequence)) if key}
    if not arguments and (doubt := layout.doubt or ask(pc.sequences.file_order_doubt, data, value)):
        # Keyed by the table, so that vouching for one does not vouch for the next.
        vouch = f"sequences_in_order_{data.digest}"
        if not st.toggle("The rows really are in time order", key=vouch, persist_state="session"):
            offer_example(f"This table does not look like a series. {doubt}", _EXAMPLE)
        arguments["in_order"] = True
    return value, arguments


def _none_is(text: str) -> dict[str, Any]:
    return {"placeholder": text, "format_func": lambda name: text if name is None else name}
