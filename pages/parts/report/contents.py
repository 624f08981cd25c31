"""What the report holds, and its downloads."""

from collections.abc import Hashable
from functools import partial
from pathlib import PurePath

import streamlit as st

from pages.parts import as_typed, current_outcome, show_chart, show_notes, show_sentence, show_table
from pages.parts.exports import download, file_stem
from pages.parts.session import remember, visit
from pages.parts.waiting import progress_bar
from probcore import phrases, sharing


def show_downloads() -> None:
    answers = visit().answers
    data, stem = answers.data, file_stem(PurePath(answers.data.name).stem)
    sentence = st.container()
    # Otherwise one client's figures could be sent to the next without anyone noticing.
    elsewhere = _from_other_files()
    label = f"Also include {phrases.counted(len(elsewhere), 'pin')} from other files"
    if elsewhere and st.checkbox(label, key=f"report_other_files_{data.digest}"):
        elsewhere = []
    pinned = [section for section in visit().pins.values() if section.pin not in elsewhere]
    more = phrases.counted(len(pinned), "pinned result") if pinned else "nothing else yet"
    hint = "" if pinned else " Press “Pin to report” under any result to add it."
    with sentence:
        show_sentence(f"The report holds the Findings for {phrases.quoted(data.name)}, and {more}.{hint}")
    view, outcome = visit().view, current_outcome()
    findings = remember("report_findings", outcome, lambda: sharing.findings_section(answers, view, outcome))
    sections = [*(section for section in pinned if section.pin.key != findings.pin.key), findings]
    pins = [section.pin for section in sections if section.answered]
    with st.container(horizontal=True):
        html = partial(sharing.report_html, data, sections)
        download("Report (HTML)", html, f"{stem}-report.html", "text/html", type="primary")
        download("Script (Python)", lambda: sharing.script(pins), f"{stem}-report.py", "text/x-python")
    st.caption("The report is one offline file. The script prints all its figures again from your file.")


def show_pins() -> None:
    data, pins = visit().answers.data, visit().pins
    if elsewhere := _from_other_files():
        st.button("Ask the pins from other files of this one", on_click=_ask_here, args=(elsewhere,))
    for place, (key, section) in enumerate(pins.items()):
        st.divider()
        st.subheader(as_typed(section.pin.title), anchor=False)
        show_notes(filter(None, [section.origin(data), section.chart_note]))
        if section.summary:
            (st.markdown if section.answered else st.warning)(as_typed(section.summary))
        if section.figure is not None:
            show_chart(section.figure, key=f"report_chart_{place}")
        elif section.table is not None:
            show_table(section.table)
        st.button("Unpin", key=f"report_unpin_{place}", on_click=_unpin, args=(key,))


def _from_other_files() -> list[sharing.Pin]:
    pins = (section.pin for section in visit().pins.values())
    return [pin for pin in pins if pin.uses_table and pin.source.digest != visit().answers.data.digest]


def _unpin(key: Hashable) -> None:
    visit().pins.pop(key, None)


def _ask_here(elsewhere: list[sharing.Pin]) -> None:
    """A pin that this file cannot answer keeps its old answer."""
    with progress_bar() as progress:
        sections = sharing.ask_again(elsewhere, visit().answers.data, progress)
    for pin, section in zip(elsewhere, sections, strict=True):
        if section.answered:
            del visit().pins[pin.key]
            visit().pins[section.pin.key] = section
        else:
            st.toast(as_typed(f"{pin.title}: {section.summary}"))
