"""One family at a time, moved by sliders that start at its fit to a column."""

from typing import Any

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    pick_one,
    pick_view,
    section,
    show_chart,
    show_exports,
    show_sentence,
)
from pages.parts.distributions.bench import Bench, current_bench, set_up
from pages.parts.distributions.controls import live, pick_family, slide_over
from probcore import phrases
from probcore.distributions import FAMILIES, Distribution, Family, Fit, Range, distribution, fit_column
from probcore.distributions.stage import stage_for
from probcore.distributions.starters import number_columns
from probcore.distributions.univariate import QUANTILES
from probcore.distributions.wording import figure

_MOST_PINNED = 3


def show() -> None:
    data, (left, right), fits = current_dataset(), st.columns(2), None
    columns = number_columns(data)
    first = next((name for name in columns if data[name].kind == "number"), None)
    with right:
        column = pick_one("Start from the fit to", [None, *columns], "distributions_start", first)
    with section():
        fits = None if column is None else ask(fit_column, data, column)
    with left:
        name = pick_family(
            list(FAMILIES), "distributions_family", fits.best.distribution.family.name if fits else "normal"
        )
    if fits:
        show_sentence(fits.about(name))
    family = FAMILIES[name]
    _explore(family, fits.fits.get(name) if fits else None, column or "")
    st.subheader(f"About the {family.title} family", anchor=False)
    st.markdown(family.use)
    st.latex(family.formula)


@live
def _explore(family: Family, fit: Fit | None, column: str) -> None:
    observed = fit.observed if fit else None
    bench = current_bench(
        distribution(family.name, **family.defaults), fit.distribution if fit else None, observed
    )
    picture, controls = st.columns([5, 2], gap="medium")
    below = st.container()
    with controls:
        sliders = st.container()
        typed = st.toggle("Type exact values", key="distributions_typed", persist_state="session")
        cumulative = (
            pick_view("Show", ["Shape", "Cumulative"], "distributions_view", label_visibility="collapsed")
            != "Shape"
        )
        draws = slide_over("Simulated draws", [0, 30, 100, 1_000, 10_000], 0, "distributions_draws")
        pinned = _pinned(bench, fit)
        with sliders:
            values, shaded = _typed(bench) if typed else _slid(bench)
    with picture, section():
        bench.shown = distribution(family.name, **values)
        if typed and not bench.stage.reaches(bench.shown):
            bench.stage = stage_for(bench.shown, observed)
        result = ask(bench.shown.between, *shaded, draws)
        bench.shaded = shaded
        overlay = (column, observed) if observed else None
        show_chart(
            pc.plots.distributions.curves.explorer(result, bench.stage, cumulative, pinned, overlay),
            key="distributions_chart",
        )
        # Below the controls, so that on a phone the sliders sit right under the chart.
        with below:
            st.markdown(_figures(result))
            show_exports(result, str(bench.shown))


def _slid(bench: Bench) -> tuple[dict[str, float], tuple[float, float]]:
    family, now, ranges = bench.shown.family, bench.shown.parameters, bench.stage.sliders

    def slider(label: str, bounds: tuple[float, float, float], value: Any) -> Any:
        low, high, step = map(float, bounds)
        return st.slider(label, low, high, value, step, "%.6g", key=f"distributions_{bench.serial}_{label}")

    if family.ascending:  # one slider with two handles, which cannot cross
        first, second = family.ascending
        bounds = ranges[first][0], ranges[second][1], ranges[first][2]
        low, high = slider("Lowest and highest value", bounds, (float(now[first]), float(now[second])))
        values = {first: low, second: high if high > low else low + bounds[2]}
    else:
        values = {
            each.name: slider(each.label, ranges[each.name], float(now[each.name]))
            for each in family.parameters
        }
    return values, slider("Shaded range", bench.stage.range_slider, bench.stage.within(*bench.shaded))


def _typed(bench: Bench) -> tuple[dict[str, float], tuple[float, float]]:
    def box(label: str, value: float) -> float:
        return st.number_input(
            label, value=float(value), format="%.12g", key=f"distributions_{bench.serial}_typed_{label}"
        )

    values = {
        each.name: box(each.label, bench.shown.parameters[each.name])
        for each in bench.shown.family.parameters
    }
    return values, (box("Shade from", bench.shaded[0]), box("Shade to", bench.shaded[1]))


def _pinned(bench: Bench, fit: Fit | None) -> list[Distribution]:
    pinned = st.session_state.setdefault("distributions_pinned", [])
    with st.container(horizontal=True):
        if st.button("Pin curve", help="Keep this curve on the chart to compare with."):
            pinned[:] = [*(each for each in pinned if each != bench.shown), bench.shown][-_MOST_PINNED:]
        if pinned:
            st.button("Unpin", on_click=pinned.clear)
        st.button(
            "Fit axes",
            help="Move the axes and the sliders' ranges to this curve.",
            on_click=_restage,
            args=(bench, fit),
        )
    return pinned


def _restage(bench: Bench, fit: Fit | None) -> None:
    with section():
        set_up(bench.shown, bench.origin, fit.observed if fit else None).shaded = bench.shaded


def _figures(result: Range) -> str:
    """The sentence, moments and quantiles as one light element. None of it is users' text."""
    shown = result.distribution
    ends = shown.quantile(QUANTILES)
    moments = ", ".join(f"{name} {phrases.number(value)}" for name, value in list(shown.moments.items())[2:])
    quantiles = " · ".join(
        f"{100 * share:g}%: {figure(end, ends[-1] - ends[0])}"
        for share, end in zip(QUANTILES, ends, strict=True)
    )
    return f"{result.summary}\n\n:small[{moments.capitalize()}.]  \n:small[Quantiles: {quantiles}]"
