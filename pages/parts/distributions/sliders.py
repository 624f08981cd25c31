"""One family at a time, moved by sliders that start at its fit to a column."""

from functools import partial
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from pages.parts import (
    ask,
    current_dataset,
    current_outcome,
    live,
    pick_one,
    pick_view,
    section,
    show_chart,
    show_exports,
    show_sentence,
)
from pages.parts.distributions.bench import Bench, current_bench, set_up
from pages.parts.distributions.controls import pick_family
from probcore import phrases
from probcore.distributions import FAMILIES, Distribution, Range, distribution, fit_column
from probcore.distributions.laws.univariate import QUANTILES
from probcore.distributions.starters import number_columns, shaped_column, why_no_shape
from probcore.distributions.wording import figure
from probcore.plots.distributions.curves import explorer

_MOST_PINNED = 3
_DRAWS = [0, 30, 100, 1_000, 10_000]


def show() -> None:
    data, fits = current_dataset(), None
    left, right = st.columns(2)
    columns = number_columns(data, current_outcome())
    first = shaped_column(data, current_outcome())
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
    elif column is None and first is None:
        show_sentence(f"{why_no_shape(data)} The curve below is an example, not drawn from your data.")
    family = FAMILIES[name]
    fit = fits.fits.get(name) if fits else None
    bench = current_bench(distribution(name, **family.defaults), fit)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = pick_view("Show", ["Shape", "Cumulative"], "distributions_view", label_visibility="collapsed")
        draws = pick_one(
            "Simulated draws",
            _DRAWS,
            "distributions_draws",
            format_func=_name_draws,
            label_visibility="collapsed",
            width=200,
        )
        pinned = _pinned(bench)
        if st.button("Fit axes", help="Move the axes and the sliders to this curve."):
            with section():
                bench, shaded = set_up(bench.shown, bench.fit), bench.shaded
                bench.shaded = shaded
        typed = st.toggle("Type exact values", key="distributions_typed", persist_state="session")
    draw = partial(explorer, cumulative=view == "Cumulative", pinned=pinned, fits=fits if fit else None)
    _explore(bench, typed, draws, draw)
    st.subheader(f"About the {family.title} family", anchor=False)
    st.markdown(family.use)
    st.latex(family.formula)


@live
def _explore(bench: Bench, typed: bool, draws: int, draw: partial[Figure]) -> None:
    picture, controls = st.columns([5, 2], gap="medium")
    with controls:
        values, shaded = _typed(bench) if typed else _slid(bench)
    bench.move_to(distribution(bench.shown.family.name, **values))
    result = ask(bench.shown.between, *shaded, draws)
    bench.shaded = shaded
    draw = partial(draw, axes=bench.stage.axes)
    with picture:
        show_chart(draw(result), key="distributions_chart")
    st.markdown(_figures(result))
    show_exports(result, str(bench.shown), key="distributions_sliders", chart=draw)


def _slid(bench: Bench) -> tuple[dict[str, float], tuple[float, float]]:
    family, now, ranges = bench.shown.family, bench.shown.parameters, bench.stage.sliders

    def slider(label: str, bounds: tuple[float, float, float], value: Any) -> Any:
        low, high, step = map(float, bounds)
        return st.slider(label, low, high, value, step, "%.6g", key=f"distributions_{bench.serial}_{label}")

    if family.ends:  # one slider with two handles, which cannot cross
        first, second = family.ends
        bounds = ranges[first]
        low, high = slider("Lowest and highest value", bounds, (float(now[first]), float(now[second])))
        if low == high:
            low, high = (low, low + bounds[2]) if high < bounds[1] else (high - bounds[2], high)
        values = {first: low, second: high}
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


def _name_draws(draws: int) -> str:
    return f"{draws:,} simulated draws" if draws else "No simulated sample"


def _pinned(bench: Bench) -> list[Distribution]:
    pinned = st.session_state.setdefault("distributions_pinned", [])
    if st.button("Pin curve", help="Keep this curve on the chart to compare with."):
        pinned[:] = [*(each for each in pinned if each != bench.shown), bench.shown][-_MOST_PINNED:]
    if pinned:
        st.button("Unpin", on_click=pinned.clear)
    return pinned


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
