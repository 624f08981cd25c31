"""What the user should know or decide before trusting the table."""

import streamlit as st

import probcore as pc
from pages.parts import as_typed
from pages.parts.data.changes import apply
from probcore import phrases

_MOST_SHOWN = 3


def show(data: pc.Dataset) -> None:
    if warnings := data.inferred.warnings:
        lines = [as_typed(warning) for warning in warnings[:_MOST_SHOWN]]
        if more := len(warnings[_MOST_SHOWN:]):
            lines.append(f"See {phrases.counted(more, 'more note')} under How it was read.")
        st.warning("  \n".join(lines), icon=":material/warning:")
    declined = st.session_state.setdefault("data_declined", set())
    waiting = [doubt for doubt in data.inferred.doubts if (data.digest, doubt) not in declined]
    for place, doubt in enumerate(waiting[:_MOST_SHOWN]):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange[:material/help:] {as_typed(doubt.question)}", width="stretch")
            if st.button("Yes", key=f"data_yes_{place}"):
                apply(doubt.accepted(data.settings))
            st.button("No", key=f"data_no_{place}", on_click=declined.add, args=((data.digest, doubt),))
