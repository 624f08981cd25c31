"""Markov networks: the current network's moral graph, potentials typed in, and the Ising grid."""

import streamlit as st

import probcore as pc
from pages.parts import ask, pick_many, show_answer, show_exports
from pages.parts.editable import edit_rows
from pages.parts.network.current import current_network

# Four friends in a ring, each pair inclined to agree, but for Dee and Ann.
_RING = [
    ["Ann = yes, Bob = yes", 8.0],
    ["Ann = no, Bob = no", 4.0],
    ["Bob = yes, Cy = yes", 5.0],
    ["Bob = no, Cy = no", 5.0],
    ["Cy = yes, Dee = yes", 3.0],
    ["Cy = no, Dee = no", 3.0],
    ["Dee = yes, Ann = no", 2.0],
    ["Dee = no, Ann = yes", 2.0],
]


def show_moral_graph() -> None:
    net = current_network()
    moral = ask(pc.networks.kinds.moralise, net)
    show_answer(moral)
    show_exports(moral, f"Moral graph of {net.name}")


def show_potentials() -> None:
    editor, answer = st.columns(2, gap="large")
    with editor:
        lines = edit_rows(_RING, {"combination": str, "weight": float}, "network_potentials")
        st.caption(
            "A case's probability is proportional to the product of the weights of all the lines that it "
            "matches. A line may name any number of nodes, and a weight of 0 forbids a combination."
        )
    with answer:
        net = ask(pc.networks.kinds.markov_from_weights, lines)
        findings = [(name, state) for name, states in net.states.items() for state in states]
        known = pick_many("What is known", findings, "network_markov_known", format_func=" = ".join)
        posteriors = ask(net.posteriors, dict(known))
        show_answer(posteriors)
        show_exports(posteriors, "Markov network")


def show_ising() -> None:
    left, right = st.columns(2, gap="large")
    coupling = left.slider(
        "Coupling",
        -1.0,
        1.0,
        0.4,
        0.02,
        key="network_ising_coupling",
        persist_state="session",
        help="How strongly each cell follows its four neighbours. Below 0, it opposes them.",
    )
    field = right.slider(
        "Field",
        -0.5,
        0.5,
        0.0,
        0.01,
        key="network_ising_field",
        persist_state="session",
        help="A pull on every cell, towards up or down.",
    )
    run = ask(pc.networks.kinds.simulate_ising, 32, round(coupling, 2), round(field, 2))
    show_answer(run)
    show_exports(run, "Ising grid")
