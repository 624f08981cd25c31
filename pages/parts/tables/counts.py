"""Joint, marginal and conditional tables."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    current_outcome,
    pick_many,
    pick_one,
    pick_view,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from probcore import phrases
from probcore.plots import tables as plots
from probcore.tables import ProbabilityTable

_CHARTS = {"Bars": plots.bars, "Heat map": plots.heat_map, "Mosaic": plots.mosaic}


def show(data: pc.Dataset) -> None:
    starters = pc.tables.starting_columns(data, current_outcome()) or data.columns
    left, right = st.columns(2)
    with left:
        hint = "One column gives its marginal table, and several their joint table."
        columns = pick_many("Probability of", data.columns, "tables_columns", starters[:1], help=hint)
    with right:
        others = [name for name in data.columns if name not in columns]
        hint = "Splits the rows into groups, each adding up to 100%: a conditional table."
        default = [name for name in starters if name in others][:1]
        given = pick_many(
            "Given", others, "tables_given", default, help=hint, placeholder="Nothing: all rows"
        )
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        chart = pick_view("Chart", list(_CHARTS), "tables_chart")
        as_counts = pick_view("Show", ["Probabilities", "Counts"], "tables_figures") == "Counts"
        where = st.text_input(
            "Only rows where", key="tables_where", persist_state="session", placeholder="such as: age < 18"
        )
        blanks = st.toggle("Blanks are a level", key="tables_blanks", persist_state="session")
    options: dict = ({"where": where} if where.strip() else {}) | ({"blanks": True} if blanks else {})
    table = (
        ask(pc.conditional, data, columns, given, **options)
        if given
        else ask(pc.joint, data, columns, **options)
    )
    grid = pc.tables.lay_out(table)
    draw = partial(_CHARTS[chart], counts=as_counts)
    with answer:
        show_sentence(table.summary)
        if table.n:
            show_chart(draw(table), key="tables_picture")
        show_notes(table.notes + grid.notes)
    if table.n:
        totals = grid.with_totals(probabilities=not as_counts)
        show_table(totals, percent=[] if as_counts else list(totals.columns[1:]), key="tables_totals")
        title = f"P({', '.join(columns)}{' | ' if given else ''}{', '.join(given)})"
        show_exports(table, title, key="table", chart=draw)
        _show_cells(data, table, options)


def _show_cells(data: pc.Dataset, table: ProbabilityTable, options: dict) -> None:
    details = st.expander("Every cell with its count and 95% interval", key="tables_cells", on_change="rerun")
    if details.open:
        with details:
            show_table(table.to_frame(), percent=["probability", "low", "high"])
    behind = st.expander("The rows behind a cell", key="tables_behind", on_change="rerun")
    if behind.open:
        with behind:
            with st.container(horizontal=True):
                cell = {
                    name: pick_one(as_typed(name), list(levels), f"tables_cell_{axis}")
                    for axis, (name, levels) in enumerate(zip(table.axes, table.levels, strict=True))
                }
            rows = ask(pc.tables.rows_behind, data, cell, **options)
            st.caption(f"Showing {phrases.counted(len(rows), 'row')} of this cell (at most the first 1,000).")
            show_table(rows)
