"""The current network held against the loaded table: its answers, and its claims."""

import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    current_dataset,
    pick_many,
    pick_one,
    section,
    show_answer,
    show_exports,
    show_table,
)
from pages.parts.network.current import current_evidence, current_network, outcome_or
from probcore.networks import learning


def show() -> None:
    data, net = current_dataset(), current_network()
    shared = learning.shared_nodes(data, net)
    st.subheader("One question, three answers", anchor=False)
    with section():
        answers = ask(learning.three_answers, data, net, *_pick_question(net, shared))
        show_answer(answers)
        show_exports(answers, f"{answers.question}, three ways")
    st.subheader("What the network claims and the data rejects", anchor=False)
    check = ask(learning.check_claims, data, net)
    show_answer(check)
    if check.tested:
        with st.expander("Each tested claim: x and y are independent, given the rest"):
            p_format = st.column_config.NumberColumn(format="%.2g")
            show_table(
                check.to_frame().round({"effect": 3}),
                column_config={"p_value": p_format, "adjusted_p": p_format},
            )
        show_exports(check, "Independences that the network claims")


def _pick_question(net: pc.BayesNet, shared: list[str]) -> tuple[str, str, dict[str, str]]:
    evidence = current_evidence()
    near = {a: [b for b in shared if a in net.parents[b] or b in net.parents[a]] for a in shared}
    # A well-linked node with few states makes the most natural first question.
    default = max(shared, key=lambda a: (a not in evidence, bool(near[a]), -len(net[a].states), len(near[a])))
    with st.container(horizontal=True):
        target = pick_one(
            "How likely is it that", shared, "against_target", outcome_or(default, shared), width=220
        )
        state = pick_one(
            "is", net[target].states, f"against_state_{target}", net[target].states[-1], width=180
        )
        others = [name for name in shared if name != target]
        known = pick_many(
            "knowing", others, "against_given", [n for n in evidence if n in others] or near[target][:2]
        )
    with st.container(horizontal=True):
        given = {
            name: pick_one(
                as_typed(name), net[name].states, f"against_given_{name}", evidence.get(name), width=220
            )
            for name in known
        }
    return target, state, given
