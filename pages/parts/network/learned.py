"""The network that follows the loaded table, under the choices last made in the Learn section."""

from typing import Any

import streamlit as st

import probcore as pc
from pages.parts import as_typed, ask, current_dataset, current_outcome, remember
from probcore import phrases
from probcore.classify.recodes import recodes_of

READABLE_COLUMNS = 30


def learned_network() -> pc.BayesNet:
    return _learn(_choices())


def offer_recodes() -> None:
    """Name the columns that restate the column of interest, with a switch to bring them back."""
    data, outcome = current_dataset(), current_outcome()
    if not outcome or "columns" in _choices():
        return
    if recodes := remember("network_recodes", outcome, lambda: recodes_of(data, outcome)):
        label = f"Set aside {phrases.names(recodes)}, as only restating {phrases.quoted(outcome)}"
        hint = "Left in, it explains that column perfectly and hides its links to the rest."
        st.toggle(as_typed(label), True, key=_aside_key(outcome), persist_state="session", help=hint)


def _aside_key(outcome: str) -> str:
    return f"network_set_aside_{outcome}"


def _choices() -> dict[str, Any]:
    columns, choices = st.session_state.get("learn_choices", (None, {}))
    return choices if columns == current_dataset().columns else {}


def learn_with(choices: dict[str, Any]) -> "pc.networks.learning.LearnedNetwork":
    """Only choices that work reach the other sections. Refused ones stay in their pickers for correction."""
    net = _learn(choices)
    st.session_state["learn_choices"] = current_dataset().columns, choices
    return net


def _learn(choices: dict[str, Any]) -> "pc.networks.learning.LearnedNetwork":
    if outcome := current_outcome():
        choices = {**choices, "outcome": outcome}
        if not st.session_state.get(_aside_key(outcome), True):
            choices["set_aside"] = False
    return ask(pc.learn_network, current_dataset(), most_columns=READABLE_COLUMNS, **choices)
