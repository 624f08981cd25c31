"""What lies below the verdict."""

from typing import Any

import pandas as pd
import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    current_dataset,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from probcore import phrases
from probcore.dependence import Breakdown, IndependenceTest
from probcore.dependence.verdicts import size
from probcore.plots import dependence as plots
from probcore.plots.dependence.cells import MOST_PANELS


def show_figures(test: IndependenceTest) -> None:
    shown, interval = test.breakdown, "{} to {}".format
    rows = [
        (
            "Effect",
            size(test.effect),
            interval(size(test.effect_low), size(test.effect_high)),
            test.effect_meaning,
        ),
        ("p-value", _p(test.p_value), "", "How often unrelated columns would look at least this linked.")
        if test.is_tested
        else ("p-value", "none", "", "No test could be made."),
        (
            "Mutual information",
            f"{phrases.number(shown.mutual_information)} bits",
            "",
            f"What one tells about the other. Chance alone gives about {shown.chance_information:.2g}.",
        ),
    ]
    if (gap := shown.risk_difference) and (odds := shown.odds_ratio):
        event = f"{shown.y_words[1]} for {shown.x_words[1]}"
        other = shown.x_levels[0] + ", pooled over the groups" * bool(test.given)
        other += ", in the rows as they are" * test.rows_mislead
        points = [f"{100 * value:+.1f}" for value in (gap.value, gap.low, gap.high)]
        times = [phrases.number(value) for value in (odds.value, odds.low, odds.high)]
        rows += [
            (
                "Risk difference",
                f"{points[0]} points",
                interval(*points[1:]),
                f"Share with {event}, less that for {other}.",
            ),
            ("Odds ratio", times[0], interval(*times[1:]), f"Odds of {event}, over those for {other}."),
        ]
    statistic = f"{phrases.counted(test.dof, 'degree')} of freedom and {phrases.counted(test.n, 'case')}"
    plain = ", as if they were separate" * bool(test.linked_by)
    rows.append(
        ("Statistic", phrases.number(test.statistic, 4), "", f"By {test.test_name}, on {statistic}{plain}.")
    )
    show_table(
        pd.DataFrame(rows, columns=["figure", "value", "95% interval", "meaning"]), key="independence_figures"
    )


def show_joint(test: IndependenceTest) -> None:
    shown = _breakdown(test)
    st.caption(
        "Columns are independent when every combination is just as common as the product of its parts."
    )
    show_chart(plots.joint_beside_product(shown), key="independence_joint")
    _note_panels(shown)
    names = ("P(X,Y|Z)", "P(X|Z) P(Y|Z)") if test.given else ("P(X,Y)", "P(X) P(Y)")
    headings = {
        "joint": st.column_config.NumberColumn(names[0], format="%.4f"),
        "product": st.column_config.NumberColumn(names[1], format="%.4f"),
        "expected": st.column_config.NumberColumn(format="%.1f"),
        "residual": st.column_config.NumberColumn(format="%+.1f"),
    }
    show_table(_readable(shown.to_frame(), "adjusted_p"), column_config=headings)
    show_exports(shown, f"Seen and expected: {test.x} by {test.y}")


def show_groups(test: IndependenceTest) -> None:
    if not test.given:
        st.info("Choose a column under “given these (Z)” to see the link within each of its groups.")
        return
    shown = _breakdown(test)
    show_sentence(shown.summary)
    show_chart(plots.strata_effects(shown), key="independence_strata")
    if not plots.opens_with_panels(shown):
        show_chart(plots.residual_panels(shown), key="independence_panels")
    _note_panels(shown)
    decimals = {
        name: st.column_config.NumberColumn(format="%.2f") for name in ("effect", "effect_low", "effect_high")
    }
    show_table(_readable(shown.strata, "adjusted_p"), percent=["share_of_evidence"], column_config=decimals)
    show_exports(shown, f"{test.x} by {test.y}, group by group")


def show_methods(test: IndependenceTest) -> None:
    options: dict[str, Any] = {} if test.level == 0.05 else {"level": test.level}
    comparison = ask(pc.dependence.compare_methods, current_dataset(), test.x, test.y, test.given, **options)
    show_sentence(comparison.summary)
    frame = comparison.to_frame()
    table = _readable(frame.drop(columns=["warning", "remark"]), "p_value")
    table["statistic"] = [phrases.number(value, 5) for value in frame["statistic"]]
    table["assumptions"] = ["⚠ fail here" if warning else "hold" for warning in frame["warning"]]
    show_table(table)
    for warning, tests in frame[frame["warning"] != ""].groupby("warning", sort=False)["test"]:
        st.warning(as_typed(f"{phrases.listed(tests)}: {warning}"), icon=":material/warning:")
    remarks = frame[frame["remark"] != ""].groupby("remark", sort=False)["test"]
    show_notes([*(f"{phrases.listed(tests)}: {remark}" for remark, tests in remarks), *comparison.notes])
    show_exports(comparison, f"Tests of {test.x} and {test.y}")


def _breakdown(test: IndependenceTest) -> Breakdown:
    return ask(pc.dependence.breakdown, current_dataset(), test.x, test.y, test.given)


def _note_panels(shown: Breakdown) -> None:
    if len(shown.groups) > MOST_PANELS:
        show_notes(
            [f"{MOST_PANELS} groups have a panel: any that show a link by themselves, then the largest."]
        )


def _p(p: float) -> str:
    return phrases.p_value(p).removeprefix("p ").removeprefix("= ")


def _readable(frame: pd.DataFrame, p_column: str) -> pd.DataFrame:
    return frame.assign(**{p_column: [_p(p) for p in frame[p_column]]})
