"""Which of many groups is really best."""

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    current_dataset,
    current_outcome,
    offer_example,
    pick_one,
    pick_view,
    remember,
    section,
)
from pages.parts.distributions.controls import show_result
from pages.parts.updating.choices import pick_outcome_and_group, pick_size
from pages.parts.updating.estimates import show_estimates
from probcore.distributions import Pooled, pool_per, starters
from probcore.distributions.wording import simulated_chance

CASE, COUNTS, ESTIMATE = "One case", "Successes and trials", "An estimate and its error"


def show() -> None:
    data = current_dataset()
    numbers = starters.number_columns(data)
    starts = {
        COUNTS: starters.counts_pair(data),
        ESTIMATE: starters.estimate_pair(data),
        CASE: starters.outcome_and_group(data, current_outcome()),
    }
    layouts = [CASE] * bool(starts[CASE]) + [COUNTS, ESTIMATE] * (len(numbers) > 1)
    if not layouts:
        offer_example(
            "Ranking needs an outcome and a column of groups, or a summary of each group.", "baseball_1970"
        )
    picture, controls = st.columns([5, 2], gap="medium")
    below = st.container()
    with controls:
        found = {layout: start for layout, start in starts.items() if start}
        of_interest = (layout for layout, start in found.items() if current_outcome() in start)
        likely = next(of_interest, next(iter(found), None))
        layout = pick_one(
            "Each row holds",
            [None] * (likely is None) + layouts,
            "updating_layout",
            likely,
            placeholder="Choose",
        )
        best = pick_view("Best is", ["highest", "lowest"], "updating_best", format_func=str.capitalize)
    with picture, section():
        if layout is None:
            offer_example(
                "No column of groups was found. If each row sums up a group, say what it holds.",
                "baseball_1970",
            )
        with controls:
            start = starts[layout]
            result = (
                _from_cases(data, start, best)
                if start and layout == CASE
                else _from_summaries(data, layout, start, best)
            )
        if result is None:
            st.info("Choose the two columns.")
            return
        show_result(result, f"Each {result.by or 'row'}, by {result.measure}")
        chances = result.ranked["chance_best"].map(simulated_chance).to_numpy()
        frame = result.to_frame().drop(columns="chance_best").assign(**{f"chance {best}": chances})
        with below:
            show_estimates(frame, result.rates)


def _from_cases(data: pc.Dataset, start: tuple[str, str], best: str) -> Pooled:
    outcome, success, group = pick_outcome_and_group(data, start, "updating_pool")
    if success is not None:
        return ask(pc.pool_rates, data, outcome, group=group, success=success, best=best)
    if per := pick_size(data, outcome, group, "updating_pool"):
        return ask(pool_per, data, outcome, per, group, best=best)
    return ask(pc.pool_means, data, outcome, group=group, best=best)


def _from_summaries(data: pc.Dataset, layout: str, start: tuple[str, str] | None, best: str) -> Pooled | None:
    """None until both columns are chosen: any two numbers would give an error or a meaningless ranking."""
    labels = ("Successes", "Trials") if layout == COUNTS else ("Estimate", "Standard error")
    if layout == COUNTS and not start:
        start = remember(
            "updating_sized", current_outcome(), lambda: starters.sized_pair(data, current_outcome())
        )
    numbers = [None, *starters.number_columns(data)]
    first, second = (
        pick_one(label, numbers, f"updating_pool_{label}", default, placeholder="Choose")
        for label, default in zip(labels, start or (None, None), strict=True)
    )
    others = [name for name in data.columns if name not in (first, second)]
    group = pick_one(
        "Groups",
        [None, *others],
        "updating_pool_by",
        remember("updating_unit", None, lambda: pc.dependence.default_group(data)),
        format_func=lambda name: name or "(each row)",
        placeholder="(each row)",
    )
    if first is None or second is None:
        return None
    if layout == ESTIMATE:
        return ask(pc.pool_means, data, first, second, group=group, best=best)
    are_counts = starters.holds_counts(data, first) and starters.holds_counts(data, second)
    return ask(pc.pool_rates if are_counts else pool_per, data, first, second, group=group, best=best)
