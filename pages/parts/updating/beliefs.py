"""Prior, likelihood and posterior, from a column, from typed counts or from a coin."""

from collections.abc import Callable

import streamlit as st

import probcore as pc
from pages.parts import current_dataset, pick_one, pick_text, pick_view, section, show_chart
from pages.parts.distributions.controls import ask_live, live, show_result, slide, slide_over, type_number
from pages.parts.updating import priors
from pages.parts.updating.choices import pick_level
from probcore import distributions
from probcore.distributions import Shares, Update
from probcore.distributions.conjugate import MOST_FLIPS
from probcore.distributions.shares import read_counts
from probcore.distributions.starters import likely_success

CHANCE, SHARES, RATE, MEAN = MODELS = (
    "A chance (beta–binomial)",
    "Shares (Dirichlet–multinomial)",
    "A rate of events (gamma–Poisson)",
    "A mean (normal–normal)",
)


def show() -> None:
    sources = {"A column": _from_column, "Typed counts": _from_counts, "A coin": _from_coin}
    if not pc.tables.starting_columns(current_dataset()):
        del sources["A column"]
    _update(sources[pick_view("Evidence", list(sources), "updating_source")])


@live
def _update(evidence: Callable[[], Update | Shares]) -> None:
    picture, controls = st.columns([5, 2], gap="medium")
    with picture, section():
        with controls:
            result = evidence()
        show_result(
            result, "Shares of categories" if isinstance(result, Shares) else f"The {result.quantity}"
        )
        _show_prediction(result)


def _show_prediction(result: Update | Shares) -> None:
    # Drawn only when open: a second chart would slow every move of a slider.
    panel, figures = (
        st.expander("What to expect next", key="updating_predict", on_change="rerun"),
        pc.plots.distributions.beliefs,
    )
    if panel.open:
        with panel:
            figure = (
                figures.predicted_shares(result)
                if isinstance(result, Shares)
                else figures.predictive(result.predictive)
            )
            show_chart(figure, key="updating_prediction")


def _from_column() -> Update | Shares:
    data = current_dataset()
    name = pick_one("Column", pc.tables.starting_columns(data), "updating_column")
    column, numeric = data[name], data[name].holds_numbers
    if column.kind == "number" or (numeric and len(column.levels) > 2):
        models = [MEAN, RATE, SHARES, CHANCE]
    else:
        models = [CHANCE, SHARES] if len(column.levels) <= 2 else [SHARES, CHANCE]
    model = pick_one("Estimate", models, "updating_column_model")
    if model == CHANCE:
        levels = column.levels
        success = pick_level(
            "Counting", levels, "updating_success", likely_success(levels) if len(levels) else None
        )
        return ask_live(
            distributions.update_chance, data, name, success, priors.beta_prior(), _future(20), _level()
        )
    if model == SHARES:
        return ask_live(
            distributions.update_shares, data, name, priors.dirichlet_prior(), _future(20), _level()
        )
    if model == RATE:
        return ask_live(distributions.update_rate, data, name, priors.gamma_prior(), _future(1), _level())
    return ask_live(distributions.update_mean, data, name, priors.normal_prior(), _level())


def _from_counts() -> Update | Shares:
    model = pick_one("Estimate", MODELS, "updating_typed_model")
    if model == CHANCE:
        counts = (
            type_number("Successes", 7, "updating_successes"),
            type_number("Trials", 20, "updating_trials"),
        )
        return ask_live(distributions.beta_binomial, *counts, priors.beta_prior(), _future(20), _level())
    if model == SHARES:
        text = pick_text(
            "Counts",
            "updating_counts",
            "red 12, green 7, blue 2",
            help="A name and a count for each category, with commas between.",
        )
        return ask_live(
            distributions.dirichlet_multinomial,
            read_counts(text),
            priors.dirichlet_prior(),
            _future(20),
            _level(),
        )
    if model == RATE:
        events = type_number("Events", 12, "updating_events")
        exposure = type_number(
            "Exposure", 5.0, "updating_exposure", step=1.0, help="In days, kilometres or any other unit."
        )
        return ask_live(
            distributions.gamma_poisson, events, exposure, priors.gamma_prior(), _future(1), _level()
        )
    mean, n = type_number("Average", 12.0, "updating_mean", step=1.0), type_number("Values", 8, "updating_n")
    sd = type_number("Known standard deviation", 6.0, "updating_sd", step=1.0)
    return ask_live(distributions.normal_normal, mean, n, sd, priors.normal_prior(), _level())


def _from_coin() -> Update:
    flips = st.session_state.setdefault("updating_flips", 0)
    with st.container(horizontal=True):
        for more in (1, 10, 100):
            st.button(f"Flip {more}", on_click=_set_flips, args=(flips + more,))
        st.button("Start again", on_click=_set_flips, args=(0,))
    chance = slide("True chance of heads", 0.0, 1.0, 0.7, 0.01, "updating_chance")
    prior, level = priors.beta_prior(), _level()
    return ask_live(
        distributions.flip_coin,
        flips,
        chance,
        prior,
        level,
        type_number("Seed", 0, "updating_seed", min_value=0),
    )


def _set_flips(flips: int) -> None:
    st.session_state["updating_flips"] = min(flips, MOST_FLIPS)


def _future(default: int) -> int:
    return slide_over(
        "Predict the next", [1, 5, 10, 20, 50, 100, 1_000], default, f"updating_future_{default}"
    )


def _level() -> float:
    return slide_over("Credible interval (%)", [50, 80, 90, 95, 99], 95, "updating_level") / 100
