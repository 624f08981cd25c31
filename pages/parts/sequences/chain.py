"""The Markov chain of a column, and the questions that it answers."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    pick_one,
    pick_view,
    section,
    show_answer,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from pages.parts.sequences.columns import pick_series
from probcore.results import Result

_QUESTIONS = ["Forecast", "Long run", "Time to reach", "Simulate", "Markov check"]


def show() -> None:
    column, ordering = pick_series("sequences_value")
    chain = ask(pc.sequences.MarkovChain.fit, current_dataset(), column, **ordering)
    show_sentence(chain.summary)
    figures = pc.plots.sequences.chains
    as_graph = (
        pick_view("Show as", ["Table", "Graph"], "sequences_view", label_visibility="collapsed") == "Graph"
    )
    draw = partial(figures.transition_graph if as_graph else figures.transition_table)
    show_chart(draw(chain), key="chain")
    show_notes([*chain.notes, *["Arrows show the likeliest moves, from 5% up."] * as_graph])
    show_exports(chain, f"What follows each {column}", chart=draw)
    st.subheader("Where does it lead?", anchor=False)
    question = pick_view("Question", _QUESTIONS, "sequences_question", label_visibility="collapsed")
    with section():
        result = _answer(chain, question)
        show_answer(result)
        if question == "Time to reach":
            frame = result.to_frame().round({"average steps": 1})
            show_table(frame, percent=list(frame.columns[1:-1]))
        show_exports(result, f"{question}: {column}")


def _answer(chain: "pc.sequences.MarkovChain", question: str) -> Result:
    if question == "Long run":
        return ask(chain.long_run)
    if question == "Markov check":
        return ask(chain.check)
    if question == "Time to reach":
        targets = [None, *chain.states] if chain.absorbing else chain.states
        ends = "(the absorbing states)"
        target = pick_one(
            "State to reach",
            targets,
            "sequences_target",
            placeholder=ends,
            format_func=lambda state: state or ends,
        )
        if not chain.absorbing:
            st.caption("No state is absorbing: every one is sometimes left.")
        return ask(chain.absorption, target)
    with st.container(horizontal=True):
        start = pick_one("Starting from", chain.states, "sequences_start", chain.latest)
        if question == "Forecast":
            steps = st.slider("Steps ahead", 1, 60, 7, key="sequences_steps", persist_state="session")
            return ask(chain.forecast, steps, start)
        steps = st.slider("Steps", 10, 1_000, 100, 10, key="sequences_length", persist_state="session")
        seed = st.number_input("Seed", 0, 9_999, key="sequences_seed", persist_state="session")
    return ask(chain.simulate, steps, start, seed=seed)
