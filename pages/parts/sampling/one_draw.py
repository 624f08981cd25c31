"""A single draw, stepped through on the graph."""

import streamlit as st

import probcore as pc
from pages.parts import ask, show_chart, show_exports, show_notes, show_sentence, show_table
from pages.parts.sampling.beside import detail_and_graph
from probcore.plots.networks.sampling import step_figure, trace_figure

_DONE = "sampling_steps_done"


def show(net: pc.BayesNet, evidence: dict[str, str], seed: int) -> None:
    trace = ask(pc.networks.sampling.trace_draw, net, evidence, seed=seed)
    last = len(trace.steps)
    done = min(st.session_state.get(_DONE, 1), last)
    step = trace.steps[done - 1]
    with st.container(horizontal=True):
        st.button("Back", on_click=_go, args=(done - 1,), disabled=done == 1)
        st.button("Next node", type="primary", on_click=_go, args=(done + 1,), disabled=done == last)
        st.button("Finish", on_click=_go, args=(last,), disabled=done == last)
        st.button("Another draw", on_click=_start_again, args=(seed + 1,))
    show_sentence(f"Step {done} of {last}. {step.text}")
    detail, graph = detail_and_graph(net)
    with detail:
        show_chart(step_figure(step), key="sampling_step")
        show_table(
            trace.to_frame().drop(columns="given").head(done), percent=["probability"], placeholder="observed"
        )
        if done == last:
            show_notes(trace.notes)
        show_exports(trace, f"One draw from {net.name}")
    with graph:
        show_chart(trace_figure(trace, done), key="sampling_trace")


def _go(done: int) -> None:
    st.session_state[_DONE] = done


def _start_again(seed: int) -> None:
    st.session_state.update({_DONE: 1, "sampling_seed": seed})
