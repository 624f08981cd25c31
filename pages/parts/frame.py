"""What surrounds every page: its title, the loaded table's name, and refusals in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import streamlit as st

import probcore as pc
from pages.parts.host import keep_house
from pages.parts.navigation import ensure_navigation
from pages.parts.pickers import pick_one
from pages.parts.session import current_dataset, load_dataset
from pages.parts.show import section
from pages.parts.text import as_typed
from probcore import phrases

_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text()}</style>"
_LOGO = Path(__file__).with_name("logo.svg").read_text()


@contextmanager
def page(title: str, question: str) -> Iterator[None]:
    ensure_navigation()
    keep_house()
    st.set_page_config(page_title=f"{title} · probcore", page_icon="🎲", layout="wide")
    st.html(_STYLE)
    st.logo(_LOGO, size="large")
    _name_table(current_dataset())
    _ask_outcome(current_dataset())
    st.title(title, anchor=False)
    st.caption(question)
    with section():
        yield


def offer_example(need: str, example: str) -> NoReturn:
    """End the page, saying what the loaded table lacks and offering an example that has it."""
    st.info(as_typed(need))
    if st.button(f"Load the example: {pc.dataset.EXAMPLES[example].title}", type="primary"):
        load_dataset(pc.dataset.read_example(example))
        st.rerun()
    st.stop()


def current_outcome() -> str | None:
    """The column that the visitor cares most about, which pages open on where it suits them."""
    return st.session_state.get("outcome")


def _ask_outcome(data: pc.Dataset) -> None:
    with st.sidebar:
        options = [None, *data.columns_of("label", "number")]
        pick_one("Column of interest", options, "outcome", help="Pages open on this column where they can.")


def _name_table(data: pc.Dataset) -> None:
    size = f"{phrases.counted(data.n_rows, 'row')} × {phrases.counted(len(data.columns), 'column')}"
    cases = "" if data.weights is None else f", counting {phrases.counted(data.n, 'case')}"
    rows = f", where {as_typed(data.settings.filter)}" if data.settings.filter else ""
    st.sidebar.markdown(f"**{as_typed(data.name)}**  \n{size}{cases}{rows}")
