import numpy as np
import pandas as pd
import pytest

import probcore as pc
from probcore.dataset import read_example
from tests.sequences.test_file_order import cases
from tests.support import open_page, page_text

TABS = ["Markov chain", "Hidden states", "Decisions"]


def test_a_sorted_table_is_offered_a_series_and_gets_its_chain():
    app = open_page("sequences")
    assert "does not look like a series" in page_text(app)
    next(button for button in app.button if "Seattle" in button.label).click().run()
    assert "The next “weather” depends on the current one" in page_text(app)


def test_the_file_order_can_be_vouched_for():
    app = open_page("sequences")
    app.toggle[0].set_value(True).run()
    assert "Rows are taken in file order" in page_text(app)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Forecast", "7 steps after “sun”"),
        ("Long run", "long-run shares are"),
        ("Time to reach", "steps on average"),
        ("Simulate", "One invented path"),
        ("Markov check", "The Markov property fails"),
    ],
)
def test_each_question_about_a_chain_is_answered(question, answer):
    data = read_example("seattle_weather")
    assert answer in page_text(
        open_page("sequences", data, sequences_question=question, sequences_view="Graph")
    )


def test_hidden_states_open_on_a_number_column():
    app = open_page(
        "sequences", read_example("old_faithful"), sequences_tab="Hidden states", sequences_method=True
    )
    assert "hidden states: about" in page_text(app)
    assert len(app.get("plotly_chart")) == 2


def test_the_discount_changes_the_example_plan():
    app = open_page("sequences", sequences_tab="Decisions")
    assert "“service” when “worn”" in page_text(app)
    app.slider(key="sequences_discount").set_value(0.2).run()
    assert "“run” when “worn”" in page_text(app)


def test_a_log_is_recognised_and_its_thin_pairs_named():
    text = page_text(open_page("sequences", read_example("machine_log"), sequences_tab="Decisions"))
    assert "On this log" in text
    assert "last resort: “service” when “broken”" in text


@pytest.mark.parametrize("tab", TABS[:2])
@pytest.mark.parametrize(
    "columns",
    [{"a": [1.5]}, {"a": ["x"] * 30}, {"a": [np.nan] * 30}, {"天气": list("晴晴雨") * 20}, {"a": ["x", "y"]}],
)
def test_awkward_tables_get_a_result_or_a_message(tab, columns):
    app = open_page("sequences", pc.Dataset(pd.DataFrame(columns)), sequences_tab=tab)
    assert app.get("plotly_chart") or app.info or app.warning


def test_the_page_opens_on_the_column_of_interest():
    assert "The next “wind”" in page_text(
        open_page("sequences", pc.dataset.read_example("seattle_weather"), outcome="wind")
    )


def test_separate_cases_get_no_forecast_until_their_order_is_vouched_for():
    app = open_page("sequences", pc.Dataset(cases(0)))
    assert "look like separate cases" in page_text(app) and "steps after" not in page_text(app)
    app.toggle[0].set_value(True).run()
    assert "steps after" in page_text(app)
