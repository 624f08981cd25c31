"""What surrounds every page: its title, the loaded table's name, and refusals in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st

import probcore as pc
from pages.parts.host import keep_house
from pages.parts.navigation import ensure_navigation
from pages.parts.session import current_dataset, load_dataset
from pages.parts.show import section
from pages.parts.text import as_typed
from probcore import phrases


@contextmanager
def page(title: str, question: str) -> Iterator[None]:
    ensure_navigation()
    keep_house()
    st.set_page_config(page_title=f"{title} · probcore", page_icon="🎲", layout="wide")
    st.html("<style>.stMainBlockContainer{max-width:76rem;padding-top:3.5rem}</style>")
    _name_table(current_dataset())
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


def _name_table(data: pc.Dataset) -> None:
    size = f"{phrases.counted(data.n_rows, 'row')} × {phrases.counted(len(data.columns), 'column')}"
    cases = "" if data.weights is None else f", counting {phrases.counted(data.n, 'case')}"
    st.sidebar.markdown(f"**{as_typed(data.name)}**  \n{size}{cases}")
