"""The list of pages."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

_FOLDER = Path(__file__).parent.parent
# No icons: the browser would fetch a page's Material icon from an outside host, to use as the tab's.
_GROUPS = {
    "Data": ["Data", "Findings"],
    "Explore": ["Tables", "Independence", "Naive Bayes"],
    "Networks": ["Network", "Sampling"],
    "Distributions": ["Distributions", "Bayesian updating"],
    "More models": ["Sequences", "Clusters", "Curves", "Synthetic data"],
    "Share": ["Report"],
}


def navigate() -> StreamlitPage:
    st.session_state["navigated"] = True
    pages = {
        group: [st.Page(_file_of(title), title=title) for title in titles]
        for group, titles in _GROUPS.items()
    }
    # Streamlit gives its default page no address of its own, and /data should be one.
    home = st.Page(
        lambda: st.switch_page(_file_of("Data")), title="probcore", default=True, visibility="hidden"
    )
    pages["Data"].append(home)
    return st.navigation(pages, expanded=True)


def ensure_navigation() -> None:
    """A cold server opened on a deep link runs the page's file alone. Start again, through app.py."""
    if "navigated" not in st.session_state:
        navigate()
        st.rerun()


def _file_of(title: str) -> Path:
    return _FOLDER / f"{title.lower().replace(' ', '_')}.py"
