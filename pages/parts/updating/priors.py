"""Asking for a prior. None stands for probcore's weak default."""

import streamlit as st

from pages.parts.distributions.controls import slide, type_number


def beta_prior() -> list[float]:
    return [
        slide("Prior successes, α", 0.5, 100.0, 1.0, 0.5, "updating_alpha"),
        slide("Prior failures, β", 0.5, 100.0, 1.0, 0.5, "updating_beta"),
    ]


def dirichlet_prior() -> float | None:
    if not _own_prior():
        return None
    return slide("Prior cases in each category", 0.1, 50.0, 1.0, 0.1, "updating_concentration")


def gamma_prior() -> list[float] | None:
    if not _own_prior():
        return None
    return [
        type_number("Prior events (shape)", 2.0, "updating_shape", step=1.0),
        type_number("Prior exposure (rate)", 1.0, "updating_rate", step=1.0),
    ]


def normal_prior() -> list[float] | None:
    if not _own_prior():
        return None
    return [
        type_number("Prior mean", 0.0, "updating_prior_mean", step=1.0),
        type_number("Prior standard deviation", 10.0, "updating_prior_sd", step=1.0),
    ]


def _own_prior() -> bool:
    hint = "Otherwise a weak prior lets the data speak."
    return st.toggle("Set my own prior", key="updating_own_prior", persist_state="session", help=hint)
