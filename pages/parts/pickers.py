"""Choices that survive moving between pages, and give way when their options no longer exist."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def set_choice(key: str, value: object) -> None:
    """Make a choice for a picker, here or on another page. It applies when the picker is next drawn."""
    st.session_state.setdefault("pending_choices", {})[key] = value


def pick_one(label: str, options: Sequence[T], key: str, default: T | None = None, **widget: Any) -> T:
    """A drop-down; its options are shown as typed. Put None among them to make the choice optional."""
    fallback = default if default in options else options[0]
    _settle(key, fallback, lambda chosen: chosen if chosen in options else fallback)
    widget.setdefault("format_func", lambda option: "(none)" if option is None else str(option))
    widget.setdefault("placeholder", "(none)")
    return st.selectbox(label, options, key=key, persist_state="session", **widget)


def pick_many(
    label: str, options: Sequence[T], key: str, default: Sequence[T] = (), **widget: Any
) -> list[T]:
    fallback = [option for option in default if option in options]

    def repair(chosen: Sequence[T]) -> list[T]:
        kept = [option for option in chosen if option in options]
        return kept if kept or not chosen else fallback

    _settle(key, fallback, repair)
    return st.multiselect(label, options, key=key, persist_state="session", **widget)


def pick_text(label: str, key: str, default: str = "", **widget: Any) -> str:
    _settle(key, default, str)
    return st.text_input(label, key=key, persist_state="session", **widget)


def pick_view(label: str, options: Sequence[str], key: str, **widget: Any) -> str:
    """A row of buttons for a few fixed options, which must not be users' text."""
    _settle(key, options[0], lambda chosen: chosen if chosen in options else options[0])
    chosen = st.segmented_control(label, options, key=key, required=True, persist_state="session", **widget)
    return chosen or options[0]


def pick_tab(options: Sequence[str], key: str) -> str:
    """A page's sections. Unlike `st.tabs`, it is remembered across pages and only one section runs."""
    return pick_view("Section", options, key, label_visibility="collapsed")


def _settle(key: str, fallback: Any, repair: Callable[[Any], Any]) -> None:
    """Put a valid value under `key`. A choice that the user never touched follows its default."""
    state = st.session_state
    defaults, pending = state.setdefault("picker_defaults", {}), state.get("pending_choices", {})
    if key in pending:
        value = repair(pending.pop(key))
    elif key not in state or (key in defaults and state[key] == defaults[key]):
        value = fallback
    else:
        value = repair(state[key])
    defaults[key] = fallback
    if key not in state or state[key] != value:
        state[key] = value
