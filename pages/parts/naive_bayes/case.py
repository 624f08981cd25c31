"""One case: set what is known, and see the posterior and why."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    pick_many,
    pick_one,
    pick_text,
    section,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from pages.parts.naive_bayes.question import Question
from probcore import phrases
from probcore.classify.explanation import chance

_FIRST_FEATURES = 5
_MOST_OPTIONS = 1_000
# Past this, testing takes longer than anyone wants to wait for a page to open.
_MOST_FEATURES_TO_TEST = 100


def show(question: Question) -> None:
    model = question.model()
    sentence = st.container()
    picture, inputs = st.columns([5, 2], gap="medium")
    with inputs:
        case, about = _pick_case(question, model), _pick_class(model)
    explanation = ask(model.explain, case, about)
    with sentence:
        show_sentence(explanation.summary)
    with picture:
        show_chart(pc.plots.classify.waterfall(explanation), key="nb_waterfall")
        figures = st.container(horizontal=True)
    _show_beside(question, explanation, case, figures)
    show_notes([*explanation.notes, *model.left_out])
    show_exports(explanation, f"Chance of {model.target} for one case")
    if len(model.features) <= _MOST_FEATURES_TO_TEST:
        with section():
            st.markdown(f"**How good is it?** {as_typed(question.evaluation().summary)}")


def _pick_class(model: pc.NaiveBayes) -> str | None:
    default = model.class_of_interest if len(model.classes) == 2 else None
    options = [*model.classes, None]
    return pick_one(
        "Show the chance of",
        options,
        "nb_about",
        default,
        format_func=lambda c: c or "(the likeliest)",
        placeholder="(the likeliest)",
    )


def _pick_case(question: Question, model: pc.NaiveBayes) -> dict[str, Any]:
    start = ask(pc.classify.starting_case, question.data, model)
    ranked = list(model.information.index)
    names, fields = ranked[:_FIRST_FEATURES], st.container()
    if others := ranked[_FIRST_FEATURES:]:
        names += pick_many("Set more features", others, "nb_more")
    with fields:
        case = {name: _pick_value(question.data[name], start.get(name)) for name in names}
    return {name: value for name, value in case.items() if value not in (None, "")}


def _pick_value(column: pc.dataset.Column, start: Any) -> Any:
    label, key = as_typed(column.name), f"nb_value_{column.kind}_{column.name}"
    options: dict[str, Any]
    if column.kind in ("number", "text"):
        # A new starting value means a new table or target, where the old entry may make no sense.
        options = {"key": f"{key}_{str(start)[:50]}", "persist_state": "session", "placeholder": "(unknown)"}
        st.session_state.setdefault(options["key"], start)
        if column.kind == "text":
            return st.text_area(label, value=None, height=140, **options)
        return st.number_input(label, value=None, step=1.0, format="%g", **options)
    if column.kind == "label" and len(column.levels) <= _MOST_OPTIONS:
        options = {"format_func": lambda level: level or "(unknown)", "placeholder": "(unknown)"}
        return pick_one(label, [None, *column.levels], key, start, **options)
    hint = "YYYY-MM-DD" if column.kind == "date" else "(unknown)"
    return pick_text(label, f"{key}_typed", start or "", placeholder=hint)


def _show_beside(
    question: Question, explanation: pc.classify.Explanation, case: dict[str, Any], figures: DeltaGenerator
) -> None:
    """The textbook answer, the plain count, and what to find out next."""
    about = explanation.about
    textbook = ask(question.model(textbook=True).explain, case, about).posterior
    matching = ask(pc.classify.matching_rows, question.data, question.model(), case, about)
    with figures:
        st.metric("This model", chance(explanation.posterior[about]))
        hint = "Counts every feature in full, also where two say the same thing, so it is often too sure."
        st.metric("Textbook naive Bayes", chance(textbook[about]), help=hint)
        if matching.conditions:
            st.metric("Matching rows", phrases.percent(matching.probability))
    lines = [matching.summary, *matching.notes] if matching.conditions else []
    if sentences := " ".join([*lines, explanation.advice]).strip():
        st.markdown(as_typed(sentences))
    if len(textbook) > 2:
        columns = {"prior": explanation.prior, "this model": explanation.posterior, "textbook": textbook}
        frame = pd.DataFrame(columns).sort_values("this model", ascending=False)
        show_table(frame.map(chance).reset_index(names="class"), width="content")
