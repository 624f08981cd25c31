"""What the server owes every visitor: uploads stay off the disk, and go when the visitor does."""

import sys
import threading
import time
from functools import cache

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from probcore.memory import MB, available_memory, release_memory

_SWEEP_SECONDS = 3
# With less memory than this free, those who are here come before those who may come back.
_TIGHT = 450 * MB
_GRACE_WHEN_TIGHT = 20
_last_seen: dict[str, float] = {}
_busy = threading.Event()


def keep_house() -> None:
    """Call on every run."""
    # The web server would otherwise spool any upload over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    if runtime.exists() and (context := get_script_run_ctx()):
        _last_seen[context.session_id] = time.monotonic()
        _busy.set()
        _start_sweeping(runtime.get_instance())


def upload_limit_mb() -> int:
    """The largest upload that can be received now. For a moment the server holds it twice."""
    return max(1, min(st.get_option("server.maxUploadSize"), int(available_memory() / MB / 2.3)))


@cache
def _start_sweeping(server: runtime.Runtime) -> None:
    threading.Thread(target=_sweep, args=(server,), name="sweep", daemon=True).start()


def _sweep(server: runtime.Runtime) -> None:
    """Streamlit keeps an expired session until the next one ends, and can close only an unexpired one."""
    grace = st.get_option("server.disconnectedSessionTTL") / 2
    untidy = False
    while True:
        time.sleep(_SWEEP_SECONDS)
        is_tight = available_memory() < _TIGHT
        # Tidying pauses every visitor for a moment, so it waits for a lull unless memory is short.
        if (untidy and not _busy.is_set()) or (is_tight and _busy.is_set()):
            release_memory()
        untidy = _busy.is_set()
        _busy.clear()
        for session, seen in list(_last_seen.items()):
            if server.is_active_session(session):
                _last_seen[session] = time.monotonic()
            elif time.monotonic() - seen > (min(grace, _GRACE_WHEN_TIGHT) if is_tight else grace):
                _last_seen.pop(session, None)
                server.clear_user_info_for_session(session)
                untidy = True
