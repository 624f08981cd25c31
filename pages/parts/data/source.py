"""Choosing the table: an upload or an example."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

import probcore as pc
from pages.parts import as_typed, load_dataset
from pages.parts.data.changes import control_key, loaded_table
from pages.parts.data.reading import pick_layout
from pages.parts.host import upload_limit_mb
from pages.parts.waiting import progress_bar
from probcore.dataset import EXAMPLES, example_name

_PRIVACY = "Your file stays in this server's memory, never on its disk, and is erased minutes after you close the tab."


def show() -> None:
    uploading, examples = st.columns([3, 2], gap="medium")
    with uploading:
        upload = _pick_file()
    with examples:
        _pick_example()
    if upload is not None:
        _load(upload)


def _pick_file() -> UploadedFile | None:
    state = st.session_state
    key = f"data_upload_{state.get('data_uploads', 0)}"
    # The limit is part of the uploader, so it must hold still from the moment that an upload may begin.
    if key not in state:
        state["data_upload_limit"] = upload_limit_mb()
    limit = state["data_upload_limit"]
    upload = st.file_uploader("Upload a table: CSV, Excel or Parquet", key=key, max_upload_size=limit)
    tight = (
        f" There is room for {limit:,} MB just now. For more, upload fewer columns or a table of counts, or "
        "run probcore on your own computer."
    )
    st.caption(_PRIVACY + (tight if limit < st.get_option("server.maxUploadSize") else ""))
    return upload


def _pick_example() -> None:
    current = example_name(loaded_table())
    names = list(EXAMPLES)
    chosen = st.selectbox(
        "Or pick an example",
        names,
        None if current is None else names.index(current),
        format_func=lambda name: EXAMPLES[name].title,
        placeholder="Examples",
        key=control_key("example"),
    )
    if chosen not in (None, current):
        load_dataset(pc.dataset.read_example(str(chosen)))
        _empty_uploader()
    if current is not None:
        st.caption(as_typed(f"Source: {EXAMPLES[current].credit}."))


def _load(upload: UploadedFile) -> None:
    """Make the upload the table. If it is refused, say why, and offer to read it in another way."""
    state = st.session_state
    refused_id, settings, reason = state.get("data_refused", (None, None, None))
    if refused_id != upload.file_id:
        settings, reason = pc.Settings(), None
    if reason is None:
        try:
            with progress_bar("Reading…") as progress:
                load_dataset(
                    pc.read_csv(upload.getvalue(), settings=settings, name=upload.name, progress=progress)
                )
        except pc.ProbcoreError as refusal:
            reason = str(refusal)
        else:
            _empty_uploader()
    state["data_refused"] = upload.file_id, settings, reason
    kept = f"{upload.name} was not loaded, and the table is still {loaded_table().name}."
    st.error(as_typed(f"{reason} {kept}"), icon=":material/error:")
    with st.expander("Read it in another way"):
        chosen = pick_layout(
            settings, pc.dataset.Inferences(), lambda name: f"data_{name}_{upload.file_id}", True
        )
    if chosen != settings:
        state["data_refused"] = upload.file_id, chosen, None
        st.rerun()


def _empty_uploader() -> None:
    """Streamlit would otherwise hold its own copy of the file for the rest of the session."""
    state = st.session_state
    uploads = state.get("data_uploads", 0)
    if (upload := state.get(f"data_upload_{uploads}")) and (context := get_script_run_ctx()):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
        upload.close()
        state["data_uploads"] = uploads + 1
    st.rerun()
