"""What the arcs say about two nodes, beside what the loaded table says."""

import itertools

import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    current_dataset,
    pick_many,
    pick_one,
    section,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
)
from pages.parts.network.current import current_network
from probcore import phrases


def show() -> None:
    net = current_network()
    if len(net.nodes) < 2:
        st.info("This needs a network of two nodes or more. Add one under Edit.")
        return
    x, y, given = _pick_statement(net)
    result = ask(net.paths, x, y, given)
    left, right = st.columns(2)
    with left:
        st.markdown("**The network**")
        show_sentence(result.summary)
        show_exports(result, f"Paths between {x} and {y}")
    with right, section():
        st.markdown("**The data**")
        _show_test(net, x, y, given)
    if figure := pc.plots.figure(result):
        show_chart(figure, key="network_paths")
    for path in result.paths:
        badge = ":green-badge[open]" if path.open else ":gray-badge[blocked]"
        st.markdown(f"{badge} {as_typed(path.text)}  \n:small[{as_typed(path.reason)}]")
    show_notes(result.notes)
    st.caption(
        "A path is blocked by a known node that it passes head-to-tail (→ A →) or tail-to-tail (← A →), "
        "and by a head-to-head node (→ A ←) unless that node or a descendant is known. "
        "This is d-separation."
    )
    st.subheader("Markov blankets", anchor=False)
    for name in x, y:
        st.markdown(as_typed(_blanket(net, name)))


def _pick_statement(net: pc.BayesNet) -> tuple[str, str, list[str]]:
    """It opens on something that the network claims: a node and an earlier one, given the node's parents."""
    claims = (
        (earlier, name)
        for place, name in reversed(list(enumerate(net.order)))
        for earlier in reversed(net.order[:place])
        if earlier not in net.parents[name]
    )
    first, second = next(itertools.chain(claims, [net.nodes[:2]]))
    left, middle, right = st.columns(3)
    with left:
        x = pick_one("Does", net.nodes, "network_x", first)
    with middle:
        y = pick_one("tell anything about", [name for name in net.nodes if name != x], "network_y", second)
    with right:
        others = [name for name in net.nodes if name not in (x, y)]
        given = pick_many(
            "once these are known",
            others,
            "network_given",
            net.parents[second] if (x, y) == (first, second) else (),
        )
    return x, y, given


def _show_test(net: pc.BayesNet, x: str, y: str, given: list[str]) -> None:
    data = current_dataset()
    if absent := [name for name in (x, y, *given) if name not in data.columns]:
        st.info(
            as_typed(
                f"The loaded table has no column {phrases.names(absent, last='or')}, so it cannot test this."
            )
        )
        return
    # The network speaks of its own states, so numbers are tested in its bins.
    data = ask(pc.networks.learning.as_states, data, net, [x, y, *given])
    test = ask(pc.independence, data, x, y, given=given)
    show_sentence(test.summary)
    show_notes(test.notes)
    show_exports(test, f"{x} and {y} in the data")


def _blanket(net: pc.BayesNet, name: str) -> str:
    if not (blanket := net.markov_blanket(name)):
        return f"No node tells anything about {phrases.quoted(name)}."
    return (
        f"Once you know {phrases.names(blanket, 30)}, no other node tells more about {phrases.quoted(name)}."
    )
