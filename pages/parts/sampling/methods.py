"""The textbook samplers and mean field, side by side with the exact answer."""

import streamlit as st

import probcore as pc
from pages.parts import ask, pick_one, show_chart, show_exports, show_notes, show_sentence, show_table
from probcore.plots.networks.sampling import accuracy_figure, divergence_figure

_FIGURES = {
    "KL divergence": ("%.2g", "How far the estimates are from exact, averaged over nodes. 0 is perfect."),
    "effective sample size": ("%,d", "How many independent draws these are worth."),
    "chain agreement (R-hat)": ("%.3f", "1 means that separate Gibbs runs agree. Over 1.05, they do not."),
}
_GLOSSARY = """
- **Exact draws**, which the Sample section uses, work out the effect of the evidence first. None is wasted.
- **Forward sampling** draws each node from its table, parents first, and ignores any evidence.
- **Rejection sampling** does the same, and throws away the rows that miss the evidence.
- **Likelihood weighting** sets the evidence, and weights each row by how probable it makes that evidence.
- **Gibbs sampling** keeps one row and redraws its nodes in turn, each given all the others.
- **Mean field** draws nothing. It finds the closest distribution in which the nodes are independent.
"""


def show(net: pc.BayesNet, evidence: dict[str, str], seed: int) -> None:
    answer = st.container()
    draws = pick_one(
        "Draws for each method",
        [100, 1_000, 10_000, 100_000],
        "sampling_draws",
        10_000,
        format_func="{:,}".format,
        width=200,
    )
    comparison = ask(pc.networks.sampling.compare_methods, net, evidence, draws=draws, seed=seed)
    with answer:
        show_sentence(comparison.summary)
    if (accuracy := accuracy_figure(comparison)) is not None:
        left, right = st.columns(2, gap="large")
        with left:
            show_chart(accuracy, key="sampling_accuracy")
            st.caption("Each point is a state. On the diagonal, its estimate is exactly right.")
        with right:
            show_chart(divergence_figure(comparison), key="sampling_divergence")
            st.caption("A sound sampler's line keeps falling as draws are added.")
    formats = {
        name: st.column_config.NumberColumn(format=form, help=hint) for name, (form, hint) in _FIGURES.items()
    }
    figures = comparison.to_frame().drop(columns="caution")
    show_table(figures, percent=["largest error"], column_config=formats, placeholder="–")
    show_notes(comparison.notes)
    if not evidence:
        st.caption(
            "Without evidence, the first four methods are the same. Add some above to tell them apart."
        )
    show_exports(comparison, f"Sampling methods on {net.name}")
    st.expander("How each method works").markdown(_GLOSSARY)
