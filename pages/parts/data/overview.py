"""Every column at a glance, and the first rows."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import probcore as pc
from pages.parts import remember, show_chart, show_exports, show_notes, show_table
from pages.parts.data.changes import apply, control_key, loaded_table, select_setting
from probcore.dataset import Column, Overview, parse_event
from probcore.plots.style import BLUE

_PREVIEW_ROWS = 100
_PREVIEW_COLUMNS = 60
_MOST_NOTES = 8


def show(data: pc.Dataset, overview: Overview) -> None:
    if (figure := remember("data_figure", None, lambda: pc.plots.figure(overview))) is not None:
        show_chart(figure, key="data_overview")
    _pick_cases(loaded_table())
    frame = overview.to_frame().assign(shape=[column.histogram for column in overview.columns])
    shape = st.column_config.BarChartColumn("shape", y_min=0, color=BLUE, width="small")
    show_table(frame, column_config={"shape": shape, "column": st.column_config.Column(pinned=True)})
    show_exports(overview, "The table's columns")
    st.subheader("First rows", anchor=False)
    show_table(
        remember("data_preview", None, lambda: _preview(data)),
        height=min(250, 38 + 35 * data.n_rows),
        placeholder="",
    )
    if len(data.columns) > _PREVIEW_COLUMNS:
        st.caption(f"The first {_PREVIEW_COLUMNS} of {len(data.columns):,} columns.")
    notes = list(overview.notes)
    more = f"There are {len(notes):,} notes in all. " if notes[_MOST_NOTES:] else ""
    where = "See How it was read and Adjust a column to overrule any of them."
    show_notes([" ".join(notes[:_MOST_NOTES]), more + where])


def _preview(data: pc.Dataset) -> pd.DataFrame:
    top = data.take(range(min(data.n_rows, _PREVIEW_ROWS)))
    # As text, or every label of the whole column would be sent along with these few.
    columns = {name: _plain(top[name]) for name in data.columns[:_PREVIEW_COLUMNS]}
    return pd.DataFrame(columns | ({} if top.weights is None else {str(data.settings.counts): top.weights}))


def _plain(column: Column) -> pd.Series:
    series = column.to_series()
    if column.kind == "date" and (series.dropna() == series.dropna().dt.normalize()).all():
        return series.dt.date
    return series if column.is_numeric else series.astype(str).str.slice(0, 300)


def _pick_cases(data: pc.Dataset) -> None:
    settings = data.settings
    counting, filtering = st.columns([1, 2])
    with counting:
        numbers = [
            name for name in data.columns if data[name].kind != "identifier" and data[name].holds_numbers
        ]
        select_setting(
            "Count column",
            [None, *([] if settings.counts is None else [settings.counts]), *numbers],
            settings.counts,
            lambda name: replace(settings.without([name or ""]), counts=name, guess_counts=name is not None),
            format_func=lambda name: "none: each row is one case" if name is None else name,
            placeholder="none: each row is one case",
            help="For a ready-made frequency table: the column that says how many cases each row stands for.",
        )
    condition = filtering.text_input(
        "Keep only rows where",
        settings.filter or "",
        placeholder=_sample_condition(data),
        help="Applies on every page. Use =, <, >, in (a, b) and is blank, joined by and, or and not.",
        key=control_key("filter"),
    )
    if condition.strip() != (settings.filter or "").strip():
        apply(replace(settings, filter=condition.strip() or None))


def _sample_condition(data: pc.Dataset) -> str:
    labels = [name for name in data.columns_of("label") if len(data[name].levels)]
    return f"for example: {parse_event({labels[0]: data[labels[0]].levels[0]})}"[:80] if labels else ""
