"""How a result leaves: as a CSV, as code, or pinned to the report."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.session import visit
from probcore import sharing
from probcore.results import Result


def show_exports(result: Result | pd.DataFrame, title: str, key: str | None = None) -> None:
    """Buttons for a result that came from `ask`. `title` heads it in the report, and is plain text.

    A fixed `key` saves the browser from rebuilding them at every move of a slider.
    """
    pin = sharing.Pin(title, visit().answers.origin(result), sharing.Source.of(visit().answers.data))
    pinned, full = pin.key in visit().pins, len(visit().pins) >= sharing.MOST_PINS
    with st.container(horizontal=True):
        download_csv("CSV", lambda: sharing.as_frame(result), title, key=f"csv_{key or pin.call.key}")
        with st.popover("Code", icon=":material/code:"):
            st.code(sharing.snippet(pin), wrap_lines=True)
        # No callback: Streamlit would keep its arguments, and so the table, for the rest of the visit.
        if st.button(
            "Pinned" if pinned else "Pin to report",
            icon=":material/check:" if pinned else ":material/keep:",
            key=f"pin_{key or pin.call.key}",
            disabled=full and not pinned,
            help="The report is full. Unpin something on the Report page." if full else None,
        ):
            _toggle(pin, result)
            st.rerun()


def download_csv(label: str, build: Callable[[], pd.DataFrame], name: str, key: str | None = None) -> None:
    """`build` runs on a click and in another thread, so it must not touch Streamlit."""
    download(label, lambda: sharing.to_csv(build()), file_stem(name) + ".csv", "text/csv", key=key)


def download(label: str, build: Callable[[], str | bytes], file_name: str, mime: str, **options: Any) -> None:
    st.download_button(
        label, build, file_name, mime, icon=":material/download:", on_click="ignore", **options
    )


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_")[:60].lower() or "result"


def _toggle(pin: sharing.Pin, result: Result | pd.DataFrame) -> None:
    if visit().pins.pop(pin.key, None) is None:
        visit().pins[pin.key] = sharing.section_of(pin, result)
