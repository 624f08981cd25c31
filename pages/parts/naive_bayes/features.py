"""What the model learned: the prior, each feature's likelihoods, and the overlaps."""

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    pick_one,
    pick_view,
    show_answer,
    show_chart,
    show_exports,
    show_table,
)
from pages.parts.naive_bayes.question import Question


def show(question: Question) -> None:
    views = {
        "What tells most": _show_ranking,
        "Likelihood tables": _show_likelihoods,
        "Overlap": _show_overlap,
    }
    views[pick_view("View", list(views), "nb_features_view", label_visibility="collapsed")](question.model())


def _show_ranking(model: pc.NaiveBayes) -> None:
    show_answer(model)
    st.subheader("The prior", anchor=False)
    st.caption("Each class's chance before anything is known about a case.")
    prior = model.prior.rename("prior").reset_index().set_axis(["class", "prior"], axis=1)
    show_table(prior.assign(cases=model.classifier.class_counts), percent=["prior"], width="content")
    show_exports(model, f"What predicts {model.target}")


def _show_likelihoods(model: pc.NaiveBayes) -> None:
    feature = pick_one("Feature", list(model.information.index), "nb_feature")
    table = ask(model.likelihoods, feature)
    show_answer(table)
    if table.curve is not None:
        show_chart(pc.plots.classify.posterior_curve(table), key="nb_curve")
    show_table(table.to_frame(), percent=["share", "low", "high", "likelihood"])
    show_exports(table, f"Likelihoods of {feature} by {model.target}")


def _show_overlap(model: pc.NaiveBayes) -> None:
    overlap = ask(model.overlap)
    show_answer(overlap)
    show_table(overlap.to_frame().round(3), percent=["information"], placeholder="–")
    show_exports(overlap, f"Overlap among the features of {model.target}")
