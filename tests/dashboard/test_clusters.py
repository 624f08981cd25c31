import numpy as np
import pandas as pd
import pytest

import probcore as pc
from probcore import sharing
from probcore.dataset import read_example
from tests.support import ROOT, open_page, page_text

TABS = {"Groups": "groups", "Density": "densest near", "Mean shift": "climb to", "Map": "Each dot is a row"}


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("example", ["titanic", "penguins"])
def test_each_section_opens_with_a_sentence_and_a_picture(tab, example):
    app = open_page("clusters", read_example(example), clusters_tab=tab, clusters_replay=True)
    assert TABS[tab] in page_text(app)
    assert app.get("plotly_chart")


@pytest.mark.parametrize("tab", ["Groups", "Mean shift"])
def test_the_label_joins_the_table_and_code_repeats_the_step(tab, monkeypatch):
    app = open_page("clusters", read_example("old_faithful"), clusters_tab=tab)
    next(button for button in app.button if "Add the groups" in button.label).click().run()
    assert "now has a column “cluster”" in page_text(app)
    visit = app.session_state["visit"]
    call = visit.answers.describe(pc.marginal, visit.answers.answer(visit.view), "cluster")
    monkeypatch.chdir(ROOT / "data")
    scope = {}
    exec(sharing.snippet(sharing.Pin("", call, sharing.Source.of(visit.answers.data))), scope)
    assert scope["result"].counts.tolist() == pytest.approx([97, 175], abs=2)


def test_a_table_without_numbers_is_offered_an_example():
    app = open_page("clusters", read_example("berkeley_admissions"))
    assert any("penguins" in button.label for button in app.button)


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    "columns",
    [{"a": [1.5]}, {"a": [1.5, 3]}, {"a": [np.nan] * 30}, {"长度": np.arange(30) % 7 / 2, "b": [7] * 30}],
)
def test_awkward_tables_get_a_result_or_a_message(tab, columns):
    app = open_page("clusters", pc.Dataset(pd.DataFrame(columns)), clusters_tab=tab)
    assert app.get("plotly_chart") or app.info or app.warning
