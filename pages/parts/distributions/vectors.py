"""Several random quantities at once."""

from functools import partial

import streamlit as st

import probcore as pc
from pages.parts import ask, live, pick_view, section, show_chart, show_exports, show_sentence
from pages.parts.distributions.controls import show_result, slide
from probcore import distributions

_PRESETS = {"Σ = I": 1.0, "Σ = 0.6 I": 0.6, "Σ = 2 I": 2.0}
_REACH = 5.0


def show() -> None:
    views = {
        "Two normals": (
            _two_normals,
            r"f(\mathbf x) = \frac{\exp\left(-\frac12 (\mathbf x-\boldsymbol\mu)^\top"
            r" \Sigma^{-1} (\mathbf x-\boldsymbol\mu)\right)}{2\pi\sqrt{\det\Sigma}}",
        ),
        "Three normals": (
            _three_normals,
            r"\mathbf X \sim \mathcal N(\mathbf 0, \Sigma), \quad \Sigma \text{ positive definite}",
        ),
        "Multinomial": (
            _multinomial,
            r"P(k_A, k_B, k_C) = \frac{n!}{k_A!\,k_B!\,k_C!}\, p_A^{k_A} p_B^{k_B} p_C^{k_C}",
        ),
        "Dirichlet": (
            _dirichlet,
            r"f(\mathbf p) = \frac{p_A^{\alpha_A-1} p_B^{\alpha_B-1} p_C^{\alpha_C-1}}{B(\boldsymbol\alpha)}",
        ),
    }
    view, formula = views[pick_view("Distribution", list(views), "distributions_vector")]
    view()
    st.latex(formula)


def _two_normals() -> None:
    with st.container(horizontal=True):
        view = pick_view(
            "Show", ["Contours", "Surface"], "distributions_two_view", label_visibility="collapsed"
        )
        for label, variance in _PRESETS.items():
            st.button(label, on_click=_apply_preset, args=(variance,))
    _slice(view == "Surface")


@live
def _slice(as_surface: bool) -> None:
    picture, controls = st.columns([5, 2], gap="medium")
    with controls:
        correlation = slide("Correlation", -0.99, 0.99, 0.6, 0.01, "distributions_correlation")
        x = slide("Slice at X", -4.0, 4.0, 1.0, 0.1, "distributions_slice")
        variances = [
            slide(f"Variance of {part}", 0.2, 4.0, 1.0, 0.1, f"distributions_variance_{part}")
            for part in "XY"
        ]
        means = [slide(f"Mean of {part}", -2.0, 2.0, 0.0, 0.1, f"distributions_mean_{part}") for part in "XY"]
    with picture:
        result = ask(ask(distributions.bivariate_normal, means, variances, correlation).given, x)
        figures = pc.plots.distributions.vectors
        show_sentence(result.summary)
        draw = partial(figures.surface if as_surface else figures.contours, reach=_REACH)
        show_chart(draw(result), key="distributions_two")
        show_exports(result, "A slice of two normals", key="distributions_two", chart=draw)


def _apply_preset(variance: float) -> None:
    st.session_state.update(
        distributions_correlation=0.0, distributions_variance_X=variance, distributions_variance_Y=variance
    )


@live
def _three_normals() -> None:
    picture, controls = st.columns([5, 2], gap="medium")
    with controls:
        xy, xz, yz = (
            slide(f"Correlation of {a} and {b}", -0.99, 0.99, 0.5, 0.01, f"distributions_correlation_{a}{b}")
            for a, b in ("XY", "XZ", "YZ")
        )
    with picture, section():
        covariance = [[1, xy, xz], [xy, 1, yz], [xz, yz, 1]]
        show_result(ask(distributions.multivariate_normal, [0, 0, 0], covariance), "Three normals")


@live
def _multinomial() -> None:
    picture, controls = st.columns([5, 2], gap="medium")
    with controls:
        n = slide("Draws, n", 1, 40, 12, 1, "distributions_multinomial_n")
        first, second = slide(
            "Split the chance among A, B and C", 0.0, 1.0, (0.5, 0.8), 0.01, "distributions_split"
        )
        chances = [first, round(second - first, 2), round(1 - second, 2)]
        st.caption("A {:.0%}, B {:.0%}, C {:.0%}".format(*chances))
    with picture:
        show_result(ask(distributions.multinomial, n, chances), "Multinomial counts")


@live
def _dirichlet() -> None:
    picture, controls = st.columns([5, 2], gap="medium")
    with controls:
        alpha = [
            slide(f"Weight of {part}, α", 0.1, 20.0, default, 0.1, f"distributions_alpha_{part}")
            for part, default in {"A": 5.0, "B": 3.0, "C": 2.0}.items()
        ]
    with picture:
        show_result(ask(distributions.dirichlet, alpha), "Dirichlet shares")
