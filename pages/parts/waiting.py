"""Signs of life during long work. Quick work shows nothing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from probcore.results import Progress

_QUIET_SECONDS = 0.4


@contextmanager
def progress_bar(label: str = "Working…") -> Iterator[Progress]:
    # Drawn outside the page's flow, so that elements keep their places whether or not there is work.
    last_drawn = time.monotonic()
    with st.bottom, st.spinner(label, show_time=True):
        bar = st.empty()

        def advance(done: float) -> None:
            nonlocal last_drawn
            if time.monotonic() - last_drawn > _QUIET_SECONDS:
                bar.progress(min(max(float(done), 0.0), 1.0))
                last_drawn = time.monotonic()

        try:
            yield advance
        finally:
            bar.empty()
