"""Choosing the table: an upload or an example."""

from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

import probcore as pc
from pages.parts import as_typed, load_dataset
from pages.parts.data.changes import control_key, loaded_table
from pages.parts.data.reading import pick_layout
from pages.parts.host import upload_limit_mb
from pages.parts.waiting import progress_bar
from probcore.dataset import EXAMPLES, Inferences, Packed, example_name
from probcore.dataset.files.limits import require_room

_PRIVACY = (
    "Your file stays in this server's memory, never on its disk, and is erased a few minutes after you "
    "close the tab."
)


@dataclass
class _Upload:
    """A file that is waiting to be read, or that was refused for `reason`."""

    name: str
    packed: Packed | None
    settings: pc.Settings
    reason: str | None = None


def show() -> None:
    uploading, examples = st.columns([3, 2], gap="medium")
    with uploading:
        _pick_file()
    with examples:
        _pick_example()
    if upload := st.session_state.get("data_upload"):
        _load(upload)


def _pick_file() -> None:
    state = st.session_state
    key = f"data_uploader_{state.get('data_uploads', 0)}"
    # The limit is part of the uploader, so it must hold still from the moment that an upload may begin.
    if key not in state:
        state["data_upload_limit"] = upload_limit_mb()
    limit = state["data_upload_limit"]
    label = "Upload a table: CSV, Excel or Parquet"
    st.file_uploader(label, key=key, max_upload_size=limit, on_change=_take_upload, args=(key,))
    tight = (
        f" There is room for {limit:,} MB just now. For more, upload fewer columns or a table of counts, or "
        "run probcore on your own computer."
    )
    st.caption(_PRIVACY + (tight if limit < st.get_option("server.maxUploadSize") else ""))


def _take_upload(key: str) -> None:
    """Keep the file packed, and empty the uploader, which would hold two full copies of it."""
    state = st.session_state
    if not isinstance(file := state.get(key), UploadedFile):
        return
    upload = state["data_upload"] = _Upload(file.name, None, pc.Settings())
    try:
        require_room(file.size)
        upload.packed = Packed.of(file.getvalue())
    except pc.ProbcoreError as refusal:
        upload.reason = str(refusal)
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    file.close()
    state["data_uploads"] = state.get("data_uploads", 0) + 1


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
        _forget_upload()
        st.rerun()
    if current is not None:
        st.caption(as_typed(f"Source: {EXAMPLES[current].credit}."))


def _load(upload: _Upload) -> None:
    """Make the upload the table. If it is refused, say why, and offer to read it in another way."""
    if upload.packed and upload.reason is None:
        try:
            with progress_bar("Reading…") as progress:
                data = pc.read_csv(
                    upload.packed, settings=upload.settings, name=upload.name, progress=progress
                )
        except pc.ProbcoreError as refusal:
            upload.reason = str(refusal)
        else:
            load_dataset(data)
            _forget_upload()
            st.rerun()
    kept = f"The table is still {loaded_table().name}."
    st.error(as_typed(f"{upload.name} was not loaded. {upload.reason} {kept}"), icon=":material/error:")
    number = st.session_state.get("data_uploads")
    with st.container(horizontal=True):
        with st.popover("Read it in another way", disabled=upload.packed is None):
            chosen = pick_layout(
                upload.settings, Inferences(), lambda name: f"data_{name}_{number}", show_all=True
            )
        st.button("Dismiss", on_click=_forget_upload)
    if chosen != upload.settings:
        upload.settings, upload.reason = chosen, None
        st.rerun()


def _forget_upload() -> None:
    st.session_state.pop("data_upload", None)
