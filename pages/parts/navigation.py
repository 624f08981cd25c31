"""The list of pages."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

_FOLDER = Path(__file__).parent.parent
_GROUPS = {
    "Data": [("data", "Data", "upload_file"), ("findings", "Findings", "lightbulb")],
    "Explore": [
        ("tables", "Tables", "table_chart"),
        ("independence", "Independence", "compare_arrows"),
        ("naive_bayes", "Naive Bayes", "target"),
    ],
    "Networks": [("network", "Network", "account_tree"), ("sampling", "Sampling", "casino")],
    "Distributions": [
        ("distributions", "Distributions", "tune"),
        ("bayesian_updating", "Bayesian updating", "update"),
    ],
    "More models": [
        ("sequences", "Sequences", "timeline"),
        ("clusters", "Clusters", "bubble_chart"),
        ("curves", "Curves", "show_chart"),
        ("synthetic_data", "Synthetic data", "content_copy"),
    ],
    "Share": [("report", "Report", "description")],
}


def navigate() -> StreamlitPage:
    st.session_state["navigated"] = True
    pages = {
        group: [
            st.Page(_FOLDER / f"{file}.py", title=title, icon=f":material/{icon}:")
            for file, title, icon in entries
            if (_FOLDER / f"{file}.py").exists()
        ]
        for group, entries in _GROUPS.items()
    }
    home = st.Page(
        lambda: st.switch_page(_FOLDER / "data.py"), title="probcore", default=True, visibility="hidden"
    )
    pages["Data"].append(home)
    return st.navigation(pages, expanded=True)


def ensure_navigation() -> None:
    """A cold server opened on a deep link runs the page's file alone. Start again, through app.py."""
    if "navigated" not in st.session_state:
        navigate()
        st.rerun()
