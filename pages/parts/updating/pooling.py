"""Which of many groups is really best."""

import streamlit as st

import probcore as pc
from pages.parts import ask, current_dataset, offer_example, pick_one, pick_view, section
from pages.parts.distributions.controls import show_result
from pages.parts.updating.choices import pick_outcome_and_group
from pages.parts.updating.estimates import show_estimates
from probcore.distributions import Pooled, starters
from probcore.distributions.wording import simulated_chance

CASE, COUNTS, ESTIMATE = "One case", "Successes and trials", "An estimate and its error"


def show() -> None:
    data = current_dataset()
    numbers = starters.number_columns(data)
    starts = {
        COUNTS: starters.counts_pair(data),
        ESTIMATE: starters.estimate_pair(data),
        CASE: starters.outcome_and_group(data),
    }
    layouts = [CASE] * bool(starts[CASE]) + [COUNTS, ESTIMATE] * (len(numbers) > 1)
    if not layouts:
        offer_example(
            "Ranking needs an outcome and a column of groups, or a summary of each group.", "baseball_1970"
        )
    picture, controls = st.columns([5, 2], gap="medium")
    with controls:
        likely = next((layout for layout, start in starts.items() if start), None)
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
            start = starts[layout] or (numbers[0], numbers[1])
            result = (
                _from_cases(data, start, best)
                if layout == CASE
                else _from_summaries(data, layout, start, best)
            )
        show_result(result, f"Groups by {result.measure}")
        chances = result.ranked["chance_best"].map(simulated_chance).to_numpy()
        frame = result.to_frame().drop(columns="chance_best").assign(**{f"chance {best}": chances})
        show_estimates(frame, result.rates)


def _from_cases(data: pc.Dataset, start: tuple[str, str], best: str) -> Pooled:
    outcome, success, group = pick_outcome_and_group(data, start, "updating_pool")
    if success is None:
        return ask(pc.pool_means, data, outcome, group=group, best=best)
    return ask(pc.pool_rates, data, outcome, group=group, success=success, best=best)


def _from_summaries(data: pc.Dataset, layout: str, start: tuple[str, str], best: str) -> Pooled:
    labels = ("Successes", "Trials") if layout == COUNTS else ("Estimate", "Standard error")
    first, second = (
        pick_one(label, starters.number_columns(data), f"updating_pool_{label}", default)
        for label, default in zip(labels, start, strict=True)
    )
    others = [name for name in data.columns if name not in (first, second)]
    group = pick_one(
        "Groups",
        [None, *others],
        "updating_pool_by",
        format_func=lambda name: name or "(each row)",
        placeholder="(each row)",
    )
    pool = pc.pool_rates if layout == COUNTS else pc.pool_means
    return ask(pool, data, first, second, group=group, best=best)
