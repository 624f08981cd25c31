"""Events on coins, dice and cards."""

import streamlit as st

from pages.parts import ask, pick_one, pick_text, pick_view
from pages.parts.distributions.controls import show_result
from pages.parts.tables.question import show_steps
from probcore.distributions import SPACES, sample_space, space_event

# For each space, how many to start with, and an event and a condition that hold for any number.
_STARTS = {
    "dice": (2, "total >= 8", "die1 in (2, 4, 6)"),
    "coins": (4, "heads >= 2", "coin1 = H"),
    "cards": (1, "rank = K or suit = hearts", "face = yes"),
}


def show() -> None:
    left, right = st.columns(2)
    with left:
        space = pick_view("Sample space", list(_STARTS), "distributions_space", format_func=str.capitalize)
    default, event, given = _STARTS[space]
    with right:
        size = pick_one("How many", range(1, SPACES[space] + 1), f"distributions_size_{space}", default)
    if (space, size) == ("cards", 2):
        event, given = "rank2 = A", "rank1 = A"
    left, right = st.columns(2)
    with left:
        event = pick_text("Probability that", f"distributions_event_{space}", event)
    with right:
        given = pick_text("Given that", f"distributions_given_{space}", given)
    columns = ", ".join(f"`{name}`" for name in sample_space(space, size).columns)
    st.caption(f"Ask about {columns} with `=`, `<`, `>=`, `in (a, b)`, `and`, `or` and `not`.")
    result = ask(space_event, space, size, event, given.strip() or None)
    show_result(result, result.working.question)
    show_steps(result.working)
