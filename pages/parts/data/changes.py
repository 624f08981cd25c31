"""Changing the table's settings. Controls show the settings in force, and a refused change alters nothing."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

import streamlit as st

import probcore as pc
from pages.parts import as_typed, current_dataset, load_dataset
from pages.parts.session import visit
from pages.parts.waiting import progress_bar
from probcore import phrases
from probcore.sharing import Call

T = TypeVar("T")


def loaded_table() -> pc.Dataset:
    """The table as read, without any columns that other pages have added."""
    return visit().answers.data


def control_key(name: str) -> str:
    """A key that changes with the settings, so that the control starts again from them."""
    data = loaded_table()
    return f"data_{name}_{hash((data.digest, data.settings, st.session_state.get('data_refusals', 0)))}"


def apply(settings: pc.Settings, or_else: pc.Settings | None = None) -> NoReturn:
    """Read the table again under `settings`, or under `or_else` if they are refused."""
    view, added = visit().view, [name for name in current_dataset().columns if name not in loaded_table()]
    try:
        with progress_bar("Applying…") as progress:
            load_dataset(loaded_table().with_settings(settings, progress))
            if added:
                _add_again(view, added)
    except pc.ProbcoreError as refusal:
        if or_else is not None and or_else != settings:
            _tell(f"The choices for columns and rows were reset. {refusal}")
            apply(or_else)
        refuse(str(refusal))
    st.rerun()


def _add_again(view: Call, added: Sequence[str]) -> None:
    """Repeat on the changed table the steps by which other pages added columns."""
    names = f"The added column{'s' if len(added) > 1 else ''} {phrases.names(added)}"
    try:
        visit().answers.answer_saved(view, pc.Dataset)
    except pc.ProbcoreError as refusal:
        _tell(f"{names} had to be dropped. {refusal}")
    else:
        visit().view = view
        _tell(f"{names} had to be worked out again, so rows may have changed group.")


def _tell(message: str) -> None:
    st.session_state["data_message"] = f"{st.session_state.get('data_message', '')} {message}".strip()


def refuse(reason: str) -> NoReturn:
    st.session_state["data_message"] = f"Nothing was changed. {reason}"
    st.session_state["data_refusals"] = st.session_state.get("data_refusals", 0) + 1
    st.rerun()


def show_refusal() -> None:
    if message := st.session_state.pop("data_message", None):
        st.warning(as_typed(message), icon=":material/info:")


def select_setting(
    label: str,
    options: Sequence[T],
    current: T,
    change: Callable[[T], pc.Settings],
    name: str = "",
    **widget: Any,
) -> None:
    """A drop-down that shows `current`, and applies `change(chosen)` when the user picks another."""
    chosen = st.selectbox(label, options, options.index(current), key=control_key(label + name), **widget)
    if chosen != current:
        apply(change(chosen))


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(";" if ";" in text else ",") if item.strip()]


def join_list(items: Sequence[str]) -> str:
    return "; ".join(items) + ";" if any("," in item for item in items) else ", ".join(items)
