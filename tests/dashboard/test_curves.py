import numpy as np
import pandas as pd
import pytest

import probcore as pc
from probcore.dataset import read_example
from tests.support import open_page, page_text


def test_the_first_table_gets_a_curve():
    app = open_page("curves")
    assert "“survived” = “yes”" in page_text(app)
    assert app.get("plotly_chart")


@pytest.mark.parametrize(
    ("tab", "answer"),
    [
        ("Curve", "“waiting” rises"),
        ("Posterior draws", "could lie behind the rows"),
        ("Prior draws", "kernel allows"),
        ("Check the band", "of 54 rows kept out of the fit"),
    ],
)
def test_each_view_is_answered(tab, answer):
    assert answer in page_text(open_page("curves", read_example("old_faithful"), curves_tab=tab))


def test_a_table_without_numbers_is_offered_mauna_loa():
    app = open_page("curves", read_example("berkeley_admissions"))
    next(button for button in app.button if "Mauna Loa" in button.label).click().run()
    assert "A season repeats every year" in page_text(app)


@pytest.mark.parametrize(
    "columns",
    [
        {"a": [1.5], "b": [2.5]},
        {"a": [1.5, 3, 4], "b": [2.5, 9, 1]},
        {"a": np.arange(30) / 2, "b": [np.nan] * 30},
        {"长度": np.arange(30) % 7 / 2, "重量": np.arange(30) % 4 / 2},
    ],
)
def test_awkward_tables_get_a_result_or_a_message(columns):
    app = open_page("curves", pc.Dataset(pd.DataFrame(columns)))
    assert app.get("plotly_chart") or app.info or app.warning


def test_the_page_opens_on_the_column_of_interest():
    app = open_page("curves", read_example("penguins"), outcome="bill_depth_mm")
    assert app.selectbox("curves_y").value == "bill_depth_mm"
