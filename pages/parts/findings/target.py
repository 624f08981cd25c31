"""Which columns tell most about a chosen one."""

import streamlit as st

import probcore as pc
from pages.parts import ask, current_outcome, pick_many, pick_one, show_answer, show_exports, show_table
from probcore.dependence.scan import testable_columns


def show(data: pc.Dataset) -> None:
    columns, starter = testable_columns(data), pc.tables.starting_columns(data, current_outcome())[0]
    first, second = st.columns(2)
    with first:
        target = pick_one("Which columns tell most about", columns, "findings_target", starter)
    with second:
        hint = "Such as columns that are known only afterwards, or are worked out from this one."
        others = [name for name in columns if name != target]
        exclude = pick_many("leaving out", others, "findings_exclude", help=hint, placeholder="Nothing")
    label = "Set aside identifiers and columns that restate it"
    set_aside = st.toggle(label, True, key="findings_set_aside", persist_state="session")
    informants = ask(pc.dependence.informants, data, target, exclude=exclude, set_aside=set_aside)
    show_answer(informants)
    headings = {
        "effect": st.column_config.NumberColumn("effect alone", format="%.2f"),
        "which_way": st.column_config.TextColumn("which way", width="large"),
        "verdict": "verdict alone",
        "effect_given_others": st.column_config.NumberColumn("effect given the others", format="%.2f"),
        "verdict_given_others": "verdict given the others",
        "others": "the others",
    }
    show_table(informants.table[["column", *headings]], column_config=headings, placeholder="")
    show_exports(informants, f"What tells about {target}")
