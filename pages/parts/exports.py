"""How a result leaves: as a CSV, as code, or pinned to the report."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.parts.session import visit
from probcore import sharing
from probcore.results import Result


def show_exports(
    result: Result | pd.DataFrame, title: str, key: str | None = None, chart: partial[go.Figure] | None = None
) -> None:
    """Buttons for a result that came from `ask`. `title` heads it in the report, and is plain text.

    A fixed `key` saves the browser from rebuilding them at every change of a control. Where the figure
    on screen is not the result's default one, it is `chart(result)`: a repeatable plot function, with its
    other arguments named.
    """
    answers, pins = visit().answers, visit().pins
    pin = sharing.Pin(title, answers.origin(result), sharing.Source.of(answers.data))
    pinned, full, key = pin.key in pins, len(pins) >= sharing.MOST_PINS, key or pin.call.key
    with st.container(horizontal=True):
        download_csv("CSV", lambda: sharing.as_frame(result), title, key=f"csv_{key}")
        with st.popover("Code", icon=":material/code:"):
            st.code(sharing.snippet(pin), wrap_lines=True)
        # No callback: Streamlit would keep its arguments, and so the table, for the rest of the visit.
        if st.button(
            "Pinned" if pinned else "Pin to report",
            icon=":material/check:" if pinned else ":material/keep:",
            key=f"pin_{key}",
            disabled=full and not pinned,
            help="The report is full. Unpin something on the Report page." if full else None,
        ):
            if pinned:
                del pins[pin.key]
            elif chart is None:
                pins[pin.key] = sharing.section_of(pin, result)
            else:
                pin = replace(pin, chart=answers.describe(chart.func, **chart.keywords))
                pins[pin.key] = sharing.section_of(pin, result, chart(result))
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
