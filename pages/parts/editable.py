"""A small table to edit, whose rows survive moving between sections and pages."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st


def edit_rows(start: Sequence[Sequence[Any]], types: Mapping[str, type], key: str) -> list[list[Any]]:
    """The rows as they now stand, with None for a blank. They are kept in the session under `key`."""
    state = st.session_state
    rows, edits = state.setdefault(key, start), state.setdefault(f"{key}_edits", 0)
    table = pd.DataFrame(rows, columns=list(types)).astype(types)
    edited = st.data_editor(
        table, height="content", num_rows="dynamic", hide_index=True, placeholder="", key=f"{key}_{edits}"
    )
    if (changed := _rows_of(edited)) != _rows_of(table):
        # The browser forgets an editor's changes once it leaves the screen, while the server may go on
        # applying them. So each change starts a new editor on its result.
        state.update({key: changed, f"{key}_edits": edits + 1})
        st.rerun()
    return changed


def _rows_of(table: pd.DataFrame) -> list[list[Any]]:
    filled = table.dropna(how="all")
    return filled.astype(object).where(filled.notna(), None).to_numpy().tolist()
