import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    current_outcome,
    offer_example,
    page,
    pick_one,
    pick_tab,
    show_answer,
    show_exports,
)
from pages.parts.curves.method import KERNEL_NAMES, show_method

with page("Curves", "How does Y move with X?"):
    data = current_dataset()
    suggested = ask(pc.density.suggest_columns, data, current_outcome())
    if suggested.x is None or suggested.y is None:
        offer_example(
            "A curve needs a number or date column for X, and another number or a two-level label for Y.",
            "mauna_loa_co2",
        )
    with st.container(horizontal=True):
        x = pick_one("X", data.columns_of("number", "date"), "curves_x", suggested.x)
        outcomes = [name for name in suggested.outcomes if name != x] or suggested.outcomes
        y = pick_one("Y", outcomes, "curves_y", suggested.y)
        kernel = pick_one("Kernel", list(KERNEL_NAMES), "curves_kernel", format_func=KERNEL_NAMES.get)
    curve = ask(pc.density.Curve.fit, data, x, y, kernel=kernel)
    view = pick_tab(["Curve", "Posterior draws", "Prior draws", "Check the band"], "curves_tab")
    result: pc.density.Curve | pc.density.Coverage | pc.density.Draws = curve
    if view == "Check the band":
        result = ask(curve.coverage)
    elif view != "Curve":
        seed = st.number_input("Seed", 0, 9_999, key="curves_seed", persist_state="session", width=160)
        result = ask(curve.draws, prior=view == "Prior draws", seed=seed)
    show_answer(result)
    show_exports(result, f"{view}: {y} by {x}")
    show_method(curve)
