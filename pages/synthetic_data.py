from typing import Any

import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    current_dataset,
    offer_example,
    page,
    pick_many,
    pick_one,
    remember,
    show_answer,
    show_exports,
    show_table,
)
from probcore import phrases, synthesis

SIZES = [100, 1_000, 10_000, 100_000]

with page("Synthetic data", "Can we make more rows like these?"):
    data = current_dataset()
    if data.n < synthesis.LEAST_ROWS or not data.columns_of("label", "number", "date"):
        need = f"at least {synthesis.LEAST_ROWS} rows, and a column of labels, numbers or dates that varies"
        offer_example(f"To make more rows like its own, a table needs {need}.", "penguins")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        methods = list(synthesis.METHODS)
        method = pick_one(
            "Generator", methods, "synthetic_method", format_func=synthesis.METHODS.get, width=280
        )
        seed = st.number_input("Seed", 0, 10**6, key="synthetic_seed", persist_state="session", width=130)
        with st.popover("Columns", icon=":material/view_column:"):
            starting = remember("synthetic_columns", None, lambda: synthesis.starting_columns(data))
            columns = pick_many("Columns", data.columns, "synthetic_columns", starting)
        compare = st.toggle(
            "Compare all four",
            key="synthetic_compare",
            persist_state="session",
            help="Training them can take half a minute.",
        )
    if left := [name for name in data.columns if name not in columns]:
        why = "The table is wide, so only its most related columns are modelled. " * (columns == starting)
        st.info(as_typed(f"{why}Left out: {phrases.names(left)}. Add any under “Columns”."))
    choices: dict[str, Any] = {"seed": seed} | ({} if columns == data.columns else {"columns": columns})

    scored = [method, *(other for other in methods if compare and other != method)]
    cards = [ask(synthesis.scorecard, data, name, **choices) for name in scored]
    card = ask(synthesis.side_by_side, cards) if compare else cards[0]
    show_answer(card)
    with st.expander("How to read the scorecard"):
        st.markdown(
            "Shorter bars are better. **Real rows** show the best that can be expected: even two real "
            "samples differ by chance. **Shuffled columns** keep each column's values and break every link "
            "between them.\n\nA **distance** is the share of rows that would have to move to another cell "
            "for a table to match that of the held-out real rows, averaged over columns or pairs of columns. "
            "The share **kept** is how far the generator's bar for pairs lies from shuffled columns "
            "towards real rows. "
            "**Copies** are no fault in a table with few possible rows; look at whether there are more than "
            "among real rows."
        )
    show_exports(card, "Scorecard of synthetic rows")

    st.subheader("The synthetic rows", anchor=False)
    n = pick_one("Rows to make", SIZES, "synthetic_rows", 1_000, format_func="{:,}".format, width=160)
    rows = ask(pc.synthesize, data, n, method, **choices)
    show_table(rows.head(100), height=320, placeholder="")
    st.caption(
        "The first 100, from the generator trained again with no rows held out. The CSV has them all. "
        "**They are not anonymous**, and exact rules, such as a total or a date's month, hold only roughly."
    )
    show_exports(rows, "Synthetic rows")
