"""Signs of life during long work. Quick work shows nothing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from probcore.results import Progress

_QUIET_SECONDS = 0.4


@contextmanager
def progress_bar(label: str = "Working…") -> Iterator[Progress]:
    last_drawn = time.monotonic()
    # Made only once it is needed: even an empty slot would move, and so redraw, all that follows it.
    bar: DeltaGenerator | None = None

    def advance(done: float) -> None:
        nonlocal last_drawn, bar
        if time.monotonic() - last_drawn > _QUIET_SECONDS:
            bar = bar or st.empty()
            bar.progress(min(max(float(done), 0.0), 1.0))
            last_drawn = time.monotonic()

    try:
        with st.spinner(label, show_time=True):
            yield advance
    finally:
        if bar is not None:
            bar.empty()
