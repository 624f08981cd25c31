import pandas as pd
import pytest

import probcore as pc
from pages.parts.updating.beliefs import MEAN, RATE, SHARES
from probcore.dataset import read_example
from tests.distributions.regions import regions
from tests.support import open_page, page_text

SECTIONS = ["Update a belief", "Compare two groups", "Rank many groups"]


def updating(data=None, **state):
    return open_page("bayesian_updating", data, **{f"updating_{key}": value for key, value in state.items()})


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({}, "From 500 of 1,309 cases, the chance that “survived” is “yes” is about 38.2%"),
        ({"column": "age", "predict": True}, "the true mean of “age” is about 29.9"),
        ({"column": "passenger_class", "predict": True}, "“3rd”, about 54.1%"),
        ({"source": "Typed counts", "successes": 30}, "successes (30) cannot be more than trials (20)"),
        ({"source": "Typed counts", "typed_model": SHARES}, "“red”, about 54.2%"),
        ({"source": "Typed counts", "typed_model": RATE, "own_prior": True, "predict": True}, "about 2.33"),
        ({"source": "Typed counts", "typed_model": MEAN, "own_prior": True}, "about 11.5"),
        ({"section": SECTIONS[1]}, "higher rate of “survived” = “yes” than “passenger_class” = “3rd”"),
        ({"section": SECTIONS[1], "compare_source": "Typed counts", "textbook": True}, "is 97.8%"),
        ({"section": SECTIONS[2]}, "“passenger_class” = “1st” has the highest rate of “survived” = “yes”"),
        ({"section": SECTIONS[2], "pool_outcome": "age", "best": "lowest"}, "“3rd” has the lowest average"),
    ],
)
def test_each_view_answers(state, expected):
    assert expected in page_text(updating(**state))


def test_a_coin_is_flipped_step_by_step():
    app = updating(source="A coin")
    assert "Before any flip" in page_text(app)
    for label in ("Flip 10", "Flip 1"):
        next(button for button in app.button if button.label == label).click().run()
    assert "in 11 flips" in page_text(app)


@pytest.mark.parametrize("state", [{"outcome": "deaths"}, {"updating_layout": "Successes and trials"}])
def test_an_outcome_that_follows_size_is_ranked_per_head(state):
    app = open_page("bayesian_updating", pc.Dataset(regions()), updating_section=SECTIONS[2], **state)
    assert "“north c” has the highest “deaths” per 10,000 “population”" in page_text(app)


@pytest.mark.parametrize("layout", ["Successes and trials", "An estimate and its error"])
def test_summaries_wait_for_their_columns_where_none_suggest_themselves(layout):
    app = updating(read_example("penguins"), section=SECTIONS[2], layout=layout)
    assert not app.warning and "Choose the two columns" in page_text(app)


def test_the_page_opens_on_the_column_of_interest():
    assert "the true mean of “age”" in page_text(open_page("bayesian_updating", outcome="age"))


def test_tables_of_summaries_are_recognised():
    assert "“Roberto Clemente” leads" in page_text(
        updating(read_example("baseball_1970"), section=SECTIONS[2])
    )
    trials = pd.DataFrame({"site": list("abc"), "lift": [9.5, 1.5, 2.5], "Std. error": [0.5, 0.6, 0.7]})
    assert "“a” has the highest “lift”" in page_text(updating(pc.Dataset(trials), section=SECTIONS[2]))


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("example", ["penguins", "storms", "horse_kicks", "old_faithful"])
def test_examples_open_without_a_refusal(section, example):
    app = updating(read_example(example), section=section)
    assert not app.warning and (app.get("plotly_chart") or app.info)


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize(
    "columns", [{"x": [1.5]}, {"x": [None, None], "y": [1, 1]}, {"城市": ["北京", "上海"], "x": [1.5, 2]}]
)
def test_awkward_tables_get_a_chart_or_a_message(section, columns):
    app = updating(pc.Dataset(pd.DataFrame(columns)), section=section)
    assert app.get("plotly_chart") or app.warning or app.info


def test_two_groups_are_compared_per_the_size_that_the_outcome_follows():
    app = open_page(
        "bayesian_updating",
        pc.Dataset(regions()),
        outcome="deaths",
        updating_section="Compare two groups",
    )
    assert "“deaths” per" in page_text(app)
    app.selectbox(key="updating_compare_per_deaths").set_value(None).run()
    assert "This mostly reflects size" in page_text(app)
