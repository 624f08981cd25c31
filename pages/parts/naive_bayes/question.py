"""What to predict, and from what."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    current_outcome,
    offer_example,
    pick_many,
    pick_one,
    remember,
    set_choice,
)
from probcore import phrases
from probcore.classify.recodes import set_aside_note


@dataclass(frozen=True)
class Question:
    data: pc.Dataset
    target: str
    # Only the choices that differ from the defaults, which keeps the reproducing code short.
    choices: dict[str, Any]

    def model(self, **options: Any) -> pc.NaiveBayes:
        return ask(pc.NaiveBayes.fit, self.data, self.target, **self.choices, **options)

    def evaluation(self, **options: Any) -> pc.classify.Evaluation:
        return ask(pc.classify.cross_validate, self.data, self.target, **self.choices, **options)

    def pick_class(self) -> str:
        model = self.model()
        return pick_one("Class of interest", model.classes, "nb_class", model.class_of_interest)


def pick_question(data: pc.Dataset) -> Question:
    targets = remember("nb_targets", None, lambda: pc.classify.possible_targets(data))
    if not targets:
        offer_example("Naive Bayes needs a column to predict, with at least two values.", "titanic")
    left, right = st.columns([2, 3], vertical_alignment="bottom")
    with left:
        target = pick_one("Predict", targets, "nb_target", current_outcome())
    found = remember("nb_group", None, lambda: pc.dependence.default_group(data))
    usual_group = None if found == target else found
    groups = [
        name
        for name in dict.fromkeys([None, found, *data.columns_of("identifier", "label")])
        if name != target
    ]
    with right, st.popover("Choose the features", icon=":material/tune:"):
        features = st.container()
        hint = "When a person or item has several rows, name it here, so that it is never tested on itself."
        group = pick_one("Keep rows together by", groups, "nb_group", usual_group, help=hint)
    if group is not None and data[group].kind != "identifier":
        name = as_typed(phrases.quoted(group))
        st.caption(
            f"**{name} is not a feature**, so the answers are for a new one. To predict for those in the "
            "table, open “Choose the features” and keep rows together by none."
        )
    defaults = remember("nb_usual", target, lambda: pc.classify.default_features(data, target))
    usual = [name for name in defaults if name != group]
    usable = [
        name for name in data.columns_of("label", "number", "text", "date") if name not in (target, group)
    ]
    with features:
        chosen = pick_many("Predict from", usable, key := f"nb_features_{target}", usual)
    recodes = remember("nb_recodes", target, lambda: pc.classify.recodes_of(data, target))
    if aside := [name for name in recodes if name in usable and name not in chosen]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(as_typed(set_aside_note(aside, target)))
            st.button("Use anyway", on_click=set_choice, args=(key, [*chosen, *aside]))
    choices: dict[str, Any] = {} if chosen == usual else {"features": chosen}
    return Question(data, target, choices if group == usual_group else choices | {"group": group or False})
