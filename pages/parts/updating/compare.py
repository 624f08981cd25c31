"""The chance that one group beats another."""

import streamlit as st

import probcore as pc
from pages.parts import ask, current_dataset, current_outcome, pick_view, remember, section
from pages.parts.distributions.controls import show_result, type_number
from pages.parts.updating.choices import pick_level, pick_outcome_and_group, pick_size
from pages.parts.updating.estimates import show_estimates
from probcore.distributions import Comparison, compare_groups, compare_rates
from probcore.distributions.starters import largest_groups, outcome_and_group


def show() -> None:
    data = current_dataset()
    start = outcome_and_group(data, current_outcome())
    source = pick_view("Evidence", ["The table"] * bool(start) + ["Typed counts"], "updating_compare_source")
    picture, controls = st.columns([5, 2], gap="medium")
    below = st.container()
    with picture, section():
        with controls:
            result = _from_table(data, start) if start and source == "The table" else _from_counts()
        show_result(result, f"{result.names[0]} against {result.names[1]}")
        with below:
            show_estimates(result.estimates, result.rates)


def _from_table(data: pc.Dataset, start: tuple[str, str]) -> Comparison:
    outcome, success, group = pick_outcome_and_group(data, start, "updating_compare")
    levels = remember("updating_groups", group, lambda: largest_groups(data, group))
    a = pick_level("A", levels, "updating_compare_a")
    b = pick_level("B", levels[levels != a] if len(levels) > 1 else levels, "updating_compare_b")
    if success is None and (per := pick_size(data, outcome, group, "updating_compare")):
        return ask(compare_groups, data, outcome, group, a, b, per=per)
    return ask(
        compare_groups,
        data,
        outcome,
        group,
        a,
        b,
        success=success,
        prior=None if success is None else _prior(),
    )


def _from_counts() -> Comparison:
    defaults = {"Successes of A": 58, "Trials of A": 480, "Successes of B": 41, "Trials of B": 500}
    wins_a, tries_a, wins_b, tries_b = (
        type_number(label, n, f"updating_{label}") for label, n in defaults.items()
    )
    return ask(compare_rates, wins_a, tries_a, wins_b, tries_b, _prior())


def _prior() -> list[float] | None:
    hint = "A separate Beta(1, 1) prior for each rate. It flatters a small group when successes are rare."
    textbook = st.toggle("Textbook prior", key="updating_textbook", persist_state="session", help=hint)
    return [1, 1] if textbook else None
