"""Groups by a Gaussian mixture, with the steps of its fit."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    pick_many,
    pick_one,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from pages.parts.clusters.shared import offer_label, pick_measures
from probcore import phrases

_AUTO = "Let the data decide"


def show() -> None:
    left, right = st.columns([3, 1])
    with right:
        components = pick_one(
            "Groups",
            [None, *range(1, 11)],
            "clusters_components",
            placeholder=_AUTO,
            format_func=lambda count: str(count or _AUTO),
        )
    with left:
        columns = pick_measures()
    model = ask(pc.GaussianMixture.fit, current_dataset(), components, columns=columns)
    show_sentence(model.summary)
    chart, axes = st.container(), None
    if len(model.columns) > 2:
        telling = [model.columns[place] for place in sorted(model.telling_columns[:2])]
        axes = pick_many("Draw on", model.columns, "clusters_axes", telling, max_selections=2)
    draw = partial(pc.plots.density.mixture, axes=axes)
    with chart:
        show_chart(draw(model), key="mixture")
    if model.n_groups > 1:
        table = model.to_frame()
        digits = {name: st.column_config.NumberColumn(format="%.4g") for name in table.columns[2:]}
        show_table(table, percent=["share"], column_config=digits)
    show_notes(model.notes)
    show_exports(model, f"Groups in {phrases.listed(model.columns, 3)}", chart=draw)
    offer_label(model)
    if (details := st.expander("Replay the fit", on_change="rerun", key="clusters_replay")).open:
        with details:
            _replay(model, axes)


def _replay(model: "pc.GaussianMixture", axes: list[str] | None) -> None:
    st.markdown(
        "A **Gaussian mixture** describes the rows by a few bell curves. Each step of EM shares the rows "
        "among the curves, then refits each curve to its share. BIC chooses how many curves; those with "
        "no clear dip between them count as one group."
    )
    step = ask(model.at_step, st.slider("EM step", 0, len(model.log_likelihoods) - 1))
    show_notes([step.summary])
    draw = partial(pc.plots.density.mixture_step, axes=axes)
    show_chart(draw(step), key="mixture_step")
    show_exports(step, f"The mixture after {phrases.counted(step.step, 'step')}", chart=draw)
    if len(model.bic) > 1:
        show_chart(pc.plots.sequences.hidden.bic(model.bic, "bell curves"), key="mixture_bic")
