import streamlit as st

import probcore as pc
from pages.parts import current_dataset, load_dataset, page, show_table

with page("Data", "Which table shall we look at?"):
    upload = st.file_uploader("Upload a table")
    if upload and upload.file_id != st.session_state.get("upload_id"):
        st.session_state["upload_id"] = upload.file_id
        load_dataset(pc.read_csv(upload.getvalue(), name=upload.name))
        st.rerun()
    show_table(current_dataset().frame)
