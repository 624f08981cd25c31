import pandas as pd
import pytest

import probcore as pc
from tests.classify.test_recodes import patients
from tests.support import open_page, page_text


def section(name, data=None, **state):
    return open_page("network", data, network_section=name, **state)


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_learn_opens_with_confidence_and_says_arrows_are_not_causes():
    app = section("Learn")
    assert "Arrows are not causes" in page_text(app)
    assert app.dataframe[0].value["confidence"].between(0.5, 1).all()


def test_tiers_and_rules_shape_the_network_that_other_sections_use():
    app = section("Learn", learn_tier_1=["sex", "age", "passenger_class"], learn_tier_2=["survived"])
    assert "survived" not in app.dataframe[0].value["from"].tolist()
    app.selectbox("learn_from").set_value("sex").run()
    app.selectbox("learn_to").set_value("survived").run()
    click(app, "Forbid")
    app.session_state["network_section"] = "Against the data"
    assert "is that “survived” says nothing about “sex”" in page_text(app.run())


def test_a_cycle_of_required_arcs_is_refused_and_kept_for_correction():
    app = section("Learn", learn_arcs={("sex", "age"): "required", ("age", "sex"): "required"})
    assert "cycle" in app.warning[0].value
    next(button for button in app.button if button.label.startswith("Required")).click().run()
    assert not app.warning
    assert "set by your rules" in app.dataframe[0].value["direction"].tolist()


def test_a_fitted_hidden_node_becomes_the_current_network():
    app = section("Fit", fit_children=["sex", "survived", "passenger_class"])
    click(app, "Use these tables")
    assert app.session_state["network"].parents["sex"] == ("hidden group",)
    assert not app.warning


@pytest.mark.parametrize("name", ["Fit", "Against the data"])
def test_a_network_about_other_columns_gets_a_plain_message(name):
    assert "is a column of the table" in page_text(section(name, network=pc.networks.example("asia")))


@pytest.mark.parametrize("name", ["Learn", "Fit", "Against the data"])
@pytest.mark.parametrize("columns", [{"a": ["x"], "b": [1]}, {"颜色": ["红", "蓝", None] * 4, "empty": None}])
def test_tiny_tables_get_a_result_or_a_message(name, columns):
    app = section(name, pc.Dataset(pd.DataFrame(columns)))
    assert app.warning or app.get("plotly_chart")
    assert "nan" not in page_text(app).split()


def test_a_recode_of_the_outcome_is_set_aside_until_it_is_brought_back():
    app = section("Graph", pc.Dataset(patients().drop(columns="status")), outcome="ill")
    assert "“ill” is linked to “grade”" in page_text(app) and "Set aside “censor”" in page_text(app)
    app.toggle(key="network_set_aside_ill").set_value(False).run()
    assert "From 4 columns" in page_text(app)
