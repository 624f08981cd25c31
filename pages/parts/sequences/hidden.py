"""Hidden states behind a series."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    pick_one,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from pages.parts.sequences.columns import pick_series

_EMISSIONS = {
    None: "To suit the column",
    "categorical": "Labels (categorical)",
    "poisson": "Counts (Poisson)",
    "gaussian": "Measurements (Gaussian)",
}


def show() -> None:
    column, ordering = pick_series("sequences_hidden_value", numbers_first=True)
    with st.container(horizontal=True):
        auto = "Chosen by BIC"
        states = pick_one(
            "States",
            [None, *range(1, 9)],
            "sequences_states",
            placeholder=auto,
            format_func=lambda count: str(count or auto),
        )
        emission = pick_one(
            "Values are",
            list(_EMISSIONS),
            "sequences_emission",
            placeholder=_EMISSIONS[None],
            format_func=_EMISSIONS.get,
        )
    result = ask(
        pc.sequences.hidden_states, current_dataset(), column, **ordering, states=states, emission=emission
    )
    show_sentence(result.summary)
    figures, steps = pc.plots.sequences.hidden, len(result.path)
    chart = st.container()
    end = st.slider("Show up to step", figures.WINDOW, steps, steps) if steps > figures.WINDOW else steps
    # A pin of the latest steps stays on the latest when the file grows.
    draw = partial(figures.decoded, end=end if end < steps else None)
    with chart:
        show_chart(draw(result), key="hidden")
    table = result.state_table()
    digits = {name: st.column_config.NumberColumn(format="%.4g") for name in ("mean", "sd")}
    shares = [name for name in table if name.startswith(("share", "to state", "P("))]
    show_table(table.round({"average stay": 1}), column_config=digits, percent=shares)
    show_notes(result.notes)
    show_exports(result, f"Hidden states of {column}", chart=draw)
    if (details := st.expander("How it works", on_change="rerun", key="sequences_method")).open:
        with details:
            st.markdown(
                "A **hidden Markov model** has a state that is never seen and that follows a Markov chain; "
                "each state gives its own kind of values. It is fitted by Baum–Welch from ten starts. Dots "
                "show the single likeliest path (Viterbi), and the strip each state's chance at every step. "
                f"The log-likelihood is {result.model.log_likelihood:,.2f}."
            )
            show_chart(figures.bic(result.model.bic, "states"), key="hidden_bic")
