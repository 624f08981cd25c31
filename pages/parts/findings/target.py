"""Which columns tell most about a chosen one."""

import streamlit as st

import probcore as pc
from pages.parts import ask, pick_one, show_answer, show_exports, show_table
from probcore.dependence.scan import testable_columns


def show(data: pc.Dataset) -> None:
    starters = pc.tables.starting_columns(data)
    target = pick_one(
        "Which columns tell most about", testable_columns(data), "findings_target", starters[0], width=420
    )
    informants = ask(pc.dependence.informants, data, target)
    show_answer(informants)
    headings = {
        "effect": st.column_config.NumberColumn("effect alone", format="%.2f"),
        "verdict": "verdict alone",
        "effect_given_others": st.column_config.NumberColumn("effect given the others", format="%.2f"),
        "verdict_given_others": "verdict given the others",
        "others": "the others",
    }
    show_table(informants.table[["column", *headings]], column_config=headings, placeholder="")
    show_exports(informants, f"What tells about {target}")
