"""One visitor's network and evidence, shared by the Network and Sampling pages.

`st.session_state["network"]` holds the network, or None for the one that is learned from the loaded table.
"""

import itertools
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

import streamlit as st

import probcore as pc
from pages.parts import as_typed, ask, current_dataset, current_outcome
from pages.parts.host import upload_limit_mb
from pages.parts.network.learned import learned_network, offer_recodes
from pages.parts.network.saving import offer_files
from probcore import phrases

_MOST_UNDONE = 50
_FALLBACK = "asia"
_LEARNED = "Learned from the loaded table"
_BUILT_IN = {f"Built in: {title}": name for name, title in pc.networks.EXAMPLES.items()}

Step = tuple[str, pc.BayesNet | None]


@dataclass
class Shelf:
    """The visitor's own networks stay listed under their labels, whatever is chosen or loaded later."""

    label: str = _LEARNED
    own: dict[str, pc.BayesNet] = field(default_factory=dict)
    undo: deque[Step] = field(default_factory=lambda: deque(maxlen=_MOST_UNDONE))
    redo: deque[Step] = field(default_factory=deque)


def shelf() -> Shelf:
    return st.session_state.setdefault("network_shelf", Shelf())


def current_network() -> pc.BayesNet:
    return _resolve()[0]


def outcome_or(fallback: str, nodes: Collection[str]) -> str:
    """The node for a picker to open on: the visitor's column of interest, where it is among `nodes`."""
    return outcome if (outcome := current_outcome()) and outcome in nodes else fallback


def set_network(net: pc.BayesNet | None, separate: bool = False) -> None:
    """Make `net` current, or with None the learned one. Undo brings back the one before.

    It takes the place of the visitor's current network of the same name, unless it is `separate`.
    """
    label, kept = _LEARNED, shelf().own
    if net is not None:
        label = shelf().label
        if separate or label not in kept or kept[label].name != net.name:
            endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
            label = next(free for ending in endings if (free := f"Yours: {net.name}{ending}") not in kept)
    _move_to((label, net))


def apply_edit(net: pc.BayesNet) -> NoReturn:
    set_network(net)
    st.rerun()


def undo() -> None:
    _travel(shelf().undo, shelf().redo)


def redo() -> None:
    _travel(shelf().redo, shelf().undo)


def current_evidence() -> dict[str, str]:
    """The findings that the current network has a node and a state for."""
    net, findings = current_network(), st.session_state.get("network_evidence", {})
    return {name: state for name, state in findings.items() if name in net and state in net[name].states}


def set_evidence(evidence: Mapping[str, str]) -> None:
    st.session_state["network_evidence"] = dict(evidence)


def pick_network() -> pc.BayesNet:
    """The row that chooses, opens and saves a network. Returns the current one."""
    row, messages = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    st.session_state["network_choice"] = shelf().label
    row.selectbox(
        "Network",
        [_LEARNED, *shelf().own, *_BUILT_IN],
        key="network_choice",
        on_change=_choose,
        width=340,
    )
    with row.popover("Open a file", icon=":material/folder_open:"):
        st.file_uploader(
            "A network in BIF, XMLBIF, Hugin NET or GeNIe XDSL",
            key="network_file",
            on_change=_open,
            max_upload_size=min(upload_limit_mb(), pc.networks.LARGEST_FILE_MB),
        )
    if refusal := st.session_state.pop("network_file_refusal", None):
        messages.warning(as_typed(refusal), icon=":material/info:")
    if st.session_state.get("network") is None:
        with messages:
            offer_recodes()
    net, why_not = _resolve()
    if why_not:
        table = phrases.quoted(current_dataset().name)
        messages.info(
            as_typed(f"Nothing can be learned from {table}, so a built-in network is shown. {why_not}")
        )
    with row.popover("Save", icon=":material/download:", key="network_save", on_change="rerun") as saving:
        if saving.open:
            offer_files(net)
    if shelf().undo:
        row.button("Undo", icon=":material/undo:", on_click=undo)
    if shelf().redo:
        row.button("Redo", icon=":material/redo:", on_click=redo)
    return net


def _resolve() -> tuple[pc.BayesNet, str]:
    """The current network, and the reason where it stands in for one that could not be learned."""
    if (net := st.session_state.get("network")) is not None:
        return net, ""
    try:
        return learned_network(), ""
    except pc.ProbcoreError as refusal:
        return ask(pc.networks.example, _FALLBACK), str(refusal)


def _choose() -> None:
    label = st.session_state["network_choice"]
    _move_to(
        (label, ask(pc.networks.example, _BUILT_IN[label]) if label in _BUILT_IN else shelf().own.get(label))
    )
    set_evidence({})


def _open() -> None:
    if upload := st.session_state["network_file"]:
        try:
            set_network(pc.read_network(upload.getvalue(), upload.name), separate=True)
            set_evidence({})
        except pc.ProbcoreError as refusal:
            st.session_state["network_file_refusal"] = f"“{upload.name}” was not opened. {refusal}"


def _move_to(step: Step) -> None:
    if step != _here():
        shelf().redo.clear()
        _travel(deque([step]), shelf().undo)


def _here() -> Step:
    return shelf().label, st.session_state.get("network")


def _travel(source: deque[Step], trail: deque[Step]) -> None:
    if source:
        trail.append(_here())
        if leaving := trail[-1][1]:
            leaving.release()
        shelf().label, net = source.pop()
        st.session_state["network"] = net
        if net is not None and shelf().label not in _BUILT_IN:
            shelf().own[shelf().label] = net
