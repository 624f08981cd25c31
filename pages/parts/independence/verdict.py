"""The verdict, its sentence and its picture."""

import streamlit as st

import probcore as pc
from pages.parts import as_typed, remember, show_chart, show_exports, show_notes
from probcore import phrases
from probcore.dependence import IndependenceTest
from probcore.dependence.describing.trend import ROWS, is_two_valued
from probcore.plots.dependence import opens_with_panels

_BADGES = {
    "dependent": ":blue-badge[:material/link: Dependent]",
    "negligible": ":green-badge[:material/link_off: Negligible]",
    "inconclusive": ":orange-badge[:material/help: Inconclusive]",
}
_KEY = "Each row of the chart adds up to 100%."
_ARROWS_KEY = (
    " ▲ and ▼ mark cells with clearly more or fewer cases than unrelated columns would give, allowing for "
    "the number of cells."
)
_RANK_KEY = "A rank runs from 0% for the lowest case to 100% for the highest."
_OVERRULE = "If the rows are separate cases after all, say so on the Data page, under How it was read."


def show(test: IndependenceTest) -> None:
    summary, figure = remember("independence_picture", test, lambda: (test.summary, pc.plots.figure(test)))
    st.markdown(f"> {_BADGES[test.verdict]} {as_typed(summary)}")
    if test.caveat:
        st.warning(as_typed(test.caveat), icon=":material/warning:")
    notes = []
    if figure is not None:
        show_chart(figure, key="independence_chart")
        notes = _chart_notes(test)
    notes += [note for note in test.notes if note != test.caveat]
    show_notes(notes + [_OVERRULE] * bool(test.linked_by and test.data.settings.linked_by is None))
    given = f" given {', '.join(test.given)}" * bool(test.given)
    show_exports(test, f"Does {test.x} go with {test.y}{given}?", key="independence")


def _chart_notes(test: IndependenceTest) -> list[str]:
    if trend := test.trend_to_show:
        key = "On the right, each case is compared only with cases like it. "
        sample = [f"The chart and the direction come from a random {ROWS:,} rows."] * trend.sampled
        return [key + _RANK_KEY * (not is_two_valued(trend.y)), *sample]
    added_up = bool(test.given) and not opens_with_panels(test.breakdown)
    within = " In brackets is the share expected from the given columns alone." * added_up
    key = _KEY + _ARROWS_KEY * (test.verdict == "dependent") + within
    plain = f"The chart shows the rows as they are, before allowing for {phrases.names(test.linked_by)}. "
    return [plain * test.rows_mislead + key, *test.breakdown.notes]
