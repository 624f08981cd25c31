"""The map of pairs and the ranked list."""

import streamlit as st

import probcore as pc
from pages.parts import (
    as_typed,
    ask,
    current_outcome,
    remember,
    show_chart,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from pages.parts.independence.question import open_question
from pages.parts.session import is_answered
from probcore.dependence import DependenceMap, Finding, Findings, IndependenceTest

_MAP_KEY = (
    "Blue pairs go together, the more solid the stronger; at most about 1 in 20 of them is chance. "
    "Grey pairs have no link worth noting, and ? means that the data cannot tell. Click a square to open it."
)
_SHADES = {"reversal": "orange", "hidden": "violet", "explained": "violet"}
# Above this, the findings about pairs are shown while the search for third columns goes on.
_QUICK_CELLS = 100_000


def show(data: pc.Dataset) -> None:
    overview = _ask_map(data)
    headline = st.empty()
    _show_map(overview)
    listing = st.empty()
    is_slow = data.n_rows * len(overview.columns) > _QUICK_CELLS
    if is_slow and not is_answered(pc.dependence.findings_on, overview):
        first = ask(pc.dependence.findings_on, overview, thirds=False)
        with headline:
            show_sentence(f"{first.summary} The search for third columns goes on.")
        listing.markdown("\n".join(f"1. {as_typed(finding.text)}" for finding in first))
    found = ask(pc.dependence.findings_on, overview)
    with headline:
        show_sentence(found.summary)
    with listing.container():
        _show_list(found)


def show_pairs(data: pc.Dataset) -> None:
    overview = _ask_map(data)
    show_sentence(overview.summary)
    formats = dict.fromkeys(["effect", "effect_low", "effect_high"], "%.2f") | dict.fromkeys(
        ["p_value", "q_value"], "%.2g"
    )
    pairs = overview.to_frame()[["x", "y", "verdict", *formats, "n"]]
    pairs["verdict"] = pairs["verdict"].where(overview.pairs["checked"], "not tested yet")
    # Sorting needs numbers here, so the smallest p-values are shown at their bound.
    pairs[["p_value", "q_value"]] = pairs[["p_value", "q_value"]].clip(lower=1e-300)
    headings = {name: st.column_config.NumberColumn(format=style) for name, style in formats.items()}
    choice = show_table(
        pairs, column_config=headings, on_select="rerun", selection_mode="single-row", key="findings_pairs"
    )
    if choice.selection.rows:
        open_question(*pairs.iloc[choice.selection.rows[0], :2])
    hint = "Tick a row to open it. The q-value allows for the number of pairs; 1e-300 is an upper bound."
    show_notes([hint, *overview.notes])
    show_exports(overview, "Every pair of columns")


def _ask_map(data: pc.Dataset) -> DependenceMap:
    return ask(pc.dependence.dependence_map, data, outcome=current_outcome())


def _show_map(overview: DependenceMap) -> None:
    figure = remember("findings_map", overview, lambda: pc.plots.figure(overview))
    if figure is None:
        return
    points = show_chart(
        figure, key="findings_map", on_select="rerun", selection_mode="points"
    ).selection.points
    if points:
        open_question(*overview.pairs.loc[points[0]["customdata"], ["x", "y"]])
    untested = " Unshaded pairs, marked …, have not been tested yet." * bool(overview.untested)
    show_notes([f"{overview.summary} {_MAP_KEY}{untested}"])


def _show_list(found: Findings) -> None:
    if found:
        if found.map.outcome is None:
            st.subheader("The findings, most striking first", anchor=False)
            st.caption("To lead with one column, choose it as the column of interest in the sidebar.")
        else:
            st.subheader("The findings, your column of interest first", anchor=False)
    leading = sum(finding.is_news and finding.is_about(found.map.outcome) for finding in found)
    _show_findings(found, range(leading))
    _show_near_misses(found)
    _show_findings(found, range(leading, len(found)))
    show_notes(found.notes)
    show_exports(found, "Findings")


def _show_findings(found: Findings, places: range) -> None:
    for place in places:
        with st.container(border=True):
            _show_finding(found[place], place)


def _show_near_misses(found: Findings) -> None:
    for place, test in enumerate(found.near_misses):
        with st.container(border=True):
            doubt = "Allowing for the search, this may be chance. Tested alone:"
            st.markdown(f":gray-badge[Only a lead] {doubt} {as_typed(test.summary)}")
            _offer_test(test, f"findings_miss_{place}")


def _offer_test(test: IndependenceTest, key: str) -> None:
    if st.button("Open this test", key=key, type="tertiary", icon=":material/open_in_new:"):
        open_question(test.x, test.y, test.given)


def _show_finding(finding: Finding, place: int) -> None:
    shade = _SHADES.get(finding.kind, "blue") if finding.is_news else "gray"
    linked = " :gray-badge[Linked rows]" if finding.test.linked_by and not finding.is_routine else ""
    st.markdown(f":{shade}-badge[{finding.title}] {as_typed(finding.text)}{linked}")
    with st.container(horizontal=True, vertical_alignment="center"):
        key = f"findings_{finding.kind}_{place}"
        charted = st.toggle("Chart", finding.kind == "reversal" and finding.is_news, key=f"{key}_shown")
        if finding.kind != "blanks":
            _offer_test(finding.test, key)
    if charted and (figure := remember(key, finding, lambda: pc.plots.figure(finding))):
        show_chart(figure, key=f"{key}_chart")
