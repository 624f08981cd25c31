"""The kernels on offer, and how the curve was made."""

import streamlit as st

import probcore as pc

KERNEL_NAMES = {
    "auto": "Best for the data",
    "smooth": "Smooth (RBF)",
    "rough": "Rough (Matérn 3/2)",
    "seasonal": "Trend and season",
    "straight": "Straight line",
    "flat": "No change",
}


def show_method(curve: "pc.density.Curve") -> None:
    with st.expander("How it works"):
        st.markdown(
            "A **Gaussian process** weighs every curve that its *kernel* allows by how well it fits the "
            f"rows. The kernel in use is **{KERNEL_NAMES[curve.kernel]}**. The narrow band is the doubt "
            "about the curve itself. The wide one adds the scatter of single rows, which may vary along X."
        )
        if curve.pairs.level is not None:
            st.markdown(
                "A share is fitted by its log odds, so it stays between 0% and 100%, and a straight line "
                "becomes an S. “Best for the data” averages the kernels by how well each fits."
            )
        if curve.levelling.any():
            st.markdown("Dips and bumps that lie within the doubt are levelled. The draws still show them.")
        st.latex(r"\bar f(x) = k(x, X)\,[\,k(X, X) + \Sigma_{\text{noise}}\,]^{-1}\, y")
