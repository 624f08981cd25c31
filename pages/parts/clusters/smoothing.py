"""Kernel density and mean shift, which both turn on a bandwidth."""

import streamlit as st

import probcore as pc
from pages.parts import ask, current_dataset, show_answer, show_exports
from pages.parts.clusters.shared import offer_label, pick_measures
from probcore import phrases

_SMOOTHINGS = [0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0]


def show_density() -> None:
    columns = pick_measures("clusters_density_columns", most=2)
    result = ask(
        pc.density.kernel_density, current_dataset(), columns, _pick_smoothing("clusters_density_width")
    )
    show_answer(result)
    show_exports(result, f"Density of {phrases.listed(columns)}")


def show_mean_shift() -> None:
    columns = pick_measures()
    result = ask(pc.density.mean_shift, current_dataset(), columns, _pick_smoothing("clusters_shift_width"))
    show_answer(result)
    show_exports(result, f"Peaks in {phrases.listed(columns, 3)}")
    offer_label(result)


def _pick_smoothing(key: str) -> float:
    return st.select_slider(
        "Bandwidth",
        _SMOOTHINGS,
        1.0,
        format_func=lambda times: f"{times:g}×",
        key=key,
        persist_state="session",
        help="How far each row is smeared, as a multiple of the usual choice for this many rows.",
    )
