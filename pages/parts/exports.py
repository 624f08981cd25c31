"""How a result leaves: as a CSV, as code, or pinned to the report."""

import re
from collections.abc import Callable

import pandas as pd
import streamlit as st

from pages.parts.session import visit
from probcore import sharing
from probcore.results import Result


def show_exports(result: Result | pd.DataFrame, title: str) -> None:
    """Buttons for a result that came from `ask`. `title` heads it in the report, and is plain text."""
    data, call = visit().answers.data, visit().answers.origin(result)
    key = call.key
    pin = sharing.Pin(title, call, data.settings, data.name)
    with st.container(horizontal=True):
        download_csv("CSV", lambda: sharing.as_frame(result), title, key=f"csv_{key}")
        with st.popover("Code", icon=":material/code:"):
            st.code(sharing.snippet(call, data), wrap_lines=True)
        st.button(
            "Pin to report",
            icon=":material/keep:",
            key=f"pin_{key}",
            on_click=visit().pins.append,
            args=(pin,),
        )


def download_csv(label: str, build: Callable[[], pd.DataFrame], name: str, key: str | None = None) -> None:
    """`build` runs on a click and in another thread, so it must not touch Streamlit."""
    st.download_button(
        label,
        lambda: sharing.to_csv(build()),
        file_name=re.sub(r"\W+", "_", name).strip("_")[:60].lower() + ".csv",
        mime="text/csv",
        icon=":material/download:",
        on_click="ignore",
        key=key,
    )
