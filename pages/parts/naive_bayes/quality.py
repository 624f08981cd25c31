"""How good the model is on unseen cases, where to set a threshold, and how other models do."""

import streamlit as st

import probcore as pc
from pages.parts import ask, show_answer, show_exports, show_notes, show_table
from pages.parts.naive_bayes.question import Question

_MEASURES = (
    "Accuracy is the share of right picks. Log loss punishes being sure and wrong; lower is better.",
    "AUC is how often a case of a class is ranked above a case of another; 0.5 is chance.",
    "Calibration error is the mean gap between a pick's stated chance and how often it is right.",
)


def show(question: Question) -> None:
    evaluation = question.evaluation()
    show_answer(evaluation)
    scores = evaluation.to_frame().rename(columns={"model": "this model"})
    scores.insert(2, "textbook", question.evaluation(textbook=True).to_frame()["model"])
    show_table(scores.round(3))
    show_notes(_MEASURES)
    show_exports(evaluation, f"How well {question.target} is predicted")
    st.subheader("Do the probabilities mean what they say?", anchor=False)
    reliability = ask(evaluation.reliability, question.pick_class())
    show_answer(reliability)
    show_exports(reliability, f"Reliability of the chance of {reliability.about}")


def show_threshold(question: Question) -> None:
    evaluation = question.evaluation()
    first, second, third = st.columns(3)
    with first:
        about = question.pick_class()
    with second:
        false_alarm = _pick_cost("Cost of a false alarm", "nb_false_alarm")
    with third:
        miss = _pick_cost("Cost of a miss", "nb_miss")
    # New costs start the slider afresh, at the point where acting pays.
    start = 100 * ask(evaluation.decide, about, None, false_alarm, miss).break_even
    label, key = "Act when the chance is at least", f"nb_threshold_{start}"
    threshold = st.slider(label, 0.0, 100.0, start, 0.1, "%.1f%%", key=key, persist_state="session")
    decision = ask(evaluation.decide, about, threshold / 100, false_alarm, miss)
    show_answer(decision)
    show_exports(decision, f"Costs of acting on {about}")


def show_comparison(question: Question) -> None:
    comparison = ask(pc.classify.compare, question.data, question.target, **question.choices)
    show_answer(comparison)
    show_table(comparison.to_frame().drop(columns="clearly better").round(3), percent=["accuracy"])
    show_exports(comparison, f"Models of {question.target} compared")


def _pick_cost(label: str, key: str) -> float:
    return st.number_input(label, 0.01, 1e9, 1.0, 1.0, format="%g", key=key, persist_state="session")
